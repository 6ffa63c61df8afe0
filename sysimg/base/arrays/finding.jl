# Finding the indices of the elements that satisfy a predicate, or that are true.

export findall, findfirst, findlast, findnext, findprev, indexin

"`findnext([f,] A, i)` is the first index from `i` on whose element satisfies `f`, or is true, or else `nothing`."
function findnext(f::Function, A, start)
    indices = keys(A)
    i, stop = oftype(first(indices), start), last(indices)
    isless(stop, i) && return nothing
    while !f(A[i])
        i == stop && return nothing
        i = nextind(A, i)
    end
    return i
end

"`findprev([f,] A, i)` is the last index up to `i` whose element satisfies `f`, or is true, or else `nothing`."
function findprev(f::Function, A, start)
    indices = keys(A)
    i, stop = oftype(first(indices), start), first(indices)
    isless(i, stop) && return nothing
    while !f(A[i])
        i == stop && return nothing
        i = prevind(A, i)
    end
    return i
end

findnext(A, start) = findnext(identity, A, start)
findprev(A, start) = findprev(identity, A, start)

"`findfirst([f,] A)` is the first index or key whose element satisfies `f`, or is true, or else `nothing`."
function findfirst(f::Function, collection)
    for (key, x) in pairs(collection)
        f(x) && return key
    end
    return nothing
end

function findfirst(f::Function, A::AbstractArray)
    for i in (A isa AbstractVector ? eachindex(A) : keys(A))
        f(A[i]) && return i
    end
    return nothing
end

"`findlast([f,] A)` is the last index or key whose element satisfies `f`, or is true, or else `nothing`."
function findlast(f::Function, collection)
    for (key, x) in Iterators.reverse(pairs(collection))
        f(x) && return key
    end
    return nothing
end

findlast(f::Function, A::AbstractArray) = isempty(A) ? nothing : findprev(f, A, last(keys(A)))

findfirst(collection) = findfirst(identity, collection)
findlast(collection) = findlast(identity, collection)
findfirst(B::BitVector) = findnext(B, 1)
findlast(B::BitVector) = findprev(B, length(B))

"`findall([f,] A)` is the vector of the indices or keys whose elements satisfy `f`, or are true."
function findall(f::Function, collection)
    found = collect(first(entry) for entry in pairs(collection) if f(last(entry)))
    return isempty(found) ? eltype(keys(collection))[] : found
end
findall(collection) = findall(identity, collection)
findall(mask::AbstractArray{Bool}) = collect(LogicalIndex(mask))

function findall(f::F, A::AbstractArray) where {F<:Function}
    (f isa Fix2{typeof(in),<:Array} && length(f.x) > 16) && return findall(in(Set(f.x)), A)
    has_offset_axes(A) && return eltype(keys(A))[i for i in keys(A) if f(A[i])]
    return findall(broadcast!(BoolValued(f), falses(size(A)), A))
end

"`indexin(items, A)` gives for each item the first index at which `A` holds it, or `nothing`."
function indexin(items, A::AbstractArray)
    K = eltype(keys(A))
    first_places = Dict{eltype(A),K}()
    for (i, x) in pairs(A)
        get!(first_places, x, i)
    end
    return collect(Union{Nothing,K}, get(first_places, item, nothing) for item in items)
end
