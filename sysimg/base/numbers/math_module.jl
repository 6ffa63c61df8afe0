# `Base.Math`, the name under which some packages look for the elementary functions.

baremodule Math

using ..Base

"`@horner(x, coefficients...)` is `evalpoly(x, (coefficients...,))`."
macro horner(x, coefficients...)
    return Expr(:call, evalpoly, esc(x), esc(Expr(:tuple, coefficients...)))
end

end
