# Opening files, and reading and writing them by name.

export open

const O_RDONLY, O_WRONLY, O_RDWR = 0x00000, 0x00001, 0x00002
const O_CREAT, O_TRUNC, O_APPEND, O_CLOEXEC = 0x00040, 0x00200, 0x00400, 0x80000
const O_PATH = 0x00200000

close_descriptor(descriptor::Cint) = ccall(:close, Cint, (Cint,), descriptor)
open_descriptor(path::String, flags::UInt32) = ccall(:open, Cint, (Cstring, Cint, Cmode_t...), path, flags, 0o666)

"`open([f,] filename[, mode]; read, write, create, truncate, append)`: open a file; with `f`, call it and then close."
function open(filename::AbstractString; lock::Bool = true, read::Union{Bool,Nothing} = nothing,
              write::Union{Bool,Nothing} = nothing, create::Union{Bool,Nothing} = nothing,
              truncate::Union{Bool,Nothing} = nothing, append::Union{Bool,Nothing} = nothing)
    path, mode = String(filename), open_flags(; read, write, create, truncate, append)
    flags = O_CLOEXEC | (!mode.write ? O_RDONLY : mode.read ? O_RDWR : O_WRONLY) | (mode.create * O_CREAT) |
            (mode.truncate * O_TRUNC) | (mode.append * O_APPEND)
    descriptor = open_descriptor(path, flags)
    if descriptor < 0 && Libc.errno() == Libc.EMFILE
        # Streams that the program has dropped may still hold descriptors.
        flush_all_streams()
        GC.gc()
        descriptor = open_descriptor(path, flags)
    end
    if descriptor < 0
        code = Libc.errno()
        systemerror("opening file $(repr(path))", code)
    end
    mode.append && ccall(:lseek, Int64, (Cint, Int64, Cint), descriptor, 0, SEEK_END)
    return finalizer(close, IOStream(descriptor, "<file $path>", mode.read, mode.write, true))::IOStream
end

function open(filename::AbstractString, mode::AbstractString; lock::Bool = true)
    mode in ("r", "r+", "w", "w+", "a", "a+") || throw(ArgumentError("invalid open mode: $mode"))
    kind, both = first(mode), endswith(mode, '+')
    return open(filename; lock, read = kind == 'r' || both, write = kind != 'r' || both, truncate = kind == 'w',
                append = kind == 'a')
end

function open(f::Function, arguments...; options...)
    io = open(arguments...; options...)
    try
        return f(io)
    finally
        close(io)
    end
end

write(filename::AbstractString, first, rest...) = open(io -> write(io, first, rest...), filename, "w")
read(filename::AbstractString, arguments...) = open(io -> read(io, arguments...), filename)
read(filename::AbstractString, ::Type{T}) where {T} = open(io -> read(io, T), filename)
read!(filename::AbstractString, items) = open(io -> read!(io, items), filename)
readuntil(filename::AbstractString, delimiter; keep::Bool = false) =
    open(io -> readuntil(io, delimiter; keep), filename)
readline(filename::AbstractString; keep::Bool = false) = open(io -> readline(io; keep), filename)
countlines(filename::AbstractString; eol::AbstractChar = '\n') = open(io -> countlines(io; eol), filename)
copyline(out::IO, filename::AbstractString; keep::Bool = false) = open(io -> copyline(out, io; keep), filename)
copyuntil(out::IO, filename::AbstractString, delimiter; keep::Bool = false) =
    open(io -> copyuntil(out, io, delimiter; keep), filename)

function eachline(filename::AbstractString; keep::Bool = false)
    io = open(filename)
    return EachLine(io, () -> close(io), keep)
end
