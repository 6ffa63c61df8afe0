# Locks and wait queues. Streams need them, so this file is loaded before the rest of its area.
# The runtime knows the layouts of `WaitQueue`, `SpinLock` and `ReentrantLock`: see `src/threading/locks.cpp`.

export ReentrantLock, lock, unlock, trylock, islocked, @lock, @lock_conflicts, Lockable, current_task
public AbstractLock, @lock_nofail

"`current_task()`: the task that is running this code."
current_task() = ccall(:juliet_current_task, Any, ())::Task

# Whether the program has yet to make a task, so that nothing can run beside the caller.
is_only_task() = ccall(:juliet_is_only_task, Bool, ())

# Tasks that wait for something, oldest first.
mutable struct WaitQueue
    first::Union{Task,Nothing}
    last::Union{Task,Nothing}
    guard::UInt64

    WaitQueue() = new(nothing, nothing, 0)
end

isempty(queue::WaitQueue) = queue.first === nothing

# Wakes the first task or all of them, and returns how many.
wake(queue::WaitQueue, @nospecialize(value = nothing), all::Bool = true, error::Bool = false) =
    isempty(queue) ? 0 : ccall(:juliet_queue_notify, Int, (Any, Any, Bool, Bool), queue, value, all, error)

# Waits in `queue` without the lock `l`, which is held before and after. A `deadline` from `time_ns` ends the wait too.
function wait_unlocked(queue::WaitQueue, l, first::Bool = false, deadline::UInt64 = UInt64(0))
    ccall(:juliet_queue_enter, Cvoid, (Any, Bool), queue, first)
    unlock(l)
    try
        return ccall(:juliet_queue_wait, Any, (Any, UInt64), queue, deadline)
    finally
        lock(l)
    end
end

"`AbstractLock`: the supertype of locks, which define `lock`, `trylock`, `unlock` and `islocked`."
abstract type AbstractLock end

"`lock(l)` waits for the lock `l` and takes it. `lock(f, l)` calls `f()` while holding it."
function lock(f, l::AbstractLock)
    lock(l)
    try
        return f()
    finally
        unlock(l)
    end
end

"`trylock(l)` takes the lock `l` if it can at once, and says whether it did. `trylock(f, l)` gives `f()` or `false`."
function trylock(f, l::AbstractLock)
    trylock(l) || return false
    try
        return f()
    finally
        unlock(l)
    end
end

"`@lock l expression` evaluates `expression` while holding the lock `l`."
macro lock(l, expression)
    return quote
        local held = $(esc(l))
        lock(held)
        try
            $(esc(expression))
        finally
            unlock(held)
        end
    end
end

"`Base.@lock_nofail l expression` is `@lock` for an `expression` that cannot throw."
macro lock_nofail(l, expression)
    return quote
        local held = $(esc(l))
        lock(held)
        local value = $(esc(expression))
        unlock(held)
        value
    end
end

throw_not_locked() = throw(ConcurrencyViolationError("lock must be held"))

"`Threads.SpinLock()`: a lock that keeps its thread busy while it waits, for very short sections. It is not reentrant."
mutable struct SpinLock <: AbstractLock
    owned::Int

    SpinLock() = new(0)
end

lock(l::SpinLock) = ccall(:juliet_spin_lock, Cvoid, (Any,), l)
trylock(l::SpinLock) = ccall(:juliet_spin_trylock, Bool, (Any,), l)
"`unlock(l)` releases the lock `l`, once for each time that it was taken."
unlock(l::SpinLock) = ccall(:juliet_spin_unlock, Cvoid, (Any,), l)
"`islocked(l)`: whether any task holds the lock `l` at this moment."
islocked(l::SpinLock) = ccall(:juliet_spin_is_locked, Bool, (Any,), l)
assert_havelock(l::AbstractLock) = islocked(l) ? nothing : throw_not_locked()

"`ReentrantLock()`: a lock that blocks only the task that waits for it, and that its holder may take again."
mutable struct ReentrantLock <: AbstractLock
    first_waiter::Union{Task,Nothing}
    last_waiter::Union{Task,Nothing}
    guard::UInt64
    state::UInt64
    locked_by::Union{Task,Nothing}
    reentrancy_cnt::Int

    ReentrantLock() = new(nothing, nothing, 0, 0, nothing, 0)
end

lock(l::ReentrantLock) = ccall(:juliet_lock, Cvoid, (Any,), l)
trylock(l::ReentrantLock) = ccall(:juliet_trylock, Bool, (Any,), l)
unlock(l::ReentrantLock) = ccall(:juliet_unlock, Cvoid, (Any,), l)
islocked(l::ReentrantLock) = ccall(:juliet_is_locked, Bool, (Any,), l)
assert_havelock(l::ReentrantLock) = l.locked_by === current_task() ? nothing : throw_not_locked()

wait_unlocked(queue::WaitQueue, l::ReentrantLock, first::Bool = false) =
    ccall(:juliet_queue_wait_unlocked, Any, (Any, Any, Bool), queue, l, first)

lock_conflicts() = ccall(:juliet_lock_conflicts, Int, ())

"`@lock_conflicts expression`: how often any task had to wait for a `ReentrantLock` while `expression` was evaluated."
macro lock_conflicts(expression)
    return :(local before = lock_conflicts(); $(esc(expression)); lock_conflicts() - before)
end

"`Lockable(value[, lock])` pairs a value with the lock that guards it. `x[]` gives the value while that is held."
struct Lockable{T,L<:AbstractLock}
    value::T
    lock::L
end
Lockable(value) = Lockable(value, ReentrantLock())

getindex(x::Lockable) = (assert_havelock(x.lock); x.value)
lock(f, x::Lockable) = lock(() -> f(x.value), x.lock)
lock(x::Lockable) = lock(x.lock)
trylock(x::Lockable) = trylock(x.lock)
unlock(x::Lockable) = unlock(x.lock)
islocked(x::Lockable) = islocked(x.lock)

# These block only the task. They may return early, so the caller tries its operation again.
wait_readable(descriptor::Cint) = ccall(:juliet_await_descriptor, Cvoid, (Cint, Bool), descriptor, false)
wait_writable(descriptor::Cint) = ccall(:juliet_await_descriptor, Cvoid, (Cint, Bool), descriptor, true)
# Ends those waits, before the descriptor is closed.
wake_descriptor(descriptor::Cint) = ccall(:juliet_wake_descriptor, Cvoid, (Cint,), descriptor)

# A copy starts unlocked.
deepcopy_internal(l::ReentrantLock, copies::IdDict) = get!(ReentrantLock, copies, l)
