// Compiling for a system image or a shipped program.
#pragma once

#include <string>
#include <vector>

#include "codegen/linker.h"
#include "runtime/value.h"

namespace juliet::jit {

struct SharedObject {
    std::string error;        // empty on success
    std::vector<char> bytes;  // empty if there was nothing to compile
};

// Compiles with LLVM all that this process has compiled in any tier, and adds its description to `saved_parts`.
// An empty `cpu` stands for this machine's.
SharedObject compile_ahead_of_time(const std::string& cpu);

// The same for these instances, which are linked with `inputs` into an executable or a library.
SharedObject compile_program(std::span<CodeInstance* const> instances, const std::string& cpu,
                             machine::ProgramInputs inputs);

}  // namespace juliet::jit
