# Moving a date to the edge of its week, month, quarter or year, or on to one that passes a test.

export tonext, toprev, tofirst, tolast

first_day(::Type{Week}, x::Dated) = days(x) - dayofweek(x) + 1
first_day(::Type{Month}, x::Dated) = days(x) - day(x) + 1
first_day(::Type{Quarter}, x::Dated) = days(x) - dayofquarter(x) + 1
first_day(::Type{Year}, x::Dated) = totaldays(year(x), 1, 1)

for P in (:Week, :Month, :Quarter, :Year)
    unit = lowercase(String(P))
    first_of, last_of = Symbol("firstdayof", unit), Symbol("lastdayof", unit)
    @eval begin
        export $first_of, $last_of
        @doc $("`$first_of(date)`: the first day of the date's $unit.")
        $first_of(x::T) where {T<:Dated} = T(Date(UTD(first_day($P, x))))
        @doc $("`$last_of(date)`: the last day of the date's $unit.")
        $last_of(x::Dated) = $first_of(x) + $P(1) - Day(1)
        trunc(x::Dated, ::Type{$P}) = $first_of(x)
    end
end
trunc(x::TimeType, ::Type{P}) where {P<:Period} = floor(x, P(1))

function adjust(test, start::TimeType, step::Period, limit::Integer)
    for _ in 1:limit
        passes = test(start)
        passes isa Bool ||
            throw(ArgumentError("Provided function must take a single TimeType argument and return true or false"))
        passes && return start
        start += step
    end
    throw(ArgumentError("Adjustment limit reached: $limit iterations"))
end

const ADJUSTMENT_LIMIT = 10_000

Date(test::Function, parts::Real...; step::Period = Day(1), limit::Integer = ADJUSTMENT_LIMIT) =
    adjust(test, Date(parts...), step, limit)

# By default these step by the finest unit that was given, or the next one for a `Time`.
DateTime(test::Function, parts::Real...; limit::Integer = ADJUSTMENT_LIMIT,
         step::Period = (Day, Day, Hour, Minute, Second, Millisecond, Millisecond)[length(parts)](1)) =
    adjust(test, DateTime(parts...), step, limit)
Time(test::Function, parts::Real...; limit::Integer = ADJUSTMENT_LIMIT,
     step::Period = (Second, Second, Millisecond, Microsecond, Nanosecond, Nanosecond)[length(parts)](1)) =
    adjust(test, Time(parts...), step, limit)

function on_weekday(weekday::Integer)
    1 <= weekday <= 7 || throw(ArgumentError("a day of the week is a number from 1 to 7, not $weekday"))
    return x -> dayofweek(x) == weekday
end

"`tonext(date, weekday; same = false)`, `tonext(test, date; step, limit, same)`: the next date that matches."
tonext(test::Function, x::TimeType; step::Period = Day(1), limit::Integer = ADJUSTMENT_LIMIT, same::Bool = false) =
    adjust(test, same ? x : x + step, step, limit)
tonext(x::TimeType, weekday::Integer; same::Bool = false) = tonext(on_weekday(weekday), x; same)

"`toprev(date, weekday; same = false)`, `toprev(test, date; step, limit, same)`: the previous date that matches."
toprev(test::Function, x::TimeType; step::Period = Day(-1), options...) = tonext(test, x; step, options...)
toprev(x::TimeType, weekday::Integer; same::Bool = false) = toprev(on_weekday(weekday), x; same)

"`tofirst(date, weekday; of = Month)`: the first such day of the date's month or `Year`."
tofirst(x::TimeType, weekday::Integer; of::Union{Type{Year},Type{Month}} = Month) =
    tonext(trunc(x, of), weekday; same = true)
"`tolast(date, weekday; of = Month)`: the last such day of the date's month or `Year`."
tolast(x::TimeType, weekday::Integer; of::Union{Type{Year},Type{Month}} = Month) = toprev(trunc(x, of) + of(1), weekday)
