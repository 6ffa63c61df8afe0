# The representation of floats: their limits, their spacing, and taking them apart.

export eps, floatmin, floatmax, maxintfloat, precision, nextfloat, prevfloat, issubnormal, exponent, significand, frexp,
    ldexp, modf

for (F, U, fraction_bits) in ((Float16, UInt16, 10), (Float32, UInt32, 23), (Float64, UInt64, 52))
    unit = one(U) << fraction_bits
    infinity = bitcast(U, typemax(F))
    bias = Int(infinity >> (fraction_bits + 1))
    @eval begin
        uinttype(::Type{$F}) = $U
        inttype(::Type{$F}) = $(signed(U))
        floattype(::Union{Type{$U},Type{$(signed(U))}}) = $F
        sign_mask(::Type{$F}) = $(~(typemax(U) >> 1))
        exponent_mask(::Type{$F}) = $infinity
        exponent_one(::Type{$F}) = $(U(bias) << fraction_bits)
        exponent_half(::Type{$F}) = $(U(bias - 1) << fraction_bits)
        significand_mask(::Type{$F}) = $(unit - one(U))
        significand_bits(::Type{$F}) = $fraction_bits
        exponent_bits(::Type{$F}) = $(8 * Core.sizeof(F) - fraction_bits - 1)
        exponent_bias(::Type{$F}) = $bias
        exponent_max(::Type{$F}) = $bias
        exponent_raw_max(::Type{$F}) = $(2 * bias + 1)
        floatmin(::Type{$F}) = $(bitcast(F, unit))
        floatmax(::Type{$F}) = $(bitcast(F, infinity - one(U)))
        eps(::Type{$F}) = $(bitcast(F, U(bias - fraction_bits) << fraction_bits))
        maxintfloat(::Type{$F}) = $(F(2 << fraction_bits))
    end
end

"`floatmin(T = Float64)` is the least positive normal value of a float type."
floatmin(x::AbstractFloat = 0.0) = floatmin(typeof(x))
"`floatmax(T = Float64)` is the greatest finite value of a float type."
floatmax(x::AbstractFloat = 0.0) = floatmax(typeof(x))
"`maxintfloat(T = Float64[, S])` is the end of the run of consecutive integers that `T`, and `S`, can hold."
maxintfloat(x::AbstractFloat = 0.0) = maxintfloat(typeof(x))
maxintfloat(::Type{T}, ::Type{S}) where {T<:AbstractFloat,S<:Integer} = min(maxintfloat(T), T(typemax(S)))

"`eps(x)` is the distance between floats near `x`; `eps(T)` is `eps(one(T))`."
function eps(x::T) where {T<:AbstractFloat}
    isfinite(x) || return T(NaN)
    return abs(x) >= floatmin(x) ? ldexp(eps(T), exponent(x)) : nextfloat(zero(T))
end
eps() = eps(Float64)

"`precision(x; base = 2)` is the number of digits in the significand of a float or a float type."
function precision(x::Union{AbstractFloat,Type{<:AbstractFloat}}; base::Integer = 2)
    base > 1 || throw_domain_error(base, "`base` cannot be less than 2.")
    bits = precision_bits(x)
    return base == 2 ? bits : floor(Int, bits / log2(base))
end
precision_bits(::Type{T}) where {T<:IEEEFloat} = significand_bits(T) + 1
precision_bits(x::AbstractFloat) = precision(typeof(x))

"`nextfloat(x[, n])` is the float `n` steps above `x`."
function nextfloat(x::T, steps::Integer) where {T<:IEEEFloat}
    (isnan(x) || iszero(steps)) && return x
    # Counting along the line of floats, on which the two zeros are one point.
    limit = Int128(exponent_mask(T))
    magnitude = Int128(bitcast(uinttype(T), abs(x)))
    position = clamp((signbit(x) ? -magnitude : magnitude) + Int128(clamp(steps, -2 * limit, 2 * limit)), -limit, limit)
    result = bitcast(T, abs(position) % uinttype(T))
    return position < 0 || (position == 0 && signbit(x)) ? -result : result
end
nextfloat(x::AbstractFloat) = nextfloat(x, 1)
nextfloat(x::T) where {T<:IEEEFloat} =
    zero(T) < x < typemax(T) ? bitcast(T, bitcast(uinttype(T), x) + true) : nextfloat(x, 1)

"`prevfloat(x[, n])` is the float `n` steps below `x`."
prevfloat(x::AbstractFloat, steps::Integer = 1) = -nextfloat(-x, steps)

"`issubnormal(x)` says whether `x` is not zero and smaller in magnitude than `floatmin`."
issubnormal(x::IEEEFloat) = !iszero(x) & (abs(x) < floatmin(x))

"`exponent(x)` is the greatest integer `n` with `2^n <= abs(x)`."
function exponent(x::T) where {T<:IEEEFloat}
    isfinite(x) || throw_domain_error(x, "Cannot be NaN or Inf.")
    iszero(x) && throw_domain_error(x, "Cannot be ±0.0.")
    bits = bitcast(uinttype(T), abs(x))
    biased = (bits >> significand_bits(T)) % Int
    return (biased == 0 ? top_set_bit(bits) - significand_bits(T) : biased) - exponent_bias(T)
end
exponent(x::Integer) = iszero(x) ? throw_domain_error(x, "cannot be zero") : top_set_bit(uabs(x)) - 1
exponent(x::Real) = x isa AbstractFloat ? throw(MethodError(exponent, (x,))) : exponent(float(x))

"`significand(x)` is `x` scaled by a power of two to a magnitude in `[1, 2)`."
significand(x::AbstractFloat) = isfinite(x) && !iszero(x) ? ldexp(x, -exponent(x)) : x
significand(x::Real) = significand(float(x))

"`frexp(x)` is `(fraction, n)` with `x == fraction * 2^n` and the magnitude of `fraction` in `[1/2, 1)`."
function frexp(x::AbstractFloat)
    isfinite(x) && !iszero(x) || return (x, 0)
    power = exponent(x) + 1
    return (ldexp(x, -power), power)
end
frexp(x::Real) = frexp(float(x))

"`ldexp(x, n)` is `x * 2^n`."
@assume_effects :foldable function ldexp(x::Float64, n::Integer)
    -1022 <= n <= 1023 && return x * bitcast(Float64, ((n % Int) + 1023) << 52)
    return ccall((:ldexp, "libm.so.6"), Float64, (Float64, Cint), x, clamp(n, Cint))
end
ldexp(x::Union{Float16,Float32}, n::Integer) = oftype(x, ldexp(Float64(x), n))

"`modf(x)` is the fractional part and the whole part of `x`, both with its sign."
modf(x::Real) = (rem(x, one(x)), trunc(x))
function modf(x::AbstractFloat)
    whole = trunc(x)
    return (copysign(isinf(x) ? zero(x) : x - whole, x), whole)
end

# `(n, p, d)` with `x == n * 2^p / d`. `d` is zero for infinities and NaN, and carries the sign of a zero.
decompose(x::Integer) = (x, 0, 1)
function decompose(x::T) where {T<:IEEEFloat}
    isnan(x) && return (0, 0, 0)
    isinf(x) && return (x < 0 ? -1 : 1, 0, 0)
    bits = bitcast(uinttype(T), abs(x)) % Int
    biased = bits >> significand_bits(T)
    mantissa = (bits & Int(significand_mask(T))) | (Int(biased != 0) << significand_bits(T))
    return (mantissa, max(biased, 1) - exponent_bias(T) - significand_bits(T), signbit(x) ? -1 : 1)
end
