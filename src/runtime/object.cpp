#include "runtime/object.h"

#include <algorithm>

#include "runtime/errors.h"
#include "runtime/lasting_identity.h"
#include "runtime/types.h"
#include "support/hash.h"

namespace juliet {
namespace {

// Buffers of at least this many bytes start on a cache line, for vector instructions.
constexpr size_t kAlignedBufferBytes = 2048;
constexpr size_t kCacheLine = 64;

bool is_inline_defined(const Layout* layout, const char* bytes) {
    return layout->pointer_count == 0 ||
           *reinterpret_cast<const Value*>(bytes + layout->pointer_offsets()[0]) != nullptr;
}

Value load_inline(Value type, const char* bytes) {
    auto* data = static_cast<DataType*>(type);
    if (!is_inline_defined(data->layout, bytes)) return nullptr;
    Value copy = box_bits(data, bytes);
    // Another thread may have been clearing or filling the place meanwhile.
    const auto is_null = [&](uint32_t offset) { return *bytes_at<Value>(copy, offset) == nullptr; };
    return std::ranges::any_of(data->layout->pointer_offsets(), is_null) ? nullptr : copy;
}

void store_inline(const Object* parent, char* bytes, Value value) {
    const Layout* layout = layout_of(value);
    std::memcpy(bytes, bytes_at(value), layout->size);
    if (layout->pointer_count != 0) gc::write_barrier_range(parent, bytes, layout->size);
}

Value load_union(Value type, const char* bytes, char selector) {
    return box_bits(static_cast<DataType*>(union_member(type, static_cast<uint8_t>(selector))), bytes);
}

void store_union(Value type, char* bytes, char& selector, Value value) {
    selector = static_cast<char>(union_member_index(type, type_of(value)));
    std::memcpy(bytes, bytes_at(value), layout_of(value)->size);
}

char* element_bytes(MemoryRef ref, const Layout* layout) {
    return memory_is_indexed(layout) ? ref.memory->data + ref.position * layout->size
                                     : reinterpret_cast<char*>(ref.position);
}

char& selector_of(MemoryRef ref, const Layout* layout) {
    return ref.memory->data[static_cast<size_t>(ref.memory->length) * layout->size + ref.position];
}

bool holds_references(const Layout* layout) {
    return layout->element_kind == FieldKind::Reference || layout->pointer_count != 0;
}

Array* fill_vector(DataType* vector_type, DataType* memory_type, Values elements) {
    Memory* memory = make_memory(memory_type, static_cast<int64_t>(elements.size()));
    std::copy(elements.begin(), elements.end(), reinterpret_cast<Value*>(memory->data));
    auto* vector = static_cast<Array*>(gc::allocate(sizeof(Array), vector_type));
    vector->ref = memory_ref_at(memory, 0);
    vector->length = memory->length;
    return vector;
}

}  // namespace

Value make_struct(DataType* type, Values fields) {
    if (type->instance != nullptr) return type->instance;
    Value object = gc::allocate(type->layout->size, type);
    for (size_t i = 0; i < fields.size(); ++i) set_field(object, i, fields[i]);
    return object;
}

Value make_tuple(Values elements) {
    return elements.empty() ? core.empty_tuple : make_struct(tuple_type_of(elements), elements);
}

Value get_field(Value object, size_t index) {
    DataType* type = type_of(object);
    const FieldLayout& field = type->layout->fields()[index];
    const char* bytes = bytes_at(object, field.offset);
    if (field.kind == FieldKind::Reference) return *reinterpret_cast<const Value*>(bytes);
    Value declared = field_types(type)->at(index);
    return field.kind == FieldKind::Inline ? load_inline(declared, bytes)
                                           : load_union(declared, bytes, bytes[field.size - 1]);
}

void set_field(Value object, size_t index, Value value) {
    DataType* type = type_of(object);
    const FieldLayout& field = type->layout->fields()[index];
    char* bytes = bytes_at(object, field.offset);
    switch (field.kind) {
        case FieldKind::Reference: gc::store(object, *reinterpret_cast<Value*>(bytes), value); break;
        case FieldKind::Inline: store_inline(object, bytes, value); break;
        case FieldKind::Union: store_union(field_types(type)->at(index), bytes, bytes[field.size - 1], value); break;
    }
}

bool is_field_defined(Value object, size_t index) {
    DataType* type = type_of(object);
    const FieldLayout& field = type->layout->fields()[index];
    const char* bytes = bytes_at(object, field.offset);
    if (field.kind == FieldKind::Reference) return *reinterpret_cast<const Value*>(bytes) != nullptr;
    return field.kind == FieldKind::Union ||
           is_inline_defined(static_cast<DataType*>(field_types(type)->at(index))->layout, bytes);
}

Memory* make_memory(DataType* type, int64_t length) {
    const Layout* layout = type->layout;
    const bool has_selectors = layout->element_kind == FieldKind::Union;
    int64_t signed_bytes = 0;
    if (length < 0 || length == INT64_MAX ||
        __builtin_mul_overflow(length, int64_t{layout->size} + (has_selectors ? 1 : 0), &signed_bytes)) {
        throw_argument_error(
            "invalid GenericMemory size: the number of elements is either negative or too large for system address "
            "width");
    }
    const auto bytes = static_cast<size_t>(signed_bytes);
    if (bytes >= size_t{1} << 60) throw_out_of_memory();
    const bool needs_zeros = holds_references(layout) || has_selectors || heap_is_reproducible;
    const size_t alignment = bytes >= kAlignedBufferBytes ? kCacheLine : sizeof(Value);
    const size_t payload = sizeof(Memory) + bytes + alignment - sizeof(Value);
    auto* memory =
        static_cast<Memory*>(needs_zeros ? gc::allocate(payload, type) : gc::allocate_uninitialized(payload, type));
    memory->length = length;
    memory->data = reinterpret_cast<char*>(align_up(reinterpret_cast<uintptr_t>(memory + 1), alignment));
    memory->owner = nullptr;
    return memory;
}

size_t memory_index(MemoryRef ref) {
    const Layout* layout = layout_of(ref.memory);
    if (memory_is_indexed(layout)) return ref.position;
    return static_cast<size_t>((reinterpret_cast<char*>(ref.position) - ref.memory->data) / int64_t{layout->size});
}

MemoryRef memory_ref_at(Memory* memory, size_t index) {
    const Layout* layout = layout_of(memory);
    if (memory_is_indexed(layout)) return {index, memory};
    return {reinterpret_cast<uintptr_t>(memory->data) + index * layout->size, memory};
}

Value get_element(MemoryRef ref) {
    const Layout* layout = layout_of(ref.memory);
    const char* bytes = element_bytes(ref, layout);
    if (layout->element_kind == FieldKind::Reference) return *reinterpret_cast<const Value*>(bytes);
    Value type = memory_element_type(type_of(ref.memory));
    return layout->element_kind == FieldKind::Inline ? load_inline(type, bytes)
                                                     : load_union(type, bytes, selector_of(ref, layout));
}

void set_element(MemoryRef ref, Value value) {
    const Layout* layout = layout_of(ref.memory);
    char* bytes = element_bytes(ref, layout);
    switch (layout->element_kind) {
        case FieldKind::Reference: gc::store(ref.memory, *reinterpret_cast<Value*>(bytes), value); break;
        case FieldKind::Inline: store_inline(ref.memory, bytes, value); break;
        case FieldKind::Union:
            store_union(memory_element_type(type_of(ref.memory)), bytes, selector_of(ref, layout), value);
            break;
    }
}

void copy_elements(MemoryRef destination, MemoryRef source, size_t count) {
    if (count == 0) return;
    const Layout* layout = layout_of(destination.memory);
    char* bytes = element_bytes(destination, layout);
    std::memmove(bytes, element_bytes(source, layout), count * layout->size);
    if (layout->element_kind == FieldKind::Union) {
        std::memmove(&selector_of(destination, layout), &selector_of(source, layout), count);
    } else if (holds_references(layout)) {
        gc::write_barrier_range(destination.memory, bytes, count * layout->size);
    }
}

Array* make_vector(Values elements) { return fill_vector(core.any_vector_type, core.any_memory_type, elements); }

Array* make_vector(Value element_type, Values elements) {
    const DataType* like = core.any_memory_type;
    Value memory_type = apply_type(like->name->wrapper, {like->parameter(0), element_type, like->parameter(2)});
    Value vector_type = apply_type(core.array_name->wrapper, {element_type, box_int(1)});
    return fill_vector(static_cast<DataType*>(vector_type), static_cast<DataType*>(memory_type), elements);
}

void vector_push(Array* vector, Value element) {
    const Memory* memory = vector->ref.memory;
    if (vector->end() == reinterpret_cast<Value*>(memory->data) + memory->length) {
        Memory* larger = make_memory(type_of(memory), std::max<int64_t>(4, 2 * vector->length));
        std::copy(vector->begin(), vector->end(), reinterpret_cast<Value*>(larger->data));
        vector->ref = memory_ref_at(larger, 0);
        gc::write_barrier(vector, &vector->ref.memory, larger);
    }
    vector->set(vector->size(), element);
    ++vector->length;
}

}  // namespace juliet
