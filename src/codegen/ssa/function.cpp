// Walks typed SSA in order. Phis and frame slots become places, and each block becomes one or more machine blocks.
#include "codegen/ssa/function.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "codegen/ssa/builtins.h"
#include "codegen/ssa/flow.h"
#include "optimizer/compile.h"

namespace juliet::codegen {
namespace {

class FunctionLowering {
public:
    FunctionLowering(Unit& unit, machine::Function& function, const ssa::Function& source, const Signature& signature,
                     CodeInstance* code)
        : unit_(unit),
          emitter_(unit, function),
          b_(emitter_.b),
          source_(source),
          signature_(signature),
          code_(code),
          counts_warmth_(unit.policy().counts_warmth),
          flow_(analyze_flow(source)),
          values_(source.values.size()),
          phi_places_(source.values.size()),
          spare_buffers_(source.values.size(), kNone),
          has_polled_(source.blocks.size(), true) {}

    void run();

private:
    machine::VariableId new_null_variable();
    void begin_function();
    void lower_block(ssa::BlockId id);
    void begin_loop(ssa::BlockId header);
    void leave_for_continuation(ssa::BlockId header, ValueId continuation);
    void lower_terminator(ssa::ValueId id);
    void take_edge(ssa::BlockId target);
    Datum lower_instruction(ssa::ValueId id);
    Datum lower_invoke(ssa::ValueId id);
    Datum lower_dynamic_call(ssa::ValueId id);
    bool is_only_read_by_field(ssa::ValueId id);
    std::optional<Datum> large_tuple_in_place(ssa::ValueId id);
    bool copies_large_field(ssa::ValueId id);
    Datum copy_field_once(ssa::ValueId id);
    Datum lower_field_access(ssa::ValueId id);
    Datum lower_global_access(ssa::ValueId id);
    Datum lower_condition(const Datum& value);
    ValueId entry_through_slot(CodeInstance* callee);
    void throw_undefined(Value name, Value scope);
    void check_stack(Value result_type);

    const Datum& value(ssa::ValueId id);
    const Datum& operand(ssa::ValueId id, size_t index) { return value(source_.operand(id, index)); }
    std::vector<Datum> operands(ssa::ValueId id);
    ValueId condition(ssa::ValueId id) { return emitter_.only_leaf(emitter_.narrow(operand(id, 0), core.bool_type)); }
    ValueId profile() { return b_.symbol_address(unit_.symbol(ReferentKind::Profile, code_, "profile"), Type::Ptr); }
    Datum nothing() { return emitter_.constant(core.nothing); }

    Unit& unit_;
    Emitter emitter_;
    machine::Builder& b_;
    const ssa::Function& source_;
    const Signature& signature_;
    CodeInstance* code_;
    bool counts_warmth_;
    const Flow flow_;
    std::vector<Datum> values_;
    std::vector<Place> phi_places_;
    std::vector<machine::VariableId> spare_buffers_;
    struct LastCopy {
        machine::VariableId owner;
        machine::VariableId copy;
    };
    std::unordered_map<ssa::ValueId, LastCopy> last_copies_;
    std::vector<Place> slot_places_;
    std::vector<BlockId> blocks_;
    std::vector<bool> has_polled_;     // on every path to the start of a block, and then to the current point in it
    std::vector<bool> is_used_whole_;  // filled on first need
    ssa::BlockId current_ = 0;
    machine::VariableId back_edges_ = kNone;
};

const Datum& FunctionLowering::value(ssa::ValueId id) {
    if (values_[id].shape == nullptr) {
        Value constant = source_.constant(id);
        values_[id] = constant != nullptr ? emitter_.constant(constant) : emitter_.undefined(core.any_type);
    }
    return values_[id];
}

std::vector<Datum> FunctionLowering::operands(ssa::ValueId id) {
    std::vector<Datum> result;
    for (const ssa::ValueId each : source_.operands(id)) result.push_back(value(each));
    return result;
}

void FunctionLowering::run() {
    for (ssa::BlockId id = 0; id < source_.blocks.size(); ++id) {
        blocks_.push_back(b_.new_block(flow_.is_cold[id]));
        for (const ssa::ValueId each : source_.blocks[id].instructions) {
            const ssa::Instruction& instruction = source_[each];
            if (instruction.op == ssa::Op::Phi) phi_places_[each] = emitter_.new_place(unit_.shape(instruction.type));
            if (instruction.calls(BuiltinId::MemoryNew)) emitter_.makes_memory = true;
        }
    }
    begin_function();
    for (ssa::BlockId id = 0; id < source_.blocks.size(); ++id) lower_block(id);
    b_.unreachable();
}

machine::VariableId FunctionLowering::new_null_variable() {
    const machine::VariableId variable = b_.new_variable(Type::Ref);
    b_.set(variable, b_.constant(Type::Ref, 0));
    return variable;
}

void FunctionLowering::begin_function() {
    const std::vector<Datum> arguments = signature_.receive(emitter_);
    for (ssa::ValueId id = 0; id < arguments.size(); ++id) {
        values_[id] = emitter_.narrow(arguments[id], source_[id].type);
    }
    for (Value type : source_.slot_types) {
        slot_places_.push_back(emitter_.new_place(unit_.shape(type)));
        emitter_.assign(slot_places_.back(), emitter_.undefined(type));
    }
    for (ssa::ValueId id = 0; id < source_.values.size(); ++id) {
        if (source_[id].calls(BuiltinId::MemoryNew) && source_[id].has(ssa::kOnStack)) {
            spare_buffers_[id] = new_null_variable();
        } else if (copies_large_field(id)) {
            last_copies_[id] = {new_null_variable(), new_null_variable()};
        }
    }
    has_polled_[0] = false;
    if (unit_.policy().is_optimizing && std::ranges::count(flow_.is_loop_header, true) != 0) {
        b_.function().loop_poll = unit_.helper_symbol(Helper::Poll);
    }
    if (!counts_warmth_) return;
    back_edges_ = b_.new_variable(Type::I64);
    b_.set(back_edges_, b_.int64(0));
    const ValueId counter = profile();
    const ValueId left = b_.binary_with(Op::Sub, b_.load(Type::I32, counter, 0), 1);
    b_.store(counter, 0, left);
    b_.rarely(b_.binary_with(Op::SLt, left, 0), [&] { emitter_.call(Runtime::WarmFunction, {counter}); });
}

void FunctionLowering::lower_block(ssa::BlockId id) {
    const ssa::Block& block = source_.blocks[id];
    current_ = id;
    b_.set_handler(kNone);
    b_.begin(blocks_[id]);
    if (block.handler != ssa::kNone) {
        unit_.needs_unwinding();
        b_.set_handler(blocks_[block.handler]);
        if (!has_polled_[id]) has_polled_[block.handler] = false;
    }
    size_t next = 0;
    for (; source_[block.instructions[next]].op == ssa::Op::Phi; ++next) {
        values_[block.instructions[next]] = emitter_.read(phi_places_[block.instructions[next]]);
    }
    b_.set_location(source_[block.instructions[next]].location);
    if (flow_.is_loop_header[id]) begin_loop(id);
    for (; next + 1 < block.instructions.size(); ++next) {
        const ssa::ValueId each = block.instructions[next];
        b_.set_location(source_[each].location);
        values_[each] = emitter_.narrow(lower_instruction(each), source_[each].type);
    }
    b_.set_location(source_[block.instructions.back()].location);
    lower_terminator(block.instructions.back());
    if (has_polled_[id]) return;
    for (const ssa::BlockId successor : block.successors) {
        if (successor > id) has_polled_[successor] = false;
    }
}

// ---- Polls and warmth

// The poll for overflow comes before the first call, so that the paths without one do not pay for it.
// A callee that only throws is left to poll before its own calls.
void FunctionLowering::check_stack(Value result_type) {
    if (has_polled_[current_] || (result_type == core.bottom && code_->return_type != core.bottom)) return;
    emitter_.poll();
    has_polled_[current_] = true;
}

void FunctionLowering::begin_loop(ssa::BlockId header) {
    if (!unit_.policy().is_optimizing) {
        emitter_.poll();
        has_polled_[header] = true;
    } else if (source_.blocks[header].handler != ssa::kNone) {
        emitter_.poll(machine::kLoopPoll);  // the backend's own polls know of no handler
    }
    if (!counts_warmth_) return;
    const ValueId count = b_.binary_with(Op::Add, b_.get(back_edges_), 1);
    b_.set(back_edges_, count);
    b_.rarely(b_.binary_with(Op::Eq, b_.binary_with(Op::And, count, unit_.policy().back_edges_per_report - 1), 0), [&] {
        const ValueId continuation = emitter_.call(Runtime::WarmLoop, {profile(), b_.int64(header), count});
        b_.when(b_.binary_with(Op::Ne, continuation, 0), [&] { leave_for_continuation(header, continuation); });
    });
}

// The continuation has the function's handlers and locations, so the call of it has neither.
void FunctionLowering::leave_for_continuation(ssa::BlockId header, ValueId continuation) {
    const std::vector<ssa::ValueId> live = live_values(source_, header);
    std::vector<Datum> arguments;
    for (const ssa::ValueId id : live) arguments.push_back(value(id));
    for (const Place place : slot_places_) arguments.push_back(emitter_.read(place));
    const Signature signature = continuation_signature(unit_, source_, live, code_);
    const Signature::Passed passed = signature.pass(emitter_, arguments, true);

    const uint32_t location = b_.location();
    const ssa::BlockId handler = source_.blocks[header].handler;
    b_.set_location(kNone);
    b_.set_handler(kNone);
    signature.call_and_return(emitter_, {.target = continuation}, passed);
    b_.set_location(location);
    b_.set_handler(handler == ssa::kNone ? kNone : blocks_[handler]);
}

// ---- Control

void FunctionLowering::take_edge(ssa::BlockId target) {
    const ssa::Block& block = source_.blocks[target];
    const size_t edge = block.predecessors.index_of(current_);
    for (const ssa::ValueId id : block.instructions) {
        if (source_[id].op != ssa::Op::Phi) break;
        emitter_.assign(phi_places_[id], operand(id, edge));
    }
    b_.jump(blocks_[target]);
}

void FunctionLowering::lower_terminator(ssa::ValueId id) {
    const auto& successors = source_.blocks[current_].successors;
    switch (source_[id].op) {
        case ssa::Op::Jump: take_edge(successors[0]); return;
        case ssa::Op::Return: signature_.return_value(emitter_, operand(id, 0)); return;
        case ssa::Op::Branch: break;
        default: b_.unreachable(); return;
    }
    BlockId edges[2];
    for (size_t i = 0; i < 2; ++i) {
        const bool has_phis = source_[source_.blocks[successors[i]].instructions[0]].op == ssa::Op::Phi;
        edges[i] = has_phis ? b_.new_block(flow_.is_cold[successors[i]]) : blocks_[successors[i]];
    }
    b_.branch(condition(id), edges[0], edges[1]);
    for (size_t i = 0; i < 2; ++i) {
        if (edges[i] == blocks_[successors[i]]) continue;
        b_.begin(edges[i]);
        take_edge(successors[i]);
    }
}

// ---- Calls

ValueId FunctionLowering::entry_through_slot(CodeInstance* callee) {
    const ValueId slot = b_.symbol_address(unit_.symbol(ReferentKind::EntrySlot, callee, "slot"), Type::Ptr);
    const ValueId known = b_.load(Type::Ptr, slot, offsetof(EntrySlot, specialized), {kRuntimeAlias, machine::kAtomic});
    const machine::VariableId entry = b_.new_variable(Type::Ptr);
    b_.set(entry, known);
    b_.rarely(emitter_.is_null(known),
              [&] { b_.set(entry, emitter_.call(Runtime::CompileCallee, {emitter_.reference_to(callee)})); });
    return b_.get(entry);
}

Datum FunctionLowering::lower_invoke(ssa::ValueId id) {
    auto* callee = static_cast<CodeInstance*>(source_[id].object);
    check_stack(callee->return_type);
    const Signature signature(unit_, callee);
    const Signature::Passed passed = signature.pass(emitter_, operands(id));
    // Counting code calls even itself through the slot, which is how a deep recursion reaches better code.
    const bool is_here = unit_.includes(callee) && !counts_warmth_;
    machine::Call call;
    switch (is_here ? Linkage::Included : unit_.policy().linkage_of(callee, flow_.is_cold[current_])) {
        case Linkage::Included: call.symbol = unit_.specialized_symbol(callee); break;
        case Linkage::Direct: call.symbol = unit_.symbol(ReferentKind::Specialized, callee, "compiled"); break;
        case Linkage::ThroughSlot:
            // An error path is kept short: the runtime reads the slot.
            call.target = b_.is_cold() ? emitter_.call(Runtime::CompileCallee, {emitter_.reference_to(callee)})
                                       : entry_through_slot(callee);
            break;
    }
    return signature.call(emitter_, call, passed);
}

Datum FunctionLowering::lower_dynamic_call(ssa::ValueId id) {
    check_stack(source_[id].type);
    const std::vector<Datum> call = operands(id);
    const ValueId array = emitter_.box_all(call);

    const ValueId count = b_.int64(static_cast<int64_t>(call.size()));
    const Runtime entry = source_[id].has(ssa::kOnStack) ? Runtime::CallWithCopies : Runtime::Call;
    return emitter_.boxed(core.any_type, emitter_.call(entry, {Emitter::task(), array, count}));
}

// ---- Other instructions

void FunctionLowering::throw_undefined(Value name, Value scope) {
    emitter_.call(Runtime::ThrowUndefinedVariable, {emitter_.reference_to(name), emitter_.reference_to(scope)});
}

bool FunctionLowering::is_only_read_by_field(ssa::ValueId id) {
    if (is_used_whole_.empty()) {
        is_used_whole_.resize(source_.values.size());
        for (const ssa::Block& block : source_.blocks) {
            for (const ssa::ValueId user : block.instructions) {
                const bool reads = source_[user].op == ssa::Op::GetField || source_[user].calls(BuiltinId::GetField);
                size_t position = 0;
                for (const ssa::ValueId used : source_.operands(user)) {
                    if (position++ > 0 || !reads) is_used_whole_[used] = true;
                }
            }
        }
    }
    return !is_used_whole_[id];
}

// A field too large to be unboxed is copied into a box by each read. `record.bytes[i]` need not pay for that.
std::optional<Datum> FunctionLowering::large_tuple_in_place(ssa::ValueId id) {
    const Datum& object = operand(id, 0);
    DataType* owner = object.shape->concrete;
    const size_t index = source_[id].index;
    if (owner->name->is_mutable || owner->layout->kind != LayoutKind::Fields || object.constant != nullptr) return {};
    auto* tuple = as_instance_of(field_types(owner)->at(index), core.tuple_name);
    if (tuple == nullptr || !tuple->has(kIsBits) || unit_.shape(tuple).form != Form::Boxed) return {};
    const auto differs = [&](Value element) { return element != tuple->parameter(0); };
    if (owner->layout->fields()[index].kind != FieldKind::Inline || std::ranges::any_of(*tuple->parameters, differs) ||
        !is_only_read_by_field(id)) {
        return {};
    }
    const Cell cell = emitter_.field_cell(object, index);
    return Datum{.shape = &unit_.shape(tuple), .address = b_.offset(cell.base, cell.offset)};
}

bool FunctionLowering::copies_large_field(ssa::ValueId id) {
    if (source_[id].op != ssa::Op::GetField || source_.operands(id).empty()) return false;
    const ssa::ValueId object = source_.operands(id)[0];
    if (!is_concrete(source_[object].type)) return false;
    auto* owner = static_cast<DataType*>(source_[object].type);
    if (owner->name->is_mutable || owner->layout == nullptr || owner->layout->kind != LayoutKind::Fields) return false;
    const size_t index = source_[id].index;
    // The owner must be large too: a small one may lie in the frame, where one address holds many objects in turn.
    return owner->layout->size > ssa::kLargestStackMemory && index < owner->layout->field_count &&
           owner->layout->fields()[index].kind == FieldKind::Inline &&
           !emitter_.can_access(field_types(owner)->at(index), FieldKind::Inline);
}

// While a loop reads from the same immutable object, one copy serves every turn.
Datum FunctionLowering::copy_field_once(ssa::ValueId id) {
    const Datum& object = operand(id, 0);
    const LastCopy last = last_copies_.at(id);
    const ValueId owner = emitter_.box(object);
    b_.when(b_.binary(Op::Ne, b_.get(last.owner), owner), [&] {
        b_.set(last.copy, emitter_.box(emitter_.get_field(object, source_[id].index, true)));
        b_.set(last.owner, owner);
    });
    return emitter_.boxed(field_types(object.shape->concrete)->at(source_[id].index), b_.get(last.copy));
}

Datum FunctionLowering::lower_field_access(ssa::ValueId id) {
    const ssa::Instruction& instruction = source_[id];
    const Datum& object = operand(id, 0);
    if (object.is_undefined()) return emitter_.undefined(instruction.type);
    if (object.shape->concrete == nullptr) {
        const Datum position = emitter_.constant(box_int(int64_t{instruction.index} + 1));
        if (instruction.op == ssa::Op::GetField)
            return emitter_.call_builtin(BuiltinId::GetField, {{object, position}});
        return emitter_.call_builtin(BuiltinId::SetField, {{object, position, operand(id, 1)}});
    }
    if (instruction.op == ssa::Op::GetField) {
        if (const std::optional<Datum> tuple = large_tuple_in_place(id)) return *tuple;
        if (last_copies_.contains(id) && object.box != kNone) return copy_field_once(id);
        return emitter_.get_field(object, instruction.index, !instruction.has(ssa::kNoThrow));
    }
    emitter_.set_field(object, instruction.index, operand(id, 1));
    return nothing();
}

Datum FunctionLowering::lower_global_access(ssa::ValueId id) {
    const ssa::Instruction& instruction = source_[id];
    auto* binding = static_cast<Binding*>(instruction.object);
    const ValueId base = emitter_.reference_to(binding);
    if (instruction.op == ssa::Op::StoreGlobal) {
        emitter_.store({.type = core.any_type,
                        .kind = FieldKind::Reference,
                        .base = base,
                        .offset = offsetof(Binding, value),
                        .access = {kGlobalAlias},
                        .parent = base},
                       operand(id, 0));
        return nothing();
    }
    const ValueId reference = b_.load(Type::Ref, base, offsetof(Binding, value), {kGlobalAlias});
    if (!instruction.has(ssa::kNoThrow)) {
        b_.rarely(emitter_.is_null(reference), [&] { throw_undefined(binding->name, binding->module); });
    }
    return emitter_.boxed(instruction.type, reference);
}

Datum FunctionLowering::lower_condition(const Datum& value) {
    b_.rarely(b_.negation(emitter_.isa(value, core.bool_type)),
              [&] { emitter_.call(Runtime::ThrowNotCondition, {emitter_.box(value)}); });
    return emitter_.narrow(value, core.bool_type);
}

Datum FunctionLowering::lower_instruction(ssa::ValueId id) {
    const ssa::Instruction& instruction = source_[id];
    switch (instruction.op) {
        case ssa::Op::Pi: return operand(id, 0);
        case ssa::Op::Call: return lower_dynamic_call(id);
        case ssa::Op::Invoke: return lower_invoke(id);
        case ssa::Op::Builtin: {
            const BuiltinId builtin = instruction.builtin;
            if (may_call_julia(builtin)) check_stack(core.any_type);
            const std::vector<Datum> arguments = operands(id);
            return lower_builtin(emitter_,
                                 {builtin, arguments, instruction.type, !instruction.has(ssa::kNoThrow),
                                  instruction.has(ssa::kOnStack), flow_.may_reassociate[id], spare_buffers_[id]});
        }
        case ssa::Op::New:
            return emitter_.construct(static_cast<DataType*>(instruction.type), operands(id),
                                      instruction.has(ssa::kOnStack));
        case ssa::Op::GetField:
        case ssa::Op::SetField: return lower_field_access(id);
        case ssa::Op::LoadGlobal:
        case ssa::Op::StoreGlobal: return lower_global_access(id);
        case ssa::Op::LoadSlot: return emitter_.read(slot_places_[instruction.index]);
        case ssa::Op::StoreSlot: emitter_.assign(slot_places_[instruction.index], operand(id, 0)); break;
        case ssa::Op::CheckDefined:
            b_.rarely(b_.negation(condition(id)), [&] { throw_undefined(instruction.object, "local"_sym); });
            break;
        case ssa::Op::StaticParameter: throw_undefined(instruction.object, "static_parameter"_sym); break;
        case ssa::Op::AsCondition: return lower_condition(operand(id, 0));
        case ssa::Op::BoundsCheck: return emitter_.constant(core.true_value);
        case ssa::Op::ExceptionDepth:
            return emitter_.integer(emitter_.call(Runtime::ExceptionDepth, {Emitter::task()}));
        case ssa::Op::CaughtException:
            return emitter_.boxed(core.any_type, emitter_.call(Runtime::CaughtException, {Emitter::task()}));
        case ssa::Op::PopExceptions:
            emitter_.call(Runtime::PopExceptions,
                          {Emitter::task(), emitter_.only_leaf(emitter_.narrow(operand(id, 0), core.int64_type))});
            break;
        case ssa::Op::WorldIsLatest: return emitter_.truth(emitter_.call(Runtime::WorldIsLatest, {Emitter::task()}));
        default: break;
    }
    return nothing();
}

}  // namespace

machine::Function lower_function(Unit& unit, const ssa::Function& source, const Signature& signature,
                                 CodeInstance* code) {
    machine::Function function = signature.declare();
    FunctionLowering(unit, function, source, signature, code).run();
    return function;
}

}  // namespace juliet::codegen
