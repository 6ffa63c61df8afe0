// Running Julia code from C, globals, and exceptions in both directions.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "api/host_call.h"
#include "gc/host_roots.h"
#include "runtime/builtins.h"
#include "runtime/object.h"

using namespace juliet;

namespace {

// With no Julia frame to catch it, the error ends the process as an uncaught one does.
template <class Raise>
[[noreturn]] void throw_from_host(Raise raise) {
    if (gc::is_running()) raise();
    const ForeignEntry entry;
    try {
        raise();
    } catch (const JuliaException&) {  // NOLINT(bugprone-empty-catch): it is reported from the exception stack
    }
    catching([] { apply_latest({base_global("report_current_error")}); });
    jl_exit(1);
}

__attribute__((format(printf, 1, 0))) std::string formatted(const char* format, va_list arguments) {
    char* text = nullptr;
    std::string result = vasprintf(&text, format, arguments) >= 0 ? text : format;
    std::free(text);
    return result;
}

Binding* assignable_binding(jl_module_t* module, jl_sym_t* name) {
    const Value declaration[] = {present(module, "jl_set_global"), present(name, "jl_set_global"), core.true_value};
    builtins::DeclareVariable(current_task(), declaration);
    return binding_of(from_host<Module>(module), from_host<Symbol>(name));
}

}  // namespace

jl_value_t* jl_eval_string(const char* code) {
    return host_evaluation([&] { return apply({base_global("evaluate_text"), make_string(code)}); });
}

jl_value_t* jl_toplevel_eval(jl_module_t* module, jl_value_t* expression) {
    return host_call([&] {
        return apply({builtin_function(BuiltinId::Eval), present(module, "jl_toplevel_eval"),
                      present(expression, "jl_toplevel_eval")});
    });
}

jl_value_t* jl_load(jl_module_t* module, const char* path) {
    return host_call([&] { return apply({base_global("include"), present(module, "jl_load"), make_string(path)}); });
}

jl_value_t* jl_call(jl_function_t* f, jl_value_t** arguments, uint32_t count) {
    return host_evaluation([&] {
        gc::Vector<Value> call{present(f, "jl_call")};
        for (uint32_t i = 0; i < count; ++i) call.push_back(present(arguments[i], "jl_call"));
        return juliet::apply(current_task(), call);
    });
}

jl_value_t* jl_call0(jl_function_t* f) { return jl_call(f, nullptr, 0); }

jl_value_t* jl_call1(jl_function_t* f, jl_value_t* a) { return jl_call(f, &a, 1); }

jl_value_t* jl_call2(jl_function_t* f, jl_value_t* a, jl_value_t* b) {
    jl_value_t* arguments[] = {a, b};
    return jl_call(f, arguments, 2);
}

jl_value_t* jl_call3(jl_function_t* f, jl_value_t* a, jl_value_t* b, jl_value_t* c) {
    jl_value_t* arguments[] = {a, b, c};
    return jl_call(f, arguments, 3);
}

jl_value_t* jl_call4(jl_function_t* f, jl_value_t* a, jl_value_t* b, jl_value_t* c, jl_value_t* d) {
    jl_value_t* arguments[] = {a, b, c, d};
    return jl_call(f, arguments, 4);
}

void jl_yield() {
    host_call([] { return apply({base_global("yield")}); });
}

jl_value_t* jl_exception_occurred() {
    return host_call([] { return last_exception(); });
}

void jl_exception_clear() {
    host_call([] { return last_exception() = nullptr; });
}

void jl_throw(jl_value_t* exception) {
    throw_from_host([&] { throw_value(present(exception, "jl_throw")); });
}

void jl_error(const char* message) {
    throw_from_host([&] { throw_error(message); });
}

void jl_errorf(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const std::string message = formatted(format, arguments);
    va_end(arguments);
    jl_error(message.c_str());
}

void jl_exceptionf(jl_datatype_t* type, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const std::string message = formatted(format, arguments);
    va_end(arguments);
    throw_from_host([&] { throw_value(apply({present(type, "jl_exceptionf"), make_string(message)})); });
}

void jl_type_error(const char* function, jl_value_t* expected, jl_value_t* got) {
    throw_from_host([&] { throw_type_error(function, "", present(expected, function), present(got, function)); });
}

void jl_bounds_error_int(jl_value_t* collection, size_t index) {
    throw_from_host([&] { throw_bounds_error(from_host(collection), box_int(static_cast<int64_t>(index))); });
}

void jl_too_few_args(const char* function, int least) {
    jl_exceptionf(jl_argumenterror_type, "%s: too few arguments (expected %d)", function, least);
}

void jl_too_many_args(const char* function, int most) {
    jl_exceptionf(jl_argumenterror_type, "%s: too many arguments (expected %d)", function, most);
}

jl_value_t* jl_stdout_obj() { return jl_get_function(jl_base_module, "stdout"); }

jl_value_t* jl_stderr_obj() { return jl_get_function(jl_base_module, "stderr"); }

jl_value_t* jl_get_global(jl_module_t* module, jl_sym_t* name) {
    return host_call([&] {
        return find_global(expect<Module>(present(module, "jl_get_global"), "jl_get_global"),
                           expect<Symbol>(present(name, "jl_get_global"), "jl_get_global"));
    });
}

jl_function_t* jl_get_function(jl_module_t* module, const char* name) { return jl_get_global(module, jl_symbol(name)); }

void jl_set_global(jl_module_t* module, jl_sym_t* name, jl_value_t* value) {
    jl_checked_assignment(jl_get_binding_wr(module, name), module, name, value);
}

void jl_set_const(jl_module_t* module, jl_sym_t* name, jl_value_t* value) {
    host_call([&] {
        return apply({builtin_function(BuiltinId::DeclareConstant), present(module, "jl_set_const"),
                      present(name, "jl_set_const"), present(value, "jl_set_const")});
    });
}

jl_binding_t* jl_get_binding_wr(jl_module_t* module, jl_sym_t* name, ...) {
    return host_call([&]() -> Value { return assignable_binding(module, name); });
}

void jl_checked_assignment(jl_binding_t* binding, jl_module_t* /*module*/, jl_sym_t* /*name*/, jl_value_t* value) {
    host_call([&] {
        write_global(expect<Binding>(present(binding, "assignment"), "assignment"), present(value, "assignment"));
        return core.nothing;
    });
}
