# Lazy iterators. Several of them share a name with an eager function of Base, which is then written `Base.name`.

export Iterators, enumerate, zip

function peek end
function popfirst! end

"Iterators that compute their elements on demand."
baremodule Iterators

using ..Base
using ..Base: Generator, Pairs, SizeUnknown, HasLength, HasShape, IsInfinite, KnownLength,
    HasEltype, EltypeUnknown, _InitialValue, tail
import ..Base: iterate, length, size, axes, ndims, eltype, first, last, keys, isempty, isdone, popfirst!, peek,
    only, IteratorSize, IteratorEltype

export enumerate, zip, rest, countfrom, take, drop, takewhile, dropwhile, cycle, repeated, product, flatten, flatmap,
    partition
public accumulate, filter, map, peel, reverse, Stateful

Base.include_library_file(Iterators, "adapters.jl")
Base.include_library_file(Iterators, "sequences.jl")
Base.include_library_file(Iterators, "combining.jl")
Base.include_library_file(Iterators, "reverse.jl")
Base.include_library_file(Iterators, "stateful.jl")

end

using .Iterators: enumerate, zip, Enumerate, Filter, Flatten, Stateful, product
