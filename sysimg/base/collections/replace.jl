# Replacing elements of arrays, tuples, sets and dictionaries. Strings have methods of their own.

export replace, replace!

function replacement_limit(count::Union{Integer,Nothing})
    count === nothing && return typemax(Int)
    count < 0 && throw_domain_error(count, "`count` must not be negative (got ", count, ")")
    return min(count, typemax(Int)) % Int
end

# Maps each `old` of the pairs `old => new` to its `new`, and anything else to itself.
struct Substitution{P<:Tuple} <: Function
    pairs::P
end

@inline function (s::Substitution)(x)
    is_long(s.pairs) || return substitute_first(x, s.pairs...)
    for pair in s.pairs
        isequal(pair.first, x) && return pair.second
    end
    return x
end

substitute_first(x) = x
substitute_first(x, pair::Pair, others::Pair...) =
    (@inline; isequal(pair.first, x) ? pair.second : substitute_first(x, others...))

"`replace!(collection, old => new...; count)` and `replace!(f, collection; count)` replace elements in place."
replace!(collection, pairs::Pair...; count::Integer = typemax(Int)) =
    replace_into!(Substitution(pairs), collection, collection, replacement_limit(count))
replace!(f::Callable, collection; count::Integer = typemax(Int)) =
    replace_into!(f, collection, collection, replacement_limit(count))
replace!(f::Callable, entry::Pair; count::Integer = -1) = throw(MethodError(replace!, (f, entry)))

"`replace(collection, old => new...; count)` and `replace(f, collection; count)` make a copy with elements replaced."
function replace(collection, pairs::Pair...; count::Union{Integer,Nothing} = nothing)
    # When every `missing`, say, is replaced, the result's element type need not allow it.
    kept = count === nothing ? afoldl(without_singleton, eltype(collection), pairs...) : eltype(collection)
    T = promote_type(kept, map(pair -> typeof(pair.second), pairs)...)
    return replace_into!(Substitution(pairs), replacement_target(collection, T), collection, replacement_limit(count))
end

function replace(f::Callable, collection; count::Integer = typemax(Int))
    return replace_into!(f, collection isa AbstractArray ? similar(collection) : copy(collection), collection,
                         replacement_limit(count))
end
replace(f::Callable, entry::Pair; count::Integer = -1) = throw(MethodError(replace, (f, entry)))

replace(t::Tuple, pairs::Pair...; count::Integer = typemax(Int)) = replace(Substitution(pairs), t; count)
replace(f::Callable, t::Tuple; count::Integer = typemax(Int)) = map(limited(f, replacement_limit(count)), t)

without_singleton(::Type{T}, ::Pair{K}) where {T,K} = issingletontype(K) ? typesplit(T, K) : T

replacement_target(a::AbstractArray, ::Type{T}) where {T} = similar(a, T)
replacement_target(s::AbstractSet, ::Type{T}) where {T} = empty(s, T)
replacement_target(d::AbstractDict, ::Type{T}) where {T} =
    T <: Pair && isconcretetype(T) ? empty(d, fieldtypes(T)...) : empty(d, Any, Any)

# A function that applies `f` until it has changed `limit` values, and then returns its argument.
function limited(f, limit::Int)
    remaining = RefValue(limit)
    return function (x)
        remaining[] == 0 && return x
        y = f(x)
        remaining[] -= y !== x
        return y
    end
end

function replace_into!(f, to::AbstractArray, from::AbstractArray, limit::Int)
    for i in eachindex(to, from)
        x = @inbounds from[i]
        y = limit > 0 ? f(x) : x
        limit -= y !== x
        @inbounds to[i] = y
    end
    return to
end

# All old elements go before any new one comes, so that a replacement is never replaced in its turn.
function replace_into!(f, to::Union{AbstractSet,AbstractDict}, from::Union{AbstractSet,AbstractDict}, limit::Int)
    changes = Pair{Any,Any}[]
    for x in from
        y = length(changes) < limit ? f(x) : x
        y === x ? (to === from || push!(to, x)) : push!(changes, Pair{Any,Any}(x, y))
    end
    foreach(change -> delete_element!(to, change.first), changes)
    foreach(change -> push!(to, change.second), changes)
    return to
end
delete_element!(s::AbstractSet, x) = delete!(s, x)
delete_element!(d::AbstractDict, entry::Pair) = delete!(d, entry.first)
