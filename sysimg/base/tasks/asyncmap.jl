# Mapping a function with several tasks of one thread.

export asyncmap, asyncmap!

const DEFAULT_ASYNCMAP_TASKS = 100

function task_limit(ntasks)
    ntasks isa Function && return () -> Int(ntasks())
    ntasks isa Integer && ntasks >= 0 ||
        throw(ArgumentError("ntasks must be specified as a positive integer or a 0-arg function. ntasks=$ntasks"))
    return Returns(ntasks == 0 ? DEFAULT_ASYNCMAP_TASKS : Int(ntasks))
end

# Calls `work(job)` for each job, in at most `limit()` tasks at once. The first failure ends it.
function run_concurrently(work, jobs, limit)
    pending, workers, failure = Iterators.Stateful(jobs), Task[], RefValue{Any}(nothing)
    function serve()
        try
            while failure[] === nothing && !isempty(pending)
                job = popfirst!(pending)
                !isempty(pending) && length(workers) < limit() && push!(workers, schedule(Task(serve)))
                work(job)
            end
        catch e
            failure[] === nothing && (failure[] = capture_exception(e, catch_backtrace()))
        end
    end
    push!(workers, schedule(Task(serve)))
    foreach(wait, workers)
    failure[] === nothing || throw(failure[])
    return nothing
end

# A job is a cell that holds the arguments of a call, and is given its result.
function run_jobs(f, jobs, ntasks, batch_size)
    limit = task_limit(ntasks)
    batch_size === nothing && return run_concurrently(job -> job[] = f(job[]...), jobs, limit)
    batch_size isa Integer && batch_size > 0 ||
        throw(ArgumentError("batch_size must be specified as a positive integer. batch_size=$batch_size"))
    run_concurrently(Iterators.partition(jobs, batch_size), limit) do batch
        foreach(setindex!, batch, f(map(getindex, batch)))
    end
end

make_job(arguments...) = RefValue{Any}(arguments)

"""
    asyncmap(f, collections...; ntasks = 0, batch_size = nothing)

Like `map`, with the calls made by up to `ntasks` tasks at once (100 by default). With `batch_size`, `f` takes a vector
of argument tuples and gives a vector of results.
"""
function asyncmap(f, collections...; ntasks = 0, batch_size = nothing)
    jobs = map(make_job, collections...)
    run_jobs(f, jobs, ntasks, batch_size)
    return map(getindex, jobs)
end
asyncmap(f, s::AbstractString; options...) = String(Vector{Char}(asyncmap(f, collect(s); options...)))
asyncmap(f, bits::BitArray; options...) = BitArray(asyncmap(f, Array(bits); options...))

"`asyncmap!(f, results, collections...; ntasks = 0, batch_size = nothing)`: `asyncmap` into `results`."
function asyncmap!(f, results, collection, others...; ntasks = 0, batch_size = nothing)
    jobs = RefValue{Any}[RefValue{Any}(arguments) for arguments in zip(collection, others...)]
    run_jobs(f, jobs, ntasks, batch_size)
    for (i, job) in enumerate(jobs)
        results[i] = job[]
    end
    return results
end
