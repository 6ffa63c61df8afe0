# How the failure of a task reaches those who wait for it.

export TaskFailedException, CompositeException, CapturedException, errormonitor

"`TaskFailedException`: what waiting for a failed task throws. Its field `task` is that task."
struct TaskFailedException <: Exception
    task::Task
end

"`CompositeException`: several exceptions at once, as `@sync` throws them. It is a collection of them."
struct CompositeException <: Exception
    exceptions::Vector{Any}
end
CompositeException() = CompositeException(Any[])

length(e::CompositeException) = length(e.exceptions)
isempty(e::CompositeException) = isempty(e.exceptions)
iterate(e::CompositeException, state...) = iterate(e.exceptions, state...)
eltype(::Type{CompositeException}) = Any
push!(e::CompositeException, exception) = push!(e.exceptions, exception)
pushfirst!(e::CompositeException, exception) = pushfirst!(e.exceptions, exception)

"`CapturedException(e, backtrace)`: an exception together with the place where it was thrown."
struct CapturedException <: Exception
    ex::Any
    processed_bt::AbstractVector
end
capture_exception(@nospecialize(e), trace) = CapturedException(e, trace)

# Thrown in the main task when no task can ever run again.
struct DeadlockError <: Exception
    blocked::SimpleVector  # each task, followed by its backtrace
end

function current_exceptions(t::Task; backtrace::Bool = true)
    t === current_task() && return current_exceptions(; backtrace)
    istaskdone(t) || error("Inspecting the exception stack of a task which might be running concurrently isn't allowed.")
    records = getfield(t, :exceptions)
    return exception_stack(records isa SimpleVector ? records : svec(), backtrace)
end

function show_task_exception(io::IO, t::Task; indent::Bool = true)
    exceptions = current_exceptions(t)
    text = isempty(exceptions) ? sprint(showerror, task_result(t); context = io) :
           sprint(show_exception_stack, exceptions; context = io)
    print(io, indent ? replace(text, '\n' => "\n    ") : text)
end

function showerror(io::IO, e::TaskFailedException, trace = nothing; backtrace::Bool = true)
    print(io, "TaskFailedException")
    backtrace && trace !== nothing && show_backtrace(io, trace)
    printstyled(io, "\n\n    nested task error: "; color = error_color())
    show_task_exception(io, e.task)
end

function showerror(io::IO, e::CompositeException)
    isempty(e) && return print(io, "CompositeException()\n")
    showerror(io, e.exceptions[1])
    others = length(e) - 1
    others > 0 && print(io, "\n\n...and ", others, " more exception", others > 1 ? "s" : "", ".\n")
    return nothing
end

showerror(io::IO, e::CapturedException) = showerror(io, e.ex, e.processed_bt)

const MOST_DEADLOCK_PLACES = 10

# Tasks that wait at the same place are shown once.
function showerror(io::IO, e::DeadlockError)
    print(io, "deadlock: every task is blocked, and nothing can wake one")
    places, counts = String[], Dict{String,Int}()
    for i in 2:2:length(e.blocked)
        place = sprint(show_backtrace, Backtrace(e.blocked[i]); context = io)
        i == 2 && (print(io, "\n\nThe main task waits at", place); continue)
        (counts[place] = get(counts, place, 0) + 1) == 1 && push!(places, place)
    end
    for place in first(places, MOST_DEADLOCK_PLACES)
        print(io, "\n\n", counts[place] == 1 ? "Another task waits" : "$(counts[place]) other tasks wait", " at", place)
    end
    length(places) > MOST_DEADLOCK_PLACES &&
        print(io, "\n\n...and tasks at ", length(places) - MOST_DEADLOCK_PLACES, " more places")
    return nothing
end
showerror(io::IO, e::DeadlockError, trace; backtrace::Bool = true) = showerror(io, e)
show(io::IO, e::DeadlockError) = print(io, "Base.DeadlockError(", length(e.blocked) ÷ 2, " blocked tasks)")

"`errormonitor(t)` has the task's exception printed to `stderr` if it fails, and returns `t`."
function errormonitor(t::Task)
    when_done(t) do
        istaskfailed(t) || return
        @lock stderr begin
            printstyled(stderr, "Unhandled Task "; bold = true, color = error_color())
            invokelatest(display_error, stderr, current_exceptions(t))
        end
    end
    return t
end
