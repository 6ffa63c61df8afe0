// Dropping from the heap what a shipped program can work out again.
#pragma once

#include "runtime/method.h"

namespace juliet {

// Keeps every definition, and of the compiler's results only these instances and those that they call. Empties all
// caches. No Julia code may run afterwards: only taking a snapshot is left.
void prune_heap(std::span<CodeInstance* const> compiled);

}  // namespace juliet
