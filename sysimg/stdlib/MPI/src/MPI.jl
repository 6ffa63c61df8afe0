# Message passing over the system's MPICH, which is opened on first use. The names are those of the package MPI.jl.
# Handles and constants have the values of MPICH's binary interface.

"`MPI` passes messages among the processes that `mpiexec` starts. Begin with `MPI.Init()`."
module MPI

import Serialization

export mpiexec, UBuffer, VBuffer

include("environment.jl")
include("communicators.jl")
include("buffers.jl")
include("messages.jl")
include("requests.jl")
include("collectives.jl")
include("reductions.jl")

end
