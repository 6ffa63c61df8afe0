// Compiling for a system image.
#pragma once

#include <string>
#include <vector>

namespace juliet::jit {

struct SharedObject {
    std::string error;        // empty on success
    std::vector<char> bytes;  // empty if there was nothing to compile
};

// Compiles with LLVM all that this process has compiled in any tier, and adds its description to `saved_parts`.
// An empty `cpu` stands for this machine's.
SharedObject compile_ahead_of_time(const std::string& cpu);

}  // namespace juliet::jit
