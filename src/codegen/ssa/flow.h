// What lowering needs to know of a function's control flow beforehand.
#pragma once

#include "ir/ssa.h"

namespace juliet::codegen {

struct Flow {
    std::vector<bool> is_cold;          // by block: every path from it throws
    std::vector<bool> is_loop_header;   // by block
    std::vector<bool> may_reassociate;  // by value: part of a reduction in a `@simd` loop
};

Flow analyze_flow(const ssa::Function& function);

// Whether a recursion can pass through this builtin.
bool may_call_julia(BuiltinId id);

}  // namespace juliet::codegen
