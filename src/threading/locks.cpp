// The insides of `SpinLock` and `ReentrantLock`. A task that holds either runs no finalizers.
#include "runtime/errors.h"
#include "runtime/finalizers.h"
#include "runtime/native.h"
#include "threading/spinning.h"
#include "threading/waiting.h"

namespace juliet::threading {
namespace {

// `Base.SpinLock`.
struct SpinLock : Object {
    std::atomic<int64_t> is_held;
};

// `Base.ReentrantLock`: the mutex of Drepper's "Futexes Are Tricky", with tasks for threads.
enum LockState : uint64_t { kFree, kHeld, kContended };
struct ReentrantLock : Object {
    WaitList waiters;
    std::atomic<uint64_t> state;
    Value holder;  // a task or `nothing`
    int64_t depth;

    [[nodiscard]] Value current_holder() const { return __atomic_load_n(&holder, __ATOMIC_RELAXED); }
};

constexpr int kSpinsBeforeParking = 24;

std::atomic<int64_t> conflicts = 0;

void allow_finalizers(TaskState* state) {
    if (state->finalizers_deferred > 0) --state->finalizers_deferred;
}

bool try_acquire(SpinLock* lock, TaskState* state) {
    if (lock->is_held.load(std::memory_order_relaxed) != 0 ||
        lock->is_held.exchange(1, std::memory_order_acquire) != 0) {
        return false;
    }
    ++state->finalizers_deferred;
    return true;
}

void become_holder(ReentrantLock* lock, Task* task) {
    gc::store(lock, lock->holder, task);
    lock->depth = 1;
    ++task->native->finalizers_deferred;
}

bool try_acquire(ReentrantLock* lock, Task* task) {
    if (lock->current_holder() == task) {
        ++lock->depth;
        return true;
    }
    uint64_t free = kFree;
    if (!lock->state.compare_exchange_strong(free, kHeld, std::memory_order_acquire)) return false;
    become_holder(lock, task);
    return true;
}

void wake_one(ReentrantLock* lock) {
    {
        const SpinGuard until_listed(lock->waiters.guard);
    }
    if (Task* waiter = claim_first(lock, lock->waiters, {core.nothing})) enqueue(waiter);
}

// If the task is woken with an exception, gives that and does not have the lock.
Value acquire(ReentrantLock* lock, Task* task) {
    Backoff backoff;
    for (int spin = 0; spin < kSpinsBeforeParking; ++spin, backoff.pause()) {
        if ((spin == 0 || lock->state.load(std::memory_order_relaxed) == kFree) && try_acquire(lock, task))
            return nullptr;
    }
    conflicts.fetch_add(1, std::memory_order_relaxed);
    for (;;) {
        {
            const SpinGuard guard(lock->waiters.guard);
            if (lock->state.exchange(kContended, std::memory_order_acq_rel) == kFree) break;
            enlist(lock, lock->waiters, task);
        }
        if (const Wakeup wakeup = wait_in(lock, lock->waiters, task); wakeup.is_exception) {
            wake_one(lock);  // in case it was this task's turn
            return wakeup.value;
        }
    }
    become_holder(lock, task);
    return nullptr;
}

void release(ReentrantLock* lock, Task* task) {
    __atomic_store_n(&lock->holder, core.nothing, __ATOMIC_RELAXED);
    lock->depth = 0;
    allow_finalizers(task->native);
    if (lock->state.exchange(kFree, std::memory_order_acq_rel) == kContended) wake_one(lock);
}

}  // namespace

JULIET_NATIVE(bool, juliet_spin_is_locked, (SpinLock * lock)) { return lock->is_held != 0; }
JULIET_NATIVE(bool, juliet_spin_trylock, (SpinLock * lock)) { return try_acquire(lock, current_task()); }

JULIET_NATIVE(void, juliet_spin_lock, (SpinLock * lock)) {
    TaskState* state = current_task();
    for (Backoff backoff; !try_acquire(lock, state); backoff.pause()) poll(state, true);
}

JULIET_NATIVE(void, juliet_spin_unlock, (SpinLock * lock)) {
    if (lock->is_held.load(std::memory_order_relaxed) == 0) throw_error("unlock count must match lock count");
    lock->is_held.store(0, std::memory_order_release);
    TaskState* state = current_task();
    allow_finalizers(state);
    run_due_finalizers(state);
}

JULIET_NATIVE(int64_t, juliet_lock_conflicts, ()) { return conflicts; }
JULIET_NATIVE(bool, juliet_is_locked, (ReentrantLock * lock)) { return lock->state != kFree; }
JULIET_NATIVE(bool, juliet_trylock, (ReentrantLock * lock)) { return try_acquire(lock, task_of(current_task())); }

JULIET_NATIVE(void, juliet_lock, (ReentrantLock * lock)) {
    if (Value exception = acquire(lock, task_of(current_task()))) throw_value(exception);
}

JULIET_NATIVE(void, juliet_unlock, (ReentrantLock * lock)) {
    TaskState* state = current_task();
    if (Value holder = lock->current_holder(); holder != state->object) {
        throw_error(holder == core.nothing ? "unlock count must match lock count" : "unlock from wrong thread");
    }
    if (--lock->depth > 0) return;
    release(lock, static_cast<Task*>(state->object));
    run_due_finalizers(state);
}

// Waits in `queue` without `lock`, which the task holds, and holds again however the wait ends.
JULIET_NATIVE(Value, juliet_queue_wait_unlocked, (WaitQueue * queue, ReentrantLock* lock, bool goes_first)) {
    Task* task = task_of(current_task());
    const int64_t depth = lock->depth;
    {
        const SpinGuard guard(queue->list.guard);
        enlist(queue, queue->list, task, goes_first);
    }
    release(lock, task);
    Wakeup wakeup = wait_in(queue, queue->list, task);
    while (Value exception = acquire(lock, task)) wakeup = {exception, true};
    lock->depth = depth;
    return wakeup.deliver();
}

}  // namespace juliet::threading
