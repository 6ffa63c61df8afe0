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

// An earlier phi of the block that always has the same value, as an iterator's element and its state often do.
ValueId find_equal_phi(const Function& function, const Block& block, ValueId phi) {
    constexpr size_t kMostCompared = 16;
    for (size_t i = 0; i < kMostCompared && block.instructions[i] != phi; ++i) {
        const ValueId other = block.instructions[i];
        bool is_equal = function[other].op == Op::Phi && function[other].type == function[phi].type;
        for (size_t j = 0; is_equal && j < function[phi].operand_count; ++j) {
            is_equal = is_same_value(function, function.operand(phi, j), function.operand(other, j));
        }
        if (is_equal) return other;
    }
    return phi;
}

}  // namespace

bool fold_constants(Function& function) {
    bool needs_another_round = false;
    bool cut_edge = false;
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        for (const ValueId id : function.blocks[b].instructions) {
            for (ValueId& operand : function.operands(id)) operand = resolve(function, operand);
            const bool was_phi = function[id].op == Op::Phi;
            ValueId folded = fold(function, id);
            if (folded == id && function[id].op == Op::Phi) folded = find_equal_phi(function, function.blocks[b], id);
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
