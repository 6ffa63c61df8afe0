# Hash codes. Numbers that are `isequal` hash alike whatever their types: each is hashed as an `Int64` if it equals
# one, else as a `UInt64`, else as a `Float64`, and only otherwise by its parts.

# Thomas Wang's 64-bit mix.
@inline function hash_64_64(n::UInt64)
    n = ~n + (n << 0x15)
    n = xor(n, n >> 0x18) * 0x0000000000000109
    n = xor(n, n >> 0x0e) * 0x0000000000000015
    n = xor(n, n >> 0x1c)
    return n + (n << 0x1f)
end
const hash_uint64 = hash_64_64
const hash_uint = hash_64_64

hash(@nospecialize(x), h::UInt) = hash_uint(0x0000000000000003 * h - objectid(x))
hash(s::Symbol) = getfield(s, :hash)
hash(s::Symbol, h::UInt) = hash_uint(0x0000000000000003 * h - getfield(s, :hash))
hash(p::Ptr, h::UInt) = hash(UInt(p), h)
hash(ex::Expr, h::UInt) = hash(ex.args, hash(ex.head, h + 0x3c6ef372fe94f82b))
hash(node::QuoteNode, h::UInt) = hash(node.value, h + 0x510e527fade682d1)
hash(v::SimpleVector, h::UInt) = hash((v...,), h + 0x1f83d9abfb41bd6b)

# Equal types may be written differently, so a union or a `where` type hashes by what cannot differ.
hash(type::Type, h::UInt) = (@nospecialize; hash_uint(0x0000000000000003 * h - type_hash(type)))
@assume_effects :foldable function type_hash(@nospecialize(type))
    isconcretetype(type) && return UInt(type.hash)
    body = unwrap_unionall(type)
    return body isa DataType && !(body <: Tuple) ? hash(body.name.name) : UInt(0)
end

hash(x::Union{Int64,UInt64}, h::UInt) = hash_64_64(bitcast(UInt64, x)) - 0x0000000000000003 * h
hash(x::Union{Bool,BitInteger32}, h::UInt) = hash(Int64(x), h)
hash(x::Union{Float16,Float32}, h::UInt) = hash(Float64(x), h)

function hash(x::Float64, h::UInt)
    if trunc_llvm(x) === x && x !== -0.0
        fits(Int64, x) && return hash(unsafe_trunc(Int64, x), h)
        fits(UInt64, x) && return hash(unsafe_trunc(UInt64, x), h)
    end
    isnan(x) && return xor(hash_64_64(bitcast(UInt64, NaN)), h)
    return hash(bitcast(UInt64, x), h)
end

function hash(x::Real, h::UInt)
    numerator, power, denominator = decompose(x)
    iszero(denominator) && return hash(iszero(numerator) ? NaN : numerator > 0 ? Inf : -Inf, h)
    iszero(numerator) && return hash(denominator > 0 ? 0.0 : -0.0, h)
    negative = (numerator < 0) != (denominator < 0)
    top, bottom = uabs(numerator), uabs(denominator)
    power += trailing_zeros(top) - trailing_zeros(bottom)
    return hash_fraction(negative, top >> trailing_zeros(top), Int(power), bottom >> trailing_zeros(bottom), h)
end

# The hash of `±top * 2^power / bottom`, where `top` and `bottom` are odd and coprime.
function hash_fraction(negative::Bool, top::Integer, power::Int, bottom::Integer, h::UInt)
    width = top_set_bit(top)
    if isone(bottom)
        if power >= 0 && width + power <= (negative ? 63 : 64)
            magnitude = UInt64(top) << power
            return hash(negative ? -magnitude : magnitude, h)
        elseif width <= 53 && power >= -1074 && width + power <= 1024
            return hash(ldexp(negative ? -Float64(top) : Float64(top), power), h)
        end
    end
    return hash_integer(top, hash(negative, hash(power, hash_integer(bottom, h))))
end

function hash_integer(n::Integer, h::UInt)
    h = xor(h, hash_uint(xor(n % UInt, h)))
    rest = uabs(n) >> 64
    while !iszero(rest)
        h = xor(h, hash_uint(xor(rest % UInt, h)))
        rest >>= 64
    end
    return h
end

# Austin Appleby's MurmurHash3, in its 128-bit form for 64-bit machines.

murmur_scramble_low(word::UInt64) = bitrotate(word * 0x87c37b91114253d5, 31) * 0x4cf5ad432745937f
murmur_scramble_high(word::UInt64) = bitrotate(word * 0x4cf5ad432745937f, 33) * 0x87c37b91114253d5

@inline function murmur_finish(word::UInt64)
    word = xor(word, word >> 33) * 0xff51afd7ed558ccd
    word = xor(word, word >> 33) * 0xc4ceb9fe1a85ec53
    return xor(word, word >> 33)
end

# The `count` bytes at `p`, at most eight, as a little-endian word. Overlapping loads avoid a loop.
@inline function load_partial_word(p::Ptr{UInt8}, count::Int)
    if count >= 4
        return UInt64(unsafe_load(Ptr{UInt32}(p))) | (UInt64(unsafe_load(Ptr{UInt32}(p + count - 4))) << (8 * (count - 4) % UInt))
    end
    count <= 0 && return UInt64(0)
    middle = count >> 1
    return UInt64(unsafe_load(p)) | (UInt64(unsafe_load(p + middle)) << (8 * middle % UInt)) |
           (UInt64(unsafe_load(p + count - 1)) << (8 * (count - 1) % UInt))
end

function hash_bytes(bytes::Ptr{UInt8}, count::Int, h::UInt)
    h += 0x71e729fd56419c81
    low = high = h & 0x00000000ffffffff
    remaining = count
    while remaining >= 16
        low = (bitrotate(xor(low, murmur_scramble_low(unsafe_load(Ptr{UInt64}(bytes)))), 27) + high) * 0x05 + 0x52dce729
        high = (bitrotate(xor(high, murmur_scramble_high(unsafe_load(Ptr{UInt64}(bytes + 8)))), 31) + low) * 0x05 + 0x38495ab5
        bytes += 16
        remaining -= 16
    end
    low = xor(low, murmur_scramble_low(load_partial_word(bytes, min(remaining, 8))), count % UInt64)
    high = xor(high, murmur_scramble_high(load_partial_word(bytes + 8, remaining - 8)), count % UInt64)
    low += high
    high = murmur_finish(high + low)
    return murmur_finish(low) + high + high + h
end
