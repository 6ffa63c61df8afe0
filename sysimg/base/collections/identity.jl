# `IdDict` and `IdSet`, which compare keys with `===`.

export IdDict, IdSet

# A key that a `Dict` hashes and compares by identity.
struct Identity
    value::Any
    Identity(@nospecialize(value)) = new(value)
end
hash(key::Identity) = objectid(key.value)
isequal(a::Identity, b::Identity) = a.value === b.value

"`IdDict(pairs...)` and `IdDict{K,V}(entries)` make a hash table that compares keys with `===`."
mutable struct IdDict{K,V} <: AbstractDict{K,V}
    const table::Dict{Identity,Any}

    IdDict{K,V}() where {K,V} = new{K,V}(Dict{Identity,Any}())
    IdDict{K,V}(d::IdDict{K,V}) where {K,V} = new{K,V}(copy(d.table))
end

IdDict{K,V}(entries) where {K,V} = add_entries!(IdDict{K,V}(), entries)
IdDict{K,V}(entries::Pair...) where {K,V} = IdDict{K,V}(entries)
IdDict() = IdDict{Any,Any}()
IdDict(::Tuple{}) = IdDict()
IdDict(entries::Pair{K,V}...) where {K,V} = IdDict{K,V}(entries)
IdDict(entries::Pair{K}...) where {K} = IdDict{K,Any}(entries)
IdDict(entries::(Pair{K,V} where {K})...) where {V} = IdDict{Any,V}(entries)
IdDict(entries::Pair...) = IdDict{Any,Any}(entries)
IdDict(entries) = dict_with_eltype((K, V) -> IdDict{K,V}, entries, eltype(entries))

compares_by_identity(::IdDict) = true
empty(::IdDict, ::Type{K}, ::Type{V}) where {K,V} = IdDict{K,V}()
copy(d::IdDict) = typeof(d)(d)
length(d::IdDict) = length(d.table)
isempty(d::IdDict) = isempty(d.table)
empty!(d::IdDict) = (empty!(d.table); d)
sizehint!(d::IdDict, count; shrink::Bool = true) = (sizehint!(d.table, count; shrink); d)
rehash!(d::IdDict, size::Integer = length(d.table.slots)) = (rehash!(d.table, max(Int(size), 2 * length(d))); d)
haskey(d::IdDict, @nospecialize(key)) = haskey(d.table, Identity(key))
delete!(d::IdDict, @nospecialize(key)) = (delete!(d.table, Identity(key)); d)
getkey(d::IdDict, @nospecialize(key), @nospecialize(default)) = haskey(d, key) ? key : default
filter!(keep, d::IdDict) = filter_in_one_pass!(keep, d)

function setindex!(d::IdDict{K,V}, @nospecialize(value), @nospecialize(key)) where {K,V}
    key isa K || throw(TypeError(:dict_key, K, key))
    d.table[Identity(key)] = value isa V ? value : convert(V, value)::V
    return d
end

function get(d::IdDict{K,V}, @nospecialize(key), @nospecialize(default)) where {K,V}
    index = ht_keyindex(d.table, Identity(key))
    return index < 0 ? default : d.table.vals[index]::V
end
get(default::Callable, d::IdDict, @nospecialize(key)) = haskey(d, key) ? d[key] : default()

function get!(default::Callable, d::IdDict{K,V}, @nospecialize(key)) where {K,V}
    haskey(d, key) && return d[key]
    value = as_type(V, default())
    d[key] = value
    return value
end

pop!(d::IdDict{K,V}, @nospecialize(key)) where {K,V} =
    haskey(d, key) ? pop!(d.table, Identity(key))::V : throw_key_error(key)
pop!(d::IdDict, @nospecialize(key), @nospecialize(default)) = haskey(d, key) ? pop!(d, key) : default

function iterate(d::IdDict{K,V}, from::Int = 1) where {K,V}
    index = skip_deleted(d.table, from)
    return index == 0 ? nothing : (Pair{K,V}(d.table.keys[index].value::K, d.table.vals[index]::V), index + 1)
end

"`IdSet([elements])` and `IdSet{T}([elements])` make a set that compares with `===` and keeps the order of insertion."
struct IdSet{T} <: AbstractSet{T}
    items::Vector{Any}  # `secret_table_token` marks a deleted one
    places::Dict{Identity,Int}
end

IdSet{T}() where {T} = IdSet{T}(Any[], Dict{Identity,Int}())
IdSet{T}(elements) where {T} = union!(IdSet{T}(), elements)
IdSet() = IdSet{Any}()
IdSet(elements) = IteratorEltype(elements) isa HasEltype ? IdSet{eltype(elements)}(elements) : IdSet(collect(elements))

empty(::IdSet{T}, ::Type{U} = T) where {T,U} = IdSet{U}()
emptymutable(::IdSet{T}, ::Type{U} = T) where {T,U} = IdSet{U}()
copy(s::IdSet) = typeof(s)(copy(s.items), copy(s.places))
length(s::IdSet) = length(s.places)
isempty(s::IdSet) = isempty(s.places)
in(@nospecialize(x), s::IdSet) = haskey(s.places, Identity(x))
haskey(s::IdSet, @nospecialize(x)) = x in s
empty!(s::IdSet) = (empty!(s.items); empty!(s.places); s)
pop!(s::IdSet, @nospecialize(x)) = x in s ? (delete!(s, x); x) : throw_key_error(x)
pop!(s::IdSet, @nospecialize(x), @nospecialize(default)) = x in s ? (delete!(s, x); x) : default

function push!(s::IdSet{T}, @nospecialize(x)) where {T}
    element = x isa T ? x : convert(T, x)
    element in s && return s
    if length(s.items) > 2 * length(s) + 8
        filter!(item -> item !== secret_table_token, s.items)
        for place in 1:length(s.items)
            s.places[Identity(s.items[place])] = place
        end
    end
    s.places[Identity(element)] = length(push!(s.items, element))
    return s
end

function delete!(s::IdSet, @nospecialize(x))
    place = pop!(s.places, Identity(x), 0)
    place > 0 && (s.items[place] = secret_table_token)
    return s
end

function iterate(s::IdSet{T}, from::Int = 1) where {T}
    for place in from:length(s.items)
        s.items[place] === secret_table_token || return (s.items[place]::T, place + 1)
    end
    return nothing
end
