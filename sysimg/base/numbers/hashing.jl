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
