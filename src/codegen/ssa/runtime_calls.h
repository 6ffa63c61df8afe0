// The functions of the runtime that generated code calls. `jitlayers` defines the last three.
#pragma once

#include "codegen/machine.h"

namespace juliet::codegen {

// X(id, name of the `JULIET_NATIVE`, result, `machine::CallFlag`s)
#define JULIET_RUNTIME_CALLS(X)                                                   \
    X(Allocate, juliet_allocate, Ref, kNoWrites)                                  \
    X(BoxInt, juliet_box_int, Ref, kNoWrites)                                     \
    X(MemoryNew, juliet_memory_new, Ref, kNoWrites)                               \
    X(MemoryCopy, juliet_memory_copy, Void, kLeaf)                                \
    X(MoveBytes, juliet_move_bytes, Void, kLeaf)                                  \
    X(StringNew, juliet_string_new, Ref, kNoWrites)                               \
    X(Remember, juliet_remember, Void, kLeaf | kNoWrites)                         \
    X(Poll, juliet_poll, Void, kNoWrites)                                         \
    X(Call, juliet_call, Ref, 0)                                                  \
    X(CallWithCopies, juliet_call_with_copies, Ref, 0)                            \
    X(Isa, juliet_isa, I8, kNoWrites)                                             \
    X(Descends, juliet_descends, I8, kLeaf | kNoAccess)                           \
    X(Egal, juliet_egal, I8, kNoWrites)                                           \
    X(GetField, juliet_get_field, Ref, kNoWrites)                                 \
    X(SetField, juliet_set_field, Void, 0)                                        \
    X(ExchangeWord, juliet_exchange_word, I64, kLeaf)                             \
    X(ReplaceWord, juliet_replace_word, I64, kLeaf)                               \
    X(FindForeign, juliet_find_foreign, Ptr, kNoWrites)                           \
    X(WideArithmetic, juliet_wide_arithmetic, I8, kLeaf)                          \
    X(WorldIsLatest, juliet_world_is_latest, I8, kLeaf | kNoWrites)               \
    X(ExceptionDepth, juliet_exception_depth, I64, kLeaf | kNoWrites)             \
    X(CaughtException, juliet_caught_exception, Ref, kLeaf | kNoWrites)           \
    X(PopExceptions, juliet_pop_exceptions, Void, kLeaf | kNoWrites)              \
    X(EndUnwinding, juliet_end_unwinding, Void, 0)                                \
    X(Throw, juliet_throw, Void, kNoReturn)                                       \
    X(ThrowDivideError, juliet_throw_divide_error, Void, kNoReturn)               \
    X(ThrowUndefinedReference, juliet_throw_undefined_reference, Void, kNoReturn) \
    X(ThrowUndefinedVariable, juliet_throw_undefined_variable, Void, kNoReturn)   \
    X(ThrowNotCondition, juliet_throw_not_condition, Void, kNoReturn)             \
    X(CompileCallee, juliet_compile_callee, Ptr, 0)                               \
    X(WarmFunction, juliet_warm_function, Void, 0)                                \
    X(WarmLoop, juliet_warm_loop, Ptr, 0)

enum class Runtime : uint8_t {
#define JULIET_DECLARE(id, name, result, flags) id,
    JULIET_RUNTIME_CALLS(JULIET_DECLARE)
#undef JULIET_DECLARE
};

struct RuntimeCall {
    const char* name;
    machine::Type result;
    uint16_t flags;
};

const RuntimeCall& runtime_call(Runtime id);

}  // namespace juliet::codegen
