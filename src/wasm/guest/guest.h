// The runtime inside a WebAssembly module. It has one thread, and no compiler or type system.
//
// A function that throws sets `is_unwinding` and returns. Only the allocation functions that generated code calls
// collect, and they do so first, so nothing here needs roots.
#pragma once

#include <cstring>
#include <initializer_list>
#include <string_view>

#include "gc/object.h"
#include "runtime/native.h"
#include "wasm/memory_map.h"

namespace juliet::wasm {

// An address as objects hold it.
template <class T = Object>
struct alignas(8) Wide {
    T* address;
    uint32_t zero = 0;

    operator T*() const { return address; }  // NOLINT(google-explicit-constructor)
    T* operator->() const { return address; }
};

// These mirror the structs of `runtime/value.h`; `wasm/heap_image.cpp` checks the offsets.

struct Vector : Object {
    int64_t length;

    [[nodiscard]] Wide<>* items() const { return bytes_at<Wide<>>(this, sizeof(Vector)); }
};

struct Text : Object {
    int64_t length;

    [[nodiscard]] char* data() const { return bytes_at(this, sizeof(Text)); }
    [[nodiscard]] std::string_view view() const { return {data(), static_cast<size_t>(length)}; }
};

struct Name : Object {
    int64_t length;
    uint64_t hash;

    [[nodiscard]] std::string_view view() const { return {bytes_at(this, sizeof(Name)), static_cast<size_t>(length)}; }
};

struct Namespace : Object {
    Wide<> name, parent;
};

struct Family : Object {
    Wide<Name> name;
    Wide<> module, singleton_name;
    Wide<Vector> field_names;
    Wide<> left_out[5];
    uint64_t hash;
    int32_t n_uninitialized;
    bool is_abstract;
    bool is_mutable;
};

struct Type : Object {
    Wide<Layout> layout;
    Wide<Family> family;
    Wide<Type> super;
    Wide<Vector> parameters;
    Wide<Vector> field_types;
    Wide<> instance;
    uint32_t hash;
    uint32_t flags;
};

struct Buffer : Object {
    int64_t length;
    Wide<char> data;
    Wide<> owner;
};

using Arguments = const Wide<>*;

inline ImageHeader& image() { return *reinterpret_cast<ImageHeader*>(kImageAddress); }
inline uint32_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

template <class T = Type>
T* root(Root name) {
    return reinterpret_cast<T*>(image().roots[static_cast<uint32_t>(name)]);
}

inline uint32_t& header_of(const Object* object) { return bytes_at<uint32_t>(object)[-2]; }
inline Type* type_of(const Object* object) { return reinterpret_cast<Type*>(header_of(object) & ~kFlagBits); }
inline bool is(const Object* object, Root type) { return type_of(object) == root(type); }

// ---- collector.cpp

Value allocate(const Type* type, size_t payload);  // all zero
// Stays for ever, and is not an object.
void* allocate_permanent(size_t bytes);
void collect_if_due();

// ---- objects.cpp

const Fact* find_fact(Question question, const uint32_t* keys, uint32_t count);
uint32_t key_of(const Object* value);
bool isa(Value value, Value type);
Value box(const Type* type, const void* bits);
Value box_int(int64_t value);
Value make_string(std::string_view text);
Value intern(std::string_view text);
Value make_tuple(Arguments values, uint32_t count);
Value get_field(Value object, uint32_t index);  // null if undefined
void set_field(Value object, uint32_t index, Value value);

// ---- control.cpp. The throwing functions give null, for their callers to return.

Value apply(Arguments call, uint32_t count);
Value throw_value(Value exception);
Value throw_new(Root type, std::initializer_list<Value> fields);
Value throw_method_error(Arguments call, uint32_t count);
Value throw_unavailable();
Value rethrow(Value replacement);  // null keeps the exception
void visit_exceptions(void (*visit)(uint32_t address));
[[noreturn]] void fail(std::string_view message);

}  // namespace juliet::wasm
