// What polls need to know of Ctrl-C, and what the scheduler needs to know of threads that it did not start.
#pragma once

#include "runtime/task.h"

namespace juliet {

// While this is set, every poll of the main thread takes the slow path.
extern std::atomic<bool> interrupt_is_pending;

// Called from a poll that finds an interrupt pending. It may throw.
extern void (*poll_for_interrupt)(TaskState* task, bool may_throw);

// The task on the own stack of the thread that started the runtime.
TaskState* main_task();
uint32_t adopted_thread_count();
// Whether a thread that has not been seen yet may come: through the embedding API, or a pointer from `@cfunction`.
extern std::atomic<bool> expects_foreign_threads;

// The backtrace of a task that is not running, whose innermost frame pointer is `frame`.
Value capture_backtrace(TaskState* task, const void* frame);

}  // namespace juliet
