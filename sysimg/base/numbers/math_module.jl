# `Base.Math`, the name under which some packages look for the elementary functions.

baremodule Math

using ..Base
using ..Base: IEEEFloat, exponent_bias, exponent_bits, exponent_max, exponent_raw_max, significand_bits, uinttype

"`@horner(x, coefficients...)` is `evalpoly(x, (coefficients...,))`."
macro horner(x, coefficients...)
    return Expr(:call, evalpoly, esc(x), esc(Expr(:tuple, coefficients...)))
end

end
