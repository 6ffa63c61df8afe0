// The runtime is linked with `--wrap=stderr` (see `codegen/baseline`), and libFuzzer's initializers, which run before
// the runtime's, keep a copy of that variable.
#include <cstdio>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" FILE* __real_stderr;
extern "C" FILE* __wrap_stderr;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

__attribute__((constructor(101))) static void set_standard_error_early() { __wrap_stderr = __real_stderr; }
