# `Set`: the keys of a `Dict`.

export Set, in!

"`Set([elements])` and `Set{T}([elements])` make a hash set, which compares elements with `isequal`."
struct Set{T} <: AbstractSet{T}
    dict::Dict{T,Nothing}

    Set{T}() where {T} = new{T}(Dict{T,Nothing}())
    Set{T}(s::Set{T}) where {T} = new{T}(copy(s.dict))

    # The keys are in their slots already, so nothing is hashed again.
    function Set{T}(keys::KeySet{T,<:Dict{T}}) where {T}
        d = keys.dict
        values = Memory{Nothing}(undef, length(d.slots))
        return new{T}(Dict{T,Nothing}(copy(d.slots), copy(d.keys), values, d.ndel, d.count, d.age, d.idxfloor, d.maxprobe))
    end
end

Set{T}(elements) where {T} = union!(Set{T}(), elements)
Set() = Set{Any}()

function Set(elements)
    IteratorEltype(elements) isa HasEltype && return Set{eltype(elements)}(elements)
    next = iterate(elements)
    next === nothing && return Set{inferred_eltype(elements)}()
    s = Set{typeof(next[1])}()
    haslength(elements) && sizehint!(s, length(elements))
    return grow_to!(push!(s, next[1]), elements, next[2])
end

# Adds the remaining elements, moving to a set of a wider type when one does not fit.
function grow_to!(s::Set{T}, elements, state) where {T}
    next = iterate(elements, state)
    while next !== nothing
        x = next[1]
        x isa T || return grow_to!(push!(Set{promote_typejoin(T, typeof(x))}(s), x), elements, next[2])
        push!(s, x)
        next = iterate(elements, next[2])
    end
    return s
end

length(s::Set) = length(s.dict)
isempty(s::Set) = isempty(s.dict)
in(x, s::Set) = haskey(s.dict, x)
push!(s::Set, x) = (s.dict[x] = nothing; s)
delete!(s::Set, x) = (delete!(s.dict, x); s)
empty!(s::Set) = (empty!(s.dict); s)
copy(s::Set) = typeof(s)(s)
copymutable(s::Set) = copy(s)
copymutable(keys::KeySet{T,<:Dict{T}}) where {T} = Set{T}(keys)
sizehint!(s::Set, count; shrink::Bool = true) = (sizehint!(s.dict, count; shrink); s)
rehash!(s::Set) = (rehash!(s.dict); s)
iterate(s::Set, from::Int = s.dict.idxfloor) = (@inline; iterate(KeySet(s.dict), from))
pop!(s::Set) = isempty(s) ? throw(ArgumentError("set must be non-empty")) : pop!(s.dict).first

function in!(x, s::Set{T}) where {T}
    element = checked_key(T, x)
    index, tag = ht_keyindex2_shorthash!(s.dict, element)
    index < 0 && _setindex!(s.dict, nothing, element, -index, tag)
    return index > 0
end

function pop!(s::Set, x, default)
    index = ht_keyindex(s.dict, x)
    index < 0 && return default
    element = s.dict.keys[index]
    _delete!(s.dict, index)
    return element
end

function pop!(s::Set, x)
    element = pop!(s, x, secret_table_token)
    return element === secret_table_token ? throw_key_error(x) : element
end

filter!(keep, s::Set) = (filter_in_one_pass!(entry -> keep(entry.first), s.dict); s)
