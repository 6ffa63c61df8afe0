# Lazy iterators. Several of them share a name with an eager function of Base, which is then written `Base.name`.

export Iterators, enumerate, zip

"Iterators that compute their elements on demand."
baremodule Iterators

using ..Base
using ..Base: Generator, Pairs, IteratorSize, IteratorEltype, SizeUnknown, HasLength, HasShape, IsInfinite, KnownLength,
    HasEltype, EltypeUnknown, _InitialValue, tail
import ..Base: iterate, length, size, axes, ndims, eltype, first, last, keys, isempty, isdone, popfirst!, peek,
    only, IteratorSize, IteratorEltype

export enumerate, zip, rest, countfrom, take, drop, takewhile, dropwhile, cycle, repeated, product, flatten, flatmap,
    partition
public accumulate, filter, map, peel, reverse, Stateful

Base.include(Iterators, "adapters.jl")
Base.include(Iterators, "sequences.jl")
Base.include(Iterators, "combining.jl")
Base.include(Iterators, "reverse.jl")
Base.include(Iterators, "stateful.jl")

end

using .Iterators: enumerate, zip, Enumerate, Filter, Flatten, product
