# UDP.

export UDPSocket, send, recv, recvfrom, join_multicast_group, leave_multicast_group

const MOST_DATAGRAM_BYTES = 1 << 16
const IP_TTL, IP_MULTICAST_TTL, IP_MULTICAST_LOOP, IP_ADD_MEMBERSHIP, IP_DROP_MEMBERSHIP = 2, 33, 34, 35, 36
const IPV6_UNICAST_HOPS, IPV6_MULTICAST_HOPS, IPV6_MULTICAST_LOOP, IPV6_JOIN_GROUP, IPV6_LEAVE_GROUP =
    16, 18, 19, 20, 21

"`UDPSocket()`: a socket for `send` and `recv`. Give it an address with `bind` to receive there."
struct UDPSocket
    handle::Handle
    buffer::Vector{UInt8}
    buffer_lock::ReentrantLock
end
UDPSocket() = UDPSocket(Handle(), Vector{UInt8}(undef, MOST_DATAGRAM_BYTES), ReentrantLock())

isopen(s::UDPSocket) = s.handle.status !== :closed
close(s::UDPSocket) = release!(s.handle)
fd(s::UDPSocket) = RawFD(s.handle.descriptor)
show(io::IO, s::UDPSocket) = print(io, "UDPSocket(", s.handle.status, ')')

bind(s::UDPSocket, address::InetAddr; options...) = bind(s, address.host, address.port; options...)

function bind(s::UDPSocket, host::IPAddr, port::Integer; ipv6only::Bool = false, reuseaddr::Bool = false, options...)
    is_bound(bind_handle(open!(s.handle, host, SOCK_DGRAM), InetAddr(host, port); ipv6only, reuseaddr)) || return false
    setopt(s; options...)
    return true
end

set_ip_option(h::Handle, for_ipv4::Int, for_ipv6::Int, value) =
    h.family == AF_INET6 ? set_option(h, IPPROTO_IPV6, for_ipv6, value) : set_option(h, IPPROTO_IP, for_ipv4, value)

"`Sockets.setopt(socket; multicast_loop, multicast_ttl, enable_broadcast, ttl)`: set options of a UDP socket."
function setopt(s::UDPSocket; multicast_loop = nothing, multicast_ttl = nothing, enable_broadcast = nothing,
                ttl = nothing)
    h = open!(s.handle, localhost, SOCK_DGRAM)
    multicast_loop === nothing || set_ip_option(h, IP_MULTICAST_LOOP, IPV6_MULTICAST_LOOP, multicast_loop)
    multicast_ttl === nothing || set_ip_option(h, IP_MULTICAST_TTL, IPV6_MULTICAST_HOPS, multicast_ttl)
    ttl === nothing || set_ip_option(h, IP_TTL, IPV6_UNICAST_HOPS, ttl)
    enable_broadcast === nothing || set_option(h, SOL_SOCKET, SO_BROADCAST, enable_broadcast)
    return nothing
end

"`send(socket, host, port, message)`: send the bytes of a string or an array as one datagram."
function send(s::UDPSocket, host::IPAddr, port::Integer, message)
    address, payload = encode(InetAddr(host, port)), sprint(write, message)
    persist(open!(s.handle, host, SOCK_DGRAM), "send", wait_writable, ECANCELED) do descriptor
        ccall(:sendto, Int, (Cint, Ptr{UInt8}, Int, Cint, Ptr{UInt8}, Cuint), descriptor, payload, sizeof(payload), 0,
              address, length(address))
    end
    return nothing
end
send(s::UDPSocket, to::InetAddr, message) = send(s, to.host, to.port, message)

"`recvfrom(socket)`: wait for a datagram, and return the `InetAddr` of its sender and its bytes."
function recvfrom(s::UDPSocket)
    s.handle.status === :init && error("UDPSocket is not initialized and open")
    Base.flush_standard_streams()
    sender = zeros(UInt8, ADDRESS_CAPACITY)
    @lock s.buffer_lock try
        size = persist(s.handle, "recvfrom", wait_readable, ECANCELED) do descriptor
            ccall(:recvfrom, Int, (Cint, Ptr{UInt8}, Int, Cint, Ptr{UInt8}, Ref{Cuint}), descriptor, s.buffer,
                  length(s.buffer), 0, sender, length(sender))
        end
        return (decode(sender)::InetAddr, s.buffer[1:size])
    catch e
        e isa IOError && !isopen(s) ? rethrow(EOFError()) : rethrow()
    end
end

"`recv(socket)`: wait for a datagram, and return its bytes."
recv(s::UDPSocket) = recvfrom(s)[2]

# The bytes of a `struct ip_mreq` or `struct ipv6_mreq`. An IPv6 interface is named by the zone in `address%zone`.
membership(group::IPv4, interface) =
    vcat(bytes_of(group), bytes_of(interface === nothing ? IPv4(0) : IPv4(string(interface))))

function membership(group::IPv6, interface)
    zone = split(string(interface), '%')
    return vcat(bytes_of(group),
                bytes_of(length(zone) == 2 ? ccall(:if_nametoindex, Cuint, (Cstring,), zone[2]) : Cuint(0)))
end

for (f, for_ipv4, for_ipv6, verb) in ((:join_multicast_group, IP_ADD_MEMBERSHIP, IPV6_JOIN_GROUP, "start"),
                                      (:leave_multicast_group, IP_DROP_MEMBERSHIP, IPV6_LEAVE_GROUP, "stop"))
    @eval begin
        @doc $("`$f(socket, group[, interface])`: $verb receiving what is sent to a multicast address.")
        $f(s::UDPSocket, group::IPAddr, interface = nothing) =
            set_ip_option(open!(s.handle, group, SOCK_DGRAM), $for_ipv4, $for_ipv6, membership(group, interface))
        $f(s::UDPSocket, group::AbstractString, interface = nothing) = $f(s, parse(IPAddr, group), interface)
    end
end
