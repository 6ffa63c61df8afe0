// Folds every instruction once, in reverse postorder, and takes away the edges that constant branches never use.
#include "optimizer/folding.h"
#include "optimizer/passes.h"

namespace juliet {
namespace {

using namespace ssa;

// True if an edge went away.
bool fold_branch(Function& function, BlockId b) {
    Block& block = function.blocks[b];
    const ValueId id = block.instructions.back();
    if (function[id].op != Op::Branch) return false;
    ValueId& condition = function.operands(id)[0];
    if (function[condition].calls(BuiltinId::NotInt) && function[condition].has(kNoThrow)) {
        condition = resolve(function, function.operand(condition, 0));
        std::swap(block.successors[0], block.successors[1]);
    }
    if (function[condition].op != Op::Constant && function[condition].op != Op::Undef) return false;
    const size_t dropped = function.constant(condition) == core.true_value ? 1 : 0;
    remove_predecessor(function, block.successors[dropped], b);
    block.successors.erase_at(dropped);
    function[id].op = Op::Jump;
    function[id].operand_count = 0;
    return true;
}

}  // namespace

bool fold_constants(Function& function) {
    bool needs_another_round = false;
    bool cut_edge = false;
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        for (const ValueId id : function.blocks[b].instructions) {
            for (ValueId& operand : function.operands(id)) operand = resolve(function, operand);
            const bool was_phi = function[id].op == Op::Phi;
            const ValueId folded = fold(function, id);
            if (folded != id) replace_value(function, id, folded);
            // The phis of enclosing loops came earlier, and may now be trivial too.
            needs_another_round = needs_another_round || (was_phi && function[id].op != Op::Phi);
        }
        cut_edge = fold_branch(function, b) || cut_edge;
    }
    if (cut_edge) sort_blocks(function);
    return needs_another_round || cut_edge;
}

}  // namespace juliet
