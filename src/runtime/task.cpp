// The running task of each thread, adopting threads, and the slow path of polls.
#include "runtime/task.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/errors.h"
#include "runtime/interrupts.h"
#include "runtime/overflow.h"
#include "support/errno_scope.h"

extern "C" void* __libc_stack_end;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace juliet {
namespace {

thread_local TaskState* running_task = nullptr;
TaskState* first_task = nullptr;
std::atomic<uint32_t> adopted_threads = 0;

// Left below the limit, for foreign calls and for throwing the overflow itself.
constexpr size_t kStackReserve = size_t{256} << 10;
constexpr size_t kLargestStack = size_t{256} << 20;

// The process's first thread is asked through `getrlimit`, since `pthread_getattr_np` would read /proc for it.
void find_stack_bounds(gc::Stack& stack) {
    size_t size = 0;
    if (gettid() == getpid()) {
        rlimit limit{};
        getrlimit(RLIMIT_STACK, &limit);
        stack.top = reinterpret_cast<uintptr_t>(__libc_stack_end);
        size = std::min<size_t>(limit.rlim_cur, kLargestStack);
        size -= size / 16;  // the arguments and the environment count against the limit
    } else {
        pthread_attr_t attributes;
        void* lowest = nullptr;
        pthread_getattr_np(pthread_self(), &attributes);
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
        stack.top = reinterpret_cast<uintptr_t>(lowest) + size;
    }
    stack.overflow_limit = stack.top - size + std::min(kStackReserve, size / 4);
    stack.limit = stack.overflow_limit;
}

// Puts the exception on the task's stack of them, with its backtrace.
__attribute__((noinline)) void raise_overflow() {
    try {
        throw_core("StackOverflowError"_sym);
    } catch (const JuliaException&) {  // NOLINT(bugprone-empty-catch)
    }
}

}  // namespace

void (*unlink_passive_frames)(const TaskState* task) = nullptr;

std::atomic<bool> interrupt_is_pending = false;
std::atomic<bool> expects_foreign_threads = true;
void (*poll_for_interrupt)(TaskState* task, bool may_throw) = nullptr;

TaskState* main_task() { return first_task; }
uint32_t adopted_thread_count() { return adopted_threads.load(); }

__attribute__((noinline)) TaskState* current_task() { return running_task; }
__attribute__((noinline)) void set_current_task(TaskState* task) { running_task = task; }

TaskState* adopt_thread() {
    auto* task = new (gc::allocate_scanned(sizeof(TaskState))) TaskState();
    find_stack_bounds(task->stack);
    gc::attach_thread(task->stack);
    set_current_task(task);
    if (adopted_threads++ == 0) first_task = task;
    return task;
}

void poll_slow(TaskState* task, uintptr_t stack_pointer, bool in_julia_code) {
    const ErrnoScope errno_scope;
    gc::safepoint(task->stack);
    const bool overflows = stack_pointer < task->stack.overflow_limit;
    if (interrupt_is_pending.load()) {
        poll_for_interrupt(task,
                           in_julia_code && !overflows && task->locks_held == 0 && task->interrupts_deferred == 0);
    }
    if (!overflows) return;
    raise_overflow();
    if (unlink_passive_frames != nullptr) unlink_passive_frames(task);
    rethrow_current(task);
}

void RuntimeLock::lock() {
    if (!mutex_.try_lock()) {
        const gc::BlockingRegion blocked;
        mutex_.lock();
    }
    ++current_task()->locks_held;
}

void RuntimeLock::unlock() {
    --current_task()->locks_held;
    mutex_.unlock();
}

}  // namespace juliet
