# Exact fractions. Invariant: the parts are coprime, the denominator is not negative, and they are not both zero.
# Arithmetic throws on overflow.

export Rational, //, numerator, denominator, rationalize

"`Rational(n, d)`, or `n // d`, is the exact ratio of two integers."
struct Rational{T<:Integer} <: Real
    num::T
    den::T

    function Rational{T}(num::Integer, den::Integer) where {T<:Integer}
        iszero(num) && iszero(den) && throw_argument_error("invalid rational: zero(", T, ")//zero(", T, ")")
        top, bottom = isconcretetype(T) ? divgcd(num, den) : divgcd(promote(num, den)...)
        typeof(top) === typeof(bottom) === T && return checked_den(T, top, bottom)
        return signbit(bottom) ? unsafe_rational(T, exact_negative(top), exact_negative(bottom)) :
            unsafe_rational(T, top, bottom)
    end
end

# Builds a rational from parts that already keep the invariant.
unsafe_rational(::Type{T}, num, den) where {T} = @_new(Rational{T}, convert(T, num)::T, convert(T, den)::T)
unsafe_rational(num::Integer, den::Integer) = unsafe_rational(promote_typeof(num, den), num, den)

checked_den(::Type{T}, num, den) where {T} =
    signbit(den) ? unsafe_rational(T, checked_neg(num), checked_neg(den)) : unsafe_rational(T, num, den)
checked_den(num::Integer, den::Integer) = checked_den(promote_typeof(num, den), promote(num, den)...)

# `-n`, in another type if that of `n` cannot hold it.
exact_negative(n::Integer) = -n
exact_negative(n::BitSigned) = n == typemin(n) ? uabs(n) : -n
exact_negative(n::BitUnsigned) = -signed(widen(n))

function divgcd(x::Integer, y::Integer)
    divisor = gcd(uabs(x), uabs(y))
    return (oftype(x, div(x, divisor)), oftype(y, div(y, divisor)))
end

Rational(num::Integer, den::Integer) = Rational{promote_typeof(num, den)}(promote(num, den)...)
Rational(n::Integer) = unsafe_rational(n, one(n))
Rational(x::Rational) = x
Rational{T}(n::Integer) where {T<:Integer} = unsafe_rational(T, n, one(n))
Rational{T}(x::Rational) where {T<:Integer} = unsafe_rational(T, x.num, x.den)
Rational{T}(x::Rational{T}) where {T<:Integer} = x
Rational(x::Union{Float16,Float32,Float64}) = Rational{Int}(x)

function Rational{T}(x::AbstractFloat) where {T<:Integer}
    result = rationalize(T, x, 0)
    x == convert(typeof(x), result) || throw_inexacterror(:Rational, Rational{T}, x)
    return result
end

Bool(x::Rational) = x == 0 ? false : x == 1 ? true : throw_inexacterror(:Bool, Bool, x)
(::Type{T})(x::Rational) where {T<:Integer} = isinteger(x) ? convert(T, x.num)::T : throw_inexacterror(nameof(T), T, x)
AbstractFloat(x::Rational) = float(x.num) / float(x.den)

function (::Type{T})(x::Rational{S}) where {T<:AbstractFloat,S}
    # The parts may be beyond the range of a narrow float.
    P = T <: Union{Float16,Float32} ? promote_type(Float64, S) : promote_type(T, S)
    return convert(T, convert(P, x.num) / convert(P, x.den))::T
end

"`x // y` divides integers or rationals exactly."
//(num::Integer, den::Integer) = Rational(num, den)
function //(x::Rational, n::Integer)
    top, factor = divgcd(promote(x.num, n)...)
    return checked_den(top, checked_mul(x.den, factor))
end
function //(n::Integer, x::Rational)
    factor, bottom = divgcd(promote(n, x.num)...)
    return checked_den(checked_mul(factor, x.den), bottom)
end
function //(x::Rational, y::Rational)
    a, c = divgcd(promote(x.num, y.num)...)
    b, d = divgcd(promote(x.den, y.den)...)
    return checked_den(checked_mul(a, d), checked_mul(b, c))
end
//(z::Complex, y::Real) = Complex(z.re // y, z.im // y)
//(x::Number, z::Complex) = x * exact_inverse(z)
//(a::AbstractArray, y::Number) = a .// y

function exact_inverse(z::Complex)
    re, im = z.re // one(z.re), z.im // one(z.im)
    isinf(re) || isinf(im) ? (return Complex(zero(re), zero(im))) : iszero(z) && throw(DivideError())
    return smith_quotient(Complex(one(re), zero(re)), Complex(re, im))
end

"`numerator(x)` is the numerator of `x` in lowest terms."
numerator(n::Integer) = n
numerator(x::Rational) = x.num
"`denominator(x)` is the denominator of `x` in lowest terms."
denominator(n::Integer) = one(n)
denominator(x::Rational) = x.den
denominator(z::Complex{<:Union{Integer,Rational}}) = lcm(denominator(z.re), denominator(z.im))

function numerator(z::Complex{<:Union{Integer,Rational}})
    common = denominator(z)
    return Complex(checked_mul(numerator(z.re), common ÷ denominator(z.re)),
                   checked_mul(numerator(z.im), common ÷ denominator(z.im)))
end

promote_rule(::Type{Rational{T}}, ::Type{S}) where {T<:Integer,S<:Integer} = Rational{promote_type(T, S)}
promote_rule(::Type{Rational{T}}, ::Type{Rational{S}}) where {T<:Integer,S<:Integer} = Rational{promote_type(T, S)}
promote_rule(::Type{Rational{T}}, ::Type{S}) where {T<:Integer,S<:AbstractFloat} = promote_type(T, S)
widen(::Type{Rational{T}}) where {T} = Rational{widen(T)}
float(::Type{Rational{T}}) where {T<:Integer} = float(T)
big(x::Rational) = unsafe_rational(big(x.num), big(x.den))

typemax(::Type{Rational{T}}) where {T<:Integer} = unsafe_rational(T, one(T), zero(T))
typemin(::Type{Rational{T}}) where {T<:Integer} = unsafe_rational(T, zero(T), one(T))
typemin(::Type{Rational{T}}) where {T<:Signed} = unsafe_rational(T, -one(T), zero(T))

sign(x::Rational) = oftype(x, sign(x.num))
signbit(x::Rational) = signbit(x.num)
abs(x::Rational) = unsafe_rational(checked_abs(x.num), x.den)
flipsign(x::Rational, y::Real) = signbit(y) ? -x : x
copysign(x::Rational, y::Real) = signbit(x) == signbit(y) ? x : -x
isinteger(x::Rational) = isone(x.den)
iszero(x::Rational) = iszero(x.num)
isone(x::Rational) = isone(x.num) & isone(x.den)
isfinite(x::Rational) = !iszero(x.den)
isinf(x::Rational) = iszero(x.den)
ispow2(x::Rational) = ispow2(x.num) & ispow2(x.den)
inv(x::Rational) = checked_den(x.den, x.num)
decompose(x::Rational) = (x.num, 0, x.den)

+(x::Rational) = unsafe_rational(+x.num, x.den)
function -(x::Rational{T}) where {T}
    T <: Unsigned && !iszero(x) && throw(OverflowError("cannot negate unsigned number"))
    T <: BitSigned && x.num == typemin(T) && throw_overflow_error("rational numerator is typemin(", T, ")")
    return unsafe_rational(-x.num, x.den)
end

for (op, on_integers) in ((:+, :checked_add), (:-, :checked_sub), (:rem, :rem), (:mod, :mod))
    @eval function $op(x::Rational, y::Rational)
        p, q = promote(x, y)
        $(op === :+ || op === :-) && isinf(p) && p.den == q.den && (p.num == q.num) == $(op === :+) && return p
        b, d = divgcd(p.den, q.den)
        return Rational($on_integers(checked_mul(p.num, d), checked_mul(q.num, b)), checked_mul(p.den, d))
    end
    @eval $op(x::Rational, n::Integer) = unsafe_rational($on_integers(x.num, checked_mul(x.den, n)), x.den)
    @eval $op(n::Integer, x::Rational) = Rational($on_integers(checked_mul(x.den, n), x.num), x.den)
end

function *(x::Rational, y::Rational)
    a, d = divgcd(promote(x.num, y.den)...)
    b, c = divgcd(promote(x.den, y.num)...)
    return unsafe_rational(checked_mul(a, c), checked_mul(b, d))
end
function *(x::Rational, n::Integer)
    bottom, factor = divgcd(promote(x.den, n)...)
    return unsafe_rational(checked_mul(x.num, factor), bottom)
end
*(n::Integer, x::Rational) = x * n
*(x::Rational, flag::Bool) = flag ? x : zero(x)

const ExactReal = Union{Integer,Rational}
/(x::Rational, y::Union{ExactReal,Complex{<:ExactReal}}) = x // y
/(x::Union{Integer,Complex{<:ExactReal}}, y::Rational) = x // y
inv(z::Complex{<:Rational}) = exact_inverse(z)
fma(x::Rational, y::Rational, z::Rational) = x * y + z

^(x::Rational, n::Integer) = n >= 0 ? power_by_squaring(x, n) : power_by_squaring(inv(x), uabs(n))
^(x::Number, y::Rational) = x^(y.num / y.den)
^(x::T, y::T) where {T<:Rational} = x^(y.num / y.den)
^(x::AbstractFloat, y::Rational) = x^oftype(x, y)
^(z::Complex, y::Rational) = z^convert(float(typeof(z.re)), y)

==(x::Rational, y::Rational) = (x.num == y.num) & (x.den == y.den)
==(x::Rational, n::Integer) = isone(x.den) & (x.num == n)
==(n::Integer, x::Rational) = x == n
for op in (:<, :<=)
    @eval $op(x::Rational, y::Rational) =
        x.den == y.den ? $op(x.num, y.num) : $op(widemul(x.num, y.den), widemul(y.num, x.den))
    @eval $op(x::Rational, n::Integer) = $op(x.num, widemul(x.den, n))
    @eval $op(n::Integer, x::Rational) = $op(widemul(x.den, n), x.num)
end
for op in (:(==), :<, :<=)
    @eval $op(x::Rational, y::AbstractFloat) = !isnan(y) && $op(compare_exactly(x, y), 0)
    @eval $op(x::AbstractFloat, y::Rational) = !isnan(x) && $op(0, compare_exactly(y, x))
end

# The sign of `x - y`, from the integer parts of both.
function compare_exactly(x::Rational, y::AbstractFloat)
    x_sign, y_sign = cmp(x.num, 0), iszero(y) ? 0 : signbit(y) ? -1 : 1
    (x_sign != y_sign || x_sign == 0) && return cmp(x_sign, y_sign)
    (isinf(x) || isinf(y)) && return x_sign * cmp(isinf(x), isinf(y))
    mantissa, power, _ = decompose(y)
    left, right = promote(widen_for_shift(uabs(x.num)), widen_for_shift(uabs(x.den)) * uabs(mantissa))
    excess = top_set_bit(left) - (top_set_bit(right) + power)
    excess == 0 || return x_sign * sign(excess)
    return x_sign * (power >= 0 ? cmp(left, right << power) : cmp(left << -power, right))
end
widen_for_shift(n::Union{Bool,BitUnsigned64}) = UInt128(n)
widen_for_shift(n::Integer) = big(n)

function div(x::Rational, y::Rational, mode::RoundingMode)
    a, c = divgcd(promote(x.num, y.num)...)
    b, d = divgcd(promote(x.den, y.den)...)
    return div(checked_mul(a, d), checked_mul(b, c), mode)
end
div(x::T, y::T, mode::RoundingMode) where {T<:Rational} = invoke(div, Tuple{Rational,Rational,RoundingMode}, x, y, mode)

round(x::Rational, mode::RoundingMode) = round(typeof(x), x, mode)
function round(::Type{T}, x::Rational, mode::RoundingMode) where {T}
    isinf(x) && !(T <: Integer) && return convert(T, x)
    return convert(T, div(x.num, x.den, mode))
end

gcd(x::T, y::T) where {T<:Rational} = unsafe_rational(gcd(x.num, y.num), lcm(x.den, y.den))
lcm(x::T, y::T) where {T<:Rational} = unsafe_rational(lcm(x.num, y.num), gcd(x.den, y.den))

function gcdx(x::T, y::T) where {T<:Rational}
    divisor = gcd(x, y)
    if iszero(divisor) || isinf(divisor)
        return (divisor, oftype(x.num, isinf(x)), oftype(x.num, isinf(y)))
    end
    _, u, v = gcdx((x // divisor).num, (y // divisor).num)
    return (divisor, u, v)
end

"`rationalize([T = Int,] x; tol = eps(x))` is the simplest `Rational{T}` within `tol` of `x`."
rationalize(x::Union{Real,Complex}; options...) = rationalize(Int, x; options...)
rationalize(x::Union{Integer,Rational}; options...) = Rational(x)
rationalize(::Type{T}, x::AbstractFloat; tol::Real = eps(x)) where {T<:Integer} = rationalize(T, x, tol)
rationalize(::Type{T}, n::Integer; options...) where {T<:Integer} = rationalize(T, Rational(n), 0)
rationalize(::Type{T}, z::Complex; options...) where {T<:Integer} =
    Complex(rationalize(T, z.re; options...), rationalize(T, z.im; options...))
rationalize(::Type{T}, x::Rational; tol::Real = 0) where {T<:Integer} = rationalize(T, x, tol)

# Walks the continued fraction of `x`. `error` is `|q * x - p|` for the convergent `p / q`; it is exact, as a remainder.
function rationalize(::Type{T}, x::Union{AbstractFloat,Rational}, tol::Real) where {T<:Integer}
    tol < 0 && throw_argument_error("negative tolerance ", tol)
    T <: Unsigned && x < 0 && throw(OverflowError("cannot negate unsigned number"))
    isnan(x) && return Rational{T}(T(x))
    direction = x < 0 ? -one(T) : one(T)
    isinf(x) && return unsafe_rational(T, direction, zero(T))
    p, q, error = direction, zero(T), one(x)
    earlier_p, earlier_q, earlier_error = zero(T), one(T), abs(x)
    while true
        term, next_error = divrem(earlier_error, error)
        next = convergent(T, term, p, q, earlier_p, earlier_q)
        next === nothing && return unsafe_rational(T, p, q)
        if next_error <= tol * next[2]
            # A smaller last term may already be close enough.
            if !iszero(q) && !iszero(tol)
                least = cld(earlier_error - tol * earlier_q, error + tol * q)
                1 <= least < term && (next = convergent(T, least, p, q, earlier_p, earlier_q)::Tuple{T,T})
            end
            return unsafe_rational(T, next[1], next[2])
        end
        earlier_p, earlier_q, earlier_error = p, q, error
        p, q, error = next[1], next[2], next_error
    end
end

# The next convergent, or `nothing` if it does not fit `T`.
function convergent(::Type{T}, term::Real, p::T, q::T, earlier_p::T, earlier_q::T) where {T}
    hastypemax(T) || return (T(term) * p + earlier_p, T(term) * q + earlier_q)
    term <= typemax(T) || return nothing
    top, top_overflowed = mul_with_overflow(T(term), p)
    bottom, bottom_overflowed = mul_with_overflow(T(term), q)
    top, top_carried = add_with_overflow(top, earlier_p)
    bottom, bottom_carried = add_with_overflow(bottom, earlier_q)
    return top_overflowed | bottom_overflowed | top_carried | bottom_carried ? nothing : (T(top), T(bottom))
end
