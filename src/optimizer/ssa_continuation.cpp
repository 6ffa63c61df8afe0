// On-stack replacement of baseline code: the rest of an optimised function from a loop header on.
//
// As for interpreted code, each loop around the header gets a copy that finishes its current round before the next
// loop out is entered from its top. All values that cross blocks go through frame slots, so the copies need no phis.
#include "optimizer/compile.h"
#include "optimizer/passes.h"

namespace juliet {
namespace {

using namespace ssa;

class Continuation {
public:
    Continuation(const Function& original, BlockId header)
        : original_(original),
          header_(header),
          homes_(blocks_of_values(original)),
          slots_(original.values.size(), kNone),
          phi_slots_(original.values.size(), kNone),
          values_(original.values.size(), kNone),
          is_distant_(original.values.size()) {
        for (BlockId b = header; b-- > 0;) {
            std::vector<bool> members = loop_blocks(original, b);
            if (members.empty() || !members[header]) continue;
            members[b] = false;
            regions_.push_back(std::move(members));
        }
        regions_.emplace_back(original.blocks.size(), true);
        copies_.resize(regions_.size(), std::vector<BlockId>(original.blocks.size(), kNone));
        for (BlockId b = 0; b < original.blocks.size(); ++b) {
            for (const ValueId id : original.blocks[b].instructions) {
                for (const ValueId operand : original.operands(id)) {
                    if (original[id].op == Op::Phi || homes_[operand] != b) is_distant_[operand] = true;
                }
            }
        }
    }

    Function run() {
        result_.instance = original_.instance;
        result_.return_type = original_.return_type;
        result_.locations = original_.locations;
        result_.slot_types = original_.slot_types;
        const std::vector<ValueId> live = live_values(original_, header_);
        for (const ValueId id : live) add_argument(original_[id].type);
        for (Value type : original_.slot_types) add_argument(type);
        current_ = add_block(result_, kNone);
        for (ValueId i = 0; i < live.size(); ++i) {
            const bool is_own_phi = homes_[live[i]] == header_ && original_[live[i]].op == Op::Phi;
            store(slot_in(is_own_phi ? phi_slots_ : slots_, live[i]), i);
        }
        for (uint32_t i = 0; i < original_.slot_types.size(); ++i) store(i, static_cast<ValueId>(live.size()) + i);
        jump(block_for(0, header_));
        while (!pending_.empty()) {
            const auto [level, block] = pending_.back();
            pending_.pop_back();
            copy_block(level, block);
        }
        sort_blocks(result_);
        remove_dead_code(result_);
        return std::move(result_);
    }

private:
    void add_argument(Value type) {
        add_value(result_, {.op = Op::Argument, .index = result_.argument_count++, .type = type});
    }

    ValueId append(Instruction instruction, ValueIds operands = {}) {
        const ValueId id = add_value(result_, instruction, operands);
        result_.blocks[current_].instructions.push_back(id);
        return id;
    }

    uint32_t slot_in(std::vector<uint32_t>& slots, ValueId id) {
        if (slots[id] == kNone) {
            slots[id] = static_cast<uint32_t>(result_.slot_types.size());
            result_.slot_types.push_back(original_[id].type);
        }
        return slots[id];
    }

    void store(uint32_t slot, ValueId value) {
        append({.op = Op::StoreSlot, .flags = kNoThrow, .index = slot, .type = core.nothing_type}, {&value, 1});
    }
    ValueId load(uint32_t slot) {
        return append({.op = Op::LoadSlot, .flags = kRemovable, .index = slot, .type = result_.slot_types[slot]});
    }
    void jump(BlockId target, LocationId location = kNone) {
        append({.op = Op::Jump, .location = location, .type = core.nothing_type});
        add_edge(result_, current_, target);
    }

    ValueId value_for(ValueId id, BlockId block) {
        if (original_[id].op == Op::Constant) return add_constant(result_, original_[id].object);
        if (original_[id].op == Op::Undef) return add_undef(result_);
        return homes_[id] == block ? values_[id] : load(slot_in(slots_, id));
    }

    BlockId block_for(size_t level, BlockId block) {
        while (!regions_[level][block]) ++level;
        if (copies_[level][block] == kNone) {
            copies_[level][block] = add_block(result_, kNone);
            pending_.emplace_back(level, block);
        }
        return copies_[level][block];
    }

    void copy_block(size_t level, BlockId b) {
        const Block& block = original_.blocks[b];
        const BlockId handler = block.handler != kNone ? block_for(level, block.handler) : kNone;
        const BlockId copy = current_ = copies_[level][b];
        result_.blocks[copy].handler = handler;
        for (const ValueId id : block.instructions) {
            if (original_[id].op == Op::Phi) {
                values_[id] = load(slot_in(phi_slots_, id));
            } else {
                ValueList operands;
                for (const ValueId operand : original_.operands(id)) operands.push_back(value_for(operand, b));
                values_[id] = append(original_[id], operands);
            }
            if (is_distant_[id]) store(slot_in(slots_, id), values_[id]);
        }
        for (const BlockId successor : block.successors) {
            current_ = add_block(result_, handler);
            add_edge(result_, copy, current_);
            const size_t edge = original_.blocks[successor].predecessors.index_of(b);
            for (const ValueId phi : original_.blocks[successor].instructions) {
                if (original_[phi].op != Op::Phi) break;
                store(slot_in(phi_slots_, phi), value_for(original_.operand(phi, edge), b));
            }
            jump(block_for(level, successor), terminator_of(original_, block).location);
        }
    }

    const Function& original_;
    const BlockId header_;
    const std::vector<BlockId> homes_;
    std::vector<uint32_t> slots_;      // that holds each value
    std::vector<uint32_t> phi_slots_;  // that holds what arrives for each phi
    std::vector<ValueId> values_;      // the copy of each value in the block in hand
    std::vector<bool> is_distant_;
    std::vector<std::vector<bool>> regions_;  // the blocks of each copy
    std::vector<std::vector<BlockId>> copies_;
    std::vector<std::pair<size_t, BlockId>> pending_;
    Function result_;
    BlockId current_ = kNone;
};

}  // namespace

// A value that is made before the header is live there if it is used somewhere that the header reaches without
// passing the block that makes it. Only the header's dominators can hold such values.
std::vector<ValueId> live_values(const Function& function, BlockId header) {
    const std::vector<BlockId> homes = blocks_of_values(function);
    const std::vector<BlockId> dominators = immediate_dominators(function);
    std::vector<bool> is_above(function.blocks.size());
    for (BlockId b = header; b != 0;) is_above[b = dominators[b]] = true;

    // For each block, the highest dominator that must be passed to reach it from the header; the header if none.
    std::vector<BlockId> highest(function.blocks.size(), kNone);
    std::vector<BlockId> pending{header};
    highest[header] = header;
    const auto reach = [&](BlockId from, BlockId to) {
        const BlockId passed = is_above[to] && to < highest[from] ? to : highest[from];
        if (highest[to] != kNone && highest[to] >= passed) return;
        highest[to] = passed;
        pending.push_back(to);
    };
    while (!pending.empty()) {
        const BlockId b = pending.back();
        pending.pop_back();
        for (const BlockId successor : function.blocks[b].successors) reach(b, successor);
        if (function.blocks[b].handler != kNone) reach(b, function.blocks[b].handler);
    }

    std::vector<bool> is_live(function.values.size());
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        for (const ValueId id : function.blocks[b].instructions) {
            const bool is_phi = function[id].op == Op::Phi;
            if (is_phi && b == header) is_live[id] = true;
            for (size_t i = 0; i < function[id].operand_count; ++i) {
                const ValueId operand = function.operand(id, i);
                const BlockId passed = highest[is_phi ? function.blocks[b].predecessors[i] : b];
                const bool is_earlier = homes[operand] != kNone && is_above[homes[operand]] && homes[operand] < passed;
                if (passed != kNone && (is_earlier || function[operand].op == Op::Argument)) is_live[operand] = true;
            }
        }
    }
    std::vector<ValueId> live;
    for (ValueId id = 0; id < function.values.size(); ++id) {
        if (is_live[id]) live.push_back(id);
    }
    return live;
}

Function continuation_of(const Function& function, BlockId header) { return Continuation(function, header).run(); }

}  // namespace juliet
