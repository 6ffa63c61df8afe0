# Facts about the machine and its operating system.

export Sys

"`Sys` describes the machine and the operating system."
baremodule Sys

using ..Base
using ..Base: isexecutable, isreadable, iswritable

export ARCH, CPU_THREADS, KERNEL, MACHINE, WORD_SIZE, free_memory, total_memory, free_physical_memory,
    total_physical_memory,
    loadavg,
       uptime, username, isapple, isbsd, isdragonfly, isfreebsd, isjsvm, islinux, isnetbsd, isopenbsd, isunix, iswindows
public BINDIR, CPU_NAME, CPUinfo, cpu_info, cpu_summary, PAGESIZE, which, maxrss, detectwsl,
    isexecutable, isreadable, iswritable

const ARCH, KERNEL, MACHINE, WORD_SIZE, PAGESIZE = :x86_64, :Linux, "x86_64-linux-gnu", 64, 4096

global CPU_THREADS::Int = 1
global CPU_NAME::String = "x86-64"
global BINDIR::String = ""

executable_path() = readlink("/proc/self/exe")

function init_process()
    mask = zeros(UInt64, 16)
    ccall(:sched_getaffinity, Cint, (Cint, Csize_t, Ptr{UInt64}), 0, sizeof(mask), mask)
    global CPU_THREADS = max(ccall(:__sched_cpucount, Cint, (Csize_t, Ptr{UInt64}), sizeof(mask), mask), 1)
    path = zeros(UInt8, Base.PATH_MAX)
    ccall(:readlink, Int, (Ptr{UInt8}, Ptr{UInt8}, Csize_t), "/proc/self/exe", path, Base.PATH_MAX - 1)
    global BINDIR = GC.@preserve path unsafe_string(ccall(:dirname, Ptr{UInt8}, (Ptr{UInt8},), path))
    return nothing
end

"`Sys.islinux([os])`: whether the kernel is Linux."
islinux(os::Symbol = KERNEL) = os === :Linux
"`Sys.iswindows([os])`: whether the kernel is that of Windows."
iswindows(os::Symbol = KERNEL) = os === :Windows || os === :NT
"`Sys.isapple([os])`: whether the kernel is that of macOS."
isapple(os::Symbol = KERNEL) = os === :Apple || os === :Darwin
"`Sys.isfreebsd([os])`: whether the kernel is FreeBSD."
isfreebsd(os::Symbol = KERNEL) = os === :FreeBSD
"`Sys.isopenbsd([os])`: whether the kernel is OpenBSD."
isopenbsd(os::Symbol = KERNEL) = os === :OpenBSD
"`Sys.isnetbsd([os])`: whether the kernel is NetBSD."
isnetbsd(os::Symbol = KERNEL) = os === :NetBSD
"`Sys.isdragonfly([os])`: whether the kernel is DragonFly BSD."
isdragonfly(os::Symbol = KERNEL) = os === :DragonFly
"`Sys.isjsvm([os])`: whether the program runs in a JavaScript virtual machine."
isjsvm(os::Symbol = KERNEL) = os === :Emscripten
"`Sys.isbsd([os])`: whether the kernel descends from BSD."
isbsd(os::Symbol = KERNEL) = isfreebsd(os) || isopenbsd(os) || isnetbsd(os) || isdragonfly(os) || isapple(os)
"`Sys.isunix([os])`: whether the kernel has the interface of Unix."
isunix(os::Symbol = KERNEL) = islinux(os) || isbsd(os) || isjsvm(os)

"`Sys.detectwsl()`: whether this is the Windows Subsystem for Linux."
detectwsl() =
    isfile("/proc/sys/kernel/osrelease") && occursin("microsoft", lowercase(read("/proc/sys/kernel/osrelease", String)))

"`Sys.total_physical_memory()`: the bytes of memory in the machine."
total_physical_memory() = ccall((:uv_get_total_memory, "libuv.so.1"), UInt64, ())
"`Sys.free_physical_memory()`: the bytes of the machine's memory that are available."
free_physical_memory() = ccall((:uv_get_free_memory, "libuv.so.1"), UInt64, ())

"`Sys.total_memory()`: the bytes of memory that this process may use."
function total_memory()
    limit = ccall((:uv_get_constrained_memory, "libuv.so.1"), UInt64, ())
    return limit == 0 ? total_physical_memory() : min(limit, total_physical_memory())
end
"`Sys.free_memory()`: the bytes of memory that are available to this process."
free_memory() = min(free_physical_memory(), total_memory())

"`Sys.maxrss()`: the most bytes of memory that this process has held at once."
function maxrss()
    usage = zeros(Int, 18)
    ccall(:getrusage, Cint, (Cint, Ptr{Int}), 0, usage)
    return UInt64(usage[5]) * 1024
end

"`Sys.loadavg()`: the machine's load over the last 1, 5 and 15 minutes."
loadavg() = (loads = zeros(3); ccall(:getloadavg, Cint, (Ptr{Float64}, Cint), loads, 3); loads)

"`Sys.uptime()`: the seconds since the machine started."
uptime() = (seconds = Ref(0.0); ccall((:uv_uptime, "libuv.so.1"), Cint, (Ref{Float64},), seconds); seconds[])

"`Sys.CPUinfo`: a processor's `model`, its `speed` in MHz, and the milliseconds that it has spent in each state."
struct CPUinfo
    model::String
    speed::Int32
    cpu_times!user::UInt64
    cpu_times!nice::UInt64
    cpu_times!sys::UInt64
    cpu_times!idle::UInt64
    cpu_times!irq::UInt64
end

"`Sys.cpu_info()`: a `CPUinfo` for each of the machine's processors."
function cpu_info()
    list, count = Ref{Ptr{Tuple{Cstring,Int32,Vararg{UInt64,5}}}}(), Ref{Cint}(0)
    status = ccall((:uv_cpu_info, "libuv.so.1"), Cint, (Ptr{Cvoid}, Ref{Cint}), list, count)
    status == 0 || systemerror("cpu_info", -status)
    processors = [CPUinfo(unsafe_string(raw[1]), Base.tail(raw)...) for raw in unsafe_wrap(Array, list[], count[])]
    ccall((:uv_free_cpu_info, "libuv.so.1"), Cvoid, (Ptr{Cvoid}, Cint), list[], count[])
    return processors
end

"`Sys.cpu_summary([io, processors])` prints a line about each processor."
function cpu_summary(io::IO = stdout, processors::AbstractVector{CPUinfo} = cpu_info())
    for (i, cpu) in enumerate(processors)
        println(io, '#', i, ' ', cpu.model, ": ", cpu.speed, " MHz, ", cpu.cpu_times!user ÷ 1000, " s user, ",
                cpu.cpu_times!sys ÷ 1000, " s system, ", cpu.cpu_times!idle ÷ 1000, " s idle")
    end
end

"`Sys.username()`: the name of the user."
username() = Base.account_field(Base.ACCOUNT_NAME)

"`Sys.which(program)`: the path of an executable, looked up in `PATH` if it is a bare name; or `nothing`."
which(program::AbstractString) = Base.find_executable(String(program), get(ENV, "PATH", ""))

end

function find_executable(program::String, search_path::AbstractString)
    isempty(program) && return nothing
    for directory in ('/' in program ? [""] : split(search_path, ':'))
        path = abspath(directory, program)
        isexecutable(path) && isfile(path) && return path
    end
    return nothing
end
