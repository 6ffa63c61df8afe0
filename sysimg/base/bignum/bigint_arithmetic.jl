# Arithmetic on `BigInt`. Each result is given more room than GMP's function can ask for.

import Base: +, -, *, ^, &, |, ~, <<, >>, >>>, abs, binomial, count_ones, div, divrem, factorial, flipsign, gcd, gcdx,
    invmod, iseven, isodd, isqrt, lcm, mod, ndigits0z, powermod, rem, trailing_ones, trailing_zeros, xor,
    add_with_overflow, sub_with_overflow, mul_with_overflow, checked_pow

const SPARE_LIMBS = 2

@inline function result_for(limbs::Int)
    limbs > MAX_BITS >> 6 && throw(OutOfMemoryError())
    return BigInt(Room(limbs + SPARE_LIMBS))
end

gmp_name(name::Symbol) = QuoteNode(Symbol(:__gmpz_, name))

for (op, name, bound) in ((:+, :add, :max), (:-, :sub, :max), (:*, :mul, :+), (:&, :and, :max), (:|, :ior, :max),
                          (:xor, :xor, :max), (:gcd, :gcd, :max), (:lcm, :lcm, :+))
    @eval function $op(x::BigInt, y::BigInt)
        result = result_for($bound(limb_count(x), limb_count(y)))
        ccall(($(gmp_name(name)), libgmp), Cvoid, (Mpz, Mpz, Mpz), result, x, y)
        return result
    end
end

for (f, name, T) in ((:add_limb, :add_ui, Culong), (:subtract_limb, :sub_ui, Culong), (:times_signed, :mul_si, Clong),
                     (:times_limb, :mul_ui, Culong))
    @eval function $f(x::BigInt, n::Integer)
        result = result_for(limb_count(x))
        ccall(($(gmp_name(name)), libgmp), Cvoid, (Mpz, Mpz, $T), result, x, n)
        return result
    end
end

const SmallInteger = Union{ClongMax,CulongMax}
+(x::BigInt, n::SmallInteger) = n < 0 ? subtract_limb(x, uabs(n)) : add_limb(x, n)
+(n::SmallInteger, x::BigInt) = x + n
-(x::BigInt, n::SmallInteger) = n < 0 ? add_limb(x, uabs(n)) : subtract_limb(x, n)
-(n::SmallInteger, x::BigInt) = negate!(x - n)
*(x::BigInt, n::SmallInteger) = n isa Signed ? times_signed(x, n) : times_limb(x, n)
*(n::SmallInteger, x::BigInt) = x * n

negate!(x::BigInt) = (x.size = -x.size; x)
-(x::BigInt) = negate!(copy(x))
~(x::BigInt) = -1 - x
abs(x::BigInt) = signbit(x) ? -x : x
flipsign(x::BigInt, y::Real) = signbit(y) ? -x : x
isodd(x::BigInt) = x % Bool
iseven(x::BigInt) = !isodd(x)

add_with_overflow(x::BigInt, y::BigInt) = (x + y, false)
sub_with_overflow(x::BigInt, y::BigInt) = (x - y, false)
mul_with_overflow(x::BigInt, y::BigInt) = (x * y, false)
checked_pow(x::BigInt, n::Integer) = x^n

quotient_for(x::BigInt, y::BigInt) =
    iszero(y) ? throw(DivideError()) : result_for(max(limb_count(x) - limb_count(y) + 1, 0))
remainder_for(y::BigInt) = iszero(y) ? throw(DivideError()) : result_for(limb_count(y))

for (mode, prefix) in ((RoundToZero, :tdiv), (RoundDown, :fdiv), (RoundUp, :cdiv))
    @eval function div(x::BigInt, y::BigInt, ::$(typeof(mode)))
        quotient = quotient_for(x, y)
        ccall(($(gmp_name(Symbol(prefix, :_q))), libgmp), Cvoid, (Mpz, Mpz, Mpz), quotient, x, y)
        return quotient
    end
end

for (op, name) in ((:rem, :tdiv_r), (:mod, :fdiv_r))
    @eval function $op(x::BigInt, y::BigInt)
        remainder = remainder_for(y)
        ccall(($(gmp_name(name)), libgmp), Cvoid, (Mpz, Mpz, Mpz), remainder, x, y)
        return remainder
    end
end

function divrem(x::BigInt, y::BigInt)
    quotient, remainder = quotient_for(x, y), remainder_for(y)
    ccall((:__gmpz_tdiv_qr, libgmp), Cvoid, (Mpz, Mpz, Mpz, Mpz), quotient, remainder, x, y)
    return (quotient, remainder)
end
divrem(x::BigInt, n::Integer) = divrem(x, big(n))

function <<(x::BigInt, n::UInt)
    iszero(x) && return x
    result = result_for(limb_count(x) + (n >> 6) % Int)
    ccall((:__gmpz_mul_2exp, libgmp), Cvoid, (Mpz, Mpz, Culong), result, x, n)
    return result
end

function >>(x::BigInt, n::UInt)
    result = result_for(max(limb_count(x) - (n >> 6) % Int, 0))
    ccall((:__gmpz_fdiv_q_2exp, libgmp), Cvoid, (Mpz, Mpz, Culong), result, x, n)
    return result
end
>>>(x::BigInt, n::UInt) = x >> n

count_ones(x::BigInt) =
    signbit(x) ? throw_domain_error(x, "`x` cannot be negative") : ccall((:__gmpz_popcount, libgmp), Int, (Mpz,), x)
trailing_zeros(x::BigInt) =
    iszero(x) ? throw_domain_error(x, "`x` must be non-zero") : ccall((:__gmpz_scan1, libgmp), Int, (Mpz, Culong), x, 0)
trailing_ones(x::BigInt) =
    x == -1 ? throw_domain_error(x, "`x` must not be equal to -1") :
        ccall((:__gmpz_scan0, libgmp), Int, (Mpz, Culong), x, 0)

function power(x::BigInt, n::Integer)
    n < 0 && throw_domain_error(n, "`y` cannot be negative.")
    bit_length(x) <= 1 && return iszero(n) ? one(x) : iseven(n) ? abs(x) : x
    n > typemax(Culong) && throw_overflow_error("exponent ", n, " is too large and computation will overflow")
    n > MAX_BITS ÷ bit_length(x) && throw(OutOfMemoryError())
    result = scratch()
    ccall((:__gmpz_pow_ui, libgmp), Cvoid, (Mpz, Mpz, Culong), result, x, n)
    return settle(result)
end
^(x::BigInt, n::Integer) = power(x, n)
^(x::BigInt, n::BigInt) = power(x, n < 0 && isone(abs(x)) ? -n : n)
^(x::Integer, n::BigInt) = power(big(x), n)
^(x::Bool, n::BigInt) = n < 0 && !x ? Base.throw_negative_power(x, n) : x | iszero(n)

function powermod(x::Integer, n::Integer, m::BigInt)
    iszero(m) && throw(DivideError())
    factor = n < 0 ? invmod(big(x), m) : big(x)
    result = scratch()
    ccall((:__gmpz_powm, libgmp), Cvoid, (Mpz, Mpz, Mpz, Mpz), result, factor, abs(big(n)), m)
    return mod(settle(result), m)
end

function gcdx(a::BigInt, b::BigInt)
    divisor, u, v = scratch(), scratch(), scratch()
    ccall((:__gmpz_gcdext, libgmp), Cvoid, (Mpz, Mpz, Mpz, Mpz, Mpz), divisor, u, v, a, b)
    return (settle(divisor), settle(u), settle(v))
end

function invmod(n::BigInt, m::BigInt)
    iszero(m) && throw_domain_error(m, "`m` must not be 0.")
    divisor, inverse, _ = gcdx(n, m)
    isone(divisor) || throw_domain_error((n, m), "Greatest common divisor is ", divisor, ".")
    return mod(inverse, m)
end

function isqrt(x::BigInt)
    signbit(x) && throw_domain_error(x, "`x` must not be negative.")
    result = scratch()
    ccall((:__gmpz_sqrt, libgmp), Cvoid, (Mpz, Mpz), result, x)
    return settle(result)
end

function factorial(n::BigInt)
    signbit(n) && throw_domain_error(n, "`n` must not be negative.")
    n > MAX_BITS ÷ 32 && throw(OutOfMemoryError())
    result = scratch()
    ccall((:__gmpz_fac_ui, libgmp), Cvoid, (Mpz, Culong), result, n)
    return settle(result)
end

function binomial(n::BigInt, k::BigInt)
    (k < 0 || 0 <= n < k) && return zero(n)
    chosen = n >= 0 ? min(k, n - k) : k
    chosen > MAX_BITS ÷ max(bit_length(n), 1) && throw(OutOfMemoryError())
    result = scratch()
    ccall((:__gmpz_bin_ui, libgmp), Cvoid, (Mpz, Mpz, Culong), result, n, chosen)
    return settle(result)
end

function ndigits0z(x::BigInt, base::Integer = 10)
    2 <= base <= 62 && !iszero(x) || return invoke(ndigits0z, Tuple{Integer,Integer}, x, base)
    # GMP's count may be one too many.
    count = ccall((:__gmpz_sizeinbase, libgmp), Int, (Mpz, Cint), x, base)
    return abs(x) < big(base)^(count - 1) ? count - 1 : count
end

# Halving the number at each step takes far less time than peeling off one digit after another.
function Base.digits!(out::AbstractVector{<:Integer}, x::BigInt; base::Integer = 10)
    base >= 2 && length(out) > 32 || return Base.peel_digits!(out, x, base)
    half = length(out) ÷ 2
    high, low = divrem(x, big(base)^half)
    digits!(view(out, firstindex(out):firstindex(out)+half-1), low; base)
    digits!(view(out, firstindex(out)+half:lastindex(out)), high; base)
    return out
end

# Multiplying numbers of like size lets GMP use its fast algorithms.
function Base.reduce_block(::typeof(identity), op::Union{typeof(*),typeof(Base.mul_prod)}, A::AbstractArray{BigInt},
                           low::Int, high::Int)
    low == high && return A[low]
    middle = low + (high - low) >> 1
    return Base.reduce_block(identity, op, A, low, middle) * Base.reduce_block(identity, op, A, middle + 1, high)
end
