// The `juliet` program: a thin client of libjulia.
#include <unistd.h>

#include <cstdio>

#include "api/julia.h"

// Ends without running destructors, so that it need not wait for the compiler's thread.
int main(int argc, char** argv) {
    const int status = jl_repl_entrypoint(argc, argv);
    std::fflush(nullptr);
    _exit(status);
}
