# Tasks, locks and channels. All run on one thread and wait for no clock, so that the image does not depend on timing.

for T in (Int, Float64, String, Any), size in (0, 2)
    value = T === String ? "a" : 1
    channel = Channel{T}(c -> foreach(_ -> put!(c, value), 1:4), size)
    take!(channel), isready(channel), isopen(channel), collect(channel)
    close(channel)
end

let guard = ReentrantLock(), event = Base.Event(), condition = Threads.Condition(), counter = Threads.Atomic{Int}(0)
    tasks = Task[]
    @sync for i in 1:2
        push!(tasks, @async (wait(event); lock(() -> Threads.atomic_add!(counter, $i), guard)))
        @async (yield(); notify(event))
    end
    @lock condition notify(condition)
    fetch.(tasks), foreach(wait, tasks), istaskdone(tasks[1]), waitall(tasks), counter[]
    Base.acquire(() -> task_local_storage(:key, 1), Base.Semaphore(1))
    delete!(task_local_storage(), :key)
    Threads.nthreads(), Threads.threadid(), Threads.share_of(1:4, 1)
end

try
    wait(@async error("failed"))
catch e
    sprint(showerror, e)
end

@macroexpand Threads.@spawn f($x)
@macroexpand Threads.@threads for i in 1:2
end
