# Reading dates and times from text. The text may end early: what it leaves out keeps its default.

# The places of the parts in the tuple that parsing fills. The weekday is read, but decides nothing.
const PARSED_DEFAULTS = (1, 1, 1, 0, 0, 0, 0, Int(TWENTYFOURHOUR), 0)
const PLACE_OF_CODE = (1, 1, 2, 2, 2, 3, 4, 4, 5, 6, 7, 8, 9, 9)

const Utf8Text = Union{String,SubString{String}}
const MOST_DIGITS = 18

# Each `scan_` function returns a value and the index after it, or `nothing` if the text does not match.
function scan_digits(text::Utf8Text, start::Int, d::Directive)
    stop = min(ncodeunits(text) + 1, start + (d.is_fixed ? width(d) : MOST_DIGITS))
    number, i = 0, start
    while i < stop && (digit = codeunit(text, i) - UInt8('0')) <= 9
        number, i = 10 * number + digit, i + 1
    end
    return i - start < (d.is_fixed ? width(d) : 1) ? nothing : (number, i)
end

function scan_year(text::Utf8Text, start::Int, d::Directive)
    sign = text[start]
    found = scan_digits(text, start + (sign == '-' || sign == '+'), d)
    return found === nothing || sign != '-' ? found : (-found[1], found[2])
end

# Digits past the third must be zeros, since they would otherwise be lost.
function scan_milliseconds(text::Utf8Text, start::Int, d::Directive)
    number, stop = @something scan_digits(text, start, d) return nothing
    count = stop - start
    count <= 3 && return (number * 10^(3 - count), stop)
    milliseconds, rest = divrem(number, 10^(count - 3))
    return rest == 0 ? (milliseconds, stop) : nothing
end

# Finds the longest of `names` at `start`, in any case.
function scan_name(text::Utf8Text, start::Int, names::Vector{String})
    found = nothing
    for (number, name) in enumerate(names)
        candidate = first(SubString(text, start), length(name))
        stop = start + ncodeunits(candidate)
        (found === nothing || stop > found[2]) && lowercase(candidate) == lowercase(name) && (found = (number, stop))
    end
    return found
end

const HALVES_OF_DAY = ["AM", "PM"]

function scan_directive(text::Utf8Text, start::Int, d::Directive, locale::DateLocale)
    code = d.code
    code == LITERAL && return startswith(SubString(text, start), d.text) ? (0, start + width(d)) : nothing
    (code == 'y' || code == 'Y') && return scan_year(text, start, d)
    code == 's' && return scan_milliseconds(text, start, d)
    code == 'u' && return scan_name(text, start, locale.months_abbr)
    code == 'U' && return scan_name(text, start, locale.months)
    code == 'e' && return scan_name(text, start, locale.days_of_week_abbr)
    code == 'E' && return scan_name(text, start, locale.days_of_week)
    code == 'p' || return scan_digits(text, start, d)
    half, stop = @something scan_name(text, start, HALVES_OF_DAY) return nothing
    return (Int(half == 1 ? AM : PM), stop)
end

@noinline function mismatch_error(d::Directive, position::Int)
    kind = d.code == LITERAL ? "Delim" : "DatePart"
    return ArgumentError("Unable to parse date time. Expected directive $kind($(d.text)) at char $position")
end

assemble(::Type{Date}, p::Tuple) = @something date_error(p[1], p[2], p[3]) Date(p[1], p[2], p[3])

function assemble(::Type{DateTime}, p::Tuple)
    parts = (p[1], p[2], p[3], p[4], p[5], p[6], p[7], AMPM(p[8]))
    return @something datetime_error(parts...) DateTime(parts...)
end

function assemble(::Type{Time}, p::Tuple)
    parts = (p[4], p[5], p[6], p[7], 0, 0, AMPM(p[8]))
    return @something time_error(parts...) Time(parts...)
end

# Returns a `T`, or the error that says why the text is none.
function parse_or_error(::Type{T}, text::Utf8Text, f::DateFormat) where {T}
    isempty(text) && return ArgumentError("Cannot parse an empty string as a Date or Time")
    parts, i = PARSED_DEFAULTS, 1
    for d in f.directives
        i > ncodeunits(text) && break
        number, i = @something scan_directive(text, i, d, f.locale) return mismatch_error(d, i)
        d.code == LITERAL || (parts = Base.setindex(parts, number, PLACE_OF_CODE[findfirst(d.code, CODES)::Int]))
    end
    i > ncodeunits(text) || return ArgumentError("Found extra characters at the end of date time string")
    return assemble(T, parts)
end
parse_or_error(T::Type, text::AbstractString, f::DateFormat) = parse_or_error(T, String(text), f)

function parse(::Type{T}, text::AbstractString, f::DateFormat = default_format(T)) where {T<:TimeType}
    result = parse_or_error(T, text, f)
    return result isa T ? result : throw(result)
end

function tryparse(::Type{T}, text::AbstractString, f::DateFormat = default_format(T)) where {T<:TimeType}
    result = parse_or_error(T, text, f)
    return result isa T ? result : nothing
end

for T in (:Date, :DateTime, :Time)
    @eval $T(text::AbstractString, f::DateFormat = default_format($T)) = parse($T, text, f)
    @eval $T(text::AbstractString, source::AbstractString; locale = ENGLISH) =
        parse($T, text, DateFormat(source, locale))
end
