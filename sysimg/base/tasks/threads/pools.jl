# The pools of threads, and starting tasks in them.

export @spawn, threadid, nthreads, nthreadpools, threadpool
public maxthreadid, threadpoolsize, ngcthreads

"`threadid([task])`: the id of the current thread, from 1; or of a task's last thread, which is 0 if it has had none."
threadid() = Int(ccall(:juliet_thread_id, Int32, ()))
threadid(t::Task) = Int(t.tid)

"`Threads.maxthreadid()`: the highest id that a thread has."
maxthreadid() = Int(ccall(:juliet_thread_count, Int32, ()))

function pool_id(pool::Symbol)
    pool === :default && return 0x01
    pool === :interactive && return 0x00
    throw(ArgumentError("Unrecognized threadpool name `$pool`"))
end

"`Threads.threadpoolsize([pool = :default])`: the number of threads in a pool."
threadpoolsize(pool::Symbol = :default) =
    pool === :foreign ? error("Threadpool size of `:foreign` is indeterminant") :
    Int(ccall(:juliet_pool_size, UInt32, (UInt8,), pool_id(pool)))

"`nthreads([pool = :default])`: the number of threads in the pool `:default` or `:interactive`."
nthreads(pool::Symbol = :default) = threadpoolsize(pool)

"`nthreadpools()`: the number of thread pools."
nthreadpools() = 2

"`Threads.ngcthreads()`: the number of threads that mark in a collection."
ngcthreads() = Int(ccall(:juliet_gc_marker_count, UInt, ()))

"`threadpool([id or task])`: the pool of a thread or of a task, as `:default`, `:interactive` or `:foreign`."
function threadpool(id::Integer = threadid())
    1 <= id <= maxthreadid() || error("invalid tid")
    interactive = nthreads(:interactive)
    return id <= interactive ? :interactive : id <= interactive + nthreads() ? :default : :foreign
end
threadpool(t::Task) = POOL_NAMES[t.pool + 1]

threadpooltids(pool::Symbol) = collect((1:nthreads(pool)) .+ (pool === :default ? nthreads(:interactive) : 0))

function spawn(t::Task, pool::Symbol)
    id = pool === :samepool ? current_task().pool : pool_id(pool)
    ccall(:juliet_task_spawn, Cvoid, (Any, UInt8), t, id)
    return t
end

"""
    Threads.@spawn [pool] expression -> Task

Schedule a task that evaluates `expression` on any thread of the pool `:default`, `:interactive` or `:samepool`.
`\$x` stands for the value that `x` has now.
"""
macro spawn(expression)
    return task_launcher(expression, __source__, spawn, QuoteNode(:default))
end
macro spawn(pool, expression)
    pool isa QuoteNode && !(pool.value in (:default, :interactive, :samepool)) &&
        throw(ArgumentError("unsupported threadpool in @spawn: $(pool.value)"))
    return task_launcher(expression, __source__, spawn, esc(pool))
end
