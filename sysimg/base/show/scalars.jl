# Showing numbers, characters, strings and other values without parts.

show(io::IO, ::Nothing) = print(io, "nothing")
show(io::IO, ::Missing) = print(io, "missing")
show(io::IO, b::Bool) = print(io, type_is_known(io, Bool) ? (b ? "1" : "0") : (b ? "true" : "false"))
show(io::IO, n::Union{Int8,Int16,Int32,Int64,Int128}) = print(io, n)
show(io::IO, n::Union{UInt8,UInt16,UInt32,UInt64,UInt128}) = print(io, "0x", radix_string(n, 16, 2 * sizeof(n)))
show(io::IO, p::Ptr) = print(io, typeof(p), "(0x", radix_string(UInt(p), 16, 16), ')')
show(io::IO, fd::RawFD) = print(io, "RawFD(", bitcast(Cint, fd), ')')
show(io::IO, ::PlainText, ::UndefInitializer) = print(io, "UndefInitializer(): array initializer with undefined values")

show(io::IO, x::Float64) = print(io, x)

function show(io::IO, x::Float32)
    text, bare = float_string(x, is_compact(io)), is_compact(io) || type_is_known(io, Float32)
    print(io, 'e' in text ? replace(text, 'e' => 'f') : bare ? text : isfinite(x) ? text * "f0" : text * "32")
end

function show(io::IO, x::Float16)
    text, bare = float_string(x, is_compact(io)), is_compact(io) || type_is_known(io, Float16)
    print(io, bare ? text : isfinite(x) ? "Float16($text)" : text * "16")
end

function show(io::IO, q::Rational)
    show(io, numerator(q))
    isone(denominator(q)) && get(io, :typeinfo, Any) <: Rational && return
    print(io, "//")
    show(io, denominator(q))
end

function show(io::IO, z::Complex)
    z === im && return print(io, "im")
    z isa Complex{Bool} && return print(io, "Complex(", real(z), ',', imag(z), ')')
    imaginary = repr(imag(z); context = io)
    !(imag(z) isa Union{BitInteger,Rational}) && signbit(imag(z)) && !isnan(imag(z)) &&
        (imaginary = '-' * repr(-imag(z); context = io))
    sign = startswith(imaginary, '-') ? '-' : '+'
    show(io, real(z))
    print(io, is_compact(io) ? sign : " $sign ", chopprefix(imaginary, "-"))
    juxtaposes = imag(z) isa Integer || (imag(z) isa AbstractFloat && isfinite(imag(z)))
    print(io, juxtaposes ? "im" : "*im")
end

show(io::IO, ::Irrational{name}) where {name} = print(io, name)
function show(io::IO, ::PlainText, x::Irrational{name}) where {name}
    is_compact(io) ? print(io, name) : print(io, name, " = ", first(string(float(x)), 15), "...")
end

function show(io::IO, character::AbstractChar)
    c = Char(character)
    print(io, '\'')
    c == '\'' || c == '\\' ? print(io, '\\', c) : isprint(c) ? print(io, character) :
        print_escape(io, c, nothing, false)
    print(io, '\'')
end

function show(io::IO, ::PlainText, c::AbstractChar)
    show(io, c)
    is_compact(io) && return
    if ismalformed(c)
        print(io, ": Malformed UTF-8")
    else
        print(io, isoverlong(c) ? ": [overlong] " : ": ", isascii(c) ? "ASCII/" : "", "Unicode U+",
              uppercase(radix_string(decode_overlong(Char(c)), 16, 4)))
    end
    print(io, " (category ", category_abbrev(c), ": ", category_string(c), ')')
end

show(io::IO, s::AbstractString) = print_quoted(io, s)

# On a limited stream, a string that would fill more than seven lines (one, inside a container) loses its middle.
function show(io::IO, ::PlainText, s::AbstractString; limit::Union{Int,Nothing} = nothing)
    if limit === nothing
        is_limited(io) || return show(io, s)
        limit = max(20, displaysize(io)[2]) * (get(io, :typeinfo, nothing) === nothing ? 7 : 1)
    end
    unit = codeunit(s) === UInt8 ? "bytes" : "code units"
    room = max(limit - length(" ⋯ $(ncodeunits(s)) $unit ⋯ ") - 4, 0)
    length(s) <= limit - 2 && return show(io, s)
    head, tail = first(s, cld(room, 2)), last(s, fld(room, 2))
    show(io, head)
    printstyled(io, " ⋯ ", ncodeunits(s) - ncodeunits(head) - ncodeunits(tail), ' ', unit, " ⋯ "; color = :light_yellow,
                bold = true)
    show(io, tail)
end

function show(io::IO, x::Some)
    get(io, :typeinfo, Any) === typeof(x) && return show(io, x.value)
    print(io, "Some(")
    show(io, x.value)
    print(io, ')')
end
