# Universally unique identifiers, and the checksum that names the folder of an installed package.

public UUID

"`UUID(text)` or `UUID(number)` is a 128-bit universally unique identifier."
struct UUID
    value::UInt128
end
UUID(uuid::UUID) = uuid
UUID(text::AbstractString) = parse(UUID, text)
convert(::Type{NTuple{N,T}}, id::UUID) where {N,T<:Union{UInt32,UInt64}} =
    N * sizeof(T) == 16 ? ntuple(i -> (id.value >> (8 * sizeof(T) * (N - i))) % T, Val(N)) :
        throw(MethodError(convert, (NTuple{N,T}, id)))
UUID(words::NTuple{4,UInt32}) = UUID(foldl((value, word) -> (value << 32) | word, words; init = UInt128(0)))
UUID((high, low)::NTuple{2,UInt64}) = UUID((UInt128(high) << 64) | low)
UInt128(uuid::UUID) = uuid.value

const UUID_DASHES = (9, 14, 19, 24)

function tryparse(::Type{UUID}, text::AbstractString)
    ncodeunits(text) == 36 && isascii(text) || return nothing
    value = UInt128(0)
    for (position, c) in enumerate(text)
        (position in UUID_DASHES ? c == '-' : isxdigit(c)) || return nothing
        c == '-' || (value = (value << 4) | parse(UInt8, c; base = 16))
    end
    return UUID(value)
end
parse(::Type{UUID}, text::AbstractString) =
    @something tryparse(UUID, text) throw_argument_error("Malformed UUID string: ", repr(text))

function string(uuid::UUID)
    hex = string(uuid.value; base = 16, pad = 32)
    return join((hex[1:8], hex[9:12], hex[13:16], hex[17:20], hex[21:32]), '-')
end
print(io::IO, uuid::UUID) = print(io, string(uuid))
show(io::IO, uuid::UUID) = print(io, UUID, "(\"", uuid, "\")")
isless(a::UUID, b::UUID) = a.value < b.value
hash(uuid::UUID, h::UInt) = hash(uuid.value, h + 0x2b1f4c6d8e0a3957)
Broadcast.broadcastable(uuid::UUID) = Ref(uuid)

const CRC32C_TABLE =
    UInt32[foldl((crc, _) -> (crc >> 1) ⊻ (isodd(crc) * 0x82f63b78), 1:8; init = UInt32(byte)) for byte in 0:255]

# Castagnoli's cyclic redundancy check of `bytes`, continued from `crc`.
function _crc32c(bytes, crc::UInt32 = 0x00000000)
    crc = ~crc
    for byte in bytes
        crc = (crc >> 8) ⊻ @inbounds CRC32C_TABLE[(crc%UInt8⊻byte)+1]
    end
    return ~crc
end
