# Making, scheduling and waiting for tasks.

export @task, schedule, yield, yieldto, wait, fetch, istaskdone, istaskstarted, istaskfailed, task_local_storage

# As `Outcome` and `PoolId` in `src/runtime/task_object.h`.
const TASK_UNFINISHED, TASK_DONE, TASK_FAILED = 0x00, 0x01, 0x02
const POOL_NAMES = (:interactive, :default, :foreign)

"`Task(f)`: a task that will call `f()` once it is scheduled."
Task(@nospecialize(f), reserved_stack::Int = 0) = ccall(:juliet_task_new, Any, (Any,), f)::Task

"`@task expression`: a task that will evaluate `expression` once it is scheduled."
macro task(expression)
    return :(Task($(task_body(expression, __source__))))
end

task_body(@nospecialize(expression), source::LineNumberNode) = esc(Expr(:->, Expr(:tuple), Expr(:block, source, expression)))

task_outcome(t::Task) = ccall(:juliet_task_outcome, UInt8, (Any,), t)

"`istaskdone(t)`: whether the task has returned or failed."
istaskdone(t::Task) = task_outcome(t) != TASK_UNFINISHED
"`istaskfailed(t)`: whether the task has ended with an exception."
istaskfailed(t::Task) = task_outcome(t) == TASK_FAILED
"`istaskstarted(t)`: whether the task has begun to run."
istaskstarted(t::Task) = ccall(:juliet_task_is_started, Bool, (Any,), t)
task_result(t::Task) = getfield(t, :result)

task_state(t::Task) = (:runnable, :done, :failed)[task_outcome(t) + 1]

@inline function getproperty(t::Task, name::Symbol)
    name === :state && return task_state(t)
    name === :exception && return istaskfailed(t) ? task_result(t) : nothing
    name === :backtrace && return istaskfailed(t) ? current_exceptions(t)[end].backtrace : nothing
    return getfield(t, name)
end

# The runtime relies on the other fields.
@inline function setproperty!(t::Task, name::Symbol, @nospecialize(value))
    name in (:sticky, :storage, :code) || error("setting field `", name, "` of a Task is disallowed")
    return setfield!(t, name, convert(fieldtype(Task, name), value))
end

"""
    schedule(t::Task[, value]; error = false) -> t

Let the task run when a thread is free for it. If it is blocked, its `wait` returns `value`, or throws it if `error`.
"""
schedule(t::Task) = (ccall(:juliet_task_schedule, Cvoid, (Any,), t); t)
function schedule(t::Task, @nospecialize(value); error::Bool = false)
    ccall(:juliet_task_schedule_with, Cvoid, (Any, Any, Bool), t, value, error)
    return t
end

switch_to(t::Task, @nospecialize(value), error::Bool, comes_back::Bool) =
    ccall(:juliet_task_switch, Any, (Any, Any, Bool, Bool), t, value, error, comes_back)

"`yield()` lets other tasks run. `yield(t[, value])` schedules `t` to run first."
yield() = ccall(:juliet_task_yield, Any, ())
function yield(t::Task, @nospecialize(value = nothing))
    t === current_task() && throw(ConcurrencyViolationError("Cannot yield to currently running task!"))
    return switch_to(t, value, false, true)
end

"`yieldto(t[, value])` switches to the task `t`. The current one runs again only when something switches back."
function yieldto(t::Task, @nospecialize(value = nothing))
    istaskfailed(t) && throw(task_result(t))
    return istaskdone(t) ? value : switch_to(t, value, false, false)
end
throwto(t::Task, @nospecialize(exception)) = switch_to(t, exception, true, false)

"`wait(x)` blocks the task until `x` has happened. `wait()` blocks until another task schedules this one."
wait() = ccall(:juliet_task_wait, Any, ())

function _wait(t::Task)
    t === current_task() && throw(ConcurrencyViolationError("deadlock detected: cannot wait on current task"))
    return ccall(:juliet_task_join, Cvoid, (Any,), t)
end

function wait(t::Task; throw::Bool = true)
    istaskdone(t) || _wait(t)
    throw && istaskfailed(t) && Core.throw(TaskFailedException(t))
    return nothing
end

"`fetch(t)` waits for a task and gives its result. Most other values are given back as they are."
fetch(t::Task) = (wait(t); task_result(t))
fetch(@nospecialize(x)) = x

# A task that calls `f()` on any thread once `t` has ended.
function when_done(@nospecialize(f), t::Task)
    follower = Task(f)
    follower.sticky = false
    ccall(:juliet_task_follow, Cvoid, (Any, Any), t, follower)
    return follower
end
cancel_when_done(follower::Task, t::Task) = ccall(:juliet_task_unfollow, Cvoid, (Any, Any), t, follower)

"""
    task_local_storage([key[, value]])
    task_local_storage(f, key, value)

The current task's own dictionary, an entry of it, or a change to one. With `f`, the change lasts while `f()` runs.
"""
task_local_storage() = get_task_tls(current_task())
task_local_storage(key) = task_local_storage()[key]
task_local_storage(key, value) = task_local_storage()[key] = value

function task_local_storage(f::Function, key, value)
    storage = task_local_storage()
    previous = haskey(storage, key) ? Some(storage[key]) : nothing
    storage[key] = value
    try
        return f()
    finally
        previous === nothing ? delete!(storage, key) : (storage[key] = something(previous))
    end
end

function get_task_tls(t::Task)
    t.storage === nothing && (t.storage = IdDict{Any,Any}())
    return t.storage::IdDict{Any,Any}
end

print_address(io::IO, x) = print(io, " @0x", string(UInt(pointer_from_objref(x)); base = 16, pad = 16))

function show(io::IO, t::Task)
    print(io, "Task (", task_state(t), istaskstarted(t) && !istaskdone(t) ? ", started" : "", ')')
    print_address(io, t)
end

function show(io::IO, ::MIME"text/plain", t::Task)
    show(io, t)
    istaskfailed(t) && (println(io); show_task_exception(io, t; indent = false))
    return nothing
end
