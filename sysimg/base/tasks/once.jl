# Values that are computed on first use: once in a process, in a thread or in a task.

export OncePerProcess, OncePerThread, OncePerTask

# The result of one run of an initializer. `epoch` tells this process's from one that a system image has kept.
struct Initialized
    epoch::Int
    result::Union{Some{Any},Nothing}  # `nothing` if it failed
end

mutable struct OnceCell
    @atomic state::Union{Initialized,Nothing}
    const lock::ReentrantLock

    OnceCell() = new(nothing, ReentrantLock())
end

is_current(state) = state !== nothing && state.epoch == PROCESS_EPOCH[]

function initialize_once(cell::OnceCell, initializer, ::Type{T}, kind::String) where {T}
    is_current(@atomic :acquire cell.state) || @lock cell.lock if !is_current(@atomic cell.state)
        result = nothing
        try
            result = Some{Any}(convert(T, initializer()))
        finally
            @atomic cell.state = Initialized(PROCESS_EPOCH[], result)
        end
    end
    result = ((@atomic :acquire cell.state)::Initialized).result
    return result === nothing ? error(kind, " initializer failed previously") : something(result)::T
end

"`OncePerProcess{T}(f)`: a function that calls `f()` the first time, and then always gives that `T`."
struct OncePerProcess{T,F} <: Function
    initializer::F
    cell::OnceCell

    OncePerProcess{T,F}(initializer::F) where {T,F} = new{T,F}(initializer, OnceCell())
end
(once::OncePerProcess{T})() where {T} = initialize_once(once.cell, once.initializer, T, "OncePerProcess")

"`OncePerThread{T}(f)`: a function that calls `f()` once for each thread. Indexing by a thread's id gives its value."
mutable struct OncePerThread{T,F} <: Function
    const initializer::F
    const lock::SpinLock
    @atomic cells::Vector{OnceCell}  # replaced, never changed

    OncePerThread{T,F}(initializer::F) where {T,F} = new{T,F}(initializer, SpinLock(), OnceCell[])
end
(once::OncePerThread)() = once[Threads.threadid()]

function getindex(once::OncePerThread{T}, id::Integer) where {T}
    if !(1 <= id <= length(@atomic :acquire once.cells))
        count = Threads.maxthreadid()
        1 <= id <= count || throw(ArgumentError("thread id outside of allocated range"))
        @lock once.lock @atomic once.cells = [once.cells; OnceCell[OnceCell() for _ in (length(once.cells) + 1):count]]
    end
    return initialize_once((@atomic :acquire once.cells)[id], once.initializer, T, "OncePerThread")
end

"`OncePerTask{T}(f)`: a function that calls `f()` once for each task."
mutable struct OncePerTask{T,F} <: Function
    const initializer::F

    OncePerTask{T,F}(initializer::F) where {T,F} = new{T,F}(initializer)
end
(once::OncePerTask{T})() where {T} = get!(() -> convert(T, once.initializer()), task_local_storage(), once)::T

for Once in (:OncePerProcess, :OncePerThread, :OncePerTask)
    @eval $Once{T}(initializer) where {T} = $Once{T,Typeof(initializer)}(initializer)
    @eval $Once(initializer) = $Once{promote_op(initializer)}(initializer)
end
