# The parts of a date or a time, and its place in the calendar.

export dayofmonth, dayofquarter, quarterofyear, dayofweekofmonth, daysofweekinmonth, hour, minute, second, millisecond,
    microsecond, nanosecond

for f in (:year, :quarter, :month, :week, :day, :yearmonth, :monthday, :yearmonthday, :dayofweek)
    @eval $f(x::TimeType) = $f(days(x))
end

for (f, P, Whole) in ((:hour, :Hour, :Day), (:minute, :Minute, :Hour), (:second, :Second, :Minute),
                      (:millisecond, :Millisecond, :Second), (:microsecond, :Microsecond, :Millisecond),
                      (:nanosecond, :Nanosecond, :Microsecond))
    @eval begin
        @doc $("`$f(time)`: the $f within its $(lowercase(String(Whole))), from 0.")
        $f(t::Time) = value(t) % unit_size($Whole) ÷ unit_size($P)
        $f(t::DateTime) = $f(Time(t))
        $P(t::Union{Time,DateTime}) = $P($f(t))
    end
end

for (f, P) in (:year => :Year, :quarter => :Quarter, :month => :Month, :week => :Week, :day => :Day)
    @eval $P(x::Dated) = $P($f(x))
end

for (number, name) in enumerate(ENGLISH.days_of_week)
    @eval $(Symbol("is", lowercase(name)))(x::TimeType) = dayofweek(x) == $number
end

isleapyear(x::TimeType) = isleapyear(year(x))
daysinyear(x::TimeType) = daysinyear(year(x))
daysinmonth(x::TimeType) = daysinmonth(yearmonth(x)...)
dayofyear(x::TimeType) = dayofyear(yearmonthday(x)...)

"`dayofmonth(date)`: the day of the month."
dayofmonth(x::TimeType) = day(x)
"`quarterofyear(date)`: the quarter, from 1 to 4."
quarterofyear(x::TimeType) = quarter(x)
"`dayofquarter(date)`: the day of the quarter, from 1."
dayofquarter(x::TimeType) = days(x) - totaldays(year(x), 3 * quarter(x) - 2, 0)
"`dayofweekofmonth(date)`: which of its month's Mondays, or Tuesdays and so on, a date is."
dayofweekofmonth(x::TimeType) = (day(x) + 6) ÷ 7
"`daysofweekinmonth(date)`: how often the date's day of the week comes in its month."
daysofweekinmonth(x::TimeType) = dayofweekofmonth(x) + (daysinmonth(x) - day(x)) ÷ 7
