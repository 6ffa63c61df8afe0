# Temporary files and directories.

export tempdir, tempname, mktemp, mktempdir

const TEMPORARY_PREFIX = "jl_"

# What is to be removed when the process ends.
const TEMPORARY_PATHS = String[]
const TEMPORARY_PATHS_LOCK = ReentrantLock()

function remove_temporary(path::AbstractString)
    try
        isdir(lstat(path)) && chmod_directories(path)
        rm(path; force = true, recursive = true)
    catch e
        e isa IOError || rethrow()
        println(stderr, "WARNING: could not remove the temporary ", repr(path), ": ", e.msg)
    end
end

# A directory can be emptied only if its owner may write to it.
function chmod_directories(path::AbstractString)
    uperm(path) == 0x07 || chmod(path, filemode(path) | 0o700)
    foreach(entry -> isdir(lstat(entry)) && chmod_directories(entry), readdir(path; join = true, sort = false))
end

function remove_temporaries()
    isempty(TEMPORARY_PATHS) && return
    @lock TEMPORARY_PATHS_LOCK while !isempty(TEMPORARY_PATHS)
        remove_temporary(pop!(TEMPORARY_PATHS))
    end
end

remove_at_exit(path::String) = @lock TEMPORARY_PATHS_LOCK push!(TEMPORARY_PATHS, abspath(path))

"`tempdir()`: the directory for temporary files."
function tempdir()
    for name in ("TMPDIR", "TMP", "TEMP", "TEMPDIR")
        path = get(ENV, name, "")
        isempty(path) || return path == "/" ? path : String(rstrip(path, '/'))
    end
    return "/tmp"
end

# Drawn from the system, so that it neither disturbs nor depends on the program's random numbers.
function random_name(length::Int)
    bytes = Vector{UInt8}(undef, length)
    systemerror("getentropy", ccall(:getentropy, Cint, (Ptr{UInt8}, Csize_t), bytes, length) != 0)
    return String(map(byte -> digit_byte(byte % 0x3e, 62), bytes))
end

"`tempname(parent = tempdir(); cleanup = true, suffix = \"\")`: a path at which nothing exists yet."
function tempname(parent::AbstractString = tempdir(); cleanup::Bool = true, suffix::AbstractString = "")
    isdir(parent) || throw(ArgumentError("$(repr(parent)) is not a directory"))
    while true
        path = joinpath(parent, string(TEMPORARY_PREFIX, random_name(10), suffix))
        ispath(lstat(path)) && continue
        cleanup && remove_at_exit(path)
        return path
    end
end

name_template(parent::AbstractString, prefix::AbstractString) = Vector{UInt8}(joinpath(parent, prefix * "XXXXXX\0"))
filled_template(template::Vector{UInt8}) = String(template[1:(end - 1)])

"`mktemp([f,] parent = tempdir(); cleanup = true)`: make and open a temporary file; with `f`, call `f(path, io)`."
function mktemp(parent::AbstractString = tempdir(); cleanup::Bool = true)
    template = name_template(parent, TEMPORARY_PREFIX)
    descriptor = ccall(:mkostemp, Cint, (Ptr{UInt8}, Cint), template, O_CLOEXEC)
    systemerror("mktemp", descriptor < 0)
    path = filled_template(template)
    cleanup && remove_at_exit(path)
    return path, fdio("<file $path>", descriptor, true)
end

function mktemp(f::Function, parent::AbstractString = tempdir())
    path, io = mktemp(parent; cleanup = false)
    absolute = abspath(path)
    try
        return f(path, io)
    finally
        close(io)
        remove_temporary(absolute)
    end
end

"`mktempdir([f,] parent = tempdir(); prefix, cleanup = true)`: make a temporary directory; with `f`, call `f(path)`."
function mktempdir(parent::AbstractString = tempdir(); prefix::AbstractString = TEMPORARY_PREFIX, cleanup::Bool = true)
    template = name_template(parent, prefix)
    ccall(:mkdtemp, Ptr{UInt8}, (Ptr{UInt8},), template) == C_NULL && check_call(-1, "mktempdir", parent)
    path = filled_template(template)
    cleanup && remove_at_exit(path)
    return path
end

function mktempdir(f::Function, parent::AbstractString = tempdir(); prefix::AbstractString = TEMPORARY_PREFIX)
    path = mktempdir(parent; prefix, cleanup = false)
    absolute = abspath(path)
    try
        return f(path)
    finally
        remove_temporary(absolute)
    end
end
