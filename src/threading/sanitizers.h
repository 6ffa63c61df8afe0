// Tells AddressSanitizer and ThreadSanitizer of task switches. In other builds all of this is empty.
#pragma once

#include "runtime/task.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#elif __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>

#include <unordered_map>
#endif

namespace juliet::threading {

#if __has_feature(address_sanitizer)

inline void start_stack_switch(TaskState& /*from*/, TaskState& to) {
    const uintptr_t bottom = to.stack.overflow_limit;
    __sanitizer_start_switch_fiber(nullptr, reinterpret_cast<void*>(bottom), to.stack.top - bottom);
}
inline void finish_stack_switch() { __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr); }
inline void forget_stack(TaskState& state) {
    const uintptr_t lowest = state.stack.saved_pointer;
    __asan_unpoison_memory_region(reinterpret_cast<void*>(lowest), state.stack.top - lowest);
}

#elif __has_feature(thread_sanitizer)

inline std::mutex sanitizer_mutex;
inline auto& sanitizer_fibers = *new std::unordered_map<const TaskState*, void*>;

__attribute__((always_inline)) inline void start_stack_switch(TaskState& from, TaskState& to) {
    std::unique_lock guard(sanitizer_mutex);
    sanitizer_fibers[&from] = __tsan_get_current_fiber();
    void*& known = sanitizer_fibers[&to];
    void* fiber = known = known != nullptr ? known : __tsan_create_fiber(0);
    guard.unlock();
    __tsan_switch_to_fiber(fiber, 0);
}
inline void finish_stack_switch() {}
inline void forget_stack(TaskState& state) {
    const std::lock_guard guard(sanitizer_mutex);
    __tsan_destroy_fiber(sanitizer_fibers.extract(&state).mapped());
}

#else

inline void start_stack_switch(TaskState& /*from*/, TaskState& /*to*/) {}
inline void finish_stack_switch() {}
inline void forget_stack(TaskState& /*state*/) {}

#endif

}  // namespace juliet::threading
