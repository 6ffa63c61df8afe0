# Integers as text.

export string, bitstring

const MachineInteger = Union{Int8,Int16,Int32,Int64,Int128,UInt8,UInt16,UInt32,UInt64,UInt128}

# Bases above 36 need both cases, and put the capitals first.
function digit_byte(digit::UInt8, base::Int)
    digit < 0x0a && return digit + 0x30
    return base <= 36 ? digit + 0x57 : digit < 0x24 ? digit + 0x37 : digit + 0x3d
end

# The inverse of `digit_byte`; 62 or more for a character that is no digit.
@inline function digit_value(c::Char, base::Int)
    byte = first_byte(c) % Int
    0x30 <= byte <= 0x39 && return byte - 0x30
    0x41 <= byte <= 0x5a && return byte - 0x37
    0x61 <= byte <= 0x7a && return base <= 36 ? byte - 0x57 : byte - 0x3d
    return 62
end

decimal_magnitude(n::Union{Int128,UInt128}) = n < 0 ? -(n % UInt128) : n % UInt128
decimal_magnitude(n::MachineInteger) = n < 0 ? -(n % UInt64) : n % UInt64

function decimal_digit_count(n::Unsigned)
    count = 1
    while n >= 0x2710
        n = div(n, oftype(n, 10000))
        count += 4
    end
    return count + (n >= 0x0a) + (n >= 0x64) + (n >= 0x03e8)
end

decimal_size(n::MachineInteger) = decimal_digit_count(decimal_magnitude(n)) + (n < 0)

# Fills exactly `size` bytes at `p`, where `size` is `decimal_size(n)`.
function store_decimal(p::Ptr{UInt8}, n::MachineInteger, size::Int)
    remaining = decimal_magnitude(n)
    while remaining >= 0x0a
        quotient = div(remaining, oftype(remaining, 100))
        pair = (remaining - quotient * 0x64) % UInt32
        tens = (pair * 0x00000067) >> 10
        size -= 2
        unsafe_store!(Ptr{UInt16}(p + size), (tens | ((pair - tens * 0x0a) << 8) | 0x00003030) % UInt16)
        remaining = quotient
    end
    size > (n < 0) && unsafe_store!(p, remaining % UInt8 + 0x30, size)
    n < 0 && unsafe_store!(p, 0x2d)
    return nothing
end

function decimal_string(n::MachineInteger)
    size = decimal_size(n)
    s = Core._string_new(size)
    GC.@preserve s store_decimal(pointer(s), n, size)
    return s
end

function radix_string(n::Integer, base::Int, pad::Int)
    2 <= abs(base) <= 62 || throw(DomainError(base, "base must satisfy 2 ≤ abs(base) ≤ 62"))
    base < 0 && n isa Unsigned && throw(DomainError(n, "For negative `base`, `n` must be signed."))
    negative = base > 0 && n < 0
    bytes = UInt8[]
    while n != 0
        digit = base > 0 ? abs(rem(n, base)) : mod(n, -base)
        push!(bytes, digit_byte(UInt8(digit), abs(base)))
        n = base > 0 ? oftype(n, div(n, base)) : oftype(n, cld(n, base))
    end
    length(bytes) < pad && append!(bytes, fill(0x30, pad - length(bytes)))
    negative && push!(bytes, 0x2d)
    return String(reverse!(bytes))
end

"`string(values...)`, `string(n; base = 10, pad = 1)`: the text that `print` writes; an integer's digits."
string(n::MachineInteger; base::Integer = 10, pad::Integer = 1) =
    base == 10 && pad == 1 ? decimal_string(n) : radix_string(n, Int(base), Int(pad))
string(n::Integer; base::Integer = 10, pad::Integer = 1) =
    base == 10 && pad == 1 ? print_to_string(n) : radix_string(n, Int(base), Int(pad))
string(b::Bool) = b ? "true" : "false"

"`bitstring(x)`: the bits of a value of a primitive type, most significant first."
function bitstring(x::T) where {T}
    x isa BitArray && return join(Int(bit) for bit in x)
    isprimitivetype(T) || throw(ArgumentError("$T not a primitive type"))
    return join(radix_string(byte, 2, 8) for byte in reverse!(primitive_bytes(x)))
end

# The bytes of a value of a primitive type, least significant first.
function primitive_bytes(x::T) where {T}
    bytes = Vector{UInt8}(undef, Core.sizeof(T))
    cell = RefValue{T}(x)
    GC.@preserve bytes cell memcpy(pointer(bytes), Core._address(cell), length(bytes))
    return bytes
end
