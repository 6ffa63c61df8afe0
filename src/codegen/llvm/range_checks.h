// Takes bounds checks out of loops.
//
// A check that compares an index, which moves by a fixed step, with a fixed limit passes in every iteration if it
// passes in the first and in the last. One test before the loop chooses between a copy without such checks and the loop
// as it was, so an error is still thrown in its own iteration.
#pragma once

#include "codegen/llvm/safepoints.h"

namespace juliet::llvm_backend {

// False if nothing changed. Otherwise the analyses are stale.
bool hoist_range_checks(const LoopFacts& facts);

}  // namespace juliet::llvm_backend
