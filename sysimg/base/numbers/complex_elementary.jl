# Elementary functions of complex numbers. The inverse functions follow W. Kahan, "Branch Cuts for Complex
# Elementary Functions" (1987), so the sign of a zero selects the side of a branch cut.

export cis, cispi

"`cis(x)` is `exp(im * x)`."
cis(x::Real) = ((s, c) = sincos(x); Complex(c, s))
cis(z::Complex) = exp(-z.im) * cis(z.re)
"`cispi(x)` is `cis(π * x)`, computed more accurately."
cispi(x::Real) = ((s, c) = sincospi(x); Complex(c, s))
cispi(z::Complex) = exp(-π * z.im) * cispi(z.re)

times_i(z::Complex) = Complex(-z.im, z.re)
over_i(z::Complex) = Complex(z.im, -z.re)
swap_parts(z::Complex) = Complex(z.im, z.re)

function sqrt(z::Complex)
    x, y = reim(float(z))
    iszero(x) && iszero(y) && return Complex(zero(x), y)
    isinf(y) && return Complex(abs(y), y)
    if x isa IEEEFloat && isfinite(x)
        size = max(abs(x), abs(y))
        size > floatmax(x) / 4 && return 2 * sqrt(Complex(x / 4, y / 4))
        size < 4 * floatmin(x) && return sqrt(Complex(x, y) / eps(typeof(x)) / eps(typeof(x))) * eps(typeof(x))
    end
    larger = sqrt((abs(x) + hypot(x, y)) / 2)
    smaller = abs(y) / larger / 2
    return x >= 0 ? Complex(larger, copysign(smaller, y)) : Complex(smaller, copysign(larger, y))
end

# `magnitude * cis(phase)`, also where one of them is not finite.
function from_polar(magnitude::T, phase::T) where {T}
    iszero(phase) && return Complex(magnitude, phase)
    isfinite(phase) && return magnitude * cis(phase)
    return iszero(magnitude) ? Complex(magnitude, magnitude) : Complex(T(NaN), T(NaN))
end

function exp(z::Complex)
    x, y = reim(float(z))
    isfinite(y) && return from_polar(exp(x), y)
    x == -Inf && return Complex(-zero(x), copysign(zero(y), y))
    return Complex(isinf(x) ? -x : oftype(x, NaN), oftype(y, NaN))
end

exp2(z::Complex) = ((x, y) = reim(float(z)); exp2(x) * cis(y * log(oftype(y, 2))))
exp10(z::Complex) = ((x, y) = reim(float(z)); exp10(x) * cis(y * log(oftype(y, 10))))

function expm1(z::Complex)
    x, y = reim(float(z))
    iszero(y) && return Complex(expm1(x), y)
    magnitude = exp(x)
    isfinite(z) && isfinite(magnitude) || return exp(z) - 1
    return Complex(expm1(x) - 2 * magnitude * sin(y / 2)^2, magnitude * sin(y))
end

function log(z::Complex)
    x, y = reim(float(z))
    small, large = minmax(abs(x), abs(y))
    # Near the unit circle the logarithm of the rounded magnitude would lose digits.
    near_one = 0.7 < large < 1.25
    return Complex(near_one ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(hypot(x, y)), atan(y, x))
end
log2(z::Complex) = (w = log(z); w / log(oftype(w.re, 2)))
log10(z::Complex) = (w = log(z); w / log(oftype(w.re, 10)))

function log1p(z::Complex)
    x, y = reim(float(z))
    abs(x) < 0.5 && abs(y) < 0.5 || return log(Complex(1 + x, y))
    return Complex(log1p(x * (2 + x) + y * y) / 2, atan(y, 1 + x))
end

^(z::Complex, p::Complex) = complex_power(map(float, promote(z, p))...)
^(z::Complex{T}, p::Complex{T}) where {T<:Real} = complex_power(float(z), float(p))
^(z::Complex, p::Real) = complex_power(map(float, promote(z, p))...)
^(x::Real, p::Complex) = complex_power(map(float, promote(x, p))...)

function complex_power(z::Complex{T}, p::Complex{T}) where {T}
    if isreal(z) && z.re > 0
        isreal(p) || return from_polar(z.re^p.re, p.im * log(z.re))
        return Complex(z.re^p.re, flipsign(z.im, p.re))
    elseif isreal(p)
        isinteger(p.re) && abs(p.re) < typemax(Int32) && !(iszero(z) && p.re < 0) && return z^Int(p.re)
        iszero(z) && return p.re > 0 ? z : Complex(T(NaN), T(NaN))
        isreal(z) && z.re < 0 && isfinite(p.re) && return (-z.re)^p.re * cispi(flipsign(p.re, z.im))
        return from_polar(abs(z)^p.re, p.re * angle(z))
    end
    iszero(z) && return p.re > 0 ? z : Complex(T(NaN), T(NaN))
    radius, phase = abs(z), angle(z)
    return from_polar(radius^p.re * exp(-p.im * phase), p.re * phase + p.im * log(radius))
end

# A product in which an exact zero wins over an infinity or NaN, and an infinite `a` over a NaN. So the functions have
# the limits that Annex G of the C standard lists.
function strong_product(a::T, b::T) where {T}
    isnan(a) && return iszero(b) ? b : a
    isnan(b) && return iszero(a) || isinf(a) ? a : b
    return iszero(a) ? flipsign(a, b) : iszero(b) ? flipsign(b, a) : a * b
end

sincos_or_nan(x) = isfinite(x) ? sincos(x) : (oftype(x, NaN), oftype(x, NaN))

# `sin(a + y * im)` and `cos(a + y * im)`, from the sine and cosine of `a`.
sine_from(s, c, y) = Complex(isnan(s) ? s : strong_product(cosh(y), s), strong_product(sinh(y), c))
cosine_from(s, c, y) = Complex(strong_product(cosh(y), c), isnan(s) && !iszero(y) ? s : -strong_product(sinh(y), s))

function tanh(z::Complex)
    x, y = reim(float(z))
    if 4 * abs(x) > asinh(floatmax(x))
        return Complex(copysign(one(x), x), copysign(zero(y), isfinite(y) ? sin(2 * y) : y))
    end
    isnan(x) && iszero(y) && return Complex(x, y)
    t = tan(y)
    secant_squared, s = 1 + t * t, sinh(x)
    return Complex(secant_squared * sqrt(1 + s * s) * s, t) / (1 + secant_squared * s * s)
end

sin(z::Complex) = ((x, y) = reim(float(z)); sine_from(sincos_or_nan(x)..., y))
cos(z::Complex) = ((x, y) = reim(float(z)); cosine_from(sincos_or_nan(x)..., y))
sinh(z::Complex) = swap_parts(sin(swap_parts(z)))
cosh(z::Complex) = cos(over_i(float(z)))
tan(z::Complex) = over_i(tanh(times_i(float(z))))
asinh(z::Complex) = over_i(asin(times_i(float(z))))
atan(z::Complex) = over_i(atanh(times_i(float(z))))

function asin(z::Complex)
    x, y = reim(float(z))
    isinf(x) | isinf(y) && return Complex(atan(x, abs(y)), copysign(oftype(y, Inf), isnan(y) ? one(y) : y))
    iszero(x) && isnan(y) && return Complex(x, y)
    a, b = sqrt(Complex(1 - x, -y)), sqrt(Complex(1 + x, y))
    return Complex(atan(x, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re))
end

function acos(z::Complex)
    x, y = reim(float(z))
    isinf(x) | isinf(y) && return Complex(atan(abs(y), x), copysign(oftype(y, Inf), isnan(y) ? one(y) : -y))
    iszero(x) && isnan(y) && return Complex(acos(x), y)
    a, b = sqrt(Complex(1 - x, -y)), sqrt(Complex(1 + x, y))
    return Complex(2 * atan(a.re, b.re), asinh(b.re * a.im - b.im * a.re))
end

function acosh(z::Complex)
    w = float(z)
    isinf(w) && return Complex(oftype(w.re, Inf), angle(w))
    a, b = sqrt(w - 1), sqrt(w + 1)
    return Complex(asinh(a.re * b.re + a.im * b.im), 2 * atan(a.im, b.re))
end

function atanh(z::Complex)
    x, y = reim(float(z))
    isnan(y) && return Complex(iszero(x) || isinf(x) ? copysign(zero(x), x) : y, y)
    !isnan(x) && signbit(x) && return -atanh(Complex(-x, -y))
    large = sqrt(floatmax(x)) / 4
    x > large || abs(y) > large || return Complex(log1p(4 * x / ((1 - x)^2 + y * y)) / 4,
                                                  atan(2 * y, (1 - x) * (1 + x) - y * y) / 2)
    return Complex(real(inv(Complex(x, y))), copysign(oftype(y, π) / 2, y))
end

function sincospi(z::Complex)
    x, y = reim(float(z))
    s, c = isfinite(x) ? sincospi(x) : sincos_or_nan(x)
    return (sine_from(s, c, π * y), cosine_from(s, c, π * y))
end
sinpi(z::Complex) = sincospi(z)[1]
cospi(z::Complex) = sincospi(z)[2]
tanpi(z::Complex) = /(sincospi(z)...)
