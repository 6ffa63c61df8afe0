// Simplifying one instruction from what its operands are. Both building SSA and the folding pass use this.
#pragma once

#include "inference/effects.h"
#include "ir/ssa_edit.h"

namespace juliet {

// Returns a value that can stand for `id`, which is then not needed. Otherwise returns `id`, perhaps improved in place.
// The operands must be resolved. Adds nothing but floating values.
ssa::ValueId fold(ssa::Function& function, ssa::ValueId id);

// Whether two values are certainly the same.
bool is_same_value(const ssa::Function& function, ssa::ValueId a, ssa::ValueId b);

constexpr uint8_t flags_for(Effects effects) {
    return (guarantees(effects, effect::kNoThrow) ? ssa::kNoThrow : 0) |
           (guarantees(effects, effect::kReads) ? ssa::kEffectFree : 0);
}

}  // namespace juliet
