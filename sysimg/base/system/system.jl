# The operating system: files and folders, facts about the machine, and other programs.

include("paths.jl")
include("stat.jl")
include("files.jl")
include("temporary.jl")
include("sys.jl")
include_library_file(Libc, "c_streams.jl")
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

const S_IRUSR, S_IWUSR, S_IXUSR, S_IRWXU = 0o0400, 0o0200, 0o0100, 0o0700
const S_IRGRP, S_IWGRP, S_IXGRP, S_IRWXG = 0o0040, 0o0020, 0o0010, 0o0070
const S_IROTH, S_IWOTH, S_IXOTH, S_IRWXO = 0o0004, 0o0002, 0o0001, 0o0007

const path_separator = "/"
pathsep() = path_separator

end
