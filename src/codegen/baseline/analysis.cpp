// Liveness is found for one range at a time, by walking from its uses back to its definitions. That is quadratic at
// worst, so the walks share a budget, and a range that finds it spent is taken to be live everywhere.
#include "codegen/baseline/analysis.h"

#include <algorithm>
#include <bit>

namespace juliet::baseline {
namespace {

constexpr size_t kStepsPerInstruction = 24;
constexpr float kColdFrequency = 1.0F / 64;
constexpr int kDeepestLoop = 6;

bool has_effect(const Instruction& instruction) {
    if (instruction.op == Op::Load) return (instruction.flags & (kAtomic | kVolatile)) != 0;
    return instruction.op == Op::Set || instruction.op >= Op::Store;
}

bool changes_no_bits(const Instruction& instruction, Type from) {
    if (instruction.op == Op::Truncate) return from != Type::I128;  // the bits above an integer's width are ignored
    return is_float(from) == is_float(instruction.type);
}

}  // namespace

Analysis::Analysis(const Function& function, Features features)
    : function(function),
      features(features),
      blocks(function.blocks.size()),
      ranges(function.instructions.size() + function.variables.size()),
      edges_(function.blocks.size()),
      accesses_(function.variables.size(), kNone),
      steps_left_(kStepsPerInstruction * function.instructions.size()) {
    links_.reserve(function.instructions.size());
    find_blocks();
    find_edges();
    find_uses();
    for (ValueId value = 0; value < facts_.size(); ++value) {
        if (facts_[value].using_blocks == kNone) continue;
        edges_[facts_[value].block].live_in = value;  // so that the walk ends there
        for (List each = facts_[value].using_blocks; each != kNone; each = links_[each].next) {
            make_live_in(value, links_[each].item);
        }
        spread_backward(value);
    }
    for (VariableId variable = 0; variable < accesses_.size(); ++variable) {
        find_variable_range(variable);
        share_homes(variable);
    }
}

bool Analysis::calls_helper(const Instruction& instruction) const {
    switch (instruction.op) {
        case Op::CountOnes: return !features.popcnt;
        case Op::FMulAdd: return !features.fma;
        case Op::FCeil:
        case Op::FFloor:
        case Op::FTrunc:
        case Op::FRint: return !features.sse4_1;
        case Op::FloatToSigned: return instruction.type != Type::I64;
        case Op::FloatToUnsigned:
        case Op::HalfToFloat:
        case Op::FloatToHalf: return true;
        default: return false;
    }
}

Address Analysis::address_of(ValueId value, int64_t displacement) const {
    constexpr int kMostFoldings = 4;
    Address address{.base = source_of(value), .displacement = displacement};
    for (int i = 0; i < kMostFoldings && at(address.base).op == Op::Offset; ++i) {
        const Instruction& offset = at(address.base);
        const auto scale = static_cast<uint64_t>(offset.immediate);
        if (at(offset.b).op == Op::Constant) {
            address.displacement = static_cast<int64_t>(address.displacement + scale * at(offset.b).immediate);
        } else if (address.index == kNone && scale <= 8 && std::has_single_bit(scale)) {
            address.index = offset.b;
            address.shift = std::countr_zero(scale);
        } else {
            break;
        }
        address.base = source_of(offset.a);
    }
    return address;
}

Condition Analysis::condition_of(ValueId user) const {
    Condition condition{.value = at(user).a};
    for (const Instruction* test = &at(condition.value);
         test->op == Op::Xor && at(test->b).op == Op::Constant && at(test->b).immediate == 1;
         test = &at(condition.value)) {
        condition.value = test->a;
        condition.is_negated = !condition.is_negated;
    }
    const Op op = at(condition.value).op;
    condition.is_fused =
        op >= Op::SAddOverflows && op <= Op::FLe && facts_[condition.value].block == facts_[user].block;
    return condition;
}

void Analysis::prepend(List& list, uint32_t item) {
    links_.push_back({item, list});
    list = links_.size() - 1;
}

void Analysis::find_blocks() {
    facts_.reserve(function.instructions.size());
    BlockId block = kNone;
    for (ValueId value = 0; value < function.instructions.size(); ++value) {
        const Instruction& instruction = at(value);
        ValueId source = value;
        if (instruction.op == Op::Label) {
            block = instruction.a;
            blocks[block].first = value;
            block_order.push_back(block);
        } else if ((instruction.op == Op::Truncate || instruction.op == Op::Bitcast) &&
                   changes_no_bits(instruction, at(instruction.a).type)) {
            source = source_of(instruction.a);
        }
        blocks[block].last = value;
        facts_.push_back({.source = source, .range = value, .block = block});
    }
}

void Analysis::find_edges() {
    std::vector<int> depth_changes(facts_.size() + 1);
    std::vector<uint32_t> loop_ends(blocks.size());
    const auto reach = [&](BlockId target) {
        if (!blocks[target].is_reachable) pending_.push_back(target);
        blocks[target].is_reachable = true;
    };
    reach(block_order.front());
    while (!pending_.empty()) {
        const BlockId block = pending_.back();
        pending_.pop_back();
        const BlockSpan& span = blocks[block];
        const auto add_edge = [&](BlockId target) {
            reach(target);
            prepend(edges_[target].predecessors, block);
            if (blocks[target].first <= span.first && !function.blocks[block].is_cold) {
                loop_ends[target] = std::max(loop_ends[target], span.last);
            }
        };
        BlockId last_handler = kNone;
        for (ValueId value = span.first; value < span.last; ++value) {
            const BlockId handler = at(value).op == Op::Call ? function.calls[at(value).a].handler : kNone;
            if (handler == kNone || handler == last_handler) continue;
            reach(handler);
            prepend(edges_[handler].protected_blocks, block);
            last_handler = handler;
        }
        const Instruction& terminator = at(span.last);
        if (terminator.op == Op::Jump) add_edge(terminator.a);
        if (terminator.op == Op::Branch) {
            add_edge(terminator.b);
            add_edge(terminator.c);
        }
    }

    int depth = 0;
    for (const BlockId block : block_order) {
        if (loop_ends[block] != 0) {
            ++depth;
            --depth_changes[loop_ends[block]];
        }
        const auto iterations = static_cast<float>(1 << (3 * std::min(depth, kDeepestLoop)));
        blocks[block].frequency = function.blocks[block].is_cold ? kColdFrequency : iterations;
        depth += depth_changes[blocks[block].last];
    }
    std::erase_if(block_order, [&](BlockId block) { return !blocks[block].is_reachable; });
}

// Uses follow their definitions in the list, so one backward pass finds all dead code.
void Analysis::find_uses() {
    for (size_t i = block_order.size(); i-- > 0;) {
        const BlockSpan& span = blocks[block_order[i]];
        for (ValueId value = span.last; value > span.first; --value) {
            const Instruction& instruction = at(value);
            Facts& facts = facts_[value];
            if (facts.use_count == 0 && !has_effect(instruction)) continue;
            facts.needs_code = instruction.op != Op::Parameter;
            if (facts.use_count != 0) {
                ranges[value].cover(instruction.op == Op::Parameter ? 0 : value);
                ranges[value].weight += span.frequency;
            }
            if (instruction.op == Op::Get) prepend(accesses_[instruction.a], value);
            if (instruction.op == Op::Set) prepend(accesses_[instruction.b], value);
            const Call* call = instruction.op == Op::Call ? &function.calls[instruction.a] : nullptr;
            if (call != nullptr ? (call->flags & kNoReturn) == 0 || call->handler != kNone
                                : calls_helper(instruction)) {
                call_sites.push_back({value, span.frequency});
            }
            use_operands(value);
        }
    }
    std::reverse(call_sites.begin(), call_sites.end());
}

void Analysis::use_operands(ValueId user) {
    const Instruction& instruction = at(user);
    const auto use_address = [&](ValueId value) {
        const Address address = address_of(value, 0);
        use(address.base, user);
        use(address.index, user);
    };
    const auto use_condition = [&] {
        const Condition condition = condition_of(user);
        use(condition.is_fused ? at(condition.value).a : condition.value, user);
        if (condition.is_fused) use(at(condition.value).b, user);
    };
    switch (instruction.op) {
        case Op::Load:
        case Op::Zero: use_address(instruction.a); break;
        case Op::Store:
            use_address(instruction.a);
            use(instruction.b, user);
            break;
        case Op::Copy:
            use_address(instruction.a);
            use_address(instruction.b);
            break;
        case Op::Offset:
            if (address_of(user, 0).base != user) {
                use_address(user);
            } else {
                use(instruction.a, user);
                use(instruction.b, user);
            }
            break;
        case Op::Select:
            use(instruction.b, user);
            use(instruction.c, user);
            use_condition();
            break;
        case Op::Branch: use_condition(); break;
        case Op::Call: {
            const Call& call = function.calls[instruction.a];
            use(call.target, user);
            for (const ValueId argument : function.arguments_of(call)) use(argument, user);
            break;
        }
        default: {
            const uint32_t count = value_operand_count(instruction.op);
            if (count > 0) use(instruction.a, user);
            if (count > 1) use(instruction.b, user);
            if (count > 2) use(instruction.c, user);
        }
    }
}

void Analysis::use(ValueId value, ValueId user) {
    if (value == kNone || is_remade(value)) return;
    value = source_of(value);
    Facts& facts = facts_[value];
    const BlockId block = facts_[user].block;
    ++facts.use_count;
    ranges[value].cover(user);
    ranges[value].weight += blocks[block].frequency;
    if (block != facts.block && (facts.using_blocks == kNone || links_[facts.using_blocks].item != block)) {
        prepend(facts.using_blocks, block);
    }
}

void Analysis::find_variable_range(VariableId variable) {
    const uint32_t range = range_of_variable(variable);
    for (List each = accesses_[variable]; each != kNone; each = links_[each].next) {
        const ValueId access = links_[each].item;
        const BlockId block = facts_[access].block;
        ranges[range].cover(access);
        ranges[range].weight += blocks[block].frequency;
        if (at(access).op == Op::Set) {
            edges_[block].defines = range;
        } else if (edges_[block].defines != range) {
            make_live_in(range, block);
        }
    }
    spread_backward(range);
}

void Analysis::make_live_in(uint32_t range, BlockId block) {
    if (edges_[block].live_in == range) return;
    edges_[block].live_in = range;
    pending_.push_back(block);
}

void Analysis::spread_backward(uint32_t range) {
    while (!pending_.empty()) {
        const BlockId block = pending_.back();
        pending_.pop_back();
        ranges[range].cover(blocks[block].first);
        // A call may unwind before its block has written the variable, so those writes do not end the walk.
        for (const bool is_unwinding : {false, true}) {
            const List first = is_unwinding ? edges_[block].protected_blocks : edges_[block].predecessors;
            for (List each = first; each != kNone; each = links_[each].next) {
                if (steps_left_ == 0) {
                    ranges[range].cover(0);
                    ranges[range].cover(facts_.size());
                    pending_.clear();
                    return;
                }
                --steps_left_;
                const BlockId from = links_[each].item;
                ranges[range].cover(blocks[from].last);
                if (is_unwinding || edges_[from].defines != range) make_live_in(range, from);
            }
        }
    }
}

// Saves the copies that `Get` and `Set` stand for, by keeping values in the variable's own home.
void Analysis::share_homes(VariableId variable) {
    const uint32_t range = range_of_variable(variable);
    const auto share = [&](ValueId value) {
        ranges[range].cover(ranges[value].start);
        ranges[range].cover(ranges[value].end);
        ranges[range].weight += ranges[value].weight - 2 * blocks[facts_[value].block].frequency;
        ranges[value] = {};
        facts_[value].range = range;
    };
    List next_set = accesses_[variable];
    for (List each = accesses_[variable]; each != kNone; each = links_[each].next) {
        const ValueId access = links_[each].item;
        if (at(access).op == Op::Set) {
            // A value that is made only to be stored, just before the store.
            const ValueId value = source_of(at(access).a);
            const bool is_adjacent = value + 1 == access || (value + 2 == access && at(access).a == value + 1);
            if (is_adjacent && facts_[value].use_count == 1 && facts_[value].needs_code && at(value).op != Op::Get) {
                share(value);
            }
            continue;
        }
        // A value that is read from the variable, and dies before the variable changes.
        while (next_set != kNone && (links_[next_set].item < access || at(links_[next_set].item).op != Op::Set)) {
            next_set = links_[next_set].next;
        }
        if (ranges[access].start == access && (next_set == kNone || ranges[access].end <= links_[next_set].item)) {
            share(access);
            facts_[access].needs_code = false;
        }
    }
}

}  // namespace juliet::baseline
