# Picking out, finding and visiting the elements of anything that can be iterated.

export first, last, isempty, only, in, ∈, ∉, ∋, ∌, foreach

"`first(itr[, n])`: get the first element of a collection or, with a count `n`, up to `n` of its first elements."
function first(itr)
    next = iterate(itr)
    next === nothing && throw(ArgumentError("collection must be non-empty"))
    return next[1]
end

"`last(itr[, n])`: get the last element of a collection or, with a count `n`, up to `n` of its last elements."
last(collection) = collection[lastindex(collection)]

first(itr, n::Integer) = collect(Iterators.take(itr, n))
last(itr, n::Integer) = reverse!(collect(Iterators.take(Iterators.reverse(itr), n)))

function isempty(itr)
    done = isdone(itr)
    return done isa Bool ? done : iterate(itr) === nothing
end

"`only(itr)`: get the single element of a collection, or throw an `ArgumentError` if there is not exactly one."
function only(itr)
    next = iterate(itr)
    next === nothing && throw(ArgumentError("Collection is empty, must contain exactly 1 element"))
    if iterate(itr, next[2]) !== nothing
        throw(ArgumentError("Collection has multiple elements, must contain exactly 1 element"))
    end
    return next[1]
end

only(t::Tuple{Any}) = t[1]
only(t::Tuple) = throw_not_single("Tuple", length(t))
only(t::NamedTuple) = length(t) == 1 ? t[1] : throw_not_single("NamedTuple", length(t))

@noinline throw_not_single(kind, n) =
    throw(ArgumentError(string(kind, " contains ", n, " elements, must contain exactly 1 element")))

"`in(x, itr)`: tell whether a collection has an element that is `==` to `x`. `in(collection)` makes a function of `x`."
in(x, itr) = find_verdict(Fix2(==, x), true, itr)
in(itr) = Fix2(in, itr)

const ∈ = in

"`x ∉ itr`: tell whether `x` is not in a collection."
∉(x, itr) = !in(x, itr)
∉(itr) = Fix2(∉, itr)

"`itr ∋ x`: tell whether a collection contains `x`."
∋(itr, x) = in(x, itr)
∋(x) = Fix2(∋, x)

"`itr ∌ x`: tell whether a collection does not contain `x`."
∌(itr, x) = !∋(itr, x)
∌(x) = Fix2(∌, x)

"""
`foreach(f, itrs...)`: call `f` on each element, or on the corresponding elements of several collections, and return
`nothing`.
"""
function foreach(f::F, itr) where {F}
    for x in itr
        f(x)
    end
    return nothing
end

function foreach(f::F, itr, others...) where {F}
    for arguments in zip(itr, others...)
        f(arguments...)
    end
    return nothing
end
