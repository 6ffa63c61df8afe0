# Streams: the generic interface, memory buffers, files, the standard streams, and printing to them.

include("libc.jl")
include("generic.jl")
include("reading.jl")
include("buffer.jl")
include("context.jl")
include("stream.jl")
include("open.jl")
include("standard.jl")
include("print.jl")
include("styled.jl")
include("env.jl")
include("timing.jl")
