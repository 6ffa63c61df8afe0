# Reading and writing dates and times as text.

# A run of one format letter. When it `is_fixed`, another field follows at once, so it takes exactly `width` characters.
struct Field
    letter::Char
    width::Int
    is_fixed::Bool
end

"""
`DateFormat(pattern, locale = "english")` describes the text of a date or time. In the pattern `y` is the year, `m`, `u`
and `U` the month, `d` the day, `e` and `E` the weekday, `H` and `I` the hour, `M` the minute, `S` the second, `s` its
fraction and `p` AM or PM. A backslash makes the next character literal.
"""
struct DateFormat
    pattern::String
    tokens::Vector{Union{Field,String}}
    locale::DateLocale
end

function DateFormat(pattern::AbstractString, locale::Union{DateLocale,AbstractString} = ENGLISH)
    tokens, escaped = Union{Field,String}[], false
    for c in pattern
        c == '\\' && !escaped && (escaped = true; continue)
        previous = isempty(tokens) ? nothing : tokens[end]
        if escaped || !(c in "yYmuUdeEHIMSsp")
            previous isa String ? (tokens[end] = previous * c) : push!(tokens, string(c))
        elseif previous isa Field && previous.letter == c
            tokens[end] = Field(c, previous.width + 1, false)
        else
            previous isa Field && (tokens[end] = Field(previous.letter, previous.width, true))
            push!(tokens, Field(c, 1, false))
        end
        escaped = false
    end
    return DateFormat(String(pattern), tokens, as_locale(locale))
end

"`dateformat\"pattern\"` is a `DateFormat` that is made once."
macro dateformat_str(pattern)
    return DateFormat(pattern)
end

show(io::IO, format::DateFormat) = print(io, "dateformat\"", format.pattern, '"')
Base.Broadcast.broadcastable(format::DateFormat) = Ref(format)

"`ISODateTimeFormat` is the ISO 8601 format of a `DateTime`."
const ISODateTimeFormat = DateFormat("yyyy-mm-dd\\THH:MM:SS.s")
"`ISODateFormat` is the ISO 8601 format of a `Date`."
const ISODateFormat = DateFormat("yyyy-mm-dd")
"`ISOTimeFormat` is the ISO 8601 format of a `Time`."
const ISOTimeFormat = DateFormat("HH:MM:SS.s")
"`RFC1123Format` is the format of dates in HTTP and mail."
const RFC1123Format = DateFormat("e, dd u yyyy HH:MM:SS")

default_format(::Type{Date}) = ISODateFormat
default_format(::Type{DateTime}) = ISODateTimeFormat
default_format(::Type{Time}) = ISOTimeFormat

names_for(letter::Char, locale::DateLocale) =
    letter == 'u' ? locale.months_abbr : letter == 'U' ? locale.months : letter == 'e' ? locale.days_of_week_abbr :
    letter == 'E' ? locale.days_of_week : ["AM", "PM"]

function field_text(field::Field, t::TimeType, locale::DateLocale)
    letter, width = field.letter, field.width
    letter in "uU" && return names_for(letter, locale)[month(t)]
    letter in "eE" && return names_for(letter, locale)[dayofweek(t)]
    letter == 'p' && return hour(t) < 12 ? "AM" : "PM"
    letter == 'y' && return last(string(year(t); pad = width), width)
    letter == 's' && return rpad(rstrip(string(millisecond(t); pad = 3), '0'), width, '0')
    number = letter == 'Y' ? year(t) : letter == 'm' ? month(t) : letter == 'd' ? day(t) : letter == 'H' ? hour(t) :
             letter == 'I' ? mod1(hour(t), 12) : letter == 'M' ? minute(t) : second(t)
    return string(number; pad = width)
end

"`Dates.format([io,] t, format; locale)` writes a date or time in a format, given as a `DateFormat` or its pattern."
format(t::TimeType, layout::DateFormat) = join(token isa Field ? field_text(token, t, layout.locale) : token for token in layout.tokens)
format(t::TimeType, pattern::AbstractString; locale = ENGLISH) = format(t, DateFormat(pattern, locale))
format(io::IO, t::TimeType, layout::DateFormat) = print(io, format(t, layout))

two_digits(n::Int) = string(n; pad = 2)
clock_text(t::TimeType) = string(two_digits(hour(t)), ':', two_digits(minute(t)), ':', two_digits(second(t)))

function string(date::Date)
    y, m, d = yearmonthday(date)
    return string(string(y; pad = 4), '-', two_digits(m), '-', two_digits(d))
end
string(t::DateTime) = string(string(Date(t)), 'T', clock_text(t), millisecond(t) == 0 ? "" : "." * string(millisecond(t); pad = 3))
string(t::Time) = clock_text(t) * rstrip("." * string(value(t) % 10^9; pad = 9), ('0', '.'))

print(io::IO, t::Union{Dated,Time}) = print(io, string(t))
show(io::IO, ::MIME"text/plain", t::Union{Dated,Time}) = print(io, t)
show(io::IO, t::Dated) = print(io, typeof(t), "(\"", t, "\")")

function show(io::IO, t::Time)
    parts = [hour(t), minute(t), second(t), millisecond(t), microsecond(t), nanosecond(t)]
    print(io, Time, '(', join(parts[1:something(findlast(!iszero, parts), 1)], ", "), ')')
end

# The number that a field stands for at the start of `text`, and the rest of the text; or `nothing`.
function read_field(field::Field, text::SubString{String}, locale::DateLocale)
    is_named = field.letter in "uUeEp"
    signed = field.letter in "yY" && startswith(text, ('-', '+'))
    body = SubString(text, 1 + signed)
    count = something(findfirst(!(is_named ? isletter : isdigit), collect(body)), length(body) + 1) - 1
    if field.letter == 'p' || (field.is_fixed && !is_named)
        wanted = field.letter == 'p' ? 2 : field.width
        count < wanted && return nothing
        count = wanted
    end
    count == 0 && return nothing
    word = first(body, count)
    number = is_named ? findfirst(name -> lowercase(name) == lowercase(word), names_for(field.letter, locale)) :
             field.letter == 's' ? (all(==('0'), word[4:end]) ? parse(Int, rpad(word, 3, '0')[1:3]) : nothing) : tryparse(Int, word)
    number === nothing && return nothing
    return (signed && text[1] == '-' ? -number : number, SubString(body, ncodeunits(word) + 1))
end

# The arguments for the constructor of `T`, or an exception that says why there are none. Text may end early.
function read_parts(::Type{T}, source::AbstractString, layout::DateFormat) where {T<:TimeType}
    isempty(source) && return ArgumentError("Cannot parse an empty string as a Date or Time")
    text, found = SubString(String(source)), Dict{Char,Int}()
    for token in layout.tokens
        isempty(text) && break
        result = token isa Field ? read_field(token, text, layout.locale) : startswith(text, token) ? (0, chopprefix(text, token)) : nothing
        if result === nothing
            expected = token isa Field ? "DatePart($(token.letter^token.width))" : "Delim($token)"
            return ArgumentError("Unable to parse date time. Expected directive $expected at char $(length(source) - length(text) + 1)")
        end
        token isa Field && (found[get(SYNONYMS, token.letter, token.letter)] = result[1])
        text = result[2]
    end
    isempty(text) || return ArgumentError("Found extra characters at the end of date time string")
    date, clock = map(c -> get(found, c, 1), ('y', 'm', 'd')), map(c -> get(found, c, 0), ('H', 'M', 'S', 's'))
    half = haskey(found, 'p') ? AMPM(found['p'] - 1) : TWENTYFOURHOUR
    parts = T === Date ? date : T === Time ? (clock..., 0, 0, half) : (date..., clock..., half)
    return something(validargs(T, parts...), parts)
end

const SYNONYMS = Dict('Y' => 'y', 'u' => 'm', 'U' => 'm', 'I' => 'H')

function parse(::Type{T}, text::AbstractString, layout::DateFormat = default_format(T)) where {T<:TimeType}
    parts = read_parts(T, text, layout)
    return parts isa Exception ? throw(parts) : T(parts...)::T
end

function tryparse(::Type{T}, text::AbstractString, layout::DateFormat = default_format(T)) where {T<:TimeType}
    parts = read_parts(T, text, layout)
    return parts isa Exception ? nothing : T(parts...)::T
end

for T in (Date, DateTime, Time)
    @eval (::Type{$T})(text::AbstractString, layout::DateFormat = default_format($T)) = parse($T, text, layout)
    @eval (::Type{$T})(text::AbstractString, pattern::AbstractString; locale = ENGLISH) = parse($T, text, DateFormat(pattern, locale))
end
