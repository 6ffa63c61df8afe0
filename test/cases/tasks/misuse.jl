# The errors that wrong uses of tasks, locks and channels get.
using Base.Threads
message(f) = try repr(f()) catch e; first(split(sprint(showerror, e isa LoadError ? e.error : e), '\n')) end
finished = @async 1
wait(finished)
for f in (() -> unlock(ReentrantLock()), () -> unlock(SpinLock()), () -> wait(Threads.Condition()),
          () -> notify(Threads.Condition()), () -> wait(current_task()), () -> yield(current_task()),
          () -> schedule(finished), () -> yield(finished), () -> schedule(@async 1), () -> Channel(1.5),
          () -> fetch(Channel()), () -> sleep(-1), () -> Timer(-1), () -> timedwait(() -> true, 1; pollint = 0),
          () -> asyncmap(identity, 1:2; ntasks = -1), () -> asyncmap(identity, 1:2; batch_size = 0),
          () -> eval(Meta.parse("@threads :sideways for i in 1:2 end")), () -> eval(Meta.parse("@threads 1")),
          () -> eval(Meta.parse("@threads for i in 1:2, j in 1:2 end")), () -> @eval(@spawn :nowhere 1),
          () -> (pool = :nowhere; @spawn pool 1), () -> Lockable(1)[], () -> waitall([1]),
          () -> (once = OncePerProcess{Int}(() -> error("no")); message(once); once()))
    println(message(f))
end
try
    @threads :static for i in 1:1
        @threads :static for j in 1:1 end
    end
catch e
    println(e.exceptions[1].task.exception)
end
for x in (Channel{Int}(2), Condition(), Threads.Condition(), ReentrantLock(), SpinLock(), Atomic{Int}(2))
    println(repr(x), " | ", repr("text/plain", x))
end
println(asyncmap(identity, (1, 2)), asyncmap(uppercase, "ab"), asyncmap(identity, 1:3; batch_size = 2))
