# Roots, exponentials, logarithms and hyperbolic functions of real numbers, through the C library.

export sqrt, √, cbrt, ∛, fourthroot, ∜, exp, exp2, exp10, expm1, log, log2, log10, log1p, hypot, sinh, cosh, tanh,
    asinh, acosh, atanh, sech, csch, coth, asech, acsch, acoth

# Defines `libm_NAME` for each float type. Narrow types go through `Float64`, which rounds better than most of the
# library's own single-precision versions, except where `has_single` says that those are as good.
function define_libm_function(name::Symbol, has_single::Bool)
    f = Symbol(:libm_, name)
    @eval @assume_effects :foldable $f(x::Float64) = ccall(($(QuoteNode(name)), "libm.so.6"), Float64, (Float64,), x)
    @eval $f(x::Union{Float16,Float32}) = oftype(x, $f(Float64(x)))
    has_single || return nothing
    single = QuoteNode(Symbol(name, :f))
    @eval @assume_effects :foldable $f(x::Float32) = ccall(($single, "libm.so.6"), Float32, (Float32,), x)
    return nothing
end

for name in (:exp, :exp2, :log, :log2, :sin, :cos)
    define_libm_function(name, true)
end
for name in (:expm1, :log10, :log1p, :cbrt, :tan, :asin, :acos, :atan, :sinh, :cosh, :tanh, :asinh, :acosh, :atanh)
    define_libm_function(name, false)
end

# `float(x)` for a call of `f`, which has no method for `x` if that is a float already.
@inline function float_argument(f, x::Real)
    converted = float(x)
    typeof(converted) === typeof(x) && throw(MethodError(f, (x,)))
    return converted
end

for f in (:sqrt, :cbrt, :exp, :exp2, :exp10, :expm1, :log, :log2, :log10, :log1p, :sin, :cos, :tan, :asin, :acos, :atan,
          :sinh, :cosh, :tanh, :asinh, :acosh, :atanh)
    @eval $f(x::Real) = $f(float_argument($f, x))
end

@noinline throw_complex_domainerror(f::Symbol, x, reason::String = "a negative real argument") =
    throw_domain_error(x, f, " was called with ", reason, " but will only return a complex result if called with a ",
                       "complex argument. Try ", f, "(Complex(x)).")

"`sqrt(x)`, or `√x`, is the square root."
sqrt(x::IEEEFloat) = (@inline; x < zero(x) ? throw_complex_domainerror(:sqrt, x) : sqrt_llvm(x))
const √ = sqrt

"`cbrt(x)`, or `∛x`, is the real cube root."
function cbrt(x::Float64)
    1e-290 < abs(x) < 1e290 || return libm_cbrt(x)
    # A third of the exponent is within 6% of the root. Two of Halley's steps and one of Newton's, on the exact
    # residual, make that exact.
    root = copysign(reinterpret(Float64, reinterpret(UInt64, abs(x)) ÷ 0x03 + (UInt64(682) << 52)), x)
    for _ in 1:2
        cube = root * root * root
        root *= (cube + 2.0 * x) / (2.0 * cube + x)
    end
    square = root * root
    residual = fma(square, root, -x) + fma(root, root, -square) * root
    return root - residual / (3.0 * square)
end
cbrt(x::Union{Float16,Float32}) = libm_cbrt(x)
const ∛ = cbrt

"`fourthroot(x)`, or `∜x`, is the fourth root."
fourthroot(x::Number) = sqrt(sqrt(x))
const ∜ = fourthroot

"`exp(x)` is `ℯ^x`."
exp(x::IEEEFloat) = libm_exp(x)
"`exp2(x)` is `2^x`."
exp2(x::IEEEFloat) = libm_exp2(x)
"`exp10(x)` is `10^x`."
exp10(x::IEEEFloat) = oftype(x, libm_pow(10.0, Float64(x)))
"`expm1(x)` is `exp(x) - 1`, accurate also near zero."
expm1(x::IEEEFloat) = libm_expm1(x)

"`log(x)` is the natural logarithm; `log(base, x)` is the logarithm to that base."
log(x::IEEEFloat) = x < zero(x) ? throw_complex_domainerror(:log, x) : libm_log(x)
log(base::Number, x::Number) = log(promote(base, x)...)
log(base::T, x::T) where {T<:Number} = log(x) / log(base)
"`log2(x)` is the logarithm to base 2."
log2(x::IEEEFloat) = x < zero(x) ? throw_complex_domainerror(:log2, x) : libm_log2(x)
"`log10(x)` is the logarithm to base 10."
log10(x::IEEEFloat) = x < zero(x) ? throw_complex_domainerror(:log10, x) : libm_log10(x)
"`log1p(x)` is `log(1 + x)`, accurate also near zero."
log1p(x::IEEEFloat) = x < -one(x) ? throw_complex_domainerror(:log1p, x, "a real argument < -1") : libm_log1p(x)

"`hypot(x, y...)` is the square root of the sum of the squares, without needless overflow."
hypot(x::Number) = abs(float(x))
hypot(x::Number, others::Number...) = hypot_of_magnitudes(map(abs ∘ float, promote(x, others...))...)

@assume_effects :foldable function hypot_of_magnitudes(x::T, y::T) where {T<:IEEEFloat}
    return T(ccall((:hypot, "libm.so.6"), Float64, (Float64, Float64), x, y))
end

function hypot_of_magnitudes(magnitudes...)
    any(isinf, magnitudes) && return oftype(magnitudes[1], Inf)
    largest = max(magnitudes...)
    (iszero(largest) || isnan(largest)) && return largest
    squares = +(map(abs2, magnitudes)...)
    largest isa AbstractFloat && isfinite(squares) && squares > floatmin(squares) / eps(typeof(squares)) &&
        return sqrt(squares)
    return largest * sqrt(+(map(x -> abs2(x / largest), magnitudes)...))
end

"`sinh(x)` is the hyperbolic sine."
sinh(x::IEEEFloat) = libm_sinh(x)
"`cosh(x)` is the hyperbolic cosine."
cosh(x::IEEEFloat) = libm_cosh(x)
"`tanh(x)` is the hyperbolic tangent."
function tanh(x::IEEEFloat)
    size = abs(Float64(x))
    # Away from zero nothing cancels, and `exp` is much quicker than the `expm1` that the library goes through.
    return size >= 1.0 ? oftype(x, copysign(1.0 - 2.0 / (libm_exp(2.0 * size) + 1.0), x)) : libm_tanh(x)
end
"`asinh(x)` is the inverse of `sinh`."
asinh(x::IEEEFloat) = libm_asinh(x)
"`acosh(x)` is the inverse of `cosh`."
acosh(x::IEEEFloat) = x < one(x) ? throw_domain_error(x, "acosh(x) is only defined for x ≥ 1.") : libm_acosh(x)
"`atanh(x)` is the inverse of `tanh`."
atanh(x::IEEEFloat) = abs(x) > one(x) ? throw_domain_error(x, "atanh(x) is only defined for |x| ≤ 1.") : libm_atanh(x)
"`sech(x)` is `1 / cosh(x)`."
sech(x::Number) = inv(cosh(x))
"`csch(x)` is `1 / sinh(x)`."
csch(x::Number) = inv(sinh(x))
"`coth(x)` is `1 / tanh(x)`."
coth(x::Number) = inv(tanh(x))
"`asech(x)` is the inverse of `sech`."
asech(x::Number) = acosh(inv(x))
"`acsch(x)` is the inverse of `csch`."
acsch(x::Number) = asinh(inv(x))
"`acoth(x)` is the inverse of `coth`."
acoth(x::Number) = atanh(inv(x))
