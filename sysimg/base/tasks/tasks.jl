# Tasks and threads, over the scheduler in `src/threading`. `locks.jl` has been loaded already.

include("task.jl")
include("failures.jl")
include("conditions.jl")
include("channel.jl")
include("structured.jl")
include("timers.jl")
include("once.jl")
include("foreign.jl")
include("asyncmap.jl")
include("interrupts.jl")
include("threads/Threads.jl")
