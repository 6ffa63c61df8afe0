# IEEE floats: arithmetic, conversions, and comparisons with integers that are exact.

export Inf, Inf16, Inf32, Inf64, NaN, NaN16, NaN32, NaN64, unsafe_trunc

"`Inf` is positive infinity as a `Float64`."
const Inf = bitcast(Float64, 0x7ff0000000000000)
"`Inf64` is `Inf`."
const Inf64 = Inf
"`Inf32` is positive infinity as a `Float32`."
const Inf32 = bitcast(Float32, 0x7f800000)
"`Inf16` is positive infinity as a `Float16`."
const Inf16 = bitcast(Float16, 0x7c00)
"`NaN` is the `Float64` that is not a number."
const NaN = bitcast(Float64, 0x7ff8000000000000)
"`NaN64` is `NaN`."
const NaN64 = NaN
"`NaN32` is the `Float32` that is not a number."
const NaN32 = bitcast(Float32, 0x7fc00000)
"`NaN16` is the `Float16` that is not a number."
const NaN16 = bitcast(Float16, 0x7e00)

for (F, infinity) in ((Float16, Inf16), (Float32, Inf32), (Float64, Inf))
    @eval begin
        (::Type{$F})(x::BitSigned) = sitofp($F, x)
        (::Type{$F})(x::BitUnsigned) = uitofp($F, x)
        (::Type{$F})(x::Bool) = uitofp($F, bitcast(UInt8, x))
        typemax(::Type{$F}) = $infinity
        typemin(::Type{$F}) = $(neg_float(infinity))
        promote_rule(::Type{$F}, ::Type{<:BitInteger}) = $F
    end
end
Float64(x::Union{Float16,Float32}) = fpext(Float64, x)
Float32(x::Float16) = fpext(Float32, x)
Float32(x::Float64) = fptrunc(Float32, x)
Float16(x::Union{Float32,Float64}) = fptrunc(Float16, x)
AbstractFloat(x::Union{BitInteger,Bool}) = Float64(x)
float(x::AbstractFloat) = x
float(x::Int) = sitofp(Float64, x)

promote_rule(::Type{Float64}, ::Type{Float32}) = Float64
promote_rule(::Type{Float64}, ::Type{Float16}) = Float64
promote_rule(::Type{Float32}, ::Type{Float16}) = Float32
widen(::Type{Float16}) = Float32
widen(::Type{Float32}) = Float64

# Converts, then steps to the neighbouring float if the nearest one lies on the wrong side.
function (::Type{T})(x::Real, mode::RoundingMode) where {T<:AbstractFloat}
    y = convert(T, x)::T
    mode === RoundNearest && return y
    upwards = mode === RoundUp || (mode === RoundToZero && x < 0) || (mode === RoundFromZero && x > 0)
    return upwards ? (y < x ? nextfloat(y) : y) : (y > x ? prevfloat(y) : y)
end

# The conversion rounds too, and must go the same way.
round(::Type{T}, x::Union{BitInteger,IEEEFloat},
      mode::Union{typeof(RoundDown),typeof(RoundUp),typeof(RoundToZero)}) where {T<:IEEEFloat} = T(round(x, mode), mode)

-(x::IEEEFloat) = neg_float(x)
+(x::T, y::T) where {T<:IEEEFloat} = add_float(x, y)
-(x::T, y::T) where {T<:IEEEFloat} = sub_float(x, y)
*(x::T, y::T) where {T<:IEEEFloat} = mul_float(x, y)
/(x::T, y::T) where {T<:IEEEFloat} = div_float(x, y)
muladd(x::T, y::T, z::T) where {T<:IEEEFloat} = muladd_float(x, y, z)
fma(x::T, y::T, z::T) where {T<:IEEEFloat} = fma_float(x, y, z)
abs(x::IEEEFloat) = abs_float(x)
copysign(x::T, y::T) where {T<:IEEEFloat} = copysign_float(x, y)

# The commonest mixed pair skips the promotion machinery.
for (op, intrinsic) in ((:+, :add_float), (:-, :sub_float), (:*, :mul_float), (:/, :div_float))
    @eval $op(x::Float64, y::Int) = $intrinsic(x, sitofp(Float64, y))
    @eval $op(x::Int, y::Float64) = $intrinsic(sitofp(Float64, x), y)
end

==(x::T, y::T) where {T<:IEEEFloat} = eq_float(x, y)
!=(x::T, y::T) where {T<:IEEEFloat} = ne_float(x, y)
<(x::T, y::T) where {T<:IEEEFloat} = lt_float(x, y)
<=(x::T, y::T) where {T<:IEEEFloat} = le_float(x, y)

signbit(x::IEEEFloat) = signbit(bitcast(inttype(typeof(x)), x))
isfinite(x::AbstractFloat) = !isnan(x - x)
isinf(x::IEEEFloat) = abs(x) === typemax(x)
isinteger(x::AbstractFloat) = iszero(x - trunc(x))
iseven(x::AbstractFloat) = isinteger(x) && isinteger(x / 2)
isodd(x::AbstractFloat) = isinteger(x) && !isinteger(x / 2)

# `isequal` and `isless` put -0.0 before 0.0, and all NaNs together at the end.
isequal(x::T, y::T) where {T<:IEEEFloat} = fpiseq(x, y)
equal_as_floats(x, y) = (isnan(x) & isnan(y)) | ((signbit(x) == signbit(y)) & (x == y))
less_as_floats(x, y) = (!isnan(x) & (isnan(y) | (signbit(x) & !signbit(y)))) | (x < y)
for (A, B) in ((AbstractFloat, AbstractFloat), (Real, AbstractFloat), (AbstractFloat, Real))
    @eval isequal(x::$A, y::$B) = equal_as_floats(x, y)
    @eval isless(x::$A, y::$B) = less_as_floats(x, y)
end

# An integer that orders as the float does.
@inline function ordered_bits(x::T) where {T<:IEEEFloat}
    bits = bitcast(inttype(T), x)
    return ifelse(signbit(bits), xor(bits, typemax(bits)), bits)
end
isless(x::T, y::T) where {T<:IEEEFloat} = (@inline; !isnan(x) & (isnan(y) | (ordered_bits(x) < ordered_bits(y))))

min(x::T, y::T) where {T<:IEEEFloat} = min_float(x, y)
max(x::T, y::T) where {T<:IEEEFloat} = max_float(x, y)
min(x::T, y::T) where {T<:AbstractFloat} = isnan(x) || (!isnan(y) && isless(x, y)) ? x : y
max(x::T, y::T) where {T<:AbstractFloat} = isnan(x) || (!isnan(y) && isless(y, x)) ? x : y
minmax(x::T, y::T) where {T<:AbstractFloat} = (min(x, y), max(x, y))

"`unsafe_trunc(T, x)` rounds `x` towards zero into the integer type `T`, with an arbitrary result if it does not fit."
unsafe_trunc(::Type{T}, x::IEEEFloat) where {T<:BitSigned} = fptosi(T, x)
unsafe_trunc(::Type{T}, x::IEEEFloat) where {T<:BitUnsigned} = fptoui(T, x)
unsafe_trunc(::Type{T}, x::Integer) where {T<:Integer} = rem(x, T)

# The first float above the range of `T`: a power of two.
range_end(::Type{T}) where {T<:BitInteger} = 2.0 * Float64((typemax(T) >> 1) + one(T))

# Whether the whole number `x` is a value of `T`.
fits(::Type{T}, x::IEEEFloat) where {T<:BitInteger} = (Float64(typemin(T)) <= Float64(x)) & (Float64(x) < range_end(T))

@inline function exact_integer(::Type{T}, x::IEEEFloat) where {T}
    fits(T, x) & (trunc_llvm(x) == x) || throw_inexacterror(nameof(T), T, x)
    return unsafe_trunc(T, x)
end
for T in BitInteger_types
    @eval (::Type{$T})(x::IEEEFloat) = exact_integer($T, x)
end

@inline function round(::Type{T}, x::IEEEFloat, mode::RoundingMode) where {T<:BitInteger}
    whole = round(x, mode)
    if !fits(T, whole)
        mode === RoundToZero ? throw_inexacterror(:round, T, x, mode) : throw_inexacterror(nameof(T), T, whole)
    end
    return unsafe_trunc(T, mode === RoundToZero ? x : whole)
end

# Converting a wide integer to a float may round it. When the two are then equal, the rounding decides.
rounded_up(n::T, f::Float64) where {T} = ifelse(f == range_end(T), true, n < unsafe_trunc(T, f))
rounded_down(n::T, f::Float64) where {T} = ifelse(f == range_end(T), false, n > unsafe_trunc(T, f))
rounded_up(::BitInteger32, ::Float64) = false
rounded_down(::BitInteger32, ::Float64) = false

@inline function ==(n::BitInteger, x::IEEEFloat)
    f = Float64(n)
    return (f == Float64(x)) & !rounded_up(n, f) & !rounded_down(n, f)
end
==(x::IEEEFloat, n::BitInteger) = n == x
<(n::BitInteger, x::IEEEFloat) = (@inline; f = Float64(n); (f < Float64(x)) | ((f == Float64(x)) & rounded_up(n, f)))
<=(n::BitInteger, x::IEEEFloat) =
    (@inline; f = Float64(n); (f < Float64(x)) | ((f == Float64(x)) & !rounded_down(n, f)))
<(x::IEEEFloat, n::BitInteger) = (@inline; f = Float64(n); (Float64(x) < f) | ((f == Float64(x)) & rounded_down(n, f)))
<=(x::IEEEFloat, n::BitInteger) = (@inline; f = Float64(n); (Float64(x) < f) | ((f == Float64(x)) & !rounded_up(n, f)))
