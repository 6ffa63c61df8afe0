// What every function of the C API does around its work.
#pragma once

#include <type_traits>

#include "api/julia.h"
#include "runtime/foreign/foreign_entry.h"
#include "runtime/method.h"

namespace juliet {

template <class T = Object>
T* from_host(const void* value) {
    return static_cast<T*>(const_cast<void*>(value));
}

// Converts to any of the API's pointer types.
struct HostValue {
    Value value;

    template <class T>
    operator T*() const {  // NOLINT(google-explicit-constructor)
        return reinterpret_cast<T*>(value);
    }
};

// A null from the host is usually the result of a call that failed.
Value present(const void* value, std::string_view function);

// Roots of the calling thread.
Value& last_exception();
void keep_recent(Value value);

// Runs `work`, which gives a `Value`, in the latest world. What it throws goes to the Julia code that called the host,
// if there is any; otherwise it becomes the thread's last exception, and the result is null.
template <class Work>
HostValue host_call(Work work) {
    const ForeignEntry entry;
    const WorldScope world(entry.task(), latest_world());
    if (!entry.came_from_outside()) return {work()};
    Value result = nullptr;
    if (Value exception = catching([&] { result = work(); })) last_exception() = exception;
    keep_recent(result);
    return {result};
}

// The same for running the host's Julia code: exceptions are always caught, and success clears the last one.
template <class Work>
HostValue host_evaluation(Work work) {
    return host_call([&] {
        Value result = nullptr;
        Value exception = catching([&] { result = work(); });
        last_exception() = exception;
        return result;
    });
}

Value base_global(std::string_view name);

}  // namespace juliet
