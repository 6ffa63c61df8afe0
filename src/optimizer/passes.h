// The optimiser's passes. `finish.cpp` orders them. Each takes sorted blocks and leaves them so, and says whether it
// changed anything that another pass could use.
#pragma once

#include "ir/ssa_edit.h"

namespace juliet {

struct Frame;

// Builds SSA from the facts that inference found, inlining and folding as it goes.
ssa::Function construct_ssa(const Frame& frame);

// Folds constants, copies, trivial phis and branches.
bool fold_constants(ssa::Function& function);
// Merges straight chains of blocks, and bypasses empty ones.
bool simplify_control_flow(ssa::Function& function);
// Sends each edge into a block that branches on a phi of constants straight to its outcome.
bool thread_jumps(ssa::Function& function);
// Reads the fields and the types of immutable values that meet in phis from where they were made.
bool replace_immutables(ssa::Function& function);
// Turns the fields of mutable objects that do not escape into SSA values.
bool replace_mutables(ssa::Function& function);
bool remove_dead_code(ssa::Function& function);

// Runs them all to a fixed point, or near it.
void optimize(ssa::Function& function);

// These two come last, on code that is about to be compiled. No other pass may follow them.
void allocate_on_stack(ssa::Function& function, bool is_recursive);
void keep_phis_unboxed(ssa::Function& function);

}  // namespace juliet
