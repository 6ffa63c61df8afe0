// The builtins on types, structs and strings.
#include "codegen/ssa/builtins.h"

#include <algorithm>

#include "inference/transfer.h"

namespace juliet::codegen {
namespace {

constexpr size_t kMostFieldsToBranchOn = 8;
constexpr size_t kMostFieldsToSelect = 4;

using Result = std::optional<Datum>;

// The field that a constant name or position stands for in a concrete type with ordinary fields.
std::optional<size_t> named_field(const Datum& object, const Datum& name) {
    DataType* type = object.shape->concrete;
    if (type == nullptr || name.constant == nullptr || type == core.module_type || type->layout == nullptr ||
        type->layout->kind != LayoutKind::Fields) {
        return std::nullopt;
    }
    int64_t index = -1;
    if (is_int(name.constant)) index = unbox<int64_t>(name.constant) - 1;
    if (const auto* symbol = as<Symbol>(name.constant)) index = field_index(type, symbol);
    if (index < 0 || static_cast<size_t>(index) >= field_types(type)->size()) return std::nullopt;
    return index;
}

Datum select_field(Emitter& emitter, const Datum& object, ValueId index) {
    machine::Builder& b = emitter.b;
    Datum result = emitter.get_field(object, 0, false);
    for (size_t i = 1; i < object.shape->concrete->layout->field_count; ++i) {
        const Datum field = emitter.get_field(object, i, false);
        const ValueId is_chosen = b.binary_with(Op::Eq, index, static_cast<int64_t>(i));
        if (result.box != kNone) result.box = b.select(is_chosen, field.box, result.box);
        for (size_t j = 0; j < result.parts.size(); ++j) {
            result.parts[j] = b.select(is_chosen, field.parts[j], result.parts[j]);
        }
    }
    return result;
}

// A field that all instances of a parametric type declare alike, though not at the same offset.
std::optional<Datum> field_of_family(Emitter& emitter, const BuiltinCall& call) {
    const Datum& object = call.arguments[0];
    auto* family = as<DataType>(unwrap_union_all(object.shape->type));
    const auto* name = as<Symbol>(call.arguments[1].constant);
    if (!is<UnionAll>(object.shape->type) || family == nullptr || name == nullptr || call.arguments.size() != 2)
        return std::nullopt;
    if (family->name->is_abstract || family->name->field_names == nullptr || family->name == core.memory_name)
        return std::nullopt;
    const int64_t index = field_index(family, name);
    if (index < 0 || is_atomic_field(family, index)) return std::nullopt;
    Value declared = field_types(family)->at(index);
    if (!is_type(declared) || has_free_type_vars(declared)) return std::nullopt;
    // How a struct with references is stored may depend on whether it contains its owner.
    const FieldKind kind = storage_of(declared).kind;
    const bool is_bits = is<DataType>(declared) && static_cast<DataType*>(declared)->has(kIsBits);
    if ((kind != FieldKind::Reference && !is_bits) || !emitter.can_access(declared, kind)) return std::nullopt;

    machine::Builder& b = emitter.b;
    const ValueId layout = b.load(Type::Ref, emitter.type_of(object), offsetof(DataType, layout), {kImmutableAlias});
    const auto entry =
        static_cast<int64_t>(sizeof(Layout) + index * sizeof(FieldLayout) + offsetof(FieldLayout, offset));
    const ValueId offset = b.resize(Type::I64, b.load(Type::I32, layout, entry, {kImmutableAlias}));
    const Access access{family->name->is_mutable ? machine::kAnyMemory : AliasClass{kImmutableAlias}};
    return emitter.load({declared, kind, b.offset(emitter.box(object), offset, 1), 0, access}, call.may_throw);
}

// `getfield` of an immutable value at a position that is not constant.
Result field_by_position(Emitter& emitter, const BuiltinCall& call) {
    const Data arguments = call.arguments;
    const Datum& object = arguments[0];
    DataType* type = object.shape->concrete;
    if (type == nullptr || type->name->is_mutable || type->layout->kind != LayoutKind::Fields ||
        type->layout->field_count == 0 || !arguments[1].has_type(core.int64_type) || arguments.size() > 3 ||
        (arguments.size() == 3 && !arguments[2].has_type(core.bool_type))) {
        return std::nullopt;
    }
    const auto fields = type->layout->fields();
    const Values types = field_types(type)->values();
    const bool is_uniform = type->name->n_uninitialized == 0 && fields[0].kind != FieldKind::Union &&
                            emitter.can_access(types[0], fields[0].kind) &&
                            std::ranges::all_of(types, [&](Value each) { return each == types[0]; });
    if (!is_uniform && fields.size() > kMostFieldsToBranchOn) return std::nullopt;

    machine::Builder& b = emitter.b;
    const ValueId index = b.binary_with(Op::Sub, emitter.only_leaf(arguments[1]), 1);
    if (arguments.size() < 3 || arguments[2].constant != core.false_value) {
        check(emitter, b.binary_with(Op::ULt, index, static_cast<int64_t>(fields.size())), call);
    }
    if (!is_uniform) {
        const Place result = emitter.new_place(emitter.unit.shape(call.result_type));
        emitter.choose(
            fields.size(), [&](size_t i) { return emitter.is_selected(index, i); },
            [&](size_t i) { emitter.assign(result, emitter.get_field(object, i, true)); });
        return emitter.read(result);
    }
    if (fields.size() == 1 || fields[0].size == 0) return emitter.get_field(object, 0, false);
    if (!object.parts.empty() && fields.size() <= kMostFieldsToSelect) return select_field(emitter, object, index);
    Cell cell = emitter.field_cell(object, 0);
    cell.base = b.offset(cell.base, index, fields[1].offset - fields[0].offset, machine::kInBounds);
    return emitter.load(cell, false);
}

// A field of a value that is one of a few types.
Result field_of_union(Emitter& emitter, const BuiltinCall& call) {
    const Datum& object = call.arguments[0];
    Value type = object.shape->type;
    const size_t count = union_member_count(type);
    if (call.arguments.size() != 2 || count > kMostFieldsToBranchOn) return std::nullopt;
    std::vector<std::optional<size_t>> indices;
    for (size_t i = 0; i < count; ++i) {
        if (!is_concrete(union_member(type, i))) return std::nullopt;
        indices.push_back(named_field(emitter.undefined(union_member(type, i)), call.arguments[1]));
    }
    const Place result = emitter.new_place(emitter.unit.shape(call.result_type));
    emitter.choose(
        count, [&](size_t i) { return emitter.isa(object, union_member(type, i)); },
        [&](size_t i) {
            const Datum each = emitter.narrow(object, union_member(type, i));
            emitter.assign(result, indices[i] ? emitter.get_field(each, *indices[i], true)
                                              : emitter.call_builtin(call.id, {{each, call.arguments[1]}}));
        });
    return emitter.read(result);
}

Result if_else(Emitter& emitter, const BuiltinCall& call) {
    const Data arguments = call.arguments;
    if (!arguments[0].has_type(core.bool_type)) return std::nullopt;
    const ValueId condition = emitter.only_leaf(arguments[0]);
    const Shape& shape = emitter.unit.shape(call.result_type);
    if (shape.form == Form::Scalars) {
        Datum result{.shape = &shape, .parts = emitter.leaves(emitter.narrow(arguments[1], shape.type))};
        const Parts others = emitter.leaves(emitter.narrow(arguments[2], shape.type));
        for (size_t i = 0; i < others.size(); ++i) {
            result.parts[i] = emitter.b.select(condition, result.parts[i], others[i]);
        }
        return result;
    }
    const Place result = emitter.new_place(shape);
    emitter.choose(2, [&](size_t) { return condition; }, [&](size_t i) { emitter.assign(result, arguments[i + 1]); });
    return emitter.read(result);
}

// Makes the code hold on to everything that `datum` refers to.
void keep_alive(Emitter& emitter, const Datum& datum) {
    if (datum.constant != nullptr || (datum.shape->concrete != nullptr && datum.shape->concrete->has(kIsBits))) return;
    if (datum.box != kNone || datum.address != kNone)
        emitter.b.keep_alive(datum.box != kNone ? datum.box : datum.address);
    for (const ValueId part : datum.parts) {
        if (emitter.b.type_of(part) == Type::Ref) emitter.b.keep_alive(part);
    }
}

bool is_known_type(const Datum& datum) {
    return datum.constant != nullptr && is_type(datum.constant) && !has_free_type_vars(datum.constant);
}

ValueId string_length(Emitter& emitter, const Datum& string) {
    return emitter.b.load(Type::I64, emitter.box(string), offsetof(String, length),
                          {kImmutableAlias, machine::kLength});
}

Result lower_inline(Emitter& emitter, const BuiltinCall& call) {
    machine::Builder& b = emitter.b;
    const Data arguments = call.arguments;
    switch (call.id) {
        case BuiltinId::Egal: return emitter.truth(emitter.egal(arguments[0], arguments[1]));
        case BuiltinId::TypeOf: return emitter.boxed(core.data_type_type, emitter.type_of(arguments[0]));
        case BuiltinId::Isa:
            if (!is_known_type(arguments[1])) break;
            return emitter.truth(emitter.isa(arguments[0], arguments[1].constant));
        case BuiltinId::TypeAssert:
            if (!is_known_type(arguments[1])) break;
            check(emitter, emitter.isa(arguments[0], arguments[1].constant), call);
            return arguments[0];
        case BuiltinId::IfElse: return if_else(emitter, call);
        case BuiltinId::GetField:
            if (is<UnionType>(arguments[0].shape->type)) return field_of_union(emitter, call);
            [[fallthrough]];
        case BuiltinId::SetField:
        case BuiltinId::SwapField:
        case BuiltinId::ReplaceField:
            if (const auto index = named_field(arguments[0], arguments[1])) {
                if (Result result = lower_atomic_field(emitter, call, *index)) return result;
            }
            if (call.id != BuiltinId::GetField) return std::nullopt;
            return call.arguments[0].shape->concrete != nullptr ? field_by_position(emitter, call)
                                                                : field_of_family(emitter, call);
        case BuiltinId::IsDefined: {
            const auto index = arguments.size() == 2 ? named_field(arguments[0], arguments[1]) : std::nullopt;
            if (!index) break;
            return emitter.truth(emitter.is_field_defined(arguments[0], *index));
        }
        case BuiltinId::SizeOf:
            if (!arguments[0].has_type(core.string_type)) break;
            return emitter.integer(string_length(emitter, arguments[0]));
        case BuiltinId::SvecLength:
            static_assert(offsetof(SimpleVector, length) == offsetof(String, length));
            if (!arguments[0].has_type(core.simple_vector_type)) break;
            return emitter.integer(string_length(emitter, arguments[0]));
        case BuiltinId::StringNew:
            if (!arguments[0].has_type(core.int64_type)) break;
            check(emitter, b.binary(Op::SLe, b.int64(0), emitter.only_leaf(arguments[0])), call);
            return emitter.boxed(core.string_type,
                                 emitter.call(Runtime::StringNew, {emitter.only_leaf(arguments[0])}, sizeof(String)));
        case BuiltinId::StringPointer:
            if (!arguments[0].has_type(core.string_type)) break;
            return emitter.scalar(core.byte_pointer_type, b.offset(emitter.box(arguments[0]), sizeof(String)));
        case BuiltinId::Address:
            return emitter.scalar(core.void_pointer_type, b.bitcast(Type::Ptr, emitter.box(arguments[0])));
        case BuiltinId::Throw:
            emitter.call(Runtime::Throw, {emitter.box(arguments[0])});
            return emitter.undefined(core.bottom);
        case BuiltinId::CompilerBarrier: return arguments[1];
        case BuiltinId::DoNotDelete:
            for (const Datum& each : arguments) {
                for (const ValueId part : each.parts)
                    b.store(emitter.temporary(16, 16), 0, part, {.flags = machine::kVolatile});
            }
            [[fallthrough]];
        case BuiltinId::KeepAlive:
            for (const Datum& each : arguments) keep_alive(emitter, each);
            return emitter.constant(core.nothing);
        case BuiltinId::ForeignCall: return lower_foreign_call(emitter, call);
        default: return is_intrinsic(call.id) ? lower_intrinsic(emitter, call) : lower_memory_builtin(emitter, call);
    }
    return std::nullopt;
}

}  // namespace

void check(Emitter& emitter, ValueId condition, const BuiltinCall& call) {
    if (!call.may_throw) return;
    emitter.b.rarely(emitter.b.negation(condition), [&] {
        emitter.call_builtin(call.id, call.arguments);
        emitter.b.unreachable();
    });
}

Datum lower_builtin(Emitter& emitter, const BuiltinCall& call) {
    if (Result result = lower_inline(emitter, call)) return *result;
    return emitter.call_builtin(call.id, call.arguments);
}

}  // namespace juliet::codegen
