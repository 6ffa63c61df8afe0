// What a program that starts the runtime may tell the scheduler. Neither call is required.
#pragma once

#include <string>

namespace juliet::threading {

// Sets the number of threads from the value of `--threads` or, if that is null, from the environment. Gives the
// reason if the value is invalid. No thread starts before there is a task for it.
std::string configure_threads(const char* option);

// Makes SIGINT end the program in good order or, after `Base.exit_on_sigint(false)`, throw `InterruptException`.
void handle_interrupts();

}  // namespace juliet::threading
