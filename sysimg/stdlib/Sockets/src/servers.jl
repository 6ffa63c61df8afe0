# Sockets that accept connections.

export listen, listenany, accept

const BACKLOG_DEFAULT = 511

abstract type Server end

"`Sockets.TCPServer()`: a socket that accepts TCP connections, as `listen` returns it."
struct TCPServer <: Server
    handle::Handle
end
TCPServer(; delay::Bool = true) = TCPServer(Handle())

"`Sockets.PipeServer`: a Unix domain socket that accepts connections. Closing it removes its file."
struct PipeServer <: Server
    handle::Handle
    path::String
end

isopen(server::Server) = server.handle.status !== :closed
fd(server::Server) = RawFD(server.handle.descriptor)
show(io::IO, server::Server) = print(io, typeof(server), '(', server.handle, ')')

# The shutdown frees the port at once, even while a task still waits in `accept`.
function close(server::TCPServer)
    ccall(:shutdown, Cint, (Cint, Cint), server.handle.descriptor, SHUT_RDWR)
    return release!(server.handle)
end

function close(server::PipeServer)
    isopen(server) && !startswith(server.path, '\0') && rm(server.path; force = true)
    return release!(server.handle)
end

bind(socket::Union{TCPServer,TCPSocket}, host::IPAddr, port::Integer; options...) =
    bind(socket, InetAddr(host, port); options...)
bind(socket::Union{TCPServer,TCPSocket}, address::InetAddr; ipv6only::Bool = false, reuseaddr::Bool = true) =
    is_bound(bind_handle(open!(socket.handle, address, SOCK_STREAM), address; ipv6only, reuseaddr))

# Returns 0 or the reason for failing.
function start_listening(h::Handle, backlog::Integer)
    ccall(:listen, Cint, (Cint, Cint), h.descriptor, backlog) == 0 || return Libc.errno()
    h.status = :active
    return Cint(0)
end

function try_listening(server::Server, address, backlog::Integer)
    h = open!(server.handle, address, SOCK_STREAM)
    errno = bind_handle(h, address; reuseaddr = true)
    errno == 0 && (errno = start_listening(h, backlog))
    errno == 0 || release!(h)
    return errno
end

listening(server::Server, errno::Integer) = errno == 0 ? server : throw_io_error("listen", errno)

"""
`listen([host,] port; backlog)`: accept TCP connections, by default only from this machine. `listen(path)` makes a Unix
domain socket.
"""
listen(host::IPAddr, port::Integer; backlog::Integer = BACKLOG_DEFAULT) = listen(InetAddr(host, port); backlog)
listen(port::Integer; backlog::Integer = BACKLOG_DEFAULT) = listen(localhost, port; backlog)
listen(server::Server; backlog::Integer = BACKLOG_DEFAULT) = listening(server, start_listening(server.handle, backlog))

function listen(address::Union{InetAddr,AbstractString}; backlog::Integer = BACKLOG_DEFAULT)
    server = address isa InetAddr ? TCPServer() :
        PipeServer(Handle(), startswith(address, '\0') ? address : abspath(address))
    return listening(server, try_listening(server, address, backlog))
end

"`listenany([host,] port)`: listen on the first free port from `port` on, or on any for 0, and return `(port, server)`."
function listenany(host::IPAddr, first_port::Integer; backlog::Integer = BACKLOG_DEFAULT)
    for port in InetAddr(host, first_port).port:typemax(UInt16)
        server = TCPServer()
        errno = try_listening(server, InetAddr(host, port), backlog)
        errno in (EADDRINUSE, Libc.EACCES) || return (getsockname(listening(server, errno))[2], server)
    end
    error("no ports available")
end
listenany(first_port::Integer; options...) = listenany(localhost, first_port; options...)

"`accept(server[, socket])`: wait for a connection, and return the socket for it."
function accept(server::Server, client::StreamSocket = server isa TCPServer ? TCPSocket() : UnixSocket())
    server.handle.status === :active ||
        throw(ArgumentError("server not connected, make sure \"listen\" has been called"))
    client.handle.status === :init || error("client ", client, " is not in initialization state")
    Base.flush_standard_streams()
    client.handle.descriptor = persist(server.handle, "accept", wait_readable, ECONNABORTED) do descriptor
        ccall(:accept4, Cint, (Cint, Ptr{Cvoid}, Ptr{Cvoid}, Cint), descriptor, C_NULL, C_NULL, SOCKET_FLAGS)
    end
    return start_streams!(client)
end
