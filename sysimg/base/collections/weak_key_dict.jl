# `WeakKeyDict`: a dictionary that does not keep its keys alive.

export WeakKeyDict

# The hash is kept, since the table must still place an entry whose key has been collected.
struct WeakKey
    reference::WeakRef
    code::UInt
end
hash(key::WeakKey) = key.code
isequal(a::WeakKey, b::WeakKey) = a.reference.value !== nothing && isequal(a.reference.value, b.reference.value)

"`WeakKeyDict(pairs...)` is a hash table whose entries vanish when their mutable keys are collected."
mutable struct WeakKeyDict{K,V} <: AbstractDict{K,V}
    const table::Dict{WeakKey,V}
    const lock::Any

    WeakKeyDict{K,V}() where {K,V} = new{K,V}(Dict{WeakKey,V}(), ReentrantLock())
end

WeakKeyDict{K,V}(entries) where {K,V} = add_entries!(WeakKeyDict{K,V}(), entries)
WeakKeyDict{K,V}(entries::Pair...) where {K,V} = WeakKeyDict{K,V}(entries)
WeakKeyDict() = WeakKeyDict{Any,Any}()
WeakKeyDict(::Tuple{}) = WeakKeyDict()
WeakKeyDict(entries::Pair{K,V}...) where {K,V} = WeakKeyDict{K,V}(entries)
WeakKeyDict(entries::Pair{K}...) where {K} = WeakKeyDict{K,Any}(entries)
WeakKeyDict(entries::(Pair{K,V} where {K})...) where {V} = WeakKeyDict{Any,V}(entries)
WeakKeyDict(entries::Pair...) = WeakKeyDict{Any,Any}(entries)
WeakKeyDict(entries) = dict_with_eltype((K, V) -> WeakKeyDict{K,V}, entries, eltype(entries))

lock(d::WeakKeyDict) = lock(d.lock)
unlock(d::WeakKeyDict) = unlock(d.lock)
lock(f, d::WeakKeyDict) = lock(f, d.lock)
trylock(f, d::WeakKeyDict) = trylock(f, d.lock)
islocked(d::WeakKeyDict) = islocked(d.lock)

weak_key(key) = WeakKey(WeakRef(key), hash(key))
drop_collected!(d::WeakKeyDict) = filter!(entry -> entry.first.reference.value !== nothing, d.table)

# Keys may be collected between a call of `length` and the iteration.
IteratorSize(::Type{<:WeakKeyDict}) = SizeUnknown()
IteratorSize(::Type{<:Union{KeySet{<:Any,<:WeakKeyDict},ValueIterator{<:WeakKeyDict}}}) = SizeUnknown()

empty(::WeakKeyDict, ::Type{K}, ::Type{V}) where {K,V} = WeakKeyDict{K,V}()
length(d::WeakKeyDict) = lock(() -> length(drop_collected!(d)), d)::Int
empty!(d::WeakKeyDict) = (lock(() -> empty!(d.table), d); d)
get(d::WeakKeyDict, key, default) = lock(() -> get(d.table, weak_key(key), default), d)
get(default::Callable, d::WeakKeyDict, key) = lock(() -> get(default, d.table, weak_key(key)), d)
delete!(d::WeakKeyDict, key) = (lock(() -> delete!(d.table, weak_key(key)), d); d)
pop!(d::WeakKeyDict, key, default) = lock(() -> pop!(d.table, weak_key(key), default), d)
pop!(d::WeakKeyDict, key) = lock(() -> haskey(d, key) ? pop!(d.table, weak_key(key)) : throw_key_error(key), d)
filter!(keep, d::WeakKeyDict) = filter_in_one_pass!(keep, d)

function getkey(d::WeakKeyDict, key, default)
    stored = lock(() -> getkey(d.table, weak_key(key), nothing), d)
    return stored === nothing ? default : something(stored.reference.value, Some(default))
end

function setindex!(d::WeakKeyDict{K}, value, key) where {K}
    key isa K || throw_argument_error(repr(key), " is not a valid key for type ", K)
    key === nothing && throw(ArgumentError("`nothing` is not a valid WeakKeyDict key"))
    ismutable(key) || error("objects of type ", typeof(key), " cannot be finalized because they are not mutable")
    lock(d) do
        # Sweeping just before the table would grow keeps its size in step with the live keys.
        table = d.table
        if 3 * (table.count + table.ndel + 1) > 2 * length(table.slots)
            rehash!(drop_collected!(d), 4 * table.count)
        end
        table[weak_key(key)] = value
    end
    return d
end

function iterate(d::WeakKeyDict{K,V}, from::Int = 1) where {K,V}
    return lock(d) do
        index = skip_deleted(d.table, from)
        while index > 0
            key = d.table.keys[index].reference.value
            key === nothing || return (Pair{K,V}(key, d.table.vals[index]), index + 1)
            index = skip_deleted(d.table, index + 1)
        end
        return nothing
    end
end
