// Keeps short arrays and tuples in registers although a loop reads them at a run-time index.
//
// One such read would hold the whole table in the frame, and cost a store for each element in each iteration. Reading
// every element and choosing among them leaves only fixed offsets, which scalar replacement removes.
#pragma once

#include "codegen/llvm/safepoints.h"

namespace juliet::llvm_backend {

// False if nothing changed. The control flow stays as it is.
bool select_from_small_tables(const LoopFacts& facts);

}  // namespace juliet::llvm_backend
