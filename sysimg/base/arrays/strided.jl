# Arrays whose elements lie at regular distances in memory, so that they can be passed to foreign code.

export StridedArray, StridedVector, StridedMatrix, StridedVecOrMat, strides, stride

const RangeIndex = Union{BitInteger,AbstractRange{<:BitInteger}}
const StridedFastContiguousSubArray{T,N,A<:DenseArray} = FastContiguousSubArray{T,N,A}
const StridedReinterpretArray{T,N,A<:Union{DenseArray,StridedFastContiguousSubArray},IsReshaped} =
    ReinterpretArray{T,N,S,A,IsReshaped} where {S}
const StridedReshapedArray{T,N,A<:Union{DenseArray,StridedFastContiguousSubArray,StridedReinterpretArray}} =
    ReshapedArray{T,N,A}
const PackedArray = Union{DenseArray,StridedReshapedArray,StridedReinterpretArray}
const StridedSubArray{T,N,A<:PackedArray,I<:Tuple{Vararg{RangeIndex}}} = SubArray{T,N,A,I}

"`StridedArray{T,N}` is the union of the array types whose elements lie at regular distances in memory."
const StridedArray{T,N} =
    Union{DenseArray{T,N},StridedSubArray{T,N},StridedReshapedArray{T,N},StridedReinterpretArray{T,N}}
"`StridedVector{T}` is a one-dimensional `StridedArray`."
const StridedVector{T} = StridedArray{T,1}
"`StridedMatrix{T}` is a two-dimensional `StridedArray`."
const StridedMatrix{T} = StridedArray{T,2}
"`StridedVecOrMat{T}` is a `StridedVector{T}` or a `StridedMatrix{T}`."
const StridedVecOrMat{T} = Union{StridedVector{T},StridedMatrix{T}}

size_to_strides(stride) = ()
size_to_strides(stride, n, others...) = (stride, size_to_strides(stride * n, others...)...)

"`strides(A)` is the tuple of the distances in memory, counted in elements, between neighbours in each dimension."
strides(A::PackedArray) = size_to_strides(1, size(A)...)
strides(A::PermutedDimsArray{T,N,perm}) where {T,N,perm} = pick(strides(A.parent), perm)
strides(V::SubArray) = view_strides(strides(V.parent), V.indices)

# Only a parent whose elements are all equally far apart, in linear order, can take any shape.
function strides(A::ReshapedArray)
    steps, sizes = strides(A.parent), size(A.parent)
    step = steps[something(findfirst(>(1), sizes), 1)]
    all(d -> sizes[d] == 1 || steps[d] == step * prod(sizes[1:d-1]), eachindex(sizes)) ||
        throw(ArgumentError("Input is not strided."))
    return size_to_strides(step, size(A)...)
end
strides(A::StridedReshapedArray) = size_to_strides(1, size(A)...)

view_strides(::Tuple, ::Tuple{}) = ()

function view_strides(steps::Tuple, I::Tuple)
    I[1] isa ScalarIndex && return view_strides(tail(steps), tail(I))
    I[1] isa AbstractRange ||
        throw(ArgumentError("strides is invalid for SubArrays with indices of type $(typeof(I[1]))"))
    return (steps[1] * Int(step(I[1])), view_strides(tail(steps), tail(I))...)
end

"`stride(A, d)` is the distance in memory, counted in elements, between neighbours in dimension `d`."
function stride(A::AbstractArray, d::Integer)
    steps = strides(A)
    return d <= ndims(A) ? steps[d] : ndims(A) == 0 ? 1 : steps[end] * size(A)[end]
end

# How far in memory the element that has `offset` elements before it is from the first.
elements_apart(::PackedArray, offset::Int) = offset
elements_apart(A::AbstractArray, offset::Int) =
    sum(map((i, r, step) -> (i - first(r)) * step, position_after(axes(A), offset), axes(A), strides(A)); init = 0)

elsize(::Type{<:SubArray{<:Any,<:Any,P}}) where {P} = elsize(P)
elsize(::Type{<:ReshapedArray{<:Any,<:Any,P}}) where {P} = elsize(P)
elsize(::Type{<:PermutedDimsArray{<:Any,<:Any,<:Any,<:Any,P}}) where {P} = elsize(P)
elsize(::Type{<:ReinterpretArray{T}}) where {T} = aligned_sizeof(T)

unsafe_convert(::Type{Ptr{T}}, A::Union{ReshapedArray,ReinterpretArray,PermutedDimsArray}) where {T} =
    Ptr{T}(pointer(parent(A)))

function unsafe_convert(::Type{Ptr{T}}, V::SubArray{<:Any,<:Any,<:Any,<:Tuple{Vararg{RangeIndex}}}) where {T}
    isempty(V) || check_parent(V, V.indices...)
    return Ptr{T}(pointer(V.parent, compute_linindex(V.parent, V.indices)))
end
