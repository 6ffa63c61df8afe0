# The names of months and of the days of the week.

export dayname, dayabbr, monthname, monthabbr

"`Dates.DateLocale(months, month_abbreviations, days, day_abbreviations)`: one language's names, for `Dates.LOCALES`."
struct DateLocale
    months::Vector{String}
    months_abbr::Vector{String}
    days_of_week::Vector{String}
    days_of_week_abbr::Vector{String}
end

const ENGLISH = let
    months = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
              "November", "December"]
    weekdays = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    DateLocale(months, [name[1:3] for name in months], weekdays, [name[1:3] for name in weekdays])
end

"`Dates.LOCALES` maps the names that `locale` keywords accept to `DateLocale`s."
const LOCALES = Dict{String,DateLocale}("english" => ENGLISH)

find_locale(locale::DateLocale) = locale
find_locale(name::AbstractString) = LOCALES[name]

for (kind, names) in ("month" => ENGLISH.months, "day of the week" => ENGLISH.days_of_week),
    (number, name) in enumerate(names), constant in unique!([Symbol(name), Symbol(name[1:3])])

    @eval export $constant
    @eval @doc $("`$constant` is $number, the number of that $kind.") const $constant = $number
end

for (f, field, part, what) in ((:dayname, :days_of_week, :dayofweek, "name of the day of the week"),
                               (:dayabbr, :days_of_week_abbr, :dayofweek, "short name of the day of the week"),
                               (:monthname, :months, :month, "name of the month"),
                               (:monthabbr, :months_abbr, :month, "short name of the month"))
    @eval begin
        @doc $("`$f(date_or_number; locale = \"english\")`: the $what.")
        $f(number::Integer; locale = ENGLISH) = $f(number, find_locale(locale))
        $f(number::Integer, locale::DateLocale) = locale.$field[number]
        $f(x::TimeType; locale = ENGLISH) = $f($part(x), find_locale(locale))
    end
end
