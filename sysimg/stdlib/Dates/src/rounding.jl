# Rounding to a multiple of a period. Multiples count from 0000-01-01, and weeks from the Monday after it.

const ROUNDING_EPOCH = totaldays(0, 1, 1)
const FIRST_MONDAY = totaldays(0, 1, 3)

"`Dates.date2epochdays(date)`: the days since 0000-01-01."
date2epochdays(d::Date) = value(d) - ROUNDING_EPOCH
"`Dates.epochdays2date(days)`: the date that many days after 0000-01-01."
epochdays2date(count::Integer) = Date(UTD(count + ROUNDING_EPOCH))
"`Dates.datetime2epochms(datetime)`: the milliseconds since 0000-01-01."
datetime2epochms(t::DateTime) = value(t) - ROUNDING_EPOCH * MILLISECONDS_PER_DAY
"`Dates.epochms2datetime(milliseconds)`: the moment that long after 0000-01-01."
epochms2datetime(count::Integer) = DateTime(UTM(count + ROUNDING_EPOCH * MILLISECONDS_PER_DAY))

const Roundable = Union{TimeType,FixedPeriod}

down_to_multiple(x::Integer, size::Integer) = x - mod(x, size)

function round_down(d::Date, p::OtherPeriod)
    y, m = fldmod(down_to_multiple(12 * year(d) + month(d) - 1, value(Month(p))), 12)
    return Date(y, m + 1)
end
round_down(d::Date, p::Week) = d - Day(mod(value(d) - FIRST_MONDAY, days(p)))
round_down(d::Date, p::Day) = d - Day(mod(date2epochdays(d), value(p)))
round_down(t::DateTime, p::DatePeriod) = DateTime(round_down(Date(t), p))
round_down(t::DateTime, p::TimePeriod) = epochms2datetime(down_to_multiple(datetime2epochms(t), max(toms(p), 1)))
round_down(t::Time, p::TimePeriod) = Time(Nanosecond(down_to_multiple(value(t), tons(p))))
round_down(x::FixedPeriod, p::P) where {P<:FixedPeriod} = P(fld(exact_size(x), exact_size(p)) * value(p))

floor(x::Roundable, p::Period) =
    value(p) < 1 ? throw(DomainError(p, "rounding needs a positive period")) : round_down(x, p)

"`Dates.floorceil(x, period)`: `x` rounded down and up."
function floorceil(x::Roundable, p::Period)
    below = floor(x, p)
    return below, below == x ? below : below + p
end
ceil(x::Roundable, p::Period) = floorceil(x, p)[2]

distance(from::TimeType, to::TimeType) = exact_size(to - from)
distance(from::Time, to::Time) = mod(value(to - from), NANOSECONDS_PER_DAY)
distance(from::Period, to::Period) = exact_size(to) - exact_size(from)

function round(x::Roundable, p::Period, mode::RoundingMode = RoundNearestTiesUp)
    below, above = floorceil(x, p)
    mode === RoundDown && return below
    mode === RoundUp && return above
    mode === RoundNearestTiesUp || throw(DomainError(p, "times round with RoundNearestTiesUp, RoundDown or RoundUp"))
    return distance(below, x) < distance(x, above) ? below : above
end

floor(x::Roundable, ::Type{P}) where {P<:Period} = floor(x, P(1))
ceil(x::Roundable, ::Type{P}) where {P<:Period} = ceil(x, P(1))
round(x::Roundable, ::Type{P}, mode::RoundingMode = RoundNearestTiesUp) where {P<:Period} = round(x, P(1), mode)
floor(::Type{Date}, t::DateTime) = Date(t)
ceil(::Type{Date}, t::DateTime) = Date(ceil(t, Day))
round(::Type{Date}, t::DateTime, mode::RoundingMode = RoundNearestTiesUp) = Date(round(t, Day, mode))
round(::Type{Date}, x::Roundable, P::Type{<:Period}, mode::RoundingMode = RoundNearestTiesUp) = Date(round(x, P, mode))
floor(::Type{Date}, x::Roundable, P::Type{<:Period}) = Date(floor(x, P))
ceil(::Type{Date}, x::Roundable, P::Type{<:Period}) = Date(ceil(x, P))
