# Indices with one number per dimension, regions of them, and the conversion to and from linear indices.

export CartesianIndex, CartesianIndices, LinearIndices

abstract type AbstractCartesianIndex{N} end

"`CartesianIndex(i, j, ...)` is one value that indexes several dimensions."
struct CartesianIndex{N} <: AbstractCartesianIndex{N}
    I::NTuple{N,Int}

    CartesianIndex{N}(index::NTuple{N,Integer}) where {N} = new{N}(index)
end

CartesianIndex(index::NTuple{N,Integer}) where {N} = CartesianIndex{N}(index)
CartesianIndex(index::Vararg{Integer,N}) where {N} = CartesianIndex{N}(index)
CartesianIndex(parts::Union{Integer,CartesianIndex}...) = CartesianIndex(flatten_indices(parts))
CartesianIndex(parts::Tuple{Vararg{Union{Integer,CartesianIndex}}}) = CartesianIndex(flatten_indices(parts))
CartesianIndex{N}(index::Integer...) where {N} = CartesianIndex{N}(fill_to_length(index, 1, Val(N)))
CartesianIndex{N}(index::Tuple{Vararg{Integer}}) where {N} = CartesianIndex{N}(fill_to_length(index, 1, Val(N)))
CartesianIndex{N}(index::CartesianIndex{N}) where {N} = index

flatten_indices(::Tuple{}) = ()
flatten_indices(parts::Tuple) =
    ((parts[1] isa CartesianIndex ? parts[1].I : (parts[1],))..., flatten_indices(tail(parts))...)

Tuple(index::CartesianIndex) = index.I
length(::Union{CartesianIndex{N},Type{CartesianIndex{N}}}) where {N} = N
firstindex(::CartesianIndex) = 1
lastindex(index::CartesianIndex) = length(index)
@propagate_inbounds getindex(index::CartesianIndex, d::Integer) = index.I[d]
get(index::CartesianIndex, d::Integer, default) = get(index.I, d, default)
setindex(index::CartesianIndex, value, d) = CartesianIndex(setindex(index.I, value, d))
eltype(::Type{<:CartesianIndex}) = Int

iterate(::CartesianIndex) =
    error("iteration is deliberately unsupported for CartesianIndex. Use `I` rather than `I...`, or use `Tuple(I)...`")

zero(::Union{CartesianIndex{N},Type{CartesianIndex{N}}}) where {N} = CartesianIndex(ntuple(Returns(0), Val(N)))
oneunit(::Union{CartesianIndex{N},Type{CartesianIndex{N}}}) where {N} = CartesianIndex(ntuple(Returns(1), Val(N)))
one(index::Union{CartesianIndex,Type{<:CartesianIndex}}) = oneunit(index)

for op in (:+, :-, :min, :max)
    @eval @inline $op(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex{N}(map($op, a.I, b.I))
end

+(index::CartesianIndex) = index
@inline -(index::CartesianIndex{N}) where {N} = CartesianIndex{N}(map(-, index.I))
@inline *(factor::Integer, index::CartesianIndex{N}) where {N} = CartesianIndex{N}(map(Fix1(*, factor), index.I))
*(index::CartesianIndex, factor::Integer) = factor * index
==(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = a.I === b.I
isless(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = isless(reverse(a.I), reverse(b.I))
hash(index::CartesianIndex, h::UInt) = fold_from(identity, FlipArgs(hash), h + 0xd60ca92f8284b8b0, index.I)

convert(::Type{T}, index::CartesianIndex{1}) where {T<:Number} = convert(T, index[1])
convert(::Type{T}, index::CartesianIndex) where {T<:Tuple} = convert(T, index.I)

"`CartesianIndices(A)` is the array of all the `CartesianIndex`es of an array, a size or a tuple of ranges."
struct CartesianIndices{N,R<:NTuple{N,OrdinalRange{Int,Int}}} <: AbstractArray{CartesianIndex{N},N}
    indices::R
end

as_index_range(n::Integer) = OneTo{Int}(n)
as_index_range(r::OrdinalRange{<:Integer}) = OrdinalRange{Int,Int}(r)

CartesianIndices(shape::Tuple{Vararg{Union{Integer,OrdinalRange{<:Integer}}}}) =
    CartesianIndices(map(as_index_range, shape))
CartesianIndices(A::AbstractArray) = CartesianIndices(axes(A))
CartesianIndices(corner::CartesianIndex) = CartesianIndices(corner.I)

(:)(start::CartesianIndex{N}, stop::CartesianIndex{N}) where {N} = CartesianIndices(map(:, start.I, stop.I))
(:)(start::CartesianIndex{N}, step::CartesianIndex{N}, stop::CartesianIndex{N}) where {N} =
    CartesianIndices(map(:, start.I, step.I, stop.I))

convert(::Type{CartesianIndices{N,R}}, region::CartesianIndices{N}) where {N,R} =
    CartesianIndices{N,R}(convert(R, region.indices))
convert(::Type{T}, region::CartesianIndices) where {T<:Tuple} = convert(T, region.indices)
promote_rule(::Type{CartesianIndices{N,A}}, ::Type{CartesianIndices{N,B}}) where {N,A,B} =
    CartesianIndices{N,Tuple{map(promote_type, fieldtypes(A), fieldtypes(B))...}}

getindex(r::Ref, ::CartesianIndex{0}) = r[]
setindex!(r::Ref, value, ::CartesianIndex{0}) = setindex!(r, value)

size(region::CartesianIndices) = map(length, region.indices)
axes(region::CartesianIndices) = map(axes1, region.indices)
isempty(region::CartesianIndices) = any(isempty, region.indices)
first(region::CartesianIndices) = CartesianIndex(map(first, region.indices))
last(region::CartesianIndices) = CartesianIndex(map(last, region.indices))
step(region::CartesianIndices) = CartesianIndex(map(step, region.indices))
copy(region::CartesianIndices) = region

@inline function getindex(region::CartesianIndices{N}, I::Vararg{Int,N}) where {N}
    @boundscheck checkbounds(region, I...)
    return CartesianIndex{N}(map((r, i) -> @inbounds(r[i]), region.indices, I))
end

@inline function getindex(region::CartesianIndices{N},
                          I::Vararg{Union{OrdinalRange{<:Integer,<:Integer},Colon},N}) where {N}
    @boundscheck checkbounds(region, I...)
    return CartesianIndices(map(getindex, region.indices, I))
end

getindex(::CartesianIndices{0}) = CartesianIndex()
@propagate_inbounds getindex(region::CartesianIndices{N}, part::CartesianIndices{N}) where {N} =
    N == 0 ? region : region[part.indices...]

@inline in(index::CartesianIndex{N}, region::CartesianIndices{N}) where {N} = all(map(in, index.I, region.indices))
in(::CartesianIndex, ::CartesianIndices) = false

function ==(a::CartesianIndices{N}, b::CartesianIndices{N}) where {N}
    return size(a) == size(b) && (isempty(a) || a.indices == b.indices)
end

intersect(a::CartesianIndices{N}, b::CartesianIndices{N}) where {N} =
    CartesianIndices(map(intersect, a.indices, b.indices))
issubset(a::CartesianIndices{N}, b::CartesianIndices{N}) where {N} =
    isempty(a) || all(map(issubset, a.indices, b.indices))

function reverse(region::CartesianIndices{N}; dims = :) where {N}
    dims isa Colon && return CartesianIndices(map(reverse, region.indices))
    return CartesianIndices(map((r, flip) -> flip ? reverse(r) : r, region.indices, reversed_dimensions(dims, Val(N))))
end

Iterators.reverse(region::CartesianIndices) = reverse(region)
iterate(r::Iterators.Reverse{<:CartesianIndices}) = iterate(reverse(r.itr))
iterate(r::Iterators.Reverse{<:CartesianIndices}, previous::CartesianIndex) = iterate(reverse(r.itr), previous)

# Steps a position like an odometer, and says whether it is still inside.
next_position(::Tuple{}, ::Tuple{}) = (false, ())

@inline function next_position(position::Tuple, ranges::Tuple)
    position[1] != last(ranges[1]) && return (true, (position[1] + step(ranges[1]), tail(position)...))
    inside, others = next_position(tail(position), tail(ranges))
    return (inside, (first(ranges[1]), others...))
end

@inline iterate(region::CartesianIndices) = isempty(region) ? nothing : (first(region), first(region))

@inline function iterate(region::CartesianIndices{N}, previous::CartesianIndex{N}) where {N}
    # A way back of its own lets the compiler make an inner loop of the first dimension.
    if N > 1 && previous[1] != last(region.indices[1])
        below = CartesianIndex{N}((previous[1] + step(region.indices[1]), tail(previous.I)...))
        return (below, below)
    end
    inside, position = next_position(previous.I, region.indices)
    next = CartesianIndex{N}(position)
    return inside ? (next, next) : nothing
end

# The neighbour of a position in a region. Only the last dimension may leave its range.
function neighbour(position::Tuple, ranges::Tuple, direction::Int)
    length(position) == 1 && return (position[1] + direction,)
    position[1] + direction in ranges[1] && return (position[1] + direction, tail(position)...)
    return (direction > 0 ? first(ranges[1]) : last(ranges[1]), neighbour(tail(position), tail(ranges), direction)...)
end

nextind(A::AbstractArray{<:Any,N}, index::CartesianIndex{N}) where {N} = CartesianIndex(neighbour(index.I, axes(A), 1))
prevind(A::AbstractArray{<:Any,N}, index::CartesianIndex{N}) where {N} = CartesianIndex(neighbour(index.I, axes(A), -1))

"`LinearIndices(A)` is the array, shaped like `A`, of the linear index of each of its elements."
struct LinearIndices{N,R<:NTuple{N,AbstractUnitRange{Int}}} <: AbstractArray{Int,N}
    indices::R
end

LinearIndices(shape::Tuple{Vararg{Union{Integer,AbstractUnitRange{<:Integer}}}}) =
    LinearIndices(map(as_index_range, shape))
LinearIndices(A::Union{AbstractArray,SimpleVector}) = LinearIndices(A isa SimpleVector ? (length(A),) : axes(A))

function LinearIndices(region::CartesianIndices)
    all(r -> step(r) == 1, region.indices) && return LinearIndices(axes(region))
    throw(ArgumentError("LinearIndices for $(typeof(region)) with non-1 step size is not yet supported."))
end

convert(::Type{LinearIndices{N,R}}, indices::LinearIndices{N}) where {N,R} =
    LinearIndices{N,R}(convert(R, indices.indices))

IndexStyle(::Type{<:LinearIndices}) = IndexLinear()
size(indices::LinearIndices) = map(length, indices.indices)
axes(indices::LinearIndices) = map(axes1, indices.indices)
first(indices::LinearIndices) = firstindex(indices)
last(indices::LinearIndices) = lastindex(indices)
copy(indices::LinearIndices) = indices

@inline function getindex(indices::LinearIndices, i::Int)
    @boundscheck checkbounds(indices, i)
    return i
end

@inline function getindex(indices::LinearIndices, r::AbstractRange{<:Integer})
    @boundscheck checkbounds(indices, r)
    return eachindex(IndexLinear(), indices)[r]
end

iterate(indices::LinearIndices, i::Int = firstindex(indices)) = i > lastindex(indices) ? nothing : (i, i + 1)

# How many elements come before the one at `I`, which is in bounds. Either tuple may have extra dimensions of length
# one.
elements_before(::Tuple, ::Tuple) = 0
@inline elements_before(ranges::Tuple{Any,Vararg}, I::Tuple{Any,Vararg}) =
    (I[1] - Int(first(ranges[1]))) + Int(length(ranges[1])) * elements_before(tail(ranges), tail(I))

@inline _to_linear_index(A::AbstractArray, I::Integer...) = Int(firstindex(A)) + elements_before(axes(A), I)

_sub2ind(dims::Tuple, I::Integer...) = 1 + elements_before(map(as_index_range, dims), I)
_ind2sub(dims::Tuple, i::Integer) = position_after(map(as_index_range, dims), Int(i) - 1)

# The position of the element that has `offset` elements before it.
position_after(::Tuple{}, offset::Int) = ()
position_after(ranges::Tuple{Any}, offset::Int) = (offset + Int(first(ranges[1])),)

@inline function position_after(ranges::Tuple, offset::Int)
    rounds, remainder = divrem(offset, Int(length(ranges[1])))
    return (remainder + Int(first(ranges[1])), position_after(tail(ranges), rounds)...)
end

getindex(t::Tuple, index::CartesianIndex{1}) = t[index[1]]
getindex(x::Number, index::CartesianIndex) = x[Tuple(index)...]
