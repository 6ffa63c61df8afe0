// The start of a shipped executable. Its whole command line belongs to the program.
#include <unistd.h>

#include <cstdio>

#include "cli/run.h"

int main(int argc, char** argv) {
    const int status = juliet::run_shipped_program(argc, argv);
    std::fflush(nullptr);
    _exit(status);
}
