# Pipes of the operating system. This process's ends do not block, so waiting on one stops only the task.

export Pipe

const F_GETFL, F_SETFL, O_NONBLOCK = 3, 4, 0x00800

function set_blocking(descriptor::Cint, blocking::Bool)
    flags = ccall(:fcntl, Cint, (Cint, Cint), descriptor, F_GETFL)
    ccall(:fcntl, Cint, (Cint, Cint, Cint...), descriptor, F_SETFL, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK)
    return nothing
end

# The reading and the writing descriptor of a new pipe.
function pipe_descriptors()
    ends = RefValue((Cint(-1), Cint(-1)))
    check_call(ccall(:pipe2, Cint, (Ptr{Cvoid}, Cint), ends, O_CLOEXEC), "pipe")
    return ends[]
end

# What is written to a pipe goes at once, since another process may be waiting for it.
function pipe_stream(descriptor::Cint, writable::Bool)
    set_blocking(descriptor, false)
    stream = IOStream(descriptor, "<pipe $descriptor>", !writable, writable, true)
    stream.buffering, stream.tied = :none, writable ? nothing : STANDARD_OUTPUT
    return finalizer(close, stream)::IOStream
end

"`Pipe()`: a pipe of the operating system, which is written at its `in` end and read at its `out` end."
struct Pipe <: AbstractPipe
    in::IOStream
    out::IOStream
end

function Pipe()
    reading, writing = pipe_descriptors()
    return Pipe(pipe_stream(writing, true), pipe_stream(reading, false))
end

pipe_reader(pipe::Pipe) = pipe.out
pipe_writer(pipe::Pipe) = pipe.in
closewrite(pipe::Pipe) = close(pipe.in)

# For `reading, writing = redirect_stdout()`.
getindex(pipe::Pipe, i::Int) = (pipe.out, pipe.in)[i]
iterate(pipe::Pipe, i::Int = 1) = iterate((pipe.out, pipe.in), i)

# A `Pipe` is connected from the start; programs written for Julia call this to connect it.
link_pipe!(pipe::Pipe; reader_supports_async::Bool = false, writer_supports_async::Bool = false) = pipe

describe_end(s::IOStream) = string(fd(s), isopen(s) ? " open" : " closed")
show(io::IO, pipe::Pipe) =
    print(io, "Pipe(", describe_end(pipe.in), " => ", describe_end(pipe.out), ", ", bytesavailable(pipe),
          " bytes waiting)")

function (redirect::RedirectStdStream)(pipe::Pipe = Pipe())
    redirect(redirect.writable ? pipe.in : pipe.out)
    return pipe
end
