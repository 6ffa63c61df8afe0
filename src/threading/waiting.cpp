// Wait lists, and the natives of `Base.WaitQueue`.
#include "threading/waiting.h"

#include "runtime/native.h"
#include "threading/event_loop.h"
#include "threading/spinning.h"

namespace juliet::threading {
namespace {

// Enough for the library to get from entering a queue to waiting in it.
constexpr size_t kStackToStartWaiting = size_t{8} << 10;

void remove_after(Value owner, WaitList& list, Value previous, Task* task) {
    if (previous == core.nothing) {
        gc::store(owner, list.first, task->next);
    } else {
        gc::store(previous, static_cast<Task*>(previous)->next, task->next);
    }
    if (list.last == task) gc::store(owner, list.last, previous);
    task->next = core.nothing;
    task->is_listed.store(false, std::memory_order_release);
}

// False if `awaited` has ended already.
bool enlist_for_end(Task* awaited, Task* waiter) {
    const SpinGuard guard(awaited->waiters.guard);
    if (awaited->outcome.load(std::memory_order_relaxed) != Outcome::Unfinished) return false;
    enlist(awaited, awaited->waiters, waiter);
    return true;
}

}  // namespace

void enlist(Value owner, WaitList& list, Task* task, bool goes_first) {
    park(task);
    task->is_listed.store(true, std::memory_order_relaxed);
    if (list.first == core.nothing) {
        gc::store(owner, list.first, task);
        gc::store(owner, list.last, task);
    } else if (goes_first) {
        gc::store(task, task->next, list.first);
        gc::store(owner, list.first, task);
    } else {
        gc::store(list.last, static_cast<Task*>(list.last)->next, task);
        gc::store(owner, list.last, task);
    }
}

void unlist(Value owner, WaitList& list, Task* task) {
    if (!task->is_listed.load(std::memory_order_acquire)) return;
    const SpinGuard guard(list.guard);
    Value previous = core.nothing;
    for (Value each = list.first; each != core.nothing; previous = each, each = static_cast<Task*>(each)->next) {
        if (each == task) return remove_after(owner, list, previous, task);
    }
}

Task* claim_first(Value owner, WaitList& list, Wakeup wakeup) {
    if (__atomic_load_n(&list.first, __ATOMIC_ACQUIRE) == core.nothing) return nullptr;
    const SpinGuard guard(list.guard);
    while (list.first != core.nothing) {
        // Claiming comes first: a task that finds itself unlisted may already be waiting for something else.
        auto* task = static_cast<Task*>(list.first);
        const bool is_claimed = claim(task, wakeup);
        remove_after(owner, list, core.nothing, task);
        if (is_claimed) return task;
    }
    return nullptr;
}

Wakeup wait_in(Value owner, WaitList& list, Task* task, Task* successor) {
    const Wakeup wakeup = suspend(task, successor);
    unlist(owner, list, task);
    return wakeup;
}

void join(Task* awaited) {
    Task* task = task_of(current_task());
    while (awaited->outcome.load(std::memory_order_acquire) == Outcome::Unfinished && enlist_for_end(awaited, task)) {
        Worker& worker = this_worker();
        const bool runs_it_here = (!task->is_sticky || pool_size(worker.pool) > 1) &&
                                  may_take_shortcut(worker, awaited) && withdraw(worker, awaited);
        wait_in(awaited, awaited->waiters, task, runs_it_here ? awaited : nullptr).deliver();
    }
}

JULIET_NATIVE(void, juliet_task_join, (Task * awaited)) { join(awaited); }

// Has `follower`, which is new, start when `awaited` ends.
JULIET_NATIVE(void, juliet_task_follow, (Task * awaited, Task* follower)) {
    pin_if_sticky(follower);
    if (!enlist_for_end(awaited, follower)) try_wake(follower, {core.nothing});
}

JULIET_NATIVE(void, juliet_task_unfollow, (Task * awaited, Task* follower)) {
    unlist(awaited, awaited->waiters, follower);
}

// Between this and `juliet_queue_wait` the caller releases its lock, and must not block.
JULIET_NATIVE(void, juliet_queue_enter, (WaitQueue * queue, bool goes_first)) {
    TaskState* state = current_task();
    poll(state, true, kStackToStartWaiting);
    Task* task = task_of(state);
    ++state->finalizers_deferred;
    const SpinGuard guard(queue->list.guard);
    enlist(queue, queue->list, task, goes_first);
}

// Gives the value of the notification, or `nothing` at the deadline if that is not 0.
JULIET_NATIVE(Value, juliet_queue_wait, (WaitQueue * queue, uint64_t deadline)) {
    Task* task = task_of(current_task());
    --task->native->finalizers_deferred;
    Watch* alarm = deadline != 0 ? watch_clock(task, deadline) : nullptr;
    const Wakeup wakeup = wait_in(queue, queue->list, task);
    if (alarm != nullptr) end_watch(alarm);
    return wakeup.deliver();
}

JULIET_NATIVE(int64_t, juliet_queue_notify, (WaitQueue * queue, Value value, bool all, bool is_exception)) {
    int64_t count = 0;
    while (Task* task = claim_first(queue, queue->list, {value, is_exception})) {
        enqueue(task);
        ++count;
        if (!all) break;
    }
    return count;
}

}  // namespace juliet::threading
