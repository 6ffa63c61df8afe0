# Reading format strings.

const UNSPECIFIED, FROM_ARGUMENT = -1, -2

# One conversion, such as `%-8.3f`.
struct Spec
    conversion::Char
    leftalign::Bool
    plus::Bool
    space::Bool
    zero::Bool
    hash::Bool
    width::Int
    precision::Int
end

Spec() = Spec('s', false, false, false, false, false, 0, UNSPECIFIED)
Spec(spec::Spec; leftalign::Bool = spec.leftalign, width::Int = spec.width, precision::Int = spec.precision) =
    Spec(spec.conversion, leftalign, spec.plus, spec.space, spec.zero, spec.hash, width, precision)

struct InvalidFormatStringError <: Exception
    message::String
    format::String
    start_color::Int
    end_color::Int
end

function Base.showerror(io::IO, e::InvalidFormatStringError)
    before = textwidth(escape_string(e.format[1:prevind(e.format, e.start_color)]))
    print(io, "InvalidFormatStringError: ", e.message, "\n    ", repr(e.format), "\n     ", ' '^before,
          '^', '-'^max(e.end_color - e.start_color, 0))
end

"`Printf.Format(text)`: a format string that has been read, for `Printf.format`."
struct Format
    str::String
    texts::Vector{String}  # what stands before each conversion, and after the last
    specs::Vector{Spec}
    numarguments::Int
end

"`Printf.format\"...\"`: a `Printf.Format` literal."
macro format_str(text)
    return Format(unescape_string(text))
end

Base.:(==)(a::Format, b::Format) = a.str == b.str
Base.hash(format::Format, h::UInt) = hash(format.str, h)

skip_over(predicate, text::String, i::Int) = something(findnext(!predicate, text, i), ncodeunits(text) + 1)

# Reads a width or a precision, and returns it with the index after it.
function read_size(text::String, i::Int)
    get(text, i, ' ') == '*' && return FROM_ARGUMENT, i + 1
    stop = skip_over(isdigit, text, i)
    return stop == i ? 0 : parse(Int, SubString(text, i, stop - 1)), stop
end

# Reads the conversion whose `%` is at `start`, and returns it with the index after it.
function read_spec(text::String, start::Int)
    i = skip_over(in("-+ 0#'"), text, start + 1)
    flags = SubString(text, start + 1, i - 1)
    width, i = read_size(text, i)
    precision, i = get(text, i, ' ') == '.' ? read_size(text, i + 1) : (UNSPECIFIED, i)
    i = skip_over(in("hlLqjzt"), text, i)
    i > ncodeunits(text) && throw(InvalidFormatStringError("Format specifier is incomplete", text, start, i - 1))
    text[i] in "diouxXDOUeEfFgGaAcCsSpn" || throw(InvalidFormatStringError(
        "'$(text[i])' is not a valid type specifier", text, start, i))
    return Spec(text[i], '-' in flags, '+' in flags, ' ' in flags, '0' in flags, '#' in flags, width, precision), i + 1
end

function Format(source::AbstractString)
    text, texts, specs, i = String(source), [""], Spec[], 1
    while (percent = findnext('%', text, i)) !== nothing
        texts[end] *= SubString(text, i, prevind(text, percent))
        if get(text, percent + 1, ' ') == '%'
            texts[end] *= '%'
            i = percent + 2
        else
            spec, i = read_spec(text, percent)
            push!(specs, spec)
            push!(texts, "")
        end
    end
    texts[end] *= SubString(text, i)
    stars = count(spec -> spec.width == FROM_ARGUMENT, specs) + count(spec -> spec.precision == FROM_ARGUMENT, specs)
    return Format(text, texts, specs, length(specs) + stars)
end

check_argument_count(format::Format, given::Int) = given == format.numarguments ||
    throw(ArgumentError("Number of format specifiers and number of provided args differ: " *
                        "$(format.numarguments) != $given"))
