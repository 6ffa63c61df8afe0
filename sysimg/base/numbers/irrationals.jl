# Irrational constants, which take the precision of whatever they meet.

export AbstractIrrational, Irrational, MathConstants, π, pi, ℯ

"`AbstractIrrational` is the supertype of exact irrational numbers."
abstract type AbstractIrrational <: Real end

"`Irrational{name}` is the type of the irrational constant with that name."
struct Irrational{name} <: AbstractIrrational end

promote_rule(::Type{<:AbstractIrrational}, ::Type{Float16}) = Float16
promote_rule(::Type{<:AbstractIrrational}, ::Type{Float32}) = Float32
promote_rule(::Type{<:AbstractIrrational}, ::Type{<:AbstractIrrational}) = Float64
promote_rule(::Type{<:AbstractIrrational}, ::Type{T}) where {T<:Real} = promote_type(Float64, T)

AbstractFloat(x::AbstractIrrational) = Float64(x)::Float64
Float16(x::AbstractIrrational) = Float16(Float32(x)::Float32)
float(::Type{<:AbstractIrrational}) = Float64
widen(::Type{T}) where {T<:Irrational} = T
big(x::AbstractIrrational) = BigFloat(x)
big(::Type{<:AbstractIrrational}) = BigFloat

rationalize(::Type{T}, x::AbstractIrrational; tol::Real = 0) where {T<:Integer} = rationalize(T, big(x); tol)
function Rational{T}(x::AbstractIrrational) where {T<:Integer}
    hastypemax(T) || throw_argument_error("Cannot convert an AbstractIrrational to a Rational{", T,
                                          "}: use rationalize(", T, ", x) instead")
    return setprecision(() -> rationalize(T, BigFloat(x), 0), BigFloat, 512)
end

zero(::Union{AbstractIrrational,Type{<:AbstractIrrational}}) = false
one(::Union{AbstractIrrational,Type{<:AbstractIrrational}}) = true
isfinite(::AbstractIrrational) = true
isinteger(::AbstractIrrational) = false
iszero(::AbstractIrrational) = false
isone(::AbstractIrrational) = false
sign(x::AbstractIrrational) = x < 0 ? -1.0 : 1.0
abs(x::AbstractIrrational) = x < 0 ? -x : x
hash(x::Irrational, h::UInt) = 3 * objectid(x) - h
round(x::Irrational, mode::RoundingMode) = round(float(x), mode)

-(x::AbstractIrrational) = -Float64(x)
inv(x::AbstractIrrational) = 1 / x
for op in (:+, :-, :*, :/, :^)
    @eval $op(x::AbstractIrrational, y::AbstractIrrational) = $op(Float64(x), Float64(y))
    @eval $op(x::T, y::T) where {T<:AbstractIrrational} = $op(Float64(x), Float64(y))
end
*(flag::Bool, x::AbstractIrrational) = flag * Float64(x)

# Whether the constant lies above the `Float64` nearest to it.
@assume_effects :foldable exceeds_float64(x::AbstractIrrational) = big(x) > Float64(x)

==(x::AbstractIrrational, y::AbstractIrrational) = x === y
==(x::T, y::T) where {T<:AbstractIrrational} = x === y
==(::AbstractIrrational, ::Real) = false
==(::Real, ::AbstractIrrational) = false

<(x::AbstractIrrational, y::AbstractIrrational) = x !== y && Float64(x) < Float64(y)
<(x::T, y::T) where {T<:AbstractIrrational} = Float64(x) < Float64(y)
<(x::AbstractIrrational, y::IEEEFloat) = exceeds_float64(x) ? Float64(x) < y : Float64(x) <= y
<(y::IEEEFloat, x::AbstractIrrational) = exceeds_float64(x) ? y <= Float64(x) : y < Float64(x)
<(x::AbstractIrrational, y::Rational) = isapprox(Float64(x), Float64(y)) ? big(x) < y : Float64(x) < y
<(y::Rational, x::AbstractIrrational) = !(x < y)
<=(x::AbstractIrrational, y::AbstractIrrational) = x === y || x < y
<=(x::T, y::T) where {T<:AbstractIrrational} = x === y || x < y
<=(x::AbstractIrrational, y::Real) = x < y
<=(y::Real, x::AbstractIrrational) = y < x

"`@irrational name [float] definition` defines an `Irrational` constant from a `BigFloat` expression."
macro irrational(name::Symbol, value, definition)
    T = Irrational{name}
    return quote
        const $(esc(name)) = $T()
        Base.precise_value(::$T) = $(esc(definition))
        Base.Float64(::$T) = $(esc(value))
        Base.Float32(::$T) = Float32($(esc(value)))
    end
end
macro irrational(name::Symbol, definition)
    value = Float64(Core.eval(__module__, definition))
    return esc(Expr(:macrocall, GlobalRef(Base, Symbol("@irrational")), __source__, name, value, definition))
end

# The value of a constant as a `BigFloat` of the current precision.
function precise_value end

for (name, value, exceeds) in ((:π, 3.141592653589793, true), (:ℯ, 2.718281828459045, true),
                               (:γ, 0.5772156649015329, false),
                               (:φ, 1.618033988749895, false), (:catalan, 0.915965594177219, true))
    @eval Float64(::$(Irrational{name})) = $value
    @eval Float32(::$(Irrational{name})) = $(Float32(value))
    @eval exceeds_float64(::$(Irrational{name})) = $exceeds
end

"`π`, or `pi`, is the ratio of a circle's circumference to its diameter."
const π = Irrational{:π}()
const pi = π
"`ℯ` is the base of the natural logarithm."
const ℯ = Irrational{:ℯ}()

sin(::Irrational{:π}) = 0.0
cos(::Irrational{:π}) = -1.0
tan(::Irrational{:π}) = 0.0
sincos(::Irrational{:π}) = (0.0, -1.0)
log(::Irrational{:ℯ}) = 1
log(::Irrational{:ℯ}, x::Number) = log(x)
log(::Irrational{:ℯ}, ::Irrational{:ℯ}) = 1
for T in (Number, Integer, Rational, Complex, AbstractIrrational, Irrational{:ℯ})
    @eval ^(::Irrational{:ℯ}, x::$T) = exp(x)
end
literal_pow(::typeof(^), ::Irrational{:ℯ}, ::Val{n}) where {n} = exp(n)

"`MathConstants` holds `π`, `ℯ`, Euler's `γ`, the golden ratio `φ` and Catalan's constant."
baremodule MathConstants

using ..Base
import ..Base: π, pi, ℯ

export π, pi, ℯ, e, γ, eulergamma, φ, golden, catalan

const e = ℯ
const γ = Irrational{:γ}()
const eulergamma = γ
const φ = Irrational{:φ}()
const golden = φ
const catalan = Irrational{:catalan}()

end
