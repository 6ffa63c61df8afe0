# The operating system: files and folders, facts about the machine, and other programs.

include("paths.jl")
include("stat.jl")
include("files.jl")
include("temporary.jl")
include("sys.jl")
include("pipes.jl")
include("buffer_stream.jl")
include("shell.jl")
include("commands.jl")
include("spawn.jl")
include("processes.jl")

# Packages reach these through `Base.Filesystem`.
baremodule Filesystem

using ..Base
using ..Base: StatStruct, DiskStat, rename

const path_separator = "/"
pathsep() = path_separator

end
