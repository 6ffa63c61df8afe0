#include "runtime/errors.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif

#include "runtime/method.h"
#include "runtime/object.h"

namespace juliet {
namespace {

// Inlined, since each frame adds to the cost of a throw.
[[noreturn]] __attribute__((always_inline)) inline void unwind([[maybe_unused]] const TaskState* task) {
#if __has_feature(address_sanitizer)
    // The sanitizer forgets the frames that a throw may leave only if they take less than 64 MB.
    void* frame = __builtin_frame_address(0);
    const size_t used = task->stack.top - reinterpret_cast<uintptr_t>(frame);
    if (used > size_t{60} << 20) __asan_unpoison_memory_region(frame, used);
#endif
    throw JuliaException();
}

}  // namespace

void throw_value(Value exception) {
    TaskState* task = current_task();
    Value backtrace = capture_backtrace(task);
    task->exceptions.push_back(exception);
    task->exceptions.push_back(backtrace);
    unwind(task);
}

void rethrow_current(TaskState* task) {
    if (task->exceptions.empty()) throw_error("rethrow() not allowed outside a catch block");
    unwind(task);
}

Value current_exception(const TaskState* task) {
    return task->exceptions.empty() ? core.nothing : task->exceptions[task->exceptions.size() - 2];
}

void throw_core(Symbol* type_name, std::initializer_list<Value> fields) {
    auto* type = as<DataType>(find_global(core.core_module, type_name));
    // Before `Core` has defined its exceptions, the parts are thrown as they are.
    if (type == nullptr) throw_value(make_svec({type_name, make_svec(fields)}));
    throw_value(make_struct(type, Values(fields.begin(), std::min<size_t>(fields.size(), type->layout->field_count))));
}

void throw_error(std::string_view message) { throw_core("ErrorException"_sym, {make_string(message)}); }

void throw_argument_error(std::string_view message) { throw_core("ArgumentError"_sym, {make_string(message)}); }

void throw_type_error(std::string_view function, std::string_view context, Value expected, Value got) {
    throw_core("TypeError"_sym, {intern(function), make_string(context), expected, got});
}

void throw_bounds_error(Value collection, Value index) { throw_core("BoundsError"_sym, {collection, index}); }

void throw_undefined_variable(Symbol* name, Value scope) {
    throw_core("UndefVarError"_sym, {name, box(core.uint64_type, current_task()->world), scope});
}

void throw_undefined_reference() { throw_core("UndefRefError"_sym); }

void throw_divide_error() { throw_core("DivideError"_sym); }

void throw_field_error(Value type, Symbol* field) { throw_core("FieldError"_sym, {type, field}); }

void throw_method_error(Values call, World world) {
    throw_core("MethodError"_sym, {call[0], make_tuple(call.subspan(1)), box(core.uint64_type, world)});
}

}  // namespace juliet
