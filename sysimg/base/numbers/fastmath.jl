# `@fastmath`: floating-point operations that the compiler may reorder, and that skip checks of their domain.

export @fastmath

baremodule FastMath

using ..Base
using ..Base: IEEEFloat, afoldl, isexpr
using Core.Intrinsics

export @fastmath

const FastFloat = Union{Float32,Float64}

# Each operator or function, and the name of its fast version.
const REPLACEMENTS = Pair{Symbol,Symbol}[]

for (op, name, intrinsic) in ((:+, :add, :add_float_fast), (:-, :sub, :sub_float_fast), (:*, :mul, :mul_float_fast),
                              (:/, :div, :div_float_fast), (:(==), :eq, :eq_float_fast), (:!=, :ne, :ne_float_fast),
                              (:<, :lt, :lt_float_fast), (:<=, :le, :le_float_fast))
    fast = Symbol(name, :_fast)
    push!(REPLACEMENTS, op => fast)
    @eval $fast(arguments...) = $op(arguments...)
    @eval $fast(x::T, y::T) where {T<:FastFloat} = $intrinsic(x, y)
end
add_fast(x::T, y::T, z::T, others::T...) where {T<:FastFloat} = afoldl(add_fast, x, y, z, others...)
mul_fast(x::T, y::T, z::T, others::T...) where {T<:FastFloat} = afoldl(mul_fast, x, y, z, others...)
sub_fast(x::FastFloat) = neg_float_fast(x)
gt_fast(x, y) = lt_fast(y, x)
ge_fast(x, y) = le_fast(y, x)
pow_fast(x, y) = x^y
pow_fast(x, n::Val) = Base.literal_pow(^, x, n)
append!(REPLACEMENTS, (:> => :gt_fast, :>= => :ge_fast, :^ => :pow_fast))

const VECTORIZED = (:exp, :exp2, :exp10, :expm1, :log, :log2, :log10, :log1p, :cbrt, :sin, :cos, :tan, :asin, :acos,
                    :atan, :sinh, :cosh, :tanh, :asinh, :acosh, :atanh)

for f in (:sqrt, :min, :max, :abs, :abs2, :inv, :isnan, :isinf, :isfinite, :hypot, VECTORIZED...)
    fast = Symbol(f, :_fast)
    push!(REPLACEMENTS, f => fast)
    @eval $fast(arguments...) = $f(arguments...)
end

# These are libm's functions. Naming libmvec lets a loop call its versions of them for vectors.
for (T, suffix) in ((Float64, Symbol("")), (Float32, :f))
    for f in VECTORIZED
        name = QuoteNode(Symbol(f, suffix))
        @eval $(Symbol(f, :_fast))(x::$T) = ccall(($name, "libmvec.so.1"), $T, ($T,), x)
    end
    for (f, c_name) in ((:pow, :pow), (:atan, :atan2), (:hypot, :hypot))
        name = QuoteNode(Symbol(c_name, suffix))
        @eval $(Symbol(f, :_fast))(x::$T, y::$T) = ccall(($name, "libmvec.so.1"), $T, ($T, $T), x, y)
    end
end
sqrt_fast(x::FastFloat) = sqrt_llvm_fast(x)
min_fast(x::T, y::T) where {T<:FastFloat} = min_float_fast(x, y)
max_fast(x::T, y::T) where {T<:FastFloat} = max_float_fast(x, y)
isnan_fast(::FastFloat) = false
isinf_fast(::FastFloat) = false
isfinite_fast(::FastFloat) = true

function fast_function(@nospecialize(f))
    for (name, fast) in REPLACEMENTS
        name === f && return GlobalRef(FastMath, fast)
    end
    return make_fastmath(f)
end

const UPDATES = (:+= => :+, :-= => :-, :*= => :*, :/= => :/, :^= => :^)

function make_fastmath(@nospecialize(ex))
    ex isa Expr && ex.head !== :quote || return ex
    for (head, op) in UPDATES
        ex.head === head && return fast_update(op, ex.args[1], make_fastmath(ex.args[2]))
    end
    arguments = Any[make_fastmath(argument) for argument in ex.args]
    if ex.head === :call
        ex.args[1] === :^ && length(arguments) == 3 && arguments[3] isa Int && (arguments[3] = Val(arguments[3]))
        arguments[1] = fast_function(ex.args[1])
    elseif ex.head === :. && length(arguments) == 2 && isexpr(arguments[2], :tuple)
        arguments[1] = fast_function(ex.args[1])
    end
    return Expr(ex.head, arguments...)
end

# `place op= value`, evaluating the parts of `place` once.
function fast_update(op::Symbol, @nospecialize(place), @nospecialize(value))
    place isa Symbol && return Expr(:(=), place, Expr(:call, fast_function(op), place, value))
    is_simple = isexpr(place, :ref) && all(part -> part isa Union{Symbol,Int}, place.args)
    is_simple && return Expr(:(=), place, Expr(:call, fast_function(op), place, value))
    return Expr(Symbol(op, :(=)), make_fastmath(place), value)
end

global is_allowed::Bool = true  # `--math-mode=ieee` says no

"`@fastmath ex` lets the floating-point operations in `ex` be reordered, and assume that all values are finite."
macro fastmath(ex)
    return esc(is_allowed ? make_fastmath(ex) : ex)
end

end

using .FastMath: @fastmath
