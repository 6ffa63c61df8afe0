# Sleeping and timers. A timer is only a deadline: it holds nothing of the system unless a task is waiting for it.

export sleep, Timer, timedwait

# Longer than any program runs, and far from overflowing.
const LONGEST_DELAY_SECONDS = 1.0e9

nanoseconds(seconds::Real) = ceil(UInt64, min(Float64(seconds), LONGEST_DELAY_SECONDS) * 1.0e9)

"`sleep(seconds)` blocks the current task for at least that long."
function sleep(seconds::Real)
    seconds >= 0 || throw(ArgumentError("cannot sleep for $seconds seconds"))
    return ccall(:juliet_sleep_until, Cvoid, (UInt64,), time_ns() + nanoseconds(seconds))
end

"""
    Timer([callback,] delay; interval = 0, spawn = nothing)

A timer that fires after `delay` seconds, and then every `interval` seconds if that is not 0, until it is closed.
Tasks can `wait` for it. `callback(timer)` runs each time in a task, which may use any thread if `spawn` is set.
"""
mutable struct Timer
    const timeout::Float64
    const interval::Float64
    const waiters::WaitQueue
    const lock::SpinLock
    deadline::UInt64  # of the next firing; 0 if there is none
    is_set::Bool  # it has fired, and no task has noticed

    function Timer(timeout::Real; interval::Real = 0.0)
        timeout >= 0 || throw(ArgumentError("timer cannot have negative timeout of $timeout seconds"))
        interval >= 0 || throw(ArgumentError("timer cannot have negative repeat interval of $interval seconds"))
        return new(timeout, interval, WaitQueue(), SpinLock(), time_ns() + nanoseconds(timeout), false)
    end
end

function Timer(callback::Function, timeout; spawn::Union{Bool,Nothing} = nothing, options...)
    timer = Timer(timeout; options...)
    task = @task try
        while await_firing(timer)
            callback(timer)
            isopen(timer) || break
        end
    catch e
        print(stderr, "Error in Timer:\n", sprint(showerror, e, catch_backtrace(); context = stderr), '\n')
    end
    task.sticky = spawn === nothing ? current_task().sticky : !spawn
    schedule(task)
    return timer
end

# Fires the timer if it is due. All who wait notice one firing, and firings that nobody noticed count as one.
function catch_up!(timer::Timer)
    now = time_ns()
    0 < timer.deadline <= now || return
    period = nanoseconds(timer.interval)
    timer.deadline = period == 0 ? 0 : now + period - (now - timer.deadline) % period
    timer.is_set = wake(timer.waiters, true) == 0
    return
end

# False if the timer is closed first.
function await_firing(timer::Timer)
    @lock timer.lock begin
        deadline = timer.deadline
        # A timer that is due gives other tasks their turn too.
        while !timer.is_set && deadline != 0 && timer.deadline == deadline
            outcome = wait_unlocked(timer.waiters, timer.lock, false, deadline)
            outcome isa Bool && return outcome
            catch_up!(timer)
        end
        timer.is_set && (timer.is_set = false; return true)
        return deadline != 0 && time_ns() >= deadline
    end
end

wait(timer::Timer) = await_firing(timer) ? nothing : throw(EOFError())

isopen(timer::Timer) = @lock timer.lock (timer.interval == 0 && catch_up!(timer); timer.deadline != 0)

function close(timer::Timer)
    @lock timer.lock begin
        timer.deadline = 0
        wake(timer.waiters, false)
    end
    return nothing
end

function show(io::IO, timer::Timer)
    print(io, "Timer (", isopen(timer) ? "open" : "closed", ", timeout: ", timer.timeout, " s")
    timer.interval > 0 && print(io, ", interval: ", timer.interval, " s")
    print(io, ')')
    print_address(io, timer)
end

"`timedwait(condition, timeout; pollint = 0.1)` polls `condition()`, and gives `:ok` or, in the end, `:timed_out`."
function timedwait(condition, timeout::Real; pollint::Real = 0.1)
    pollint >= 1.0e-3 || throw(ArgumentError("pollint must be ≥ 1 millisecond"))
    start = time_ns()
    condition() && return :ok
    while true
        sleep(pollint)
        condition() && return :ok
        time_ns() - start > 1.0e9 * timeout && return :timed_out
    end
end
