#include "codegen/ssa/runtime_calls.h"

#include <cxxabi.h>

#include <memory>

#include "runtime/builtins.h"
#include "runtime/finalizers.h"
#include "runtime/foreign_library.h"
#include "runtime/method.h"
#include "runtime/native.h"
#include "runtime/object.h"
#include "runtime/types.h"

namespace juliet::codegen {

const RuntimeCall& runtime_call(Runtime id) {
    using enum machine::CallFlag;
#define JULIET_DECLARE(id, name, result, flags) {#name, machine::Type::result, flags},
    static constexpr RuntimeCall kCalls[] = {JULIET_RUNTIME_CALLS(JULIET_DECLARE)};
#undef JULIET_DECLARE
    return kCalls[static_cast<size_t>(id)];
}

JULIET_NATIVE(Value, juliet_allocate, (DataType * type, size_t payload)) {
    run_finalizers_before_allocating();
    return gc::allocate(payload, type);
}

JULIET_NATIVE(Value, juliet_box_int, (int64_t value)) {
    run_finalizers_before_allocating();
    return box_int(value);
}

JULIET_NATIVE(Value, juliet_memory_new, (DataType * type, int64_t length)) {
    run_finalizers_before_allocating();
    return make_memory(type, length);
}

JULIET_NATIVE(void, juliet_memory_copy,
              (uintptr_t to, Memory* destination, uintptr_t from, Memory* source, int64_t count)) {
    if (count > 0) copy_elements({to, destination}, {from, source}, static_cast<size_t>(count));
}

JULIET_NATIVE(Value, juliet_string_new, (size_t length)) {
    run_finalizers_before_allocating();
    return allocate_string(length);
}

JULIET_NATIVE(void, juliet_remember, (Value parent, void* slot, size_t bytes)) { gc::remember(parent, slot, bytes); }

JULIET_NATIVE(void, juliet_poll, (TaskState * task, uintptr_t stack_pointer)) { poll_slow(task, stack_pointer, true); }

// Each thread remembers recent answers. Generated code keeps `type` alive, and concrete types are never freed.
JULIET_NATIVE(bool, juliet_isa, (Value value, Value type)) {
    struct Answer {
        const DataType* actual;
        Value type;
        bool holds;
    };
    constexpr size_t kAnswers = 256;
    static thread_local std::unique_ptr<Answer[]> answers;
    const DataType* actual = type_of(value);
    if (is_kind(actual)) return isa(value, type);
    if (answers == nullptr) answers = std::make_unique<Answer[]>(kAnswers);
    Answer& answer = answers[(actual->hash ^ reinterpret_cast<uintptr_t>(type) >> 3) % kAnswers];
    if (answer.actual != actual || answer.type != type) answer = {actual, type, isa(value, type)};
    return answer.holds;
}

JULIET_NATIVE(bool, juliet_descends, (const DataType* type, const TypeName* ancestor)) {
    for (; type->super != type; type = type->super) {
        if (type->name == ancestor) return true;
    }
    return false;
}

JULIET_NATIVE(bool, juliet_egal, (Value a, Value b)) { return egal(a, b); }

JULIET_NATIVE(Value, juliet_get_field, (Value object, size_t index)) { return get_field(object, index); }

JULIET_NATIVE(void, juliet_set_field, (Value object, size_t index, Value value)) { set_field(object, index, value); }

JULIET_NATIVE(void*, juliet_find_foreign, (Value callee, std::atomic<void*>* cell)) {
    void* address = find_foreign_symbol(callee);
    cell->store(address, std::memory_order_release);
    return address;
}

// The 128-bit operations that no backend has to offer. The result replaces `operands[0]`; true means overflow.
JULIET_NATIVE(bool, juliet_wide_arithmetic, (int64_t operation, unsigned __int128* operands)) {
    unsigned __int128& a = operands[0];
    const unsigned __int128 b = operands[1];
    auto& signed_a = reinterpret_cast<__int128&>(a);
    const auto signed_b = static_cast<__int128>(b);
    switch (static_cast<machine::Op>(operation)) {
        case machine::Op::SDiv: signed_a /= signed_b; return false;
        case machine::Op::UDiv: a /= b; return false;
        case machine::Op::SRem: signed_a %= signed_b; return false;
        case machine::Op::URem: a %= b; return false;
        case machine::Op::SMulOverflows: return __builtin_mul_overflow(signed_a, signed_b, &signed_a);
        default: return __builtin_mul_overflow(a, b, &a);
    }
}

JULIET_NATIVE(bool, juliet_world_is_latest, (TaskState * task)) { return task->world == latest_world(); }

JULIET_NATIVE(size_t, juliet_exception_depth, (TaskState * task)) { return exception_depth(task); }

JULIET_NATIVE(Value, juliet_caught_exception, (TaskState * task)) { return current_exception(task); }

JULIET_NATIVE(void, juliet_pop_exceptions, (TaskState * task, size_t depth)) { pop_exceptions(task, depth); }

// Handlers catch everything, so that no unwind table has to name a C++ type. What is not Julia's goes on its way.
JULIET_NATIVE(void, juliet_end_unwinding, (void* exception)) {
    abi::__cxa_begin_catch(exception);
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (type == nullptr || *type != typeid(JuliaException)) throw;
    abi::__cxa_end_catch();
}

JULIET_NATIVE(void, juliet_throw, (Value exception)) { throw_value(exception); }

JULIET_NATIVE(void, juliet_throw_divide_error, ()) { throw_divide_error(); }

JULIET_NATIVE(void, juliet_throw_undefined_reference, ()) { throw_undefined_reference(); }

JULIET_NATIVE(void, juliet_throw_undefined_variable, (Symbol * name, Value scope)) {
    throw_undefined_variable(name, scope);
}

JULIET_NATIVE(void, juliet_throw_not_condition, (Value value)) { throw_type_error("if", "", core.bool_type, value); }

}  // namespace juliet::codegen
