// The `juliet` program: a thin client of libjulia.
#include "api/julia.h"

int main(int argc, char** argv) { return jl_repl_entrypoint(argc, argv); }
