// The forward dataflow over the blocks of one frame. A state gives the type of each live slot.
#include <algorithm>

#include "inference/session.h"
#include "inference/speculation.h"

namespace juliet {
namespace {

using lowered::kNoBlock;
using lowered::Op;
using lowered::Operand;
using lowered::OperandKind;
using lowered::Statement;

// Joining settles by itself for all but contrived types. After this many rounds, what still changes becomes `Any`.
constexpr uint32_t kMaxRounds = 24;

Plan known(Lattice result, Effects effects = effect::kTotal) { return {.result = result, .effects = effects}; }

// Whether `slot` is as it was when a statement of the running block ran at `time`.
bool is_unchanged_since(const Frame& frame, uint32_t slot, uint32_t time) {
    return time > frame.block_started_at && frame.assigned_at[slot] <= time;
}

Lattice type_of_operand(const Frame& frame, Operand operand) {
    if (operand.kind == OperandKind::Constant) return Lattice::exactly(frame.code->constants->at(operand.index));
    if (operand.kind == OperandKind::Slot) return frame.state[operand.index].type();
    const StatementFacts& facts = frame.facts[operand.index];
    const Lattice type = facts.plan.result;
    if (!type.is_set()) return Lattice::bottom();
    return type.is_conditional() && !is_unchanged_since(frame, type.slot(), facts.time) ? Lattice::boolean() : type;
}

uint32_t slot_of_operand(const Frame& frame, Operand operand) {
    if (operand.kind == OperandKind::Constant) return kNoSlot;
    if (operand.kind == OperandKind::Slot) return operand.index;
    const StatementFacts& facts = frame.facts[operand.index];
    return facts.alias != kNoSlot && is_unchanged_since(frame, facts.alias, facts.time) ? facts.alias : kNoSlot;
}

void flow_to(Frame& frame, uint32_t block) {
    SlotState* entry = frame.entry_state(block);
    BlockFacts& facts = frame.blocks[block];
    const bool is_loop = frame.graph[block].loop_end != kNoBlock;
    bool changed = !facts.is_reached;
    facts.is_reached = true;
    frame.graph.live_in(block).for_each([&](uint32_t slot) {
        const SlotState incoming = frame.state[slot];
        if (incoming == entry[slot]) return;
        Lattice type = incoming.type();
        // What a loop assigns hardly ever stays constant, and assuming that it does costs a round.
        // Flags are the exception.
        const bool is_flag = type.type() == core.bool_type && !type.is_conditional();
        if (is_loop && !is_flag && frame.graph.assigned_in_loop(block).contains(slot)) type = type.widened();
        bool maybe_unassigned = incoming.maybe_unassigned();
        if (entry[slot].is_set()) {
            const Lattice old = entry[slot].type();
            maybe_unassigned = maybe_unassigned || entry[slot].maybe_unassigned();
            type = join(old, type);
            if (type == old && maybe_unassigned == entry[slot].maybe_unassigned()) return;
            if (facts.visits > kMaxRounds && is_loop && !(type == old)) type = Lattice::any();
        }
        entry[slot] = SlotState(type, maybe_unassigned);
        changed = true;
    });
    if (changed) frame.enqueue(block);
}

void set_slot(Frame& frame, uint32_t slot, SlotState value) {
    frame.assigned_at[slot] = frame.clock;
    frame.state[slot] = value;
    frame.has_conditional_slots = frame.has_conditional_slots || value.type().is_conditional();
    for (uint32_t i = 0; frame.has_conditional_slots && i < frame.graph.slot_count(); ++i) {
        const SlotState other = frame.state[i];
        if (other.is_set() && other.type().is_conditional() && other.type().slot() == slot) {
            frame.state[i] = SlotState(Lattice::boolean(), other.maybe_unassigned());
        }
    }
    const uint32_t handler = frame.graph[frame.current_block].handler;
    if (handler != kNoBlock && frame.graph.live_in(handler).contains(slot)) flow_to(frame, handler);
}

void refine_slot(Frame& frame, uint32_t slot, Lattice bound) {
    const SlotState old = frame.state[slot];
    if (!old.is_set()) return;
    const Lattice type = is_within(bound, old.type()) ? bound : meet(old.type(), bound.type());
    frame.state[slot] = SlotState(type, old.maybe_unassigned());
}

bool flow_if(Frame& frame, Lattice condition, bool outcome, uint32_t block) {
    if (block == kNoBlock || condition.encoded() == box_bool(!outcome)) return false;
    if (!condition.is_conditional()) {
        flow_to(frame, block);
        return true;
    }
    const SlotState saved = frame.state[condition.slot()];
    refine_slot(frame, condition.slot(), condition.when(outcome));
    flow_to(frame, block);
    frame.state[condition.slot()] = saved;
    return true;
}

void add_result(Frame& frame, Lattice result) {
    if (result.is_conditional()) {
        const size_t fixed = frame.arguments.size() - (frame.code->has(kVarargs) ? 1 : 0);
        if (result.slot() >= fixed || frame.graph.assigned().contains(result.slot())) result = Lattice::boolean();
    }
    const Lattice joined = join(frame.result, result);
    if (joined == frame.result) return;
    frame.result = !frame.readers.empty() && ++frame.result_changes > kMaxRounds ? Lattice::any() : joined;
    for (const Reader reader : frame.readers) reader.frame->enqueue(reader.block);
}

Plan static_parameter(Frame& frame, const Statement& statement) {
    Value value = frame.instance->static_parameters->at(statement.target);
    auto* var = as<TypeVar>(value);
    const bool is_known = var == nullptr && !is<Vararg>(value) && !has_free_type_vars(value);
    auto* signature = as<DataType>(frame.instance->signature);
    const bool is_exact = signature != nullptr && signature->has(kDispatchTuple);
    if (is_known || is_exact) {
        if (statement.op == Op::IsStaticParameterDefined) return known(Lattice::boolean(var == nullptr));
        return var == nullptr ? known(Lattice::exactly(value)) : known(Lattice::bottom(), effect::kFoldable);
    }
    frame.code_instance->flags |= kNeedsStaticParameters;
    if (statement.op == Op::IsStaticParameterDefined) return known(Lattice::boolean());
    const bool is_bounded = var != nullptr && var->upper != core.any_type && !has_free_type_vars(var->upper);
    return known(is_bounded ? Lattice::of(subtypes_of(var->upper)) : Lattice::any(), effect::kFoldable);
}

Lattice new_box(Frame& frame, uint32_t statement) {
    frame.makes_boxes = true;
    for (const BoxGuess& guess : frame.box_guesses) {
        const Lattice contents = Lattice::of(guess.type);
        if (guess.statement == statement) return Lattice::partial(core.box_type, {&contents, 1});
    }
    return Lattice::of(core.box_type);
}

// By convention the library's functions of these names never return. A wrong guess costs only speed.
bool names_thrower(Binding* binding, World world) {
    const std::string_view text = binding->name->view();
    if (text != "error" && text != "kwerr" && !text.starts_with("throw") && !text.starts_with("_throw")) return false;
    const ResolvedBinding resolved = resolve_binding(binding, world);
    return resolved.kind == BindingKind::Constant && is_library_module(resolved.owner->module);
}

// The statement before which the calls of a block only prepare an exception.
uint32_t find_throw(const CodeInfo* code, const lowered::FlowBlock& block, World world) {
    const std::span<const Statement> all = lowered::statements(code);
    for (uint32_t i = block.first; i < block.end; ++i) {
        if (all[i].op != Op::Call) continue;
        const Operand callee = lowered::operands(code, all[i])[0];
        if (callee.kind == OperandKind::Constant) {
            if (code->constants->at(callee.index) == builtin_function(BuiltinId::Throw)) return i;
        } else if (callee.kind == OperandKind::Ssa && all[callee.index].op == Op::ReadGlobal) {
            if (names_thrower(static_cast<Binding*>(code->constants->at(all[callee.index].target)), world)) return i;
        }
    }
    return block.first;
}

}  // namespace

void Session::run(Frame& frame) {
    frame.is_running = true;
    const uint32_t words = frame.graph.size() / 64 + 1;
    for (uint32_t word = 0; word < words;) {
        if (frame.queued[word] == 0) {
            ++word;
            continue;
        }
        const uint32_t block = word * 64 + __builtin_ctzll(frame.queued[word]);
        frame.queued[word] &= frame.queued[word] - 1;
        if (frame.blocks[block].is_reached) run_block(frame, block);
        word = 0;
    }
    frame.has_work = false;
    frame.is_running = false;
}

void Session::run_block(Frame& frame, uint32_t b) {
    const lowered::FlowBlock& block = frame.graph[b];
    BlockFacts& block_facts = frame.blocks[b];
    ++block_facts.visits;
    block_facts.goes_next = block_facts.jumps = false;
    frame.current_block = b;
    frame.block_started_at = frame.clock;
    std::copy_n(frame.entry_state(b), frame.graph.slot_count(), frame.state);
    if (block.handler != kNoBlock) flow_to(frame, block.handler);
    steps_ += block.end - block.first;

    // What a whole function does before it throws is its real work.
    const bool may_be_cold = parameters_.skips_throw_blocks && (b > 0 || block.end - block.first < 40) &&
                             (!parameters_.skips_only_library || is_library_module(frame.code->module));
    const uint32_t cold_until = may_be_cold ? find_throw(frame.code, block, world_) : 0;
    for (uint32_t i = block.first; i < block.end; ++i) {
        ++frame.clock;
        const Plan plan = run_statement(frame, i, i < cold_until);
        StatementFacts& facts = frame.facts[i];
        if (facts.plan.result.is_set() && !(facts.plan.result == plan.result)) {
            for (const lowered::DistantUse use : frame.graph.distant_uses(i)) {
                if (frame.blocks[use.block].is_reached) frame.enqueue(use.block);
            }
        }
        facts.plan = plan;
        facts.time = frame.clock;
        if (plan.result.is_bottom()) return;
    }

    const Statement& last = lowered::statements(frame.code)[block.end - 1];
    if (last.op == Op::GotoIfNot) {
        const Lattice condition = frame.operand_types[last.first_operand];
        block_facts.goes_next = flow_if(frame, condition, true, block.next);
        block_facts.jumps = flow_if(frame, condition, false, block.jump);
    } else if (last.op != Op::Return) {
        block_facts.goes_next = flow_if(frame, Lattice::boolean(), true, block.next);
        block_facts.jumps = flow_if(frame, Lattice::boolean(), true, block.jump);
    }
}

Plan Session::run_statement(Frame& frame, uint32_t index, bool is_cold) {
    const Statement& statement = lowered::statements(frame.code)[index];
    const std::span<const Operand> operands = lowered::operands(frame.code, statement);
    StatementFacts& facts = frame.facts[index];
    facts.alias = kNoSlot;
    Lattice* types = frame.operand_types + statement.first_operand;
    bool is_repeat = facts.plan.result.is_set() && !facts.is_provisional;
    bool is_impossible = false;
    for (size_t i = 0; i < operands.size(); ++i) {
        if (operands[i].kind == OperandKind::Constant && types[i].is_set()) continue;
        const Lattice type = type_of_operand(frame, operands[i]);
        is_repeat = is_repeat && type == types[i];
        is_impossible = is_impossible || type.is_bottom();
        types[i] = type;
    }
    if (is_impossible) return known(Lattice::bottom());

    switch (statement.op) {
        case Op::Copy: facts.alias = slot_of_operand(frame, operands[0]); return known(types[0]);
        case Op::ReadSlot: {
            const SlotState slot = frame.state[statement.target];
            facts.alias = statement.target;
            frame.state[statement.target] = SlotState(slot.type(), false);
            return known(slot.type(), slot.maybe_unassigned() ? effect::kFoldable : effect::kTotal);
        }
        case Op::Assign:
            set_slot(frame, statement.target, SlotState(types[0], false));
            // From here on the value is also known as this slot, unless that would revive a stale conditional.
            if (operands[0].kind == OperandKind::Ssa && slot_of_operand(frame, operands[0]) == kNoSlot) {
                StatementFacts& source = frame.facts[operands[0].index];
                if (source.time > frame.block_started_at && !source.plan.result.is_conditional()) {
                    source.alias = statement.target;
                    source.time = frame.clock;
                }
            }
            return known(Lattice::nothing());
        case Op::ClearSlot:
            set_slot(frame, statement.target, SlotState::unassigned());
            return known(Lattice::nothing());
        case Op::IsSlotDefined: {
            const SlotState slot = frame.state[statement.target];
            if (!slot.maybe_unassigned()) return known(Lattice::boolean(true));
            return known(slot.type().is_bottom() ? Lattice::boolean(false) : Lattice::boolean());
        }
        case Op::ReadGlobal:
            return is_repeat ? facts.plan
                             : read_global(frame, static_cast<Binding*>(frame.code->constants->at(statement.target)));
        case Op::StaticParameter:
        case Op::IsStaticParameterDefined: return is_repeat ? facts.plan : static_parameter(frame, statement);
        case Op::Call: {
            SmallVector<uint32_t, 8> slots;
            for (const Operand operand : operands) slots.push_back(slot_of_operand(frame, operand));
            frame.read_unfinished = false;
            const CallSite site{{types, operands.size()}, slots, statement.flags, is_cold};
            Plan plan = is_repeat ? facts.plan : infer_call(frame, site);
            if (!is_repeat) speculate(frame, index, site, plan);
            facts.is_provisional = frame.read_unfinished;
            if (plan.builtin == BuiltinId::New && plan.result.encoded() == core.box_type) {
                plan.result = new_box(frame, index);
            }
            if (plan.builtin == BuiltinId::TypeAssert && slots.size() == 3 && slots[1] != kNoSlot) {
                refine_slot(frame, slots[1], plan.result);
            }
            return plan;
        }
        case Op::GotoIfNot:
            if (!overlaps(types[0].type(), core.bool_type)) return known(Lattice::bottom(), effect::kFoldable);
            return known(Lattice::nothing(), types[0].type() == core.bool_type ? effect::kTotal : effect::kFoldable);
        case Op::Return: add_result(frame, types[0]); return known(Lattice::nothing());
        case Op::BoundsCheck: return known(Lattice::boolean());
        case Op::ExceptionDepth: return known(Lattice::of(core.int64_type), effect::kRemovable);
        case Op::CaughtException: return known(Lattice::any(), effect::kRemovable);
        case Op::PopExceptions: return known(Lattice::nothing(), effect::kNoThrow | effect::kTerminates);
        case Op::LatestWorld:  // in a continuation, whether the world is still the latest
            return known(Lattice::boolean(), effect::kRemovable);
        case Op::Goto:
        case Op::SimdLoop: break;
    }
    return known(Lattice::nothing());
}

}  // namespace juliet
