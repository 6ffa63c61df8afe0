// The names and the types of fields.
#include <algorithm>

#include "runtime/object.h"
#include "runtime/types/internal.h"

namespace juliet {

using namespace types;

namespace {

// The symbols in the first parameter of a named tuple type, if it is a tuple of them.
bool named_tuple_names(const DataType* type, Values& names) {
    Value tuple = type->parameter(0);
    if (!is_tuple(tuple)) return false;
    const SimpleVector* elements = type_of(tuple)->parameters;
    if (!std::ranges::all_of(*elements, [](Value element) { return element == core.symbol_type; })) return false;
    names = {bytes_at<Value>(tuple), elements->size()};
    return true;
}

SimpleVector* named_tuple_field_types(const DataType* type) {
    const DataType* tuple = as_tuple_type(type->parameter(1));
    if (tuple != nullptr && TupleShape(tuple).tail == nullptr) return tuple->parameters;
    Values names;
    if (!named_tuple_names(type, names)) return core.empty_vector;
    SimpleVector* result = allocate_svec(names.size());
    for (size_t i = 0; i < names.size(); ++i) result->set(i, tuple ? TupleShape(tuple).element(i) : core.any_type);
    return result;
}

Value element_type(Value element) { return is_type_or_var(element) ? element : core.bottom; }

Value find_field_type(Value type, Value field);

Value named_tuple_field_type(DataType* type, Value field) {
    Values names;
    const bool names_known = named_tuple_names(type, names);
    const int64_t index = is_int(field) ? unbox<int64_t>(field) - 1 : field_index(type, static_cast<Symbol*>(field));
    if (index < 0 || (names_known && static_cast<size_t>(index) >= names.size())) return nullptr;
    Value tuple = type->parameter(1);
    while (is<TypeVar>(tuple)) tuple = static_cast<TypeVar*>(tuple)->upper;
    if (tuple == core.bottom || tuple == core.any_type) return tuple;
    return find_field_type(tuple, box_int(index + 1));
}

// Null if there is no such field.
Value find_field_type(Value type, Value field) {
    check_stack();
    if (auto* all = as<UnionAll>(type)) {
        Value inner = find_field_type(all->body, field);
        return inner != nullptr ? make_union_all(all->var, inner) : nullptr;
    }
    if (auto* both = as<UnionType>(type)) {
        Value a = find_field_type(both->a, field);
        Value b = find_field_type(both->b, field);
        if (a == nullptr || b == nullptr) return a != nullptr ? a : b;
        return make_union(a, b);
    }
    auto* data = as<DataType>(type);
    if (data == nullptr) throw_type_error("fieldtype", "", core.data_type_type, type);
    if (data->name == core.named_tuple_name) return named_tuple_field_type(data, field);
    const int64_t index = is_int(field) ? unbox<int64_t>(field) - 1 : field_index(data, static_cast<Symbol*>(field));
    if (index < 0) return nullptr;
    if (data->name == core.tuple_name) {
        Value element = TupleShape(data).element(static_cast<size_t>(index));
        return element != nullptr ? element_type(element) : nullptr;
    }
    const SimpleVector* fields = field_types(data);
    return index < fields->length ? element_type(fields->at(static_cast<size_t>(index))) : nullptr;
}

}  // namespace

SimpleVector* field_types(DataType* type) {
    if (SimpleVector* cached = __atomic_load_n(&type->cached_field_types, __ATOMIC_ACQUIRE)) return cached;
    SimpleVector* result = nullptr;
    if (type->name == core.tuple_name) {
        result = type->parameters;
    } else if (type->name == core.named_tuple_name) {
        result = named_tuple_field_types(type);
    } else {
        const DataType* primary = primary_type(type->name);
        result = primary->cached_field_types;
        if (result == nullptr) return core.empty_vector;
        if (std::ranges::any_of(*result, has_free_type_vars)) {
            const Values declared = result->values();
            result = allocate_svec(declared.size());
            for (size_t i = 0; i < declared.size(); ++i) {
                Value field =
                    substitute_or_bottom(declared[i], primary->parameters->values(), type->parameters->values());
                result->set(i, element_type(field));
            }
        }
    }
    gc::store(type, type->cached_field_types, result);
    return result;
}

SimpleVector* field_names(DataType* type) {
    if (type->name != core.named_tuple_name) return type->name->field_names;
    Values names;
    return named_tuple_names(type, names) ? make_svec(names) : nullptr;
}

int64_t field_index(DataType* type, const Symbol* name) {
    Values names;
    if (type->name == core.named_tuple_name) {
        named_tuple_names(type, names);
    } else if (type->name->field_names != nullptr) {
        names = type->name->field_names->values();
    }
    for (size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) return static_cast<int64_t>(i);
    }
    return -1;
}

Value field_type(Value type, Value index_or_name) {
    if (!is_int(index_or_name)) expect<Symbol>(index_or_name, "fieldtype");
    if (Value found = find_field_type(type, index_or_name)) return found;
    if (is_int(index_or_name)) throw_bounds_error(type, index_or_name);
    Value named = unwrap_union_all(type);
    while (is<UnionType>(named)) named = unwrap_union_all(static_cast<UnionType*>(named)->b);
    throw_field_error(named, static_cast<Symbol*>(index_or_name));
}

}  // namespace juliet
