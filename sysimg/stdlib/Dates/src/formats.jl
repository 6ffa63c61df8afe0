# Format strings, and writing dates and times as text.

export DateFormat, @dateformat_str, ISODateTimeFormat, ISODateFormat, ISOTimeFormat, RFC1123Format
public format

const CODES = "yYmuUdHIMSspeE"
const LITERAL = '\0'

# A run of one code letter, or the literal text between two such runs.
struct Directive
    code::Char
    text::String
    is_fixed::Bool  # another code follows at once, so only the width tells where the digits end
end
width(d::Directive) = ncodeunits(d.text)

"""
    DateFormat(format, locale = "english")

A format that is ready for parsing and writing. Its codes are `y` and `Y` (year; `Y` is never cut short), `m`, `u` and
`U` (month as a number, a short name and a name), `d`, `e` and `E` (day; short name and name of the weekday), `H`, `I`
and `p` (hour, hour of 12, AM or PM), `M`, `S` and `s` (minute, second, fraction). Repeat a code to pad with zeros, and
put a backslash before a code letter that is meant literally.
"""
struct DateFormat
    source::String
    directives::Vector{Directive}
    locale::DateLocale
end

function DateFormat(source::AbstractString, locale::Union{AbstractString,DateLocale} = ENGLISH)
    directives, is_escaped = Directive[], false
    for c in source
        c == '\\' && !is_escaped && (is_escaped = true; continue)
        code = !is_escaped && c in CODES ? c : LITERAL
        is_escaped = false
        previous = isempty(directives) ? nothing : directives[end]
        if previous !== nothing && previous.code == code
            directives[end] = Directive(code, previous.text * c, false)
        else
            previous === nothing || (directives[end] = Directive(previous.code, previous.text, code != LITERAL))
            push!(directives, Directive(code, string(c), false))
        end
    end
    return DateFormat(String(source), directives, find_locale(locale))
end

"`dateformat\"yyyy-mm-dd\"`: a `DateFormat` that is made once, when the code is loaded."
macro dateformat_str(source)
    return DateFormat(source)
end

show(io::IO, f::DateFormat) = print(io, "dateformat\"", f.source, '"')
==(a::DateFormat, b::DateFormat) = a.source == b.source && a.locale === b.locale
hash(f::DateFormat, h::UInt) = hash(f.source, h + 0x6d02b9e4f7c3a158)
Base.Broadcast.broadcastable(f::DateFormat) = Ref(f)

"`ISODateTimeFormat` is ISO 8601's format for a `DateTime`."
const ISODateTimeFormat = DateFormat("yyyy-mm-dd\\THH:MM:SS.s")
"`ISODateFormat` is ISO 8601's format for a `Date`."
const ISODateFormat = DateFormat("yyyy-mm-dd")
"`ISOTimeFormat` is ISO 8601's format for a `Time`."
const ISOTimeFormat = DateFormat("HH:MM:SS.s")
"`RFC1123Format` is the format of dates in mail and HTTP headers."
const RFC1123Format = DateFormat("e, dd u yyyy HH:MM:SS")

default_format(::Type{DateTime}) = ISODateTimeFormat
default_format(::Type{Date}) = ISODateFormat
default_format(::Type{Time}) = ISOTimeFormat

padded(n::Integer, pad::Int = 2) = string(n; pad)
fraction_digits(n::Integer, places::Int) = rstrip(padded(n, places), '0')

function directive_text(d::Directive, x::TimeType, locale::DateLocale)
    code, pad = d.code, width(d)
    code == LITERAL && return d.text
    code == 'y' && return last(padded(abs(year(x)), pad), pad)
    code == 'Y' && return padded(year(x), pad)
    code == 'm' && return padded(month(x), pad)
    code == 'u' && return monthabbr(month(x), locale)
    code == 'U' && return monthname(month(x), locale)
    code == 'd' && return padded(day(x), pad)
    code == 'e' && return dayabbr(dayofweek(x), locale)
    code == 'E' && return dayname(dayofweek(x), locale)
    code == 'H' && return padded(hour(x), pad)
    code == 'I' && return padded(mod1(hour(x), 12), pad)
    code == 'p' && return hour(x) < 12 ? "AM" : "PM"
    code == 'M' && return padded(minute(x), pad)
    code == 'S' && return padded(second(x), pad)
    return rpad(fraction_digits(millisecond(x), 3), pad, '0')
end

"`Dates.format([io,] x, format; locale = \"english\")`: write a date or a time in a format; see `DateFormat`."
format(io::IO, x::TimeType, f::DateFormat) = foreach(d -> print(io, directive_text(d, x, f.locale)), f.directives)
format(x::TimeType, f::DateFormat) = sprint(format, x, f)
format(x::TimeType, source::AbstractString; locale = ENGLISH) = format(x, DateFormat(source, locale))

function print(io::IO, date::Date)
    y, m, d = yearmonthday(date)
    print(io, padded(y, 4), '-', padded(m), '-', padded(d))
end

print_clock(io::IO, t::TimeType) = print(io, padded(hour(t)), ':', padded(minute(t)), ':', padded(second(t)))

function print(io::IO, t::DateTime)
    print(io, Date(t), 'T')
    print_clock(io, t)
    millisecond(t) == 0 || print(io, '.', padded(millisecond(t), 3))
    return nothing
end

function print(io::IO, t::Time)
    print_clock(io, t)
    fraction = value(t) % unit_size(Second)
    fraction == 0 || print(io, '.', fraction_digits(fraction, 9))
    return nothing
end

show(io::IO, ::MIME"text/plain", x::Union{Dated,Time}) = print(io, x)
show(io::IO, x::Dated) = print(io, typeof(x), "(\"", x, "\")")
Base.typeinfo_implicit(::Type{<:Dated}) = true

function show(io::IO, t::Time)
    get(io, :compact, false)::Bool && return print(io, t)
    parts = [hour(t), minute(t), second(t), millisecond(t), microsecond(t), nanosecond(t)]
    print(io, Time, '(', join(parts[1:something(findlast(!iszero, parts), 1)], ", "), ')')
end
