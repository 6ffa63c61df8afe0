# The names under which packages ask for the digits of a float.

baremodule Ryu

using ..Base
using ..Base: MachineFloat, float_string, format_float

neededdigits(::Type{Float64}) = 309 + 17
neededdigits(::Type{Float32}) = 39 + 9 + 2
neededdigits(::Type{Float16}) = 9 + 5 + 9

function restyled(text::String, plus::Bool, space::Bool, exponent::UInt8, point::UInt8)
    (plus || space || exponent != UInt8('e') || point != UInt8('.')) || return text
    sign = startswith(text, '-') ? "" : plus ? "+" : space ? " " : ""
    return sign * replace(text, 'e' => Char(exponent), '.' => Char(point))
end

# `hash` keeps a point that no digit, or only a zero, follows.
function writeshortest(x::MachineFloat, plus::Bool = false, space::Bool = false, hash::Bool = true,
                       precision::Integer = -1,
                       exponent::UInt8 = UInt8('e'), pads_exponent::Bool = false, point::UInt8 = UInt8('.'),
                       typed::Bool = false, compact::Bool = false)
    text = float_string(precision > 0 && isfinite(x) ? round(x; sigdigits = precision) : x, compact)
    hash || (text = replace(text, r"\.0(?=e|$)" => ""))
    padded(part) = (part[2] == '-' ? "e-" : "e+") * lpad(lstrip(part, ['e', '-']), 2, '0')
    pads_exponent && (text = replace(text, r"e-?\d+" => padded))
    text = restyled(text, plus, space, exponent, point)
    typed && x isa Float32 && isfinite(x) && !(Char(exponent) in text) && return text * "f0"
    return typed && x isa Float16 && isfinite(x) ? "Float16($text)" : text
end

function with_precision(x::MachineFloat, conversion::Char, precision::Integer, hash::Bool, trims_zeros::Bool)
    isfinite(x) || return string(x)
    text = format_float(x, conversion, Int(precision))
    trims_zeros && '.' in text && (text = replace(text, r"\.?0*(?=e|$)" => ""; count = 1))
    return hash && !('.' in text) ? replace(text, r"(?=e|$)" => "."; count = 1) : text
end

writefixed(x::MachineFloat, precision::Integer, plus::Bool = false, space::Bool = false, hash::Bool = false,
           point::UInt8 = UInt8('.'), trims_zeros::Bool = false) =
    restyled(with_precision(x, 'f', precision, hash, trims_zeros), plus, space, UInt8('e'), point)

writeexp(x::MachineFloat, precision::Integer, plus::Bool = false, space::Bool = false, hash::Bool = false,
         exponent::UInt8 = UInt8('e'), point::UInt8 = UInt8('.'), trims_zeros::Bool = false) =
    restyled(with_precision(x, 'e', precision, hash, trims_zeros), plus, space, exponent, point)

# These write into `bytes` from index `position` on, and return the index after the text.
for f in (:writeshortest, :writefixed, :writeexp)
    @eval function $f(bytes::AbstractVector{UInt8}, position::Int, x::MachineFloat, options...)
        text = $f(x, options...)
        copyto!(bytes, position, codeunits(text))
        return position + ncodeunits(text)
    end
end

end
