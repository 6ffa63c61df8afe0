// Moving values between their forms.
#include "codegen/ssa/emitter.h"

#include <algorithm>

#include "runtime/object.h"

namespace juliet::codegen {
namespace {

// Where the leaves of a member start among the parts of a union.
uint32_t first_part_of(const Shape& shape, size_t index) {
    size_t first = 1;
    for (size_t i = 0; i < index; ++i) first += shape.members[i]->leaves.size();
    return static_cast<uint32_t>(first);
}

}  // namespace

Datum Emitter::constant(Value value) {
    return {.shape = &unit.shape(juliet::type_of(value)), .constant = unit.keep(value)};
}

Datum Emitter::boxed(Value type, ValueId reference) {
    const Shape& shape = unit.shape(type);
    if (shape.form == Form::Singleton) return constant(shape.instance);
    return {.shape = &shape, .box = reference};
}

Datum Emitter::member(const Datum& split_union, size_t index) {
    const Shape& shape = *split_union.shape->members[index];
    const ValueId* first = split_union.parts.data() + first_part_of(*split_union.shape, index);
    if (shape.form != Form::Scalars) return boxed(shape.type, shape.form == Form::Boxed ? *first : kNone);
    return {.shape = &shape, .parts = Parts(std::span(first, shape.leaves.size()))};
}

Datum Emitter::narrow(const Datum& datum, Value type) {
    if (type == datum.shape->type || type == core.any_type) return datum;
    const Shape& target = unit.shape(type);
    if (target.form == Form::Singleton) return constant(target.instance);
    if (datum.is_undefined()) return undefined(type);
    if (datum.shape->concrete != nullptr) {
        return target.concrete == nullptr || target.concrete == datum.shape->concrete ? datum : undefined(type);
    }
    if (!datum.is_split_union()) return boxed(type, datum.box);
    if (target.concrete == nullptr) return datum;
    if (is_kind(target.concrete)) return boxed(type, box(datum));  // several members may be types of one kind
    const auto& members = datum.shape->members;
    const size_t index = std::ranges::find(members, &target) - members.begin();
    if (!datum.shape->is_open_union()) return index < members.size() ? member(datum, index) : undefined(type);
    Datum other = boxed(type, datum.parts.back());
    if (index == members.size()) return other;
    const Place place = new_place(target);
    choose(
        2, [&](size_t /*first*/) { return is_selected(datum.parts[0], index); },
        [&](size_t i) { assign(place, i == 0 ? member(datum, index) : other); });
    return read(place);
}

// ---- Leaves and bytes

ValueId Emitter::constant_leaf(Value object, const Leaf& leaf) {
    const char* bytes = bytes_at(object, leaf.offset);
    if (leaf.type == Type::Ref) {
        Value field = *reinterpret_cast<const Value*>(bytes);
        return field != nullptr ? reference_to(field) : b.constant(Type::Ref, 0);
    }
    int64_t words[2] = {};
    std::memcpy(words, bytes, machine::size_of(leaf.type));
    if (leaf.type == Type::Ptr && words[0] != 0) return b.bitcast(Type::Ptr, b.int64(words[0]));
    if (leaf.type != Type::I128 || words[1] == words[0] >> 63) return b.constant(leaf.type, words[0]);
    const ValueId high = b.binary_with(Op::Shl, b.constant(Type::I128, words[1]), 64);
    return b.binary(Op::Or, high, b.resize(Type::I128, b.int64(words[0])));
}

Parts Emitter::leaves(const Datum& datum) {
    if (!datum.parts.empty()) return datum.parts;
    const Shape& shape = *datum.shape;
    // An address inside a constant, as in a `MemoryRef`, differs from process to process and so is read at run time.
    const bool holds_addresses = shape.concrete != nullptr && !shape.concrete->has(kIsBits);
    Parts parts;
    if (datum.constant != nullptr) {
        for (const Leaf& leaf : shape.leaves) {
            parts.push_back(leaf.type == Type::Ptr && holds_addresses
                                ? b.load(Type::Ptr, box(datum), leaf.offset, {kImmutableAlias, machine::kInvariant})
                                : constant_leaf(datum.constant, leaf));
        }
    } else if (datum.is_undefined()) {
        for (const Leaf& leaf : shape.leaves) parts.push_back(b.constant(leaf.type, 0));
    } else {
        parts = load_leaves(shape, address_of(datum), 0, {kImmutableAlias});
    }
    return parts;
}

ValueId Emitter::address_of(const Datum& datum) {
    if (datum.address != kNone) return datum.address;
    if (datum.box != kNone || datum.constant != nullptr) return b.bitcast(Type::Ptr, box(datum));
    const ValueId address = temporary(datum.shape->size, datum.shape->alignment);
    if (datum.is_undefined()) {
        b.zero(address, datum.shape->size);
    } else {
        store_leaves(*datum.shape, datum.parts, address, 0, {kImmutableAlias});
    }
    return address;
}

// ---- Boxing

ValueId Emitter::box(const Datum& datum) {
    if (datum.box != kNone) return datum.box;
    if (datum.constant != nullptr) return reference_to(datum.constant);
    if (datum.is_undefined()) return reference_to(core.nothing);
    return datum.is_split_union() ? box_union(datum) : box_struct(datum);
}

ValueId Emitter::box_struct(const Datum& datum) {
    DataType* type = datum.shape->concrete;
    if (type == core.bool_type) {
        return b.select(only_leaf(datum), reference_to(core.true_value), reference_to(core.false_value));
    }
    if (type == core.int64_type) {
        if (!uses_helpers()) return call(Runtime::BoxInt, {only_leaf(datum)}, sizeof(int64_t));
        return call_helper(Helper::BoxInt, {task(), only_leaf(datum)}, machine::kNoWrites, sizeof(int64_t));
    }
    const ValueId object = allocate(type, datum.shape->size);
    store({type, FieldKind::Inline, object, 0, {kImmutableAlias}}, datum);
    return object;
}

ValueId Emitter::box_union(const Datum& datum) {
    const machine::VariableId result = b.new_variable(Type::Ref);
    for_each_member(datum, [&](const Datum& each) { b.set(result, box(each)); });
    return b.get(result);
}

// ---- Places

Place Emitter::new_place(const Shape& shape) {
    if (shape.form == Form::Bytes) return {&shape, b.new_slot(shape.size, shape.alignment)};
    const Place place{&shape, static_cast<uint32_t>(b.function().variables.size())};
    if (shape.form == Form::Union) b.new_variable(Type::I8);
    for (const Shape* each : shape.members) new_place(*each);
    for (const Leaf& leaf : shape.leaves) b.new_variable(leaf.type);
    return place;
}

void Emitter::assign(Place place, const Datum& datum) {
    const Shape& shape = *place.shape;
    switch (shape.form) {
        case Form::Singleton: return;
        case Form::Boxed: b.set(place.first, box(datum)); return;
        case Form::Union: assign_union(place, datum); return;
        case Form::Bytes:
            store({shape.type, FieldKind::Inline, b.slot_address(place.first), 0, {kImmutableAlias}}, datum);
            return;
        case Form::Scalars: {
            uint32_t variable = place.first;
            for (const ValueId part : leaves(narrow(datum, shape.type))) b.set(variable++, part);
        }
    }
}

void Emitter::assign_member(Place place, size_t index, const Datum& datum) {
    b.set(place.first, b.constant(Type::I8, static_cast<int64_t>(index)));
    assign({place.shape->members[index], place.first + first_part_of(*place.shape, index)}, datum);
}

void Emitter::assign_union(Place place, const Datum& datum) {
    const auto& members = place.shape->members;
    if (datum.is_split_union()) {
        if (datum.shape->members != members) {
            for_each_member(datum, [&](const Datum& each) { assign_union(place, each); });
            return;
        }
        uint32_t variable = place.first;
        for (const ValueId part : datum.parts) b.set(variable++, part);
        return;
    }
    if (place.shape->is_open_union() &&
        (datum.box != kNone || std::ranges::find(members, datum.shape) == members.end())) {
        assign_member(place, members.size() - 1, datum);
        return;
    }
    for (size_t i = 0; i < members.size(); ++i) {
        if (members[i] == datum.shape || (datum.constant != nullptr && members[i]->instance == datum.constant)) {
            assign_member(place, i, datum);
            return;
        }
    }
    if (datum.box == kNone) {
        assign_member(place, 0, undefined(members[0]->type));
        return;
    }
    choose(
        members.size(), [&](size_t i) { return isa_boxed(datum, members[i]->type); },
        [&](size_t i) { assign_member(place, i, datum); });
}

Datum Emitter::read(Place place) {
    const Shape& shape = *place.shape;
    if (shape.form == Form::Singleton) return constant(shape.instance);
    if (shape.form == Form::Boxed) return {.shape = &shape, .box = b.get(place.first)};
    if (shape.form == Form::Bytes) {
        return load({shape.type, FieldKind::Inline, b.slot_address(place.first), 0, {kImmutableAlias}}, false);
    }
    Datum datum{.shape = &shape};
    const size_t count = shape.form == Form::Union ? first_part_of(shape, shape.members.size()) : shape.leaves.size();
    for (uint32_t i = 0; i < count; ++i) datum.parts.push_back(b.get(place.first + i));
    return datum;
}

// ---- Calls of the runtime

ValueId Emitter::call(Runtime id, std::initializer_list<ValueId> arguments, uint32_t readable) {
    const RuntimeCall& callee = runtime_call(id);
    return b.call({.symbol = unit.runtime_symbol(id), .readable = readable, .flags = callee.flags}, callee.result,
                  arguments, readable != 0 ? machine::kNonNull : 0);
}

ValueId Emitter::box_all(Data values) {
    SmallVector<ValueId, 8> boxes;
    for (const Datum& value : values) boxes.push_back(box(value));
    if (argument_array_ == kNone) argument_array_ = b.new_slot(sizeof(Value), alignof(Value));
    uint32_t& size = b.function().slots[argument_array_].size;
    size = std::max(size, static_cast<uint32_t>(values.size() * sizeof(Value)));
    const ValueId array = b.slot_address(argument_array_);
    for (size_t i = 0; i < boxes.size(); ++i) {
        b.store(array, static_cast<int64_t>(i * sizeof(Value)), boxes[i], {kRuntimeAlias});
    }
    return array;
}

Datum Emitter::call_builtin(BuiltinId id, Data arguments) {
    const ValueId array = box_all(arguments);
    return call_builtin(id, array, b.int64(static_cast<int64_t>(arguments.size())));
}

Datum Emitter::call_builtin(BuiltinId id, ValueId array, ValueId count) {
    const BuiltinInfo& info = builtin_info(id);
    // A read may be atomic, and then orders the accesses around it.
    const bool may_write = info.purity == Purity::Writes || info.purity == Purity::Reads;
    const machine::Call callee{.symbol = unit.symbol(ReferentKind::Builtin, builtin_function(id), info.name),
                               .flags = may_write ? uint16_t{0} : uint16_t{machine::kNoWrites}};
    return boxed(core.any_type, b.call(callee, Type::Ref, {task(), array, count}, machine::kNonNull));
}

}  // namespace juliet::codegen
