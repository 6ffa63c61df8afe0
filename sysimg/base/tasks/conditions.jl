# Conditions, events and semaphores.

export Condition, notify
public Event, Semaphore, acquire, release

# The lock of a `Condition`, which is for the tasks of one thread.
struct AlwaysLockedST <: AbstractLock end
lock(::AlwaysLockedST) = nothing
unlock(::AlwaysLockedST) = nothing
trylock(::AlwaysLockedST) = true
islocked(::AlwaysLockedST) = true

struct GenericCondition{L<:AbstractLock}
    waitq::WaitQueue
    lock::L

    GenericCondition{L}(l::L = L()) where {L<:AbstractLock} = new{L}(WaitQueue(), l)
end
GenericCondition(l::AbstractLock) = GenericCondition{typeof(l)}(l)

"`Condition()`: something that tasks of one thread `wait` for until it is notified. See also `Threads.Condition`."
const Condition = GenericCondition{AlwaysLockedST}
const ThreadSynchronizer = GenericCondition{SpinLock}

lock(c::GenericCondition) = lock(c.lock)
unlock(c::GenericCondition) = unlock(c.lock)
trylock(c::GenericCondition) = trylock(c.lock)
islocked(c::GenericCondition) = islocked(c.lock)
lock(f, c::GenericCondition) = lock(f, c.lock)
assert_havelock(c::GenericCondition) = assert_havelock(c.lock)
isempty(c::GenericCondition) = isempty(c.waitq)

function wait(c::GenericCondition; first::Bool = false)
    assert_havelock(c)
    return wait_unlocked(c.waitq, c.lock, first)
end

"""
    notify(condition[, value]; all = true, error = false) -> count

Wake all the tasks that wait for `condition`, or only the first. Their `wait` returns `value`, or throws it if `error`.
"""
notify(c::GenericCondition, @nospecialize(value = nothing); all::Bool = true, error::Bool = false) =
    notify(c, value, all, error)
notify(c::GenericCondition, @nospecialize(value), all::Bool, error::Bool) =
    (assert_havelock(c); wake(c.waitq, value, all, error))
notify_error(c::GenericCondition, exception) = notify(c, exception, true, true)

show(io::IO, ::Condition) = print(io, "Condition()")
show(io::IO, c::GenericCondition) = print(io, GenericCondition, '(', c.lock, ')')
show(io::IO, ::ReentrantLock) = print(io, "ReentrantLock()")

function show(io::IO, ::MIME"text/plain", l::ReentrantLock)
    holder = l.locked_by
    show(io, l)
    holder === nothing && return print(io, " (unlocked)")
    print(io, " (locked by ", holder === current_task() ? "current " : "", holder, ')')
end

"""
    Event([autoreset = false])

A flag that tasks `wait` for. `notify` sets it and `reset` clears it. With `autoreset`, each `notify` lets one `wait` pass.
"""
mutable struct Event
    const notify::GenericCondition{ReentrantLock}
    const autoreset::Bool
    @atomic set::Bool

    Event(autoreset::Bool = false) = new(GenericCondition{ReentrantLock}(), autoreset, false)
end

is_passable(e::Event) = e.autoreset ? (@atomicswap e.set = false) : (@atomic e.set)

function wait(e::Event)
    is_passable(e) || @lock e.notify is_passable(e) || wait(e.notify)
    return nothing
end

function notify(e::Event)
    @lock e.notify if !e.autoreset
        @atomic e.set = true
        notify(e.notify)
    elseif notify(e.notify; all = false) == 0
        @atomic e.set = true
    end
    return nothing
end

reset(e::Event) = (@atomic e.set = false; nothing)

"`Base.Semaphore(n)`: `n` permits, which tasks `acquire` and `release`."
mutable struct Semaphore
    const sem_size::Int
    curr_cnt::Int
    const cond_wait::GenericCondition{ReentrantLock}

    Semaphore(size::Integer) =
        size > 0 ? new(size, 0, GenericCondition{ReentrantLock}()) : throw(ArgumentError("Semaphore size must be > 0"))
end

"`Base.acquire([f,] semaphore)` waits for a permit and takes it; with `f`, only while `f()` runs."
function acquire(s::Semaphore)
    @lock s.cond_wait begin
        while s.curr_cnt >= s.sem_size
            wait(s.cond_wait)
        end
        s.curr_cnt += 1
    end
    return nothing
end

function acquire(f, s::Semaphore)
    acquire(s)
    try
        return f()
    finally
        release(s)
    end
end

"`Base.release(semaphore)` gives a permit back."
function release(s::Semaphore)
    @lock s.cond_wait begin
        s.curr_cnt > 0 || error("release count must match acquire count")
        s.curr_cnt -= 1
        notify(s.cond_wait; all = false)
    end
    return nothing
end
