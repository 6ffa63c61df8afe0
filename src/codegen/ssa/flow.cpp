#include "codegen/ssa/flow.h"

#include <algorithm>

namespace juliet::codegen {
namespace {

// Marks what the loop carries from one iteration to the next, integers aside, and all that is computed from it.
void mark_reductions(const ssa::Function& function, ssa::BlockId header, ssa::BlockId last, std::vector<bool>& marks) {
    for (ssa::BlockId block = header; block <= last; ++block) {
        for (const ssa::ValueId id : function.blocks[block].instructions) {
            if (block == header && function[id].op == ssa::Op::Phi) {
                marks[id] = function[id].type != core.int64_type;
            } else if (std::ranges::any_of(function.operands(id), [&](ssa::ValueId each) { return marks[each]; })) {
                marks[id] = true;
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
