# What every `Number` gets for free: promotion of mixed arguments, simple predicates, and behaviour as a collection
# of one element.

export zero, one, oneunit, iszero, isone, isinteger, isreal, isfinite, isinf, isnan, iseven, isodd, sign, signbit, abs,
    abs2, flipsign, copysign, inv, conj, real, imag, reim, angle, transpose, float, widemul, muladd, fma, clamp, clamp!,
    isapprox, ≈, ≉, typemin, typemax, ndims, big, evalpoly, @evalpoly

convert(::Type{T}, x::T) where {T<:Number} = x
convert(::Type{T}, x::Number) where {T<:Number} = T(x)::T
(::Type{T})(x::T) where {T<:Number} = x

@noinline no_op_err(name, @nospecialize(T)) = error(name, " not defined for ", T)

for op in (:+, :-, :*, :/, :^)
    @eval $op(x::Number, y::Number) = $op(promote(x, y)...)
    @eval $op(x::T, y::T) where {T<:Number} = no_op_err($(String(op)), T)
end
for op in (:<, :<=, :rem, :mod)
    @eval $op(x::Real, y::Real) = $op(promote(x, y)...)
end
for op in (:<, :rem, :mod)
    @eval $op(x::T, y::T) where {T<:Real} = no_op_err($(String(op)), T)
end
for op in (:&, :|, :xor)
    @eval $op(x::Integer, y::Integer) = $op(promote(x, y)...)
    @eval $op(x::T, y::T) where {T<:Integer} = no_op_err($(String(op)), T)
    @eval $op(x::Integer) = x
end

<=(x::T, y::T) where {T<:Real} = (x < y) | (x == y)
==(x::Number, y::Number) = ==(promote(x, y)...)
==(x::T, y::T) where {T<:Number} = x === y
isless(x::Real, y::Real) = x < y
cmp(x::Integer, y::Integer) = ifelse(isless(x, y), -1, ifelse(isless(y, x), 1, 0))

min(x::Real, y::Real) = min(promote(x, y)...)
max(x::Real, y::Real) = max(promote(x, y)...)
minmax(x::Real, y::Real) = minmax(promote(x, y)...)
min(x::T, y::T) where {T<:Real} = ifelse(y < x, y, x)
max(x::T, y::T) where {T<:Real} = ifelse(y < x, x, y)
minmax(x::T, y::T) where {T<:Real} = y < x ? (y, x) : (x, y)
# A slip for `minimum` or `maximum` must not give the array back.
min(x::AbstractArray) = throw(MethodError(min, (x,), get_world_counter()))
max(x::AbstractArray) = throw(MethodError(max, (x,), get_world_counter()))
minmax(x::Real) = (x, x)

+(x::Number) = x
*(x::Number) = x

"`muladd(x, y, z)` is `x * y + z`, perhaps with one rounding."
muladd(x, y, z) = x * y + z
muladd(x::Number, y::Number, z::Number) = muladd(promote(x, y, z)...)
muladd(x::T, y::T, z::T) where {T<:Number} = x * y + z

"`fma(x, y, z)` is `x * y + z` with one rounding."
fma(x::Number, y::Number, z::Number) = fma(promote(x, y, z)...)
fma(x::T, y::T, z::T) where {T<:Number} = no_op_err("fma", T)
fma(x::T, y::T, z::T) where {T<:Integer} = x * y + z

"`zero(x)` is the additive identity for a value or a type."
zero(x::Number) = oftype(x, 0)
zero(::Type{T}) where {T<:Number} = convert(T, 0)
"`one(x)` is the multiplicative identity for a value or a type."
one(x::T) where {T<:Number} = one(T)
one(::Type{T}) where {T<:Number} = convert(T, 1)
"`oneunit(x)` is `one(x)` with the type, and so the units, of `x`."
oneunit(x::T) where {T} = T(one(x))
oneunit(::Type{T}) where {T} = T(one(T))

for f in (:zero, :one, :oneunit, :float, :real)
    @eval $f(::Type{Union{}}, rest...) = Union{}(0)
end

"`typemin(T)` is the least value of the type `T`."
typemin(x::Real) = typemin(typeof(x))
"`typemax(T)` is the greatest value of the type `T`."
typemax(x::Real) = typemax(typeof(x))

"`iszero(x)` says whether `x` equals `zero(x)`."
iszero(x) = x == zero(x)
"`isone(x)` says whether `x` equals `one(x)`."
isone(x) = x == one(x)
"`isinteger(x)` says whether `x` equals an integer."
isinteger(::Integer) = true
"`isreal(x)` says whether `x` equals a real number."
isreal(::Real) = true
"`isnan(x)` says whether `x` is not a number."
isnan(x::Number) = false
isnan(x::AbstractFloat) = (x != x)::Bool
"`isfinite(x)` says whether `x` is neither infinite nor `NaN`."
isfinite(x::Number) = iszero(x - x)
isfinite(::Integer) = true
"`isinf(x)` says whether `x` is infinite."
isinf(x::Number) = !isnan(x) & !isfinite(x)
"`iseven(x)` says whether `x` is a multiple of two."
iseven(x::Number) = isreal(x) && iseven(real(x))
iseven(x::Real) = isinteger(x) && iszero(rem(Integer(x), 2))
"`isodd(x)` says whether `x` is an integer that is not a multiple of two."
isodd(x::Number) = isreal(x) && isodd(real(x))
isodd(x::Real) = isinteger(x) && !iszero(rem(Integer(x), 2))

"`signbit(x)` says whether the sign of `x` is negative."
signbit(x::Real) = x < 0
"`sign(x)` is `x / abs(x)`, or zero for zero."
sign(x::Number) = iszero(x) ? x / abs(oneunit(x)) : x / abs(x)
sign(x::Real) = ifelse(x < zero(x), oftype(one(x), -1), ifelse(x > zero(x), one(x), oftype(one(x), x)))
sign(x::Unsigned) = ifelse(x > zero(x), one(x), zero(x))
"`abs(x)` is the magnitude of `x`."
abs(x::Real) = ifelse(signbit(x), -x, x)
"`abs2(x)` is the square of the magnitude of `x`."
abs2(x::Number) = abs(x)^2
abs2(x::Real) = x * x
"`flipsign(x, y)` is `-x` if the sign of `y` is negative, else `x`."
flipsign(x::Real, y::Real) = ifelse(signbit(y), -x, +x)
"`copysign(x, y)` has the magnitude of `x` and the sign of `y`."
copysign(x::Real, y::Real) = ifelse(signbit(x) != signbit(y), -x, +x)
"`inv(x)` is the multiplicative inverse of `x`."
inv(x::Number) = one(x) / x
"`widemul(x, y)` multiplies in a wider type."
widemul(x::Number, y::Number) = widen(x) * widen(y)

"`real(z)` is the real part of a number, or the type of that part."
real(x::Real) = x
real(::Type{T}) where {T<:Real} = T
real(T::Type) = typeof(real(zero(T)))
"`imag(z)` is the imaginary part of `z`."
imag(x::Real) = zero(x)
"`reim(z)` is `(real(z), imag(z))`."
reim(z) = (real(z), imag(z))
"`conj(z)` is the complex conjugate of `z`."
conj(x::Real) = x
"`angle(z)` is the phase of `z` in radians."
angle(x::Real) = atan(zero(x), x)
"`transpose(x)` swaps rows and columns; a number is its own transpose."
transpose(x::Number) = x
adjoint(x::Number) = conj(x)

"`float(x)` converts a number, an array or a type to floating point."
float(x) = AbstractFloat(x)
float(::Type{T}) where {T<:Number} = typeof(float(zero(T)))
float(::Type{T}) where {T<:AbstractFloat} = T

"`big(x)` converts a number, or a number type, to arbitrary precision."
big(::Type{T}) where {T<:Number} = typeof(big(zero(T)))

"`clamp(x, low, high)` is the value nearest to `x` within the bounds, which an integer type or a range may give."
function clamp(x::X, low::L, high::H) where {X,L,H}
    T = promote_type(X, L, H)
    return x > high ? convert(T, high) : x < low ? convert(T, low) : convert(T, x)
end
clamp(x, ::Type{T}) where {T<:Integer} =
    !hastypemax(T) ? convert(T, x) : x > typemax(T) ? typemax(T) : x < typemin(T) ? typemin(T) : convert(T, x)
clamp(x::Integer, r::AbstractUnitRange{<:Integer}) = clamp(x, first(r), last(r))

"`clamp!(array, low, high)` clamps each element in place."
function clamp!(a::AbstractArray, low, high)
    for i in eachindex(a)
        @inbounds a[i] = clamp(a[i], low, high)
    end
    return a
end

rtoldefault(::Type{T}) where {T<:AbstractFloat} = sqrt(eps(T))
rtoldefault(::Type{<:Real}) = 0
function rtoldefault(::Union{T,Type{T}}, ::Union{S,Type{S}}, atol::Real) where {T<:Number,S<:Number}
    rtol = max(rtoldefault(real(T)), rtoldefault(real(S)))
    return atol > 0 ? zero(rtol) : rtol
end

"`isapprox(x, y; atol = 0, rtol, nans = false, norm)`, or `x ≈ y`, says whether `x` and `y` agree within a tolerance."
function isapprox(x::Number, y::Number; atol::Real = 0, rtol::Real = rtoldefault(x, y, atol), nans::Bool = false,
                  norm::Function = abs)
    x == y && return true
    isfinite(x) && isfinite(y) || return nans && isnan(x) && isnan(y)
    a, b = promote(x, y)
    return norm(x - y) <= max(atol, rtol * max(norm(a), norm(b)))
end

function isapprox(x::Integer, y::Integer; atol::Real = 0, rtol::Real = rtoldefault(x, y, atol), nans::Bool = false,
                  norm::Function = abs)
    norm === abs && atol < 1 && rtol == 0 && return x == y
    low, high = x < y ? (x, y) : (y, x)
    distance = (low < 0) == (high < 0) ? high - low : widen(uabs(high)) + uabs(low)
    return norm(distance) <= max(atol, rtol * max(norm(uabs(x)), norm(uabs(y))))
end

isapprox(y; options...) = x -> isapprox(x, y; options...)
const ≈ = isapprox
"`x ≉ y` is `!(x ≈ y)`."
≉(arguments...; options...) = !isapprox(arguments...; options...)

"`evalpoly(x, coefficients)` evaluates the polynomial with those coefficients, constant term first, at `x`."
evalpoly(x, c::Tuple{Any}) = c[1]
@inline evalpoly(x, c::Tuple) = is_long(c) ? evalpoly(x, collect(c)) : muladd(x, evalpoly(x, tail(c)), c[1])
function evalpoly(x, c::AbstractVector)
    result = c[end]
    for i in lastindex(c)-1:-1:firstindex(c)
        result = muladd(x, result, c[i])
    end
    return result
end

"`@evalpoly(x, coefficients...)` is `evalpoly(x, (coefficients...,))`."
macro evalpoly(x, coefficients...)
    return Expr(:call, evalpoly, esc(x), esc(Expr(:tuple, coefficients...)))
end

# A number is a collection of itself, with no dimensions.

size(::Number) = ()
size(::Number, dimension::Integer) = dimension < 1 ? throw(BoundsError()) : 1
axes(::Number) = ()
axes(x::Number, dimension::Integer) = OneTo(size(x, dimension))
eltype(::Type{T}) where {T<:Number} = T
"`ndims(x)` is the number of dimensions of an array."
ndims(::Union{Number,Type{<:Number}}) = 0
length(::Number) = 1
isempty(::Number) = false
firstindex(::Number) = 1
firstindex(x::Number, dimension::Int) = size(x, dimension)
lastindex(::Number) = 1
lastindex(x::Number, dimension::Int) = size(x, dimension)
keys(::Number) = OneTo(1)
first(x::Number) = x
last(x::Number) = x
copy(x::Number) = x
iterate(x::Number) = (x, nothing)
iterate(::Number, state) = nothing
in(x::Number, y::Number) = x == y
map(f, x::Number, others::Number...) = f(x, others...)
getindex(x::Number) = x

@inline function getindex(x::Number, indices::Integer...)
    @boundscheck all(isone, indices) || throw(BoundsError(x, indices))
    return x
end

get(x::Number, index::Union{Integer,Tuple}, default) = all(isone, index) ? x : default
get(default::Callable, x::Number, index::Union{Integer,Tuple}) = all(isone, index) ? x : default()
