# Reading and writing TOML. The parser is Base's; this adds dates and the printer.

"`TOML` reads and writes TOML documents: `TOML.parse`, `TOML.parsefile` and `TOML.print`."
module TOML

import Dates
using Base.TOML: ParserError, is_bare_key_char

public parse, parsefile, tryparse, tryparsefile, print, Parser, ParserError

"`TOML.Parser()` may be passed first to the parsing functions."
struct Parser end

make_time(date::Tuple, ::Nothing) = date[3] <= Dates.daysinmonth(date[1], date[2]) ? Dates.Date(date...) : nothing
make_time(::Nothing, time::Tuple) = Dates.Time(time...)
make_time(date::Tuple, time::Tuple) = make_time(date, nothing) === nothing ? nothing : Dates.DateTime(date..., time...)

"`TOML.parse(source)` reads a string or a stream into a dictionary. It throws a `ParserError` for a malformed one."
parse(text::AbstractString) = Base.TOML.parse(String(text); make_time)
parse(io::IO) = parse(read(io, String))

"`TOML.parsefile(path)` is like `TOML.parse`, for a file."
function parsefile(path::AbstractString)
    isfile(path) || error(repr(path), ": No such file")
    return Base.TOML.parse(read(path, String); file = abspath(path), make_time)
end

function result_or_error(parser::Function, source)
    try
        return parser(source)
    catch e
        return e isa ParserError ? e : rethrow()
    end
end

"`TOML.tryparse(source)` is like `TOML.parse`, but returns the `ParserError`."
tryparse(source) = result_or_error(parse, source)
"`TOML.tryparsefile(path)` is like `TOML.parsefile`, but returns the `ParserError`."
tryparsefile(path) = result_or_error(parsefile, path)

for f in (:parse, :parsefile, :tryparse, :tryparsefile)
    @eval $f(::Parser, source) = $f(source)
end

struct Printer
    io::IO
    convert::Any  # makes a value of another type into one that TOML has, or is `nothing`
    sorted::Bool
    by::Any
    inline_tables::Any
end

const Scalar = Union{AbstractString,Bool,Integer,AbstractFloat,Dates.Date,Dates.Time,Dates.DateTime}

function representable(p::Printer, value)
    value isa Union{Scalar,AbstractDict,AbstractVector} && return value
    p.convert === nothing &&
        error("type `", typeof(value), "` is not a valid TOML type, pass a conversion function to `TOML.print`")
    converted = p.convert(value)
    converted isa Union{Scalar,AbstractDict,AbstractVector} ||
        error("TOML syntax function for type `", typeof(value), "` did not return a valid TOML type but a `",
              typeof(converted), "`")
    return converted
end

function quoted(text::AbstractString)
    isvalid(text) || error("TOML print: invalid character in ", repr(text))
    escaped(c) = c in "\"\\" ? "\\$c" : c in "\b\t\n\f\r" ? escape_string(string(c)) :
        iscntrl(c) ? "\\u" * string(UInt32(c); base = 16, pad = 4) : string(c)
    return string('"', join(escaped(c) for c in text), '"')
end

key_text(key) = (text = String(key); !isempty(text) && all(is_bare_key_char, text) ? text : quoted(text))

function entries(p::Printer, table::AbstractDict)
    listed = Pair{Any,Any}[key => representable(p, value) for (key, value) in table]
    return p.sorted ? sort!(listed; by = p.by ∘ first) : listed
end

value_text(::Printer, text::AbstractString) = '\n' in text ? string("\"\"", quoted(text), "\"\"") : quoted(text)
value_text(::Printer, n::Integer) =
    n isa Unsigned ? "0x" * string(n; base = 16, pad = ndigits(n; base = 16) + isodd(ndigits(n; base = 16))) : string(n)
value_text(::Printer, x::AbstractFloat) = isnan(x) ? "nan" : isinf(x) ? (x > 0 ? "+inf" : "-inf") : string(Float64(x))
value_text(::Printer, date::Dates.Date) = Dates.format(date, "YYYY-mm-dd")
value_text(::Printer, time::Dates.Time) = Dates.format(time, "HH:MM:SS.sss")
value_text(::Printer, moment::Dates.DateTime) = Dates.format(moment, "YYYY-mm-dd\\THH:MM:SS.sss\\Z")
value_text(p::Printer, items::AbstractVector) =
    string('[', join((value_text(p, representable(p, item)) for item in items), ", "), ']')
value_text(p::Printer, table::AbstractDict) =
    string('{', join((string(key_text(key), " = ", value_text(p, value)) for (key, value) in entries(p, table)), ", "),
           '}')

is_table(p::Printer, value) = value isa AbstractDict && !(value in p.inline_tables)
is_table_array(p::Printer, value) = value isa AbstractVector && !isempty(value) && all(item -> is_table(p, item), value)
has_header(p::Printer, value) = is_table(p, value) || is_table_array(p, value)

# Prints the plain entries of `table`, then its tables. `is_first` says that nothing needs a blank line after it yet.
function print_table(p::Printer, table::AbstractDict, path::Vector{String}, depth::Int, is_first::Bool)
    listed = entries(p, table)
    for (key, value) in listed
        has_header(p, value) && continue
        println(p.io, " "^(4 * max(depth - 1, 0)), key_text(key), " = ", value_text(p, value))
        is_first = false
    end
    for (key, value) in listed
        has_header(p, value) || continue
        inner = [path; key_text(key)]
        if is_table(p, value) && !isempty(value) && all(entry -> has_header(p, entry.second), entries(p, value))
            print_table(p, value, inner, depth, is_first)
        else
            is_first || println(p.io)
            for item in (is_table(p, value) ? (value,) : value)
                println(p.io, " "^(4 * depth), item === value ? "[" : "[[", join(inner, '.'),
                        item === value ? "]" : "]]")
                print_table(p, item, inner, depth + 1, false)
            end
        end
        is_first = false
    end
end

"`TOML.print([convert,] [io,] table; sorted = false, by = identity, inline_tables)` writes a dictionary as TOML."
function print(convert::Union{Function,Nothing}, io::IO, table::AbstractDict; sorted::Bool = false, by = identity,
               inline_tables = IdSet{Any}())
    return print_table(Printer(io, convert, sorted, by, inline_tables), table, String[], 0, true)
end
print(convert::Function, table::AbstractDict; options...) = print(convert, stdout, table; options...)
print(io::IO, table::AbstractDict; options...) = print(nothing, io, table; options...)
print(table::AbstractDict; options...) = print(nothing, stdout, table; options...)

end
