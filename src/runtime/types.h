// The type system: making types, their fields and layouts, and the relations between them.
// Functions that make types check their arguments and throw what the reference throws.
#pragma once

#include "runtime/value.h"

namespace juliet {

// ---- Making types

TypeVar* make_type_var(Symbol* name, Value lower, Value upper);
Value make_union(Values members);                // flattened, without redundant members, in canonical order
Value make_union_all(TypeVar* var, Value body);  // `body` if `var` does not occur in it
Vararg* make_vararg(Value element, Value count);
Value make_tuple_type(Values elements);                  // `Union{}` is refused as an element
DataType* tuple_type_of(Values values);                  // the type of `tuple(values...)`; fast
DataType* type_type_of(Value type);                      // `Type{type}`
Value apply_type(Value constructor, Values parameters);  // `constructor{parameters...}`, `Union` and `Vararg` too

inline Value make_union(Value a, Value b) {
    const Value members[] = {a, b};
    return make_union(members);
}
inline Value apply_type(Value constructor, std::initializer_list<Value> parameters) {
    return apply_type(constructor, Values(parameters.begin(), parameters.size()));
}

// Replaces free variables.
Value substitute(Value type, std::span<TypeVar* const> vars, Values replacements);
// Replaces the variables of the `UnionAll`s around `signature`, outermost first, by `environment` inside `type`.
Value instantiate_in(Value type, Value signature, Values environment);

// ---- Defining types, in three steps, since the supertype and the fields may name the type itself

struct TypeDeclaration {
    Module* module;
    Symbol* name;
    SimpleVector* parameters;   // type variables
    SimpleVector* field_names;  // empty unless it is a struct
    String* field_flags = nullptr;
    int32_t n_uninitialized = 0;
    int32_t primitive_bits = 0;
    bool is_abstract = false;
    bool is_mutable = false;
};

Value declare_type(const TypeDeclaration& declaration);  // returns the wrapper
void set_supertype(Value wrapper, Value super);
// Completes the type and every instance of it that was made meanwhile: field types, layouts, singletons.
void complete_type(Value wrapper, SimpleVector* field_types);
// Whether two complete definitions say the same, each with itself in place of the other.
bool equivalent_definitions(Value old_wrapper, Value new_wrapper);

// ---- Fields and layouts

// Instantiated on first use. For a tuple type these are its parameters; empty where they are unknown.
SimpleVector* field_types(DataType* type);
SimpleVector* field_names(DataType* type);                // of structs and of named tuples with known names; else null
int64_t field_index(DataType* type, const Symbol* name);  // from 0, or -1
Value field_type(Value type, Value index_or_name);        // Julia's `fieldtype`, for any type

// How a field or an element that is declared as `type` is stored. `size` leaves out a union's selector byte.
struct Storage {
    FieldKind kind;
    uint32_t size;
    uint32_t alignment;
};
Storage storage_of(Value type);

Layout* allocate_layout(LayoutKind kind, uint32_t field_count, uint32_t pointer_count);
void compute_layout(DataType* type);  // of a concrete type with fields; also makes a singleton's instance

// ---- Taking types apart

inline Value unwrap_union_all(Value type) {
    while (is<UnionAll>(type)) type = static_cast<UnionAll*>(type)->body;
    return type;
}
Value rewrap_union_all(Value body, Value original);  // in the `UnionAll`s around `original`

// Null unless `type` is a `DataType` of that name.
inline DataType* as_instance_of(Value type, const TypeName* name) {
    auto* data = as<DataType>(type);
    return data != nullptr && data->name == name ? data : nullptr;
}
inline bool is_concrete(Value type) { return is<DataType>(type) && static_cast<DataType*>(type)->has(kConcrete); }
inline bool is_kind(const Object* type) {
    return type == core.data_type_type || type == core.union_type || type == core.union_all_type ||
           type == core.bottom_type;
}
inline Value vararg_element(const Vararg* vararg) { return vararg->element ? vararg->element : core.any_type; }

// Members count from 0 in the order of their selector bytes. Any other type is its own only member.
size_t union_member_count(Value type);
Value union_member(Value type, size_t index);
int64_t union_member_index(Value type, const Object* member);  // -1 if absent

bool has_free_type_vars(Value type);
bool occurs_in(const TypeVar* var, Value type);
bool types_egal(Value a, Value b);  // `===`: the same structure up to the identity of bound variables
uint64_t type_hash(Value type);     // by content; the same for types that are `===`

// ---- Relations

bool is_subtype(Value a, Value b);
bool types_equal(Value a, Value b);
bool isa(Value value, Value type);

// Also finds the values of the variables of the `UnionAll`s around `b`, outermost first. A variable that is not
// determined gives a `TypeVar`.
bool is_subtype(Value a, Value b, gc::Vector<Value>& environment);

// A supertype of the intersection, as small as can be found. `Union{}` only if it is really empty.
Value intersect(Value a, Value b);
Value intersect(Value a, Value b, gc::Vector<Value>& environment);
bool are_disjoint(Value a, Value b);  // quick where it is obvious

bool is_more_specific(Value signature, Value other);

}  // namespace juliet
