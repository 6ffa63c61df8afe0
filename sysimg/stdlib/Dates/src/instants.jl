# Points in time, their parts, and conversions between them. Day 1 is the first of January of the year 1.

abstract type Instant <: AbstractTime end

struct UTInstant{P<:Period} <: Instant
    periods::P
end
UTM(n::Integer) = UTInstant(Millisecond(n))
UTD(n::Integer) = UTInstant(Day(n))

"`TimeZone` is the supertype of time zones."
abstract type TimeZone end
"`UTC` is Coordinated Universal Time, as in `now(UTC)`."
struct UTC <: TimeZone end

"`TimeType` is the supertype of `Date`, `DateTime` and `Time`."
abstract type TimeType <: AbstractTime end
abstract type AbstractDateTime <: TimeType end

"`DateTime(year[, month, day, hour, minute, second, millisecond])` or `DateTime(text[, format])` is a day and a time."
struct DateTime <: AbstractDateTime
    instant::UTInstant{Millisecond}
    DateTime(instant::UTInstant{Millisecond}) = new(instant)
end

"`Date(year[, month, day])` or `Date(text[, format])` is a day."
struct Date <: TimeType
    instant::UTInstant{Day}
    Date(instant::UTInstant{Day}) = new(instant)
end

"`Time(hour[, minute, second, millisecond, microsecond, nanosecond])` or `Time(text[, format])` is a time of day."
struct Time <: TimeType
    instant::Nanosecond
    Time(instant::Nanosecond) = new(mod(instant, Nanosecond(unit_size(Day))))
end

const Dated = Union{Date,DateTime}
const MILLISECONDS_PER_DAY = 86400000

value(t::Dated) = t.instant.periods.value
value(t::Time) = t.instant.value
days(date::Date) = value(date)
days(t::DateTime) = fld(value(t), MILLISECONDS_PER_DAY)

"`isleapyear(year)` says whether a year, or that of a date, has 366 days."
isleapyear(year::Integer) = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
"`daysinmonth(date)` or `daysinmonth(year, month)` is the number of days in that month."
daysinmonth(year::Integer, month::Integer) = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month] + (month == 2 && isleapyear(year))

# Both directions count from March, so that a leap day ends its year, in eras of 400 years (H. Hinnant's algorithms).
function totaldays(year::Int, month::Int, day::Int)
    era, year_of_era = fldmod(year - (month <= 2), 400)
    day_of_year = (153 * mod(month - 3, 12) + 2) ÷ 5 + day - 1
    return 146097 * era + 365 * year_of_era + year_of_era ÷ 4 - year_of_era ÷ 100 + day_of_year - 305
end

"`yearmonthday(date)` is `(year(date), month(date), day(date))`."
function yearmonthday(day_number::Integer)
    era, day_of_era = fldmod(day_number + 305, 146097)
    year_of_era = (day_of_era - day_of_era ÷ 1460 + day_of_era ÷ 36524 - day_of_era ÷ 146096) ÷ 365
    day_of_year = day_of_era - (365 * year_of_era + year_of_era ÷ 4 - year_of_era ÷ 100)
    months_since_march = (5 * day_of_year + 2) ÷ 153
    month = mod1(months_since_march + 3, 12)
    return (400 * era + year_of_era + (month <= 2), month, day_of_year - (153 * months_since_march + 2) ÷ 5 + 1)
end
yearmonthday(t::Dated) = yearmonthday(days(t))

@enum AMPM AM PM TWENTYFOURHOUR

range_problem(name::String, n::Int, valid::UnitRange{Int}) = n in valid ? nothing : ArgumentError("$name: $n out of range ($valid)")

# What is wrong with these arguments of a constructor, as an exception, or `nothing`.
validargs(::Type{Date}, y::Int, m::Int, d::Int) =
    @something range_problem("Month", m, 1:12) range_problem("Day", d, 1:daysinmonth(y, m)) Some(nothing)

function validargs(::Type{Time}, h::Int, mi::Int, s::Int, ms::Int, us::Int, ns::Int, half::AMPM = TWENTYFOURHOUR)
    return @something(range_problem("Hour", h, half == TWENTYFOURHOUR ? (0:23) : (1:12)), range_problem("Minute", mi, 0:59),
                      range_problem("Second", s, 0:59), range_problem("Millisecond", ms, 0:999),
                      range_problem("Microsecond", us, 0:999), range_problem("Nanosecond", ns, 0:999), Some(nothing))
end

function validargs(::Type{DateTime}, y::Int, m::Int, d::Int, h::Int, mi::Int, s::Int, ms::Int, half::AMPM = TWENTYFOURHOUR)
    is_next_midnight = (h, mi, s, ms, half) == (24, 0, 0, 0, TWENTYFOURHOUR)
    return @something validargs(Date, y, m, d) Some(is_next_midnight ? nothing : validargs(Time, h, mi, s, ms, 0, 0, half))
end

require_valid(problem::Union{ArgumentError,Nothing}) = problem === nothing || throw(problem)
hour_of_day(h::Int, half::AMPM) = half == TWENTYFOURHOUR ? h : h % 12 + 12 * (half == PM)

function Date(y::Real, m::Real = 1, d::Real = 1)
    require_valid(validargs(Date, Int(y), Int(m), Int(d)))
    return Date(UTD(totaldays(Int(y), Int(m), Int(d))))
end

function DateTime(y::Real, m::Real = 1, d::Real = 1, h::Real = 0, mi::Real = 0, s::Real = 0, ms::Real = 0, half::AMPM = TWENTYFOURHOUR)
    require_valid(validargs(DateTime, map(Int, (y, m, d, h, mi, s, ms))..., half))
    hours = 24 * totaldays(Int(y), Int(m), Int(d)) + hour_of_day(Int(h), half)
    return DateTime(UTM(Int(ms) + 1000 * (Int(s) + 60 * (Int(mi) + 60 * hours))))
end

function Time(h::Real, mi::Real = 0, s::Real = 0, ms::Real = 0, us::Real = 0, ns::Real = 0, half::AMPM = TWENTYFOURHOUR)
    require_valid(validargs(Time, map(Int, (h, mi, s, ms, us, ns))..., half))
    whole_seconds = Int(s) + 60 * (Int(mi) + 60 * hour_of_day(Int(h), half))
    return Time(Nanosecond(Int(ns) + 1000 * (Int(us) + 1000 * (Int(ms) + 1000 * whole_seconds))))
end

# The value of the last period of type `P` among `parts`.
function part_value(::Type{P}, parts::Tuple) where {P}
    index = findlast(part -> part isa P, parts)
    return index === nothing ? Int(P <: DatePeriod) : value(parts[index])
end

Date(parts::Period...) = Date(map(P -> part_value(P, parts), (Year, Month, Day))...)
DateTime(parts::Period...) = DateTime(map(P -> part_value(P, parts), (Year, Month, Day, Hour, Minute, Second, Millisecond))...)
Time(parts::TimePeriod...) = Time(map(P -> part_value(P, parts), PERIOD_TYPES[6:end])...)

Date(t::Dated) = Date(UTD(days(t)))
DateTime(t::DateTime) = t
DateTime(date::Date) = DateTime(UTM(value(date) * MILLISECONDS_PER_DAY))
DateTime(date::Date, time::Time) = DateTime(date) + Millisecond(time.instant)
Time(t::Time) = t
Time(t::DateTime) = Time(Nanosecond(mod(value(t), MILLISECONDS_PER_DAY) * 10^6))

convert(::Type{T}, t::Dated) where {T<:Dated} = t isa T ? t : T(t)
convert(::Type{Time}, t::DateTime) = Time(t)
convert(::Type{DateTime}, p::Millisecond) = DateTime(UTInstant(p))
convert(::Type{Millisecond}, t::DateTime) = t.instant.periods
convert(::Type{Date}, p::Day) = Date(UTInstant(p))
convert(::Type{Day}, date::Date) = date.instant.periods
promote_rule(::Type{Date}, ::Type{DateTime}) = DateTime

==(a::T, b::T) where {T<:TimeType} = value(a) == value(b)
==(a::Dated, b::Dated) = DateTime(a) === DateTime(b)
==(a::T, b::T) where {T<:Dated} = a === b
isless(a::Time, b::Time) = value(a) < value(b)
isless(a::Dated, b::Dated) = isless(map(value, promote(a, b))...)
hash(t::Dated, h::UInt) = hash(value(DateTime(t)), h + 0x6f1c3a5e7b9d2048)
isfinite(::Union{T,Type{T}}) where {T<:TimeType} = true
Base.typeinfo_implicit(::Type{T}) where {T<:TimeType} = isconcretetype(T)

for (T, P, least, greatest) in ((Date, Day, Date(-252522163911150, 1, 1), Date(252522163911149, 12, 31)),
                                (DateTime, Millisecond, DateTime(-146138511), DateTime(146138512, 12, 31, 23, 59, 59)),
                                (Time, Nanosecond, Time(0), Time(23, 59, 59, 999, 999, 999)))
    @eval begin
        typemin(::Union{$T,Type{$T}}) = $least
        typemax(::Union{$T,Type{$T}}) = $greatest
        eps(::Union{$T,Type{$T}}) = $P(1)
        zero(::Union{$T,Type{$T}}) = $P(0)
    end
end

const UNIXEPOCH = value(DateTime(1970))
const JULIANEPOCH = value(DateTime(-4713, 11, 24, 12))

"`unix2datetime(seconds)` is the time that many seconds after the start of 1970."
unix2datetime(seconds::Real) = DateTime(UTM(UNIXEPOCH + trunc(Int64, 1000 * seconds)))
"`datetime2unix(t)` is the number of seconds from the start of 1970 to `t`."
datetime2unix(t::DateTime) = (value(t) - UNIXEPOCH) / 1000.0
"`rata2datetime(day)` is the start of the day with that number; day 1 is 0001-01-01."
rata2datetime(day::Integer) = DateTime(Date(UTD(day)))
"`datetime2rata(t)` is the number of the day of `t`; day 1 is 0001-01-01."
datetime2rata(t::TimeType) = days(t)
"`julian2datetime(day)` is the time with that Julian date."
julian2datetime(day::Real) = DateTime(UTM(JULIANEPOCH + round(Int64, MILLISECONDS_PER_DAY * day)))
"`datetime2julian(t)` is the Julian date of `t`."
datetime2julian(t::DateTime) = (value(t) - JULIANEPOCH) / MILLISECONDS_PER_DAY

"`now([UTC])` is the current `DateTime`, in local time or in UTC."
now(::Type{UTC}) = unix2datetime(time())
function now()
    moment = time()
    broken_down = zeros(Int, 7)  # `struct tm`, whose sixth word is the offset from UTC in seconds
    ccall(:localtime_r, Ptr{Cvoid}, (Ref{Int}, Ptr{Int}), floor(Int, moment), broken_down)
    return unix2datetime(moment + broken_down[6])
end

"`today()` is the current local `Date`."
today() = Date(now())
