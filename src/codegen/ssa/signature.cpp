#include "codegen/ssa/signature.h"

#include <algorithm>

#include "optimizer/compile.h"

namespace juliet::codegen {
namespace {

constexpr size_t kMostLeavesInRegisters = 4;
constexpr ValueId kResultAddress = 2;  // `Builder::parameter(1)`

bool fits_registers(const Shape& shape, size_t most) {
    return shape.form == Form::Scalars && shape.leaves.size() <= most &&
           std::ranges::none_of(shape.leaves, [](const Leaf& leaf) { return leaf.type == Type::I128; });
}

// The object behind a reference among the leaves of an argument is not described: it may be undefined.
void add_parameters(std::vector<machine::Parameter>& parameters, const Shape& shape) {
    if (fits_registers(shape, kMostLeavesInRegisters)) {
        for (const Leaf& leaf : shape.leaves) parameters.push_back({leaf.type});
    } else if (shape.is_unboxed_struct()) {
        parameters.push_back({Type::Ptr, shape.size, true});
    } else if (shape.form != Form::Singleton) {
        parameters.push_back({Type::Ref, shape.form == Form::Boxed ? shape.size : 0, true});
    }
}

}  // namespace

Signature::Signature(Unit& unit, Values argument_types, Value return_type) : result(&unit.shape(return_type)) {
    for (Value type : argument_types) arguments.push_back(&unit.shape(type));
}

Signature::Signature(Unit& unit, const CodeInstance* code)
    : Signature(unit, argument_types(code->instance), code->return_type) {
    has_varargs = takes_varargs(code->instance);
}

bool Signature::returns_in_memory() const {
    return result->form == Form::Union || (result->is_unboxed_struct() && !fits_registers(*result, 1));
}

Type Signature::result_type() const {
    if (result->form == Form::Union) return Type::I8;
    if (result->form == Form::Singleton || result->type == core.bottom || returns_in_memory()) return Type::Void;
    return result->leaves[0].type;
}

machine::Function Signature::declare() const {
    machine::Function function{.result = result_type(), .parameters = {{Type::Ptr, sizeof(TaskState), true}}};
    if (returns_in_memory()) function.parameters.push_back({Type::Ptr, result->size, true, true});
    for (const Shape* argument : arguments) add_parameters(function.parameters, *argument);
    return function;
}

std::vector<Datum> Signature::receive(Emitter& emitter) const {
    std::vector<Datum> values;
    uint32_t next = returns_in_memory() ? 2 : 1;
    for (const Shape* shape : arguments) {
        Datum value{.shape = shape};
        if (shape->form == Form::Singleton) {
            value = emitter.constant(shape->instance);
        } else if (fits_registers(*shape, kMostLeavesInRegisters)) {
            while (value.parts.size() < shape->leaves.size())
                value.parts.push_back(machine::Builder::parameter(next++));
        } else {
            (shape->is_unboxed_struct() ? value.address : value.box) = machine::Builder::parameter(next++);
        }
        values.push_back(std::move(value));
    }
    return values;
}

void Signature::return_value(Emitter& emitter, const Datum& value) const {
    machine::Builder& b = emitter.b;
    const auto write = [&](const Datum& each, const Shape& shape) {
        if (shape.form == Form::Singleton) return;
        const FieldKind kind = shape.form == Form::Boxed ? FieldKind::Reference : FieldKind::Inline;
        emitter.store({shape.type, kind, kResultAddress, 0, {kImmutableAlias}}, each);
    };
    if (result->type == core.bottom) {
        b.unreachable();
    } else if (result->form == Form::Union) {
        const Place place = emitter.new_place(*result);
        emitter.assign(place, value);
        const Datum split = emitter.read(place);
        if (std::ranges::find(result->members, value.shape) != result->members.end()) {
            write(value, *value.shape);
        } else {
            emitter.for_each_member(split, [&](const Datum& each) {
                if (each.constant == nullptr) write(each, *each.shape);
            });
        }
        b.return_value(split.parts[0]);
    } else if (result_type() == Type::Void) {
        write(value, *result);
        b.return_value();
    } else {
        b.return_value(result->form == Form::Boxed ? emitter.box(value)
                                                   : emitter.only_leaf(emitter.narrow(value, result->type)));
    }
}

Signature::Passed Signature::pass(Emitter& emitter, Data given, bool forwards_result) const {
    Passed passed{.values = {Emitter::task()}};
    if (returns_in_memory()) {
        passed.result_address = forwards_result ? kResultAddress : emitter.temporary(result->size, result->alignment);
        passed.values.push_back(passed.result_address);
    }
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Shape& shape = *arguments[i];
        if (shape.form == Form::Singleton) continue;
        Datum value;
        if (!has_varargs || i + 1 < arguments.size()) {
            value = given[i];
        } else if (shape.concrete != nullptr) {
            value = emitter.construct(shape.concrete, given.subspan(i));
        } else {
            value = emitter.call_builtin(BuiltinId::Tuple, given.subspan(i));
        }
        if (fits_registers(shape, kMostLeavesInRegisters)) {
            passed.values.append(emitter.leaves(emitter.narrow(value, shape.type)));
        } else if (shape.is_unboxed_struct()) {
            passed.values.push_back(emitter.address_of(emitter.narrow(value, shape.type)));
        } else {
            passed.values.push_back(emitter.box(value));
        }
    }
    return passed;
}

Datum Signature::call(Emitter& emitter, machine::Call callee, const Passed& passed) const {
    const bool returns_box = result->form == Form::Boxed && result->type != core.bottom;
    if (result->type == core.bottom) callee.flags |= machine::kNoReturn;
    if (returns_box) callee.readable = result->size;
    const ValueId returned = emitter.b.call(callee, result_type(), passed.values, returns_box ? machine::kNonNull : 0);
    if (result->type == core.bottom) return emitter.undefined(core.bottom);
    if (result->form == Form::Union) {
        Datum split{.shape = result, .parts = {returned}};
        for (const Shape* member : result->members) {
            split.parts.append(emitter.load_leaves(*member, passed.result_address, 0, {kImmutableAlias}));
        }
        return split;
    }
    if (returns_in_memory()) return {.shape = result, .address = passed.result_address};
    return result->form == Form::Scalars ? emitter.scalar(result->type, returned)
                                         : emitter.boxed(result->type, returned);
}

void Signature::call_and_return(Emitter& emitter, machine::Call callee, const Passed& passed) const {
    const ValueId returned = emitter.b.call(callee, result_type(), passed.values);
    emitter.b.return_value(result_type() == Type::Void ? kNone : returned);
}

Signature continuation_signature(Unit& unit, const ssa::Function& function, std::span<const ssa::ValueId> live,
                                 const CodeInstance* code) {
    gc::Vector<Value> types;
    for (const ssa::ValueId id : live) types.push_back(function[id].type);
    types.insert(types.end(), function.slot_types.begin(), function.slot_types.end());
    return {unit, types, code->return_type};
}

machine::Function lower_boxed_entry(Unit& unit, const Signature& signature, SymbolId callee) {
    machine::Function function{.result = Type::Ref, .parameters = {{Type::Ptr}, {Type::Ptr}, {Type::I32}, {Type::Ref}}};
    Emitter emitter(unit, function);
    machine::Builder& b = emitter.b;
    const ValueId array = machine::Builder::parameter(1);
    std::vector<Datum> arguments;
    const auto take = [&](Value type) {
        const auto offset = static_cast<int64_t>(arguments.size() * sizeof(Value));
        const bool is_needed = unit.shape(type).form != Form::Singleton;
        arguments.push_back(emitter.boxed(type, is_needed ? b.load(Type::Ref, array, offset) : kNone));
    };

    Signature direct = signature;
    const size_t fixed = signature.arguments.size() - (signature.has_varargs ? 1 : 0);
    for (size_t i = 0; i < fixed; ++i) take(signature.arguments[i]->type);
    if (signature.has_varargs) {
        if (DataType* rest = signature.arguments.back()->concrete) {
            for (Value type : *rest->parameters) take(type);
        } else {
            const ValueId count = b.resize(Type::I64, machine::Builder::parameter(2));
            arguments.push_back(emitter.call_builtin(BuiltinId::Tuple,
                                                     b.offset(array, static_cast<int64_t>(fixed * sizeof(Value))),
                                                     b.binary_with(Op::Sub, count, static_cast<int64_t>(fixed))));
            direct.has_varargs = false;
        }
    }
    const Datum result = direct.call(emitter, {.symbol = callee}, direct.pass(emitter, arguments));
    if (b.is_open()) b.return_value(emitter.box(result));
    return function;
}

machine::Function lower_constant_function(Unit& unit, const Signature& signature, Value result) {
    machine::Function function = signature.declare();
    Emitter emitter(unit, function);
    signature.return_value(emitter, emitter.constant(result));
    return function;
}

}  // namespace juliet::codegen
