# Dictionaries that never change: adding an entry makes a new one, which shares most of the old.

public ImmutableDict, PersistentDict

"`ImmutableDict(pairs...)` is a linked list of entries; `ImmutableDict(dict, pair)` puts one more in front."
struct ImmutableDict{K,V} <: AbstractDict{K,V}
    parent::ImmutableDict{K,V}
    key::K
    value::V

    ImmutableDict{K,V}() where {K,V} = new{K,V}()
    ImmutableDict{K,V}(key, value) where {K,V} = new{K,V}(new{K,V}(), key, value)
    ImmutableDict{K,V}(parent::ImmutableDict, key, value) where {K,V} = new{K,V}(parent, key, value)
end

ImmutableDict(entry::Pair{K,V}) where {K,V} = ImmutableDict{K,V}(entry.first, entry.second)
ImmutableDict(entry::Pair, others::Pair...) = ImmutableDict(ImmutableDict(entry), others...)
ImmutableDict(d::ImmutableDict{K,V}, entry::Pair) where {K,V} = ImmutableDict{K,V}(d, entry.first, entry.second)
ImmutableDict(d::ImmutableDict, a::Pair, b::Pair, others::Pair...) = afoldl(ImmutableDict, d, a, b, others...)

isempty(d::ImmutableDict) = !isdefined(d, :parent)
length(d::ImmutableDict) = count(Returns(true), d)
empty(::ImmutableDict, ::Type{K}, ::Type{V}) where {K,V} = ImmutableDict{K,V}()

iterate(d::ImmutableDict{K,V}, link::ImmutableDict{K,V} = d) where {K,V} =
    isempty(link) ? nothing : (Pair{K,V}(link.key, link.value), link.parent)

function get(d::ImmutableDict, key, default)
    while !isempty(d)
        isequal(d.key, key) && return d.value
        d = d.parent
    end
    return default
end
get(default::Callable, d::ImmutableDict, key) = haskey(d, key) ? d[key] : default()

# Entries that a later one hides still count.
function in(entry::Pair, d::ImmutableDict, equal = ==)
    while !isempty(d)
        isequal(d.key, entry.first) && equal(entry.second, d.value) && return true
        d = d.parent
    end
    return false
end

# A node of a hash array mapped trie (Bagwell, 2001). `bitmap` says which of the 32 children exist. A child is a
# node, or a vector of the entries whose keys share one hash.
struct TrieNode
    bitmap::UInt32
    children::Vector{Any}
end

"`PersistentDict(pairs...)` is an immutable hash table with `===` keys; `PersistentDict(dict, pair)` adds an entry."
struct PersistentDict{K,V} <: AbstractDict{K,V}
    root::TrieNode
    count::Int
end

PersistentDict{K,V}() where {K,V} = PersistentDict{K,V}(TrieNode(0, Any[]), 0)
PersistentDict{K,V}(entries::Pair...) where {K,V} = afoldl(PersistentDict, PersistentDict{K,V}(), entries...)
PersistentDict{K,V}(d::PersistentDict{K,V}, entries::Pair...) where {K,V} = afoldl(PersistentDict, d, entries...)
PersistentDict{K,V}(d::PersistentDict{K,V}, key, value) where {K,V} = PersistentDict(d, key, value)
PersistentDict(entry::Pair{K,V}, others::Pair...) where {K,V} = PersistentDict{K,V}(entry, others...)
PersistentDict(d::PersistentDict, entry::Pair) = PersistentDict(d, entry.first, entry.second)

function PersistentDict(d::PersistentDict{K,V}, key, value) where {K,V}
    entry = Pair{K,V}(key, value)
    bucket = push!(bucket_without(d, entry.first), entry)
    return PersistentDict{K,V}(with_bucket(d.root, objectid(entry.first), 0, bucket), d.count + !haskey(d, entry.first))
end

delete(values::NamedTuple, name::Symbol) = structdiff(values, NamedTuple{(name,)})

function delete(d::PersistentDict{K,V}, key) where {K,V}
    haskey(d, key) || return d
    return PersistentDict{K,V}(with_bucket(d.root, objectid(key), 0, bucket_without(d, key)), d.count - 1)
end

child_bit(code::UInt, shift::Int) = UInt32(1) << ((code >> shift) & 0x1f)
child_index(node::TrieNode, bit::UInt32) = count_ones(node.bitmap & (bit - 0x01)) + 1

# The entries whose keys have the hash `code`.
function bucket_for(d::PersistentDict{K,V}, code::UInt) where {K,V}
    child, shift = d.root, 0
    while child isa TrieNode
        bit = child_bit(code, shift)
        child.bitmap & bit == 0 && return Pair{K,V}[]
        child = child.children[child_index(child, bit)]
        shift += 5
    end
    bucket = child::Vector{Pair{K,V}}
    return objectid(bucket[1].first) == code ? bucket : Pair{K,V}[]
end
bucket_without(d::PersistentDict, key) = filter(entry -> entry.first !== key, bucket_for(d, objectid(key)))

# A copy of `node` in which the entries for `code` are those of `bucket`.
function with_bucket(node::TrieNode, code::UInt, shift::Int, bucket::Vector)
    bit = child_bit(code, shift)
    index, children = child_index(node, bit), copy(node.children)
    node.bitmap & bit == 0 && return TrieNode(node.bitmap | bit, insert!(children, index, bucket))
    child = children[index]
    if !(child isa TrieNode) && objectid(child[1].first) != code
        child = TrieNode(child_bit(objectid(child[1].first), shift + 5), Any[child])
    end
    child isa TrieNode || !isempty(bucket) || return TrieNode(node.bitmap & ~bit, deleteat!(children, index))
    children[index] = child isa TrieNode ? with_bucket(child, code, shift + 5, bucket) : bucket
    return TrieNode(node.bitmap, children)
end

length(d::PersistentDict) = d.count
empty(::PersistentDict, ::Type{K}, ::Type{V}) where {K,V} = PersistentDict{K,V}()
get(default::Callable, d::PersistentDict, key) = haskey(d, key) ? d[key] : default()

function get(d::PersistentDict, key, default)
    for entry in bucket_for(d, objectid(key))
        entry.first === key && return entry.second
    end
    return default
end

# The state is a linked list of what remains to be visited.
function iterate(d::PersistentDict{K,V}, pending = Pair{Any,Any}(d.root, nothing)) where {K,V}
    while pending !== nothing
        item, pending = pending
        item isa Pair{K,V} && return (item, pending)
        for child in (item isa TrieNode ? item.children : item)
            pending = Pair{Any,Any}(child, pending)
        end
    end
    return nothing
end
