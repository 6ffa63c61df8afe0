# `BigFloat`: its storage, precision, rounding mode, conversions, comparisons and text.
# It starts with MPFR's `mpfr_t`. MPFR never reallocates a significand, so that lives in the collected heap.

import Base: ==, <, <=, AbstractFloat, big, cconvert, cmp, convert, copy, decompose, deepcopy_internal, float, isfinite,
    isinf, isinteger, isnan, iszero, precision_bits, print, promote_rule, round, rounding, setrounding, show, signbit,
    string, tryparse, unsafe_convert, unsafe_trunc, widen
using Base: BitInteger, IEEEFloat, throw_argument_error, throw_domain_error, throw_inexacterror
using Base.GMP: Limb, Mpz, ClongMax, CulongMax, CdoubleMax, scratch, settle

export BigFloat, setprecision

const libmpfr = "libmpfr.so.6"

# MPFR's `mpfr_rnd_t`.
struct MPFRRoundingMode
    code::Cint
end
const MPFRRoundNearest = MPFRRoundingMode(0)
const MPFRRoundToZero = MPFRRoundingMode(1)
const MPFRRoundUp = MPFRRoundingMode(2)
const MPFRRoundDown = MPFRRoundingMode(3)
const MPFRRoundFromZero = MPFRRoundingMode(4)
const MODES = (RoundNearest, RoundToZero, RoundUp, RoundDown, RoundFromZero)

function convert(::Type{MPFRRoundingMode}, mode::RoundingMode)
    index = findfirst(==(mode), MODES)
    return index === nothing ? throw_argument_error("invalid MPFR rounding mode ", mode) : MPFRRoundingMode(index - 1)
end
convert(::Type{RoundingMode}, mode::MPFRRoundingMode) = MODES[mode.code+1]
convert(::Type{T}, mode::MPFRRoundingMode) where {T<:Integer} = T(mode.code)

const ROUNDING_MODE = Ref(MPFRRoundNearest)
const DEFAULT_PRECISION = Ref(256)

# What `setprecision(f, ...)` and `setrounding(f, ...)` set, for `f` and the tasks that it starts.
const SCOPED_PRECISION = Base.ScopedValues.ScopedValue{Int}()
const SCOPED_MODE = Base.ScopedValues.ScopedValue{MPFRRoundingMode}()

current_precision() = something(Base.ScopedValues.get(SCOPED_PRECISION), DEFAULT_PRECISION[])
current_mode() = something(Base.ScopedValues.get(SCOPED_MODE), ROUNDING_MODE[])

# The exponents that mark special values.
const ZERO_EXPONENT = typemin(Clong) + 1
const NAN_EXPONENT = typemin(Clong) + 2
const INF_EXPONENT = typemin(Clong) + 3

"`BigFloat(x[, mode]; precision)` is a floating-point number with any number of significant bits, 256 by default."
mutable struct BigFloat <: AbstractFloat
    prec::Clong
    sign::Cint
    exp::Clong
    d::Ptr{Limb}
    const limbs::Memory{Limb}

    function BigFloat(; precision::Integer = current_precision())
        precision < 1 && throw_domain_error(precision, "`precision` cannot be less than 1.")
        limbs = Memory{Limb}(undef, cld(Int(precision), 64))
        return new(precision, 1, NAN_EXPONENT, limbs.ptr, limbs)
    end
end

const Mpfr = Ref{BigFloat}
cconvert(::Type{Mpfr}, x::BigFloat) = x

# The limbs have a new address if the number was loaded from a system image.
function unsafe_convert(::Union{Type{Mpfr},Type{Ptr{BigFloat}}}, x::BigFloat)
    x.d == x.limbs.ptr || (x.d = x.limbs.ptr)
    return Ptr{BigFloat}(Core._address(x))
end

precision_bits(x::BigFloat) = x.prec
precision_bits(::Type{BigFloat}) = current_precision()

function bits_for(digits::Integer, base::Integer)
    base > 1 || throw_domain_error(base, "`base` cannot be less than 2.")
    digits > 0 || throw_domain_error(digits, "`precision` cannot be less than 1.")
    return base == 2 ? Int(digits) : ceil(Int, digits * log2(base))
end

"`setprecision([f,] [BigFloat,] digits; base = 2)` sets the precision of `BigFloat`, for good or while `f` runs."
setprecision(::Type{BigFloat}, digits::Integer; base::Integer = 2) =
    (DEFAULT_PRECISION[] = bits_for(digits, base); digits)
setprecision(f::Function, ::Type{BigFloat}, digits::Integer; base::Integer = 2) =
    Base.ScopedValues.with(f, SCOPED_PRECISION => bits_for(digits, base))
setprecision(digits::Integer; base::Integer = 2) = setprecision(BigFloat, digits; base)
setprecision(f::Function, digits::Integer; base::Integer = 2) = setprecision(f, BigFloat, digits; base)

rounding(::Type{BigFloat}) = convert(RoundingMode, current_mode())
setrounding(::Type{BigFloat}, mode::RoundingMode) = (ROUNDING_MODE[] = mode; mode)
setrounding(f::Function, ::Type{BigFloat}, mode::RoundingMode) =
    Base.ScopedValues.with(f, SCOPED_MODE => convert(MPFRRoundingMode, mode))

mpfr_name(parts::Symbol...) = QuoteNode(Symbol(:mpfr_, parts...))

for (T, name, C) in ((BigFloat, :set, Mpfr), (Union{ClongMax,Bool}, :set_si, Clong), (CulongMax, :set_ui, Culong),
                     (IEEEFloat, :set_d, Cdouble), (BigInt, :set_z, Mpz))
    @eval assign!(z::BigFloat, x::$T, mode::MPFRRoundingMode) =
        (ccall(($(mpfr_name(name)), libmpfr), Cint, (Mpfr, $C, Cint), z, x, mode); z)
end
assign!(z::BigFloat, n::Integer, mode::MPFRRoundingMode) = assign!(z, big(n), mode)

function assign!(z::BigFloat, x::Rational, mode::MPFRRoundingMode)
    top = big(x.num)
    exact = BigFloat(top; precision = max(Base.GMP.bit_length(top), 1))
    ccall((:mpfr_div_z, libmpfr), Cint, (Mpfr, Mpfr, Mpz, Cint), z, exact, big(x.den), mode)
    return z
end

assign!(z::BigFloat, x::AbstractIrrational, mode::MPFRRoundingMode) =
    assign!(z, setprecision(() -> Base.precise_value(x), BigFloat, z.prec + 64), mode)

function assign!(z::BigFloat, text::AbstractString, mode::MPFRRoundingMode)
    read_text!(z, text, 0, mode) || throw_argument_error("cannot parse ", repr(text), " as BigFloat")
    return z
end

function read_text!(z::BigFloat, text::AbstractString, base::Integer, mode::MPFRRoundingMode)
    base == 0 || 2 <= base <= 62 || throw_argument_error("invalid base: base must be 2 ≤ base ≤ 62, got ", base)
    trimmed = String(strip(text))
    return !('\0' in trimmed) &&
        ccall((:mpfr_set_str, libmpfr), Cint, (Mpfr, Ptr{UInt8}, Cint, Cint), z, trimmed, base, mode) == 0
end

const Source = Union{BigFloat,Integer,IEEEFloat,Rational,AbstractIrrational,AbstractString}
for T in Base.uniontypes(Source)
    @eval BigFloat(x::$T; precision::Integer = current_precision()) = assign!(BigFloat(; precision), x, current_mode())
    @eval BigFloat(x::$T, mode::RoundingMode; precision::Integer = current_precision()) =
        assign!(BigFloat(; precision), x, convert(MPFRRoundingMode, mode))
end
BigFloat(x::Source, mode::MPFRRoundingMode; precision::Integer = current_precision()) =
    assign!(BigFloat(; precision), x, mode)
BigFloat(x::Source, precision::Integer) = BigFloat(x; precision)
BigFloat(x::Source, precision::Integer, mode::RoundingMode) = BigFloat(x, mode; precision)

function tryparse(::Type{BigFloat}, text::AbstractString; base::Integer = 0, precision::Integer = current_precision(),
                  rounding::Union{RoundingMode,MPFRRoundingMode} = current_mode())
    z = BigFloat(; precision)
    return read_text!(z, text, base, convert(MPFRRoundingMode, rounding)) ? z : nothing
end

copy(x::BigFloat) = BigFloat(x; precision = x.prec)
deepcopy_internal(x::BigFloat, copies::IdDict) = get!(() -> copy(x), copies, x)
big(::Type{<:AbstractFloat}) = BigFloat
big(x::AbstractFloat) = convert(BigFloat, x)
widen(::Type{<:Union{Float64,BigFloat}}) = BigFloat
AbstractFloat(n::BigInt) = BigFloat(n)
float(::Type{BigInt}) = BigFloat
promote_rule(::Type{BigFloat}, ::Type{<:Real}) = BigFloat
promote_rule(::Type{BigInt}, ::Type{<:AbstractFloat}) = BigFloat

Base.Float64(x::BigFloat, mode::RoundingMode = rounding(BigFloat)) =
    ccall((:mpfr_get_d, libmpfr), Float64, (Mpfr, Cint), x, convert(MPFRRoundingMode, mode))
Base.Float32(x::BigFloat, mode::RoundingMode = rounding(BigFloat)) =
    ccall((:mpfr_get_flt, libmpfr), Float32, (Mpfr, Cint), x, convert(MPFRRoundingMode, mode))

# Rounding to an odd `Float64` first keeps the second rounding from going the wrong way.
function Base.Float16(x::BigFloat)
    truncated = Float64(x, RoundToZero)
    return Float16(truncated == x || isnan(x) ? truncated : reinterpret(Float64, reinterpret(UInt64, truncated) | 0x01))
end

function unsafe_trunc(::Type{BigInt}, x::BigFloat)
    x.exp > Base.GMP.MAX_BITS && throw(OutOfMemoryError())
    n = scratch()
    ccall((:mpfr_get_z, libmpfr), Cint, (Mpz, Mpfr, Cint), n, x, MPFRRoundToZero)
    return settle(n)
end
unsafe_trunc(::Type{T}, x::BigFloat) where {T<:BitInteger} = unsafe_trunc(BigInt, x) % T

function (::Type{T})(x::BigFloat) where {T<:Union{BitInteger,BigInt}}
    isinteger(x) && (T === BigInt || typemin(T) <= x <= typemax(T)) || throw_inexacterror(nameof(T), T, x)
    return unsafe_trunc(T, x)
end
Base.Integer(x::BigFloat) = BigInt(x)
Base.Rational(x::BigFloat) = Rational{BigInt}(x)

function Rational{BigInt}(x::AbstractFloat)
    isnan(x) && throw_inexacterror(:Rational, Rational{BigInt}, x)
    mantissa, power, direction = decompose(x)
    return power >= 0 ? (big(mantissa) << power) // direction : big(mantissa) // (big(direction) << -power)
end

function decompose(x::BigFloat)
    isnan(x) && return (big(0), 0, 0)
    isinf(x) && return (big(x.sign), 0, 0)
    iszero(x) && return (big(0), 0, Int(x.sign))
    mantissa = scratch()
    power = ccall((:mpfr_get_z_2exp, libmpfr), Clong, (Mpz, Mpfr), mantissa, x)
    return (abs(settle(mantissa)), power, Int(x.sign))
end

isnan(x::BigFloat) = x.exp == NAN_EXPONENT
isinf(x::BigFloat) = x.exp == INF_EXPONENT
iszero(x::BigFloat) = x.exp == ZERO_EXPONENT
isfinite(x::BigFloat) = !isnan(x) && !isinf(x)
signbit(x::BigFloat) = x.sign < 0
isinteger(x::BigFloat) = ccall((:mpfr_integer_p, libmpfr), Cint, (Mpfr,), x) != 0

compare(x::BigFloat, y::BigFloat) = ccall((:mpfr_cmp, libmpfr), Cint, (Mpfr, Mpfr), x, y)
compare(x::BigFloat, y::IEEEFloat) = ccall((:mpfr_cmp_d, libmpfr), Cint, (Mpfr, Cdouble), x, y)
compare(x::BigFloat, n::ClongMax) = ccall((:mpfr_cmp_si, libmpfr), Cint, (Mpfr, Clong), x, n)
compare(x::BigFloat, n::Integer) = ccall((:mpfr_cmp_z, libmpfr), Cint, (Mpfr, Mpz), x, big(n))

for op in (:(==), :<, :<=)
    @eval $op(x::BigFloat, y::BigFloat) = !isnan(x) && !isnan(y) && $op(compare(x, y), 0)
    @eval $op(x::BigFloat, y::Union{Integer,IEEEFloat}) = !isnan(x) && !isnan(y) && $op(compare(x, y), 0)
    @eval $op(y::Union{Integer,IEEEFloat}, x::BigFloat) = !isnan(x) && !isnan(y) && $op(0, compare(x, y))
end
<(x::AbstractIrrational, y::BigFloat) = BigFloat(x; precision = y.prec + 32) < y
<(y::BigFloat, x::AbstractIrrational) = y < BigFloat(x; precision = y.prec + 32)

# `x` with `count` significant digits, or with enough to read it back if `count` is zero.
function decimal_text(x::BigFloat, count::Int)
    isfinite(x) && !iszero(x) || return string(Float64(x))
    point = Ref{Clong}()
    raw = ccall((:mpfr_get_str, libmpfr), Ptr{UInt8}, (Ptr{UInt8}, Ref{Clong}, Cint, Csize_t, Mpfr, Cint),
                C_NULL, point, 10, count, x, MPFRRoundNearest)
    digits = rstrip(lstrip(unsafe_string(raw), '-'), '0')
    ccall((:mpfr_free_str, libmpfr), Cvoid, (Ptr{UInt8},), raw)
    minus, power = signbit(x) ? "-" : "", point[] - 1
    -5 < power < 0 && return string(minus, "0.", "0"^(-power - 1), digits)
    whole = 0 <= power < 6 ? power + 1 : 1
    padded = rpad(digits, whole + 1, '0')
    suffix = 0 <= power < 6 ? "" : string(power < 0 ? "e-" : "e+", string(abs(power); pad = 2))
    return string(minus, padded[1:whole], '.', padded[whole+1:end], suffix)
end

string(x::BigFloat) = decimal_text(x, 0)
print(io::IO, x::BigFloat) = print(io, string(x))
show(io::IO, x::BigFloat) = print(io, decimal_text(x, get(io, :compact, false)::Bool ? 6 : 0))
