// `typeof`, `isa` and `===`.
#include "codegen/ssa/emitter.h"

namespace juliet::codegen {
namespace {

constexpr size_t kMostMembersToTest = 6;

// Whether a value of this type is `===` to another only if it is the same object.
bool has_identity(Value type) {
    if (const auto* both = as<UnionType>(type)) return has_identity(both->a) && has_identity(both->b);
    const auto* data = as<DataType>(unwrap_union_all(type));
    if (data == nullptr || is_kind(data) || data == core.string_type || data == core.simple_vector_type) return false;
    return data->name->is_mutable || data->instance != nullptr || data == core.symbol_type || data == core.bool_type;
}

bool has_identity(const Datum& datum) {
    return has_identity(datum.shape->type) || (datum.constant != nullptr && is_concrete(datum.constant));
}

bool has_only_concrete_members(Value type) {
    const auto* both = as<UnionType>(type);
    return both != nullptr ? has_only_concrete_members(both->a) && has_only_concrete_members(both->b)
                           : is_concrete(type) && !is_kind(type);
}

Type integer_of_size(Type type) { return type == Type::F32 ? Type::I32 : machine::is_integer(type) ? type : Type::I64; }

}  // namespace

ValueId Emitter::type_of(const Datum& datum) {
    if (datum.shape->concrete != nullptr) return reference_to(datum.shape->concrete);
    if (datum.is_split_union() && datum.shape->is_open_union()) {
        const machine::VariableId result = b.new_variable(Type::Ref);
        for_each_member(datum, [&](const Datum& each) { b.set(result, type_of(each)); });
        return b.get(result);
    }
    if (datum.is_split_union()) {
        const auto& members = datum.shape->members;
        ValueId type = reference_to(members[0]->concrete);
        for (size_t i = 1; i < members.size(); ++i) {
            type = b.select(is_selected(datum.parts[0], i), reference_to(members[i]->concrete), type);
        }
        return type;
    }
    const ValueId word = b.load(Type::I64, box(datum), -int64_t{sizeof(uintptr_t)}, {kTypeWordAlias});
    return b.bitcast(Type::Ref, b.binary_with(Op::And, word, ~int64_t{kFlagBits}));
}

ValueId Emitter::isa(const Datum& datum, Value type) {
    if (datum.constant != nullptr) return b.truth(juliet::isa(datum.constant, type));
    if (is_subtype(datum.shape->type, type)) return b.truth(true);
    const DataType* concrete = datum.shape->concrete;
    if (concrete != nullptr && !is_kind(concrete)) return b.truth(false);
    if (!datum.is_split_union()) return isa_boxed(datum, type);
    if (datum.shape->is_open_union()) {
        const machine::VariableId answer = b.new_variable(Type::I8);
        for_each_member(datum, [&](const Datum& each) { b.set(answer, isa(each, type)); });
        return b.get(answer);
    }

    ValueId result = b.truth(false);
    for (size_t i = 0; i < datum.shape->members.size(); ++i) {
        const Datum each = member(datum, i);
        if (each.constant == nullptr && is_kind(each.shape->concrete)) return isa_boxed(datum, type);
        const ValueId fits = isa(each, type);
        if (b.constant_of(fits) != 0) result = b.binary(Op::Or, result, is_selected(datum.parts[0], i));
    }
    return result;
}

ValueId Emitter::isa_boxed(const Datum& datum, Value type) {
    const Shape& target = unit.shape(type);
    if (target.form == Form::Singleton && (!is_type(target.instance) || is_concrete(target.instance))) {
        return b.binary(Op::Eq, box(datum), reference_to(target.instance));
    }
    if (is_concrete(type)) {
        // Among two possibilities, telling a singleton by its address saves a load.
        if (const auto* both = as<UnionType>(datum.shape->type); both && (both->a == type || both->b == type)) {
            const auto* other = as<DataType>(both->a == type ? both->b : both->a);
            if (other != nullptr && other->instance != nullptr) {
                return b.binary(Op::Ne, box(datum), reference_to(other->instance));
            }
        }
        return b.binary(Op::Eq, type_of(datum), reference_to(type));
    }
    const bool by_own_members = has_only_concrete_members(datum.shape->type);
    Value candidates = by_own_members ? datum.shape->type : type;
    if (is<UnionType>(candidates) && union_member_count(candidates) <= kMostMembersToTest) {
        ValueId result = b.truth(false);
        for (size_t i = 0; i < union_member_count(candidates); ++i) {
            Value candidate = union_member(candidates, i);
            if (!by_own_members || is_subtype(candidate, type)) {
                result = b.binary(Op::Or, result, isa_boxed(datum, candidate));
            }
        }
        return result;
    }
    const auto* family = as<DataType>(unwrap_union_all(type));
    if (family != nullptr && family->name->wrapper == type) {
        if (family == core.any_type) return b.truth(true);
        if (family->name->is_abstract) return call(Runtime::Descends, {type_of(datum), reference_to(family->name)});
        const ValueId name = b.load(Type::Ref, type_of(datum), offsetof(DataType, name), {kImmutableAlias});
        return b.binary(Op::Eq, name, reference_to(family->name));
    }
    return call(Runtime::Isa, {box(datum), reference_to(type)});
}

// Both have the same shape, which is `Scalars`.
ValueId Emitter::egal_structs(const Datum& left, const Datum& right) {
    DataType* type = left.shape->concrete;
    ValueId result = b.truth(true);
    if (type->has(kIsBits)) {
        const Parts ours = leaves(left);
        const Parts theirs = leaves(right);
        for (size_t i = 0; i < ours.size(); ++i) {
            const Type bits = integer_of_size(b.type_of(ours[i]));
            const ValueId same = b.binary(Op::Eq, b.bitcast(bits, ours[i]), b.bitcast(bits, theirs[i]));
            result = i == 0 ? same : b.binary(Op::And, result, same);
        }
        return result;
    }
    if (type->name->n_uninitialized != 0) return call(Runtime::Egal, {box(left), box(right)});
    for (size_t i = 0; i < type->layout->field_count; ++i) {
        result = b.binary(Op::And, result, egal(get_field(left, i, false), get_field(right, i, false)));
    }
    return result;
}

ValueId Emitter::egal(const Datum& left, const Datum& right) {
    if (left.constant != nullptr && right.constant != nullptr) {
        return b.truth(juliet::egal(left.constant, right.constant));
    }
    const DataType* left_type = left.shape->concrete;
    const DataType* right_type = right.shape->concrete;
    if (left_type != nullptr && right_type != nullptr && left_type != right_type) return b.truth(false);
    if (left.shape->form == Form::Singleton) return isa(right, left.shape->type);
    if (right.shape->form == Form::Singleton) return isa(left, right.shape->type);
    if (left.shape == right.shape && left.shape->form == Form::Scalars) return egal_structs(left, right);

    // Let `first` be the one that can be taken apart.
    const bool swap = right.is_split_union() || (!left.is_split_union() && right.shape->form == Form::Scalars);
    const Datum& first = swap ? right : left;
    const Datum& second = swap ? left : right;
    if (!first.is_split_union() && first.shape->form != Form::Scalars && (has_identity(left) || has_identity(right))) {
        return b.binary(Op::Eq, box(left), box(right));
    }
    const machine::VariableId result = b.new_variable(Type::I8);
    if (first.is_split_union()) {
        for_each_member(first, [&](const Datum& each) { b.set(result, egal(each, second)); });
    } else if (first.shape->form == Form::Scalars) {
        b.set(result, b.truth(false));
        b.when(isa(second, first.shape->type),
               [&] { b.set(result, egal_structs(first, narrow(second, first.shape->type))); });
    } else {
        const ValueId ours = box(left);
        const ValueId theirs = box(right);
        const ValueId is_same = b.binary(Op::Eq, ours, theirs);
        b.set(result, is_same);
        b.when(b.binary(Op::And, b.negation(is_same), b.binary(Op::Eq, type_of(left), type_of(right))),
               [&] { b.set(result, call(Runtime::Egal, {ours, theirs})); });
    }
    return b.get(result);
}

}  // namespace juliet::codegen
