// Replaces the remainder of a loop's counter, as in `ring[i % n + 1]`, with a second counter that wraps.
#pragma once

#include "codegen/llvm/safepoints.h"

namespace juliet::llvm_backend {

// False if nothing changed. It must follow vectorization, which such a counter would prevent.
bool count_remainders(const LoopFacts& facts);

}  // namespace juliet::llvm_backend
