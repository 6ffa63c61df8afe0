# Numbers kept as the unevaluated sum of two floats (Dekker, "A floating-point technique for extending the available
# precision", 1971). Ranges of `Float64` use them so that their elements come out correctly rounded.

struct TwicePrecision{T}
    hi::T
    lo::T
end

TwicePrecision{T}(x::TwicePrecision) where {T} = TwicePrecision{T}(x.hi, x.lo)
TwicePrecision(x::T) where {T} = TwicePrecision{T}(x, zero(x))
TwicePrecision(x::Integer) = TwicePrecision{typeof(float(x))}(x)

function TwicePrecision{T}(x) where {T}
    hi = convert(T, x)
    x isa T && return TwicePrecision{T}(hi, zero(hi))
    return TwicePrecision{T}(hi, x isa Bool ? zero(T) : x isa Integer ? convert(T, widen(x) - convert(typeof(widen(x)), hi)) :
                             convert(T, x - hi))
end

# The difference fits even where `hi` is 2^127, so this needs no `BigInt`.
function TwicePrecision{Float64}(x::Int128)
    hi = Float64(x)
    return TwicePrecision{Float64}(hi, Float64(x - 2 * unsafe_trunc(Int128, hi / 2) - (abs(hi) < 0x1p53 ? x % 2 : 0)))
end

(::Type{T})(x::TwicePrecision) where {T<:Number} = (T(x.hi) + T(x.lo))::T
convert(::Type{T}, x::TwicePrecision) where {T<:Number} = T(x)
convert(::Type{TwicePrecision{T}}, x::Union{Number,TwicePrecision}) where {T} = TwicePrecision{T}(x)
promote_rule(::Type{TwicePrecision{A}}, ::Type{TwicePrecision{B}}) where {A,B} = TwicePrecision{promote_type(A, B)}
promote_rule(::Type{TwicePrecision{A}}, ::Type{B}) where {A,B<:Number} = TwicePrecision{promote_type(A, B)}
eltype(::Type{TwicePrecision{T}}) where {T} = T
float(x::TwicePrecision) = TwicePrecision(float(x.hi), float(x.lo))
zero(::Type{TwicePrecision{T}}) where {T} = TwicePrecision{T}(zero(T), zero(T))
zero(x::TwicePrecision) = zero(typeof(x))
iszero(x::TwicePrecision) = iszero(x.hi) & iszero(x.lo)
==(x::TwicePrecision, y::TwicePrecision) = (x.hi == y.hi) & (x.lo == y.lo)

# `a + b` and its rounding error (Knuth's two-sum).
@inline function exact_sum(a, b)
    total = a + b
    from_b = total - a
    return (total, (a - (total - from_b)) + (b - from_b))
end

# Makes `lo` negligible beside `hi`. Zeros keep their sign, and infinities stay infinite.
function renormalize(hi::T, lo::T) where {T}
    (iszero(lo) || !isfinite(hi)) && return TwicePrecision{T}(hi, zero(T))
    return TwicePrecision{T}(exact_sum(hi, lo)...)
end

-(x::TwicePrecision) = TwicePrecision(-x.hi, -x.lo)

function +(x::TwicePrecision{T}, y::TwicePrecision{T}) where {T}
    hi, lo = exact_sum(x.hi, y.hi)
    return renormalize(hi, lo + (x.lo + y.lo))
end

function *(x::TwicePrecision{T}, y::TwicePrecision{T}) where {T}
    x, y = renormalize(x.hi, x.lo), renormalize(y.hi, y.lo)
    hi = x.hi * y.hi
    return renormalize(hi, fma(x.hi, y.hi, -hi) + (x.hi * y.lo + x.lo * y.hi))
end

function /(x::TwicePrecision{T}, y::TwicePrecision{T}) where {T}
    x, y = renormalize(x.hi, x.lo), renormalize(y.hi, y.lo)
    hi = x.hi / y.hi
    isfinite(y.hi) || return TwicePrecision(hi)
    return renormalize(hi, (fma(-hi, y.hi, x.hi) + x.lo - hi * y.lo) / y.hi)
end

-(x::TwicePrecision, y::Union{Number,TwicePrecision}) = x + -y
-(x::Number, y::TwicePrecision) = x + -y

for op in (:+, :*, :/)
    @eval $op(x::TwicePrecision{T}, y::Real) where {T} = $op(x, TwicePrecision{T}(y))
    @eval $op(x::Real, y::TwicePrecision{T}) where {T} = $op(TwicePrecision{T}(x), y)
end

# Moves the last `bits` bits of `x.hi` to `x.lo`, so that `x.hi` times an integer of that many bits is exact.
function shorten(x::TwicePrecision{Float64}, bits::Int)
    isfinite(x.hi) || return x
    hi = reinterpret(Float64, reinterpret(UInt64, x.hi) & (typemax(UInt64) << bits))
    return TwicePrecision{Float64}(hi, (x.hi - hi) + x.lo)
end
