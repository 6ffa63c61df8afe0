# `range` and `logrange`: making a range from any sufficient choice of start, step, stop and length.

export range, logrange
public LogRange

"""
`range(start, stop, length; step)`: make a range from any three of `start`, `stop`, `length` and `step`, or from two of
the first three with a step of one.
"""
range(start; stop = nothing, length::Union{Integer,Nothing} = nothing, step = nothing) =
    _range(start, step, stop, length)
range(start, stop; length::Union{Integer,Nothing} = nothing, step = nothing) = _range(start, step, stop, length)
range(start, stop, length::Integer) = _range(start, nothing, stop, length)
range(; start = nothing, stop = nothing, length::Union{Integer,Nothing} = nothing, step = nothing) =
    _range(start, step, stop, length)

function _range(start, step, stop, len)
    has_start, has_step, has_stop, has_len = start !== nothing, step !== nothing, stop !== nothing, len !== nothing
    if has_start && has_stop
        has_len || return has_step ? (start:step:stop) : (start:stop)
        has_step || return range_start_stop_length(start, stop, len)
    elseif has_start && has_len
        return has_step ? range_start_step_length(start, step, len) : range_start_length(start, len)
    elseif has_stop && has_len
        return has_step ? reverse(range_start_step_length(stop, -step, len)) : range_start_length(stop - (len - 1), len)
    elseif !has_start && !has_step && (has_stop || has_len)
        has_len && return OneTo(len)
        return stop isa Integer ? OneTo(stop) : oftype(stop, 1):stop
    end
    throw_bad_range_arguments(start, step, stop, len)
end

@noinline function throw_bad_range_arguments(start, step, stop, len)
    advice = all(!isnothing, (start, step, stop, len)) ? "only three arguments" : "more arguments."
    throw(ArgumentError(string("Cannot construct range from arguments:\nstart = ", start, "\nstep = ", step,
                               "\nstop = ", stop, "\nlength = ", len, "\nTry specifying ", advice, "\n")))
end

function range_start_length(start, len::Integer)
    stop = start + (len - oneunit(len))
    start isa Integer && return len == 0 &&
        stop isa Unsigned ? (one(stop):zero(stop)) : UnitRange(oftype(stop, start), stop)
    return StepRangeLen{typeof(stop)}(start, start isa Complex ? 1 : oftype(start - start, 1), len)
end

function range_start_step_length(start, step, len::Integer)
    if start isa Real && step isa Real && promote_typeof(start, step) <: IEEEFloat
        return float_range_by_length(promote(start, step)..., len)
    end
    stop = start + step * (len - oneunit(len))
    stop isa Signed && return StepRange{typeof(stop),typeof(step)}(start, step, stop)
    return StepRangeLen{typeof(stop)}(start, step, len)
end

function range_start_stop_length(start, stop, len::Integer)
    a, b = promote(start, stop)
    a isa Union{IEEEFloat,BitInteger,Bool} && return float_range_between(float(a), float(b), len)
    return LinRange(a, b, len)
end

"""
`LogRange(start, stop, len)`: the type of `logrange`: `len` positive numbers from `start` to `stop` with a constant
ratio.
"""
struct LogRange{T<:Real,X} <: AbstractVector{T}
    start::T
    stop::T
    len::Int
    extra::Tuple{X,X}  # the base-2 logarithms of the ends, each divided by `len - 1`

    function LogRange{T}(start::Real, stop::Real, len::Integer) where {T<:Real}
        T <: Integer && throw(ArgumentError("LogRange{T} does not support integer types"))
        a, b = convert(T, start), convert(T, stop)
        (iszero(a) || iszero(b)) && throw(DomainError((a, b), "LogRange cannot start or stop at zero"))
        (a < 0 || b < 0) && throw(DomainError((a, b), "LogRange does not accept negative numbers"))
        (isfinite(a) && isfinite(b)) || throw(DomainError((a, b), "LogRange is only defined for finite start & stop"))
        if len < 0 || (len == 1 && a != b)
            problem = len < 0 ? "can't have negative length" : "endpoints differ, while length is 1"
            throw(ArgumentError(string("LogRange(", a, ", ", b, ", ", len, "): ", problem)))
        end
        intervals = max(Int(len) - 1, 1)
        extra = (precise_log2(a) / intervals, precise_log2(b) / intervals)
        return new{T,typeof(extra[1])}(a, b, len, extra)
    end
end

LogRange(start::Real, stop::Real, len::Integer) = LogRange{float(promote_typeof(start, stop))}(start, stop, len)

"""
`logrange(start, stop, length)`: make a vector of `length` numbers from `start` to `stop` that are evenly spaced on a
logarithmic scale.
"""
logrange(start::Real, stop::Real, length::Integer) = LogRange(start, stop, length)
logrange(start::Real, stop::Real; length::Integer) = LogRange(start, stop, length)

precise_log2(x::Real) = log2(x)
precise_log2(x::Union{Float16,Float32}) = log2(Float64(x))

# One Newton step from the rounded logarithm.
function precise_log2(x::Float64)
    significand, power = frexp(x)
    rough = log2(significand)
    ratio = TwicePrecision(significand) / precise_exp2(TwicePrecision(rough))
    return TwicePrecision(rough) + Float64(ratio - 1.0) / LN2.hi + power
end

const LN2 = TwicePrecision{Float64}(0.6931471805599453, 2.3190468138462996e-17)

# `2^x` for `abs(x) <= 1`, by its Taylor series.
function precise_exp2(x::TwicePrecision{Float64})
    y, total = x * LN2, TwicePrecision(1.0)
    for k in 20:-1:1
        total = total * y / Float64(k) + 1.0
    end
    return total
end

rounded_exp2(x::Real) = exp2(x)

function rounded_exp2(x::TwicePrecision{Float64})
    power = round(x.hi)
    return ldexp(Float64(precise_exp2(x - power)), Int(power))
end

size(r::LogRange) = (r.len,)
first(r::LogRange) = r.start
last(r::LogRange) = r.stop

@inline function getindex(r::LogRange{T}, i::Int) where {T}
    @boundscheck checkbounds(r, i)
    i == 1 && return r.start
    i == r.len && return r.stop
    return convert(T, rounded_exp2((r.len - i) * r.extra[1] + (i - 1) * r.extra[2]))
end
