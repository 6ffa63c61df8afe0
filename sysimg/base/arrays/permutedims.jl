# Reordering the dimensions of an array, lazily or into a copy.

export PermutedDimsArray, permutedims, permutedims!

"`PermutedDimsArray(A, perm)` is like `permutedims(A, perm)`, but shares its elements with `A`."
struct PermutedDimsArray{T,N,perm,iperm,AA<:AbstractArray} <: AbstractArray{T,N}
    parent::AA
end

@inline function PermutedDimsArray(A::AbstractArray{T,N}, perm) where {T,N}
    order = checked_dimension_order(perm, Val(N))
    return PermutedDimsArray{T,N,order,invperm(order),typeof(A)}(A)
end

@inline function checked_dimension_order(perm, ::Val{N}) where {N}
    length(perm) == N || throw(ArgumentError("expected permutation of size $N, but length(perm)=$(length(perm))"))
    order = ntuple(d -> Int(perm[d]), Val(N))
    isperm(order) || throw(ArgumentError("no valid permutation of dimensions"))
    return order
end

@inline pick(t::Tuple, order::Tuple) = map(Fix1(getindex, t), order)

parent(A::PermutedDimsArray) = A.parent
size(A::PermutedDimsArray{T,N,perm}) where {T,N,perm} = pick(size(A.parent), perm)
axes(A::PermutedDimsArray{T,N,perm}) where {T,N,perm} = pick(axes(A.parent), perm)
similar(A::PermutedDimsArray, ::Type{T}, dims::Dims) where {T} = similar(A.parent, T, dims)

@inline function getindex(A::PermutedDimsArray{T,N,perm,iperm}, I::Vararg{Int,N}) where {T,N,perm,iperm}
    @boundscheck checkbounds(A, I...)
    return @inbounds A.parent[pick(I, iperm)...]
end

@inline function setindex!(A::PermutedDimsArray{T,N,perm,iperm}, value, I::Vararg{Int,N}) where {T,N,perm,iperm}
    @boundscheck checkbounds(A, I...)
    @inbounds A.parent[pick(I, iperm)...] = value
    return A
end

"`permutedims(A[, perm])` is a copy of `A` whose dimension `d` is dimension `perm[d]` of `A`. A vector becomes a row."
function permutedims(A::AbstractArray{<:Any,N}, perm) where {N}
    order = checked_dimension_order(perm, Val(N))
    return permutedims!(similar(A, pick(axes(A), order)), A, order)
end

permutedims(A::AbstractMatrix) = permutedims(A, (2, 1))
permutedims(v::AbstractVector) = reshape(v, (OneTo(1), axes1(v)))

# Copying in square tiles of this side keeps both arrays' cache lines in use.
const TILE_SIDE = 32

"`permutedims!(dest, A, perm)` stores `permutedims(A, perm)` in `dest`."
function permutedims!(dest::AbstractArray, A::AbstractArray{<:Any,N}, perm) where {N}
    order = checked_dimension_order(perm, Val(N))
    axes(dest) == pick(axes(A), order) || throw(DimensionMismatch("destination tensor of incorrect size"))
    source = unalias(dest, A)
    if N == 2 && order[1] == 2
        transpose_with!(identity, dest, source)
    else
        inverse = invperm(order)
        for index in CartesianIndices(dest)
            @inbounds dest[index] = source[pick(index.I, inverse)...]
        end
    end
    return dest
end

function transpose_with!(f::F, dest::AbstractArray, A::AbstractArray) where {F}
    for columns in Iterators.partition(axes(dest, 2), TILE_SIDE), rows in Iterators.partition(axes(dest, 1), TILE_SIDE)
        for j in columns, i in rows
            @inbounds dest[i, j] = f(A[j, i])
        end
    end
    return dest
end
