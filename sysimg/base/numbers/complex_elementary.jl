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
    iszero(magnitude) && return Complex(magnitude, copysign(magnitude, phase))
    return Complex(isinf(magnitude) ? magnitude : T(NaN), T(NaN))
end

exp(z::Complex) = ((x, y) = reim(float(z)); from_polar(exp(x), y))
exp2(z::Complex) = ((x, y) = reim(float(z)); from_polar(exp2(x), y * log(oftype(y, 2))))
exp10(z::Complex) = ((x, y) = reim(float(z)); from_polar(exp10(x), y * log(oftype(y, 10))))

function expm1(z::Complex)
    x, y = reim(float(z))
    iszero(y) && return Complex(expm1(x), y)
    isfinite(z) || return exp(z) - 1
    return Complex(expm1(x) - 2 * exp(x) * sin(y / 2)^2, exp(x) * sin(y))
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
    if isreal(p)
        isinteger(p.re) && abs(p.re) < typemax(Int32) && !(iszero(z) && p.re < 0) && return z^Int(p.re)
        iszero(z) && return p.re > 0 ? z : Complex(T(NaN), T(NaN))
        isreal(z) && z.re < 0 && isfinite(p.re) && return (-z.re)^p.re * cispi(flipsign(p.re, z.im))
        return from_polar(abs(z)^p.re, p.re * angle(z))
    end
    iszero(z) && return p.re > 0 ? z : Complex(T(NaN), T(NaN))
    radius, phase = abs(z), angle(z)
    return from_polar(radius^p.re * exp(-p.im * phase), p.re * phase + p.im * log(radius))
end

# A product in which an exact zero wins over an infinity or NaN.
strong_product(a, b) = iszero(a) ? flipsign(a, b) : iszero(b) ? flipsign(b, a) : a * b
sincos_or_nan(x) = isfinite(x) ? sincos(x) : (oftype(x, NaN), oftype(x, NaN))

function sinh(z::Complex)
    x, y = reim(float(z))
    s, c = sincos_or_nan(y)
    return Complex(strong_product(sinh(x), c), strong_product(cosh(x), s))
end

function cosh(z::Complex)
    x, y = reim(float(z))
    s, c = sincos_or_nan(y)
    return Complex(cosh(x) * c, strong_product(sinh(x), s))
end

function tanh(z::Complex)
    x, y = reim(float(z))
    if 4 * abs(x) > asinh(floatmax(x))
        return Complex(copysign(one(x), x), copysign(zero(y), isfinite(y) ? sin(2 * y) : y))
    end
    t = isfinite(y) ? tan(y) : oftype(y, NaN)
    secant_squared, s = 1 + t * t, sinh(x)
    return Complex(secant_squared * sqrt(1 + s * s) * s, t) / (1 + secant_squared * s * s)
end

sin(z::Complex) = over_i(sinh(times_i(float(z))))
cos(z::Complex) = cosh(times_i(float(z)))
tan(z::Complex) = over_i(tanh(times_i(float(z))))
asinh(z::Complex) = over_i(asin(times_i(float(z))))
atan(z::Complex) = over_i(atanh(times_i(float(z))))

function asin(z::Complex)
    w = float(z)
    a, b = sqrt(1 - w), sqrt(1 + w)
    return Complex(atan(w.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re))
end

function acos(z::Complex)
    w = float(z)
    a, b = sqrt(1 - w), sqrt(1 + w)
    return Complex(2 * atan(a.re, b.re), asinh(b.re * a.im - b.im * a.re))
end

function acosh(z::Complex)
    w = float(z)
    a, b = sqrt(w - 1), sqrt(w + 1)
    return Complex(asinh(a.re * b.re + a.im * b.im), 2 * atan(a.im, b.re))
end

function atanh(z::Complex)
    x, y = reim(float(z))
    signbit(x) && return -atanh(Complex(-x, -y))
    max(x, abs(y)) > sqrt(floatmax(x)) / 4 && return Complex(real(inv(Complex(x, y))), copysign(oftype(y, π) / 2, y))
    return Complex(log1p(4 * x / ((1 - x)^2 + y * y)) / 4, atan(2 * y, (1 - x) * (1 + x) - y * y) / 2)
end

function sincospi(z::Complex)
    s, c = sincospi(z.re)
    y = π * z.im
    return (Complex(strong_product(s, cosh(y)), strong_product(c, sinh(y))),
            Complex(strong_product(c, cosh(y)), -strong_product(s, sinh(y))))
end
sinpi(z::Complex) = sincospi(z)[1]
cospi(z::Complex) = sincospi(z)[2]
tanpi(z::Complex) = /(sincospi(z)...)
