# The parts of a date format, as packages that parse dates themselves read them.
using Dates

for token in DateFormat("yyyymm-dd  HH").tokens
    println(typeof(token), " ", token isa Dates.DatePart ? (token.width, token.fixed) : repr(token.d))
end
println(sort!([code => nameof(part) for (code, part) in Dates.CONVERSION_SPECIFIERS]))
println([Dates.CONVERSION_DEFAULTS[part] for part in Dates.CONVERSION_TRANSLATIONS[DateTime]])
println(Dates.monthabbr_to_value("feb", Dates.ENGLISH), " ", Dates.dayname_to_value("Someday", Dates.ENGLISH))
println(Dates.adjusthour(12, Dates.AM), " ", Dates.adjusthour(1, Dates.PM), " ", Time(12, 5, 0, 0, 0, 0, Dates.AM))
