# `Pair`, and `Pairs`: the view of an indexable collection as a dictionary from its indices to its elements.

export =>, pairs
public Pairs

"`a => b` is `Pair(a, b)`."
const => = Pair

Pair{A,B}(a, b) where {A,B} = (@inline; @_new(Pair{A,B}, as_type(A, a)::A, as_type(B, b)::B))

eltype(::Type{Pair{A,B}}) where {A,B} = Union{A,B}
length(::Pair) = 2
firstindex(::Pair) = 1
lastindex(::Pair) = 2
first(p::Pair) = p.first
last(p::Pair) = p.second
getindex(p::Pair, i::Int) = (@inline; getfield(p, i))
getindex(p::Pair, i::Real) = getfield(p, convert(Int, i))
iterate(p::Pair, i::Int = 1) = (@inline; i > 2 ? nothing : (getfield(p, i), i + 1))
indexed_iterate(p::Pair, i::Int, state = 1) = (@inline; (getfield(p, i), i + 1))
reverse(p::Pair{A,B}) where {A,B} = Pair{B,A}(p.second, p.first)

==(p::Pair, q::Pair) = (p.first == q.first) & (p.second == q.second)
isequal(p::Pair, q::Pair) = isequal(p.first, q.first) && isequal(p.second, q.second)
isless(p::Pair, q::Pair) = isequal(p.first, q.first) ? isless(p.second, q.second) : isless(p.first, q.first)
hash(p::Pair, h::UInt) = hash(p.second, hash(p.first, h))

convert(::Type{Pair{A,B}}, p::Pair) where {A,B} = p isa Pair{A,B} ? p : Pair{A,B}(p.first, p.second)
promote_rule(::Type{Pair{A,B}}, ::Type{Pair{C,D}}) where {A,B,C,D} = Pair{promote_type(A, C),promote_type(B, D)}

"`Pairs(collection, keys)` is a dictionary that maps each key to `collection[key]`."
struct Pairs{K,V,I,A} <: AbstractDict{K,V}
    data::A
    itr::I  # `nothing` stands for `keys(data)`
end
Pairs{K,V}(data::A, itr::I) where {K,V,I,A} = Pairs{K,V,I,A}(data, itr)
Pairs{K}(data::A, itr::I) where {K,I,A} = Pairs{K,eltype(A),I,A}(data, itr)
Pairs(data::A, itr::I) where {I,A} = Pairs{I === Nothing ? keytype(A) : eltype(I),eltype(A),I,A}(data, itr)

"`pairs(collection)` iterates over `key => value` for each key or index of the collection."
pairs(nt::NamedTuple) = (@inline; @_new(Pairs{Symbol,eltype(typeof(nt)),Nothing,typeof(nt)}, nt, nothing))
pairs(::NamedTuple{(),Tuple{}}) = NO_KEYWORDS
pairs(t::Union{Tuple,SimpleVector}) = Pairs(t, keys(t))
pairs(p::Pairs) = p

const NO_KEYWORDS = @_new(Pairs{Symbol,Union{},Nothing,NamedTuple{(),Tuple{}}}, NamedTuple(), nothing)

keys(p::Pairs) = getfield(p, :itr) === nothing ? keys(getfield(p, :data)) : getfield(p, :itr)
values(p::Pairs) = getfield(p, :data)
length(p::Pairs) = length(keys(p))
isempty(p::Pairs) = isempty(keys(p))
axes(p::Pairs) = axes(keys(p))
size(p::Pairs) = size(keys(p))

@propagate_inbounds function iterate(p::Pairs{K,V}, state...) where {K,V}
    next = iterate(keys(p), state...)
    next === nothing && return nothing
    return (Pair{K,V}(next[1], values(p)[next[1]]), next[2])
end

haskey(p::Pairs, key) = key in keys(p)
haskey(p::Pairs{Symbol,<:Any,Nothing,<:NamedTuple}, key::Symbol) = (@inline; haskey(values(p), key))
@propagate_inbounds getindex(p::Pairs, key) = values(p)[key]
@propagate_inbounds setindex!(p::Pairs, value, key) = (values(p)[key] = value; p)
get(p::Pairs, key, default) = (@inline; get(values(p), key, default))
get(default::Callable, p::Pairs, key) = (@inline; get(default, values(p), key))

merge(a::NamedTuple, b::Pairs{<:Any,<:Any,Nothing,<:NamedTuple}) = (@inline; merge(a, values(b)))
