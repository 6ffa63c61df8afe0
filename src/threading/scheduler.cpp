// A thread jumps straight from one task's stack to the next. A task can be woken before its thread has left its stack,
// so the thread that takes it waits for `is_on_stack` to clear, and does so on a stack that nobody else can want.
#include "threading/scheduler.h"

#include <boost/context/detail/fcontext.hpp>
#include <utility>

#include "gc/collector.h"
#include "runtime/errors.h"
#include "runtime/finalizers.h"
#include "runtime/interrupts.h"
#include "runtime/method.h"
#include "runtime/native.h"
#include "runtime/object.h"
#include "support/fatal.h"
#include "threading/sanitizers.h"
#include "threading/spinning.h"
#include "threading/waiting.h"

namespace juliet::threading {
namespace {

using boost::context::detail::transfer_t;

constexpr uint32_t kShortcutsInARow = 4096;
constexpr size_t kRandomStateWords = 5;

std::atomic<bool> has_made_tasks = false;

// SplitMix64 (Steele, Lea and Flood).
uint64_t split_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

// The last word counts the children, so that making one leaves the parent's own stream of numbers alone.
Value split_random_state(Value parent) {
    if (parent == core.nothing) return parent;
    constexpr uint64_t kGoldenGamma = 0x9E3779B97F4A7C15;
    Value child = gc::allocate(kRandomStateWords * sizeof(uint64_t), type_of(parent));
    auto* words = bytes_at<uint64_t>(parent);
    uint64_t mixed = words[kRandomStateWords - 1] += kGoldenGamma;
    for (size_t i = 0; i < kRandomStateWords; ++i)
        bytes_at<uint64_t>(child)[i] = mixed = split_mix(mixed + kGoldenGamma + words[i]);
    return child;
}

Task* blank_task() {
    auto* task = static_cast<Task*>(gc::allocate(sizeof(Task), core.task_type));
    task->code = task->result = task->storage = task->scope = task->exceptions = task->instance = core.nothing;
    task->random_state = task->next = task->waiters.first = task->waiters.last = core.nothing;
    task->is_sticky = true;
    return task;
}

// Completes a jump, on the stack that it led to.
Task* arrive(transfer_t transfer) {
    Worker& worker = *static_cast<Worker*>(transfer.data);
    const Departure departure = std::exchange(worker.departure, {});
    finish_stack_switch();
    departure.stack->stack.saved_pointer = reinterpret_cast<uintptr_t>(transfer.fctx);
    if (departure.suspended != nullptr) departure.suspended->is_on_stack.store(false, std::memory_order_release);
    if (Fiber* finished = departure.finished) {
        forget_stack(finished->state);
        if (worker.spare_fiber_count < std::size(worker.spare_fibers) && !has_larger_fiber_than(*finished) &&
            finished->size_class <= kLastRoomySizeClass) {
            worker.spare_fibers[worker.spare_fiber_count++] = finished;
        } else {
            release_fiber(finished);
        }
    }
    if (worker.id == 1 && interrupt_is_pending.load()) current_task()->stack.limit = UINTPTR_MAX;
    return departure.to_run;
}

void jump(Worker& worker, TaskState* target, Departure departure) {
    worker.departure = departure;
    worker.running.store(target, std::memory_order_release);
    gc::switch_stack(departure.suspended, target->stack);
    set_current_task(target);
    start_stack_switch(*departure.stack, *target);
    arrive(boost::context::detail::jump_fcontext(reinterpret_cast<void*>(target->stack.saved_pointer), &worker));
}

void take_over(Worker& worker, Task* task) {
    task->is_on_stack.store(true, std::memory_order_relaxed);
    task->thread.store(worker.id, std::memory_order_relaxed);
}

// Gives the waiter that this thread should run next, if there is one.
Task* finish(Task* task, Value result, Outcome outcome) {
    gc::store(task, task->result, result);
    task->result_is_exception = outcome == Outcome::Failed;
    task->native = nullptr;
    {
        const SpinGuard guard(task->waiters.guard);
        task->outcome.store(outcome, std::memory_order_release);
    }
    Task* successor = nullptr;
    while (Task* waiter = claim_first(task, task->waiters, {core.nothing})) {
        if (successor == nullptr && may_take_shortcut(this_worker(), waiter)) {
            successor = waiter;
        } else {
            enqueue(waiter);
        }
    }
    return successor;
}

Value run_code(TaskState* state, Task* task) {
    if (task->result_is_exception) throw_value(task->result);
    task->result = core.nothing;
    run_due_finalizers(state);
    if (task->part == 0) return juliet::apply(state, Values(&task->code, 1));
    const Value call[] = {task->code, box_int(task->part)};
    auto* instance = as<MethodInstance>(task->instance);
    return instance != nullptr ? invoke(state, instance, call) : juliet::apply(state, call);
}

__attribute__((noinline)) Task* run_task(Fiber* fiber, Task* task) {
    TaskState* state = &fiber->state;
    state->object = task;
    state->world = task->world;
    state->scope = task->scope;
    state->finalizers_deferred = state->interrupts_deferred = 0;
    fiber->tenant->store(task, std::memory_order_relaxed);
    task->native = state;
    take_over(this_worker(), task);
    task->run_state.store(RunState::Running, std::memory_order_relaxed);
    task->is_started.store(true, std::memory_order_release);

    Value result = nullptr;
    try {
        result = run_code(state, task);
    } catch (const JuliaException&) {
        result = nullptr;
    }
    const Outcome outcome = result != nullptr ? Outcome::Done : Outcome::Failed;
    if (outcome == Outcome::Failed) {
        result = current_exception(state);
        catching([&] { gc::store(task, task->exceptions, make_svec(state->exceptions)); });
    }
    state->exceptions.clear();
    state->object = state->scope = nullptr;
    fiber->tenant->store(nullptr, std::memory_order_relaxed);
    return finish(task, result, outcome);
}

Task* fail_without_running(Task* task, void (*throw_reason)()) {
    return finish(task, catching(throw_reason), Outcome::Failed);
}

void throw_saved_task() { throw_error("a task cannot go on after it was saved in a system image"); }

[[noreturn]] void fiber_main(transfer_t transfer);

Fiber* start_fiber(Worker& worker) {
    Fiber* fiber = worker.spare_fiber_count > 0 ? worker.spare_fibers[--worker.spare_fiber_count] : acquire_fiber();
    if (fiber == nullptr) return nullptr;
    const size_t size = reinterpret_cast<uintptr_t>(fiber) - fiber->bottom;
    fiber->state.stack.saved_pointer =
        reinterpret_cast<uintptr_t>(boost::context::detail::make_fcontext(fiber, size, fiber_main));
    return fiber;
}

void fiber_main(transfer_t transfer) {
    Task* next = arrive(transfer);
    Fiber* self = fiber_of(current_task());
    for (;;) {
        Worker& worker = this_worker();
        if (next == nullptr) next = wait_for_work(worker);
        if (next->native != nullptr) {
            for (Backoff backoff; next->is_on_stack.load(std::memory_order_acquire); backoff.pause()) {
                poll(&self->state, false);
            }
            take_over(worker, next);
            jump(worker, next->native, {.stack = &self->state, .finished = self});
        }
        if (Fiber* larger = has_larger_fiber_than(*self) ? start_fiber(worker) : nullptr) {
            jump(worker, &larger->state, {.stack = &self->state, .finished = self, .to_run = next});
        }
        next = next->is_started ? fail_without_running(next, throw_saved_task) : run_task(self, next);
    }
}

void switch_from(Worker& worker, Task* task, Task* next) {
    TaskState* state = task->native;
    for (;;) {
        // No other thread can want the stack of a sticky task, so its own may idle there.
        if (next == nullptr) next = task->is_sticky ? wait_for_work(worker) : find_work(worker);
        if (next == task) return;
        if (next != nullptr && next->native != nullptr && !next->is_on_stack.load(std::memory_order_acquire)) {
            take_over(worker, next);
            return jump(worker, next->native, {.stack = state, .suspended = task});
        }
        if (Fiber* fiber = start_fiber(worker)) {
            return jump(worker, &fiber->state, {.stack = state, .suspended = task, .to_run = next});
        }
        if (next != nullptr && next->native == nullptr) {
            next = fail_without_running(next, throw_out_of_memory);
        } else {
            // Without a stack to idle on, keep trying until this task or one that has a stack is ready.
            if (next != nullptr) enqueue(std::exchange(next, nullptr));
            gc::safepoint(state->stack);
            sched_yield();
        }
    }
}

}  // namespace

Value Wakeup::deliver() const {
    if (is_exception) throw_value(value);
    return value;
}

Task* task_of(TaskState* state) {
    if (state->object != nullptr) [[likely]] {
        return static_cast<Task*>(state->object);
    }
    Task* task = blank_task();
    Worker& worker = this_worker();
    task->native = state;
    task->pool = worker.pool;
    task->is_started = true;
    take_over(worker, task);
    state->object = task;
    return task;
}

Task* make_detached_task(Value code) {
    if (!has_made_tasks.load(std::memory_order_acquire)) {
        prepare_fibers();
        has_made_tasks = true;
    }
    Task* task = blank_task();
    task->code = code;
    task->world = latest_world();
    park(task);
    return task;
}

Task* make_task(Value code) {
    TaskState* state = current_task();
    Task* parent = task_of(state);
    Task* task = make_detached_task(code);
    task->scope = state->scope != nullptr ? state->scope : core.nothing;
    task->world = state->world;
    task->pool = parent->pool;
    gc::store(task, task->random_state, split_random_state(parent->random_state));
    return task;
}

JULIET_NATIVE(Value, juliet_seed_task_random_state, (DataType * type)) {
    Task* task = task_of(current_task());
    if (task->random_state != core.nothing) return task->random_state;
    Value state = gc::allocate(kRandomStateWords * sizeof(uint64_t), type);
    arc4random_buf(bytes_at(state), kRandomStateWords * sizeof(uint64_t));
    gc::store(task, task->random_state, state);
    return state;
}

bool is_only_task() { return !has_made_tasks.load(std::memory_order_relaxed) && adopted_thread_count() == 1; }

bool claim(Task* task, Wakeup wakeup) {
    RunState parked = RunState::Parked;
    if (!task->run_state.compare_exchange_strong(parked, RunState::Queued)) return false;
    gc::store(task, task->result, wakeup.value);
    task->result_is_exception = wakeup.is_exception;
    return true;
}

bool try_wake(Task* task, Wakeup wakeup) {
    if (!claim(task, wakeup)) return false;
    enqueue(task);
    return true;
}

void pin_if_sticky(Task* task) {
    Task* parent = task_of(current_task());
    if (!task->is_sticky || task->thread.load(std::memory_order_relaxed) != 0) return;
    // The two may share data without locks, so the parent must stay here too.
    parent->is_sticky = true;
    task->thread.store(this_worker().id, std::memory_order_relaxed);
}

bool schedule(Task* task) {
    pin_if_sticky(task);
    if (task->run_state.exchange(RunState::Queued) == RunState::Queued) return false;
    enqueue(task);
    return true;
}

__attribute__((noinline)) Wakeup suspend(Task* task, Task* successor) {
    task->suspended_frame = __builtin_frame_address(0);
    switch_from(this_worker(), task, successor);
    const Wakeup wakeup{std::exchange(task->result, core.nothing), std::exchange(task->result_is_exception, false)};
    task->suspended_frame = nullptr;
    task->run_state.store(RunState::Running, std::memory_order_release);
    return wakeup;
}

bool may_take_shortcut(Worker& worker, const Task* task) {
    return !task->is_sticky && task->pool == worker.pool && ++worker.shortcuts_taken % kShortcutsInARow != 0;
}

void serve_tasks(Worker& worker) {
    Fiber* fiber = start_fiber(worker);
    if (fiber == nullptr) fatal("there is no memory for the stack of a thread");
    jump(worker, &fiber->state, {.stack = current_task()});
    fatal("a thread came back to its own stack");
}

}  // namespace juliet::threading
