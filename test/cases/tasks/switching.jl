# The order in which cooperative tasks run, and the values that switches carry.
main = current_task()
counter = Task(() -> (for i in 1:3; println("got ", yieldto(main, i)); end))
println([yieldto(counter, s) for s in ("a", "b", "c")])

sleeper = @async println("woken with ", wait())
yield()
schedule(sleeper, :value)
wait(sleeper)

# An exception takes a task out of whatever it waits for.
channel, guard, event = Channel{Int}(1), ReentrantLock(), Base.Event()
lock(guard)
for blocked in (() -> take!(channel), () -> lock(guard), () -> wait(event), () -> sleep(100), () -> wait(Condition()))
    task = @async try blocked() catch e; e end
    yield()
    schedule(task, ErrorException("stop"); error = true)
    println(fetch(task))
end
unlock(guard)
put!(channel, 1)
println(take!(channel), " ", islocked(guard))

for size in (0, 1, 2)
    events = String[]
    source = Channel{Int}(size) do c
        for i in 1:4
            push!(events, "p$i")
            put!(c, i)
        end
    end
    foreach(i -> push!(events, "c$i"), source)
    println(size, ": ", join(events, ' '))
end

for size in (0, 2)
    jobs, taken = Channel{Int}(size), String[]
    @sync begin
        for name in "abc"
            @async for job in jobs
                push!(taken, "$name$job")
            end
        end
        foreach(job -> put!(jobs, job), 1:7)
        close(jobs)
    end
    println(join(taken, ' '))
end

order = Int[]
@sync for i in (3, 1, 2)
    @async (sleep(0.1i); push!(order, i))
end
println(order)

timer = Timer(0.01)
waiters = [@async (wait(timer); i) for i in 1:3]
println(fetch.(waiters))

version() = 1
function in_old_world()
    @eval version() = 2
    return fetch(@async version())
end
println(in_old_world(), fetch(@async version()))
