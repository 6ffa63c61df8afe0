# Powers: by repeated multiplication for integer exponents, and through the C library otherwise.

export powermod, ispow2, nextpow, prevpow

@noinline function throw_negative_power(@nospecialize(x), n::Integer)
    x isa Integer ||
        throw_domain_error(n, "Cannot raise an integer x to a negative power ", n, ".\nConvert input to float.")
    throw_domain_error(n, "Cannot raise an integer x to a negative power ", n, ".\nMake x or ", n,
                       " a float by adding a zero decimal (e.g., 2.0^", n, " or 2^", float(n), " instead of 2^", n,
                       ") or write 1/x^", -n, ", float(x)^", n, ", x^float(", n, ") or (x//1)^", n, ".")
end

# `x^n` by binary exponentiation, with `multiply` for the products.
@assume_effects :terminates_locally function repeated_product(multiply::F, x, n::Integer) where {F}
    if n <= 1
        n == 1 && return copy(x)
        (n == 0 || isone(x)) && return one(x)
        isone(-x) && return iseven(n) ? one(x) : copy(x)
        throw_negative_power(x, n)
    end
    while iseven(n)
        x = multiply(x, x)
        n >>= 1
    end
    result = x
    while (n >>= 1) > 0
        x = multiply(x, x)
        isodd(n) && (result = multiply(result, x))
    end
    return result
end

to_power_type(x::Number) = oftype(x * x, x)
to_power_type(x) = convert(promote_op(*, typeof(x), typeof(x)), x)
power_by_squaring(x, n::Integer; mul = *) = repeated_product(mul, to_power_type(x), n)

^(x::Number, n::Integer) = power_by_squaring(x, n)
^(x::T, n::T) where {T<:Integer} = power_by_squaring(x, n)
@assume_effects :foldable (^)(x::BitInteger, n::BitInteger) = repeated_product(*, x, n)
@assume_effects :foldable (^)(x::T, n::T) where {T<:BitInteger} = repeated_product(*, x, n)
^(x::Bool, n::Integer) = n < 0 && !x ? throw_negative_power(x, n) : x | iszero(n)
^(x::Bool, n::Bool) = x | !n

const HWReal = Union{BitInteger64,Float32,Float64}

@inline function small_literal_pow(x, ::Val{n}) where {n}
    n === 0 && return one(x)
    n === 1 && return x
    n === 2 && return x * x
    n === 3 && return x * x * x
    n === -1 && return inv(x)
    n === -2 && return (inverse = inv(x); inverse * inverse)
    return n < 0 && !(x isa AbstractFloat) ? (x isa BitInteger ? Float64(x)^n : inv(x)^-n) : x^n
end
literal_pow(::typeof(^), x::HWReal, n::Val) = (@inline; small_literal_pow(x, n))

@inline function literal_pow(::typeof(^), x, ::Val{n}) where {n}
    n >= 0 && return x^n
    return x isa AbstractFloat ? (n === -1 ? inv(x) : x^n) : literal_pow(^, inv(x), Val(-n))
end

@assume_effects :foldable libm_pow(x::Float64, y::Float64) =
    ccall((:pow, "libm.so.6"), Float64, (Float64, Float64), x, y)

@noinline throw_exp_domainerror(x) = throw_domain_error(x,
    "Exponentiation yielding a complex result requires a complex argument.\n",
    "Replace x^y with (x+0im)^y, Complex(x)^y, or similar.")

# A `Float64` is raised to these powers by multiplication, however the exponent is written.
is_small_exponent(n::Real) = -4096 <= n <= 24576

@inline function ^(x::T, y::T) where {T<:IEEEFloat}
    T === Float64 && is_small_exponent(y) && isinteger(y) && return x^unsafe_trunc(Int, y)
    result = libm_pow(Float64(x), Float64(y))
    isnan(result) && !isnan(x) && !isnan(y) && throw_exp_domainerror(x)
    return T(result)
end

# The smallest exponents give what they give as literals.
@inline function ^(x::T, n::Integer) where {T<:IEEEFloat}
    n == 2 && return x * x
    n == 3 && T !== Float16 && return x * x * x
    n == -1 && return inv(x)
    n == -2 && T !== Float16 && return abs2(inv(x))
    return T(float_power(Float64(x), n))
end

@assume_effects :foldable function float_power(x::Float64, n::Integer)
    if is_small_exponent(n)
        n == 0 && return 1.0
        factor = n < 0 ? inv(x) : x
        result = compensated_power(factor, n < 0 ? fma(-x, factor, 1.0) * factor : 0.0, abs(n % Int))
        floatmin(Float64) < abs(result) < Inf && return result
    end
    # The parity of a huge exponent would be lost in a float.
    magnitude = libm_pow(abs(x), Float64(n))
    return isodd(n) ? copysign(magnitude, x) : magnitude
end

# `(x + x_error)^n`, for `n > 0`, by binary exponentiation that carries the rounding error of each product. That of
# the last one is dropped, which costs up to half an ulp and gives the digits that Julia prints.
@inline function compensated_power(x::Float64, x_error::Float64, n::Int)
    result, result_error = 1.0, 0.0
    while true
        if isodd(n)
            product, carried = result * x, result * x_error + result_error * x
            n == 1 && return product + carried
            result, result_error = product, fma(result, x, -product) + carried
        end
        square = x * x
        x, x_error, n = square, fma(x, x, -square) + 2.0 * x * x_error, n >> 1
    end
end

"`powermod(x, n, m)` is `mod(x^n, m)`, computed without overflow."
function powermod(x::Integer, n::Integer, m::T) where {T<:Integer}
    (m == 1 || m == -1) && return zero(m)
    factor = convert(T, mod(n < 0 ? invmod(x, m) : x, m))
    result = mod(one(m), m)
    remaining = uabs(n)
    while !iszero(remaining)
        isodd(remaining) && (result = convert(T, mod(widemul(result, factor), m)))
        factor = convert(T, mod(widemul(factor, factor), m))
        remaining >>= 1
    end
    return result
end

"`ispow2(x)` says whether `x` is an integer power of two."
ispow2(x::Number) = isreal(x) && ispow2(real(x))
ispow2(x::Integer) = x > 0 && count_ones(x) == 1
ispow2(x::AbstractFloat) = !iszero(x) && frexp(x)[1] == 0.5

_nextpow2(x::Integer) = flipsign(one(x) << top_set_bit(uabs(x) - one(x)), x)
_prevpow2(x::Integer) = iszero(x) ? x : flipsign(one(x) << (top_set_bit(uabs(x)) - 1), x)

"`nextpow(a, x)` is the least `a^n`, with `n >= 0`, that is at least `x`."
function nextpow(a::Real, x::Real)
    x <= 0 && throw_domain_error(x, "`x` must be positive.")
    a <= 1 && throw_domain_error(a, "`a` must be greater than 1.")
    x <= 1 && return one(a)
    a == 2 && x isa Integer && return _nextpow2(x)
    below = prevpow(a, x)
    below >= x && return below
    if a isa Integer
        power, overflowed = mul_with_overflow(below, a)
        overflowed && throw(OverflowError("result is beyond the range of type of the base"))
        return power
    end
    power = a^(round(Int, log(a, below)) + 1)
    isfinite(power) || throw(OverflowError("result is beyond the range of type of the base"))
    return power
end

"`prevpow(a, x)` is the greatest `a^n`, with `n >= 0`, that is at most `x`."
function prevpow(a::Real, x::Real)
    x < 1 && throw_domain_error(x, "`x` must be ≥ 1.")
    a <= 1 && throw_domain_error(a, "`a` must be greater than 1.")
    a == 2 && x isa Integer && return _prevpow2(x)
    isfinite(x) || throw_domain_error(x, "`x` must be finite.")
    if a isa Integer
        power = one(a)
        while true
            next, overflowed = mul_with_overflow(power, a)
            overflowed && widemul(power, a) <= x && throw_domain_error(x, "`x` is beyond the range of the type of `a`.")
            (overflowed || next > x) && return power
            power = next
        end
    end
    n = floor(Int, log(a, x))
    return a^(a^(n + 1) <= x ? n + 1 : a^n <= x ? n : n - 1)
end
