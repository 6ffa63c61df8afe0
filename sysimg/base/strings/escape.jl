# Escape sequences: writing them, reading them, and the literal forms of strings and characters.

export escape_string, unescape_string, @raw_str

# The letters of the escapes for the characters from '\a' to '\r'.
const CONTROL_ESCAPE_LETTERS = "abtnvfr"

function print_byte_escapes(io::IO, c::Char)
    for k in 1:ncodeunits(c)
        print(io, "\\x", radix_string((char_bits(c) >> (32 - 8 * k)) % UInt8, 16, 2))
    end
end

# Writes the escape of a character that cannot stand for itself. `following` is the next character, if any: an escape
# takes its full length when that one could be mistaken for more of it.
function print_escape(io::IO, c::Char, following::Union{AbstractChar,Nothing}, full_hex::Bool)
    if c == '\0'
        print(io, following !== nothing && '0' <= following <= '7' ? "\\x00" : "\\0")
    elseif c == '\e'
        print(io, "\\e")
    elseif '\a' <= c <= '\r'
        print(io, '\\', CONTROL_ESCAPE_LETTERS[c - '\a' + 1])
    elseif isascii(c) || !has_code_point(c)
        print_byte_escapes(io, c)
    else
        full = full_hex || (following !== nothing && isxdigit(following))
        wide = codepoint(c) > 0xffff
        print(io, wide ? "\\U" : "\\u", radix_string(codepoint(c), 16, !full ? 2 : wide ? 8 : 4))
    end
end

"`escape_string([io,] s[, esc]; keep = (), ascii = false, fullhex = false)`: `s` with C-style escape sequences."
function escape_string(io::IO, s::AbstractString, esc = ""; keep = (), ascii::Bool = false, fullhex::Bool = false)
    next = iterate(s)
    while next !== nothing
        c = Char(next[1])
        next = iterate(s, next[2])
        if c in esc
            print(io, '\\', c)
        elseif c in keep
            print(io, c)
        elseif c == '\\'
            print(io, "\\\\")
        elseif isprint(c) && (!ascii || isascii(c))
            print(io, c)
        else
            print_escape(io, c, next === nothing ? nothing : next[1], fullhex)
        end
    end
end

function escape_string(s::AbstractString, esc = ('"',); keep = (), ascii::Bool = false, fullhex::Bool = false)
    out = IOBuffer(sizehint = ncodeunits(s))
    escape_string(out, s, esc; keep, ascii, fullhex)
    return takestring!(out)
end

function print_quoted(io::IO, s::AbstractString)
    print(io, '"')
    escape_string(io, s, ('"', '$'))
    print(io, '"')
end

# Reads at most `limit` digits from index `i`; returns their value and the index after them.
function read_escape_digits(s::DenseString, i::Int, base::Int, limit::Int)
    value, stop = 0, min(i + limit, ncodeunits(s) + 1)
    while i < stop && (digit = digit_value(ascii_char(codeunit(s, i)), base)) < base
        value = value * base + digit
        i += 1
    end
    return value, i
end

"`unescape_string([io,] s, keep = ())`: `s` with its escape sequences replaced by what they stand for."
function unescape_string(io::IO, text::AbstractString, keep = ())
    s, i = convert(DenseString, text), 1
    while i <= ncodeunits(s)
        c, i = iterate(s, i)::Tuple
        if c != '\\' || i > ncodeunits(s)
            print(io, c)
            continue
        end
        c, i = iterate(s, i)::Tuple
        if c in keep
            print(io, '\\', c)
        elseif c == 'x' || c == 'u' || c == 'U'
            value, stop = read_escape_digits(s, i, 16, c == 'x' ? 2 : c == 'u' ? 4 : 8)
            (stop == i || value > 0x10ffff) &&
                throw(ArgumentError("invalid $(c == 'x' ? "hex" : "unicode") (\\$c) escape sequence"))
            c == 'x' ? write(io, UInt8(value)) : print(io, Char(value))
            i = stop
        elseif '0' <= c <= '7'
            value, i = read_escape_digits(s, i - 1, 8, 3)
            value > 0xff && throw(ArgumentError("octal escape sequence out of range"))
            write(io, UInt8(value))
        elseif c in CONTROL_ESCAPE_LETTERS
            print(io, '\a' + (findfirst(c, CONTROL_ESCAPE_LETTERS)::Int - 1))
        elseif c == 'e'
            print(io, '\e')
        elseif c == '\\' || c == '"'
            print(io, c)
        else
            throw(ArgumentError("invalid escape sequence \\$c"))
        end
    end
end
unescape_string(s::AbstractString, keep = ()) = sprint(unescape_string, s, keep)

# Writes `s` so that a raw literal between `delimiter`s reads it back: only backslashes before one need doubling.
function escape_raw_string(io::IO, s::AbstractString, delimiter::Char = '"')
    backslashes = 0
    for c in s
        c == delimiter && print(io, repeat('\\', backslashes + 1))
        backslashes = c == '\\' ? backslashes + 1 : 0
        print(io, c)
    end
    print(io, repeat('\\', backslashes))
end
escape_raw_string(s::AbstractString, delimiter::Char = '"') = sprint(escape_raw_string, s, delimiter)

"`raw\"...\"`: a string literal without interpolation or escape sequences."
macro raw_str(text)
    return text
end

# The width of the leading blanks of `s`, and whether there is nothing else.
function indentation(s::AbstractString; tabwidth::Integer = 8)
    width = 0
    for c in s
        (c == ' ' || c == '\t') || return width, false
        width = c == ' ' ? width + 1 : (div(width, tabwidth) + 1) * tabwidth
    end
    return width, true
end

# Removes `indent` columns of blanks from each line, and expands the tabs.
function unindent(s::AbstractString, indent::Int; tabwidth::Integer = 8)
    indent == 0 && return s
    out = IOBuffer(sizehint = ncodeunits(s))
    for (number, line) in enumerate(eachsplit(s, '\n'))
        column = indentation(line; tabwidth)[1]
        print(out, number > 1 ? "\n" : "", repeat(' ', max(column - indent, 0)))
        for c in lstrip(line, (' ', '\t'))
            width = c == '\t' ? tabwidth - rem(column, tabwidth) : 1
            print(out, c == '\t' ? repeat(' ', width) : c)
            column += width
        end
    end
    return takestring!(out)
end
