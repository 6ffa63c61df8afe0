# Indexing, iterating and destructuring tuples and `SimpleVector`s: what `for` and `a, b = x` need.

export length, getindex, iterate, firstindex, lastindex, first, last
public tail, rest, split_rest

"`length(collection)` is the number of elements."
length(t::Tuple) = nfields(t)
"`firstindex(collection[, dimension])` is the first valid index; `begin` in an index calls it."
firstindex(t::Tuple) = 1
"`lastindex(collection[, dimension])` is the last valid index; `end` in an index calls it."
lastindex(t::Tuple) = nfields(t)
isempty(t::Tuple) = nfields(t) === 0

"`getindex(collection, indices...)` is what `collection[indices...]` calls."
getindex(t::Tuple, i::Int) = (@inline; getfield(t, i, @_boundscheck))

"`iterate(itr[, state])` gives `(element, next_state)`, or `nothing` at the end."
iterate(t::Tuple) = (@inline; nfields(t) === 0 ? nothing : (getfield(t, 1), 2))
iterate(t::Tuple, i::Int) =
    (@inline; sle_int(1, i) && sle_int(i, nfields(t)) ? (getfield(t, i), add_int(i, 1)) : nothing)

first(t::Tuple) = getfield(t, 1)
first(::Tuple{}) = throw(ArgumentError("tuple must be non-empty"))
last(t::Tuple) = getfield(t, nfields(t))

argtail(_, rest...) = rest
"`tail(t)` is the tuple `t` without its first element."
tail(t::Tuple) = argtail(t...)
tail(::Tuple{}) = throw(ArgumentError("Cannot call tail on an empty tuple."))

indexed_iterate(t::Tuple, i::Int) = (@inline; (getfield(t, i), add_int(i, 1)))
indexed_iterate(t::Tuple, i::Int, state) = (@inline; (getfield(t, i), add_int(i, 1)))
indexed_iterate(a::Array, i::Int, state = 1) = (@inline; (a[i], add_int(i, 1)))

@inline function indexed_iterate(itr, i::Int)
    next = iterate(itr)
    next === nothing && throw(BoundsError(itr, i))
    return next
end

@inline function indexed_iterate(itr, i::Int, state)
    next = iterate(itr, state)
    next === nothing && throw(BoundsError(itr, i))
    return next
end

length(v::SimpleVector) = Core._svec_len(v)
getindex(v::SimpleVector, i::Int) = Core._svec_ref(v, i)
firstindex(::SimpleVector) = 1
lastindex(v::SimpleVector) = length(v)
isempty(v::SimpleVector) = length(v) === 0
iterate(v::SimpleVector, i::Int = 1) = i <= length(v) ? (v[i], i + 1) : nothing
eltype(::Type{SimpleVector}) = Any
