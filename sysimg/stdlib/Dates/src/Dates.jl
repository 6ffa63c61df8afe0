# Dates and times in the proleptic Gregorian calendar, without time zones.

"`Dates` provides `Date`, `DateTime` and `Time`, periods, and parsing and formatting."
module Dates

import Base: +, -, *, /, ==, abs, ceil, convert, div, eps, floor, gcd, gcdx, hash, isfinite, isless, iszero, lcm, mod, one,
    parse, print, promote_rule, rem, round, show, sign, signbit, string, trunc, tryparse, typemax, typemin, zero

export Period, DatePeriod, TimePeriod, Year, Quarter, Month, Week, Day, Hour, Minute, Second, Millisecond, Microsecond,
    Nanosecond, TimeZone, UTC, TimeType, DateTime, Date, Time, canonicalize, yearmonthday, yearmonth, monthday, year, month,
    week, day, dayofmonth, hour, minute, second, millisecond, microsecond, nanosecond, dayofweek, isleapyear, daysinmonth,
    daysinyear, dayofyear, dayname, dayabbr, dayofweekofmonth, daysofweekinmonth, monthname, monthabbr, quarterofyear,
    dayofquarter, unix2datetime, datetime2unix, now, today, rata2datetime, datetime2rata, julian2datetime, datetime2julian,
    firstdayofweek, lastdayofweek, firstdayofmonth, lastdayofmonth, firstdayofyear, lastdayofyear, firstdayofquarter,
    lastdayofquarter, tonext, toprev, tofirst, tolast, ISODateTimeFormat, ISODateFormat, ISOTimeFormat, DateFormat,
    RFC1123Format, @dateformat_str
public format, value, periods, CompoundPeriod, DateLocale

include("periods.jl")
include("compound_periods.jl")
include("instants.jl")
include("calendar.jl")
include("arithmetic.jl")
include("formats.jl")

end
