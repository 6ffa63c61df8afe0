# Thin wrappers of the C library, and the errors that it reports.

export Libc, RawFD, systemerror, time, time_ns, getpid, gethostname
public IOError, OS_HANDLE, dup

"`RawFD(n)`: a file descriptor of the operating system."
primitive type RawFD 32 end
RawFD(fd::Integer) = bitcast(RawFD, Cint(fd))
RawFD(fd::RawFD) = fd
cconvert(::Type{Cint}, fd::RawFD) = bitcast(Cint, fd)

const OS_HANDLE = RawFD

"`Base.dup(fd[, target])`: another descriptor for the same open file, perhaps in the place of `target`."
dup(fd::RawFD) = checked_descriptor(ccall(:dup, Cint, (Cint,), fd))
dup(fd::RawFD, target::RawFD) = checked_descriptor(ccall(:dup2, Cint, (Cint, Cint), fd, target))
checked_descriptor(result::Cint) = result < 0 ? systemerror("dup") : RawFD(result)

"`Base.IOError(message, code)`: an operation on a stream or a file failed; `code` is the negated `errno`."
struct IOError <: Exception
    msg::String
    code::Int32
end

"`systemerror(prefix, failed::Bool)`, `systemerror(prefix[, errno])`: throw a `SystemError`, if there was a failure."
systemerror(prefix, failed::Bool; extrainfo = nothing) = failed ? systemerror(prefix; extrainfo) : nothing
systemerror(prefix, code::Integer = Libc.errno(); extrainfo = nothing) =
    throw(SystemError(string(prefix), Int32(code), extrainfo))

const CLOCK_REALTIME, CLOCK_MONOTONIC = 0, 1

function read_clock(clock::Int)
    reading = RefValue((0, 0))
    ccall(:clock_gettime, Cint, (Cint, Ptr{Cvoid}), clock, reading)
    return reading[]
end

"`time()`: the seconds since the start of 1970, UTC."
function time()
    seconds, nanoseconds = read_clock(CLOCK_REALTIME)
    return seconds + div(nanoseconds, 1000) / 1e6
end

"`time_ns()`: nanoseconds on a clock that never goes back, from an arbitrary start."
function time_ns()
    seconds, nanoseconds = read_clock(CLOCK_MONOTONIC)
    return (seconds * 1_000_000_000 + nanoseconds) % UInt64
end

"`getpid()`: the number of this process."
getpid() = ccall(:getpid, Int32, ())

"`gethostname()`: the name of this machine."
function gethostname()
    bytes = zeros(UInt8, 256)
    systemerror("gethostname", ccall(:gethostname, Cint, (Ptr{UInt8}, Csize_t), bytes, 255) != 0)
    return GC.@preserve bytes unsafe_string(pointer(bytes))
end

"`Libc` gives access to common functions of the C library."
baremodule Libc

using ..Base
using ..Base: memcpy, memmove, memset, memcmp
import ..Base: time

export FILE, TmStruct, calloc, errno, flush_cstdio, free, gethostname, getpid, malloc, memcpy, memmove, memset, mkfifo,
       realloc, strerror, strftime, strptime, systemsleep, time, transcode

const EPERM, ENOENT, EINTR, EIO, EBADF, EAGAIN, ENOMEM, EACCES = map(Int32, (1, 2, 4, 5, 9, 11, 12, 13))
const EEXIST, ENOTDIR, EISDIR, EINVAL, EMFILE, ENOSPC, ESPIPE, EPIPE = map(Int32, (17, 20, 21, 22, 24, 28, 29, 32))
const EDOM, ERANGE, ECONNRESET = map(Int32, (33, 34, 104))

"`Libc.errno([code])`: get or set this thread's C error number."
errno() = unsafe_load(ccall(:__errno_location, Ptr{Cint}, ()))
errno(code::Integer) = (unsafe_store!(ccall(:__errno_location, Ptr{Cint}, ()), code); nothing)

"`Libc.strerror(code = errno())`: the description of a C error number."
strerror(code::Integer = errno()) = unsafe_string(ccall(:strerror, Cstring, (Cint,), code))

"`Libc.malloc(size)`: allocate bytes outside the collected heap."
malloc(size::Integer) = ccall(:malloc, Ptr{Cvoid}, (Csize_t,), size)
"`Libc.calloc(count, size)`: allocate zeroed bytes outside the collected heap."
calloc(count::Integer, size::Integer) = ccall(:calloc, Ptr{Cvoid}, (Csize_t, Csize_t), count, size)
"`Libc.realloc(p, size)`: resize what `malloc` allocated."
realloc(p::Ptr, size::Integer) = ccall(:realloc, Ptr{Cvoid}, (Ptr{Cvoid}, Csize_t), p, size)
"`Libc.free(p)`: release what `malloc` allocated."
free(p::Union{Ptr,Cstring,Cwstring}) = ccall(:free, Cvoid, (Ptr{Cvoid},), p)

"`Libc.flush_cstdio()`: write out what C code has printed, after what Julia code has."
function flush_cstdio()
    Base.flush_standard_streams()
    ccall(:fflush, Cint, (Ptr{Cvoid},), C_NULL)
    return nothing
end

"`Libc.systemsleep(seconds)`: block this thread, and with it all its tasks."
systemsleep(seconds::Real) = ccall(:usleep, Cint, (UInt32,), round(UInt32, seconds * 1e6))

"`Libc.mkfifo(path[, mode])`: make a named pipe."
function mkfifo(path::AbstractString, mode::Integer = 0o666)
    systemerror("mkfifo", ccall(:mkfifo, Cint, (Cstring, Base.Cmode_t), path, mode) != 0)
    return path
end

getuid() = ccall(:getuid, Cuint, ())
geteuid() = ccall(:geteuid, Cuint, ())

"`Libc.TmStruct([seconds])`: a local date and time, as C's `struct tm`."
mutable struct TmStruct
    sec::Int32
    min::Int32
    hour::Int32
    mday::Int32
    month::Int32
    year::Int32
    wday::Int32
    yday::Int32
    isdst::Int32
    gmtoff::Clong
    zone::Ptr{UInt8}

    TmStruct(sec, min, hour, mday, month, year, wday, yday, isdst) =
        new(sec, min, hour, mday, month, year, wday, yday, isdst, 0, C_NULL)
end
TmStruct() = TmStruct(0, 0, 0, 0, 0, 0, 0, 0, 0)
function TmStruct(seconds::Real)
    tm = TmStruct()
    ccall(:localtime_r, Ptr{Cvoid}, (Ref{Int}, Ref{TmStruct}), floor(Int, seconds), tm)
    return tm
end

time(tm::TmStruct) = Float64(ccall(:mktime, Int, (Ref{TmStruct},), tm))

"`Libc.strftime([format,] time)`: a time in seconds or a `TmStruct`, as text."
function strftime(format::AbstractString, tm::TmStruct)
    bytes = Vector{UInt8}(undef, 128 + 32 * ncodeunits(format))
    size = ccall(:strftime, Int, (Ptr{UInt8}, Csize_t, Cstring, Ref{TmStruct}), bytes, length(bytes), format, tm)
    return String(resize!(bytes, size))
end
strftime(format::AbstractString, seconds::Real) = strftime(format, TmStruct(seconds))
strftime(time) = strftime("%c", time)

"`Libc.strptime([format,] text)`: read a date and time into a `TmStruct`."
function strptime(format::AbstractString, text::AbstractString)
    tm = TmStruct()
    stop = ccall(:strptime, Ptr{UInt8}, (Cstring, Cstring, Ref{TmStruct}), text, format, tm)
    stop == C_NULL && throw(ArgumentError("invalid arguments"))
    tm.isdst = -1
    return tm
end
strptime(text::AbstractString) = strptime("%c", text)

end
