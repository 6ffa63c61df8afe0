# The parts of dates and times, their names, and moving to notable days.

const MONTH_NAMES = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
                     "November", "December"]
const DAY_NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]

for (kind, names) in ("month" => MONTH_NAMES, "day of the week" => DAY_NAMES), (number, text) in enumerate(names)
    for name in unique((Symbol(text), Symbol(text[1:3])))
        @eval const $name = $number
        Core.eval(Dates, Expr(:export, name))
        Docs.record!(Dates, name, "`$name` is $number, the number of that $kind.")
    end
end

"`DateLocale(months, months_abbr, days_of_week, days_of_week_abbr)` holds the names that formats use in one language."
struct DateLocale
    months::Vector{String}
    months_abbr::Vector{String}
    days_of_week::Vector{String}
    days_of_week_abbr::Vector{String}
end

const ENGLISH = DateLocale(MONTH_NAMES, first.(MONTH_NAMES, 3), DAY_NAMES, first.(DAY_NAMES, 3))
const LOCALES = Dict{String,DateLocale}("english" => ENGLISH)

as_locale(locale::DateLocale) = locale
as_locale(name::AbstractString) = LOCALES[name]

"`year(date)` is the year."
year(t::Dated) = yearmonthday(t)[1]
"`month(date)` is the month, from 1 to 12."
month(t::Dated) = yearmonthday(t)[2]
"`day(date)` is the day of the month."
day(t::Dated) = yearmonthday(t)[3]
"`dayofmonth(date)` is `day(date)`."
dayofmonth(t::Dated) = day(t)
"`yearmonth(date)` is `(year(date), month(date))`."
yearmonth(t::Dated) = Base.front(yearmonthday(t))
"`monthday(date)` is `(month(date), day(date))`."
monthday(t::Dated) = Base.tail(yearmonthday(t))
"`quarterofyear(date)` is the quarter, from 1 to 4."
quarterofyear(t::Dated) = cld(month(t), 3)
const quarter = quarterofyear

"`week(date)` is the ISO week number: week 1 holds the year's first Thursday."
week(t::Dated) = cld(dayofyear(Date(t) + Day(Thursday - dayofweek(t))), 7)

for (f, P, count) in ((:hour, Hour, 24), (:minute, Minute, 60), (:second, Second, 60), (:millisecond, Millisecond, 1000),
                      (:microsecond, Microsecond, 1000), (:nanosecond, Nanosecond, 1000))
    @eval $f(t::Union{Time,DateTime}) = value(Time(t)) ÷ unit_size($P) % $count
    @eval (::Type{$P})(t::Union{Time,DateTime}) = $P($f(t))
    Docs.record!(Dates, f, "`$f(t)` is that part of a time, from 0 to $(count - 1).")
end
for (f, P) in ((year, Year), (quarter, Quarter), (month, Month), (week, Week), (day, Day))
    @eval (::Type{$P})(t::Dated) = $P($f(t))
end

"`dayofweek(date)` is the day of the week, from 1 for Monday to 7 for Sunday."
dayofweek(t::Dated) = mod1(days(t), 7)
"`dayofyear(date)` is the number of the day in its year."
dayofyear(t::Dated) = days(t) - totaldays(year(t), 1, 1) + 1
dayofyear(y::Integer, m::Integer, d::Integer) = dayofyear(Date(y, m, d))
"`dayofquarter(date)` is the number of the day in its quarter."
dayofquarter(t::Dated) = days(t) - days(firstdayofquarter(t)) + 1
"`daysinyear(date)` is 365 or 366."
daysinyear(t::Union{Dated,Integer}) = 365 + isleapyear(t)
isleapyear(t::Dated) = isleapyear(year(t))
daysinmonth(t::Dated) = daysinmonth(yearmonth(t)...)
"`dayofweekofmonth(date)` is 1 for the first such weekday of the month, 2 for the second, and so on."
dayofweekofmonth(t::Dated) = cld(day(t), 7)
"`daysofweekinmonth(date)` is the number of days in the month with the same weekday."
daysofweekinmonth(t::Dated) = dayofweekofmonth(t) + (daysinmonth(t) - day(t)) ÷ 7

for (f, names, number) in ((:monthname, :months, month), (:monthabbr, :months_abbr, month), (:dayname, :days_of_week, dayofweek),
                           (:dayabbr, :days_of_week_abbr, dayofweek))
    @eval $f(n::Integer, locale::DateLocale) = locale.$names[n]
    @eval $f(t::Union{Dated,Integer}; locale = ENGLISH) = $f(t isa Integer ? t : $number(t), as_locale(locale))
    Docs.record!(Dates, f, "`$f(date; locale = \"english\")` is the $(endswith(String(f), "abbr") ? "short " : "")name of the $(number === month ? "month" : "weekday").")
end

for (number, name) in enumerate(DAY_NAMES)
    @eval $(Symbol("is", lowercase(name)))(t::Dated) = dayofweek(t) == $number
end

"`firstdayofweek(date)` is the Monday of that week."
firstdayofweek(t::T) where {T<:Dated} = T(Date(t) - Day(dayofweek(t) - 1))
"`lastdayofweek(date)` is the Sunday of that week."
lastdayofweek(t::Dated) = firstdayofweek(t) + Day(6)
"`firstdayofmonth(date)` is the first day of that month."
firstdayofmonth(t::T) where {T<:Dated} = T(yearmonth(t)...)
"`lastdayofmonth(date)` is the last day of that month."
lastdayofmonth(t::T) where {T<:Dated} = T(yearmonth(t)..., daysinmonth(t))
"`firstdayofquarter(date)` is the first day of that quarter."
firstdayofquarter(t::T) where {T<:Dated} = T(year(t), 3 * quarter(t) - 2)
"`lastdayofquarter(date)` is the last day of that quarter."
lastdayofquarter(t::T) where {T<:Dated} = lastdayofmonth(T(year(t), 3 * quarter(t)))
"`firstdayofyear(date)` is the first of January of that year."
firstdayofyear(t::T) where {T<:Dated} = T(year(t))
"`lastdayofyear(date)` is the last of December of that year."
lastdayofyear(t::T) where {T<:Dated} = T(year(t), 12, 31)

# The first of `start`, `start + step`, ... that satisfies `accept`.
function adjust(accept::Function, start::TimeType; step::Period = start isa Time ? Second(1) : Day(1), limit::Int = 10000)
    for _ in 1:limit
        accept(start) && return start
        start += step
    end
    throw(ArgumentError("Adjustment limit reached: $limit iterations"))
end

for (T, units) in ((Date, (Day, Day, Day)), (DateTime, (Day, Day, Hour, Minute, Second, Millisecond, Millisecond)),
                   (Time, (Minute, Second, Millisecond, Microsecond, Nanosecond, Nanosecond)))
    @eval (::Type{$T})(accept::Function, parts::Real...; step::Period = $units[length(parts)](1), limit::Int = 10000) =
        adjust(accept, $T(parts...); step, limit)
end

"`tonext(date, weekday; same = false)` or `tonext(f, date; step)` is the next such weekday, or date for which `f` holds."
tonext(accept::Function, t::TimeType; step::Period = Day(1), limit::Int = 10000, same::Bool = false) =
    adjust(accept, same ? t : t + step; step, limit)
tonext(t::Dated, weekday::Int; same::Bool = false) = tonext(x -> dayofweek(x) == weekday, t; limit = 7, same)

"`toprev(date, weekday; same = false)` or `toprev(f, date; step)` is like `tonext`, backwards."
toprev(accept::Function, t::TimeType; step::Period = Day(-1), options...) = tonext(accept, t; step, options...)
toprev(t::Dated, weekday::Int; same::Bool = false) = toprev(x -> dayofweek(x) == weekday, t; limit = 7, same)

"`tofirst(date, weekday; of = Month)` is the first such weekday of the month or year."
tofirst(t::Dated, weekday::Int; of::Union{Type{Year},Type{Month}} = Month) =
    tonext(of === Month ? firstdayofmonth(t) : firstdayofyear(t), weekday; same = true)

"`tolast(date, weekday; of = Month)` is the last such weekday of the month or year."
tolast(t::Dated, weekday::Int; of::Union{Type{Year},Type{Month}} = Month) =
    toprev(of === Month ? lastdayofmonth(t) : lastdayofyear(t), weekday; same = true)
