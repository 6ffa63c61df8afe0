// From machine-level code to an object file in memory, for one target.
#pragma once

#include <memory>

#include "codegen/backend.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace juliet::llvm_backend {

// Readies LLVM, and passes it command-line options. Comes before all else. Gives an error, or an empty string.
std::string initialize(const char* arguments);

struct ObjectCode {
    machine::CompiledModule module;
    std::vector<std::string> undefined;  // the names that the object needs from elsewhere
};

// One thread at a time may use a compiler. Each module gets a context of its own, which ends with the call.
class Compiler {
public:
    // Null if the options name no known target; `error` then says so.
    static std::unique_ptr<Compiler> create(const machine::ObjectOptions& options, std::string& error);
    ~Compiler();

    std::string print(const machine::Module& module, machine::Listing form, bool has_locations = false);
    ObjectCode compile(const machine::Module& module);

private:
    Compiler(machine::ObjectOptions options, llvm::TargetMachine* target);

    machine::ObjectOptions options_;
    std::unique_ptr<llvm::TargetMachine> target_;
};

}  // namespace juliet::llvm_backend
