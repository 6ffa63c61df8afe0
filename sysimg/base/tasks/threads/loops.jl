# Parallel loops.

export @threads

# Calls `body(i)` for each thread `i` of the default pool.
function threading_run(body, static::Bool)
    tasks = ccall(:jl_threading_run, Any, (Any, Bool), body, static)
    tasks === nothing || throw_failures(tasks)
    return nothing
end

@noinline throw_failures(tasks::Core.SimpleVector) =
    throw(CompositeException(Any[TaskFailedException(t) for t in tasks if istaskfailed(t)]))

# The indices of `items` that part number `part` covers. Earlier parts take one more where the split is uneven.
function share_of(items, part::Int)
    size, extra = divrem(Int(length(items)), nthreads())
    start = firstindex(items) + (part - 1) * size + min(part - 1, extra)
    return start:(start + size - (part > extra))
end

# One iteration of a collection, from which several tasks take turns to draw.
mutable struct SharedIterator{I}
    const items::I
    const lock::ReentrantLock
    last::Any  # what `iterate` gave, or `missing` at first

    SharedIterator(items) = new{typeof(items)}(items, ReentrantLock(), missing)
end

Base.iterate(shared::SharedIterator, ::Nothing = nothing) = @lock shared.lock begin
    last = shared.last
    last === nothing && return nothing
    next = shared.last = last === missing ? iterate(shared.items) : iterate(shared.items, last[2])
    return next === nothing ? nothing : (next[1], nothing)
end

function parallel_loop(schedule::Symbol, variable, collection, body)
    if schedule === :greedy
        items = :(SharedIterator($collection))
        loop = :(for item in items; local $variable = item; $body; end)
    else
        items = collection
        loop = :(for i in share_of(items, part); local $variable = @inbounds items[i]; $body; end)
    end
    return :(let items = $items
        threading_run(part::Int -> $loop, $(schedule === :static))
    end)
end

"""
    Threads.@threads [schedule] for x in collection ... end

Run the iterations of a loop in parallel, and wait for them all. `:dynamic`, the default, gives each of `nthreads()` tasks an
equal run of them, and `:static` also pins each task to a thread. With `:greedy` the tasks draw one at a time from any iterator.
"""
macro threads(arguments...)
    1 <= length(arguments) <= 2 || throw(ArgumentError("wrong number of arguments in @threads"))
    schedule, loop = length(arguments) == 2 ? arguments : (QuoteNode(:dynamic), arguments[1])
    schedule isa QuoteNode && schedule.value in (:static, :dynamic, :greedy, :default) ||
        throw(ArgumentError("unsupported schedule argument in @threads"))
    isexpr(loop, :for) || throw(ArgumentError("@threads requires a `for` loop expression"))
    header, body = loop.args
    isexpr(header, :(=)) || throw(ArgumentError("nested outer loops are not currently supported by @threads"))
    return parallel_loop(schedule.value, esc(header.args[1]), esc(header.args[2]), esc(body))
end

"""
    Threads.foreach(f, channel; schedule = Threads.FairSchedule(), ntasks = Threads.threadpoolsize())

Call `f` on each value of a channel, with up to `ntasks` calls in parallel.
"""
function foreach end

abstract type AbstractSchedule end
struct StaticSchedule <: AbstractSchedule end
struct FairSchedule <: AbstractSchedule end

call_scheduled(f, item, ::StaticSchedule) = f(item)
call_scheduled(f, item, ::FairSchedule) = wait(@spawn f(item))

function foreach(f, channel::Channel; schedule::AbstractSchedule = FairSchedule(), ntasks::Integer = threadpoolsize())
    has_failed = Atomic{Bool}(false)
    @sync for _ in 1:ntasks
        @spawn try
            for item in channel
                call_scheduled(f, item, schedule)
                has_failed[] && break
            end
        catch
            has_failed[] = true
            rethrow()
        end
    end
    return nothing
end
