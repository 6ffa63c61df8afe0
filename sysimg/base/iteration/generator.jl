# The lazy map that generator expressions and comprehensions lower to.

public Generator

"`Generator(f, iter)`: an iterator that yields `f(x)` for each `x` of `iter`. It is what `(f(x) for x in iter)` makes."
struct Generator{I,F}
    f::F
    iter::I
end

Generator(::Type{T}, iter::I) where {T,I} = Generator{I,Type{T}}(T, iter)
Generator(f, a, b, others...) = Generator(arguments -> f(arguments...), zip(a, b, others...))
Generator(::Type{T}, a, b, others...) where {T} = Generator(arguments -> T(arguments...), zip(a, b, others...))

@inline function iterate(g::Generator)
    next = iterate(g.iter)
    return next === nothing ? nothing : (g.f(next[1]), next[2])
end

@inline function iterate(g::Generator, state)
    next = iterate(g.iter, state)
    return next === nothing ? nothing : (g.f(next[1]), next[2])
end

IteratorSize(::Type{<:Generator{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{<:Generator}) = EltypeUnknown()
inferred_eltype(::Generator{<:Any,Type{T}}) where {T} = T

length(g::Generator) = length(g.iter)
size(g::Generator) = size(g.iter)
axes(g::Generator) = axes(g.iter)
ndims(g::Generator) = ndims(g.iter)
keys(g::Generator) = keys(g.iter)
last(g::Generator) = g.f(last(g.iter))
isempty(g::Generator) = isempty(g.iter)
isdone(g::Generator, state...) = isdone(g.iter, state...)
