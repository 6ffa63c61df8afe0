# What any dictionary gets from `iterate`, `length`, `get` and, if it can change, `setindex!` and `delete!`.

export merge!, mergewith, mergewith!, get!, getkey, delete!, empty!, filter!, map!, copy!, sizehint!

# The default that no dictionary holds, to tell an absent key from any value.
struct NotFound end
const secret_table_token = NotFound()

eltype(::Type{<:AbstractDict{K,V}}) where {K,V} =
    @isdefined(K) ? (@isdefined(V) ? Pair{K,V} : Pair{K}) : (@isdefined(V) ? Pair{<:Any,V} : Pair)

"`keytype(dict)` is the type of the keys of a dictionary or a dictionary type."
keytype(::Type{<:AbstractDict{K}}) where {K} = K
keytype(dict::AbstractDict) = keytype(typeof(dict))
"`valtype(dict)` is the type of the values of a dictionary or a dictionary type."
valtype(::Type{<:AbstractDict{<:Any,V}}) where {V} = V
valtype(dict::AbstractDict) = valtype(typeof(dict))

struct KeySet{K,T<:AbstractDict{K}} <: AbstractSet{K}
    dict::T
end

struct ValueIterator{T<:AbstractDict}
    dict::T
end

"`keys(collection)` iterates over the keys of a dictionary, or the indices of an indexable collection."
keys(dict::AbstractDict) = KeySet(dict)
"`values(collection)` iterates over the values, in the order of `keys`."
values(dict::AbstractDict) = ValueIterator(dict)
pairs(dict::AbstractDict) = dict

length(view::Union{KeySet,ValueIterator}) = length(view.dict)
isempty(view::Union{KeySet,ValueIterator}) = isempty(view.dict)
eltype(::Type{ValueIterator{T}}) where {T} = valtype(T)
copy(view::KeySet) = copymutable(view)
in(key, view::KeySet) = get(view.dict, key, secret_table_token) !== secret_table_token

function iterate(view::Union{KeySet,ValueIterator}, state...)
    next = iterate(view.dict, state...)
    next === nothing && return nothing
    return (view isa KeySet ? next[1][1] : next[1][2], next[2])
end

haskey(dict::AbstractDict, key) = key in keys(dict)

function in(entry::Pair, dict::AbstractDict, equal = ==)
    value = get(dict, entry.first, secret_table_token)
    return value !== secret_table_token && equal(value, entry.second)
end

in(_, ::AbstractDict) = error("AbstractDict collections only contain Pairs;\n",
                              "Either look for e.g. A=>B instead, or use the `keys` or `values`\n",
                              "function if you are looking for a key or value respectively.")

function getindex(dict::AbstractDict{<:Any,V}, key) where {V}
    value = get(dict, key, secret_table_token)
    value === secret_table_token && throw_key_error(key)
    return value::V
end

# `dict[a, b]` means `dict[(a, b)]`.
getindex(dict::AbstractDict, a, b, others...) = dict[(a, b, others...)]
setindex!(dict::AbstractDict, value, a, b, others...) = setindex!(dict, value, (a, b, others...))

"`get!(dict, key, default)` and `get!(f, dict, key)` give the value for `key`, storing the default if there is none."
get!(dict::AbstractDict, key, default) = get!(Returns(default), dict, key)
function get!(default::Callable, dict::AbstractDict, key)
    haskey(dict, key) && return dict[key]
    value = default()
    dict[key] = value
    return value
end

push!(dict::AbstractDict, entry::Pair) = (setindex!(dict, entry.second, entry.first); dict)
push!(dict::AbstractDict, a::Pair, b::Pair, others::Pair...) = afoldl(push!, dict, a, b, others...)

"`empty(collection[, types...])` makes an empty collection like the given one, perhaps with other element types."
empty(dict::AbstractDict) = empty(dict, keytype(dict), valtype(dict))
empty(dict::AbstractDict, ::Type{V}) where {V} = empty(dict, keytype(dict), V)
empty(::AbstractDict, ::Type{K}, ::Type{V}) where {K,V} = Dict{K,V}()
emptymutable(dict::AbstractDict) = empty(dict)
emptymutable(dict::AbstractDict, K::Type, V::Type) = empty(dict, K, V)

copy(dict::AbstractDict) = merge!(empty(dict), dict)
copy!(to::AbstractDict, from::AbstractDict) = to === from ? to : merge!(empty!(to), from)
sizehint!(dict::AbstractDict, count; shrink::Bool = true) = dict

function convert(::Type{T}, dict::AbstractDict) where {T<:AbstractDict}
    dict isa T && return dict
    converted = T(dict)
    length(converted) == length(dict) || error("key collision during dictionary conversion")
    return converted
end

"`merge!(dict, others...)` copies the entries of the other dictionaries into `dict`."
function merge!(dict::AbstractDict, others::AbstractDict...)
    for other in others
        haslength(dict) && haslength(other) && sizehint!(dict, length(dict) + length(other); shrink = false)
        for (key, value) in other
            dict[key] = value
        end
    end
    return dict
end

"`mergewith!(combine, dict, others...)` is like `merge!`, but combines the values of a repeated key."
mergewith!(combine, dict::AbstractDict, others::AbstractDict...) = afoldl(mergewith!(combine), dict, others...)
function mergewith!(combine, dict::AbstractDict, other::AbstractDict)
    dict isa Dict && haslength(other) && sizehint!(dict, length(dict) + length(other); shrink = false)
    for (key, value) in other
        dict[key] = haskey(dict, key) ? combine(dict[key], value) : value
    end
    return dict
end
mergewith!(combine) = (dicts...) -> mergewith!(combine, dicts...)
merge!(combine::Callable, dicts...) = mergewith!(combine, dicts...)

# A `Dict` with the entries of `dict`, and types wide enough for those of the others.
function _typeddict(dict::AbstractDict, others::AbstractDict...)
    K = promote_type(keytype(dict), map(keytype, others)...)
    V = promote_type(valtype(dict), map(valtype, others)...)
    return Dict{K,V}(dict)
end

merge(dict::AbstractDict, others::AbstractDict...) = merge!(_typeddict(dict, others...), others...)
merge(combine::Callable, dict::AbstractDict, others::AbstractDict...) = mergewith(combine, dict, others...)

"`mergewith(combine, dict, others...)` is like `merge`, but combines the values of a repeated key."
mergewith(combine, dict::AbstractDict, others::AbstractDict...) =
    mergewith!(combine, _typeddict(dict, others...), others...)
mergewith(combine) = (dicts...) -> mergewith(combine, dicts...)

function filter(keep, dict::AbstractDict)
    kept = empty(dict)
    for entry in dict
        keep(entry) && (kept[entry.first] = entry.second)
    end
    return kept
end

function filter!(keep, dict::AbstractDict)
    doomed = keytype(dict)[entry.first for entry in dict if !keep(entry)]
    foreach(Fix1(delete!, dict), doomed)
    return dict
end

# For dictionaries that allow deletion while they are iterated.
function filter_in_one_pass!(keep, dict::AbstractDict)
    for entry in dict
        keep(entry) || delete!(dict, entry.first)
    end
    return dict
end

function map!(f, view::ValueIterator)
    for (key, value) in pairs(view.dict)
        view.dict[key] = f(value)
    end
    return view
end

map(f, ::AbstractDict) = error("map is not defined on dictionaries")

compares_by_identity(::AbstractDict) = false

function ==(a::AbstractDict, b::AbstractDict)
    compares_by_identity(a) == compares_by_identity(b) && length(a) == length(b) || return false
    unknown = false
    for entry in a
        found = in(entry, b)
        found === missing ? (unknown = true) : found || return false
    end
    return unknown ? missing : true
end

function isequal(a::AbstractDict, b::AbstractDict)
    a === b && return true
    compares_by_identity(a) == compares_by_identity(b) && length(a) == length(b) || return false
    return all(entry -> in(entry, b, isequal), a)
end

function hash(dict::AbstractDict, h::UInt)
    entries = 0x6d35bb51952d5539
    for (key, value) in dict
        entries = xor(entries, hash(key, hash(value)))
    end
    return hash(entries, h)
end

@noinline throw_not_entries() =
    throw(ArgumentError("AbstractDict(kv): kv needs to be an iterator of 2-tuples or pairs"))

# Builds a dictionary from pairs or 2-tuples. `dict_type(K, V)` gives its type for key and value types.
dict_with_eltype(dict_type, entries, ::Type{<:Union{Pair{K,V},Tuple{K,V}}}) where {K,V} =
    @isdefined(K) && @isdefined(V) ? dict_type(K, V)(entries) : dict_by_widening(dict_type, entries)
dict_with_eltype(dict_type, entries, ::Type{Union{}}) = dict_by_widening(dict_type, entries)
dict_with_eltype(dict_type, entries, ::Type) = dict_by_widening(dict_type, entries)
dict_with_eltype(dict_type, ::Type{Pair{K,V}}) where {K,V} = dict_type(K, V)()
dict_with_eltype(dict_type, ::Type) = dict_type(Any, Any)()

function dict_by_widening(dict_type, entries)
    entries isa Generator || applicable(iterate, entries) || throw_not_entries()
    next = iterate(entries)
    next === nothing && return empty_dict_for(dict_type, inferred_eltype(entries))
    key, value = as_entry(next[1])
    dict = dict_type(typeof(key), typeof(value))()
    haslength(entries) && sizehint!(dict, length(entries))
    dict[key] = value
    return grow_to!(dict, entries, next[2])
end

empty_dict_for(dict_type, ::Type{T}) where {T} =
    isconcretetype(T) && T <: Union{Pair,Tuple{Any,Any}} ? dict_type(fieldtype(T, 1), fieldtype(T, 2))() :
        dict_type(Any, Any)()

as_entry(entry::Union{Pair,Tuple{Any,Any}}) = entry
as_entry(entry) = applicable(iterate, entry) && (!haslength(entry) || length(entry) == 2) ? Tuple{Any,Any}(entry) :
    throw_not_entries()

# Adds the remaining entries, moving to a dictionary of wider types when one does not fit.
function grow_to!(dict::AbstractDict{K,V}, entries, state) where {K,V}
    next = iterate(entries, state)
    while next !== nothing
        key, value = as_entry(next[1])
        if !(key isa K && value isa V)
            wider = merge!(empty(dict, promote_typejoin(K, typeof(key)), promote_typejoin(V, typeof(value))), dict)
            wider[key] = value
            return grow_to!(wider, entries, next[2])
        end
        dict[key] = value
        next = iterate(entries, next[2])
    end
    return dict
end

function grow_to!(dict::AbstractDict, entries)
    next = iterate(entries)
    next === nothing && return dict
    key, value = next[1]
    return grow_to!(push!(empty(dict, typeof(key), typeof(value)), key => value), entries, next[2])
end

function add_entries!(dict::AbstractDict, entries)
    for (key, value) in entries
        dict[key] = value
    end
    return dict
end

# `key` as a `K`, if that leaves it the same key.
@inline function checked_key(::Type{K}, key, same = isequal) where {K}
    key isa K && return key
    converted = convert(K, key)::K
    same(converted, key) || throw(TypeError(:dict_key, K, key))
    return converted
end
