# Complex numbers and their arithmetic.

export Complex, ComplexF16, ComplexF32, ComplexF64, im, complex

"`Complex(re, im)` is the complex number with those real and imaginary parts."
struct Complex{T<:Real} <: Number
    re::T
    im::T
end
Complex(re::Real, im::Real) = Complex(promote(re, im)...)
Complex(x::Real) = Complex(x, zero(x))
Complex(z::Complex) = z
Complex{T}(x::Real) where {T<:Real} = Complex{T}(x, zero(x))
Complex{T}(z::Complex) where {T<:Real} = Complex{T}(z.re, z.im)
Complex{T}(z::Complex{T}) where {T<:Real} = z
(::Type{T})(z::Complex) where {T<:Real} = isreal(z) ? T(z.re)::T : throw_inexacterror(nameof(T), T, z)

"`im` is the imaginary unit."
const im = Complex(false, true)
"`ComplexF64` is `Complex{Float64}`."
const ComplexF64 = Complex{Float64}
"`ComplexF32` is `Complex{Float32}`."
const ComplexF32 = Complex{Float32}
"`ComplexF16` is `Complex{Float16}`."
const ComplexF16 = Complex{Float16}

"`complex(x[, y])` converts numbers, arrays or a type to complex."
complex(x::Union{Real,Complex}) = Complex(x)
complex(re::Real, im::Real) = Complex(re, im)
complex(::Type{T}) where {T<:Real} = Complex{T}
complex(::Type{Complex{T}}) where {T<:Real} = Complex{T}

promote_rule(::Type{Complex{T}}, ::Type{S}) where {T<:Real,S<:Real} = Complex{promote_type(T, S)}
promote_rule(::Type{Complex{T}}, ::Type{Complex{S}}) where {T<:Real,S<:Real} = Complex{promote_type(T, S)}
widen(::Type{Complex{T}}) where {T} = Complex{widen(T)}
float(::Type{Complex{T}}) where {T} = Complex{float(T)}
float(z::Complex) = Complex(float(z.re), float(z.im))
big(z::Complex) = Complex(big(z.re), big(z.im))
real(::Type{Complex{T}}) where {T} = T

real(z::Complex) = z.re
imag(z::Complex) = z.im
conj(z::Complex) = Complex(z.re, -z.im)
abs(z::Complex) = hypot(z.re, z.im)
abs2(z::Complex) = z.re * z.re + z.im * z.im
angle(z::Complex) = atan(z.im, z.re)
flipsign(z::Complex, y::Real) = ifelse(signbit(y), -z, z)
bswap(z::Complex) = Complex(bswap(z.re), bswap(z.im))

isreal(z::Complex) = iszero(z.im)
isinteger(z::Complex) = isreal(z) & isinteger(z.re)
isfinite(z::Complex) = isfinite(z.re) & isfinite(z.im)
isnan(z::Complex) = isnan(z.re) | isnan(z.im)
isinf(z::Complex) = isinf(z.re) | isinf(z.im)
iszero(z::Complex) = iszero(z.re) & iszero(z.im)
isone(z::Complex) = isone(z.re) & iszero(z.im)

==(z::Complex, w::Complex) = (z.re == w.re) & (z.im == w.im)
==(z::Complex, x::Real) = isreal(z) && z.re == x
==(x::Real, z::Complex) = z == x
isequal(z::Complex, w::Complex) = isequal(z.re, w.re) & isequal(z.im, w.im)
isequal(z::Complex, x::Real) = isequal(z.re, x) & isequal(z.im, zero(x))
isequal(x::Real, z::Complex) = isequal(z, x)

# The two terms for the imaginary part cancel when it is zero, which leaves the hash of the real part.
hash(z::Complex, h::UInt) = hash(z.re, xor(h, hash(z.im, 0x32a7a07f3e7cd1f9), hash(0, 0x32a7a07f3e7cd1f9)))

+(z::Complex) = Complex(+z.re, +z.im)
-(z::Complex) = Complex(-z.re, -z.im)
+(z::Complex, w::Complex) = Complex(z.re + w.re, z.im + w.im)
-(z::Complex, w::Complex) = Complex(z.re - w.re, z.im - w.im)
*(z::Complex, w::Complex) = Complex(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re)
+(x::Real, z::Complex) = Complex(x + z.re, z.im)
+(z::Complex, x::Real) = Complex(z.re + x, z.im)
-(x::Real, z::Complex) = (re = x - z.re; Complex(re, -oftype(re, z.im)))
-(z::Complex, x::Real) = Complex(z.re - x, z.im)
*(x::Real, z::Complex) = Complex(x * z.re, x * z.im)
*(z::Complex, x::Real) = Complex(z.re * x, z.im * x)
/(z::Complex, x::Real) = Complex(z.re / x, z.im / x)
/(x::Real, z::Complex) = x * inv(oftype(complex(one(x) * one(z.re)), z))

muladd(z::Complex, w::Complex, x::Complex) =
    Complex(muladd(z.re, w.re, -muladd(z.im, w.im, -x.re)), muladd(z.re, w.im, muladd(z.im, w.re, x.im)))
muladd(x::Real, z::Complex, y::Union{Real,Complex}) = muladd(z, x, y)
muladd(z::Complex, x::Real, y::Real) = Complex(muladd(z.re, x, y), z.im * x)
muladd(z::Complex, x::Real, w::Complex) = Complex(muladd(z.re, x, w.re), muladd(z.im, x, w.im))
muladd(x::Real, y::Real, z::Complex) = Complex(muladd(x, y, z.re), z.im)
muladd(z::Complex, w::Complex, x::Real) =
    Complex(muladd(z.re, w.re, -muladd(z.im, w.im, -x)), muladd(z.re, w.im, z.im * w.re))

/(z::Complex, w::Complex) = divide_complex(promote(z, w)...)
divide_complex(z::Complex{T}, w::Complex{T}) where {T<:Integer} = float(z) / float(w)
divide_complex(z::Complex{T}, w::Complex{T}) where {T<:Union{Float16,Float32}} =
    Complex{T}(ComplexF64(z) / ComplexF64(w))
divide_complex(z::Complex{T}, w::Complex{T}) where {T<:Real} = smith_quotient(z, w)

function divide_complex(z::ComplexF64, w::ComplexF64)
    isinf(w) && isfinite(z) && return Complex(0.0 * sign(z.re) * sign(w.re), -0.0 * sign(z.im) * sign(w.im))
    z_scale, w_scale = safe_scale(z), safe_scale(w)
    z_scale == w_scale == 1.0 && return smith_quotient(z, w)
    return smith_quotient(z * z_scale, w * w_scale) * (w_scale / z_scale)
end

# A power of two that moves `z` away from overflow and underflow.
function safe_scale(z::ComplexF64)
    size = max(abs(z.re), abs(z.im))
    return size >= 0x1p1023 ? 0.5 : size <= 0x1p-968 ? 0x1p105 : 1.0
end

# Smith's algorithm, which divides by the larger part of `w` first.
@inline function smith_quotient(z::Complex, w::Complex)
    a, b, c, d = z.re, z.im, w.re, w.im
    if abs(d) <= abs(c)
        ratio = d / c
        return scale_down(Complex(a + b * ratio, b - a * ratio), c + d * ratio)
    end
    ratio = c / d
    return scale_down(Complex(b + a * ratio, -(a - b * ratio)), d + c * ratio)
end
scale_down(z::Complex, divisor::Real) = z / divisor
scale_down(z::ComplexF64, divisor::Float64) = z * inv(divisor)

inv(z::Complex) = isinf(z) ? Complex(copysign(zero(z.re), z.re), flipsign(-zero(z.im), z.im)) : conj(z) / abs2(z)
inv(z::Complex{<:Integer}) = inv(float(z))
inv(z::Complex{T}) where {T<:Union{Float16,Float32}} = Complex{T}(inv(ComplexF64(z)))

function inv(z::ComplexF64)
    isinf(z) && return Complex(copysign(0.0, z.re), flipsign(-0.0, z.im))
    size = max(abs(z.re), abs(z.im))
    (0x1p-500 <= size <= 0x1p500 || iszero(size) || isnan(size)) && return conj(z) / muladd(z.re, z.re, z.im * z.im)
    scale = size > 1 ? 0x1p-600 : 0x1p600
    return inv(z * scale) * scale
end

round(z::Complex, real_mode::RoundingMode = RoundNearest, imaginary_mode::RoundingMode = real_mode; options...) =
    Complex(round(z.re, real_mode; options...), round(z.im, imaginary_mode; options...))

literal_pow(::typeof(^), z::Complex{<:HWReal}, n::Val) = (@inline; small_literal_pow(z, n))
^(z::Complex, n::Bool) = n ? z : one(z)
^(z::Complex, n::Integer) = n >= 0 || z.re isa Integer ? power_by_squaring(z, n) : power_by_squaring(inv(z), -n)
