// Throwing Julia exceptions from C++, and backtraces.
#pragma once

#include <string>

#include "runtime/task.h"

namespace juliet {

// The one C++ exception. The thrown value is on top of the task's exception stack, where it stays until the code that
// handles it calls `pop_exceptions`. Leave the C++ `catch` block before running Julia code.
struct JuliaException {};

[[noreturn]] void throw_value(Value exception);
[[noreturn]] void rethrow_current(TaskState* task);

inline size_t exception_depth(const TaskState* task) { return task->exceptions.size(); }
inline void pop_exceptions(TaskState* task, size_t depth) {
    if (depth < task->exceptions.size()) task->exceptions.resize(depth);
}
Value current_exception(const TaskState* task);  // `nothing` if there is none

// Runs `body`, and returns what it threw or null.
template <class Body>
Value catching(Body body) {
    TaskState* task = current_task();
    const size_t depth = exception_depth(task);
    try {
        body();
        return nullptr;
    } catch (const JuliaException&) {
        Value exception = current_exception(task);
        pop_exceptions(task, depth);
        return exception;
    }
}

// Throws the struct of that name in `Core`, with these fields.
[[noreturn]] void throw_core(Symbol* type_name, std::initializer_list<Value> fields = {});
[[noreturn]] void throw_error(std::string_view message);  // `ErrorException`
[[noreturn]] void throw_argument_error(std::string_view message);
[[noreturn]] void throw_type_error(std::string_view function, std::string_view context, Value expected, Value got);
[[noreturn]] void throw_bounds_error(Value collection, Value index);
[[noreturn]] void throw_undefined_variable(Symbol* name, Value scope);  // a module, `:local` or `:static_parameter`
[[noreturn]] void throw_undefined_reference();
[[noreturn]] void throw_divide_error();
[[noreturn]] void throw_out_of_memory();
[[noreturn]] void throw_field_error(Value type, Symbol* field);
[[noreturn]] void throw_method_error(Values call, World world);  // the callee, then its arguments

template <class T>
T* expect(Value value, std::string_view function) {
    if (!is<T>(value)) throw_type_error(function, "", julia_type<T>(), value);
    return static_cast<T*>(value);
}

// Any value much as `show` would print it, without running Julia code: for messages, dumps and the boot.
std::string describe(Value value);

struct SourceFrame {
    Symbol* function;
    Symbol* file;
    int64_t line;
    bool is_inlined;
    Value origin;  // a method instance, a method or `nothing`
};

Value capture_backtrace(TaskState* task);
gc::Vector<SourceFrame> backtrace_frames(Value backtrace);  // innermost first

}  // namespace juliet
