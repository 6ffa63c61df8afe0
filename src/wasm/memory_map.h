// What the compiler and the runtime inside a WebAssembly module agree on.
//
// Memory holds the stack, then the objects that the program starts with, then the runtime's variables, then the heap.
// The stack comes first so that overflowing it traps. Objects have their native layout: an address takes 8 bytes.
#pragma once

#include <cstdint>

namespace juliet::wasm {

constexpr uint32_t kStackBytes = uint32_t{1} << 22;
constexpr uint32_t kImageAddress = kStackBytes;

// X(name, the value in the compiler): the objects that the runtime names.
#define JULIET_WASM_ROOTS(X)                                   \
    X(Nothing, core.nothing)                                   \
    X(True, core.true_value)                                   \
    X(False, core.false_value)                                 \
    X(Bottom, core.bottom)                                     \
    X(EmptyString, make_string(""))                            \
    X(Splatted, find_global(core.base_module, "splatted"_sym)) \
    X(Gathered, find_global(core.base_module, "gathered"_sym)) \
    X(Any, core.any_type)                                      \
    X(Bool, core.bool_type)                                    \
    X(Int, core.int64_type)                                    \
    X(UInt, core.uint64_type)                                  \
    X(String, core.string_type)                                \
    X(Symbol, core.symbol_type)                                \
    X(SimpleVector, core.simple_vector_type)                   \
    X(DataType, core.data_type_type)                           \
    X(Union, core.union_type)                                  \
    X(UnionAll, core.union_all_type)                           \
    X(AnyTuple, core.any_tuple_type)                           \
    X(ArgumentError, core_global("ArgumentError"_sym))         \
    X(BoundsError, core_global("BoundsError"_sym))             \
    X(DivideError, core_global("DivideError"_sym))             \
    X(ErrorException, core_global("ErrorException"_sym))       \
    X(FieldError, core_global("FieldError"_sym))               \
    X(MethodError, core_global("MethodError"_sym))             \
    X(TypeError, core_global("TypeError"_sym))                 \
    X(UndefRefError, core_global("UndefRefError"_sym))         \
    X(UndefVarError, core_global("UndefVarError"_sym))

#define JULIET_DECLARE(name, value) name,
enum class Root : uint32_t { JULIET_WASM_ROOTS(JULIET_DECLARE) Count };
#undef JULIET_DECLARE

// The builtins whose results the compiler works out, for all the arguments that they can get.
#define JULIET_WASM_ANSWERED_BUILTINS(X) \
    X(Subtype)                           \
    X(ApplyType) X(FieldType) X(FieldTypes) X(FieldIndex) X(FieldOffset) X(TypeProperty) X(TypeIntersect) X(ReturnType)

// Lies at `kImageAddress`.
struct ImageHeader {
    uint32_t is_unwinding;  // set by a throw; each caller then returns at once, until a handler clears it
    uint32_t objects_end;
    uint32_t buckets;  // of the table of facts: each is 0 or the address of a `Fact`
    uint32_t bucket_mask;
    uint32_t roots[static_cast<uint32_t>(Root::Count)];
};

// An answer that would otherwise need the type system. `count` 32-bit keys follow. The key of a value is the address
// of its type, or its own address plus one if it is a type.
struct Fact {
    uint64_t answer;
    uint32_t question;
    uint32_t count;
};

enum class Question : uint32_t {
    Call,      // the keys of a call -> its boxed entry, or `kIsResult` and its result, or 0 if it could not be compiled
    Gatherer,  // the key of a function -> the type of the list in which `Base.gathered` takes its arguments
    Isa,       // the address of a type that is not concrete, and a key -> present if the value has that type
    TupleType,  // the addresses of types -> the address of the tuple type of those
    Builtin,    // its id and its arguments, each an address or twice an `Int` plus one -> the address of the result
    Identity,   // the address of a mutable object -> the `objectid` that it had at build time
    Symbol,     // the low half of a symbol's hash, and how many others with that half came before -> its address
};

constexpr uint64_t kIsResult = uint64_t{1} << 32;

constexpr uint32_t hash_of_fact(Question question, const uint32_t* keys, uint32_t count) {
    auto hash = static_cast<uint32_t>(question);
    for (uint32_t i = 0; i < count; ++i) hash = (hash ^ keys[i] ^ hash >> 15) * 0x9e3779b1U;
    return hash ^ hash >> 16;
}

}  // namespace juliet::wasm
