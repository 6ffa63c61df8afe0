// Dropping from the heap what a shipped program can work out again.
#pragma once

#include "image/snapshot.h"
#include "runtime/method.h"

namespace juliet {

// Keeps every definition, and of the compiler's results only these instances and those that they call. Empties all
// caches, but for the answers to calls with these signatures. No Julia code may run afterwards: only taking a snapshot
// with the resulting parcels is left.
Parcels prune_heap(std::span<CodeInstance* const> compiled, Values calls);

}  // namespace juliet
