// Writing the loaded program as an executable or a shared library: the runtime and the program's native code, linked
// into one ELF file, with the rest of a system image behind it.
#pragma once

#include <string>

namespace juliet {

// `heap_is_reproducible` must have been set before the runtime started, and no Julia code may run afterwards.
// A null `cpu_target` stands for a common processor. They return why they failed, or nothing.
std::string write_executable(const std::string& path, const char* cpu_target);
std::string write_library(const std::string& path, const char* cpu_target);

}  // namespace juliet
