# Finding and removing repeated elements.

export unique, unique!, allunique, allequal

"`unique([f,] itr)` is a vector of the first element for each distinct value, or each distinct `f(element)`."
function unique(itr)
    IteratorEltype(itr) isa HasEltype || return unique(collect(itr))
    kept, seen = Vector{eltype(itr)}(), Set{eltype(itr)}()
    for x in itr
        in!(x, seen) || push!(kept, x)
    end
    return kept
end
unique(r::AbstractRange) = allunique(r) ? r : oftype(r, r[begin:begin])

function unique(f, itr; seen::Union{Nothing,AbstractSet} = nothing)
    items = IteratorEltype(itr) isa HasEltype ? itr : collect(itr)
    keys_seen = seen === nothing ? seen_set(f, items) : seen
    kept = Vector{eltype(items)}()
    for x in items
        in!(f(x), keys_seen) || push!(kept, x)
    end
    return kept
end

function seen_set(f, items)
    T = promote_op(f, eltype(items))
    return Set{isconcretetype(T) ? T : Any}()
end

unique(a::AbstractArray; dims::Union{Colon,Integer} = :) =
    dims isa Colon ? invoke(unique, Tuple{Any}, a) : unique_slices(a, dims)

function unique_slices(a::AbstractArray, dimension::Integer)
    1 <= dimension <= ndims(a) || return copy(a)
    kept = unique(i -> selectdim(a, dimension, i), axes(a, dimension))
    return a[ntuple(d -> d == dimension ? kept : axes(a, d), ndims(a))...]
end

"`unique!([f,] vector)` removes, in place, the elements that `unique` would leave out."
unique!(v::AbstractVector) = unique!(identity, v; seen = Set{eltype(v)}())
unique!(s::Union{AbstractSet,AbstractDict}) = s

function unique!(f, v::AbstractVector; seen::Union{Nothing,AbstractSet} = nothing)
    keys_seen = seen === nothing ? seen_set(f, v) : seen
    return filter!(x -> !in!(f(x), keys_seen), v)
end

"`allunique([f,] itr)` says whether no two elements, or their images under `f`, are `isequal`."
allunique(itr) = allunique(identity, itr)
allunique(::Union{AbstractSet,AbstractDict}) = true
allunique(r::AbstractRange) = !iszero(step(r)) || length(r) <= 1
allunique(t::Tuple) =
    isempty(t) || (is_long(t) ? allunique(identity, t) : !any(isequal(t[1]), tail(t)) && allunique(tail(t)))

function allunique(f, itr)
    haslength(itr) && length(itr) <= 1 && return true
    seen = seen_set(f, itr)
    for x in itr
        in!(f(x), seen) && return false
    end
    return true
end

"`allequal([f,] itr)` says whether all elements, or their images under `f`, are `isequal`."
allequal(itr) = allequal(identity, itr)
allequal(s::Union{AbstractSet,AbstractDict}) = length(s) <= 1
allequal(r::AbstractRange) = iszero(step(r)) || length(r) <= 1

function allequal(f, itr)
    next = iterate(itr)
    next === nothing && return true
    haslength(itr) && length(itr) == 1 && return true
    model = f(next[1])
    while (next = iterate(itr, next[2])) !== nothing
        isequal(model, f(next[1])) || return false
    end
    return true
end
