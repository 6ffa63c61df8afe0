# The iteration protocol, lazy iterators, folds and orderings.

include("traits.jl")
include("elements.jl")
include("generator.jl")
include("iterators/Iterators.jl")
include("folds.jl")
include("reductions.jl")
include("predicates.jl")
include("ordering.jl")
