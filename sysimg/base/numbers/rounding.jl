# Rounding modes, and rounding to integers, digits and significant digits.

export RoundingMode, RoundNearest, RoundToZero, RoundUp, RoundDown, RoundFromZero, RoundNearestTiesAway,
    RoundNearestTiesUp, round, trunc, floor, ceil, rounding, setrounding, get_zero_subnormals, set_zero_subnormals

"`RoundingMode` is the type of `RoundNearest`, `RoundUp` and the other ways to round."
struct RoundingMode{T} end

"`RoundNearest` rounds to the nearest value, and a tie to the even one."
const RoundNearest = RoundingMode{:Nearest}()
"`RoundToZero` rounds towards zero."
const RoundToZero = RoundingMode{:ToZero}()
"`RoundUp` rounds towards positive infinity."
const RoundUp = RoundingMode{:Up}()
"`RoundDown` rounds towards negative infinity."
const RoundDown = RoundingMode{:Down}()
"`RoundFromZero` rounds away from zero."
const RoundFromZero = RoundingMode{:FromZero}()
"`RoundNearestTiesAway` rounds to the nearest value, and a tie away from zero."
const RoundNearestTiesAway = RoundingMode{:NearestTiesAway}()
"`RoundNearestTiesUp` rounds to the nearest value, and a tie towards positive infinity."
const RoundNearestTiesUp = RoundingMode{:NearestTiesUp}()

const NearestMode = Union{typeof(RoundNearest),typeof(RoundNearestTiesAway),typeof(RoundNearestTiesUp)}

"`rounding(T)` is the rounding mode of arithmetic on the float type `T`."
rounding(::Type{<:IEEEFloat}) = RoundNearest

"`setrounding([f,] BigFloat, mode)` sets the rounding mode, for good or while `f` runs."
function setrounding(f::Function, ::Type{T}, mode::RoundingMode) where {T}
    previous = rounding(T)
    setrounding(T, mode)
    try
        return f()
    finally
        setrounding(T, previous)
    end
end

# The C library's `fenv_t` on x86-64 is eight words, of which the last is the SSE control register.
const FLUSH_SUBNORMALS = 0x00008040

function float_environment()
    environment = Vector{UInt32}(undef, 8)
    ccall((:fegetenv, "libm.so.6"), Cint, (Ptr{UInt32},), environment)
    return environment
end

"`get_zero_subnormals()` says whether this thread treats subnormal floats as zero."
get_zero_subnormals() = float_environment()[8] & FLUSH_SUBNORMALS != 0

"`set_zero_subnormals(on)` makes this thread treat subnormal floats as zero, or not. It returns whether that worked."
function set_zero_subnormals(on::Bool)
    environment = float_environment()
    environment[8] = on ? environment[8] | FLUSH_SUBNORMALS : environment[8] & ~FLUSH_SUBNORMALS
    return ccall((:fesetenv, "libm.so.6"), Cint, (Ptr{UInt32},), environment) == 0
end

"`round([T,] x[, mode]; digits, sigdigits, base)` rounds `x` to an integer, or to that many digits."
round(x; options...) = round(x, RoundNearest; options...)
round(::Type{T}, x) where {T} = round(T, x, RoundNearest)
round(::Type{T}, x, mode::RoundingMode) where {T} = convert(T, round(x, mode))
round(x::Integer, ::RoundingMode) = x

for (name, mode) in ((:trunc, RoundToZero), (:floor, RoundDown), (:ceil, RoundUp))
    @eval $name(x; options...) = round(x, $mode; options...)
    @eval $name(::Type{T}, x) where {T} = round(T, x, $mode)
end
"`trunc([T,] x; digits, sigdigits, base)` rounds towards zero."
trunc
"`floor([T,] x; digits, sigdigits, base)` rounds down."
floor
"`ceil([T,] x; digits, sigdigits, base)` rounds up."
ceil

round(x::IEEEFloat, ::RoundingMode{:Nearest}) = rint_llvm(x)
round(x::IEEEFloat, ::RoundingMode{:ToZero}) = trunc_llvm(x)
round(x::IEEEFloat, ::RoundingMode{:Down}) = floor_llvm(x)
round(x::IEEEFloat, ::RoundingMode{:Up}) = ceil_llvm(x)
round(x::AbstractFloat, ::RoundingMode{:FromZero}) = signbit(x) ? round(x, RoundDown) : round(x, RoundUp)

function round(x::AbstractFloat, ::RoundingMode{:NearestTiesAway})
    whole = trunc(x)
    return 2 * abs(x - whole) >= 1 ? whole + copysign(one(x), x) : whole
end

function round(x::AbstractFloat, ::RoundingMode{:NearestTiesUp})
    nearest = round(x)
    return copysign(2 * (x - nearest) == 1 ? nearest + one(x) : nearest, x)
end

function round(x::Real, mode::RoundingMode; digits::Union{Nothing,Integer} = nothing,
               sigdigits::Union{Nothing,Integer} = nothing, base::Union{Nothing,Integer} = nothing)
    if digits === nothing && sigdigits === nothing
        # Without keywords this is the last resort; with keywords that are all `nothing`, a type's own method may apply.
        has_own = x isa Union{Integer,IEEEFloat,Rational,BigFloat}
        return round(has_own ? x : float_argument(round, x), mode)
    end
    digits === nothing || sigdigits === nothing ||
        throw(ArgumentError("`round` cannot use both `digits` and `sigdigits` arguments."))
    value, radix = float(x), something(base, 10)
    isfinite(value) || return value
    return round_to_digits(value, mode, digits === nothing ? sigdigits - integer_digits(x, radix) : digits, radix)
end

# The position of the leading digit of `x`: 1 for units, 0 for tenths.
integer_digits(x::Integer, base) = ndigits0z(x, base)
integer_digits(x::Real, base) = integer_digits(float(x), base)
function integer_digits(x::AbstractFloat, base)
    iszero(x) && return 0
    return 1 + (base == 2 ? exponent(x) : floor(Int, base == 10 ? log10(abs(x)) : log(base, abs(x))))
end

function round_to_digits(x::AbstractFloat, mode::RoundingMode, digits::Integer, base::Integer)
    radix = oftype(x, base)
    if digits < 0
        step = radix^-digits
        rounded = round(x / step, mode) * step
        isfinite(rounded) && return rounded
        overflows = (x > 0 && mode === RoundUp) || (x < 0 && mode === RoundDown) || (x != 0 && mode === RoundFromZero)
        return copysign(overflows ? oftype(x, Inf) : zero(x), x)
    end
    scale = radix^digits
    if isfinite(scale)
        rounded = round(x * scale, mode) / scale
    else
        # For very small `x`, scale in two steps.
        root = radix^oftype(x, digits / 2)
        rounded = round(x * root * root, mode) / root / root
    end
    return isfinite(rounded) ? rounded : x
end

"`Base.Rounding` gathers the rounding modes."
baremodule Rounding

import ..Base: RoundingMode, RoundNearest, RoundToZero, RoundUp, RoundDown, RoundFromZero, RoundNearestTiesAway,
    RoundNearestTiesUp, rounding, setrounding, get_zero_subnormals, set_zero_subnormals

export RoundingMode, RoundNearest, RoundToZero, RoundUp, RoundDown, RoundFromZero, RoundNearestTiesAway,
    RoundNearestTiesUp, rounding, setrounding, get_zero_subnormals, set_zero_subnormals

end
