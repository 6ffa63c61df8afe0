// Builds SSA from lowered code and the facts of its inference, in one walk in reverse postorder.
//
// Each slot has two variables: its value, and a Bool for whether it is assigned. A block starts with phis for the live
// variables on which its predecessors may differ. A handler loads its variables from frame slots, which the blocks that
// it protects write on entry and at each assignment.
#include <algorithm>

#include "inference/frame.h"
#include "optimizer/emitter.h"
#include "optimizer/folding.h"
#include "optimizer/passes.h"

namespace juliet {
namespace {

using namespace ssa;
using lowered::kNoBlock;
using lowered::OperandKind;
using lowered::Statement;

class Construction {
public:
    Construction(const Frame& frame, Function& function)
        : frame_(frame),
          graph_(frame.graph),
          statements_(lowered::statements(frame.code)),
          function_(function),
          emitter_(function),
          slot_count_(graph_.slot_count()),
          results_(statements_.size(), kNone),
          blocks_(graph_.size(), BlockState()),
          variables_(size_t{2} * slot_count_ * (graph_.size() + 1), kNone) {}

    void run() {
        emit_entry();
        const SmallVector<uint32_t, 16> order = reached_blocks();
        for (const uint32_t b : order) {
            if (b != 0 || needs_own_entry()) blocks_[b].block = add_block(function_, kNone);
        }
        for (const uint32_t b : order) {
            const uint32_t handler = graph_[b].handler;
            if (handler != kNoBlock) function_.blocks[blocks_[b].block].handler = landing_of(handler);
        }
        if (needs_own_entry()) {
            note_exit(graph_.size());
            emitter_.jump(blocks_[0].block);
        }
        for (const uint32_t b : order) emit_block(b);
        for (const OpenPhi open : open_phis_) set_operands(function_, open.phi, incoming(open.block, open.variable));
    }

private:
    struct BlockState {
        BlockId block = 0;
        BlockId landing = kNone;   // of a handler
        uint32_t first_saved = 0;  // of a handler, in `saved_`
        uint32_t saved_count = 0;
        uint32_t edges_in = 0;
        bool is_reached = false;
        bool enters_protection = false;  // some edge comes from a block with another handler
    };
    struct OpenPhi {
        uint32_t block;
        uint32_t variable;
        ValueId phi;
    };

    // The variables as they are at the end of a block. Those of the entry come last.
    ValueId* variables_of(uint32_t b) { return variables_.data() + size_t{2} * slot_count_ * b; }
    [[nodiscard]] uint32_t flag_of(uint32_t slot) const { return slot_count_ + slot; }
    [[nodiscard]] bool needs_own_entry() const {
        return graph_[0].loop_end != kNoBlock || graph_[0].handler != kNoBlock;
    }

    void emit_entry() {
        function_.instance = frame_.instance;
        function_.return_type = frame_.result.type();
        function_.argument_count = static_cast<uint32_t>(frame_.arguments.size());
        function_.values.reserve(2 * statements_.size() + 16);
        function_.operand_pool.reserve(4 * statements_.size() + 16);
        function_.locations.reserve(statements_.size() + 8);
        function_.blocks.reserve(size_t{2} * graph_.size());
        ValueId* variables = variables_of(needs_own_entry() ? graph_.size() : 0);
        for (uint32_t i = 0; i < function_.argument_count; ++i) {
            variables[i] = add_value(function_, {.op = Op::Argument, .index = i, .type = frame_.arguments[i].type()});
        }
        undef_ = emitter_.undef();
        flags_[0] = emitter_.constant(core.false_value);
        flags_[1] = emitter_.constant(core.true_value);
        for (uint32_t slot = 0; slot < slot_count_; ++slot) {
            if (slot >= function_.argument_count) variables[slot] = undef_;
            variables[flag_of(slot)] = flags_[slot < function_.argument_count ? 1 : 0];
        }
        emitter_.enter(add_block(function_, kNone));
    }

    // The blocks that the edges of the last round of inference reach, in reverse postorder.
    SmallVector<uint32_t, 16> reached_blocks() {
        struct Visit {
            uint32_t block;
            uint32_t step;
        };
        SmallVector<uint32_t, 16> order;
        SmallVector<Visit, 16> stack{{0, 0}};
        blocks_[0].is_reached = true;
        blocks_[0].edges_in = 1;
        blocks_[0].enters_protection = true;
        while (!stack.empty()) {
            const auto [b, step] = stack.back();
            if (stack.back().step++ == 3) {
                order.push_back(b);
                stack.pop_back();
                continue;
            }
            const lowered::FlowBlock& block = graph_[b];
            const uint32_t next = frame_.blocks[b].goes_next ? block.next : kNoBlock;
            const uint32_t jump = frame_.blocks[b].jumps && block.jump != next ? block.jump : kNoBlock;
            const uint32_t target = step == 0 ? block.handler : step == 1 ? jump : next;
            if (target == kNoBlock) continue;
            if (step != 0) ++blocks_[target].edges_in;
            if (step == 0 || graph_[target].handler != block.handler) blocks_[target].enters_protection = true;
            if (!blocks_[target].is_reached) stack.push_back({target, 0});
            blocks_[target].is_reached = true;
        }
        std::reverse(order.begin(), order.end());
        return order;
    }

    // ---- Variables

    // The value that inference proves a variable to have on entering a block, or `kNone`.
    ValueId known_at(uint32_t b, uint32_t variable) {
        const SlotState state = frame_.entry_state(b)[variable % slot_count_];
        if (variable >= slot_count_) {
            return !state.maybe_unassigned() ? flags_[1] : state.type().is_bottom() ? flags_[0] : kNone;
        }
        if (state.type().is_bottom()) return undef_;
        if (variable < function_.argument_count && !graph_.assigned().contains(variable)) return variable;
        Value constant = state.type().constant();
        return constant != nullptr ? emitter_.constant(constant) : kNone;
    }

    [[nodiscard]] Value type_at(uint32_t b, uint32_t variable) const {
        return variable >= slot_count_ ? core.bool_type : frame_.entry_state(b)[variable].type().type();
    }

    template <class Visit>
    void for_each_live_variable(uint32_t b, Visit visit) {
        graph_.live_in(b).for_each([&](uint32_t slot) {
            visit(slot);
            visit(flag_of(slot));
        });
    }

    // Records that the current block ends the lowered block `b`.
    void note_exit(uint32_t b) {
        const BlockId block = emitter_.current();
        if (origins_.size() <= block) origins_.resize(function_.blocks.size(), kNoBlock);
        origins_[block] = b;
    }

    ValueList incoming(uint32_t b, uint32_t variable) {
        ValueList values;
        for (const BlockId predecessor : function_.blocks[blocks_[b].block].predecessors) {
            const ValueId value = variables_of(origins_[predecessor])[variable];
            values.push_back(value != kNone ? value : undef_);
        }
        return values;
    }

    void merge_variables(uint32_t b) {
        const size_t arrived = function_.blocks[blocks_[b].block].predecessors.size();
        const bool is_open = arrived < blocks_[b].edges_in + (blocks_[b].landing != kNone ? 1 : 0);
        // Edges that are yet to come may bring anything, unless they are the back edges of a loop with one entry.
        const bool is_plain_loop = is_open && graph_[b].has_one_entry && blocks_[b].landing == kNone &&
                                   arrived + back_edge_count(b) == blocks_[b].edges_in;
        ValueId* variables = variables_of(b);
        for_each_live_variable(b, [&](uint32_t variable) {
            variables[variable] = known_at(b, variable);
            if (variables[variable] != kNone) return;
            const ValueList values = incoming(b, variable);
            bool is_identical = !values.empty();
            bool is_same = !values.empty();
            for (const ValueId value : values) {
                is_identical = is_identical && value == values[0];
                is_same = is_same && (value == values[0] || is_same_value(function_, value, values[0]));
            }
            const bool is_settled =
                !is_open || (is_plain_loop && !graph_.assigned_in_loop(b).contains(variable % slot_count_));
            if (is_same && is_settled) {
                variables[variable] = is_identical ? values[0] : strip_pis(function_, values[0]);
                return;
            }
            variables[variable] = emitter_.open_phi(type_at(b, variable));
            open_phis_.push_back({b, variable, variables[variable]});
        });
    }

    // The edges to `header` that inference took from inside its loop.
    [[nodiscard]] size_t back_edge_count(uint32_t header) const {
        size_t count = 0;
        for (uint32_t b = header; graph_[header].loop_end != kNoBlock && b <= graph_[header].loop_end; ++b) {
            count += graph_[b].jump == header && frame_.blocks[b].jumps && blocks_[b].is_reached ? 1 : 0;
        }
        return count;
    }

    // ---- Handlers

    // The block that exceptions enter: it loads the handler's variables, and jumps to its code.
    BlockId landing_of(uint32_t handler) {
        BlockState& state = blocks_[handler];
        if (state.landing != kNone) return state.landing;
        state.landing = add_block(function_, kNone);
        state.first_saved = static_cast<uint32_t>(saved_.size());
        for_each_live_variable(handler, [&](uint32_t variable) {
            if (known_at(handler, variable) != kNone) return;
            saved_.push_back(variable);
            function_.slot_types.push_back(type_at(handler, variable));
        });
        state.saved_count = static_cast<uint32_t>(saved_.size()) - state.first_saved;
        return state.landing;
    }

    void emit_landing(uint32_t handler) {
        const BlockState& state = blocks_[handler];
        const auto row = static_cast<uint32_t>(variables_.size() / (size_t{2} * std::max(slot_count_, 1U)));
        variables_.resize(variables_.size() + size_t{2} * slot_count_, kNone);
        emitter_.enter(state.landing);
        for_each_live_variable(handler,
                               [&](uint32_t variable) { variables_of(row)[variable] = known_at(handler, variable); });
        for (uint32_t i = state.first_saved; i < state.first_saved + state.saved_count; ++i) {
            const Instruction load{
                .op = Op::LoadSlot, .flags = kRemovable, .index = i, .type = function_.slot_types[i]};
            variables_of(row)[saved_[i]] = emitter_.emit(load);
        }
        note_exit(row);
        emitter_.jump(state.block);
    }

    // Writes the variables of one slot, or of all, to the frame slots of the block's handler.
    void save_variables(uint32_t b, uint32_t slot) {
        if (graph_[b].handler == kNoBlock) return;
        const BlockState& handler = blocks_[graph_[b].handler];
        for (uint32_t i = handler.first_saved; i < handler.first_saved + handler.saved_count; ++i) {
            if (slot != kNoSlot && saved_[i] % slot_count_ != slot) continue;
            const ValueId value = variables_of(b)[saved_[i]];
            emitter_.emit({.op = Op::StoreSlot, .flags = kNoThrow, .index = i, .type = core.nothing_type}, {&value, 1});
        }
    }

    // ---- Statements

    void emit_block(uint32_t b) {
        if (blocks_[b].landing != kNone) emit_landing(b);
        emitter_.enter(blocks_[b].block);
        if (b != 0 || needs_own_entry()) merge_variables(b);
        if (blocks_[b].enters_protection) save_variables(b, kNoSlot);
        const lowered::FlowBlock& block = graph_[b];
        for (uint32_t i = block.first; i < block.end; ++i) {
            results_[i] = emit_statement(b, i);
            if (frame_.facts[i].plan.result.is_bottom()) return emitter_.unreachable();
        }
        const Statement& last = statements_[block.end - 1];
        if (last.op == lowered::Op::Return) return emitter_.give_back(results_[block.end - 1]);
        const BlockFacts& facts = frame_.blocks[b];
        if (!facts.goes_next && !facts.jumps) return emitter_.unreachable();
        note_exit(b);
        if (facts.goes_next && facts.jumps) {
            return emitter_.branch(results_[block.end - 1], blocks_[block.next].block, blocks_[block.jump].block);
        }
        emitter_.jump(blocks_[facts.jumps ? block.jump : block.next].block);
    }

    void locate(uint32_t statement) {
        Value origin = frame_.instance->method != nullptr ? static_cast<Value>(frame_.instance) : core.nothing;
        function_.locations.push_back({frame_.code, origin, statement, kNone});
        emitter_.set_location(static_cast<LocationId>(function_.locations.size() - 1));
    }

    ValueId read_variable(uint32_t b, uint32_t slot, Lattice type) {
        ValueId& variable = variables_of(b)[slot];
        return variable = emitter_.refine(variable != kNone ? variable : undef_, type);
    }

    ValueList read_operands(uint32_t b, const Statement& statement) {
        ValueList values;
        const Lattices types = frame_.operand_types_of(statement);
        for (const lowered::Operand operand : lowered::operands(frame_.code, statement)) {
            const Lattice type = types[values.size()];
            if (operand.kind == OperandKind::Constant) {
                values.push_back(emitter_.constant(frame_.code->constants->at(operand.index)));
            } else if (operand.kind == OperandKind::Slot) {
                values.push_back(read_variable(b, operand.index, type));
            } else {
                values.push_back(
                    emitter_.refine(results_[operand.index] != kNone ? results_[operand.index] : undef_, type));
            }
        }
        return values;
    }

    ValueId emit_simple(Op op, uint8_t flags, const Plan& plan, ValueIds operands = {}) {
        return emitter_.emit({.op = op, .flags = flags, .type = plan.result.type()}, operands);
    }

    ValueId emit_global(uint32_t index, const Plan& plan) {
        if (plan.effects == effect::kTotal) return emitter_.constant(plan.result.constant());
        locate(index);
        if (plan.kind == PlanKind::LoadGlobal) return emit_call(emitter_, frame_, plan, {}, 0);
        const auto* binding = static_cast<Binding*>(frame_.code->constants->at(statements_[index].target));
        const ValueId operands[] = {emitter_.constant(binding->module), emitter_.constant(binding->name)};
        return emitter_.builtin(BuiltinId::GetGlobal, operands, core.any_type);
    }

    ValueId emit_static_parameter(uint32_t index, const Plan& plan) {
        if (plan.effects == effect::kTotal && plan.result.constant()) return emitter_.constant(plan.result.constant());
        if (statements_[index].op == lowered::Op::IsStaticParameterDefined) return flags_[0];
        locate(index);
        const auto* var = as<TypeVar>(frame_.instance->static_parameters->at(statements_[index].target));
        return emitter_.emit(
            {.op = Op::StaticParameter, .type = core.bottom, .object = var != nullptr ? var->name : "T"_sym});
    }

    ValueId emit_statement(uint32_t b, uint32_t index) {
        using enum lowered::Op;
        const Statement& statement = statements_[index];
        const Plan& plan = frame_.facts[index].plan;
        for (const Lattice type : frame_.operand_types_of(statement)) {
            if (type.is_bottom()) return undef_;
        }
        const bool is_folded = statement.op == Call && plan.builtin != BuiltinId::KeepAlive &&
                               guarantees(plan.effects, effect::kRemovable) && plan.result.constant() != nullptr;
        if (is_folded) return emitter_.constant(plan.result.constant());
        const ValueList operands = read_operands(b, statement);
        ValueId* variables = variables_of(b);
        switch (statement.op) {
            case Copy:
            case Return: return operands[0];
            case ReadSlot:
                if (!guarantees(plan.effects, effect::kNoThrow)) {
                    locate(index);
                    const ValueId flag = variables[flag_of(statement.target)];
                    emitter_.emit({.op = Op::CheckDefined,
                                   .type = core.nothing_type,
                                   .object = frame_.code->slot_names->at(statement.target)},
                                  {&flag, 1});
                }
                variables[flag_of(statement.target)] = flags_[1];
                return read_variable(b, statement.target, plan.result);
            case Assign:
            case ClearSlot:
                variables[statement.target] = statement.op == Assign ? operands[0] : undef_;
                variables[flag_of(statement.target)] = flags_[statement.op == Assign ? 1 : 0];
                save_variables(b, statement.target);
                return kNone;
            case IsSlotDefined: return emitter_.refine(variables[flag_of(statement.target)], plan.result);
            case ReadGlobal: return emit_global(index, plan);
            case StaticParameter:
            case IsStaticParameterDefined: return emit_static_parameter(index, plan);
            case Call: locate(index); return emit_call(emitter_, frame_, plan, operands, statement.flags);
            case Goto:
                if (statement.target <= index) locate(index);
                return kNone;
            case GotoIfNot:
                if (emitter_.type(operands[0]) == core.bool_type && statement.target > index) return operands[0];
                locate(index);
                return emitter_.emit({.op = Op::AsCondition, .type = core.bool_type}, operands);
            case BoundsCheck: return emit_simple(Op::BoundsCheck, kRemovable, plan);
            case ExceptionDepth: return emit_simple(Op::ExceptionDepth, kRemovable, plan);
            case CaughtException: return emit_simple(Op::CaughtException, kRemovable, plan);
            case PopExceptions: return emit_simple(Op::PopExceptions, kNoThrow, plan, operands);
            case LatestWorld: return emit_simple(Op::WorldIsLatest, kRemovable, plan);
            case SimdLoop: return emit_simple(Op::SimdLoop, kNoThrow, plan);
        }
        return kNone;
    }

    const Frame& frame_;
    const lowered::FlowGraph& graph_;
    const std::span<const Statement> statements_;
    Function& function_;
    Emitter emitter_;
    const uint32_t slot_count_;
    ValueId undef_ = kNone;
    ValueId flags_[2] = {};  // false and true
    SmallVector<ValueId, 64> results_;
    SmallVector<BlockState, 8> blocks_;
    SmallVector<ValueId, 128> variables_;
    SmallVector<uint32_t, 32> origins_;  // for a block that ends a lowered one, the row of its variables
    SmallVector<uint32_t, 8> saved_;     // the variable in each frame slot
    SmallVector<OpenPhi, 16> open_phis_;
};

}  // namespace

Function construct_ssa(const Frame& frame) {
    Function function;
    Construction(frame, function).run();
    if (function.blocks.size() > 1) sort_blocks(function);
    return function;
}

}  // namespace juliet
