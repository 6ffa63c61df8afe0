# The module `Base.Threads`.

export Threads

"`Threads`: running tasks and loops on several threads."
baremodule Threads

using ..Base
using ..Base: Event, SpinLock, POOL_NAMES, isexpr, task_launcher

export Event, SpinLock
public Condition

"`Threads.Condition([lock])`: a condition for tasks of any thread. `wait` and `notify` need its lock to be held."
const Condition = Base.GenericCondition{ReentrantLock}

Base.include_library_file(Threads, "pools.jl")
Base.include_library_file(Threads, "loops.jl")
Base.include_library_file(Threads, "atomics.jl")

end
