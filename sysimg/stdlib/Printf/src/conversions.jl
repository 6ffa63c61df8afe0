# Writing one value as a conversion asks.

function write_fill(io::IO, byte::UInt8, count::Int)
    for _ in 1:count
        write(io, byte)
    end
end

# `prefix` is the sign and the base marker, which stand before any zeros that fill the width.
function write_field(io::IO, spec::Spec, prefix::String, body::AbstractString, may_fill_with_zeros::Bool)
    missing_width = spec.width == 0 ? 0 : spec.width - ncodeunits(prefix) - textwidth(body)
    zeros = may_fill_with_zeros && spec.zero && !spec.leftalign
    spec.leftalign || zeros || write_fill(io, 0x20, missing_width)
    write(io, prefix)
    zeros && write_fill(io, 0x30, missing_width)
    write(io, body)
    spec.leftalign && write_fill(io, 0x20, missing_width)
    return nothing
end

sign_prefix(spec::Spec, negative::Bool) = negative ? "-" : spec.plus ? "+" : spec.space ? " " : ""

function write_conversion(io::IO, spec::Spec, x)
    c = lowercase(spec.conversion)
    if c == 's'
        write_text(io, spec, spec.hash && x isa Union{AbstractString,Symbol} ? repr(x) : string(x))
    elseif c == 'c'
        write_field(io, spec, "", string(Char(first(x))), false)
    elseif c == 'p'
        write_field(io, spec, "0x", string(UInt(x); base = 16, pad = 16), false)
    elseif c == 'n'
        x[] = position(io)
    elseif c in "diuox"
        write_integer(io, spec, x)
    else
        write_float(io, spec, tofloat(x))
    end
    return nothing
end

write_text(io::IO, spec::Spec, text::AbstractString) =
    write_field(io, spec, "", spec.precision < 0 ? text : rtruncate(text, spec.precision, ""), false)

function write_integer(io::IO, spec::Spec, n::Integer)
    c = spec.conversion
    base = c == 'x' || c == 'X' ? 16 : c == 'o' || c == 'O' ? 8 : 10
    digits = chopprefix(string(n isa Bool ? Int(n) : n; base, pad = max(spec.precision, 1)), "-")
    marker = !spec.hash || base == 10 ? "" : base == 8 ? "0" : c == 'X' ? "0X" : "0x"
    write_field(io, spec, sign_prefix(spec, n < 0) * marker, c == 'X' ? uppercase(digits) : digits, spec.precision < 0)
end

write_integer(io::IO, spec::Spec, x::Rational) = write_integer(io, spec, Integer(x))
write_integer(io::IO, spec::Spec, c::AbstractChar) = write_integer(io, spec, Int(c))
write_integer(io::IO, spec::Spec, x) =
    write_float(io, Spec('f', spec.leftalign, spec.plus, spec.space, spec.zero, spec.hash, spec.width, 0), tofloat(x))

# Other number types extend this to choose the floating-point type through which they are printed.
tofloat(x) = Float64(x)
tofloat(x::Union{Base.MachineFloat,BigFloat}) = x
tofloat(x::BigInt) = BigFloat(x; precision = max(precision(BigFloat), ndigits(x; base = 2)))

format_float(x::Base.MachineFloat, conversion::Char, precision::Int) = Base.format_float(x, conversion, precision)

function format_float(x::BigFloat, conversion::Char, precision::Int)
    layout = precision < 0 ? "%R$conversion" : "%.$(precision)R$conversion"
    write_into(bytes) = ccall((:mpfr_snprintf, "libmpfr.so.6"), Cint, (Ptr{UInt8}, Csize_t, Cstring, Ref{BigFloat}...),
                              bytes, length(bytes), layout, x)
    bytes = Vector{UInt8}(undef, write_into(UInt8[]) + 1)
    return String(chopprefix(String(resize!(bytes, write_into(bytes))), "0x"))
end

# With `#`, `%g` keeps its trailing zeros.
function general_with_zeros(x::AbstractFloat, digits::Int)
    scientific = format_float(x, 'e', digits - 1)
    exponent = parse(Int, SubString(scientific, findlast('e', scientific) + 1))
    return -4 <= exponent < digits ? format_float(x, 'f', digits - 1 - exponent) : scientific
end

function float_digits(spec::Spec, magnitude::AbstractFloat)
    c = lowercase(spec.conversion)
    precision = spec.precision >= 0 || c == 'a' ? spec.precision : 6
    text = c == 'g' && spec.hash ? general_with_zeros(magnitude, max(precision, 1)) :
        format_float(magnitude, c, precision)
    if spec.hash && !('.' in text)
        cut = something(findfirst(c == 'a' ? 'p' : 'e', text), ncodeunits(text) + 1)
        text = string(SubString(text, 1, cut - 1), '.', SubString(text, cut))
    end
    return isuppercase(spec.conversion) ? uppercase(text) : text
end

function write_float(io::IO, spec::Spec, x::AbstractFloat)
    sign = sign_prefix(spec, signbit(x) && !isnan(x))
    isfinite(x) || return write_field(io, spec, sign, isnan(x) ? "NaN" : "Inf", false)
    marker = spec.conversion == 'a' ? "0x" : spec.conversion == 'A' ? "0X" : ""
    write_field(io, spec, isempty(marker) ? sign : sign * marker, float_digits(spec, abs(x)), true)
end
