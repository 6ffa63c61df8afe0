# Arithmetic and elementary functions of `BigFloat`. Results have the current precision and rounding mode.

import Base: +, -, *, /, ^, abs, acos, acosh, asin, asinh, atan, atanh, cbrt, cos, cosh, cot, coth, csc, csch, eps, exp,
    exp10, exp2, expm1, exponent, factorial, floatmax, floatmin, fma, frexp, hypot_of_magnitudes, ldexp, log, log10,
    log1p, log2, maxintfloat, muladd, nextfloat, precise_value, rem, rem2pi, sec, sech, sin, sinh, sqrt, tan, tanh,
    typemax, typemin

# Defines `f` of arguments of the given types, each a pair of a Julia and a C type, as MPFR's function `name`.
function define_function(f::Symbol, name::Symbol, types::Pair...)
    names = (:x, :y, :w)[1:length(types)]
    parameters = map((argument, type) -> :($argument::$(type.first)), names, types)
    @eval function $f($(parameters...))
        z = BigFloat()
        ccall(($(mpfr_name(name)), libmpfr), Cint, (Mpfr, $(map(last, types)...), Cint), z, $(names...), current_mode())
        return z
    end
end

const BIG_ARGUMENT = BigFloat => Mpfr

for (f, name) in ((:+, :add), (:-, :sub), (:*, :mul), (:/, :div), (:^, :pow), (:rem, :fmod), (:atan, :atan2),
                  (:hypot_of_magnitudes, :hypot), (:nearest_remainder, :remainder))
    define_function(f, name, BIG_ARGUMENT, BIG_ARGUMENT)
end
for (f, name) in ((:+, :add), (:-, :sub), (:*, :mul), (:/, :div))
    define_function(f, Symbol(name, :_si), BIG_ARGUMENT, ClongMax => Clong)
    define_function(f, Symbol(name, :_z), BIG_ARGUMENT, BigInt => Mpz)
end
for f in (:abs, :cbrt, :exp, :exp2, :exp10, :expm1, :atan, :sinh, :cosh, :tanh, :asinh, :sech, :csch, :coth)
    define_function(f, f, BIG_ARGUMENT)
end
define_function(:-, :neg, BIG_ARGUMENT)
define_function(:fma, :fma, BIG_ARGUMENT, BIG_ARGUMENT, BIG_ARGUMENT)
define_function(:integer_power, :pow_z, BIG_ARGUMENT, BigInt => Mpz)
define_function(:scaled, :mul_2si, BIG_ARGUMENT, Clong => Clong)

for f in (:sqrt, :sin, :cos, :tan, :sec, :csc, :cot, :asin, :acos, :acosh, :atanh, :log, :log2, :log10, :log1p)
    unchecked = Symbol(:unchecked_, f)
    define_function(unchecked, f, BIG_ARGUMENT)
    @eval $f(x::BigFloat) = checked_result($(QuoteNode(f)), x, $unchecked(x))
end

function checked_result(f::Symbol, x::BigFloat, result::BigFloat)
    isnan(result) && !isnan(x) || return result
    startswith(String(f), "log") || throw_domain_error(x, "NaN result for non-NaN input.")
    throw_domain_error(x, f, " was called with ", f === :log1p ? "a real argument < -1" : "a negative real argument",
                       " but will only return a complex result if called with a complex argument. Try ", f,
                       "(complex(x)).")
end

for (constant, name) in ((:π, :const_pi), (:γ, :const_euler), (:catalan, :const_catalan))
    define_function(name, name)
    @eval precise_value(::Irrational{$(QuoteNode(constant))}) = $name()
end
precise_value(::Irrational{:ℯ}) = exp(BigFloat(1))
precise_value(::Irrational{:φ}) = (sqrt(BigFloat(5)) + 1) / 2

+(n::Union{ClongMax,BigInt}, x::BigFloat) = x + n
*(n::Union{ClongMax,BigInt}, x::BigFloat) = x * n
/(x::BigInt, y::BigInt) = iszero(y) ? float(x) / float(y) : BigFloat(Base.checked_den(x, y))
^(x::BigFloat, n::Integer) = integer_power(x, big(n))
ldexp(x::BigFloat, n::Integer) = scaled(x, clamp(n, Clong))
rem(x::BigFloat, y::BigFloat, ::RoundingMode{:Nearest}) = nearest_remainder(x, y)

function rem2pi(x::BigFloat, mode::RoundingMode)
    extra = isfinite(x) && !iszero(x) ? max(exponent(x), 0) : 0
    return BigFloat(setprecision(() -> rem(x, 2 * BigFloat(π), mode), BigFloat, current_precision() + extra + 64))
end
rem2pi(n::BigInt, mode::RoundingMode) = rem2pi(BigFloat(n), mode)

function factorial(x::BigFloat)
    x >= 0 && isinteger(x) || throw_domain_error(x, "Must be a non-negative integer.")
    z = BigFloat()
    ccall((:mpfr_fac_ui, libmpfr), Cint, (Mpfr, Culong, Cint), z, x, current_mode())
    return z
end

for mode in MODES
    @eval function round(x::BigFloat, ::$(typeof(mode)))
        z = BigFloat(; precision = x.prec)
        ccall((:mpfr_rint, libmpfr), Cint, (Mpfr, Mpfr, Cint), z, x, $(convert(MPFRRoundingMode, mode)))
        return z
    end
end

exponent(x::BigFloat) =
    isfinite(x) && !iszero(x) ? x.exp - 1 : throw_domain_error(x, "`x` must be non-zero and finite.")

function nextfloat(x::BigFloat, steps::Integer)
    z = copy(x)
    for _ in 1:abs(steps)
        steps > 0 ? ccall((:mpfr_nextabove, libmpfr), Cvoid, (Mpfr,), z) :
            ccall((:mpfr_nextbelow, libmpfr), Cvoid, (Mpfr,), z)
    end
    return z
end

typemax(::Type{BigFloat}) = BigFloat(Inf)
typemin(::Type{BigFloat}) = BigFloat(-Inf)
floatmin(::Type{BigFloat}) = nextfloat(BigFloat(0))
floatmax(::Type{BigFloat}) = prevfloat(BigFloat(Inf))
maxintfloat(x::Union{BigFloat,Type{BigFloat}}) = ldexp(BigFloat(1), precision(x))
eps(::Type{BigFloat}) = ldexp(BigFloat(1), 1 - current_precision())
eps(x::BigFloat) = !isfinite(x) ? BigFloat(NaN) : iszero(x) ? nextfloat(abs(x)) : ldexp(BigFloat(1), x.exp - x.prec)
