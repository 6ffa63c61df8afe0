#include "codegen/ssa/flow.h"

#include <algorithm>

namespace juliet::codegen {
namespace {

std::vector<bool> slots_stored_in(const ssa::Function& function, ssa::BlockId first, ssa::BlockId last) {
    std::vector<bool> is_stored(function.slot_types.size());
    for (ssa::BlockId block = first; block <= last; ++block) {
        for (const ssa::ValueId id : function.blocks[block].instructions) {
            if (function[id].op == ssa::Op::StoreSlot) is_stored[function[id].index] = true;
        }
    }
    return is_stored;
}

// Marks what the loop carries from one iteration to the next, integers aside, and all that is computed from it.
// The rest of a running function carries its values in frame slots instead of phis.
void mark_reductions(const ssa::Function& function, ssa::BlockId header, ssa::BlockId last, std::vector<bool>& marks) {
    const std::vector<bool> is_stored = slots_stored_in(function, header, last);
    std::vector<bool> holds_marked(function.slot_types.size());
    for (ssa::BlockId block = header; block <= last; ++block) {
        for (const ssa::ValueId id : function.blocks[block].instructions) {
            const ssa::Instruction& instruction = function[id];
            const bool is_load = instruction.op == ssa::Op::LoadSlot;
            if (block == header && (instruction.op == ssa::Op::Phi || (is_load && is_stored[instruction.index]))) {
                marks[id] = instruction.type != core.int64_type;
            } else if (is_load) {
                marks[id] = holds_marked[instruction.index];
            } else if (std::ranges::any_of(function.operands(id), [&](ssa::ValueId each) { return marks[each]; })) {
                marks[id] = true;
                if (instruction.op == ssa::Op::StoreSlot) holds_marked[instruction.index] = true;
            }
        }
    }
}

}  // namespace

Flow analyze_flow(const ssa::Function& function) {
    const auto count = static_cast<ssa::BlockId>(function.blocks.size());
    Flow flow{std::vector<bool>(count), std::vector<bool>(count), std::vector<bool>(function.values.size())};
    std::vector<ssa::BlockId> last_latch(count);
    for (ssa::BlockId id = count; id-- > 0;) {
        const ssa::Block& block = function.blocks[id];
        const bool returns = function[block.instructions.back()].op == ssa::Op::Return;
        flow.is_cold[id] = !returns && std::ranges::all_of(block.successors, [&](ssa::BlockId successor) {
            return successor > id && flow.is_cold[successor];
        });
        const auto note_edge = [&](ssa::BlockId target) {
            if (target > id) return;
            flow.is_loop_header[target] = true;
            last_latch[target] = std::max(last_latch[target], id);
        };
        std::ranges::for_each(block.successors, note_edge);
    }
    for (ssa::BlockId id = 0; id < count; ++id) {
        const auto is_marker = [&](ssa::ValueId each) { return function[each].op == ssa::Op::SimdLoop; };
        if (std::ranges::none_of(function.blocks[id].instructions, is_marker)) continue;
        ssa::BlockId header = id;
        while (header > 0 && !(flow.is_loop_header[header] && last_latch[header] >= id)) --header;
        if (header > 0) mark_reductions(function, header, last_latch[header], flow.may_reassociate);
    }
    return flow;
}

bool may_call_julia(BuiltinId id) {
    switch (id) {
        case BuiltinId::ApplyIterate:
        case BuiltinId::Invoke:
        case BuiltinId::InvokeLatest:
        case BuiltinId::InvokeInWorld:
        case BuiltinId::ModifyField: return true;
        default: return false;
    }
}

}  // namespace juliet::codegen
