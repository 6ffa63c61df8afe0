# The clock, and other ways to number moments.

export now, today, unix2datetime, datetime2unix, rata2datetime, datetime2rata, julian2datetime, datetime2julian

const UNIXEPOCH = value(DateTime(1970))
const JULIANEPOCH = value(DateTime(-4713, 11, 24, 12))

"`unix2datetime(seconds)`: the moment that many seconds after 1970-01-01T00:00:00."
unix2datetime(seconds::Real) = DateTime(UTM(UNIXEPOCH + trunc(Int64, Int64(1000) * seconds)))
"`datetime2unix(datetime)`: the seconds since 1970-01-01T00:00:00, as a `Float64`."
datetime2unix(t::DateTime) = (value(t) - UNIXEPOCH) / 1000
"`rata2datetime(days)`: the start of a Rata Die day; day 1 is 0001-01-01."
rata2datetime(number::Integer) = DateTime(Date(UTD(number)))
"`datetime2rata(date)`: the Rata Die number of the day."
datetime2rata(x::TimeType) = days(x)
"`julian2datetime(days)`: the moment of a Julian date."
julian2datetime(number::Real) = DateTime(UTM(JULIANEPOCH + round(Int64, Int64(MILLISECONDS_PER_DAY) * number)))
"`datetime2julian(datetime)`: the Julian date, as a `Float64`."
datetime2julian(t::DateTime) = (value(t) - JULIANEPOCH) / MILLISECONDS_PER_DAY

"`now()`, `now(UTC)`: the present `DateTime`, in the system's time zone or in UTC."
function now()
    clock = time()
    return unix2datetime(clock) + Second(Libc.TmStruct(clock).gmtoff)
end
now(::Type{UTC}) = unix2datetime(time())

"`today()`: the present `Date`, in the system's time zone."
today() = Date(now())
