# Host names, and the addresses of this machine. A lookup holds up its thread, but not the collector.

export getaddrinfo, getalladdrinfo, getnameinfo, getipaddr, getipaddrs

"`Sockets.DNSError`: a host name could not be resolved."
struct DNSError <: Exception
    host::String
    code::Int32  # of the C library
end

show(io::IO, e::DNSError) =
    print(io, "DNSError: ", e.host, ", ", unsafe_string(ccall(:gai_strerror, Cstring, (Cint,), e.code)))

const EAI_NONAME = -2
const MOST_HOST_BYTES = 1025
const IFF_UP, IFF_LOOPBACK = 0x1, 0x8

# C's `struct addrinfo`, and the start of its `struct ifaddrs`.
struct AddressEntry
    flags::Cint
    family::Cint
    kind::Cint
    protocol::Cint
    size::Cuint
    address::Ptr{UInt8}
    name::Ptr{UInt8}
    next::Ptr{AddressEntry}
end

struct InterfaceEntry
    next::Ptr{InterfaceEntry}
    name::Ptr{UInt8}
    flags::Cuint
    address::Ptr{UInt8}
end

# The IP addresses of those entries of a C list that pass `keep`.
function listed_addresses(keep, link::Ptr)
    addresses = IPAddr[]
    while link != C_NULL
        entry = unsafe_load(link)
        found = entry.address != C_NULL && keep(entry) ? decode(entry.address) : nothing
        found === nothing || push!(addresses, found.host)
        link = entry.next
    end
    return unique!(addresses)
end

"`getalladdrinfo(host)`: all the IP addresses of a host name."
function getalladdrinfo(host::AbstractString)
    hints, list = Ref(AddressEntry(0, 0, SOCK_STREAM, 0, 0, C_NULL, C_NULL, C_NULL)), Ref(Ptr{AddressEntry}(C_NULL))
    name = String(host)
    status = @ccall gc_safe =
        true getaddrinfo(name::Cstring, C_NULL::Ptr{UInt8}, hints::Ptr{Cvoid}, list::Ptr{Cvoid})::Cint
    status == 0 || throw(DNSError(name, status))
    addresses = listed_addresses(Returns(true), list[])
    ccall(:freeaddrinfo, Cvoid, (Ptr{Cvoid},), list[])
    return addresses
end

function preferred_address(addresses::Vector{IPAddr}, ::Type{A}) where {A}
    matching = filter(address -> address isa A, addresses)
    return isempty(matching) ? nothing : matching[something(findfirst(address -> address isa IPv4, matching), 1)]
end

"`getaddrinfo(host, A = IPAddr)`: an address of type `A` for a host name, an `IPv4` one if there is a choice."
getaddrinfo(host::AbstractString, A::Type{<:IPAddr} = IPAddr) =
    @something preferred_address(getalladdrinfo(host), A) throw(DNSError(host, EAI_NONAME))

"`getnameinfo(address)`: the host name of an IP address, or the address as text if it has none."
function getnameinfo(address::IPAddr)
    bytes, name = encode(InetAddr(address, 0)), zeros(UInt8, MOST_HOST_BYTES)
    status = @ccall gc_safe = true getnameinfo(bytes::Ptr{UInt8}, length(bytes)::Cuint, name::Ptr{UInt8},
                                               length(name)::Cuint, C_NULL::Ptr{UInt8}, 0::Cuint, 0::Cint)::Cint
    status == 0 || throw(DNSError(string(address), status))
    return GC.@preserve name unsafe_string(pointer(name))
end

"`getipaddrs(A = IPAddr; loopback = false)`: this machine's addresses of type `A`."
function getipaddrs(::Type{A} = IPAddr; loopback::Bool = false) where {A<:IPAddr}
    list = Ref(Ptr{InterfaceEntry}(C_NULL))
    checked("getifaddrs", ccall(:getifaddrs, Cint, (Ptr{Cvoid},), list))
    addresses = listed_addresses(entry -> entry.flags & IFF_UP != 0 &&
                                 (loopback || entry.flags & IFF_LOOPBACK == 0), list[])
    ccall(:freeifaddrs, Cvoid, (Ptr{Cvoid},), list[])
    return A[address for address in addresses if address isa A]
end

"`getipaddr(A = IPAddr)`: an address of this machine other than a loopback one, an `IPv4` one if there is a choice."
getipaddr(A::Type{<:IPAddr} = IPAddr) =
    @something preferred_address(getipaddrs(), A) error("No networking interface available")
