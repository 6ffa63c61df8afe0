# `Date`, `DateTime` and `Time`: construction, conversion and comparison.

export TimeType, TimeZone, UTC, Date, DateTime, Time

"`TimeZone` is the supertype of time zones."
abstract type TimeZone end
"`UTC` stands for Coordinated Universal Time, as in `now(UTC)`."
struct UTC <: TimeZone end

abstract type Instant <: AbstractTime end

"`Dates.UTInstant(period)`: the moment that lies `period` after the start of 0000-12-31."
struct UTInstant{P<:Period} <: Instant
    periods::P
end
UTD(count::Integer) = UTInstant(Day(count))
UTM(count::Integer) = UTInstant(Millisecond(count))

"`TimeType` is the supertype of `Date`, `DateTime` and `Time`."
abstract type TimeType <: AbstractTime end
abstract type AbstractDateTime <: TimeType end

"`Date(year, month = 1, day = 1)`, `Date(periods...)`, `Date(text[, format])`: a day of the calendar."
struct Date <: TimeType
    instant::UTInstant{Day}
    Date(instant::UTInstant{Day}) = new(instant)
end

"`DateTime(year, month, day, hour, minute, second, millisecond)`, also from periods or text: a day and a time of day."
struct DateTime <: AbstractDateTime
    instant::UTInstant{Millisecond}
    DateTime(instant::UTInstant{Millisecond}) = new(instant)
end

"`Time(hour, minute, second, millisecond, microsecond, nanosecond)`, also from periods or text: a time of day."
struct Time <: TimeType
    instant::Nanosecond
    Time(instant::Nanosecond) = new(Nanosecond(mod(value(instant), NANOSECONDS_PER_DAY)))
end

const Dated = Union{Date,DateTime}

@enum AMPM AM PM TWENTYFOURHOUR

value(x::Dated) = value(x.instant.periods)
value(t::Time) = value(t.instant)
days(d::Date) = value(d)
days(t::DateTime) = fld(value(t), MILLISECONDS_PER_DAY)

# The checks return the error, or `nothing`, so that `tryparse` need not catch it.
range_error(part::String, x::Int64, low::Int, high::Int) = low <= x <= high ? nothing : out_of_range(part, x, low, high)
@noinline out_of_range(part::String, x::Int64, low::Int, high::Int) =
    ArgumentError("$part: $x out of range ($low:$high)")

date_error(y::Int64, m::Int64, d::Int64) =
    1 <= m <= 12 ? range_error("Day", d, 1, daysinmonth(y, m)) : out_of_range("Month", m, 1, 12)

function clock_error(h::Int64, mi::Int64, s::Int64, ms::Int64, ampm::AMPM)
    @something(ampm === TWENTYFOURHOUR ? range_error("Hour", h, 0, 23) : range_error("Hour", h, 1, 12),
               range_error("Minute", mi, 0, 59), range_error("Second", s, 0, 59),
               range_error("Millisecond", ms, 0, 999),
               Some(nothing))
end

function datetime_error(y::Int64, m::Int64, d::Int64, h::Int64, mi::Int64, s::Int64, ms::Int64, ampm::AMPM)
    is_end_of_day = h == 24 && mi == s == ms == 0 && ampm === TWENTYFOURHOUR
    return @something(date_error(y, m, d), Some(is_end_of_day ? nothing : clock_error(h, mi, s, ms, ampm)))
end

time_error(h::Int64, mi::Int64, s::Int64, ms::Int64, us::Int64, ns::Int64, ampm::AMPM) =
    @something(clock_error(h, mi, s, ms, ampm), range_error("Microsecond", us, 0, 999),
               Some(range_error("Nanosecond", ns, 0, 999)))

validargs(::Type{Date}, parts::Int64...) = date_error(parts...)
validargs(::Type{DateTime}, parts::Vararg{Int64,7}) = datetime_error(parts..., TWENTYFOURHOUR)
validargs(::Type{Time}, parts::Vararg{Int64,6}) = time_error(parts..., TWENTYFOURHOUR)

throw_if_error(problem::Union{ArgumentError,Nothing}) = problem === nothing || throw(problem)

adjusthour(h::Int64, ampm::AMPM) = ampm === TWENTYFOURHOUR ? h : h % 12 + 12 * (ampm === PM)

function clock_milliseconds(h::Int64, mi::Int64, s::Int64, ms::Int64, ampm::AMPM)
    h = adjusthour(h, ampm)
    return ((60 * h + mi) * 60 + s) * 1000 + ms
end

function Date(y::Real, m::Real = 1, d::Real = 1)
    parts = (Int64(y), Int64(m), Int64(d))
    throw_if_error(date_error(parts...))
    return Date(UTD(totaldays(parts...)))
end

function DateTime(y::Real, m::Real = 1, d::Real = 1, h::Real = 0, mi::Real = 0, s::Real = 0, ms::Real = 0,
                  ampm::AMPM = TWENTYFOURHOUR)
    date, clock = (Int64(y), Int64(m), Int64(d)), (Int64(h), Int64(mi), Int64(s), Int64(ms), ampm)
    throw_if_error(datetime_error(date..., clock...))
    return DateTime(UTM(totaldays(date...) * MILLISECONDS_PER_DAY + clock_milliseconds(clock...)))
end

function Time(h::Real, mi::Real = 0, s::Real = 0, ms::Real = 0, us::Real = 0, ns::Real = 0, ampm::AMPM = TWENTYFOURHOUR)
    clock = (Int64(h), Int64(mi), Int64(s), Int64(ms))
    throw_if_error(time_error(clock..., Int64(us), Int64(ns), ampm))
    return Time(Nanosecond((clock_milliseconds(clock..., ampm) * 1000 + Int64(us)) * 1000 + Int64(ns)))
end

# The count of the last of `given` that is a `P`.
part_among(::Type{P}, given::Tuple) where {P} =
    value(foldl((found, p) -> p isa P ? p : found, given; init = default(P)))

for (T, parts) in (Date => (:Year, :Month, :Day),
                   DateTime => (:Year, :Month, :Day, :Hour, :Minute, :Second, :Millisecond),
                   Time => (:Hour, :Minute, :Second, :Millisecond, :Microsecond, :Nanosecond))
    @eval function (::Type{$T})(part::Period, others::Period...)
        given = (part, others...)
        all(p -> p isa Union{$(parts...)}, given) ||
            throw(ArgumentError($("a $(nameof(T)) is made of the periods $(join(parts, ", ", " and "))")))
        return $T($((:(part_among($P, given)) for P in parts)...))
    end
end

function DateTime(d::Date, t::Time)
    ms, rest = divrem(value(t), unit_size(Millisecond))
    rest == 0 || throw(InexactError(:DateTime, DateTime, t))
    return DateTime(UTM(value(d) * MILLISECONDS_PER_DAY + ms))
end

Date(x::TimeType) = convert(Date, x)
DateTime(x::TimeType) = convert(DateTime, x)
Time(x::TimeType) = convert(Time, x)
convert(::Type{Date}, t::DateTime) = Date(UTD(days(t)))
convert(::Type{DateTime}, d::Date) = DateTime(UTM(value(d) * MILLISECONDS_PER_DAY))
convert(::Type{Time}, t::DateTime) = Time(Nanosecond(mod(value(t), MILLISECONDS_PER_DAY) * unit_size(Millisecond)))
convert(::Type{Date}, count::Day) = Date(UTInstant(count))
convert(::Type{DateTime}, count::Millisecond) = DateTime(UTInstant(count))
convert(::Type{Day}, d::Date) = d.instant.periods
convert(::Type{Millisecond}, t::DateTime) = t.instant.periods
promote_rule(::Type{Date}, ::Type{DateTime}) = DateTime
CompoundPeriod(t::Time) = CompoundPeriod(Hour(t), Minute(t), Second(t), Millisecond(t), Microsecond(t), Nanosecond(t))

DateTime(tm::Libc.TmStruct) = DateTime(1900 + tm.year, 1 + tm.month, tm.mday, tm.hour, tm.min, tm.sec)
Date(tm::Libc.TmStruct) = Date(1900 + tm.year, 1 + tm.month, tm.mday)
Time(tm::Libc.TmStruct) = Time(tm.hour, tm.min, tm.sec)

typemax(::Union{Date,Type{Date}}) = Date(252_522_163_911_149, 12, 31)
typemin(::Union{Date,Type{Date}}) = Date(-252_522_163_911_150, 1, 1)
typemax(::Union{DateTime,Type{DateTime}}) = DateTime(146_138_512, 12, 31, 23, 59, 59)
typemin(::Union{DateTime,Type{DateTime}}) = DateTime(-146_138_511, 1, 1)
typemax(::Union{Time,Type{Time}}) = Time(Nanosecond(NANOSECONDS_PER_DAY - 1))
typemin(::Union{Time,Type{Time}}) = Time(0)

eps(::Union{Date,Type{Date}}) = Day(1)
eps(::Union{DateTime,Type{DateTime}}) = Millisecond(1)
eps(::Union{Time,Type{Time}}) = Nanosecond(1)
zero(x::Union{T,Type{T}}) where {T<:TimeType} = zero(eps(x))

isless(a::T, b::T) where {T<:TimeType} = value(a) < value(b)
isless(a::TimeType, b::TimeType) = isless(promote(a, b)...)
==(a::T, b::T) where {T<:TimeType} = value(a) == value(b)
==(a::TimeType, b::TimeType) = ==(promote(a, b)...)

# A date equals its midnight, so they hash alike.
hash(d::Date, h::UInt) = hash(value(d) * MILLISECONDS_PER_DAY, h + 0x3e7a52c9d10b68f4)
hash(t::DateTime, h::UInt) = hash(value(t), h + 0x3e7a52c9d10b68f4)
hash(t::Time, h::UInt) = hash(value(t), h + 0xa4c81f6e935d207b)
