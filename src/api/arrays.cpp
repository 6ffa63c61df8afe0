// Arrays, for C. Making and resizing them is left to the library.
#include "api/host_call.h"
#include "runtime/object.h"
#include "runtime/types.h"

using namespace juliet;

namespace {

Value box_size(size_t size) { return box_int(static_cast<int64_t>(size)); }

Value wrap(jl_value_t* type, void* data, Value dimensions, int own) {
    return apply({base_global("_wrap_host_array"), present(type, "jl_ptr_to_array"), box(core.void_pointer_type, data),
                  dimensions, box_bool(own != 0)});
}

void resize(jl_array_t* vector, size_t length) {
    host_call([&] { return apply({base_global("resize!"), from_host(vector), box_size(length)}); });
}

}  // namespace

jl_value_t* jl_apply_array_type(jl_value_t* element_type, size_t rank) {
    return host_call([&] {
        return apply_type(core.array_name->wrapper, {present(element_type, "jl_apply_array_type"), box_size(rank)});
    });
}

jl_array_t* jl_alloc_array_nd(jl_value_t* type, size_t* dimensions, size_t rank) {
    return host_call([&] {
        gc::Vector<Value> sizes;
        for (size_t i = 0; i < rank; ++i) sizes.push_back(box_size(dimensions[i]));
        return apply({present(type, "jl_alloc_array"), core_global("undef"_sym), make_tuple(Values(sizes))});
    });
}

jl_array_t* jl_alloc_array_1d(jl_value_t* type, size_t length) { return jl_alloc_array_nd(type, &length, 1); }

jl_array_t* jl_alloc_array_2d(jl_value_t* type, size_t rows, size_t columns) {
    size_t dimensions[] = {rows, columns};
    return jl_alloc_array_nd(type, dimensions, 2);
}

jl_array_t* jl_alloc_array_3d(jl_value_t* type, size_t rows, size_t columns, size_t pages) {
    size_t dimensions[] = {rows, columns, pages};
    return jl_alloc_array_nd(type, dimensions, 3);
}

jl_array_t* jl_alloc_vec_any(size_t length) { return jl_alloc_array_1d(jl_array_any_type, length); }

jl_array_t* jl_ptr_to_array_1d(jl_value_t* type, void* data, size_t length, int own) {
    return host_call([&] { return wrap(type, data, make_tuple({box_size(length)}), own); });
}

jl_array_t* jl_ptr_to_array(jl_value_t* type, void* data, jl_value_t* dimensions, int own) {
    return host_call([&] { return wrap(type, data, present(dimensions, "jl_ptr_to_array"), own); });
}

void* jl_array_ptr(const void* array) {
    const MemoryRef ref = from_host<Array>(array)->ref;
    return ref.memory->data + memory_index(ref) * layout_of(ref.memory)->size;
}

int jl_array_rank(const void* array) {
    return static_cast<int>(unbox<int64_t>(type_of(from_host(array))->parameter(1)));
}

size_t jl_array_dim(const void* array, int dimension) {
    if (dimension >= jl_array_rank(array)) return 1;
    return bytes_at<size_t>(from_host(array), sizeof(MemoryRef))[dimension];
}

size_t jl_array_len(const void* array) {
    size_t length = 1;
    for (int dimension = 0; dimension < jl_array_rank(array); ++dimension) length *= jl_array_dim(array, dimension);
    return length;
}

void* jl_array_eltype(const void* array) { return type_of(from_host(array))->parameter(0); }

jl_value_t* jl_array_owner(const void* array) { return HostValue{from_host<Array>(array)->ref.memory}; }

jl_value_t* jl_array_ptr_ref(const void* array, size_t index) {
    return static_cast<jl_value_t**>(jl_array_ptr(array))[index];
}

jl_value_t* jl_array_ptr_set(void* array, size_t index, void* value) {
    const ForeignEntry entry;
    from_host<Array>(array)->set(index, from_host(value));
    return static_cast<jl_value_t*>(value);
}

void jl_array_ptr_1d_push(jl_array_t* vector, jl_value_t* value) {
    host_call([&] { return apply({base_global("push!"), from_host(vector), present(value, "jl_array_ptr_1d_push")}); });
}

void jl_array_grow_end(jl_array_t* vector, size_t count) { resize(vector, jl_array_len(vector) + count); }

void jl_array_del_end(jl_array_t* vector, size_t count) { resize(vector, jl_array_len(vector) - count); }
