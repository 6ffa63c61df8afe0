# Reading numbers from text. Each reader takes a flag that chooses between throwing and returning `nothing`, so that
# `tryparse` builds no message.

export parse, tryparse

@noinline function reject_integer(problem::Symbol, s::AbstractString, base::Int, c::Char)
    problem === :overflow && throw(OverflowError("overflow parsing $(repr(s))"))
    throw(ArgumentError(problem === :empty ? "input string is empty or only contains whitespace" :
                        problem === :premature ? "premature end of integer: $(repr(s))" :
                        problem === :trailing ? "extra characters after whitespace in $(repr(s))" :
                        "invalid base $base digit $(repr(c)) in $(repr(s))"))
end

function checked_base(base::Integer)
    2 <= base <= 62 || throw(ArgumentError("invalid base: base must be 2 ≤ base ≤ 62, got $base"))
    return Int(base)
end

@inline function skip_spaces(s::DenseString, i::Int)
    while (next = iterate(s, i)) !== nothing && isspace(next[1])
        i = next[2]
    end
    return i
end

# `value * base + digit`, and whether that overflows.
@inline function append_digit(value::T, base::Int, digit::Int) where {T<:MachineInteger}
    scaled, overflowed = mul_with_overflow(value, base % T)
    total, carried = add_with_overflow(scaled, digit % T)
    return total, overflowed | carried
end
append_digit(value::T, base::Int, digit::Int) where {T<:Integer} = (convert(T, value * base + digit), false)

# A `base` of 0 means ten, unless the digits have a prefix such as `0x`.
function read_integer(::Type{T}, s::DenseString, base::Int, raise::Bool) where {T<:Integer}
    units, negative = ncodeunits(s), false
    i = skip_spaces(s, 1)
    if i <= units && !(T <: Unsigned) && (unsafe_byte(s, i) == 0x2b || unsafe_byte(s, i) == 0x2d)
        negative = unsafe_byte(s, i) == 0x2d
        i = skip_spaces(s, i + 1)
    end
    i > units && return raise ? reject_integer(:empty, s, base, ' ') : nothing
    if base == 0
        prefix = i < units && unsafe_byte(s, i) == 0x30 ? ascii_char(unsafe_byte(s, i + 1)) : ' '
        base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10
        base == 10 || (i += 2)
        i > units && return raise ? reject_integer(:premature, s, base, ' ') : nothing
    end
    value, start = zero(T), i
    while i <= units
        digit = digit_value(ascii_char(unsafe_byte(s, i)), base)
        if digit >= base
            (i > start && isspace(s[i])) || return raise ? reject_integer(:digit, s, base, s[i]) : nothing
            skip_spaces(s, i) > units || return raise ? reject_integer(:trailing, s, base, ' ') : nothing
            break
        end
        value, overflowed = append_digit(value, base, negative ? -digit : digit)
        overflowed && return raise ? reject_integer(:overflow, s, base, ' ') : nothing
        i += 1
    end
    return value
end

function read_integer(::Type{Bool}, s::DenseString, base::Int, raise::Bool)
    word = strip(s)
    number = word == "true" ? 1 : word == "false" ? 0 : read_integer(UInt, word, base, false)
    (number == 0 || number == 1) && return number == 1
    raise || return nothing
    throw(ArgumentError(isempty(s) ? "input string is empty" : isempty(word) ? "input string only contains whitespace" :
                        "invalid Bool representation: $(repr(s))"))
end

"`parse(T, text; base)`: the number of type `T` that a string or a digit stands for; an error if there is none."
parse(::Type{T}, s::AbstractString; base::Union{Integer,Nothing} = nothing) where {T<:Integer} =
    read_integer(T, convert(DenseString, s), base === nothing ? 0 : checked_base(base), true)::T

"`tryparse(T, text; base)`: like `parse`, but `nothing` for text that is no number of type `T`."
tryparse(::Type{T}, s::AbstractString; base::Union{Integer,Nothing} = nothing) where {T<:Integer} =
    read_integer(T, convert(DenseString, s), base === nothing ? 0 : checked_base(base), false)

function parse(::Type{T}, c::AbstractChar; base::Integer = 10) where {T<:Integer}
    digit = digit_value(Char(c), checked_base(base))
    digit < 62 || throw(ArgumentError("invalid digit: $(repr(c))"))
    digit < base || throw(ArgumentError("invalid base $base digit $(repr(c))"))
    return convert(T, digit)
end

function tryparse(::Type{T}, c::AbstractChar; base::Integer = 10) where {T<:Integer}
    digit = digit_value(Char(c), checked_base(base))
    return digit < base ? convert(T, digit) : nothing
end

tryparse(::Type{T}, s::AbstractString) where {T<:MachineFloat} = tryparse_float(T, convert(DenseString, s))

function parse(::Type{T}, s::AbstractString; options...) where {T<:Real}
    value = tryparse(T, s; options...)
    value === nothing && throw(ArgumentError("cannot parse $(repr(s)) as $T"))
    return value
end

tryparse(::Type{Rational{T}}, s::AbstractString) where {T<:Integer} = read_rational(tryparse, T, s)
parse(::Type{Rational{T}}, s::AbstractString) where {T<:Integer} = read_rational(parse, T, s)

function read_rational(read_integer, ::Type{T}, s::AbstractString) where {T}
    parts = split(s, occursin("//", s) ? "//" : "/"; limit = 2)
    numerator, denominator = read_integer(T, parts[1]), length(parts) == 1 ? one(T) : read_integer(T, parts[2])
    return numerator === nothing || denominator === nothing ? nothing : Rational{T}(numerator, denominator)
end

# The index of the sign between the real and the imaginary part, or 0. A leading sign and an exponent's do not count.
function complex_separator(s::DenseString)
    for i in 2:ncodeunits(s)
        c, before = ascii_char(codeunit(s, i)), ascii_char(codeunit(s, i - 1))
        (c == '+' || c == '-') && before != 'e' && before != 'E' && return i
    end
    return 0
end

function read_complex(read_part::F, ::Type{T}, text::AbstractString, raise::Bool) where {F,T<:Real}
    s = strip(convert(DenseString, text))
    body = endswith(s, "im") ? chop(s; tail = 2) : endswith(s, ('i', 'j')) ? chop(s) : s
    has_unit, separator = ncodeunits(body) < ncodeunits(s), complex_separator(body)
    if separator == 0
        value = read_part(T, body)
        return value === nothing ? nothing : has_unit ? Complex{T}(zero(T), value) : Complex{T}(value, zero(T))
    end
    has_unit || return raise ? throw(ArgumentError("missing imaginary unit")) : nothing
    real = read_part(T, unit_slice(body, 1, separator))
    imaginary = read_part(T, chopsuffix(unit_slice(body, separator + 1, ncodeunits(body) + 1), "*"))
    (real === nothing || imaginary === nothing) && return nothing
    return Complex{T}(real, body[separator] == '-' ? -imaginary : imaginary)
end

parse(::Type{Complex{T}}, s::AbstractString) where {T<:Real} = read_complex(parse, T, s, true)::Complex{T}
tryparse(::Type{Complex{T}}, s::AbstractString) where {T<:Real} = read_complex(tryparse, T, s, false)
