// Running Juliet as a program, other than through `jl_repl_entrypoint`.
#pragma once

namespace juliet {

// Starts from the image at the end of this process's own file, calls `main`, and gives the exit status.
int run_shipped_program(int argc, char** argv);

}  // namespace juliet
