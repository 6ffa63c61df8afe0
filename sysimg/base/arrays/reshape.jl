# Giving the same elements another shape.

export reshape, vec, dropdims, insertdims

# What `reshape` gives for anything but an `Array` or `BitArray`.
struct ReshapedArray{T,N,P<:AbstractArray,MI<:Tuple} <: AbstractArray{T,N}
    parent::P
    dims::NTuple{N,Int}
    mi::MI  # unused, and always empty; programs that name this type expect the parameter
end

ReshapedArray(parent::AbstractArray{T}, dims::Dims{N}, mi::Tuple = ()) where {T,N} =
    ReshapedArray{T,N,typeof(parent),Tuple{}}(parent, dims, ())

parent(A::ReshapedArray) = A.parent
parentindices(A::ReshapedArray) = axes(A.parent)
size(A::ReshapedArray) = A.dims
IndexStyle(::Type{<:ReshapedArray}) = IndexLinear()
similar(A::ReshapedArray, ::Type{T}, dims::Dims) where {T} = similar(A.parent, T, dims)

@inline function getindex(A::ReshapedArray, i::Int)
    @boundscheck checkbounds(A, i)
    return @inbounds A.parent[firstindex(A.parent)+i-1]
end

@inline function setindex!(A::ReshapedArray, value, i::Int)
    @boundscheck checkbounds(A, i)
    A.parent isa AbstractRange && error("indexed assignment fails for a reshaped range; consider calling collect")
    @inbounds A.parent[firstindex(A.parent)+i-1] = value
    return A
end

"`reshape(A, dims...)` gives the elements of `A` another size, without copying them. One length may be left as `:`."
reshape(A::AbstractArray, dims::Union{Integer,AbstractUnitRange,Colon}...) = reshape(A, dims)
reshape(A::AbstractArray, dims::Dims) = _reshape(A, dims)
reshape(v::AbstractVector, ::Colon) = v
reshape(v::AbstractVector, ::Tuple{Colon}) = v

@inline function reshape(A::AbstractArray, dims::Tuple{Vararg{Union{Integer,OneTo,Colon}}})
    known = prod(map(n -> n isa Colon ? 1 : to_shape(n), dims))
    unknowns = count(n -> n isa Colon, dims)
    unknowns > 1 &&
        throw_bad_shape("new dimensions ", dims, " may have at most one omitted dimension specified by `Colon()`")
    remaining = unknowns == 0 || known == 0 ? 0 : div(Int(length(A)), known)
    if unknowns == 1 && remaining * known != length(A)
        throw_bad_shape("array size ", length(A), " must be divisible by the product of the new dimensions ", dims)
    end
    return reshape(A, map(n -> n isa Colon ? remaining : to_shape(n), dims))
end

# Pads the size with ones, or merges the last dimensions, to make `N` of them.
function reshape(A::AbstractArray, ::Val{N}) where {N}
    ndims(A) == N && return A
    return reshape(A, rdims(Val(N), axes(A)))
end

# Fits the axes `given` to `N` dimensions. Types of axes extend this to choose their own `padding` and merged axis.
rdims(::Val{N}, given::Tuple) where {N} = rdims(ntuple(Returns(OneTo(1)), Val(N)), given)

@inline function rdims(padding::Tuple, given::Tuple)
    (isempty(padding) || isempty(given)) && return padding
    length(padding) == 1 && length(given) > 1 && return (OneTo(rdims_trailing(given...)),)
    return (given[1], rdims(tail(padding), tail(given))...)
end

rdims_trailing(merged...) = prod(map(length, merged))

@noinline throw_bad_shape(parts...) = throw(DimensionMismatch(string(parts...)))

function _reshape(A::AbstractArray, dims::Dims)
    if checked_element_count(dims) != length(A)
        throw_bad_shape("parent has ", length(A), " elements, which is incompatible with ",
                        length(dims) == 1 ? "length $(dims[1])" : "size $dims")
    end
    (A isa AbstractVector && dims isa Dims{1} && !has_offset_axes(A)) && return A
    return ReshapedArray(A isa ReshapedArray ? A.parent : A, dims)
end

@inline function check_same_count(A::AbstractArray, dims::Dims)
    checked_element_count(dims) == length(A) && return nothing
    throw_bad_shape("new dimensions ", dims, " must be consistent with array length ", length(A))
end

@inline function _reshape(A::Array, dims::Dims)
    check_same_count(A, dims)
    return dims isa typeof(size(A)) && dims == size(A) ? A : array_over(A.ref, dims)
end

function _reshape(A::BitArray, dims::Dims{N}) where {N}
    check_same_count(A, dims)
    return dims isa typeof(size(A)) && dims == size(A) ? A : BitArray{N}(snapshot(A.chunks), dims)
end

"`vec(A)` is a vector that shares the elements of `A`, in linear order."
vec(A::AbstractArray) = reshape(A, (length(A),))
vec(v::AbstractVector) = v
vec(A::ReshapedArray{<:Any,2,<:AbstractVector}) = A.parent

as_tuple(dims) = dims isa Integer ? (Int(dims),) : map(Int, Tuple(dims))

# The `k`th of the dimensions that are not in `dims`.
function other_dimension(k::Int, dims::Dims)
    d = 0
    while k > 0
        d += 1
        d in dims || (k -= 1)
    end
    return d
end

are_distinct(dims::Dims) = all(d -> count(==(d), dims) == 1, dims)

"`dropdims(A; dims)` is `A` without the given dimensions, which must have length one. It shares the elements."
function dropdims(A::AbstractArray; dims)
    dropped = as_tuple(dims)
    all(in(1:ndims(A)), dropped) || throw(ArgumentError("dropped dims must be in range 1:ndims(A)"))
    all(d -> size(A, d) == 1, dropped) || throw(ArgumentError("dropped dims must all be size 1"))
    are_distinct(dropped) || throw(ArgumentError("dropped dims must be unique"))
    return reshape(A, ntuple(k -> axes(A, other_dimension(k, dropped)), Val(ndims(A) - length(dropped))))
end

"`insertdims(A; dims)` is `A` with new dimensions of length one at `dims`. It shares the elements."
function insertdims(A::AbstractArray; dims)
    added = as_tuple(dims)
    N = ndims(A) + length(added)
    all(>=(1), added) || throw(ArgumentError("the smallest entry in dims must be ≥ 1."))
    all(<=(N), added) || throw(ArgumentError("the largest entry in dims must be not larger than the dimension of the " *
                                             "array and the length of dims added"))
    are_distinct(added) || throw(ArgumentError("inserted dims must be unique"))
    return reshape(A, ntuple(d -> d in added ? OneTo(1) : axes(A, d - count(<(d), added)), Val(N)))
end
