# `SubArray`: an array that reads and writes a selection of the elements of another.

export SubArray, view, selectdim

"""
`SubArray{T,N,P,I,L}` is the type of `view(parent::P, indices::I...)`. `L` says whether its elements are evenly spaced.
"""
struct SubArray{T,N,P,I,L} <: AbstractArray{T,N}
    parent::P
    indices::I
    # When `L` holds, element `i` is `parent[offset1 + stride1 * i]`.
    offset1::Int
    stride1::Int
end

const ScalarIndex = Real
const FastSubArray{T,N,P,I} = SubArray{T,N,P,I,true}
const FastContiguousSubArray{T,N,P,I<:Union{Tuple{AbstractUnitRange,Vararg{Any}},Tuple{Vararg{ScalarIndex}}}} =
    SubArray{T,N,P,I,true}

# Elements are evenly spaced when the indices are: numbers, then either one range, or whole axes and at most one unit
# range, then numbers.
is_evenly_spaced(::Tuple{}) = true

function is_evenly_spaced(I::Tuple)
    I[1] isa ScalarIndex && return is_evenly_spaced(tail(I))
    I[1] isa Slice && length(I) > 1 && I[2] isa AbstractUnitRange && return is_evenly_spaced(tail(I))
    return I[1] isa AbstractRange && tail(I) isa Tuple{Vararg{ScalarIndex}}
end

linear_stride(ranges::Tuple, ::Tuple{}) = 1
@inline linear_stride(ranges::Tuple, I::Tuple) =
    I[1] isa ScalarIndex ? Int(length(ranges[1])) * linear_stride(tail(ranges), tail(I)) : Int(step(I[1]))

@inline function SubArray(parent::AbstractArray{T}, indices::Tuple) where {T}
    I = map(indexable, indices)
    P, N = typeof(parent), length(index_dimsum(I...))
    (IndexStyle(parent) isa IndexLinear && is_evenly_spaced(I)) ||
        return SubArray{T,N,P,typeof(I),false}(parent, I, 0, 0)
    stride = N == 0 ? 1 : linear_stride(axes(parent), I)
    return SubArray{T,N,P,typeof(I),true}(parent, I, compute_offset1(parent, stride, I), stride)
end

# The linear index in the parent of the first element that `I` selects.
@inline compute_linindex(parent::AbstractArray, I::Tuple) = _to_linear_index(parent, map(i -> Int(first(i)), I)...)

@inline function compute_offset1(parent::AbstractArray, stride::Integer, I::Tuple)
    shape = index_shape(I...)
    return compute_linindex(parent, I) - stride * (length(shape) == 1 ? Int(first(shape[1])) : 1)
end

"`view(A, indices...)` is like `A[indices...]`, but shares its elements with `A` instead of copying them."
@inline function view(A::AbstractArray, I...)
    indices = map(Fix1(unalias, A), to_indices(A, I))
    @boundscheck checkbounds(A, indices...)
    count = total_span(indices)
    count == ndims(A) && return unsafe_view(A, indices...)
    count > ndims(A) && drop_axes(indices, Val(ndims(A))) isa Tuple{Vararg{Int}} && count == length(indices) &&
        return unsafe_view(A, take_axes(indices, Val(ndims(A)))...)
    return unsafe_view(reshape(A, Val(count)), indices...)
end

@propagate_inbounds view(r::AbstractRange, positions::Union{AbstractRange{<:Integer},Colon}) = r[positions]
@propagate_inbounds view(region::CartesianIndices{N}, part::CartesianIndices{N}) where {N} = region[part]
@propagate_inbounds view(region::CartesianIndices{N},
                         I::Vararg{Union{OrdinalRange{<:Integer,<:Integer},Colon},N}) where {N} =
    N == 0 ? region : region[I...]

@inline unsafe_view(A::AbstractArray, I...) = SubArray(A, I)

# A view of a view is a view of the parent, unless an index spans several dimensions.
@inline function unsafe_view(V::SubArray, I::Union{Real,AbstractArray}...)
    any(i -> i isa AbstractArray{<:CartesianIndex}, (V.indices..., I...)) && return SubArray(V, I)
    return SubArray(V.parent, reindex(V.indices, map(indexable, I)))
end

# The indices into the parent that the indices `I`, which are in bounds, into a view stand for.
reindex(::Tuple{}, ::Tuple) = ()
@inline reindex(indices::Tuple{ScalarIndex,Vararg}, I::Tuple) = (indices[1], reindex(tail(indices), I)...)
@inline reindex(indices::Tuple{Slice,Vararg}, I::Tuple) = (I[1], reindex(tail(indices), tail(I))...)
@inline reindex(indices::Tuple{AbstractVector,Vararg}, I::Tuple) =
    (@inbounds(indices[1][I[1]]), reindex(tail(indices), tail(I))...)
@inline reindex(indices::Tuple{AbstractArray{<:Any,N},Vararg}, I::Tuple) where {N} =
    (@inbounds(indices[1][take_axes(I, Val(N))...]), reindex(tail(indices), drop_axes(I, Val(N)))...)

parent(V::SubArray) = V.parent
parentindices(V::SubArray) = V.indices
@inline axes(V::SubArray) = index_shape(V.indices...)
@inline size(V::SubArray) = map(length, axes(V))
IndexStyle(::Type{<:FastSubArray}) = IndexLinear()
similar(V::SubArray, ::Type{T}, dims::Dims) where {T} = similar(V.parent, T, dims)
sizeof(V::SubArray) = length(V) * aligned_sizeof(eltype(V))

function copy(V::SubArray)
    ndims(V) == 0 && return copymutable(V)
    return V.parent[V.indices...]
end

@inline parent_position(V::FastSubArray, i::Int) = V.offset1 + (V isa FastContiguousSubArray ? i : V.stride1 * i)

# A vector may have shrunk, and a list of indices may have changed, since the view was made. Code that stays within
# the axes of the view cannot know, so this is checked under `@inbounds` too. The first test moves out of loops.
@inline check_parent(V::SubArray, I...) = is_within_parent(V) ? nothing : checkbounds(V.parent, I...)

@inline function is_within_parent(V::SubArray)
    V.indices isa Tuple{Vararg{Union{Int,AbstractRange}}} || return false
    V.parent isa Array && ndims(V.parent) != 1 && return true
    return checkbounds(Bool, V.parent, V.indices...)
end

@inline function getindex(V::FastSubArray, i::Int)
    @boundscheck checkbounds(V, i)
    check_parent(V, parent_position(V, i))
    return @inbounds V.parent[parent_position(V, i)]
end

@inline function getindex(V::SubArray{<:Any,N,<:Any,<:Any,false}, I::Vararg{Int,N}) where {N}
    @boundscheck checkbounds(V, I...)
    check_parent(V, reindex(V.indices, I)...)
    return @inbounds V.parent[reindex(V.indices, I)...]
end

@inline function setindex!(V::FastSubArray, value, i::Int)
    @boundscheck checkbounds(V, i)
    check_parent(V, parent_position(V, i))
    @inbounds V.parent[parent_position(V, i)] = value
    return V
end

@inline function setindex!(V::SubArray{<:Any,N,<:Any,<:Any,false}, value, I::Vararg{Int,N}) where {N}
    @boundscheck checkbounds(V, I...)
    check_parent(V, reindex(V.indices, I)...)
    @inbounds V.parent[reindex(V.indices, I)...] = value
    return V
end

@inline function iterate(V::FastSubArray, i::Int = Int(firstindex(V)))
    return checkbounds(Bool, V, i) ? (V[i], i + 1) : nothing
end

"`selectdim(A, d, i)` is the view of `A` with the index `i` in dimension `d` and all of the others."
@inline function selectdim(A::AbstractArray, d::Integer, i)
    d >= 1 || throw(ArgumentError("dimension must be ≥ 1, got $d"))
    d > ndims(A) && i != 1 && throw(BoundsError(A, (ntuple(Returns(:), d - 1)..., i)))
    return view(A, ntuple(k -> k == d ? i : (:), Val(ndims(A)))...)
end
