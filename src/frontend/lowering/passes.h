// The passes that follow desugaring, in the order in which they run.
#pragma once

#include "frontend/lowering/tree.h"

namespace juliet::lowering {

class Desugarer;

// Gives every name its meaning, finds what closures capture, and moves definitions that functions and loops contain
// to where top-level code runs them once.
void resolve_scopes(Tree& tree, Desugarer& desugarer, Lambda* top_level, bool soft_scope);

// Sets `is_certain` and `assigns` on nodes, and `is_boxed` and `may_be_read_unassigned` on variables.
void analyze_variables(Lambda* top_level);

// Also makes the types of the closures that it meets.
CodeInfo* linearize(Tree& tree, Lambda* lambda);

}  // namespace juliet::lowering
