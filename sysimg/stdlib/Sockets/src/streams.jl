# Connected sockets. Each direction has a stream of its own over the one descriptor, so that neither waits for the
# other.

export TCPSocket, connect

abstract type StreamSocket <: Base.AbstractPipe end

closed_stream() = IOStream(-1, "<socket>", false, false, false)

for (name, text) in (:TCPSocket => "`TCPSocket()`: one end of a TCP connection, as `connect` and `accept` return it.",
                     :UnixSocket => "`Sockets.UnixSocket()`: one end of a connection through a Unix domain socket.")
    @eval @doc $text struct $name <: StreamSocket
        handle::Handle
        input::IOStream
        output::IOStream
    end
    @eval $name(; delay::Bool = true) = $name(Handle(), closed_stream(), closed_stream())
end

function start_streams!(s::StreamSocket)
    s.input.descriptor = s.output.descriptor = s.handle.descriptor
    s.input.readable = s.output.writable = true
    s.input.tied, s.output.buffering, s.handle.status = Base.STANDARD_OUTPUT, :none, :open
    return s
end

function require_connected(s::StreamSocket)
    s.handle.status === :init && throw(ArgumentError("$s is not initialized"))
    return s
end

Base.pipe_reader(s::StreamSocket) = require_connected(s).input
Base.pipe_writer(s::StreamSocket) = s.output
Base.lock(s::StreamSocket) = lock(s.output)
Base.unlock(s::StreamSocket) = unlock(s.output)
fd(s::StreamSocket) = RawFD(s.handle.descriptor)
show(io::IO, s::StreamSocket) =
    print(io, nameof(typeof(s)), '(', s.handle, ", ", bytesavailable(s.input), " bytes waiting)")

function unsafe_write(s::StreamSocket, p::Ptr{UInt8}, count::UInt)
    iswritable(require_connected(s).output) || throw(IOError("stream is closed or unusable", 0))
    return GC.@preserve s unsafe_write(s.output, p, count)
end
write(s::StreamSocket, byte::UInt8) = write(s, Ref(byte))

const MSG_PEEK = 2

# A socket whose peer has finished, and whose input has all been read, counts as closed: loops on `isopen` then end.
function isopen(s::StreamSocket)
    s.handle.status === :open || return require_connected(s).handle.status !== :closed
    return bytesavailable(s.input) > 0 ||
        ccall(:recv, Int, (Cint, Ref{UInt8}, Int, Cint), s.handle.descriptor, 0, 1, MSG_PEEK) != 0
end

# What has arrived already can still be read.
function close(s::StreamSocket)
    s.input.readable = s.output.writable = false
    s.input.descriptor = s.output.descriptor = -1
    return release!(s.handle)
end

const SHUT_WR, SHUT_RDWR = 1, 2

function closewrite(s::StreamSocket)
    iswritable(s.output) || return nothing
    @lock s s.output.writable = false
    checked("shutdown", ccall(:shutdown, Cint, (Cint, Cint), s.handle.descriptor, SHUT_WR))
    return nothing
end

function connect_to(s::StreamSocket, address)
    isopen(s.input) && error(nameof(typeof(s)), " is not in initialization state")
    h, bytes = open!(s.handle, address, SOCK_STREAM), encode(address)
    h.status = :connecting
    try
        errno = Ref{Cint}(ccall(:connect, Cint, (Cint, Ptr{UInt8}, Cuint), h.descriptor, bytes, length(bytes)) == 0 ?
                          0 : Libc.errno())
        if errno[] == EINPROGRESS || errno[] == Libc.EINTR
            wait_writable(h.descriptor)
            errno[] = ECANCELED
            ccall(:getsockopt, Cint, (Cint, Cint, Cint, Ref{Cint}, Ref{Cuint}), h.descriptor, SOL_SOCKET, SO_ERROR,
                  errno, 4)
        end
        errno[] == 0 || throw_io_error("connect", errno[])
    catch
        close(s)
        rethrow()
    end
    return start_streams!(s)
end

"""
`connect([host,] port)`: open a TCP connection, by default to this machine. `connect(path)` opens a Unix domain socket.
"""
connect(host::Union{IPAddr,AbstractString}, port::Integer) = connect(TCPSocket(), host, port)
connect(address::Union{Integer,InetAddr}) = connect(TCPSocket(), address)
connect(path::AbstractString) = connect_to(UnixSocket(), path)
connect(s::TCPSocket, address::InetAddr) = connect_to(s, address)
connect(s::TCPSocket, port::Integer) = connect(s, localhost, port)
connect(s::TCPSocket, host::IPAddr, port::Integer) = connect(s, InetAddr(host, port))
connect(s::TCPSocket, host::AbstractString, port::Integer) = connect(s, getaddrinfo(host), port)

const TCP_NODELAY, TCP_QUICKACK = 1, 12

"`Sockets.nagle(socket, enable)`: whether small writes may be held back and sent together."
nagle(socket, enable::Bool) = set_option(socket.handle, IPPROTO_TCP, TCP_NODELAY, !enable)
"`Sockets.quickack(socket, enable)`: whether data is acknowledged at once."
quickack(socket, enable::Bool) = set_option(socket.handle, IPPROTO_TCP, TCP_QUICKACK, enable)
