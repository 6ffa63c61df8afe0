# Trigonometric functions of real numbers, in radians, half turns and degrees.

export sin, cos, tan, sincos, sec, csc, cot, asin, acos, atan, asec, acsc, acot, sinpi, cospi, tanpi, sincospi, sinc,
    cosc, sind, cosd, tand, sincosd, secd, cscd, cotd, asind, acosd, atand, asecd, acscd, acotd, deg2rad, rad2deg,
    mod2pi, rem2pi

@noinline throw_finite_domainerror(f::Symbol, x) = throw_domain_error(x, f, "(x) is only defined for finite x.")
@noinline throw_infinite_angle(f::Symbol, x) = throw_domain_error(x, "`", f, "(x)` is only defined for finite `x`.")

"`sin(x)` is the sine of `x` radians."
sin(x::IEEEFloat) = isinf(x) ? throw_finite_domainerror(:sin, x) : finite_sin(x)
"`cos(x)` is the cosine of `x` radians."
cos(x::IEEEFloat) = isinf(x) ? throw_finite_domainerror(:cos, x) : finite_cos(x)
"`tan(x)` is the tangent of `x` radians."
tan(x::IEEEFloat) = isinf(x) ? throw_finite_domainerror(:tan, x) : finite_tan(x)
"`sincos(x)` is `(sin(x), cos(x))`."
sincos(x) = (sin(x), cos(x))
sincos(x::IEEEFloat) = isinf(x) ? throw_finite_domainerror(:sincos, x) : finite_sincos(x)
"`asin(x)` is the inverse of `sin`."
asin(x::IEEEFloat) = abs(x) > one(x) ? throw_domain_error(x, "asin(x) is not defined for |x| > 1.") : libm_asin(x)
"`acos(x)` is the inverse of `cos`."
acos(x::IEEEFloat) = abs(x) > one(x) ? throw_domain_error(x, "acos(x) not defined for |x| > 1") : libm_acos(x)
"`atan(x)` is the inverse of `tan`; `atan(y, x)` is the angle of the point `(x, y)`."
atan(x::IEEEFloat) = libm_atan(x)
atan(y::Real, x::Real) = atan(promote(float(y), float(x))...)
atan(y::T, x::T) where {T<:AbstractFloat} = no_op_err("atan", T)
@assume_effects :foldable atan(y::T, x::T) where {T<:IEEEFloat} =
    T(ccall((:atan2, "libm.so.6"), Float64, (Float64, Float64), y, x))

"`sec(x)` is `1 / cos(x)`."
sec(x::Number) = inv(cos(x))
"`csc(x)` is `1 / sin(x)`."
csc(x::Number) = inv(sin(x))
"`cot(x)` is `1 / tan(x)`."
cot(x::Number) = inv(tan(x))
"`asec(x)` is the inverse of `sec`."
asec(x::Number) = acos(inv(x))
"`acsc(x)` is the inverse of `csc`."
acsc(x::Number) = asin(inv(x))
"`acot(x)` is the inverse of `cot`."
acot(x::Number) = atan(inv(x))

# Constants as the sum of a float and what it leaves out.
const PI_PARTS = (3.141592653589793, 1.2246467991473532e-16)
const DEGREE_PARTS = (0.017453292519943295, 2.9486522708701687e-19)

# The sine and cosine of `x * unit`, at most an eighth of a turn, corrected for the rounding of that product.
function small_sincos(x::Float64, unit::Tuple{Float64,Float64})
    angle = x * unit[1]
    lost = fma(x, unit[1], -angle) + x * unit[2]
    square = angle * angle
    leading = 1.0 - square / 2
    # The series let the correction join in before the one rounding, so that `sind(30)` is exactly a half.
    sine = angle + (lost * leading - angle^3 * evalpoly(square, SINE_TAIL))
    remainder = ((1.0 - leading) - square / 2) - fma(angle, angle, -square) / 2 - lost * sine
    return (iszero(x) ? x : sine, leading + (remainder + square * square * evalpoly(square, COSINE_TAIL)))
end
small_sincos(x::Union{Float16,Float32}, unit::Tuple{Float64,Float64}) = map(typeof(x), small_sincos(Float64(x), unit))
small_sincos(x::AbstractFloat, unit::Tuple{Float64,Float64}) = sincos(unit === PI_PARTS ? x * π : deg2rad(x))

# The Taylor coefficients of `(x - sin(x)) / x^3` in `x^2`.
const SINE_TAIL = (1 / 6, -1 / 120, 1 / 5040, -1 / 362880, 1 / 39916800, -1 / 6227020800, 1 / 1307674368000,
                   -1 / 355687428096000)

# The Taylor coefficients of `(cos(x) - 1 + x^2 / 2) / x^4` in `x^2`.
const COSINE_TAIL = (1 / 24, -1 / 720, 1 / 40320, -1 / 3628800, 1 / 479001600, -1 / 87178291200, 1 / 20922789888000,
                     -1 / 6402373705728000)

# The sine and cosine of `x`, in units of which `quarter` make a quarter turn. Reducing in those units is exact.
function sincos_in_units(name::Symbol, x::AbstractFloat, quarter::AbstractFloat, unit::Tuple{Float64,Float64})
    isinf(x) && throw_infinite_angle(name, x)
    isnan(x) && return (x, x)
    reduced = rem(abs(x), 4 * quarter)
    quadrant = round(reduced / quarter)
    s, c = small_sincos(reduced - quadrant * quarter, unit)
    turns = Int(quadrant) & 3
    sine = turns == 0 ? s : turns == 1 ? c : turns == 2 ? zero(s) - s : -c
    cosine = turns == 0 ? c : turns == 1 ? zero(s) - s : turns == 2 ? -c : s
    return (flipsign(sine, x), cosine)
end

half_turn_sincos(name::Symbol, x::Real) = (y = float(x); sincos_in_units(name, y, oftype(y, 0.5), PI_PARTS))
half_turn_sincos(::Symbol, x::Integer) = (flipsign(zero(float(x)), x), isodd(x) ? -one(float(x)) : one(float(x)))
degree_sincos(name::Symbol, x::Real) = (y = float(x); sincos_in_units(name, y, oftype(y, 90), DEGREE_PARTS))

"`sinpi(x)` is `sin(π * x)`, computed more accurately."
sinpi(x::Real) = half_turn_sincos(:sinpi, x)[1]
"`cospi(x)` is `cos(π * x)`, computed more accurately."
cospi(x::Real) = half_turn_sincos(:cospi, x)[2]
"`sincospi(x)` is `(sinpi(x), cospi(x))`."
sincospi(x::Real) = half_turn_sincos(:sincospi, x)
"`tanpi(x)` is `tan(π * x)`, computed more accurately."
tanpi(x::Real) = /(half_turn_sincos(:tanpi, x)...)

"`sinc(x)` is `sinpi(x) / (π * x)`, and one at zero."
function sinc(x::Number)
    y = float(x)
    return iszero(y) ? one(y) : isinf(real(y)) ? zero(y) : sinpi(y) / (π * y)
end
sinc(x::Integer) = iszero(x) ? one(x) : zero(x)

"`cosc(x)` is the derivative of `sinc`."
function cosc(x::Number)
    y = float(x)
    isinf(real(y)) && return zero(y)
    abs(y) >= 0.4 && return (π * y * cospi(y) - sinpi(y)) / (π * y * y)
    # The closed form cancels near zero, so sum the series.
    square = -(π * y)^2
    term = total = -(π * (π * y)) / 3
    n = 1
    while abs(term) > eps(abs(total)) / 4
        term *= square / (2n * (2n + 3))
        total += term
        n += 1
    end
    return total
end

"`deg2rad(x)` converts degrees to radians."
deg2rad(x::AbstractFloat) = x * (oftype(x, π) / 180)
deg2rad(x::Real) = deg2rad(float(x))
deg2rad(x::Number) = x / 180 * π
"`rad2deg(x)` converts radians to degrees."
rad2deg(x::AbstractFloat) = x * (180 / oftype(x, π))
rad2deg(x::Real) = rad2deg(float(x))
rad2deg(x::Number) = x / π * 180

"`sind(x)` is the sine of `x` degrees."
sind(x::Real) = degree_sincos(:sind, x)[1]
sind(x) = sin(deg2rad.(x))
"`cosd(x)` is the cosine of `x` degrees."
cosd(x::Real) = degree_sincos(:cosd, x)[2]
cosd(x) = cos(deg2rad.(x))
"`tand(x)` is the tangent of `x` degrees."
tand(x::Real) = /(degree_sincos(:tand, x)...)
tand(x) = tan(deg2rad.(x))
"`sincosd(x)` is `(sind(x), cosd(x))`."
sincosd(x) = (sind(x), cosd(x))
"`secd(x)` is `1 / cosd(x)`."
secd(x::Number) = inv(cosd(x))
"`cscd(x)` is `1 / sind(x)`."
cscd(x::Number) = inv(sind(x))
"`cotd(x)` is `1 / tand(x)`."
cotd(x::Number) = inv(tand(x))
"`asind(x)` is `asin(x)` in degrees."
asind(x) = rad2deg(asin(x))
"`acosd(x)` is `acos(x)` in degrees."
acosd(x) = rad2deg(acos(x))
"`atand(x)` and `atand(y, x)` are `atan` in degrees."
atand(x) = rad2deg(atan(x))
atand(y, x) = rad2deg(atan(y, x))
"`asecd(x)` is `asec(x)` in degrees."
asecd(x) = rad2deg(asec(x))
"`acscd(x)` is `acsc(x)` in degrees."
acscd(x) = rad2deg(acsc(x))
"`acotd(x)` is `acot(x)` in degrees."
acotd(x) = rad2deg(acot(x))

reduce_large_angle(x::Float64, mode::RoundingMode) =
    Float64(setprecision(() -> rem2pi(BigFloat(x), mode), BigFloat, 1200))

"`rem2pi(x, mode)` is the remainder of `x` after division by the exact `2π`."
function rem2pi(x::Float64, mode::RoundingMode)
    isfinite(x) || return NaN
    abs(x) < 1e9 || return reduce_large_angle(x, mode)
    turn, turn_error = 2 * PI_PARTS[1], 2 * PI_PARTS[2]
    turns = round(x / turn, mode)
    # The rounded quotient may be off by one when `x` is next to a multiple.
    remainder = fma(-turns, turn, x) - turns * turn_error
    wants_positive = mode === RoundDown || (mode === RoundToZero && x > 0)
    wants_negative = mode === RoundUp || (mode === RoundToZero && x < 0)
    turns += wants_positive && remainder < 0 ? -1 : wants_negative && remainder > 0 ? 1 : 0
    iszero(turns) && return x
    product = turns * turn
    high = x - product
    carried = x - high
    return high + (((x - (high + carried)) + (carried - product)) - fma(turns, turn, -product) - turns * turn_error)
end
rem2pi(x::Union{Float16,Float32}, mode::RoundingMode) = oftype(x, rem2pi(Float64(x), mode))

function rem2pi(x::BitInteger, mode::RoundingMode)
    Float64(x) == x || throw_argument_error(typeof(x), " argument to rem2pi is too large: ", x)
    return rem2pi(Float64(x), mode)
end

"`mod2pi(x)` is `x` reduced to `[0, 2π)`."
mod2pi(x) = rem2pi(x isa Bool ? float(x) : x, RoundDown)
