// Deletes what nothing needs, resolves the operands of the rest, and puts each block's phis first again.
#include "optimizer/passes.h"

namespace juliet {

using namespace ssa;

bool remove_dead_code(Function& function) {
    SmallVector<bool, 512> is_live(function.values.size(), false);
    SmallVector<ValueId, 64> pending;
    const auto keep = [&](ValueId id) {
        if (!is_live[id] && function[id].operand_count > 0) pending.push_back(id);
        is_live[id] = true;
    };
    for (const Block& block : function.blocks) {
        for (const ValueId id : block.instructions) {
            if (!function[id].has(kRemovable)) keep(id);
        }
    }
    while (!pending.empty()) {
        const ValueId id = pending.back();
        pending.pop_back();
        for (ValueId& operand : function.operands(id)) keep(operand = resolve(function, operand));
    }
    bool changed = false;
    for (Block& block : function.blocks) {
        size_t kept = 0;
        size_t phis = 0;
        for (const ValueId id : block.instructions) {
            if (!is_live[id]) continue;
            size_t place = kept++;
            if (function[id].op == Op::Phi) {
                for (; place > phis; --place) block.instructions[place] = block.instructions[place - 1];
                ++phis;
            }
            block.instructions[place] = id;
        }
        changed = changed || kept != block.instructions.size();
        block.instructions.resize(kept);
    }
    return changed;
}

}  // namespace juliet
