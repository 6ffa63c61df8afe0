# Arbitrary precision: `BigInt` on GMP and `BigFloat` on MPFR. Each library is opened by the first call into it.

export BigInt, BigFloat, setprecision

"`Base.GMP` implements `BigInt`."
baremodule GMP
using ..Base
Base.include_library_file(GMP, "bigint.jl")
Base.include_library_file(GMP, "bigint_arithmetic.jl")
Base.include_library_file(GMP, "bigint_in_place.jl")
end
import .GMP: BigInt

"`Base.MPFR` implements `BigFloat`."
baremodule MPFR
using ..Base
Base.include_library_file(MPFR, "bigfloat.jl")
Base.include_library_file(MPFR, "bigfloat_math.jl")
end
import .MPFR: BigFloat, setprecision

"`big\"...\"` is a `BigInt` or a `BigFloat` with that text."
macro big_str(text::String)
    digits = filter(!=('_'), text)
    is_misplaced = startswith(text, '_') || endswith(text, '_') || occursin("_.", text) || occursin("._", text)
    value = is_misplaced ? nothing : @something(tryparse(BigInt, digits), Some(tryparse(BigFloat, digits)))
    return value === nothing ?
        :(throw(ArgumentError($(string("invalid number format ", text, " for BigInt or BigFloat"))))) : value
end
