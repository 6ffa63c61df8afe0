# What the operators mean for types that define only a few of them, and for more than two arguments.

export !=, ≠, isequal, isless, isunordered, cmp, minmax, nand, ⊼, nor, ⊽, ^, /, \, adjoint, var"'", widen, hash

"`x != y`, or `x ≠ y`, is `!(x == y)`."
!=(x, y) = !(x == y)
!=(x::Int, y::Int) = not_int(x === y)
const ≠ = !=

"`isequal(x, y)` is the equality of dictionary keys: like `==`, but `NaN` equals itself and `-0.0` differs from `0.0`."
isequal(x, y) = (x == y)::Bool

"`isless(x, y)` is the total order that sorting uses."
isless

<(x, y) = isless(x, y)
<=(x, y) = (x < y) | (x == y)

"`isunordered(x)` says whether `<` cannot place `x`, as with `NaN` and `missing`."
isunordered(x) = false
isunordered(x::AbstractFloat) = isnan(x)
isunordered(::Missing) = true

# A descending order in which unordered values still come last.
isgreater(x, y) = isunordered(x) || isunordered(y) ? isless(x, y) : isless(y, x)

"`cmp(x, y)` is -1, 0 or 1 as `x` sorts before, with or after `y`."
cmp(x, y) = isless(x, y) ? -1 : ifelse(isless(y, x), 1, 0)
cmp(less, x, y) = less(x, y) ? -1 : ifelse(less(y, x), 1, 0)

min(x, y) = ifelse(isless(y, x), y, x)
max(x, y) = ifelse(isless(y, x), x, y)
"`minmax(x, y)` is `(min(x, y), max(x, y))`."
minmax(x, y) = isless(y, x) ? (y, x) : (x, y)
min(x) = x
max(x) = x

# Folds `op` over its other arguments from the left. Short calls unroll, and long ones loop.
afoldl(op, a) = a
afoldl(op, a, b) = (@inline; op(a, b))
afoldl(op, a, b, c) = (@inline; op(op(a, b), c))
afoldl(op, a, b, c, d) = (@inline; op(op(op(a, b), c), d))
@inline function afoldl(op, a, b, c, d, e, others...)
    result = op(op(op(op(a, b), c), d), e)
    nfields(others) <= 28 && return afoldl(op, result, others...)
    for i in 1:nfields(others)
        result = op(result, getfield(others, i))
    end
    return result
end

for op in (:+, :*, :&, :|, :xor, :min, :max)
    @eval $op(a, b, c) = (@inline; $op($op(a, b), c))
    @eval $op(a, b, c, d, others...) = (@inline; afoldl($op, $op($op($op(a, b), c), d), others...))
end

"`nand(x, y)`, or `x ⊼ y`, is `~(x & y)`."
nand(values...) = ~(&)(values...)
"`nor(x, y)`, or `x ⊽ y`, is `~(x | y)`."
nor(values...) = ~(|)(values...)
const ⊼ = nand
const ⊽ = nor

"`x / y` divides; for integers the result is a float."
function / end

"`x ^ y` raises `x` to the power `y`, or repeats a string."
function ^ end

# `x^2` lowers to `literal_pow(^, x, Val(2))`, so that a type can treat literal exponents specially.
literal_pow(f, x, ::Val{p}) where {p} = (@inline; f(x, p))

"`adjoint(x)`, or `x'`, is the conjugate transpose."
function adjoint end
const var"'" = adjoint

"`x \\ y` divides `y` by `x` from the left."
\(x, y) = adjoint(adjoint(y) / adjoint(x))

"`widen(x)` converts a number, or a number type, to one with more room."
widen(x::T) where {T} = convert(widen(T), x)
widen(type::Type) = throw(MethodError(widen, (type,)))

"`hash(x[, h::UInt])` is a code, mixed with `h`, that is the same for values that are `isequal`."
hash(x) = hash(x, 0x0000000000000000)
