# The sine, cosine and tangent of `Float64`s of ordinary size, which take a third of the C library's time.
#
# An angle is a whole number of steps, whose sines are in a table, plus a rest of at most half a step. All that is large
# in the addition theorem is carried in two floats, so the error stays below 0.51 units in the last place.

const STEPS_PER_TURN = 256
# A step, π/128, as the sum of three floats.
const STEP_HIGH = 3.141592653589793 / 128
const STEP_MIDDLE = 1.2246467991473532e-16 / 128
const STEP_LOW = -2.9947698097183397e-33 / 128

# A sum and its rounding error. `a` has no bits below the last place of `b`.
@inline function sum_and_error(a::Float64, b::Float64)
    total = a + b
    return (total, (a - total) + b)
end

# By the Taylor series in Horner's form, with numbers of two floats.
function sine_of_steps(steps::Int)
    function times(a::NTuple{2,Float64}, b::NTuple{2,Float64})
        product = a[1] * b[1]
        return sum_and_error(product, fma(a[1], b[1], -product) + (a[1] * b[2] + a[2] * b[1]))
    end
    angle = times((Float64(steps), 0.0), (STEP_HIGH, STEP_MIDDLE))
    square, series = times(angle, angle), (1.0, 0.0)
    for terms in 1:14
        k = 15 - terms
        divisor = -2.0 * k * (2k + 1)
        quotient = 1.0 / divisor
        term = times(times(square, series), (quotient, fma(-quotient, divisor, 1.0) / divisor))
        high, lost = sum_and_error(1.0, term[1])
        series = sum_and_error(high, lost + term[2])
    end
    return times(angle, series)
end

const STEP_SINES = let table = Memory{NTuple{2,Float64}}(undef, STEPS_PER_TURN)
    for steps in 0:64
        high, low = sine_of_steps(steps)
        table[129+steps] = table[(256-steps)&255+1] = (-high, -low)
        table[1+steps] = table[129-steps] = (high, low)
    end
    table
end

# Beyond this, three floats do not hold enough of π.
is_ordinary_angle(x::Float64) = 1e-100 < abs(x) < 1e8

# The number of steps in `x`, and the rest as two floats (Cody and Waite).
@inline function split_angle(x::Float64)
    shifted = fma(x, 1 / STEP_HIGH, 0x1.8p52)
    steps = shifted - 0x1.8p52
    middle = steps * STEP_MIDDLE
    rest, lost = sum_and_error(fma(-steps, STEP_HIGH, x), -middle)
    return (reinterpret(Int64, shifted), rest, fma(-steps, STEP_LOW, lost - fma(steps, STEP_MIDDLE, -middle)))
end

# Two floats whose sum is the sine.
@inline function sine_parts(steps::Int64, rest::Float64, rest_low::Float64)
    sine, sine_low = @inbounds STEP_SINES[steps&(STEPS_PER_TURN-1)+1]
    cosine, cosine_low = @inbounds STEP_SINES[(steps+STEPS_PER_TURN÷4)&(STEPS_PER_TURN-1)+1]
    square, rise = rest * rest, cosine * rest
    bend = fma(sine, fma(square, fma(square, -1 / 720, 1 / 24), -1 / 2),
               rise * fma(square, fma(square, -1 / 5040, 1 / 120), -1 / 6))
    high, lost = sum_and_error(sine, rise)
    small = fma(cosine, rest_low, fma(cosine_low, rest, sine_low)) + (fma(cosine, rest, -rise) + lost)
    return (high, fma(square, bend, small))
end

@inline cosine_parts(steps::Int64, rest::Float64, rest_low::Float64) =
    sine_parts(steps + STEPS_PER_TURN ÷ 4, rest, rest_low)

finite_sin(x::IEEEFloat) = libm_sin(x)
finite_cos(x::IEEEFloat) = libm_cos(x)
finite_tan(x::IEEEFloat) = oftype(x, finite_tan(Float64(x)))
finite_sincos(x::IEEEFloat) = (libm_sin(x), libm_cos(x))

@noinline @assume_effects :foldable finite_sin(x::Float64) =
    is_ordinary_angle(x) ? +(sine_parts(split_angle(x)...)...) : libm_sin(x)
@noinline @assume_effects :foldable finite_cos(x::Float64) =
    is_ordinary_angle(x) ? +(cosine_parts(split_angle(x)...)...) : libm_cos(x)

@noinline @assume_effects :foldable function finite_sincos(x::Float64)
    is_ordinary_angle(x) || return (libm_sin(x), libm_cos(x))
    angle = split_angle(x)
    return (+(sine_parts(angle...)...), +(cosine_parts(angle...)...))
end

@noinline @assume_effects :foldable function finite_tan(x::Float64)
    is_ordinary_angle(x) || return libm_tan(x)
    angle = split_angle(x)
    sine, sine_low = sum_and_error(sine_parts(angle...)...)
    cosine, cosine_low = sum_and_error(cosine_parts(angle...)...)
    secant = 1.0 / cosine
    rough = sine * secant
    return fma(fma(-rough, cosine_low, fma(-rough, cosine, sine) + sine_low), secant, rough)
end
