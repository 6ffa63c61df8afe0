# Starting tasks from expressions, and waiting for groups of them.

export @async, @sync, waitany, waitall

# The variable through which a `@sync` block learns of the tasks that are started in its text.
const sync_varname = Symbol("#sync_group#")

struct TaskGroup
    members::Vector{Any}
    lock::SpinLock

    TaskGroup() = new(Any[], SpinLock())
end

put!(group::TaskGroup, @nospecialize(member)) = (@lock group.lock push!(group.members, member); member)
member_at(group::TaskGroup, i::Int) = @lock group.lock get(group.members, i, nothing)

# Members may add further members while they run.
function sync_end(group::TaskGroup)
    failures, i = Any[], 0
    while (member = member_at(group, i += 1)) !== nothing
        if member isa Task
            wait(member; throw = false)
            istaskfailed(member) && push!(failures, TaskFailedException(member))
        else
            try
                wait(member)
            catch e
                push!(failures, e)
            end
        end
    end
    isempty(failures) || throw(CompositeException(failures))
    return nothing
end

function sync_until_failure(group::TaskGroup)
    seen = 0
    while member_at(group, seen + 1) !== nothing
        members = @lock group.lock group.members[(seen + 1):end]
        seen += length(members)
        tasks = Task[member isa Task ? member : schedule(Task(() -> wait(member))) for member in members]
        wait_until_enough(istaskfailed, tasks)
        foreach(t -> istaskfailed(t) && wait(t), tasks)
    end
end

"`@sync block` evaluates `block`, then waits for each `@async` and `Threads.@spawn` in its text, and throws their failures."
macro sync(block)
    group = esc(sync_varname)
    return quote
        let $group = TaskGroup()
            local value = $(esc(block))
            sync_end($group)
            value
        end
    end
end

# Replaces each `$x` outside quotations with a new variable, and adds its assignment to `captures`.
function lift_interpolations(@nospecialize(ex), captures::Vector{Any}, depth::Int = 0)
    ex isa Expr || return ex
    if ex.head === :$ && depth == 0
        name = gensym()
        push!(captures, Expr(:(=), name, ex.args[1]))
        return name
    end
    ex.head === :macrocall && interpolates_for_itself(ex.args[1]) && return ex
    depth += (ex.head === :quote) - (ex.head === :$)
    return Expr(ex.head, Any[lift_interpolations(part, captures, depth) for part in ex.args]...)
end

function interpolates_for_itself(@nospecialize(name))
    isexpr(name, :., 2) && name.args[2] isa QuoteNode && (name = name.args[2].value)
    return name in (Symbol("@async"), Symbol("@spawn"), Symbol("@eval"), Symbol("@btime"), Symbol("@benchmark"))
end

# The code that makes a task of `expression`, tells any enclosing `@sync`, and calls `start(task, arguments...)`.
function task_launcher(@nospecialize(expression), source::LineNumberNode, start, arguments...)
    captures = Any[]
    body = task_body(lift_interpolations(expression, captures), source)
    group = esc(sync_varname)
    return Expr(:let, Expr(:block, map(esc, captures)...), quote
        local task = $Task($body)
        $(Expr(:islocal, group)) && $put!($group, task)
        $start(task, $(arguments...))
    end)
end

"""
    @async expression -> Task

Schedule a task that evaluates `expression` on the current thread. `\$x` stands for the value that `x` has now.
"""
macro async(expression)
    return task_launcher(expression, __source__, schedule)
end

macro sync_add(expression)
    return :($put!($(esc(sync_varname)), $(esc(expression))))
end

# Waits until `is_enough(task)` holds for a task that has ended, or all have.
function wait_until_enough(is_enough, tasks::Vector{Task})
    any(t -> istaskdone(t) && is_enough(t), tasks) && return
    ended = Channel{Task}(Inf)
    followers = Task[when_done(() -> put!(ended, t), t) for t in tasks]
    try
        for _ in tasks
            is_enough(take!(ended)) && break
        end
    finally
        foreach(cancel_when_done, followers, tasks)
    end
end

function wait_for_some(is_enough, group, throws::Bool)
    tasks = Task[t isa Task ? t : error("Expected an iterator of `Task` object") for t in group]
    wait_until_enough(is_enough, tasks)
    done, remaining = Task[], Task[]
    foreach(t -> push!(istaskdone(t) ? done : remaining, t), tasks)
    failures = Any[TaskFailedException(t) for t in done if istaskfailed(t)]
    throws && !isempty(failures) && throw(CompositeException(failures))
    return done, remaining
end

"`waitany(tasks; throw = true) -> (done, remaining)` waits until one of the tasks has ended."
waitany(tasks; throw::Bool = true) = wait_for_some(Returns(true), tasks, throw)

"`waitall(tasks; failfast = true, throw = true) -> (done, remaining)` waits until all have ended, or one has failed."
waitall(tasks; failfast::Bool = true, throw::Bool = true) = wait_for_some(t -> failfast && istaskfailed(t), tasks, throw)
