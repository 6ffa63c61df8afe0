# Reading TOML 1.0, the format of project files and manifests.

baremodule TOML

using ..Base

struct ParserError <: Exception
    problem::String
    file::Union{String,Nothing}
    line::Int
    column::Int
    source_line::String
end

Base.showerror(io::IO, e::ParserError) =
    print(io, "TOML Parser error:\n", something(e.file, "none"), ':', e.line, ':', e.column, " error: ", e.problem,
          "\n  ",
          e.source_line, "\n  ", " "^(e.column - 1), '^')

const Table = Dict{String,Any}

# How a table or an array came to be, which decides what may add to it later.
@enum Origin IMPLIED HEADER DOTTED INLINE TABLE_ARRAY

mutable struct Parser
    const text::String
    const file::Union{String,Nothing}
    # Takes `(year, month, day)` and `(hour, minute, second, millisecond)`, either of which may be `nothing`.
    const make_time::Any
    const origins::IdDict{Any,Origin}
    position::Int
end

"`parse(text; file, make_time)` gives the dictionary that a TOML document describes, or throws a `ParserError`."
function parse(text::String; file::Union{String,Nothing} = nothing, make_time = tuple)
    p = Parser(text, file, make_time, IdDict{Any,Origin}(), startswith(text, '\ufeff') ? 4 : 1)
    root = table = Table()
    while (skip_blank_lines!(p); !at_end(p))
        current(p) == '[' ? (table = read_header!(p, root)) : read_entry!(p, table)
        skip_spaces!(p)
        at_end(p) || current(p) in "#\n\r" || fail(p, "expected a new line")
    end
    return root
end

@noinline function fail(p::Parser, problem::String)
    before = SubString(p.text, 1, prevind(p.text, min(p.position, ncodeunits(p.text) + 1)))
    start = something(findlast('\n', before), 0) + 1
    line = first(eachsplit(SubString(p.text, start), '\n'))
    isspace(current(p)) && !isascii(current(p)) &&
        (problem *= ", found the space U+" * uppercase(string(UInt32(current(p)); base = 16, pad = 4)))
    throw(ParserError(problem, p.file, count('\n', before) + 1, length(SubString(before, start)) + 1,
                      rstrip(line, '\r')))
end

at_end(p::Parser) = p.position > ncodeunits(p.text)
current(p::Parser) = at_end(p) ? '\0' : p.text[p.position]
advance!(p::Parser) = (c = current(p); p.position += ncodeunits(c); c)
looking_at(p::Parser, text::String) = !at_end(p) && startswith(SubString(p.text, p.position), text)
accept!(p::Parser, text::String) = looking_at(p, text) && (p.position += ncodeunits(text); true)
expect!(p::Parser, text::String) = accept!(p, text) || fail(p, "expected `$text`")

function take_while!(f, p::Parser)
    start = p.position
    while !at_end(p) && f(current(p))
        advance!(p)
    end
    return p.text[start:prevind(p.text, p.position)]
end

skip_spaces!(p::Parser) = take_while!(c -> c == ' ' || c == '\t', p)

function skip_blank_lines!(p::Parser)
    while (take_while!(in(" \t\r\n"), p); current(p) == '#')
        take_while!(!in("\r\n"), p)
    end
end

is_bare_key_char(c::Char) = isascii(c) && (isletter(c) || isdigit(c) || c == '_' || c == '-')

function read_key!(p::Parser)
    parts = String[]
    while true
        skip_spaces!(p)
        current(p) in "\"'" || is_bare_key_char(current(p)) || fail(p, "expected a key")
        push!(parts, current(p) in "\"'" ? read_string!(p) : take_while!(is_bare_key_char, p))
        skip_spaces!(p)
        accept!(p, ".") || return parts
    end
end

noting(p::Parser, container, origin::Origin) = (p.origins[container] = origin; container)

# The table at `path` below `table`. Those that are missing are made, with the given origin.
function descend!(p::Parser, table::Table, path, origin::Origin)
    for key in path
        child = get!(() -> noting(p, Table(), origin), table, key)
        found = get(p.origins, child, INLINE)
        found == INLINE && fail(p, "key `$key` already has a value that cannot be extended")
        origin == DOTTED && found in (HEADER, TABLE_ARRAY) && fail(p, "table `$key` is already defined")
        table = (found == TABLE_ARRAY ? last(child) : child)::Table
    end
    return table
end

function read_header!(p::Parser, root::Table)
    is_array = accept!(p, "[[") || !accept!(p, "[")
    path = read_key!(p)
    expect!(p, is_array ? "]]" : "]")
    parent, key = descend!(p, root, path[1:end-1], IMPLIED), path[end]
    child = get!(() -> is_array ? noting(p, Any[], TABLE_ARRAY) : noting(p, Table(), IMPLIED), parent, key)
    get(p.origins, child, INLINE) == (is_array ? TABLE_ARRAY : IMPLIED) || fail(p, "key `$key` is already defined")
    return is_array ? last(push!(child, noting(p, Table(), HEADER))) : noting(p, child, HEADER)
end

function read_entry!(p::Parser, table::Table)
    path = read_key!(p)
    parent = descend!(p, table, path[1:end-1], DOTTED)
    haskey(parent, path[end]) && fail(p, "key `$(path[end])` already has a value")
    expect!(p, "=")
    skip_spaces!(p)
    parent[path[end]] = read_value!(p)
    return nothing
end

function read_value!(p::Parser)
    current(p) in "\"'" && return read_string!(p)
    accept!(p, "[") && return read_array!(p)
    accept!(p, "{") && return read_inline_table!(p)
    accept!(p, "true") && return true
    accept!(p, "false") && return false
    start = p.position
    is_scalar_char(c) = is_bare_key_char(c) || c in "+.:"
    word = take_while!(is_scalar_char, p)
    # A space may stand between a date and its time.
    is_date = length(word) >= 10 && word[5] == '-' == word[8]
    is_date && length(word) == 10 && current(p) == ' ' && p.position < ncodeunits(p.text) &&
        isdigit(p.text[p.position+1]) &&
        (advance!(p); word *= "T" * take_while!(is_scalar_char, p))
    value = is_date || ':' in word ? time_value(p, word) : number_value(word)
    value === nothing || return value
    p.position = start
    fail(p, isempty(word) ? "expected a value" : "`$word` is not a valid value")
end

function read_array!(p::Parser)
    items = Any[]
    while (skip_blank_lines!(p); !accept!(p, "]"))
        push!(items, read_value!(p))
        skip_blank_lines!(p)
        accept!(p, ",") || looking_at(p, "]") || fail(p, "expected `,` or `]`")
    end
    is_uniform = !isempty(items) && items[1] isa Union{String,Bool,Int,UInt,Float64} && allequal(typeof, items)
    return is_uniform ? convert(Vector{typeof(items[1])}, items) : items
end

function read_inline_table!(p::Parser)
    table = Table()
    skip_spaces!(p)
    accept!(p, "}") && return table
    while (read_entry!(p, table); skip_spaces!(p); !accept!(p, "}"))
        accept!(p, ",") || fail(p, "expected `,` or `}`")
    end
    return table
end

const ESCAPES =
    Dict('b' => '\b', 't' => '\t', 'n' => '\n', 'f' => '\f', 'r' => '\r', 'e' => '\e', '"' => '"', '\\' => '\\')

function read_string!(p::Parser)
    mark = string(current(p))
    is_multiline = accept!(p, mark^3) || !accept!(p, mark)
    is_multiline && (accept!(p, "\n") || accept!(p, "\r\n"))
    out = IOBuffer()
    # Up to two quotes just before the closing three belong to the text.
    while !(is_multiline ? !looking_at(p, mark^4) && accept!(p, mark^3) : accept!(p, mark))
        (at_end(p) || (!is_multiline && current(p) == '\n')) && fail(p, "the string is not closed")
        c = advance!(p)
        c == '\\' && mark == "\"" ? read_escape!(p, out, is_multiline) : print(out, c)
    end
    return String(take!(out))
end

function read_escape!(p::Parser, out::IO, is_multiline::Bool)
    is_multiline && current(p) in " \t\r\n" && return take_while!(in(" \t\r\n"), p)
    c = advance!(p)
    haskey(ESCAPES, c) && return print(out, ESCAPES[c])
    code = c in "uU" ? tryparse(UInt32, join(advance!(p) for _ in 1:(c == 'u' ? 4 : 8)); base = 16) : nothing
    code !== nothing && isvalid(Char, code) || fail(p, "invalid escape sequence")
    return print(out, Char(code))
end

# Whether `word` is digits with single underscores between them.
is_digit_run(word::AbstractString, is_digit = isdigit) =
    all(part -> !isempty(part) && all(is_digit, part), eachsplit(word, '_'))

function integer_value(types::Tuple, digits::AbstractString, base::Int)
    value = tryparse(types[1], replace(digits, "_" => ""); base)
    return value !== nothing || length(types) == 1 ? value : integer_value(Base.tail(types), digits, base)
end

unsigned_part(word::AbstractString) = startswith(word, ('+', '-')) ? word[2:end] : word

function number_value(word::String)
    for (prefix, base) in ("0x" => 16, "0o" => 8, "0b" => 2)
        startswith(word, prefix) || continue
        return is_digit_run(word[3:end], isxdigit) ? integer_value((UInt64, UInt128, BigInt), word[3:end], base) :
            nothing
    end
    magnitude = unsigned_part(word)
    magnitude == "inf" && return word[1] == '-' ? -Inf : Inf
    magnitude == "nan" && return NaN
    mantissa, exponent... = split(magnitude, ('e', 'E'); limit = 2)
    whole, fraction... = split(mantissa, '.'; limit = 2)
    is_digit_run(whole) && (whole == "0" || whole[1] != '0') || return nothing
    all(is_digit_run, fraction) && all(is_digit_run ∘ unsigned_part, exponent) || return nothing
    isempty(fraction) && isempty(exponent) && return integer_value((Int64, Int128, BigInt), word, 10)
    return tryparse(Float64, replace(word, "_" => ""))
end

# The numbers of `text`, if they have the given numbers of digits and `separator` between them.
function fixed_fields(text::AbstractString, separator::Char, widths::NTuple{3,Int})
    parts = split(text, separator)
    length(parts) == 3 && all(i -> length(parts[i]) == widths[i] && all(isdigit, parts[i]), 1:3) || return nothing
    return ntuple(i -> Base.parse(Int, parts[i]), 3)
end

function time_value(p::Parser, word::String)
    date = time = nothing
    if length(word) >= 10 && word[5] == '-'
        date = @something fixed_fields(word[1:10], '-', (4, 2, 2)) return nothing
        1 <= date[2] <= 12 && 1 <= date[3] <= 31 && (length(word) == 10 || word[11] in "Tt") || return nothing
        word = rstrip(word[min(12, end + 1):end], ('Z', 'z'))
    end
    if !isempty(word)
        any(in("+-"), word) && fail(p, "times with an offset are not supported")
        clock, fraction... = split(word, '.'; limit = 2)
        fields = @something fixed_fields(clock, ':', (2, 2, 2)) return nothing
        all(map(<, fields, (24, 60, 60))) && all(part -> !isempty(part) && all(isdigit, part), fraction) ||
            return nothing
        time = (fields..., isempty(fraction) ? 0 : Base.parse(Int, rpad(fraction[1], 3, '0')[1:3]))
    end
    return p.make_time(date, time)
end

end
