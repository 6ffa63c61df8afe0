"`Profile` samples the stacks of running threads: `@profile work()`, then `Profile.print()`."
module Profile

using Base: SimpleVector
using Base.StackTraces: StackFrame, UNKNOWN

export @profile
public add_fake_meta, callers, clear, clear_malloc_data, fetch, flatten, init, print, retrieve

include("sampling.jl")
include("samples.jl")
include("reports.jl")
include("flame_graph.jl")

end
