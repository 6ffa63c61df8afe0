# `Sys`: facts about the machine and the operating system.

export Sys

"`Sys` describes the machine and the operating system."
baremodule Sys

using ..Base

export ARCH, CPU_THREADS, KERNEL, MACHINE, WORD_SIZE, free_memory, isapple, isbsd, isdragonfly, isfreebsd,
    isjsvm, islinux, isnetbsd, isopenbsd, isunix, iswindows, loadavg, total_memory, uptime
public BINDIR, free_physical_memory, total_physical_memory, maxrss, username, which

const ARCH = :x86_64
const KERNEL = :Linux
const MACHINE = "x86_64-linux-gnu"
const WORD_SIZE = 64

# Set by `init` at the start of each process.
global CPU_THREADS::Int = 1
global BINDIR::String = ""

function init()
    global CPU_THREADS = Int(ccall(:get_nprocs, Cint, ()))
    path = ccall(:realpath, Ptr{UInt8}, (Ptr{UInt8}, Ptr{UInt8}), "/proc/self/exe", C_NULL)
    global BINDIR = unsafe_string(ccall(:dirname, Ptr{UInt8}, (Ptr{UInt8},), path))
    ccall(:free, Cvoid, (Ptr{UInt8},), path)
    return nothing
end

islinux(os::Symbol = KERNEL) = os === :Linux
iswindows(os::Symbol = KERNEL) = os === :Windows || os === :NT
isapple(os::Symbol = KERNEL) = os === :Apple || os === :Darwin
isfreebsd(os::Symbol = KERNEL) = os === :FreeBSD
isopenbsd(os::Symbol = KERNEL) = os === :OpenBSD
isnetbsd(os::Symbol = KERNEL) = os === :NetBSD
isdragonfly(os::Symbol = KERNEL) = os === :DragonFly
isjsvm(os::Symbol = KERNEL) = os === :Emscripten
isbsd(os::Symbol = KERNEL) = isapple(os) || isfreebsd(os) || isopenbsd(os) || isnetbsd(os) || isdragonfly(os)
isunix(os::Symbol = KERNEL) = islinux(os) || isbsd(os) || isjsvm(os)

function memory_figure(name::String)
    for line in eachline("/proc/meminfo")
        startswith(line, name) && return 1024 * parse(UInt64, split(line)[2])
    end
    error("/proc/meminfo does not give ", name)
end

"`Sys.total_memory()` is the size of the machine's memory in bytes."
total_memory() = memory_figure("MemTotal:")
"`Sys.free_memory()` is the number of bytes of memory that are available."
free_memory() = memory_figure("MemAvailable:")
total_physical_memory() = total_memory()
free_physical_memory() = free_memory()

"`Sys.uptime()` is the number of seconds since the machine started."
uptime() = parse(Float64, first(split(read("/proc/uptime", String))))

"`Sys.loadavg()` is the load averaged over 1, 5 and 15 minutes."
loadavg() = [parse(Float64, figure) for figure in split(read("/proc/loadavg", String))[1:3]]

"`Sys.maxrss()` is the most memory, in bytes, that this process has held at once."
function maxrss()
    usage = zeros(Int, 18)  # `struct rusage`: two times of two words each, then this figure in kilobytes
    ccall(:getrusage, Cint, (Cint, Ptr{Int}), 0, usage)
    return UInt64(1024 * usage[5])
end

"`Sys.username()` is the name of the user who runs this process."
function username()
    entry = ccall(:getpwuid, Ptr{Ptr{UInt8}}, (Cuint,), ccall(:getuid, Cuint, ()))
    return entry == C_NULL ? error("the current user has no name") : unsafe_string(unsafe_load(entry))
end

"`Sys.which(program)` is the path at which `PATH` finds a program, or `nothing`."
function which(program::AbstractString)
    folders = '/' in program ? [""] : split(get(ENV, "PATH", ""), ':')
    for folder in folders
        path = joinpath(folder, program)
        isfile(path) && isexecutable(path) && return abspath(path)
    end
    return nothing
end

end
