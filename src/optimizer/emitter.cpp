// Appending and folding instructions.
#include "optimizer/emitter.h"

#include "optimizer/folding.h"

namespace juliet {

using namespace ssa;

BlockId Emitter::current() {
    if (current_ == kNone) current_ = new_block();
    return current_;
}

ValueId Emitter::emit(Instruction instruction, ValueIds operands) {
    instruction.location = location_;
    const bool never_returns = instruction.type == core.bottom;
    if (never_returns) instruction.flags &= ~kRemovable;
    const ValueId id = add_value(function_, instruction, operands);
    const ValueId result = never_returns ? id : fold(function_, id);
    if (result != id) return result;
    const BlockId block = current();
    function_.blocks[block].instructions.push_back(id);
    if (!never_returns) return id;
    unreachable();
    return undef();
}

ValueId Emitter::builtin(BuiltinId id, ValueIds operands, Value type, uint8_t flags) {
    const ValueId result = emit({.op = Op::Builtin, .flags = flags, .builtin = id, .type = type}, operands);
    if (id == BuiltinId::SetField || id == BuiltinId::SetGlobal) return narrow(operands[2], type);
    return id == BuiltinId::MemoryRefSet ? narrow(operands[1], type) : result;
}

ValueId Emitter::field(ValueId tuple, size_t index, Lattice result) {
    if (Value known = result.constant()) return constant(known);
    const ValueId operands[] = {tuple, constant(box_int(static_cast<int64_t>(index) + 1))};
    return builtin(BuiltinId::GetField, operands, result.type());
}

ValueId Emitter::open_phi(Value type) {
    const ValueId phi = add_phi(function_, type);
    const BlockId block = current();
    function_.blocks[block].instructions.push_back(phi);
    return phi;
}

ValueId Emitter::narrow(ValueId value, Value type) {
    if (function_[value].op == Op::Constant || type == core.bottom || fits(function_[value].type, type)) return value;
    return emit({.op = Op::Pi, .flags = kRemovable, .type = type}, {&value, 1});
}

ValueId Emitter::refine(ValueId value, Lattice known) {
    Value only = known.constant();
    if (only == nullptr) return narrow(value, known.type());
    return function_.constant(value) == only ? value : constant(only);
}

BlockId Emitter::terminate(Op op, ValueIds operands) {
    const BlockId block = current();
    const ValueId id = add_value(function_, {.op = op, .location = location_, .type = core.nothing_type}, operands);
    function_.blocks[block].instructions.push_back(id);
    current_ = kNone;
    return block;
}

void Emitter::jump(BlockId target) { add_edge(function_, terminate(Op::Jump, {}), target); }

void Emitter::branch(ValueId condition, BlockId if_true, BlockId if_false) {
    if (if_true == if_false) return jump(if_true);
    const BlockId from = terminate(Op::Branch, {&condition, 1});
    add_edge(function_, from, if_true);
    add_edge(function_, from, if_false);
}

void Emitter::unreachable() {
    if (current_ != kNone) terminate(Op::Unreachable, {});
}

void Emitter::arrive(Arrivals& arrivals, ValueId value) {
    if (current_ != kNone) arrivals.push_back({current_, value});
    current_ = kNone;
}

ValueId Emitter::meet(const Arrivals& arrivals, Value type) {
    if (arrivals.empty()) return undef();
    if (arrivals.size() == 1) {
        enter(arrivals[0].block);
        return narrow(arrivals[0].value, type);
    }
    const BlockId after = new_block();
    ValueList values;
    for (const Arrival arrival : arrivals) {
        enter(arrival.block);
        jump(after);
        values.push_back(arrival.value);
    }
    enter(after);
    return emit({.op = Op::Phi, .flags = kRemovable, .type = type}, values);
}

}  // namespace juliet
