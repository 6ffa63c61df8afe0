# IP addresses and their text forms (RFC 5952 for IPv6).

export IPAddr, IPv4, IPv6, @ip_str, islinklocaladdr

"`IPAddr` is the supertype of `IPv4` and `IPv6`."
abstract type IPAddr end

"`IPv4(text)`, `IPv4(number)`, `IPv4(a, b, c, d)`: an address of IP version 4."
struct IPv4 <: IPAddr
    host::UInt32
    IPv4(host::Integer) = new(checked_host(IPv4, UInt32, host))
end

"`IPv6(text)`, `IPv6(number)`, `IPv6(eight_groups...)`: an address of IP version 6."
struct IPv6 <: IPAddr
    host::UInt128
    IPv6(host::Integer) = new(checked_host(IPv6, UInt128, host))
end

function checked_host(A::Type, ::Type{H}, host::Integer) where {H}
    host < 0 && throw(ArgumentError("$(nameof(A)) address must be positive"))
    host > typemax(H) && throw(ArgumentError("$(nameof(A)) address must fit within $(8 * sizeof(H)) bits"))
    return H(host)
end

function join_fields(A::Type, bits::Int, fields)
    all(field -> 0 <= field < 1 << bits, fields) ||
        throw(ArgumentError("$(nameof(A)) field out of range (must be 0-$((1 << bits) - 1))"))
    return foldl((host, field) -> (host << bits) | UInt128(field), fields; init = UInt128(0))
end

IPv4(fields::Vararg{Integer,4}) = IPv4(join_fields(IPv4, 8, fields))
IPv6(fields::Vararg{Integer,8}) = IPv6(join_fields(IPv6, 16, fields))
IPv4(text::AbstractString) = parse(IPv4, text)
IPv6(text::AbstractString) = parse(IPv6, text)
(::Type{T})(address::IPAddr) where {T<:Integer} = T(address.host)::T
isless(a::A, b::A) where {A<:IPAddr} = a.host < b.host
Base.Broadcast.broadcastable(address::IPAddr) = Ref(address)

const localhost = IPv4(0x7f000001)

"`islinklocaladdr(address)`: whether an address is in `169.254.0.0/16` or `fe80::/10`."
islinklocaladdr(address::IPv4) = address.host >> 16 == 0xa9fe
islinklocaladdr(address::IPv6) = address.host >> 118 == 0xfe80 >> 6

show(io::IO, address::IPAddr) = print(io, "ip\"", address, '"')
print(io::IO, address::IPv4) = join(io, (Int((address.host >> shift) % UInt8) for shift in 24:-8:0), '.')

function print(io::IO, address::IPv6)
    groups = [string((address.host >> shift) % UInt16; base = 16) for shift in 112:-16:0]
    zeros_from(i) = i:(something(findnext(!=("0"), groups, i), 9) - 1)
    gap = argmax(length, map(zeros_from, 1:8))
    length(gap) < 2 && return join(io, groups, ':')
    print(io, join(groups[1:(first(gap) - 1)], ':'), "::", join(groups[(last(gap) + 1):end], ':'))
end

function parse_decimal_field(field::AbstractString)
    isempty(field) && throw(ArgumentError("empty field in IPv4 address"))
    length(field) > 1 && startswith(field, '0') &&
        throw(ArgumentError("Leading zeros in IPv4 addresses are disallowed due to ambiguity."))
    number = all(isdigit, field) ? tryparse(UInt32, field) : nothing
    return @something number throw(ArgumentError("invalid field $(repr(field)) in IPv4 address"))
end

# With fewer than four fields, the last one fills the bytes that remain.
function parse(::Type{IPv4}, text::AbstractString)
    fields = map(parse_decimal_field, split(text, '.'))
    last_bits = 8 * (5 - length(fields))
    last_bits > 0 && fields[end] >> last_bits == 0 || throw(ArgumentError("IPv4 field too large"))
    return IPv4(join_fields(IPv4, 8, fields[1:(end - 1)]) << last_bits | fields[end])
end

function parse_groups(text::AbstractString)
    groups = UInt16[]
    isempty(text) || for field in split(text, ':')
        if count(==('.'), field) == 3 && endswith(text, field)
            host = parse(IPv4, field).host
            push!(groups, host >> 16, host % UInt16)
        else
            1 <= length(field) <= 4 && all(isxdigit, field) ||
                throw(ArgumentError("invalid field $(repr(field)) in IPv6 address"))
            push!(groups, parse(UInt16, field; base = 16))
        end
    end
    return groups
end

function parse(::Type{IPv6}, text::AbstractString)
    halves = map(parse_groups, split(text, "::"))
    omitted = 8 - sum(length, halves)
    (length(halves) == 1 ? omitted == 0 : length(halves) == 2 && omitted > 0) ||
        throw(ArgumentError("an IPv6 address has eight fields, or fewer and one \"::\": $(repr(text))"))
    return IPv6(join_fields(IPv6, 16, reduce(vcat, insert!(halves, 2, zeros(UInt16, omitted)))))
end

parse(::Type{IPAddr}, text::AbstractString) = ':' in text ? parse(IPv6, text) : parse(IPv4, text)

function tryparse(::Type{A}, text::AbstractString) where {A<:IPAddr}
    try
        return parse(A, text)
    catch e
        return e isa ArgumentError ? nothing : rethrow()
    end
end

"`ip\"127.0.0.1\"`: an `IPv4` or `IPv6` address."
macro ip_str(text)
    return parse(IPAddr, text)
end

"`Sockets.InetAddr(host, port)`: an IP address and a port."
struct InetAddr{A<:IPAddr}
    host::A
    port::UInt16

    function InetAddr{A}(host::A, port::Integer) where {A}
        0 <= port <= 65535 || throw(ArgumentError("port out of range, must be 0 ≤ port ≤ 65535, got $port"))
        return new{A}(host, port)
    end
end
InetAddr(host::IPAddr, port::Integer) = InetAddr{typeof(host)}(host, port)
InetAddr(host::AbstractString, port::Integer) = InetAddr(parse(IPAddr, host), port)

show(io::IO, a::InetAddr) = print(io, typeof(a), '(', repr(a.host), ", ", Int(a.port), ')')
