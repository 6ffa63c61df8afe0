// Starting without a system image: the types, modules and builtins that exist before any Julia code runs.
#pragma once

namespace juliet {

// Fills in `core`. The calling thread must be a task.
void bootstrap_core();

}  // namespace juliet
