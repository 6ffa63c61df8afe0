# Set algebra, for sets and for any other collection. Collections that are not sets keep their order.

export union, ∪, union!, intersect, ∩, intersect!, setdiff, setdiff!, symdiff, symdiff!, issubset, ⊆, ⊇, ⊈, ⊉, ⊊, ⊋,
    issetequal, isdisjoint

eltype(::Type{<:AbstractSet{T}}) where {T} = @isdefined(T) ? T : Any
sizehint!(s::AbstractSet, count; shrink::Bool = true) = s
empty(::AbstractSet{T}, ::Type{U} = T) where {T,U} = Set{U}()
emptymutable(::AbstractSet{T}, ::Type{U} = T) where {T,U} = Set{U}()
emptymutable(itr, ::Type{U}) where {U} = Vector{U}()
copymutable(s::AbstractSet) = union!(emptymutable(s), s)
copy!(to::AbstractSet, from::AbstractSet) = to === from ? to : union!(empty!(to), from)
convert(::Type{T}, s::AbstractSet) where {T<:AbstractSet} = s isa T ? s : T(s)::T
push!(s::AbstractSet, a, b, others...) = afoldl(push!, s, a, b, others...)
map(f, ::AbstractSet) = error("map is not defined on sets")

# Whether `in` takes constant time.
hasfastin(::Type) = false
hasfastin(::Type{<:Union{AbstractSet,AbstractDict,AbstractRange}}) = true
hasfastin(x) = hasfastin(typeof(x))

# A collection with the elements of `itr` and a fast `in`.
searchable(itr) = hasfastin(itr) && !(itr isa AbstractDict) ? itr : Set(itr)

joint_eltype(collections...) = promote_type(map(eltype, collections)...)

"`union(a, others...)`, or `a ∪ b`, has the elements that are in any of the collections."
union(a, others...) = union!(emptymutable(a, joint_eltype(a, others...)), a, others...)
union(s::AbstractSet) = copy(s)
const ∪ = union

"`union!(a, others...)` adds the elements of the other collections to `a`."
union!(s::AbstractSet, others...) = afoldl(union!, s, others...)
function union!(s::AbstractSet{T}, itr) where {T}
    haslength(itr) && sizehint!(s, length(s) + min(Int(length(itr))::Int, max_values(T)); shrink = false)
    for x in itr
        push!(s, x)
        length(s) == max_values(T) && break
    end
    return s
end

function union!(v::AbstractVector{T}, others...) where {T}
    seen = Set{T}()
    filter!(x -> !in!(x, seen), v)
    for other in others, x in other
        in!(x, seen) || push!(v, x)
    end
    return v
end

# How many distinct values a type has, as far as that is small.
max_values(::Type{T}) where {T} =
    T === Nothing ? 1 : T === Bool ? 2 : T <: Union{Int8,UInt8} && isconcretetype(T) ? 256 : typemax(Int)

"`intersect(a, others...)`, or `a ∩ b`, has the elements that are in all of the collections."
function intersect(a, others...)
    common = union!(emptymutable(a, joint_eltype(a, others...)), a)
    return afoldl(intersect!, common, others...)
end

function intersect(s::AbstractSet, other, others...)
    common = emptymutable(s, joint_eltype(s, other, others...))
    if hasfastin(other) && haslength(other) && length(s) < length(other)
        foreach(x -> x in other && push!(common, x), s)
    else
        foreach(x -> x in s && push!(common, x), other)
    end
    return afoldl(intersect!, common, others...)
end
intersect(s::AbstractSet) = copy(s)
const ∩ = intersect

"`intersect!(a, others...)` keeps in `a` only what is also in all the other collections."
intersect!(a::Union{AbstractSet,AbstractVector}, others...) = afoldl(intersect!, a, others...)
intersect!(v::AbstractVector) = unique!(v)
intersect!(s::AbstractSet, other) = filter!(in(searchable(other)), s)
intersect!(v::AbstractVector, other) = filter!(in(searchable(other)), unique!(v))

"`setdiff(a, others...)` has the elements of `a` that are in none of the other collections."
setdiff(a, others...) = afoldl(setdiff!, union!(emptymutable(a, joint_eltype(a, others...)), a), others...)
setdiff(s::AbstractSet, others...) = afoldl(setdiff!, copymutable(s), others...)

"`setdiff!(a, others...)` removes the elements of the other collections from `a`."
setdiff!(a::Union{AbstractSet,AbstractVector}, others...) = afoldl(setdiff!, a, others...)
setdiff!(v::AbstractVector) = unique!(v)
setdiff!(v::AbstractVector, other) = filter!(!in(searchable(other)), unique!(v))
function setdiff!(s::AbstractSet, other)
    for x in other
        delete!(s, x)
    end
    return s
end

"`symdiff(a, others...)` has the elements that are in an odd number of the collections."
symdiff(a, others...) = symdiff!(emptymutable(a, joint_eltype(a, others...)), a, others...)

"`symdiff!(a, others...)` makes `a` the symmetric difference of itself and the other collections."
symdiff!(s::AbstractSet, others...) = afoldl(symdiff!, s, others...)
function symdiff!(s::AbstractSet, other)
    for x in (other isa AbstractSet && other !== s ? other : unique(other))
        x in s ? delete!(s, x) : push!(s, x)
    end
    return s
end

function symdiff!(v::AbstractVector{T}, others...) where {T}
    odd = symdiff!(Set{T}(), v, others...)
    return filter!(in(odd), union!(v, others...))
end

"`issubset(a, b)`, or `a ⊆ b`, says whether every element of `a` is in `b`."
function issubset(a, b)
    haslength(b) && a isa AbstractSet && length(a) > length(b) && return false
    !hasfastin(b) && haslength(b) && length(b) > 70 && return issubset(a, Set(b))
    for x in a
        x in b || return false
    end
    return true
end
const ⊆ = issubset

"`a ⊇ b` is `b ⊆ a`."
⊇(a, b) = b ⊆ a
"`a ⊈ b` is `!(a ⊆ b)`."
⊈(a, b) = !(a ⊆ b)
"`a ⊉ b` is `!(a ⊇ b)`."
⊉(a, b) = !(b ⊆ a)
"`a ⊊ b` says whether `a` is a subset of `b` and lacks some element of it."
⊊(a, b) = a ⊆ b && b ⊈ a
"`a ⊋ b` is `b ⊊ a`."
⊋(a, b) = b ⊊ a

"`issetequal(a, b)` says whether two collections have the same elements, in any order and number."
issetequal(a, b) = issetequal(a isa AbstractSet ? a : Set(a), b isa AbstractSet ? b : Set(b))
issetequal(a::AbstractUnitRange{<:Integer}, b::AbstractUnitRange{<:Integer}) = a == b
issetequal(a::AbstractSet, b::AbstractSet) = a == b

"`isdisjoint(a, b)` says whether two collections have no element in common."
function isdisjoint(a, b)
    hasfastin(a) && (!hasfastin(b) || (haslength(a) && haslength(b) && length(a) > length(b))) && return !any(in(a), b)
    return !any(in(hasfastin(b) || (haslength(b) && length(b) <= 70) ? b : Set(b)), a)
end
isdisjoint(a::OrdinalRange{<:Integer}, b::OrdinalRange{<:Integer}) = isempty(intersect(a, b))

for f in (:issubset, :⊇, :⊈, :⊉, :⊊, :⊋, :issetequal, :isdisjoint)
    @eval $f(b) = Fix2($f, b)
end

==(a::AbstractSet, b::AbstractSet) = length(a) == length(b) && a ⊆ b
<(a::AbstractSet, b::AbstractSet) = length(a) < length(b) && a ⊆ b
<=(a::AbstractSet, b::AbstractSet) = a ⊆ b

function hash(s::AbstractSet, h::UInt)
    elements = 0x852ada37cfe8e0ce
    for x in s
        elements = xor(elements, hash(x))
    end
    return hash(elements, h)
end

function filter(keep, s::AbstractSet)
    kept = emptymutable(s)
    for x in s
        keep(x) && push!(kept, x)
    end
    return kept
end

filter!(keep, s::AbstractSet) = setdiff!(s, eltype(s)[x for x in s if !keep(x)])

"`in!(x, set)` says whether `x` was in the set, and adds it if not."
in!(x, s::AbstractSet) = x in s || (push!(s, x); false)
