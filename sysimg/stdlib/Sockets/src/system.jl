# What all kinds of socket share: Linux's constants and address layouts, and the life of a descriptor.

export getsockname, getpeername

const AF_UNIX, AF_INET, AF_INET6 = 1, 2, 10
const SOCK_STREAM, SOCK_DGRAM = 1, 2
const SOCKET_FLAGS = 0x800 | 0x80000  # SOCK_NONBLOCK and SOCK_CLOEXEC
const SOL_SOCKET, SO_REUSEADDR, SO_ERROR, SO_BROADCAST = 1, 2, 4, 6
const IPPROTO_IP, IPPROTO_TCP, IPPROTO_IPV6, IPV6_V6ONLY = 0, 6, 41, 26
const ENAMETOOLONG, EADDRINUSE, EADDRNOTAVAIL, ECONNABORTED, EINPROGRESS, ECANCELED = 36, 98, 99, 103, 115, 125
const ADDRESS_CAPACITY, MOST_PATH_BYTES = 128, 107

# A socket gets its descriptor when it is first given an address, since that decides its family.
mutable struct Handle
    descriptor::Cint  # -1 while the status is `:init` or `:closed`
    family::Int
    status::Symbol
end
Handle() = finalizer(release!, Handle(-1, 0, :init))

function release!(h::Handle)
    descriptor, h.descriptor, h.status = h.descriptor, -1, :closed
    descriptor < 0 && return nothing
    Base.wake_descriptor(descriptor)
    ccall(:close, Cint, (Cint,), descriptor)
    return nothing
end

function open!(h::Handle, address, kind::Int)
    h.status === :closed && throw(IOError("stream is closed or unusable", 0))
    h.descriptor >= 0 && return h
    h.descriptor = checked("socket", ccall(:socket, Cint, (Cint, Cint, Cint), family(address), kind | SOCKET_FLAGS, 0))
    h.family, h.status = family(address), :open
    return h
end

show(io::IO, h::Handle) = print(io, RawFD(h.descriptor), ' ', h.status)

checked(action::String, status::Integer) = status >= 0 ? status : throw_io_error(action, Libc.errno())

# Repeats `attempt(descriptor)` until it succeeds, waiting with `await` whenever it would block.
function persist(attempt, h::Handle, action::String, await, errno_if_closed::Integer)
    while true
        h.descriptor < 0 && throw_io_error(action, errno_if_closed)
        result = attempt(h.descriptor)
        result >= 0 && return result
        errno = Libc.errno()
        errno == Libc.EAGAIN ? await(h.descriptor) : errno in (Libc.EINTR, ECONNABORTED) ||
            throw_io_error(action, errno)
    end
end

set_option(h::Handle, level::Int, name::Int, value::Integer) = set_option(h, level, name, bytes_of(Cint(value)))

function set_option(h::Handle, level::Int, name::Int, value::Vector{UInt8})
    status = ccall(:setsockopt, Cint, (Cint, Cint, Cint, Ptr{UInt8}, Cuint), h.descriptor, level, name, value,
                   length(value))
    checked("setsockopt", status)
    return nothing
end

family(::IPv4) = AF_INET
family(::IPv6) = AF_INET6
family(address::InetAddr) = family(address.host)
family(::AbstractString) = AF_UNIX

bytes_of(x::Integer) = UInt8[(x >> 8i) % UInt8 for i in 0:(sizeof(x) - 1)]
bytes_of(address::IPAddr) = bytes_of(hton(address.host))

# The bytes of a `struct sockaddr`.
function encode(a::InetAddr)
    head = vcat(bytes_of(UInt16(family(a))), bytes_of(hton(a.port)))
    return a.host isa IPv4 ? vcat(head, bytes_of(a.host), zeros(UInt8, 8)) :
        vcat(head, zeros(UInt8, 4), bytes_of(a.host), zeros(UInt8, 4))
end

function encode(path::AbstractString)
    sizeof(path) <= MOST_PATH_BYTES || throw_io_error("socket path $(repr(path))", ENAMETOOLONG)
    return vcat(bytes_of(UInt16(AF_UNIX)), Vector{UInt8}(String(path)), [0x00])
end

# The contents of a `struct sockaddr`, or `nothing` if it is not an IP address.
function decode(p::Ptr{UInt8})
    field(T, offset) = ntoh(unsafe_load(Ptr{T}(p + offset)))
    kind = unsafe_load(Ptr{UInt16}(p))
    kind == AF_INET && return InetAddr(IPv4(field(UInt32, 4)), field(UInt16, 2))
    return kind == AF_INET6 ? InetAddr(IPv6(UInt128(field(UInt64, 8)) << 64 | field(UInt64, 16)), field(UInt16, 2)) :
        nothing
end
decode(bytes::Vector{UInt8}) = GC.@preserve bytes decode(pointer(bytes))

# Returns 0, or the reason why the address could not be taken.
function bind_handle(h::Handle, address; reuseaddr::Bool = false, ipv6only::Bool = false)
    reuseaddr && set_option(h, SOL_SOCKET, SO_REUSEADDR, 1)
    h.family == AF_INET6 && set_option(h, IPPROTO_IPV6, IPV6_V6ONLY, ipv6only)
    bytes = encode(address)
    return ccall(:bind, Cint, (Cint, Ptr{UInt8}, Cuint), h.descriptor, bytes, length(bytes)) == 0 ? Cint(0) :
        Libc.errno()
end

# A bind that the address or the port makes impossible is an answer, not an error.
is_bound(errno::Integer) =
    errno == 0 || (errno in (EADDRINUSE, EADDRNOTAVAIL, Libc.EACCES) ? false : throw_io_error("bind", errno))

for (f, whose) in (:getsockname => "that a socket is bound to", :getpeername => "at the other end of a socket")
    @eval @doc $("`$f(socket)`: the IP address and the port $whose.") function $f(socket)
        bytes = zeros(UInt8, ADDRESS_CAPACITY)
        status = ccall($(QuoteNode(f)), Cint, (Cint, Ptr{UInt8}, Ref{Cuint}), socket.handle.descriptor, bytes,
                       length(bytes))
        checked("cannot obtain socket name", status)
        address = @something decode(bytes) throw(ArgumentError("a Unix domain socket has no IP address"))
        return (address.host, address.port)
    end
end
