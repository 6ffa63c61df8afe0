# Making ranges of floats that hit the values a reader expects: `0.1:0.1:0.3` has three elements and ends at `0.3`.
# When the given floats are the roundings of simple fractions, the range is that of the fractions. Otherwise they are
# taken literally. Either way the reference element is the one nearest zero, which would otherwise lose most digits.

# The largest numerator or denominator of a fraction that counts as simple.
simple_limit(::Type{Float64}) = 1 << 24
simple_limit(::Type{<:Union{Float16,Float32}}) = 1 << 11

# The first convergent of the continued fraction of `x` that rounds to `x`, or `(0, 0)` if that is not simple.
function simple_fraction(x::T) where {T<:IEEEFloat}
    limit = simple_limit(T)
    num, den, earlier_num, earlier_den = 1, 0, 0, 1
    remainder = Float64(abs(x))
    while remainder <= limit
        term = unsafe_trunc(Int, remainder)
        num, earlier_num = term * num + earlier_num, num
        den, earlier_den = term * den + earlier_den, den
        max(num, den) <= limit || break
        T(num / den) == abs(x) && return (x < 0 ? -num : num, den)
        remainder = inv(remainder - term)
    end
    return (0, 0)
end

# Numerators for `a` and `b` and their common denominator, which is zero if they are not both simple fractions.
function common_fractions(a::T, b::T) where {T<:IEEEFloat}
    a_num, a_den = simple_fraction(a)
    b_num, b_den = simple_fraction(b)
    (a_den == 0 || b_den == 0) && return (0, 0, 0)
    den = div(a_den, gcd(a_den, b_den)) * b_den
    return (a_num * div(den, a_den), b_num * div(den, b_den), den)
end

precise_ratio(num::Integer, den::Integer) = TwicePrecision{Float64}(num) / TwicePrecision{Float64}(den)

# The index, from 1 to `len`, that is `steps` steps after the first, or is nearest to that.
function nearest_index(steps::AbstractFloat, len::Integer)
    steps > 0 || return oneunit(len)
    return steps + 1 >= len ? max(len, oneunit(len)) : round(typeof(len), steps) + oneunit(len)
end

# The range of `(start + (i - 1) * step) / den`.
function fraction_range(::Type{T}, start::Integer, step::Integer, den::Integer, len::Integer) where {T}
    offset = step == 0 ? oneunit(len) : nearest_index(-start / step, len)
    return stepped_range(T, precise_ratio(start + (offset - 1) * step, den), precise_ratio(step, den), len, offset)
end

function literal_range(start::T, step::T, len::Integer) where {T<:IEEEFloat}
    T === Float64 && return StepRangeLen{T}(TwicePrecision(start), TwicePrecision(step), len)
    return StepRangeLen{T}(Float64(start), Float64(step), len)
end

function float_range(start::T, step::T, stop::T) where {T<:IEEEFloat}
    step == 0 && throw(ArgumentError("range step cannot be zero"))
    start_num, step_num, den = common_fractions(start, step)
    stop_num, stop_den = simple_fraction(stop)
    if den != 0 && stop_den != 0
        steps = fld(widemul(stop_num, den) - widemul(start_num, stop_den), widemul(step_num, stop_den))
        len = max(0, Int(steps) + 1)
        # Floats can be simple fractions by chance. The range must not end before its literal reading would.
        is_complete = step > 0 ? start + len * step > stop : start + len * step < stop
        is_complete && return fraction_range(T, start_num, step_num, den, len)
    end
    steps = (stop - start) / step
    steps < 0 && return literal_range(start, step, 0)
    whole = round(Int, steps)
    overshoots = step > 0 ? start + whole * step > stop : start + whole * step < stop
    return literal_range(start, step, whole + !overshoots)
end

function float_range(start, step, stop)
    iszero(step) && throw(ArgumentError("range step cannot be zero"))
    return StepRangeLen(start, step, max(0, convert(Integer, fld(stop - start, step)) + 1))
end

function float_range_by_length(start::T, step::T, len::Integer) where {T<:IEEEFloat}
    len = convert(promote_type(Int, typeof(len)), len)
    start_num, step_num, den = common_fractions(start, step)
    return den == 0 ? literal_range(start, step, len) : fraction_range(T, start_num, step_num, den, len)
end

function float_range_between(start::T, stop::T, len::Integer) where {T<:IEEEFloat}
    len = convert(promote_type(Int, typeof(len)), len)
    check_endpoints(start, stop, len)
    (len < 2 || start == stop) && return literal_range(start, len < 2 ? start - stop : zero(T), len)
    if !(isfinite(start) && isfinite(stop))
        throw(ArgumentError(string("start and stop must be finite, got ", start, " and ", stop)))
    end
    start_num, stop_num, den = common_fractions(start, stop)
    if den != 0
        intervals = widen(len - 1)
        return fraction_range(T, start_num * intervals, widen(stop_num - start_num), den * intervals, len)
    end
    # The one step is too large for a float, but not for the sum of two.
    T === Float64 && len == 2 && !isfinite(stop - start) &&
        return StepRangeLen{T}(TwicePrecision(start), TwicePrecision(-start, stop), len)
    # Halving keeps the distance between the ends finite.
    scale = isfinite(Float64(stop) - Float64(start)) ? 1.0 : 2.0
    a, b = TwicePrecision(Float64(start) / scale), TwicePrecision(Float64(stop) / scale)
    step = (b - a) / (len - 1)
    offset = nearest_index(-a.hi / step.hi, len)
    ref = offset == len ? b : a + step * (offset - 1)
    return stepped_range(T, ref * scale, step * scale, len, offset)
end
