#include "codegen/ssa/runtime_calls.h"

#include <cxxabi.h>

#include <cstring>
#include <memory>

#include "gc/threads.h"
#include "runtime/builtins.h"
#include "runtime/counters.h"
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

namespace {

// What optimised code does inline for objects of a constant size. The fields are zero. Null if it takes more than a
// bump of a pointer.
template <class T = Object>
T* allocate_at_once(size_t payload, const DataType* type) {
    if (payload > gc::kMaxInlineCell - sizeof(uintptr_t)) return nullptr;
    const size_t cell = gc::cell_size(payload);
    gc::FreeRun& run = gc::this_thread->mutator.runs[gc::inline_size_class(cell)];
    char* const start = run.cursor;
    if (start >= run.end) [[unlikely]]
        return nullptr;
    run.cursor = start + cell;
    *reinterpret_cast<const DataType**>(start) = type;
    return reinterpret_cast<T*>(start + sizeof(uintptr_t));
}

template <auto Allocate, class... Arguments>
__attribute__((noinline)) Value allocate_slowly(Arguments... arguments) {
    run_finalizers_before_allocating();
    return Allocate(arguments...);
}

}  // namespace

JULIET_NATIVE(Value, juliet_allocate, (DataType * type, size_t payload)) {
    Value object = allocate_at_once(payload, type);
    return object != nullptr ? object : allocate_slowly<gc::allocate>(payload, type);
}

JULIET_NATIVE(Value, juliet_box_int, (int64_t value)) {
    const uint64_t index = static_cast<uint64_t>(value) - static_cast<uint64_t>(kFirstSmallInteger);
    if (index < kSmallIntegerCount) return core.small_integers->at(index);
    Value boxed = allocate_at_once(sizeof(value), core.int64_type);
    if (boxed == nullptr) return allocate_slowly<box_int>(value);
    *bytes_at<int64_t>(boxed) = value;
    return boxed;
}

JULIET_NATIVE(Value, juliet_memory_new, (DataType * type, int64_t length)) {
    const auto count = static_cast<size_t>(length);
    const size_t element = type->layout->size + (type->layout->element_kind == FieldKind::Union ? 1 : 0);
    auto* memory =
        count < gc::kMaxInlineCell ? allocate_at_once<Memory>(sizeof(Memory) + count * element, type) : nullptr;
    if (memory == nullptr) return allocate_slowly<make_memory>(type, length);
    memory->length = length;
    memory->data = bytes_at(memory, sizeof(Memory));
    return memory;
}

JULIET_NATIVE(Value, juliet_string_new, (size_t length)) {
    auto* string =
        length < gc::kMaxInlineCell ? allocate_at_once<String>(sizeof(String) + length + 1, core.string_type) : nullptr;
    if (string == nullptr) return allocate_slowly<allocate_string>(length);
    string->length = static_cast<int64_t>(length);
    return string;
}

JULIET_NATIVE(void, juliet_memory_copy,
              (uintptr_t to, Memory* destination, uintptr_t from, Memory* source, int64_t count)) {
    if (count > 0) copy_elements({to, destination}, {from, source}, static_cast<size_t>(count));
}

JULIET_NATIVE(void, juliet_move_bytes, (void* to, const void* from, int64_t bytes)) {
    if (bytes > 0) std::memmove(to, from, static_cast<size_t>(bytes));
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
