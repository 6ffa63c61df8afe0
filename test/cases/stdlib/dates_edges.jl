# The calendar far from today, ranges that do not step evenly, locales, adjusters and rounding.
using Dates
attempt(f) = try f() catch e; e isa ArgumentError ? e.msg : typeof(e) end

days = Date(-401, 1, 1):Day(997):Date(2401)
println(all(d -> Date(yearmonthday(d)...) == d, days), " ", sum(week, days[200:end]), " ", sum(dayofyear, days), " ", sum(dayofquarter, days))
println(DateTime(-1, 12, 31, 23, 59, 59, 1), " ", hour(DateTime(-5, 1, 1, 7)), " ", DateTime(2020, 1, 1, 24))
println(Date(2014, 1, 29) + Day(1) + Month(1), " ", Date(2020, 3, 31) - Month(1), " ", Date(2020, 1, 31) - Quarter(5))
println(collect(Date(2020, 3, 31):Month(-1):Date(2019, 12, 31)), length(DateTime(2020, 1, 31, 12):Year(1):DateTime(2023, 1, 31)))
months = Date(2020, 1, 31):Month(1):Date(2020, 6, 1)
println((months[2], last(months), Date(2020, 4, 30) in months, Date(2020, 4, 29) in months), months + Day(1))
println(range(Date(2020); step = Week(2), length = 3), " ", reverse(Date(2020):Day(2):Date(2020, 1, 6)), " ", (Date(2020):Day(1):Date(2021))[2:3])
println(findfirst(==(Date(2020, 1, 5)), Date(2020):Day(2):Date(2021)), " ", searchsortedlast(Date(2020):Day(2):Date(2021), Date(2020, 1, 6)))
println(diff([Date(2020), Date(2021)]), [Date(2020), Date(2021)] .- Date(2020), extrema([Time(3), Time(1)]), sum(Day(1):Day(1):Day(4)))
println(canonicalize(Hour(-25) + Minute(1)), "; ", canonicalize(Month(1) - Day(1)), "; ", Day(1) + Hour(2) - Day(1), "; ", convert(Minute, Hour(1) + Minute(5)))
println((Hour(24) + Minute(0) == Day(1), hash(Week(1)) == hash(Day(7)), Day(3) ÷ Hour(5), Day(1) / Hour(6), mod(Day(-1), Week(1)), promote(Day(1), Hour(1))))
println((round(DateTime(2016, 7, 17, 11, 55), Hour(10)), floor(Date(2016, 7, 17), Month(5)), floor(Date(2016, 7, 17), Week(2)), ceil(Date(2016, 7, 17), Year(10))))
println((floor(Date(2016, 8, 17), Quarter), trunc(Time(1, 2, 3, 4), Second), round(Second(-90), Minute), floor(Date(2016, 7, 17), Day(10))))
println((tolast(Date(2020, 5), Friday; of = Year), Date(Dates.ismonday, 2020), toprev(d -> day(d) == 31, Date(2020, 3)), lastdayofmonth(DateTime(2020, 2, 3, 4))))
println((julian2datetime(2.4e6), rata2datetime(730000), Dates.datetime2epochms(DateTime(1)), Dates.toms(Month(1))))

Dates.LOCALES["numbered"] = Dates.DateLocale(["mois$c" for c in 'a':'l'], ["m$c" for c in 'a':'l'], ["jour$c" for c in 'a':'g'], ["j$c" for c in 'a':'g'])
println(Dates.format(Date(2020, 3, 2), "E e U u"; locale = "numbered"), " ", Date("moisd 2021", "U y"; locale = "numbered"), " ", dayname(3; locale = "numbered"))
println(Dates.format(DateTime(12345, 1, 2, 0, 4, 5, 600), "yyyy Y yy I:M p s ssss"), " ", Date("2021-"), " ", DateTime("2021年3月", "y年m月"))
for f in (() -> Date(2023, 2, 29), () -> Time(1, 60), () -> Date("2021/07/04"), () -> Date("2021-07-04x"), () -> Date(""),
          () -> Time("13:00 PM", "I:M p"), () -> Day(1) < Month(1), () -> Day(1) / 2, () -> round(Date(2020), Day(0)))
    println(attempt(f))
end
foreach(println ∘ canonicalize, (Quarter(5), Quarter(1) + Month(14), Quarter(5) - Month(1), Year(1) - Quarter(1)))
