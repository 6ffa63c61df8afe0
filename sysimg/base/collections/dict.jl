# `Dict`: a hash table with open addressing and linear probing.
#
# Beside each entry is a slot byte: empty, deleted, or filled with the top bit set and seven bits of the key's hash,
# so that a probe compares few keys. Invariants: the table's size is zero or a power of two, at most two thirds of
# the slots are not empty, and no key is more than `maxprobe` slots from where its hash points.
#
# Keys and values are indexed with bounds checks: writers that race can leave the three memories with different sizes.

export Dict

const EMPTY_SLOT = 0x00
const DELETED_SLOT = 0x7f

# A probe sequence longer than both this and the table's size shifted by `maxprobeshift` makes the table grow.
const maxallowedprobe = 16
const maxprobeshift = 6

"`Dict(pairs...)` and `Dict{K,V}(entries)` make a hash table, which compares keys with `isequal`."
mutable struct Dict{K,V} <: AbstractDict{K,V}
    slots::Memory{UInt8}
    keys::Memory{K}
    vals::Memory{V}
    ndel::Int      # deleted slots
    count::Int
    age::UInt      # changes with every write, to notice writes by a callback
    idxfloor::Int  # no filled slot comes before this
    maxprobe::Int
end

Dict{K,V}() where {K,V} =
    Dict{K,V}(Memory{UInt8}(undef, 0), Memory{K}(undef, 0), Memory{V}(undef, 0), 0, 0, UInt(0), 1, 0)
Dict{K,V}(d::Dict{K,V}) where {K,V} =
    Dict{K,V}(copy(d.slots), copy(d.keys), copy(d.vals), d.ndel, d.count, d.age, d.idxfloor, d.maxprobe)
Dict{K,V}(entry::Pair) where {K,V} = setindex!(Dict{K,V}(), entry.second, entry.first)
Dict{K,V}(entries::Pair...) where {K,V} = Dict{K,V}(entries)

function Dict{K,V}(entries) where {K,V}
    d = Dict{K,V}()
    haslength(entries) && sizehint!(d, Int(length(entries))::Int)
    return add_entries!(d, entries)
end

Dict() = Dict{Any,Any}()
Dict(::Tuple{}) = Dict()
Dict(entries::Pair{K,V}...) where {K,V} = Dict{K,V}(entries)
Dict(entries::Pair...) = Dict(entries)
Dict(entries) = dict_with_eltype((K, V) -> Dict{K,V}, entries, eltype(entries))

copy(d::Dict) = typeof(d)(d)
length(d::Dict) = d.count
isempty(d::Dict) = d.count == 0

_tablesz(count::Integer) = count < 16 ? oftype(count, 16) : one(count) << top_set_bit(count - one(count))

# Where the search for `key` starts in a table of `size` slots, and the slot byte that it would have.
@inline function hashindex(key, size::Int)
    code = hash(key)::UInt
    return (((code % Int) & (size - 1)) + 1, ((code >> 0x39) % UInt8) | 0x80)
end

@propagate_inbounds isslotempty(d::Dict, i::Int) = d.slots[i] == EMPTY_SLOT
@propagate_inbounds isslotfilled(d::Dict, i::Int) = d.slots[i] & 0x80 != 0x00
@propagate_inbounds isslotmissing(d::Dict, i::Int) = d.slots[i] == DELETED_SLOT

function clear_slots!(slots::Memory{UInt8})
    GC.@preserve slots memset(slots.ptr, Cint(0), length(slots))
    return slots
end

@noinline throw_concurrent_writes() = throw(AssertionError("Multiple concurrent writes to Dict detected!"))

function rehash!(d::Dict{K,V}, wanted::Int = length(d.keys)) where {K,V}
    old_slots, old_keys, old_values = d.slots, d.keys, d.vals
    size = _tablesz(wanted)
    slots, keys, values = clear_slots!(Memory{UInt8}(undef, size)), Memory{K}(undef, size), Memory{V}(undef, size)
    age, longest, moved = d.age, 0, 0
    for from in 1:length(old_slots)
        slot = @inbounds old_slots[from]
        slot & 0x80 == 0x00 && continue
        (moved += 1) > size && throw_concurrent_writes()
        key = old_keys[from]
        start = to = hashindex(key, size)[1]
        while (@inbounds slots[to]) != EMPTY_SLOT
            to = (to & (size - 1)) + 1
        end
        longest = max(longest, (to - start) & (size - 1))
        value = old_values[from]
        @inbounds slots[to], keys[to], values[to] = slot, key, value
    end
    d.age == age || throw_concurrent_writes()
    d.slots, d.keys, d.vals = slots, keys, values
    d.age += 0x01
    d.ndel, d.count, d.idxfloor, d.maxprobe = 0, moved, 1, longest
    return d
end

grow!(d::Dict) = rehash!(d, d.count > 64000 ? 2 * d.count : 4 * d.count)

function sizehint!(d::Dict, count; shrink::Bool = true)
    size = _tablesz(cld(3 * max(Int(count), d.count), 2))
    return (shrink ? size == length(d.slots) : size <= length(d.slots)) ? d : rehash!(d, size)
end

"`empty!(collection)` removes all elements."
function empty!(d::Dict{K,V}) where {K,V}
    clear_slots!(d.slots)
    if !(isbitstype(K) && isbitstype(V))
        for i in 1:length(d.slots)
            release_entry!(d, i)
        end
    end
    d.age += 0x01
    d.ndel, d.count, d.idxfloor, d.maxprobe = 0, 0, 1, 0
    return d
end

@inline function release_entry!(d::Dict{K,V}, index::Int) where {K,V}
    isbitstype(K) || Core._memory_unset!(memoryref(d.keys, index))
    isbitstype(V) || Core._memory_unset!(memoryref(d.vals, index))
    return nothing
end

# The index of `key`, or -1.
@inline function ht_keyindex(d::Dict, key)
    d.count == 0 && return -1
    slots, keys = d.slots, d.keys
    size = length(slots)
    index, tag = hashindex(key, size)
    for _ in 0:d.maxprobe
        slot = @inbounds slots[index]
        if slot == tag
            candidate = keys[index]
            (key === candidate || isequal(key, candidate)) && return index
        elseif slot == EMPTY_SLOT
            break
        end
        index = (index & (size - 1)) + 1
    end
    return -1
end

# The index of `key`, or minus the index at which to insert it; and its slot byte.
function ht_keyindex2_shorthash!(d::Dict, key)
    length(d.slots) == 0 && rehash!(d, 16)
    slots, keys = d.slots, d.keys
    size = length(slots)
    index, tag = hashindex(key, size)
    reusable = 0
    for _ in 0:d.maxprobe
        slot = @inbounds slots[index]
        if slot == tag
            candidate = keys[index]
            (key === candidate || isequal(key, candidate)) && return (index, tag)
        elseif slot == EMPTY_SLOT
            return (reusable > 0 ? -reusable : -index, tag)
        elseif slot == DELETED_SLOT && reusable == 0
            reusable = index
        end
        index = (index & (size - 1)) + 1
    end
    reusable > 0 && return (-reusable, tag)
    # When the keys collide whatever the size, growing a sparse table further would only waste memory.
    limit = 16 * d.count < size ? size : max(maxallowedprobe, size >> maxprobeshift)
    @inbounds for distance in d.maxprobe+1:limit-1
        if slots[index] & 0x80 == 0x00
            d.maxprobe = distance
            return (-index, tag)
        end
        index = (index & (size - 1)) + 1
    end
    rehash!(d, d.count > 64000 ? 2 * size : 4 * size)
    return ht_keyindex2_shorthash!(d, key)
end
ht_keyindex2!(d::Dict, key) = ht_keyindex2_shorthash!(d, key)[1]

# Fills a free slot.
@inline function _setindex!(d::Dict, value, key, index::Int, tag::UInt8 = hashindex(key, length(d.slots))[2])
    d.ndel -= isslotmissing(d, index)
    d.keys[index], d.vals[index], d.slots[index] = key, value, tag
    d.count += 1
    d.age += 0x01
    d.idxfloor = min(d.idxfloor, index)
    3 * (d.count + d.ndel) > 2 * length(d.slots) && grow!(d)
    return nothing
end

# Stores at what `ht_keyindex2_shorthash!` found.
@inline function store_entry!(d::Dict, value, key, index::Int, tag::UInt8)
    index < 0 && return _setindex!(d, value, key, -index, tag)
    d.age += 0x01
    d.keys[index], d.vals[index] = key, value
    return nothing
end

function setindex!(d::Dict{K,V}, value, key) where {K,V}
    k, v = checked_key(K, key), as_type(V, value)
    index, tag = ht_keyindex2_shorthash!(d, k)
    store_entry!(d, v, k, index, tag)
    return d
end

function get!(default::Callable, d::Dict{K,V}, key) where {K,V}
    k = checked_key(K, key)
    index, tag = ht_keyindex2_shorthash!(d, k)
    index > 0 && return d.vals[index]
    age = d.age
    value = as_type(V, default())
    d.age == age || ((index, tag) = ht_keyindex2_shorthash!(d, k))
    store_entry!(d, value, k, index, tag)
    return value
end

function getindex(d::Dict, key)
    index = ht_keyindex(d, key)
    index < 0 && throw_key_error(key)
    return d.vals[index]
end

"`get(collection, key, default)` and `get(f, collection, key)` give the value for `key`, or else the default."
get(d::Dict, key, default) = (index = ht_keyindex(d, key); index < 0 ? default : d.vals[index])
get(default::Callable, d::Dict, key) = (index = ht_keyindex(d, key); index < 0 ? default() : d.vals[index])
haskey(d::Dict, key) = ht_keyindex(d, key) > 0
in(key, view::KeySet{<:Any,<:Dict}) = haskey(view.dict, key)

"`getkey(dict, key, default)` is the stored key that equals `key`, or else `default`."
getkey(d::Dict, key, default) = (index = ht_keyindex(d, key); index < 0 ? default : d.keys[index])

function _delete!(d::Dict, index::Int)
    slots = d.slots
    mask = length(slots) - 1
    release_entry!(d, index)
    slots[index] = DELETED_SLOT
    @inbounds begin
        d.ndel += 1
        # No probe passes an empty slot, so the deleted slots just before one can be empty too.
        if slots[(index & mask)+1] == EMPTY_SLOT
            while slots[index] == DELETED_SLOT
                slots[index] = EMPTY_SLOT
                d.ndel -= 1
                index = ((index - 2) & mask) + 1
            end
        end
    end
    d.count -= 1
    d.age += 0x01
    return d
end

"`delete!(collection, key)` removes `key` if it is there, and returns the collection."
delete!(d::Dict, key) = (index = ht_keyindex(d, key); index < 0 ? d : _delete!(d, index))

function _pop!(d::Dict, index::Int)
    value = d.vals[index]
    _delete!(d, index)
    return value
end
pop!(d::Dict, key) = (index = ht_keyindex(d, key); index < 0 ? throw_key_error(key) : _pop!(d, index))
pop!(d::Dict, key, default) = (index = ht_keyindex(d, key); index < 0 ? default : _pop!(d, index))

function pop!(d::Dict)
    isempty(d) && throw(ArgumentError("dict must be non-empty"))
    index = d.idxfloor = skip_deleted(d, d.idxfloor)
    key = d.keys[index]
    return key => _pop!(d, index)
end

# The first filled slot from `index` on, or zero.
@inline function skip_deleted(d::Dict, index::Int)
    slots = d.slots
    while (index - 1) % UInt < length(slots) % UInt
        (@inbounds slots[index]) & 0x80 != 0x00 && return index
        index += 1
    end
    return 0
end

@inline function iterate(d::Dict{K,V}, from::Int = d.idxfloor) where {K,V}
    index = skip_deleted(d, from)
    return index == 0 ? nothing : (Pair{K,V}(d.keys[index], d.vals[index]), index + 1)
end

@inline function iterate(view::KeySet{<:Any,<:Dict}, from::Int = view.dict.idxfloor)
    index = skip_deleted(view.dict, from)
    return index == 0 ? nothing : (view.dict.keys[index], index + 1)
end

@inline function iterate(view::ValueIterator{<:Dict}, from::Int = view.dict.idxfloor)
    index = skip_deleted(view.dict, from)
    return index == 0 ? nothing : (view.dict.vals[index], index + 1)
end

filter!(keep, d::Dict) = filter_in_one_pass!(keep, d)

function map!(f, view::ValueIterator{<:Dict})
    d = view.dict
    index = skip_deleted(d, d.idxfloor)
    while index > 0
        d.vals[index] = f(d.vals[index])
        index = skip_deleted(d, index + 1)
    end
    return view
end
