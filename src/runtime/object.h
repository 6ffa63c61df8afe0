// Making structs, tuples and memories, and reading and writing their fields and elements. Indices count from 0.
// Nothing here checks types or bounds: the builtins do.
#pragma once

#include "runtime/value.h"

namespace juliet {

// Fields beyond those given stay undefined or zero.
Value make_struct(DataType* type, Values fields);
inline Value make_struct(DataType* type, std::initializer_list<Value> fields) {
    return make_struct(type, Values(fields.begin(), fields.size()));
}
Value make_tuple(Values elements);
inline Value make_tuple(std::initializer_list<Value> elements) {
    return make_tuple(Values(elements.begin(), elements.size()));
}

inline size_t field_count(const Object* value) {
    const Layout* layout = layout_of(value);
    return layout->field_count;
}
Value get_field(Value object, size_t index);  // null if undefined
void set_field(Value object, size_t index, Value value);
bool is_field_defined(Value object, size_t index);

inline Value memory_element_type(const DataType* memory_type) { return memory_type->parameter(1); }
inline bool memory_is_indexed(const Layout* layout) {
    return layout->element_kind == FieldKind::Union || layout->size == 0;
}
Memory* make_memory(DataType* type, int64_t length);  // throws `ArgumentError` for an impossible length
size_t memory_index(MemoryRef ref);
MemoryRef memory_ref_at(Memory* memory, size_t index);
Value get_element(MemoryRef ref);  // null if undefined
void set_element(MemoryRef ref, Value value);
void copy_elements(MemoryRef destination, MemoryRef source, size_t count);

// A `Vector{Any}`, or a vector of another type whose elements are references.
Array* make_vector(Values elements);
Array* make_vector(Value element_type, Values elements);
void vector_push(Array* vector, Value element);

}  // namespace juliet
