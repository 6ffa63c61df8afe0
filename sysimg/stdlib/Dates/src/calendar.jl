# The proleptic Gregorian calendar, on day numbers in which 0001-01-01 is day 1.
# The conversions count 400-year eras that start on 1 March, so that a leap day ends its year.

export isleapyear, daysinmonth, daysinyear, dayofyear, dayofweek, yearmonthday, yearmonth, monthday, year, month, week,
    day

const DAYS_PER_ERA = 146_097
const FIRST_MARCH_OF_YEAR_ZERO = -305

"`isleapyear(date)`: whether the year has 366 days."
isleapyear(y::Integer) = y % 4 == 0 && (y % 100 != 0 || y % 400 == 0)
"`daysinyear(date)`: the number of days in the year."
daysinyear(y::Integer) = 365 + isleapyear(y)
"`daysinmonth(date)`, `daysinmonth(year, month)`: the number of days in the month."
daysinmonth(y::Integer, m::Integer) = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[m] + (m == 2 && isleapyear(y))

function totaldays(y::Integer, m::Integer, d::Integer)
    era, year_of_era = fldmod(y - (m <= 2), 400)
    day_of_year = (153 * (m > 2 ? m - 3 : m + 9) + 2) ÷ 5 + d - 1
    day_of_era = 365 * year_of_era + year_of_era ÷ 4 - year_of_era ÷ 100 + day_of_year
    return era * DAYS_PER_ERA + day_of_era + FIRST_MARCH_OF_YEAR_ZERO
end

"`yearmonthday(date)`: the year, the month and the day, as a tuple."
function yearmonthday(number::Integer)
    era, day_of_era = fldmod(number - FIRST_MARCH_OF_YEAR_ZERO, DAYS_PER_ERA)
    year_of_era = (day_of_era - day_of_era ÷ 1460 + day_of_era ÷ 36_524 - day_of_era ÷ 146_096) ÷ 365
    day_of_year = day_of_era - (365 * year_of_era + year_of_era ÷ 4 - year_of_era ÷ 100)
    since_march = (5 * day_of_year + 2) ÷ 153
    m = since_march < 10 ? since_march + 3 : since_march - 9
    return (400 * era + year_of_era + (m <= 2), m, day_of_year - (153 * since_march + 2) ÷ 5 + 1)
end

"`yearmonth(date)`: the year and the month, as a tuple."
yearmonth(number::Integer) = Base.front(yearmonthday(number))
"`monthday(date)`: the month and the day, as a tuple."
monthday(number::Integer) = Base.tail(yearmonthday(number))
"`year(date)`: the year."
year(number::Integer) = yearmonthday(number)[1]
"`month(date)`: the month, from 1 to 12."
month(number::Integer) = yearmonthday(number)[2]
"`day(date)`: the day of the month."
day(number::Integer) = yearmonthday(number)[3]
quarter(number::Integer) = (month(number) + 2) ÷ 3

"`dayofweek(date)`: the day of the week, from 1 for Monday to 7 for Sunday."
dayofweek(number::Integer) = mod1(number, 7)
"`dayofyear(date)`: the day of the year, from 1."
dayofyear(y::Integer, m::Integer, d::Integer) = totaldays(y, m, d) - totaldays(y, 1, 0)

"`week(date)`: the ISO 8601 week number. A week belongs to the year that holds its Thursday."
week(number::Integer) = (dayofyear(yearmonthday(number - dayofweek(number) + 4)...) + 6) ÷ 7
