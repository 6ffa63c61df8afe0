# Turning what is written between brackets into `Int`s and arrays of indices, and finding the shape that they select.

export to_indices
public to_index

# The positions at which a mask is true. It can be iterated but not indexed.
struct LogicalIndex{T,A<:AbstractArray{Bool}} <: AbstractVector{T}
    mask::A
    sum::Int

    LogicalIndex{T}(mask::A) where {T,A<:AbstractArray{Bool}} = new{T,A}(mask, count(mask))
end

LogicalIndex(mask::AbstractArray{Bool}) = LogicalIndex{keytype(mask)}(mask)

size(index::LogicalIndex) = (index.sum,)
collect(index::LogicalIndex{T}) where {T} = copy_iterated!(Vector{T}(undef, index.sum), index)

@inline function iterate(index::LogicalIndex{T}, state...) where {T}
    positions = eachindex(T === Int ? IndexLinear() : IndexCartesian(), index.mask)
    next = iterate(positions, state...)
    while next !== nothing && !@inbounds(index.mask[next[1]])
        next = iterate(positions, next[2])
    end
    return next
end

indexable(index) = index isa LogicalIndex ? collect(index) : index

"`to_index(A, i)` converts one index to an `Int` or an array of indices. Index types extend `to_index(i)`."
to_index(A, i) = to_index(i)
to_index(::Array, i::UInt) = i % Int  # one that is too large is out of bounds, and needs no check of its own
to_index(i::Integer) = convert(Int, i)::Int
to_index(i::Bool) = throw_invalid_index(i)
to_index(mask::AbstractArray{Bool}) = LogicalIndex(mask)
to_index(indices::AbstractArray) = indices
to_index(indices::AbstractArray{Union{}}) = indices
to_index(::Colon) = throw(ArgumentError("colons must be converted by to_indices(...)"))
to_index(i) = throw_invalid_index(i)

@noinline throw_invalid_index(@nospecialize(i)) =
    throw(ArgumentError("invalid index: $(repr(i; context = :limit => true)) of type $(typeof(i))"))

# How many dimensions of an array an index selects from.
span(_) = 1
span(::Union{CartesianIndex{N},AbstractArray{CartesianIndex{N}},AbstractArray{Bool,N}}) where {N} = N

# `ranges` without its first `N`, and those first `N`, padded with axes of length one.
drop_axes(ranges::Tuple, ::Val{N}) where {N} = ntuple(d -> ranges[d+N], Val(max(0, length(ranges) - N)))
drop_axes(ranges::Tuple, ::Val{1}) = safe_tail(ranges)
take_axes(ranges::Tuple, ::Val{N}) where {N} =
    N == 0 ? () : (first_axis(ranges), take_axes(safe_tail(ranges), Val(N - 1))...)

"`to_indices(A, I::Tuple)` converts the indices `I` of `A` to `Int`s and arrays of indices."
@inline to_indices(A, I::Tuple) = to_indices(A, axes(A), I)
@inline to_indices(A, I::Tuple{Any}) = to_indices(A, span(I[1]) == 1 ? (eachindex(IndexLinear(), A),) : axes(A), I)
# Scalar indices have methods of their own, so that a package's method for mixtures with its index types leaves them be.
@inline to_indices(A, I::Tuple{Vararg{Union{Integer,CartesianIndex}}}) = to_indices(A, axes(A), I)
to_indices(A, I::Tuple{Integer}) = (to_index(A, I[1]),)
to_indices(A, I::Tuple{Vararg{Int}}) = I
to_indices(A, I::Tuple{Int}) = I
to_indices(A, I::Tuple{CartesianIndex}) = I[1].I
to_indices(A, I::Tuple{AbstractArray{Bool}}) =
    (IndexStyle(A) isa IndexLinear ? LogicalIndex{Int}(I[1]) : LogicalIndex(I[1]),)

to_indices(A, ranges, ::Tuple{}) = ()
@inline to_indices(A, ranges, I::Tuple{Any,Vararg}) =
    (expand_index(A, ranges, I[1])..., to_indices(A, drop_axes(ranges, Val(span(I[1]))), tail(I))...)

expand_index(A, ranges, i) = (to_index(A, i),)
expand_index(A, ranges, ::Colon) = (Slice(first_axis(ranges)),)
expand_index(A, ranges, index::CartesianIndex) = index.I
expand_index(A, ranges, region::CartesianIndices) = ndims(region) == 0 ? (region,) : region.indices

# The axes of what converted indices select: those of each index, side by side.
index_shape() = ()
@inline index_shape(i::Real, others...) = index_shape(others...)
@inline index_shape(indices::AbstractArray, others...) = (axes(indices)..., index_shape(others...)...)

total_span(::Tuple{}) = 0
total_span(I::Tuple) = span(I[1]) + total_span(tail(I))
