# A format's parts as types of their own, with the tables that packages use to write faster parsers over them.

abstract type AbstractDateToken end

struct DatePart{code} <: AbstractDateToken
    width::Int
    fixed::Bool
end

struct Delim{T,count} <: AbstractDateToken
    d::T
end
Delim(text::Union{AbstractChar,String}) = Delim{typeof(text),length(text)}(text)

struct DayOfWeekToken end

token_of(d::Directive) =
    d.code == LITERAL ? Delim(length(d.text) == 1 ? d.text[1] : d.text) : DatePart{d.code}(width(d), d.is_fixed)

Base.getproperty(f::DateFormat, name::Symbol) = name === :tokens ? Tuple(map(token_of, f.directives)) : getfield(f, name)

# What each code letter sets, what holds where a format sets nothing, and the parts that each type is made from.
const CONVERSION_SPECIFIERS = Dict{Char,Type}(zip(CODES, (Year, Year, Month, Month, Month, Day, Hour, Hour, Minute, Second,
                                                          Millisecond, AMPM, DayOfWeekToken, DayOfWeekToken)))
const CONVERSION_DEFAULTS = IdDict{Type,Any}(Year => 1, Month => 1, Day => 1, DayOfWeekToken => 0, Hour => 0, Minute => 0,
                                             Second => 0, Millisecond => 0, Microsecond => 0, Nanosecond => 0,
                                             AMPM => TWENTYFOURHOUR)
const CONVERSION_TRANSLATIONS = IdDict{Type,Any}(Date => (Year, Month, Day),
                                                 DateTime => (Year, Month, Day, Hour, Minute, Second, Millisecond, AMPM),
                                                 Time => (Hour, Minute, Second, Millisecond, Microsecond, Nanosecond, AMPM))

# The number of a name in any case, or zero.
for (f, field) in (:monthname_to_value => :months, :monthabbr_to_value => :months_abbr,
                   :dayname_to_value => :days_of_week, :dayabbr_to_value => :days_of_week_abbr)
    @eval $f(word::AbstractString, locale::DateLocale) =
        something(findfirst(name -> lowercase(name) == lowercase(word), locale.$field), 0)
end

directive_of(part::DatePart{code}) where {code} = Directive(code, code^part.width, part.fixed)
directive_of(delimiter::Delim) = Directive(LITERAL, string(delimiter.d), false)

# The value of a token at index `start` of `text` and the index after it, or `nothing`. It reads up to index `stop`.
function tryparsenext(token::AbstractDateToken, text::AbstractString, start::Int, stop::Int, locale::DateLocale = ENGLISH)
    start <= stop || return nothing
    directive = directive_of(token)
    value, next = @something scan_directive(String(SubString(text, 1, stop)), start, directive, locale) return nothing
    return (token isa Delim ? true : directive.code == 'p' ? AMPM(value) : value, next)
end
