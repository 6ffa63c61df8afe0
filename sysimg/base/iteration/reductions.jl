# Sums, products and extremes. All go through `mapreduce`, which collections specialize.

export sum, prod, maximum, minimum, extrema, findmax, findmin, argmax, argmin

"`sum([f,] itr)`: add the elements, or `f` of each. Small integers are widened. Takes `init` and, for arrays, `dims`."
sum(f::F, itr; kw...) where {F} = mapreduce(f, add_sum, itr; kw...)
sum(itr; kw...) = sum(identity, itr; kw...)

"""
`prod([f,] itr)`: multiply the elements, or `f` of each. Small integers are widened. Takes `init` and, for arrays,
`dims`.
"""
prod(f::F, itr; kw...) where {F} = mapreduce(f, mul_prod, itr; kw...)
prod(itr; kw...) = mapreduce(identity, mul_prod, itr; kw...)

# The number of elements of an array of a given size.
prod(::Tuple{}) = 1
prod(dims::Tuple{Int,Vararg{Int}}) = *(dims...)

"`maximum([f,] itr)`: find the largest element, or the largest `f` of an element. Takes `init` and, for arrays, `dims`."
maximum(f::F, itr; kw...) where {F} = mapreduce(f, max, itr; kw...)
maximum(itr; kw...) = mapreduce(identity, max, itr; kw...)

"""
`minimum([f,] itr)`: find the smallest element, or the smallest `f` of an element. Takes `init` and, for arrays, `dims`.
"""
minimum(f::F, itr; kw...) where {F} = mapreduce(f, min, itr; kw...)
minimum(itr; kw...) = mapreduce(identity, min, itr; kw...)

struct ExtremaMap{F} <: Function
    f::F
end

ExtremaMap(::Type{T}) where {T} = ExtremaMap{Type{T}}(T)

@inline function (m::ExtremaMap)(x)
    y = m.f(x)
    return (y, y)
end

_extrema_rf(a, b) = (min(a[1], b[1]), max(a[2], b[2]))

"""
`extrema([f,] itr)`: find `(minimum, maximum)` of the elements, or of `f` of each, in one pass. Takes `init` and, for
arrays, `dims`.
"""
extrema(f::F, itr; kw...) where {F} = mapreduce(ExtremaMap(f), _extrema_rf, itr; kw...)
extrema(itr; kw...) = extrema(identity, itr; kw...)

# Each keeps the better of two `(value, where)` pairs, and the earlier when they tie.
keep_larger(best, other) = !is_plainly_less(other[1], best[1]) && isless(best[1], other[1]) ? other : best
keep_smaller(best, other) = !is_plainly_less(best[1], other[1]) && isgreater(best[1], other[1]) ? other : best

# Settles most comparisons of floats with one instruction.
is_plainly_less(a, b) = a isa Union{Float32,Float64} && b isa typeof(a) && a < b

find_best(f::F, keep::K, domain, ::Colon) where {F,K} = mapfoldl(entry -> (f(entry[2]), entry[1]), keep, pairs(domain))

"""
`findmax([f,] itr)`: find the largest element, or the largest `f` of an element, and its index. Takes `dims` for arrays.
"""
findmax(f::F, domain; dims = :) where {F} = find_best(f, keep_larger, domain, dims)
findmax(domain; dims = :) = dims isa Colon ? findmax(identity, domain) : findmax(identity, domain; dims)

"""
`findmin([f,] itr)`: find the smallest element, or the smallest `f` of an element, and its index. Takes `dims` for
arrays.
"""
findmin(f::F, domain; dims = :) where {F} = find_best(f, keep_smaller, domain, dims)
findmin(domain; dims = :) = dims isa Colon ? findmin(identity, domain) : findmin(identity, domain; dims)

"`argmax([f,] itr)`: find the index of the largest element or, given `f`, the element for which `f` is largest."
argmax(f::F, domain) where {F} = mapfoldl(x -> (f(x), x), keep_larger, domain)[2]
argmax(domain; kw...) = findmax(domain; kw...)[2]

"`argmin([f,] itr)`: find the index of the smallest element or, given `f`, the element for which `f` is smallest."
argmin(f::F, domain) where {F} = mapfoldl(x -> (f(x), x), keep_smaller, domain)[2]
argmin(domain; kw...) = findmin(domain; kw...)[2]
