// Builtins that call, throw, or change how calls are made.
#include <alloca.h>

#include <algorithm>

#include "runtime/builtins/arguments.h"
#include "runtime/dispatch.h"
#include "runtime/object.h"

namespace juliet {
namespace {

Value defined(Value element) {
    if (element == nullptr) throw_undefined_reference();
    return element;
}

void append_elements(gc::Vector<Value>& call, MemoryRef first, int64_t count) {
    const size_t start = memory_index(first);
    for (int64_t i = 0; i < count; ++i) call.push_back(defined(get_element(memory_ref_at(first.memory, start + i))));
}

void append_splat(TaskState* task, gc::Vector<Value>& call, Value iterate, Value collection) {
    const DataType* type = type_of(collection);
    if (type->name == core.tuple_name || type->name == core.named_tuple_name) {
        for (size_t i = 0; i < field_count(collection); ++i) call.push_back(get_field(collection, i));
    } else if (const auto* vector = as<SimpleVector>(collection)) {
        for (Value element : *vector) call.push_back(defined(element));
    } else if (type->name == core.array_name && type->parameter(1) == box_int(1)) {
        append_elements(call, static_cast<Array*>(collection)->ref, static_cast<Array*>(collection)->length);
    } else {
        for (Value next = apply({iterate, collection}); next != core.nothing;) {
            const Value item[] = {next, box_int(1)};
            const Value state[] = {next, box_int(2)};
            call.push_back(builtins::GetField(task, item));
            next = apply({iterate, collection, builtins::GetField(task, state)});
        }
    }
}

// Arguments lie on the heap, where `f(xs...) = f(xs..., 1)` would pile up quadratically many before the stack ran out.
// So each takes a share of the stack as well, such that this many fill it.
constexpr size_t kSplattedArgumentsPerStack = size_t{1} << 23;
constexpr size_t kMostUnchargedArguments = 64;

__attribute__((noinline, no_sanitize("address"))) Value apply_charging_stack(TaskState* task, Values call) {
    const size_t share = call.size() * (task->stack.top - task->stack.overflow_limit) / kSplattedArgumentsPerStack;
    poll(task, false, share);
    void* unused = alloca(share);
    Value result = apply(task, call);
    asm volatile("" : : "r"(unused));
    return result;
}

// `Tuple{types...}` with the types of `leading` in front.
Value prefix_signature(Values leading, Value types) {
    const DataType* tuple = as_instance_of(unwrap_union_all(types), core.tuple_name);
    if (tuple == nullptr) throw_type_error("invoke", "", type_type_of(core.any_tuple_type), types);
    const SimpleVector* known = dispatch_types(leading);
    gc::Vector<Value> elements(known->begin(), known->end());
    elements.insert(elements.end(), tuple->parameters->begin(), tuple->parameters->end());
    return rewrap_union_all(make_tuple_type(elements), types);
}

}  // namespace

Value builtins::Throw(TaskState*, Values arguments) { throw_value(arguments[0]); }

Value builtins::ThrowMethodError(TaskState* task, Values arguments) { throw_method_error(arguments, task->world); }

Value builtins::Rethrow(TaskState* task, Values arguments) {
    if (!arguments.empty()) {
        if (task->exceptions.empty()) throw_error("rethrow(exc) not allowed outside a catch block");
        task->exceptions[task->exceptions.size() - 2] = arguments[0];
    }
    rethrow_current(task);
}

Value builtins::ApplyIterate(TaskState* task, Values arguments) {
    gc::Vector<Value> call;
    call.reserve(8);
    call.push_back(arguments[1]);
    for (Value collection : arguments.subspan(2)) append_splat(task, call, arguments[0], collection);
    poll(task, false);
    return call.size() > kMostUnchargedArguments ? apply_charging_stack(task, call) : apply(task, Values(call));
}

Value builtins::Invoke(TaskState* task, Values arguments) {
    gc::Vector<Value> call(arguments.begin() + 1, arguments.end());
    call[0] = arguments[0];
    Method* method = as<Method>(arguments[1]);
    Value wanted = method != nullptr ? method->signature : prefix_signature(arguments.first(1), arguments[1]);
    Value actual = make_tuple_type(dispatch_types(call)->values());
    if (!is_subtype(actual, wanted)) {
        throw_type_error("invoke: argument type error", "", method != nullptr ? wanted : arguments[1],
                         make_tuple(arguments.subspan(2)));
    }
    if (method == nullptr) method = covering_method(wanted, task->world);
    if (method == nullptr)
        throw_core("MethodError"_sym, {arguments[0], arguments[1], box(core.uint64_type, task->world)});
    gc::Vector<Value> environment;
    is_subtype(actual, method->signature, environment);
    return invoke(task, specialize_for_dispatch(method, actual, make_svec(environment)), call);
}

Value builtins::InvokeLatest(TaskState* task, Values arguments) {
    poll(task, false);
    const WorldScope world(task, latest_world());
    return apply(task, arguments);
}

Value builtins::InvokeInWorld(TaskState* task, Values arguments) {
    expect_instance(arguments[0], core.uint64_type, "invoke_in_world");
    const WorldScope world(task, std::min(unbox<World>(arguments[0]), latest_world()));
    return apply(task, arguments.subspan(1));
}

Value builtins::Applicable(TaskState* task, Values arguments) {
    return box_bool(is_builtin(arguments[0]) || dispatch(arguments, task->world) != nullptr);
}

Value builtins::CurrentScope(TaskState* task, Values) { return task->scope != nullptr ? task->scope : core.nothing; }

Value builtins::SetScope(TaskState* task, Values arguments) {
    task->scope = arguments[0];
    return core.nothing;
}

Value builtins::Eval(TaskState*, Values arguments) {
    return engine.evaluate(expect<Module>(arguments[0], "eval"), arguments[1]);
}

}  // namespace juliet
