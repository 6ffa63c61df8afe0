// Bringing the runtime up, for the command line, for hosts and for tests.
#pragma once

namespace juliet {

// Makes the calling thread a task, and makes `Core`'s types and builtins. No Julia code runs.
void start_bare_runtime();

// The same, and then loads the library. Returns false, having said why on standard error, if that fails.
bool start_runtime();

}  // namespace juliet
