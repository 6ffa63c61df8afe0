# Starting the processes of a command, with descriptors for whatever their streams are connected to.

mutable struct Process <: AbstractPipe
    const cmd::Cmd
    const pid::Cint
    in::IO
    out::IO
    err::IO
    const copiers::Vector{Task}  # move output to streams that have no descriptor; the process is done when they are
    exitcode::Int64  # `STILL_RUNNING` until the process has been reaped
    termsignal::Int32
end

const STILL_RUNNING = typemin(Int64)

mutable struct ProcessChain <: AbstractPipe
    const processes::Vector{Process}
    const copiers::Vector{Task}
    in::IO
    out::IO
    err::IO
end
ProcessChain() = ProcessChain(Process[], Task[], devnull, devnull, devnull)

# The descriptors that become a child's standard input, output and error.
const ChildStreams = NTuple{3,Cint}

function closing(f, descriptor::Cint)
    try
        return f(descriptor)
    finally
        close_descriptor(descriptor)
    end
end

# Calls `f` with a descriptor through which a child can read from, or write to, `target`.
with_descriptor(f, target::RawFD, ::Bool, ::ProcessChain) = f(bitcast(Cint, target))
with_descriptor(f, ::DevNull, reads::Bool, chain::ProcessChain) =
    with_descriptor(f, FileRedirect("/dev/null", false), reads, chain)
with_descriptor(f, target::Union{Pipe,TTY,IOContext,Process,ProcessChain}, reads::Bool, chain::ProcessChain) =
    with_descriptor(f, reads ? pipe_reader(target) : pipe_writer(target), reads, chain)

function with_descriptor(f, file::FileRedirect, reads::Bool, ::ProcessChain)
    flags = O_CLOEXEC | (reads ? O_RDONLY : O_WRONLY | O_CREAT | (file.append ? O_APPEND : O_TRUNC))
    return closing(f, check_call(open_descriptor(file.filename, flags), "open", file.filename))
end

function with_descriptor(f, stream::IOStream, ::Bool, ::ProcessChain)
    isopen(stream) || throw(ArgumentError("cannot connect a process to a closed stream"))
    flush(stream)
    isfile(fd(stream)) && discard_input(stream)
    stream.owns_descriptor && set_blocking(stream.descriptor, true)
    return f(stream.descriptor)
end

# Any other stream is reached through a pipe and a task that copies.
function with_descriptor(f, target::IO, reads::Bool, chain::ProcessChain)
    reading, writing = pipe_descriptors()
    ours = pipe_stream(reads ? writing : reading, reads)
    copier = schedule(Task(() -> copy_and_close(ours, target, reads)))
    reads || push!(chain.copiers, copier)
    return closing(f, reads ? reading : writing)
end

function copy_and_close(pipe::IOStream, other::IO, to_pipe::Bool)
    try
        to_pipe ? write(pipe, other) : write(other, pipe)
    catch e
        # A child need not read all of its input.
        to_pipe && e isa IOError && e.code == UV_EPIPE || rethrow()
    finally
        close(pipe)
    end
end

launch(cmd::CmdRedirect, streams::ChildStreams, chain::ProcessChain) =
    with_descriptor(cmd.handle, cmd.stream_no == 0, chain) do descriptor
        launch(cmd.cmd, setindex(streams, descriptor, cmd.stream_no + 1), chain)
    end

launch(cmd::AndCmds, streams::ChildStreams, chain::ProcessChain) =
    (launch(cmd.a, streams, chain); launch(cmd.b, streams, chain))

function launch(cmd::Union{OrCmds,ErrOrCmds}, streams::ChildStreams, chain::ProcessChain)
    reading, writing = pipe_descriptors()
    closing(reading) do _
        closing(_ -> launch(cmd.a, setindex(streams, writing, cmd isa OrCmds ? 2 : 3), chain), writing)
        launch(cmd.b, setindex(streams, reading, 1), chain)
    end
end

function launch(cmd::Cmd, streams::ChildStreams, chain::ProcessChain)
    isempty(cmd.exec) && throw(ArgumentError("cannot spawn empty command"))
    # Duplicates keep one stream from overwriting the source of another, as in swapping output and error.
    sources = map(descriptor -> ccall(:fcntl, Cint, (Cint, Cint, Cint...), descriptor, F_DUPFD_CLOEXEC, 3), streams)
    pid, errno = posix_spawn(cmd, sources)
    foreach(close_descriptor, sources)
    errno == 0 || throw_io_error("could not spawn $cmd", errno)
    cmd.cpus === nothing || restrict_to_processors(pid, cmd.cpus)
    process = Process(cmd, pid, devnull, devnull, devnull, chain.copiers, STILL_RUNNING, 0)
    push!(chain.processes, finalizer(process_exited, process))
    return nothing
end

function restrict_to_processors(pid::Cint, cpus::Vector{UInt16})
    mask = falses(max(maximum(cpus; init = 0), 64))
    mask[cpus] .= true
    ccall(:sched_setaffinity, Cint, (Cint, Csize_t, Ptr{UInt64}), pid, sizeof(mask.chunks), mask.chunks)
end

const POSIX_SPAWN_SETSIGDEF, POSIX_SPAWN_SETSIGMASK, POSIX_SPAWN_SETSID = 0x04, 0x08, 0x80
const OPAQUE_WORDS = 64  # more than any of the structures of `posix_spawn` needs

# The program is looked up in the `PATH` that the child will have.
function program_to_run(cmd::Cmd)
    program = cmd.exec[1]
    position = cmd.env === nothing || '/' in program ? nothing : findlast(startswith("PATH="), cmd.env)
    return position === nothing ? program :
        something(find_executable(program, chopprefix(cmd.env[position], "PATH=")), program)
end

# Returns the child's number and 0, or an error number in place of the 0.
function posix_spawn(cmd::Cmd, sources::ChildStreams)
    program, env = program_to_run(cmd), something(cmd.env, String[environment_entry(entry) for entry in ENV])
    actions, attributes, pid = zeros(UInt64, OPAQUE_WORDS), zeros(UInt64, OPAQUE_WORDS), RefValue{Cint}(0)
    ccall(:posix_spawn_file_actions_init, Cint, (Ptr{UInt64},), actions)
    for (target, source) in enumerate(sources)
        source < 0 ||
            ccall(:posix_spawn_file_actions_adddup2, Cint, (Ptr{UInt64}, Cint, Cint), actions, source, target - 1)
    end
    isempty(cmd.dir) || ccall(:posix_spawn_file_actions_addchdir_np, Cint, (Ptr{UInt64}, Cstring), actions, cmd.dir)
    # The child starts with no signal blocked or ignored.
    ccall(:posix_spawnattr_init, Cint, (Ptr{UInt64},), attributes)
    ccall(:posix_spawnattr_setsigdefault, Cint, (Ptr{UInt64}, Ptr{UInt64}), attributes,
          fill(typemax(UInt64), OPAQUE_WORDS))
    ccall(:posix_spawnattr_setflags, Cint, (Ptr{UInt64}, Cshort), attributes,
          POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | (cmd.flags & DETACHED == 0 ? 0x00 : POSIX_SPAWN_SETSID))
    errno = ccall(:posix_spawnp, Cint, (Ref{Cint}, Cstring, Ptr{UInt64}, Ptr{UInt64}, Ptr{Cstring}, Ptr{Cstring}),
                  pid, program, actions, attributes, cmd.exec, env)
    ccall(:posix_spawn_file_actions_destroy, Cint, (Ptr{UInt64},), actions)
    ccall(:posix_spawnattr_destroy, Cint, (Ptr{UInt64},), attributes)
    return pid[], errno
end

# Starts `cmd`; each of `input`, `output` and `errors` is a redirection, or `nothing` to share this process's stream.
function spawn(cmd::AbstractCmd, input, output, errors)
    flush_standard_streams()
    chain = ProcessChain()
    launch(pipeline(cmd; stdin = input, stdout = output, stderr = errors), map(Cint, (0, 1, 2)), chain)
    return length(chain.processes) == 1 ? chain.processes[1] : chain
end
