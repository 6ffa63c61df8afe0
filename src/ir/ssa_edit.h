// Making and changing typed SSA, and the analyses of its control flow that several passes share.
//
// While a function is being optimised its blocks may be in any order or unreachable, and `values` holds dead entries.
// An instruction is replaced by turning it into a `Pi` of its replacement, which `resolve` then skips.
#pragma once

#include "ir/ssa.h"

namespace juliet::ssa {

using ValueIds = std::span<const ValueId>;
using ValueList = SmallVector<ValueId, 8>;

// Adds a value that is in no block yet. `operands` must not point into the function.
inline ValueId add_value(Function& function, Instruction instruction, ValueIds operands = {}) {
    instruction.first_operand = static_cast<uint32_t>(function.operand_pool.size());
    instruction.operand_count = static_cast<uint32_t>(operands.size());
    for (const ValueId operand : operands) function.operand_pool.push_back(operand);
    function.values.push_back(instruction);
    return static_cast<ValueId>(function.values.size() - 1);
}

inline ValueId add_constant(Function& function, Value value) {
    return add_value(function, {.op = Op::Constant, .type = type_of(value), .object = value});
}
inline ValueId add_undef(Function& function) { return add_value(function, {.op = Op::Undef, .type = core.bottom}); }
inline ValueId add_phi(Function& function, Value type, ValueIds operands = {}) {
    return add_value(function, {.op = Op::Phi, .flags = kRemovable, .type = type}, operands);
}

inline BlockId add_block(Function& function, BlockId handler) {
    function.blocks.emplace_back().handler = handler;
    return static_cast<BlockId>(function.blocks.size() - 1);
}

inline void add_edge(Function& function, BlockId from, BlockId to) {
    function.blocks[from].successors.push_back(to);
    function.blocks[to].predecessors.push_back(from);
}

// `operands` must not point into the function.
void set_operands(Function& function, ValueId id, ValueIds operands);
// Makes all users of `id` see `replacement`.
void replace_value(Function& function, ValueId id, ValueId replacement);
// Takes `from` out of the predecessors and the phis of `to`.
void remove_predecessor(Function& function, BlockId to, BlockId from);

// The value under any `Pi`s.
inline ValueId strip_pis(const Function& function, ValueId id) {
    while (function[id].op == Op::Pi) id = function.operand(id, 0);
    return id;
}

// Skips the `Pi`s that only stand for a replaced instruction.
inline ValueId resolve(const Function& function, ValueId id) {
    while (function[id].op == Op::Pi && function[id].type == function[function.operand(id, 0)].type) {
        id = function.operand(id, 0);
    }
    return id;
}

inline const Instruction& terminator_of(const Function& function, const Block& block) {
    return function[block.instructions.back()];
}

// Whether a block ends by throwing.
inline bool is_cold(const Function& function, const Block& block) {
    return terminator_of(function, block).op == Op::Unreachable;
}

// Drops the unreachable blocks, and puts the others in reverse postorder.
void sort_blocks(Function& function);

// For sorted blocks. The entry's is itself; a handler's is above all the blocks that it protects.
std::vector<BlockId> immediate_dominators(const Function& function);

inline bool dominates(std::span<const BlockId> dominators, BlockId above, BlockId block) {
    while (block > above) block = dominators[block];
    return block == above;
}

// The block of each value, or `kNone`.
std::vector<BlockId> blocks_of_values(const Function& function);

// For sorted blocks: which blocks lie on a cycle that returns to `header` by a back edge. Empty if there is none.
std::vector<bool> loop_blocks(const Function& function, BlockId header);

}  // namespace juliet::ssa
