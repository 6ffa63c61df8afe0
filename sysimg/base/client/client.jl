# Running programs: parsing and loading source, the command line, and the start and end of the process.

include("meta.jl")
include("include.jl")
include("libraries.jl")
include("experimental.jl")
include("exit.jl")
include("options.jl")
include("measurements.jl")
include("start.jl")
include("guest.jl")
include("c_header.jl")
include("shipping.jl")
