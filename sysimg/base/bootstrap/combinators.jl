# Functions that make functions: partial application, composition, splatting and constants.

export ComposedFunction, ∘, |>, Returns, splat
public Fix, Fix1, Fix2

"`x |> f` is `f(x)`."
|>(x, f) = f(x)

# The type of a captured value, exact also when the value is a type.
const _stable_typeof = Core._typeof_captured_variable

"`Returns(value)` is a function that takes any arguments and returns `value`."
struct Returns{V} <: Function
    value::V
    Returns{V}(value) where {V} = new{V}(value)
    Returns(value) = new{_stable_typeof(value)}(value)
end
(f::Returns)(@nospecialize(arguments...); @nospecialize(keywords...)) = f.value

"`Fix{N}(f, x)` is `f` with its `N`th positional argument fixed to `x`."
struct Fix{N,F,T} <: Function
    f::F
    x::T
    @inline function Fix{N}(f, x) where {N}
        N isa Int ||
            throw_argument_error("expected type parameter in `Fix` to be `Int`, but got `", N, "::", typeof(N), "`")
        N < 1 && throw_argument_error("expected `N` in `Fix{N}` to be integer greater than 0, but got ", N)
        return new{N,_stable_typeof(f),_stable_typeof(x)}(f, x)
    end
end

"`Fix1(f, x)` is `y -> f(x, y)`."
const Fix1{F,T} = Fix{1,F,T}
"`Fix2(f, x)` is `y -> f(y, x)`."
const Fix2{F,T} = Fix{2,F,T}

@inline function (fixed::Fix{N})(arguments::Vararg{Any,M}; keywords...) where {N,M}
    M < N - 1 && throw_argument_error("expected at least ", N - 1, " arguments to `Fix{", N, "}`, but got ", M)
    before = ntuple(i -> arguments[i], Val(N - 1))
    after = ntuple(i -> arguments[i+N-1], Val(M - N + 1))
    return fixed.f(before..., fixed.x, after...; keywords...)
end
(fixed::Fix{1})(argument) = (@inline; fixed.f(fixed.x, argument))
(fixed::Fix{2})(argument) = (@inline; fixed.f(argument, fixed.x))

for op in (:(==), :!=, :<, :<=, :>, :>=, :isequal)
    @eval $op(x) = Fix2($op, x)
end

"`ComposedFunction(outer, inner)` is the function `outer ∘ inner`."
struct ComposedFunction{O,I} <: Function
    outer::O
    inner::I
    ComposedFunction{O,I}(outer, inner) where {O,I} = new{O,I}(outer, inner)
    ComposedFunction(outer, inner) = new{_stable_typeof(outer),_stable_typeof(inner)}(outer, inner)
end
(f::ComposedFunction)(arguments...; keywords...) = (@inline; f.outer(f.inner(arguments...; keywords...)))
(f::ComposedFunction)(argument) = (@inline; f.outer(f.inner(argument)))

"`f ∘ g` is the function that applies `g`, then `f`."
∘(f) = f
∘(f, g) = ComposedFunction(f, g)
∘(f, g, others...) = afoldl(∘, f, g, others...)

!(f::Function) = (!) ∘ f
!(f::ComposedFunction{typeof(!)}) = f.inner

struct Splat{F} <: Function
    f::F
    Splat(f) = new{_stable_typeof(f)}(f)
end
(s::Splat)(arguments) = (@inline; s.f(arguments...))

"`splat(f)` is `arguments -> f(arguments...)`."
splat(f) = Splat(f)
