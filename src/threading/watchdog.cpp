// An interrupt goes to the task that the main thread is running or, while that thread is idle, to the main task.
#include "threading/watchdog.h"

#include <csignal>

#include "runtime/errors.h"
#include "runtime/interrupts.h"
#include "runtime/method.h"
#include "runtime/module.h"
#include "runtime/native.h"
#include "runtime/object.h"
#include "threading/scheduler.h"
#include "threading/threading.h"

namespace juliet::threading {
namespace {

std::atomic<bool> exits_on_interrupt = true;

TaskState* task_on_main_thread() {
    const Worker* worker = main_worker();
    TaskState* running = worker != nullptr ? worker->running.load() : nullptr;
    return running != nullptr ? running : main_task();
}

void on_interrupt(int number) {
    const int saved_errno = errno;
    // A second one that finds the first unanswered ends a program that is stuck in foreign code.
    if (interrupt_is_pending.exchange(true) && exits_on_interrupt) {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
    task_on_main_thread()->stack.limit = UINTPTR_MAX;
    if (Worker* worker = main_worker()) wake_from_signal_handler(*worker);
    errno = saved_errno;
}

Value library_global(Symbol* name) { return find_global(core.base_module, name); }

Value interrupt_exception() {
    return static_cast<DataType*>(find_global(core.core_module, "InterruptException"_sym))->instance;
}

void take_interrupt(TaskState* state, bool may_throw) {
    if (state != task_on_main_thread()) return;
    const auto* task = static_cast<Task*>(state->object);
    if (!may_throw || (task != nullptr && task->run_state != RunState::Running)) {
        state->stack.limit = UINTPTR_MAX;
        return;
    }
    interrupt_is_pending = false;
    if (exits_on_interrupt) apply_latest({library_global("exit_by_interrupt"_sym)});
    throw_value(interrupt_exception());
}

// Without `SA_RESTART`, so that a blocking system call comes back to a poll.
void install_handler() {
    poll_for_interrupt = take_interrupt;
    struct sigaction action{};
    action.sa_handler = on_interrupt;
    sigaction(SIGINT, &action, nullptr);
}

Task* parked_main_task() {
    auto* task = static_cast<Task*>(main_task()->object);
    return task != nullptr && task->run_state == RunState::Parked ? task : nullptr;
}

}  // namespace

bool interrupt_can_wake_main_task() { return interrupt_is_pending.load() && main_task()->interrupts_deferred == 0; }

void interrupt_main_task() {
    Task* task = interrupt_can_wake_main_task() ? parked_main_task() : nullptr;
    if (task == nullptr) return;
    if (exits_on_interrupt) {
        Task* exit = make_detached_task(library_global("exit_by_interrupt"_sym));
        exit->thread = 1;
        interrupt_is_pending = !try_wake(exit, {core.nothing});
    } else {
        interrupt_is_pending = !try_wake(task, {interrupt_exception(), true});
    }
}

void report_deadlock() {
    Task* main = parked_main_task();
    if (main == nullptr) return;
    gc::Vector<Value> blocked;
    gc::Vector<Task*> tasks = tasks_on_fibers();
    tasks.insert(tasks.begin(), main);
    for (Task* task : tasks) {
        blocked.push_back(task);
        blocked.push_back(capture_backtrace(task->native, task->suspended_frame));
    }
    const Value fields[] = {make_svec(blocked)};
    try_wake(main, {make_struct(static_cast<DataType*>(library_global("DeadlockError"_sym)), fields), true});
}

void watch_over_process() {
    expects_foreign_threads = false;
    struct sigaction inherited{};
    sigaction(SIGINT, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) install_handler();  // a shell has jobs in the background ignore it
}

JULIET_NATIVE(void, juliet_exit_on_interrupt, (bool exits)) {
    if (!exits && poll_for_interrupt == nullptr) install_handler();
    exits_on_interrupt = exits;
}

// Adds to the number of reasons for putting interrupts off, and gives what it was before.
JULIET_NATIVE(uint32_t, juliet_defer_interrupts, (int32_t change)) {
    TaskState* state = current_task();
    const uint32_t before = state->interrupts_deferred;
    state->interrupts_deferred += change;
    return before;
}

}  // namespace juliet::threading
