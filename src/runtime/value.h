// The objects that describe types, the runtime's roots, and small values.
//
// Each struct here is also a Julia type, declared field for field in `bootstrap.cpp`. All lasting state is such
// objects, with no native pointer, so that a system image is a copy of the heap.
#pragma once

#include <cstring>
#include <initializer_list>
#include <span>
#include <string_view>

#include "gc/heap.h"

namespace juliet {

struct DataType;
struct List;
struct MethodTable;
struct Module;

using Values = std::span<const Value>;
using World = uint64_t;
constexpr World kLastWorld = ~World{0};

struct SimpleVector : Object {
    int64_t length;

    [[nodiscard]] size_t size() const { return static_cast<size_t>(length); }
    [[nodiscard]] Value* begin() const { return bytes_at<Value>(this, sizeof(SimpleVector)); }
    [[nodiscard]] Value* end() const { return begin() + length; }
    [[nodiscard]] Value at(size_t i) const { return begin()[i]; }
    [[nodiscard]] Values values() const { return {begin(), size()}; }
    void set(size_t i, Value value) { gc::store(this, begin()[i], value); }
};

// Also holds the runtime's own arrays of plain structs, which then start at an aligned address.
struct String : Object {
    int64_t length;

    [[nodiscard]] char* data() const { return bytes_at(this, sizeof(String)); }
    [[nodiscard]] std::string_view view() const { return {data(), static_cast<size_t>(length)}; }
    template <class T>
    [[nodiscard]] std::span<T> as_span() const {
        return {bytes_at<T>(this, sizeof(String)), static_cast<size_t>(length) / sizeof(T)};
    }
};

// Interned and never freed.
struct Symbol : Object {
    int64_t length;
    uint64_t hash;

    [[nodiscard]] const char* c_str() const { return bytes_at(this, sizeof(Symbol)); }
    [[nodiscard]] std::string_view view() const { return {c_str(), static_cast<size_t>(length)}; }
};

// What all instances of a parametric type share.
struct TypeName : Object {
    Symbol* name;
    Module* module;
    Symbol* singleton_name;     // for a function's type, the function's name; otherwise `name`
    SimpleVector* field_names;  // null for `Tuple` and `NamedTuple`
    Value wrapper;              // the type with all its parameters free, such as `Array`
    List* instances;            // a hash set that makes equal instances identical
    String* field_flags;        // `FieldFlag` bits, a byte for each field; may be null
    MethodTable* methods;       // of calls of its instances; may be null
    MethodTable* constructors;  // of calls of the type itself; may be null
    uint64_t hash;
    int32_t n_uninitialized;  // how many trailing fields a constructor may leave undefined
    bool is_abstract;
    bool is_mutable;
    bool is_primitive;
    bool may_inline;  // false if the layout would otherwise contain itself
};

enum FieldFlag : uint8_t { kConstField = 1, kAtomicField = 2 };

enum TypeFlag : uint32_t {
    kConcrete = 1,         // values can have this type; two concrete types are equal only if identical
    kIsBits = 2,           // concrete, immutable and without references
    kHasFreeTypeVars = 4,  // mentions a variable that it does not bind
    kDispatchTuple = 8,    // a tuple type that can be the exact signature of a call
    kFirstPrivateTypeFlag = 256,
};

struct DataType : Object {
    Layout* layout;  // set for every concrete type, except while its definition is incomplete
    TypeName* name;
    DataType* super;  // `Any` for `Any`
    SimpleVector* parameters;
    SimpleVector* cached_field_types;  // read through `field_types`
    Value instance;                    // of a singleton type
    uint32_t hash;
    uint32_t flags;

    [[nodiscard]] bool has(TypeFlag flag) const { return (flags & flag) != 0; }
    [[nodiscard]] Value parameter(size_t i) const { return parameters->at(i); }
};

struct UnionType : Object {
    Value a;
    Value b;
};

struct TypeVar : Object {
    Symbol* name;
    Value lower;
    Value upper;
};

struct UnionAll : Object {
    TypeVar* var;
    Value body;
};

struct Vararg : Object {
    Value element;  // null in a bare `Vararg`, which means `Any`
    Value count;    // null, a boxed `Int` or a `TypeVar`
};

// `position` is the element's address, or its index from 0 if elements are isbits unions or have no size.
struct MemoryRef {
    uintptr_t position;
    Memory* memory;
};

// Followed by the other dimensions, if there are more than one.
struct Array : Object {
    MemoryRef ref;
    int64_t length;

    // For vectors of references, such as the arguments of an `Expr`.
    [[nodiscard]] size_t size() const { return static_cast<size_t>(length); }
    [[nodiscard]] Value* begin() const { return reinterpret_cast<Value*>(ref.position); }
    [[nodiscard]] Value* end() const { return begin() + length; }
    [[nodiscard]] Value at(size_t i) const { return begin()[i]; }
    [[nodiscard]] Values values() const { return {begin(), size()}; }
    void set(size_t i, Value value) const { gc::store(ref.memory, begin()[i], value); }
};

// The C++ structs that are exactly one Julia type, for `is<T>` and `as<T>`: struct, member of `core`.
#define JULIET_STRUCT_TYPES(X)              \
    X(Layout, layout_type)                  \
    X(SimpleVector, simple_vector_type)     \
    X(String, string_type)                  \
    X(Symbol, symbol_type)                  \
    X(TypeName, type_name_type)             \
    X(DataType, data_type_type)             \
    X(UnionType, union_type)                \
    X(TypeVar, type_var_type)               \
    X(UnionAll, union_all_type)             \
    X(Vararg, vararg_type)                  \
    X(List, list_type)                      \
    X(Module, module_type)                  \
    X(Binding, binding_type)                \
    X(BindingVersion, binding_version_type) \
    X(Method, method_type)                  \
    X(MethodTable, method_table_type)       \
    X(MethodInstance, method_instance_type) \
    X(CodeInstance, code_instance_type)     \
    X(DispatchEntry, dispatch_entry_type)   \
    X(CodeInfo, code_info_type)             \
    X(Expr, expr_type)                      \
    X(QuoteNode, quote_node_type)           \
    X(LineNumberNode, line_number_type)     \
    X(GlobalRef, global_ref_type)           \
    X(Box, box_type)

#define JULIET_DECLARE(Struct, member) struct Struct;
JULIET_STRUCT_TYPES(JULIET_DECLARE)
#undef JULIET_DECLARE

// Every object that C++ reaches directly. It holds only references: an image saves and restores it as an array.
struct CoreRoots {
#define JULIET_DECLARE(Struct, member) DataType* member;
    JULIET_STRUCT_TYPES(JULIET_DECLARE)
#undef JULIET_DECLARE
    DataType *any_type, *bottom_type /* typeof(Union{}) */, *nothing_type, *function_type, *builtin_type, *task_type;
    DataType *weak_ref_type, *bool_type, *char_type, *float16_type, *float32_type, *float64_type;
    DataType *int8_type, *int16_type, *int32_type, *int64_type, *int128_type;
    DataType *uint8_type, *uint16_type, *uint32_type, *uint64_type, *uint128_type;
    DataType *any_tuple_type /* Tuple */, *empty_tuple_type, *void_pointer_type, *byte_pointer_type;
    DataType *any_memory_type /* Memory{Any} */, *any_vector_type /* Vector{Any} */;
    // The `wrapper` of each is the `UnionAll`. `GenericMemory` and its reference have the element type second.
    TypeName *type_name /* Type */, *tuple_name, *named_tuple_name, *ref_name, *pointer_name;
    TypeName *memory_name, *memory_ref_name, *array_name;
    Value bottom /* Union{} */, nothing, true_value, false_value, empty_tuple;
    SimpleVector* empty_vector;
    SimpleVector* small_integers;
    SimpleVector* builtins;  // the function objects, by `BuiltinId`
    Module *core_module, *main_module, *base_module /* null until it is begun */;
    List* symbols;
    List* dispatch_cache;
    MethodTable* abstract_methods;  // of callees whose type is not one named type, such as `(::Type{<:Real})(x)`
    List* method_tables;
    Value kwcall;       // null until `Core` defines it
    String* counters;   // the world and other numbers that last across images
    List* named_roots;  // see `lasting_list`
};

extern CoreRoots core;

inline DataType* type_of(const Object* value) {
    return reinterpret_cast<DataType*>(shared_type_word(value) & ~kFlagBits);
}

template <class T>
DataType* julia_type();
#define JULIET_DECLARE(Struct, member)      \
    template <>                             \
    inline DataType* julia_type<Struct>() { \
        return core.member;                 \
    }
JULIET_STRUCT_TYPES(JULIET_DECLARE)
#undef JULIET_DECLARE

template <class T>
bool is(const Object* value) {
    return type_of(value) == julia_type<T>();
}

// Null if `value` is null or of another type.
template <class T>
T* as(Value value) {
    return value != nullptr && is<T>(value) ? static_cast<T*>(value) : nullptr;
}

// An object with all fields zero.
template <class T>
T* make() {
    return static_cast<T*>(gc::allocate(sizeof(T), julia_type<T>()));
}

// Whether `value` is a type. Type variables and `Vararg` are not.
inline bool is_type(const Object* value) {
    return is<DataType>(value) || is<UnionType>(value) || is<UnionAll>(value) || value == core.bottom;
}
inline bool is_tuple(const Object* value) { return type_of(value)->name == core.tuple_name; }
inline bool is_int(const Object* value) { return type_of(value) == core.int64_type; }

template <class T>
T unbox(const Object* value) {
    T result;
    std::memcpy(static_cast<void*>(&result), bytes_at(value), sizeof(T));
    return result;
}

// A value of the concrete type `type` with a copy of the bytes at `bits`. Booleans and singletons stay unique.
Value box_bits(DataType* type, const void* bits);
template <class T>
Value box(DataType* type, T bits) {
    return box_bits(type, &bits);
}
Value box_int(int64_t value);
inline Value box_bool(bool value) { return value ? core.true_value : core.false_value; }

String* make_string(std::string_view text);
String* allocate_string(size_t length);  // only the final NUL is set
template <class T>
String* make_blob(std::span<const T> items) {
    return make_string({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

SimpleVector* allocate_svec(size_t length);  // of nulls
SimpleVector* make_svec(Values values);
inline SimpleVector* make_svec(std::initializer_list<Value> values) {
    return make_svec(Values(values.begin(), values.size()));
}

Symbol* intern(std::string_view text);
Symbol* gensym(std::string_view tag);  // `##tag#N`, or `##N` for an empty tag

template <size_t N>
struct SymbolLiteral {
    char text[N];
    constexpr SymbolLiteral(const char (&literal)[N]) {  // NOLINT(google-explicit-constructor)
        for (size_t i = 0; i < N; ++i) text[i] = literal[i];
    }
};

// `"call"_sym` is the symbol `:call`, interned on first use.
template <SymbolLiteral Literal>
Symbol* operator""_sym() {
    static constinit std::atomic<Symbol*> cached = nullptr;
    Symbol* symbol = cached.load(std::memory_order_acquire);
    if (symbol == nullptr) [[unlikely]] {
        symbol = intern({Literal.text, sizeof(Literal.text) - 1});
        cached.store(symbol, std::memory_order_release);
    }
    return symbol;
}

// Julia's `===`, and a hash that agrees with it.
bool egal_contents(const Object* a, const Object* b);
inline bool egal(const Object* a, const Object* b) {
    return a == b || (type_of(a) == type_of(b) && egal_contents(a, b));
}
uint64_t object_id(const Object* value);

}  // namespace juliet
