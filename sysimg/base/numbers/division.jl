# Quotients and remainders under each rounding mode.

export mod, fld, cld, divrem, fldmod, mod1, fld1, fldmod1

div(x, y) = div(x, y, RoundToZero)
"`fld(x, y)` is the quotient rounded down."
fld(x, y) = div(x, y, RoundDown)
"`cld(x, y)` is the quotient rounded up."
cld(x, y) = div(x, y, RoundUp)

"`divrem(x, y[, mode])` is `(div(x, y, mode), rem(x, y, mode))`."
divrem(x, y) = (div(x, y), rem(x, y))
function divrem(x, y, mode::RoundingMode)
    mode === RoundToZero && return divrem(x, y)
    mode === RoundDown && return (fld(x, y), mod(x, y))
    return (div(x, y, mode), rem(x, y, mode))
end
"`fldmod(x, y)` is `(fld(x, y), mod(x, y))`."
fldmod(x, y) = divrem(x, y, RoundDown)

rem(x, y, ::RoundingMode{:ToZero}) = rem(x, y)
rem(x, y, ::RoundingMode{:Down}) = mod(x, y)
rem(x, y, ::RoundingMode{:Up}) = mod(x, -y)
rem(x, y, ::RoundingMode{:FromZero}) = signbit(x) == signbit(y) ? rem(x, y, RoundUp) : rem(x, y, RoundDown)
rem(x, y, mode::NearestMode) = x - y * div(x, y, mode)

div(x::Real, y::Real, mode::RoundingMode) = div(promote(x, y)..., mode)
div(x::T, y::T, mode::RoundingMode) where {T<:Real} = throw(MethodError(div, (x, y, mode)))
div(x::T, y::T, mode::RoundingMode) where {T<:AbstractFloat} = convert(T, round((x - rem(x, y, mode)) / y))
div(x::T, y::T, mode::RoundingMode) where {T<:Union{Float16,Float32}} = T(div(Float64(x), Float64(y), mode))

# Whether a truncated quotient must grow in magnitude by one. `negative` is the sign of the exact quotient.
@inline function rounds_away(mode::RoundingMode, quotient, remainder, divisor, negative::Bool)
    iszero(remainder) && return false
    mode === RoundToZero && return false
    mode === RoundDown && return negative
    mode === RoundUp && return !negative
    mode === RoundFromZero && return true
    behind = uabs(remainder)
    ahead = uabs(divisor) - behind
    behind == ahead || return behind > ahead
    return mode === RoundNearest ? isodd(quotient) : mode === RoundNearestTiesAway || !negative
end

# The other modes adjust truncated division, which an integer type defines as `div(x, y)` or for `RoundToZero`.
@inline function rounded_quotient(x::Integer, y::Integer, mode::RoundingMode)
    quotient, remainder = divrem(x, y)
    negative = signbit(x) != signbit(y)
    rounds_away(mode, quotient, remainder, y, negative) || return quotient
    return negative ? quotient - one(quotient) : quotient + one(quotient)
end

div(x::Integer, y::Integer) = div(promote(x, y)...)
div(x::T, y::T) where {T<:Integer} = div(x, y, RoundToZero)
div(x::Integer, y::Integer, mode::RoundingMode) = mode === RoundToZero ? div(x, y) : rounded_quotient(x, y, mode)
@inline function div(x::T, y::T, mode::RoundingMode) where {T<:Integer}
    mode === RoundToZero || return rounded_quotient(x, y, mode)
    return x isa Union{BitInteger,Bool} ? div(x, y) : throw(MethodError(div, (x, y, mode)))
end
div(x::Bool, y::Bool) = y ? x : throw(DivideError())
div(x::Bool, y::Bool, ::RoundingMode) = div(x, y)
rem(x::Bool, y::Bool) = y ? false : throw(DivideError())
mod(x::Bool, y::Bool) = rem(x, y)

# With mixed signedness, `div` and `rem` take the signedness of `x`, and `mod` that of `y`.
div(x::BitSigned, y::BitUnsigned) = flipsign(signed(div(uabs(x), y)), x)
div(x::BitUnsigned, y::BitSigned) = unsigned(flipsign(signed(div(x, uabs(y))), y))
rem(x::BitSigned, y::BitUnsigned) = flipsign(signed(rem(uabs(x), y)), x)
rem(x::BitUnsigned, y::BitSigned) = rem(x, uabs(y))

"`mod(x, y)` is the remainder with the sign of `y`. `mod(x, range)` wraps `x` into a range."
@inline function mod(x::T, y::T) where {T<:Integer}
    remainder = rem(x, y)
    return ifelse(!iszero(remainder) & (signbit(remainder) != signbit(y)), remainder + y, remainder)
end
mod(x::T, y::T) where {T<:BitUnsigned} = rem(x, y)

function mod(x::BitSigned, y::BitUnsigned)
    remainder = rem(uabs(x), y)
    return signbit(x) && !iszero(remainder) ? y - remainder : remainder
end

function mod(x::BitUnsigned, y::BitSigned)
    remainder = signed(rem(x, uabs(y)))
    return signbit(y) && !iszero(remainder) ? remainder + y : remainder
end

mod(x::Integer, r::AbstractUnitRange{<:Integer}) = mod(x - first(r), length(r)) + first(r)

@assume_effects :foldable function rem(x::Float64, y::Float64)
    dividend, divisor = abs(x), abs(y)
    quotient = trunc_llvm(dividend / divisor)
    quotient < 0x1p52 && divisor < Inf || return ccall((:fmod, "libm.so.6"), Float64, (Float64, Float64), x, y)
    # The rounded quotient is right or one too large, and either remainder is exactly representable.
    remainder = fma(-quotient, divisor, dividend)
    return copysign(remainder < 0.0 ? remainder + divisor : remainder, x)
end
rem(x::T, y::T) where {T<:Union{Float16,Float32}} = T(rem(Float64(x), Float64(y)))

@assume_effects :foldable function rem(x::T, y::T, ::RoundingMode{:Nearest}) where {T<:IEEEFloat}
    return T(ccall((:remainder, "libm.so.6"), Float64, (Float64, Float64), x, y))
end
rem(x::AbstractFloat, y::Real, mode::NearestMode) = float_remainder(promote(x, y)..., mode)
rem(x::Real, y::AbstractFloat, mode::NearestMode) = float_remainder(promote(x, y)..., mode)
rem(x::AbstractFloat, y::AbstractFloat, mode::NearestMode) = float_remainder(promote(x, y)..., mode)

function float_remainder(x::T, y::T, mode::NearestMode) where {T}
    mode === RoundNearest && x isa IEEEFloat && return rem(x, y, mode)
    return x - y * round(x / y, mode)
end

function mod(x::T, y::T) where {T<:AbstractFloat}
    remainder = rem(x, y)
    iszero(remainder) && return copysign(remainder, y)
    return (remainder > 0) != (y > 0) ? remainder + y : remainder
end

"`mod1(x, y)` is like `mod`, but gives `y` instead of zero."
mod1(x::Real, y::Real) = mod1(promote(x, y)...)
@inline function mod1(x::T, y::T) where {T<:Real}
    remainder = mod(x, y)
    return ifelse(iszero(remainder), y, remainder)
end

"`fld1(x, y)` is the one-based quotient that goes with `mod1`."
fld1(x::Real, y::Real) = fld1(promote(x, y)...)
fld1(x::T, y::T) where {T<:Real} = (steps = fld(x - mod1(x, y), y); steps + one(steps))
fld1(x::T, y::T) where {T<:Integer} = cld(x, y)

"`fldmod1(x, y)` is `(fld1(x, y), mod1(x, y))`."
fldmod1(x, y) = (fld1(x, y), mod1(x, y))
