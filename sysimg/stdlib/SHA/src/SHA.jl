# The hash functions of FIPS 180-4 (SHA-1, SHA-2) and FIPS 202 (SHA-3, SHAKE), and HMAC (RFC 2104).

"`SHA` has the SHA-1, SHA-2 and SHA-3 hash functions, and HMAC over them."
module SHA

export HMAC_CTX, digest!, update!, shake128, shake256

abstract type SHA_CTX end

# The state of one computation. `name` selects the algorithm, and `W` is the type of its words.
mutable struct Context{name,W} <: SHA_CTX
    const state::Vector{W}
    const block::Vector{UInt8}
    filled::Int
    total::Int  # bytes so far
    finished::Bool
end

Base.copy(c::T) where {T<:Context} = T(copy(c.state), copy(c.block), c.filled, c.total, c.finished)

function Base.show(io::IO, c::Context{name}) where {name}
    family, size = split(String(name), '_')[1], 8 * digestlen(typeof(c))
    print(io, family, name === :SHA1 ? "" : " $size-bit", " hash state")
end

include("compression.jl")

const Bytes = Union{AbstractVector{UInt8},NTuple{N,UInt8} where {N}}

"`update!(context, bytes[, count])` adds bytes to the message."
function update!(c::Context, bytes::Bytes, count::Integer = length(bytes))
    c.finished && error("Cannot update CTX after `digest!` has been called on it")
    count <= length(bytes) || throw(BoundsError(bytes, count))
    done = 0
    while done < count
        size = min(length(c.block) - c.filled, Int(count) - done)
        copyto!(c.block, c.filled + 1, bytes, firstindex(bytes) + done, size)
        done += size
        (c.filled += size) == length(c.block) && (compress!(c); c.filled = 0)
    end
    c.total += count
    return nothing
end

absorb!(c::SHA_CTX, bytes::Bytes) = (update!(c, bytes); c)
absorb!(c::SHA_CTX, text::AbstractString) = absorb!(c, codeunits(String(text)))
function absorb!(c::SHA_CTX, io::IO)
    while !eof(io)
        update!(c, read(io, 1 << 16))
    end
    return c
end

"`digest!(context)` ends the message and returns its hash. For SHAKE it takes the number of bytes to return."
function digest!(c::Context, size::Integer = digestlen(typeof(c)))
    is_sponge(c) && return squeeze!(c, size)
    if !c.finished
        length_size, bits = length(c.block) ÷ 8, Int128(8) * c.total
        update!(c, [0x80; zeros(UInt8, mod(-c.filled - 1 - length_size, length(c.block)))])
        update!(c, UInt8[(bits >> 8i) % UInt8 for i in length_size-1:-1:0])
        c.finished = true
    end
    return reinterpret(UInt8, hton.(c.state))[1:size]
end

is_sponge(c::Context) = length(c.state) == 25

function squeeze!(c::Context{name}, size::Integer) where {name}
    rate = length(c.block)
    if !c.finished
        padding = zeros(UInt8, rate - c.filled)
        padding[1] = name in (:SHAKE_128, :SHAKE_256) ? 0x1f : 0x06
        padding[end] |= 0x80
        update!(c, padding)
        c.finished = true
    end
    state, out = copy(c.state), UInt8[]
    while length(append!(out, reinterpret(UInt8, state)[1:rate])) < size
        keccak!(state)
    end
    return resize!(out, size)
end

"`HMAC_CTX(context, key)` computes a keyed hash, with `update!` and `digest!`."
struct HMAC_CTX{C<:Context} <: SHA_CTX
    inner::C
    outer::C
end

function HMAC_CTX(context::C, key::Vector{UInt8}, block_size::Integer = length(context.block)) where {C<:Context}
    short = length(key) > block_size ? digest!(absorb!(C(), key)) : key
    padded = [short; zeros(UInt8, block_size - length(short))]
    return HMAC_CTX{C}(absorb!(context, padded .⊻ 0x36), absorb!(C(), padded .⊻ 0x5c))
end

update!(c::HMAC_CTX, bytes::Bytes, count::Integer = length(bytes)) = update!(c.inner, bytes, count)
digest!(c::HMAC_CTX) = digest!(absorb!(copy(c.outer), digest!(c.inner)))

function define_algorithm(name::Symbol, start::Vector{W}, block_size::Int, size::Int, aliases::Symbol...) where {W}
    C = Context{name,W}
    @eval (::Type{$C})() = $C(copy($start), zeros(UInt8, $block_size), 0, 0, false)
    @eval digestlen(::Type{$C}) = $size
    @eval blocklen(::Type{$C}) = $block_size
    for alias in (name, aliases...)
        type_name, f = Symbol(alias, :_CTX), Symbol(lowercase(String(alias)))
        keyed = Symbol(:hmac_, f)
        @eval const $type_name = $C
        Docs.record!(SHA, type_name,
                     "`$type_name()` starts a hash, to which `update!` adds bytes and which `digest!` ends.")
        Core.eval(SHA, Expr(:export, type_name))
        name in (:SHAKE_128, :SHAKE_256) && continue
        @eval $f(message) = digest!(absorb!($C(), message))
        @eval $keyed(key::Vector{UInt8}, message) = digest!(absorb!(HMAC_CTX($C(), key), message))
        Docs.record!(SHA, f, "`$f(message)` is the $size-byte hash of bytes, a string or a stream.")
        Docs.record!(SHA, keyed, "`$keyed(key, message)` is the keyed hash of a message, with `$f`.")
        Core.eval(SHA, Expr(:export, f))
        startswith(String(alias), "SHA2_512_") || Core.eval(SHA, Expr(:export, keyed))
    end
    return C
end

define_algorithm(:SHA1, UInt32[0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0], 64, 20)
define_algorithm(:SHA2_224, root_fractions(2, 9:16) .% UInt32, 64, 28, :SHA224)
define_algorithm(:SHA2_256, (root_fractions(2, 1:8) .>> 32) .% UInt32, 64, 32, :SHA256)
define_algorithm(:SHA2_384, root_fractions(2, 9:16), 128, 48, :SHA384)
define_algorithm(:SHA2_512, root_fractions(2, 1:8), 128, 64, :SHA512)

# The truncated forms of SHA-512 start from the hash of their own name.
for bits in (224, 256)
    seeding = SHA2_512_CTX()
    seeding.state .⊻= 0xa5a5a5a5a5a5a5a5
    digest!(absorb!(seeding, "SHA-512/$bits"))
    define_algorithm(Symbol(:SHA2_512_, bits), seeding.state, 128, bits ÷ 8)
end
for bits in (224, 256, 384, 512)
    define_algorithm(Symbol(:SHA3_, bits), zeros(UInt64, 25), 200 - bits ÷ 4, bits ÷ 8)
end
for bits in (128, 256)
    define_algorithm(Symbol(:SHAKE_, bits), zeros(UInt64, 25), 200 - bits ÷ 4, bits ÷ 8)
end

"`shake128(message, size)` is a hash of any number of bytes."
shake128(message, size::Integer) = digest!(absorb!(SHAKE_128_CTX(), message), size)
"`shake256(message, size)` is a hash of any number of bytes."
shake256(message, size::Integer) = digest!(absorb!(SHAKE_256_CTX(), message), size)

end
