// Changes to typed SSA, block order and dominators.
#include "ir/ssa_edit.h"

#include <algorithm>

namespace juliet::ssa {
namespace {

using BlockList = SmallVector<BlockId, 64>;

// Successor 0 comes out first, and handlers last.
BlockList reverse_postorder(const Function& function) {
    struct Visit {
        BlockId block;
        uint32_t remaining;
    };
    BlockList order;
    SmallVector<bool, 64> seen(function.blocks.size(), false);
    SmallVector<Visit, 32> stack;
    const auto enter = [&](BlockId block) {
        if (block == kNone || seen[block]) return;
        seen[block] = true;
        stack.push_back({block, static_cast<uint32_t>(function.blocks[block].successors.size() + 1)});
    };
    for (enter(0); !stack.empty();) {
        Visit& visit = stack.back();
        const Block& block = function.blocks[visit.block];
        if (visit.remaining == 0) {
            order.push_back(visit.block);
            stack.pop_back();
            continue;
        }
        const uint32_t next = --visit.remaining;
        enter(next < block.successors.size() ? block.successors[next] : block.handler);
    }
    std::reverse(order.begin(), order.end());
    return order;
}

template <class Visit>
void for_each_exit(const Block& block, Visit visit) {
    for (const BlockId successor : block.successors) visit(successor);
    if (block.handler != kNone) visit(block.handler);
}

}  // namespace

void set_operands(Function& function, ValueId id, ValueIds operands) {
    Instruction& instruction = function[id];
    if (operands.size() > instruction.operand_count) {
        instruction.first_operand = static_cast<uint32_t>(function.operand_pool.size());
        function.operand_pool.resize(function.operand_pool.size() + operands.size());
    }
    instruction.operand_count = static_cast<uint32_t>(operands.size());
    std::copy(operands.begin(), operands.end(), function.operands(id).begin());
}

void replace_value(Function& function, ValueId id, ValueId replacement) {
    set_operands(function, id, {&replacement, 1});
    Instruction& instruction = function[id];
    instruction.op = Op::Pi;
    instruction.flags = kRemovable;
    instruction.builtin = BuiltinId::None;
    instruction.object = nullptr;
    instruction.type = function[replacement].type;
}

void remove_predecessor(Function& function, BlockId to, BlockId from) {
    Block& block = function.blocks[to];
    const size_t index = block.predecessors.index_of(from);
    block.predecessors.erase_at(index);
    for (const ValueId id : block.instructions) {
        if (function[id].op == Op::Pi) continue;  // may be a replaced phi
        if (function[id].op != Op::Phi) break;
        const std::span<ValueId> operands = function.operands(id);
        std::copy(operands.begin() + static_cast<ptrdiff_t>(index) + 1, operands.end(), &operands[index]);
        --function[id].operand_count;
    }
}

void sort_blocks(Function& function) {
    const BlockList order = reverse_postorder(function);
    BlockList numbers(function.blocks.size(), kNone);
    bool is_sorted = order.size() == function.blocks.size();
    for (BlockId i = 0; i < order.size(); ++i) {
        numbers[order[i]] = i;
        is_sorted = is_sorted && order[i] == i;
    }
    if (is_sorted) return;
    for (BlockId dead = 0; dead < function.blocks.size(); ++dead) {
        if (numbers[dead] != kNone) continue;
        for (const BlockId successor : function.blocks[dead].successors) {
            if (numbers[successor] != kNone) remove_predecessor(function, successor, dead);
        }
    }
    std::vector<Block> sorted;
    sorted.reserve(order.size());
    for (const BlockId old : order) {
        Block& block = sorted.emplace_back(std::move(function.blocks[old]));
        for (BlockId& other : block.predecessors) other = numbers[other];
        for (BlockId& other : block.successors) other = numbers[other];
        if (block.handler != kNone) block.handler = numbers[block.handler];
    }
    function.blocks = std::move(sorted);
}

// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", along edges in their forward direction.
std::vector<BlockId> immediate_dominators(const Function& function) {
    std::vector<BlockId> dominators(function.blocks.size(), kNone);
    dominators[0] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (BlockId b = 0; b < function.blocks.size(); ++b) {
            for_each_exit(function.blocks[b], [&](BlockId target) {
                BlockId common = target == function.blocks[b].handler ? dominators[b] : b;
                for (BlockId other = dominators[target]; other != kNone && other != common;) {
                    BlockId& deeper = other > common ? other : common;
                    deeper = dominators[deeper];
                }
                changed = changed || (target <= b && dominators[target] != common);
                dominators[target] = common;
            });
        }
    }
    return dominators;
}

std::vector<BlockId> blocks_of_values(const Function& function) {
    std::vector<BlockId> blocks(function.values.size(), kNone);
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        for (const ValueId id : function.blocks[b].instructions) blocks[id] = b;
    }
    return blocks;
}

std::vector<bool> loop_blocks(const Function& function, BlockId header) {
    std::vector<bool> members;
    BlockList pending;
    for (const BlockId predecessor : function.blocks[header].predecessors) {
        if (predecessor >= header) pending.push_back(predecessor);
    }
    if (pending.empty()) return members;
    members.resize(function.blocks.size());
    members[header] = true;
    while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        if (members[block] || block < header) continue;
        members[block] = true;
        pending.append(function.blocks[block].predecessors);
        for (BlockId b = header; function.blocks[block].predecessors.empty() && b < function.blocks.size(); ++b) {
            if (function.blocks[b].handler == block) pending.push_back(b);
        }
    }
    return members;
}

}  // namespace juliet::ssa
