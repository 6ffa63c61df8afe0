// Builtins that make and ask about types.
#include "runtime/builtins/arguments.h"
#include "runtime/method.h"

namespace juliet {
namespace {

int64_t definite_field_count(Value type) {
    auto* data = as<DataType>(unwrap_union_all(type));
    if (data == nullptr || data->name->is_abstract) return -1;
    if (data->name == core.named_tuple_name) {
        if (const SimpleVector* names = field_names(data)) return names->length;
        Value elements = data->parameter(1);
        return definite_field_count(is<TypeVar>(elements) ? static_cast<TypeVar*>(elements)->upper : elements);
    }
    if (data->name != core.tuple_name) return data->name->field_names->length;
    const Values elements = data->parameters->values();
    return !elements.empty() && is<Vararg>(elements.back()) ? -1 : static_cast<int64_t>(elements.size());
}

Value layout_property(const Layout* layout, const Symbol* property) {
    if (property == "pointer_free"_sym) {
        return box_bool(layout != nullptr && layout->pointer_count == 0 && layout->kind == LayoutKind::Fields);
    }
    if (property == "padding"_sym) return box_bool(layout != nullptr && layout->has_padding);
    throw_argument_error("_type_property: no property is called " + std::string(property->view()));
}

}  // namespace

Value builtins::Isa(TaskState*, Values arguments) {
    return box_bool(type_of(arguments[0]) == arguments[1] || isa(arguments[0], expect_type(arguments[1], "isa")));
}

Value builtins::Subtype(TaskState*, Values arguments) {
    for (Value side : arguments) {
        if (!is<TypeVar>(side)) expect_type(side, "<:");
    }
    return box_bool(is_subtype(arguments[0], arguments[1]));
}

Value builtins::TypeAssert(TaskState*, Values arguments) {
    expect_instance(arguments[0], expect_type(arguments[1], "typeassert"), "typeassert");
    return arguments[0];
}

Value builtins::FieldType(TaskState*, Values arguments) { return field_type(arguments[0], arguments[1]); }

Value builtins::ApplyType(TaskState*, Values arguments) { return apply_type(arguments[0], arguments.subspan(1)); }

Value builtins::NewTypeVar(TaskState*, Values arguments) {
    return make_type_var(expect<Symbol>(arguments[0], "TypeVar"), arguments[1], arguments[2]);
}

Value builtins::NewUnionAll(TaskState*, Values arguments) {
    return make_union_all(expect<TypeVar>(arguments[0], "UnionAll"), arguments[1]);
}

Value builtins::FieldTypes(TaskState*, Values arguments) {
    return field_types(expect<DataType>(arguments[0], "_fieldtypes"));
}

Value builtins::TypeProperty(TaskState*, Values arguments) {
    Value type = arguments[0];
    const Symbol* property = expect<Symbol>(arguments[1], "_type_property");
    const auto* data = as<DataType>(type);
    const auto has = [data](TypeFlag flag) { return box_bool(data != nullptr && data->has(flag)); };
    if (property == "concrete"_sym) return has(kConcrete);
    if (property == "isbits"_sym) return has(kIsBits);
    if (property == "dispatch_tuple"_sym) return has(kDispatchTuple);
    if (property == "free_typevars"_sym) return box_bool(has_free_type_vars(type));
    if (property == "singleton"_sym) return box_bool(data != nullptr && data->instance != nullptr);
    if (property == "field_count"_sym) return box_int(definite_field_count(type));

    const Storage storage =
        is_type(type) ? storage_of(type) : Storage{FieldKind::Reference, sizeof(Value), sizeof(Value)};
    const Layout* layout = data != nullptr ? data->layout : nullptr;
    if (property == "stored_inline"_sym) return box_bool(storage.kind != FieldKind::Reference);
    if (property == "isbits_union"_sym) return box_bool(storage.kind == FieldKind::Union);
    if (property == "alignment"_sym) return box_int(layout != nullptr ? layout->alignment : storage.alignment);
    if (property == "element_size"_sym) {
        return box_int((int64_t{storage.size} + storage.alignment - 1) / storage.alignment * storage.alignment);
    }
    return layout_property(layout, property);
}

Value builtins::FieldOffset(TaskState*, Values arguments) {
    const Layout* layout = expect<DataType>(arguments[0], "fieldoffset")->layout;
    const int64_t index = expect_int(arguments[1], "fieldoffset");
    if (layout == nullptr || index < 1 || index > layout->field_count) throw_bounds_error(arguments[0], arguments[1]);
    return box_int(layout->fields()[index - 1].offset);
}

Value builtins::FieldIndex(TaskState*, Values arguments) {
    auto* type = expect<DataType>(unwrap_union_all(arguments[0]), "fieldindex");
    return box_int(field_index(type, expect<Symbol>(arguments[1], "fieldindex")) + 1);
}

Value builtins::TypeIntersect(TaskState*, Values arguments) {
    return intersect(expect_type(arguments[0], "typeintersect"), expect_type(arguments[1], "typeintersect"));
}

Value builtins::ReturnType(TaskState* task, Values arguments) {
    return engine.return_type(expect_type(arguments[0], "_return_type"), task->world);
}

}  // namespace juliet
