// Bringing the runtime up, for the command line, for hosts and for tests.
#pragma once

namespace juliet {

// Makes the calling thread a task, and makes `Core`'s types and builtins. No Julia code runs.
void start_bare_runtime();

// These bring up the library too. They return false, having said why on standard error, if that fails.
bool start_runtime_from_sources();
bool start_runtime(const char* image = nullptr);  // null for the default system image

// Sets the variables of the C API, such as `jl_float64_type`.
void publish_well_known_values();

}  // namespace juliet
