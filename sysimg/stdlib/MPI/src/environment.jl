# Calling the library, starting it and stopping it.

public Init, Initialized, Finalize, Finalized, Query_thread, Is_thread_main, ThreadLevel, Wtime, Wtick,
    Get_processor_name, MPIError

const libmpi = "libmpich.so.12"
const MOST_ERROR_BYTES, MOST_NAME_BYTES = 512, 128
const ERRORS_RETURN = Cint(0x54000001)

"`MPI.MPIError`: a call of the MPI library failed."
struct MPIError <: Exception
    code::Cint
end

function Base.show(io::IO, e::MPIError)
    text = zeros(UInt8, MOST_ERROR_BYTES)
    @ccall libmpi.MPI_Error_string(e.code::Cint, text::Ptr{UInt8}, 0::Ref{Cint})::Cint
    print(io, "MPIError(", e.code, "): ", GC.@preserve text unsafe_string(pointer(text)))
end

# The value of `Base.PROCESS_EPOCH` when each happened, so that a system image remembers neither.
const STARTED, FINISHED = Ref(-1), Ref(-1)

"`MPI.Initialized()`: whether `MPI.Init` has been called."
Initialized() = STARTED[] == Base.PROCESS_EPOCH[]
"`MPI.Finalized()`: whether `MPI.Finalize` has been called."
Finalized() = FINISHED[] == Base.PROCESS_EPOCH[]

# The library would end the process instead.
require_running() = Initialized() && !Finalized() ||
    error(Finalized() ? "MPI cannot be used after `MPI.Finalize()`" : "call `MPI.Init()` before any other MPI function")

check(code::Cint) = code == 0 ? nothing : throw(MPIError(code))

# `@mpi Name(x::T, ...)` calls `MPI_Name`. It may wait for other processes, so output is flushed and the collector may
# run.
macro mpi(call::Expr)
    foreign = Expr(:call, Expr(:., :libmpi, QuoteNode(Symbol(:MPI_, call.args[1]))), call.args[2:end]...)
    return esc(:(require_running(); Base.flush_standard_streams(); check(@ccall gc_safe = true $foreign::Cint)))
end

# Returns what `f` leaves in a fresh `Ref{Cint}`.
function returned(f)
    result = Ref{Cint}(0)
    f(result)
    return result[]
end

@enum ThreadLevel::Cint THREAD_SINGLE THREAD_FUNNELED THREAD_SERIALIZED THREAD_MULTIPLE
"`MPI.ThreadLevel`: which threads may call MPI, from `MPI.THREAD_SINGLE` to `MPI.THREAD_MULTIPLE`."
ThreadLevel

thread_level(level::ThreadLevel) = level

function thread_level(name::Symbol)
    position = findfirst(==(name), (:single, :funneled, :serialized, :multiple))
    position === nothing &&
        throw(ArgumentError("threadlevel is :single, :funneled, :serialized or :multiple, not $(repr(name))"))
    return ThreadLevel(position - 1)
end

const RTLD_LAZY_GLOBAL = 0x101

function require_library()
    ccall(:dlopen, Ptr{Cvoid}, (Cstring, Cint), libmpi, RTLD_LAZY_GLOBAL) == C_NULL || return
    error("MPI needs MPICH, which the Debian package `mpich` provides: ", unsafe_string(ccall(:dlerror, Cstring, ())))
end

"""
`MPI.Init(; threadlevel = :serialized, finalize_atexit = true, errors_return = true)`: start MPI, unless it runs
already.
"""
function Init(; threadlevel::Union{Symbol,ThreadLevel} = :serialized, finalize_atexit::Bool = true,
              errors_return::Bool = true)
    Initialized() && return Query_thread()
    level = Cint(thread_level(threadlevel))
    # Unless told otherwise, the transport takes over fatal signals and the memory allocator.
    get!(ENV, "UCX_ERROR_SIGNALS", "")
    get!(ENV, "UCX_MEM_EVENTS", "no")
    require_library()
    check(@ccall gc_safe = true libmpi.MPI_Init_thread(C_NULL::Ptr{Cvoid}, C_NULL::Ptr{Cvoid}, level::Cint,
                                                       0::Ref{Cint})::Cint)
    STARTED[] = Base.PROCESS_EPOCH[]
    errors_return && for comm in (COMM_WORLD, COMM_SELF)
        @mpi Comm_set_errhandler(comm::Cint, ERRORS_RETURN::Cint)
    end
    # A process that fails does not wait for the others: `mpiexec` then stops them.
    finalize_atexit && atexit(status -> status == 0 && Finalize())
    return Query_thread()
end

"`MPI.Finalize()`: stop MPI. It is called at a successful exit, too."
function Finalize()
    Finalized() && return nothing
    @mpi Finalize()
    FINISHED[] = Base.PROCESS_EPOCH[]
    return nothing
end

"`MPI.Query_thread()`: the `MPI.ThreadLevel` that the library provides."
Query_thread() = ThreadLevel(returned(level -> @mpi Query_thread(level::Ref{Cint})))
"`MPI.Is_thread_main()`: whether this thread called `MPI.Init`."
Is_thread_main() = returned(flag -> @mpi Is_thread_main(flag::Ref{Cint})) != 0
"`MPI.Wtime()`: the seconds since some moment in the past."
Wtime() = (require_running(); @ccall libmpi.MPI_Wtime()::Cdouble)
"`MPI.Wtick()`: the resolution of `MPI.Wtime`."
Wtick() = (require_running(); @ccall libmpi.MPI_Wtick()::Cdouble)

"`MPI.Get_processor_name()`: the name of the machine that this process runs on."
function Get_processor_name()
    name = zeros(UInt8, MOST_NAME_BYTES)
    return String(name[1:returned(size -> @mpi Get_processor_name(name::Ptr{UInt8}, size::Ref{Cint}))])
end

"`mpiexec()`: the command that starts MPI processes. `mpiexec(f)` passes it to `f`."
mpiexec() = `$(something(Sys.which("mpiexec.mpich"), "mpiexec"))`
mpiexec(f) = f(mpiexec())
