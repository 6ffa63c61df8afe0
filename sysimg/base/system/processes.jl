# Running commands, and waiting for, talking to and stopping their processes.

export run, success, kill, process_running, process_exited, ProcessFailedException

const Processes = Union{Process,ProcessChain}
const SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGPIPE, SIGTERM = 1, 2, 3, 9, 13, 15
const WNOHANG, SYS_PIDFD_OPEN = 1, 434

pipe_reader(p::Processes) = p.out
pipe_writer(p::Processes) = p.in
closewrite(p::Processes) = close(p.in)
members(p::Process) = [p]
members(chain::ProcessChain) = chain.processes
length(chain::ProcessChain) = length(chain.processes)
getindex(chain::ProcessChain, i::Integer) = chain.processes[i]

"`process_exited(p)`: whether a process has ended."
function process_exited(p::Process)
    p.exitcode == STILL_RUNNING || return true
    status = RefValue{Cint}(0)
    if ccall(:waitpid, Cint, (Cint, Ref{Cint}, Cint), p.pid, status, WNOHANG) == p.pid
        p.termsignal, p.exitcode = status[] & 0x7f, (status[] >> 8) & 0xff
    end
    return p.exitcode != STILL_RUNNING
end
process_exited(chain::ProcessChain) = all(process_exited, chain.processes)

"`process_running(p)`: whether a process has not ended yet."
process_running(p::Processes) = !process_exited(p)
process_signaled(p::Process) = p.termsignal > 0

getpid(p::Process) = process_running(p) ? p.pid : throw(IOError("getpid: no such process (ESRCH)", -3))

function wait_for_exit(p::Process)
    process_exited(p) && return
    flush_standard_streams()
    watcher = ccall(:syscall, Clong, (Clong, Clong...), SYS_PIDFD_OPEN, p.pid, 0) % Cint
    try
        # Kernels before Linux 5.3 have no descriptor for a process, and must be asked again and again.
        while !process_exited(p)
            watcher >= 0 ? wait_readable(watcher) : sleep(0.002)
        end
    finally
        watcher >= 0 && (wake_descriptor(watcher); close_descriptor(watcher))
    end
end

function wait(p::Processes)
    foreach(wait_for_exit, members(p))
    foreach(wait, p.copiers)
end

"`kill(p, signal = Base.SIGTERM)`: send a signal to a process, if it is still running."
kill(p::Process, signal::Integer = SIGTERM) =
    (process_exited(p) || check_call(ccall(:kill, Cint, (Cint, Cint), p.pid, signal), "kill"); nothing)
kill(chain::ProcessChain, signal::Integer = SIGTERM) = kill(chain.processes, signal)
kill(processes::Vector{Process}, signal::Integer = SIGTERM) = foreach(p -> kill(p, signal), processes)

succeeded(p::Process) = p.exitcode == 0 && p.termsignal == 0

"`success(command_or_process)`: wait for the end, and return whether the exit status was 0."
success(p::Processes) = (wait(p); all(succeeded, members(p)))
success(processes::Vector{Process}) = all(map(success, processes))
success(cmd::AbstractCmd) = success(spawn(cmd, devnull, devnull, devnull))

"`ProcessFailedException`: a command ended with a failing status; `procs` holds the processes that failed."
struct ProcessFailedException <: Exception
    procs::Vector{Process}
end
ProcessFailedException(p::Process) = ProcessFailedException([p])

function wait_for_success(p::Processes)
    wait(p)
    failed = filter(process -> !succeeded(process) && !process.cmd.ignorestatus, members(p))
    isempty(failed) || throw(ProcessFailedException(failed))
    return p
end

function showerror(io::IO, e::ProcessFailedException)
    several = length(e.procs) > 1
    print(io, several ? "failed processes:\n" : "failed process:")
    foreach(p -> println(io, several ? "  " : " ", p, " [", p.exitcode, ']'), e.procs)
end

function show(io::IO, p::Process)
    status = process_running(p) ? "ProcessRunning" : process_signaled(p) ? "ProcessSignaled($(p.termsignal))" :
             "ProcessExited($(p.exitcode))"
    print(io, "Process(", p.cmd, ", ", status, ')')
end
show(io::IO, chain::ProcessChain) = show_call(io, "Base.ProcessChain", chain.processes, chain.in, chain.out, chain.err)

"`run(command; wait = true)`: run a command and throw if it fails; without `wait`, only start it, with no streams."
function run(cmd::AbstractCmd, streams...; wait::Bool = true)
    input, output, errors = ntuple(i -> get(streams, i, wait ? nothing : devnull), 3)
    p = spawn(cmd, input, output, errors)
    return wait ? wait_for_success(p) : p
end

function open(cmd::AbstractCmd, other::Redirectable = devnull; write::Bool = false, read::Bool = !write)
    read && write && other !== devnull &&
        throw(ArgumentError("no stream can be specified for `stdio` in read-write mode"))
    input, output = write ? Pipe() : nothing, read ? Pipe() : nothing
    try
        p = spawn(cmd, something(input, other), something(output, other), nothing)
        write && (p.in = input.in)
        read && (p.out = output.out)
        return p
    finally
        write && close(input.out)
        read && close(output.in)
    end
end

function open(cmd::AbstractCmd, mode::AbstractString, other::Redirectable = devnull)
    mode in ("r", "w", "r+", "w+") ||
        throw(ArgumentError("mode must be \"r\", \"w\", \"r+\", or \"w+\", not $(repr(mode))"))
    return open(cmd, other; read = mode != "w", write = mode != "r")
end

function open(f::Function, cmd::AbstractCmd, arguments...; options...)
    p = open(cmd, arguments...; options...)
    result = try
        f(p)
    catch
        close(p)
        kill(p)
        wait(p)
        rethrow()
    end
    close(p.in)
    unread = isopen(p.out) && !eof(p.out)
    close(p.out)
    unread && (kill(p); wait(p); throw_io_error("open(do)", Libc.EPIPE))
    wait_for_success(p)
    return result
end

read(cmd::AbstractCmd) = open(read, cmd)
read(cmd::AbstractCmd, ::Type{String}) = String(read(cmd))
readline(cmd::AbstractCmd; keep::Bool = false) = readline(IOBuffer(read(cmd)); keep)

function eachline(cmd::AbstractCmd; keep::Bool = false)
    p = open(cmd)
    return EachLine(p.out, () -> (close(p); wait_for_success(p)), keep)
end
