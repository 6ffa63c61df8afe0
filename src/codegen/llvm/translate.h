// From machine-level code to LLVM IR.
#pragma once

#include <memory>

#include "codegen/backend.h"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
}  // namespace llvm

namespace juliet::llvm_backend {

// Marks a function that is inlined once all others are optimised.
constexpr const char* kHelperAttribute = "juliet-helper";
// Of a function: the name of its `machine::Function::loop_poll`. Of a call: it is a `kLoopPoll`.
constexpr const char* kLoopPollAttribute = "juliet-loop-poll";

// The line number of each instruction is its location plus one, or 0 if it has none.
std::unique_ptr<llvm::Module> translate(llvm::LLVMContext& context, const llvm::TargetMachine& target,
                                        const machine::Module& module, const machine::ObjectOptions& options);

}  // namespace juliet::llvm_backend
