// What a program that starts the runtime may tell the scheduler. Neither call is required.
#pragma once

#include <string>

namespace juliet::threading {

// Sets the number of threads from the value of `--threads` or, if that is null, from the environment. Gives the
// reason if the value is invalid. No thread starts before there is a task for it.
std::string configure_threads(const char* option);

// For a process that has no host. Deadlocks are then reported, and SIGINT ends the program in good order or, after
// `Base.exit_on_sigint(false)`, throws `InterruptException`.
void watch_over_process();

}  // namespace juliet::threading
