// Defining abstract types, primitive types and structs.
#include <algorithm>
#include <bit>

#include "runtime/module.h"
#include "runtime/types/internal.h"
#include "support/hash.h"

namespace juliet {

using namespace types;

namespace {

constexpr uint32_t kMaxAlignment = 16;

const char* supertype_problem(const DataType* type, Value super) {
    auto* data = as<DataType>(super);
    if (data == nullptr) return "can only subtype data types";
    if (data->name == type->name) return "a type cannot subtype itself";
    if (data->name == core.tuple_name) return "cannot subtype a tuple type";
    if (data->name == core.named_tuple_name) return "cannot subtype a named tuple type";
    // The runtime's own definitions in `Core` are exempt from these two.
    if (type->name->module != core.core_module) {
        if (data->name == core.type_name) return "cannot add subtypes to Type";
        if (data == core.builtin_type) return "cannot add subtypes to Core.Builtin";
    }
    return data->name->is_abstract ? nullptr : "can only subtype abstract types";
}

// Whether a field of this type might hold inline a value of `target`, which is a type's name or a variable.
bool may_hold_inline(Value type, const Object* target) {
    if (type == target) return true;
    check_stack();
    if (auto* both = as<UnionType>(type)) return may_hold_inline(both->a, target) || may_hold_inline(both->b, target);
    if (auto* vararg = as<Vararg>(type)) return may_hold_inline(vararg_element(vararg), target);
    auto* data = as<DataType>(type);
    if (data == nullptr) return false;
    if (data->name == target) return true;
    const bool is_tuple_like = data->name == core.tuple_name || data->name == core.named_tuple_name;
    if (!is_tuple_like && !data->name->may_inline) return false;
    for (size_t i = 0; i < data->parameters->size(); ++i) {
        if (!may_hold_inline(data->parameter(i), target)) continue;
        const DataType* primary = primary_type(data->name);
        if (is_tuple_like || primary->cached_field_types == nullptr) return true;
        const auto holds_parameter = [&](Value field) { return may_hold_inline(field, primary->parameter(i)); };
        if (std::ranges::any_of(*primary->cached_field_types, holds_parameter)) return true;
    }
    return false;
}

bool same_field_flags(const TypeName* a, const TypeName* b) {
    for (size_t i = 0; i < a->field_names->size(); ++i) {
        const auto flags = [&](const TypeName* name) { return name->field_flags ? name->field_flags->data()[i] : 0; };
        if (flags(a) != flags(b)) return false;
    }
    return true;
}

bool same_declaration(const DataType* a, const DataType* b) {
    const TypeName* x = a->name;
    const TypeName* y = b->name;
    return x->name == y->name && x->is_abstract == y->is_abstract && x->is_mutable == y->is_mutable &&
           x->is_primitive == y->is_primitive && x->n_uninitialized == y->n_uninitialized &&
           (!x->is_primitive || a->layout->size == b->layout->size) && a->parameters->size() == b->parameters->size() &&
           x->field_names != nullptr && y->field_names != nullptr &&
           std::ranges::equal(*x->field_names, *y->field_names) && same_field_flags(x, y);
}

}  // namespace

Value declare_type(const TypeDeclaration& declaration) {
    for (Value parameter : *declaration.parameters) {
        if (!is<TypeVar>(parameter))
            throw_type_error(declaration.name->view(), "parameter", core.type_var_type, parameter);
    }
    List* instances =
        declaration.parameters->size() > 0 || declaration.field_names == nullptr ? make_hash_set() : nullptr;
    auto* name = make<TypeName>();
    name->name = declaration.name;
    name->singleton_name = declaration.name;
    name->module = declaration.module;
    name->field_names = declaration.field_names;
    name->field_flags = declaration.field_flags;
    name->instances = instances;
    name->hash = hash_mix(declaration.module->hash, declaration.name->hash);
    name->n_uninitialized = declaration.n_uninitialized;
    name->is_abstract = declaration.is_abstract;
    name->is_mutable = declaration.is_mutable;
    name->is_primitive = declaration.primitive_bits > 0;
    name->may_inline = !declaration.is_abstract && !declaration.is_mutable;

    DataType* type = allocate_data_type(name, declaration.parameters, core.any_type);
    type->flags |= kSupertypePending;
    if (name->is_primitive) {
        Layout* layout = allocate_layout(LayoutKind::Fields, 0, 0);
        layout->size = static_cast<uint32_t>(declaration.primitive_bits) / 8;
        layout->alignment = static_cast<uint16_t>(std::min(std::bit_ceil(layout->size), kMaxAlignment));
        gc::store(type, type->layout, layout);
        if (type->has(kConcrete)) type->flags |= kIsBits;
    }
    Value wrapper = type;
    for (size_t i = declaration.parameters->size(); i-- > 0;) {
        wrapper = make_union_all(static_cast<TypeVar*>(declaration.parameters->at(i)), wrapper);
    }
    gc::store(name, name->wrapper, wrapper);
    return wrapper;
}

void set_supertype(Value wrapper, Value super) {
    auto* type = static_cast<DataType*>(unwrap_union_all(wrapper));
    if (const char* problem = supertype_problem(type, super)) {
        throw_error("invalid subtyping in definition of " + std::string(type->name->name->view()) + ": " + problem +
                    ".");
    }
    gc::store(type, type->super, static_cast<DataType*>(super));
    type->flags &= ~kSupertypePending;
    if (type->parameters->size() > 0) resume_waiting_instances(nullptr);
}

void complete_type(Value wrapper, SimpleVector* field_types) {
    auto* type = static_cast<DataType*>(unwrap_union_all(wrapper));
    TypeName* name = type->name;
    if (field_types == nullptr) field_types = core.empty_vector;
    for (Value field : *field_types) {
        if (!is_type_or_var(field))
            throw_type_error(name->name->view(), "type definition", core.type_name->wrapper, field);
        if (name->may_inline && may_hold_inline(field, name)) name->may_inline = false;
    }
    type->flags &= ~kSupertypePending;
    gc::store(type, type->cached_field_types, field_types);
    resume_waiting_instances(type);
}

bool equivalent_definitions(Value old_wrapper, Value new_wrapper) {
    auto* before = as<DataType>(unwrap_union_all(old_wrapper));
    auto* after = as<DataType>(unwrap_union_all(new_wrapper));
    if (before == nullptr || after == nullptr || before->name->wrapper != old_wrapper) return false;
    if (!same_declaration(before, after)) return false;

    const auto says_the_same = [&](Value old_part, Value new_part) {
        new_part = replace_type_name(new_part, after->name, before->name);
        if (new_part == nullptr) return false;
        new_part = substitute_or_bottom(new_part, after->parameters->values(), before->parameters->values());
        return types_egal(old_part, new_part) || types_equal(old_part, new_part);
    };
    const auto same_variable = [&](Value a, Value b) {
        auto* x = static_cast<TypeVar*>(a);
        auto* y = static_cast<TypeVar*>(b);
        return x->name == y->name && says_the_same(x->lower, y->lower) && says_the_same(x->upper, y->upper);
    };
    return std::ranges::equal(*before->parameters, *after->parameters, same_variable) &&
           says_the_same(before->super, after->super) &&
           std::ranges::equal(*field_types(before), *field_types(after), says_the_same);
}

}  // namespace juliet
