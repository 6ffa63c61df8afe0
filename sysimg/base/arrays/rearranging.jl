# Reversing, rotating, shifting and permuting the elements of arrays.

export reverse, reverse!, rotl90, rotr90, rot180, circshift, circshift!, circcopy!, isperm, invperm, permute!,
    invpermute!

@noinline throw_bad_reverse_dimensions(dims) = throw(ArgumentError("invalid dimensions $(as_tuple(dims)) in reverse!"))

# For each of `N` dimensions, whether it is among `dims`.
function reversed_dimensions(dims, ::Val{N}) where {N}
    dims isa Colon && return ntuple(Returns(true), Val(N))
    flips = ntuple(in(dims), Val(N))
    count(flips) == length(dims) || throw_bad_reverse_dimensions(dims)
    return flips
end

"`reverse(A; dims = :)` is a copy of `A` in the opposite order. `reverse(v, start, stop)` reverses only that part."
reverse(A::AbstractArray; dims = :) = reverse!(copymutable(A); dims)
reverse(v::AbstractVector, start::Integer, stop::Integer = lastindex(v)) = reverse!(copymutable(v), start, stop)

"`reverse!(A; dims = :)` and `reverse!(v, start, stop)` are `reverse` in place."
function reverse!(v::AbstractVector, start::Integer, stop::Integer = lastindex(v))
    start < stop && checkbounds(v, start:stop)
    low, high = Int(start), Int(stop)
    for k in 0:((high-low+1)>>1)-1
        @inbounds v[low+k], v[high-k] = v[high-k], v[low+k]
    end
    return v
end

function reverse!(A::AbstractArray{<:Any,N}; dims = :) where {N}
    flips = reversed_dimensions(dims, Val(N))
    N == 1 && return flips[1] ? reverse!(A, firstindex(A), lastindex(A)) : A
    for index in CartesianIndices(A)
        mirror = CartesianIndex(map((i, r, flip) -> flip ? first(r) + last(r) - i : i, index.I, axes(A), flips))
        isless(index, mirror) && @inbounds (A[index], A[mirror]) = (A[mirror], A[index])
    end
    return A
end

"`rotl90(A[, k])` is the matrix `A` turned a quarter anticlockwise, `k` times."
rotl90(A::AbstractMatrix) = reverse!(permutedims(A); dims = 1)
rotl90(A::AbstractMatrix, k::Integer) = (copy, rotl90, rot180, rotr90)[mod(k, 4)+1](A)

"`rotr90(A[, k])` is the matrix `A` turned a quarter clockwise, `k` times."
rotr90(A::AbstractMatrix) = reverse!(permutedims(A); dims = 2)
rotr90(A::AbstractMatrix, k::Integer) = rotl90(A, 4 - mod(k, 4))

"`rot180(A[, k])` is the matrix `A` turned upside down, `k` times."
rot180(A::AbstractMatrix) = reverse(A)
rot180(A::AbstractMatrix, k::Integer) = isodd(k) ? rot180(A) : copy(A)

"`circshift(A, shifts)` is a copy of `A` with its elements moved forward in each dimension, wrapping around."
circshift(A::AbstractArray, shifts) = circshift!(similar(A), A, shifts)

"""
`circshift!(dest, A, shifts)` stores `circshift(A, shifts)` in `dest`. `circshift!(v, shift)` shifts a vector in place.
"""
function circshift!(dest::AbstractArray, A::AbstractArray{<:Any,N}, shifts) where {N}
    mightalias(dest, A) && throw(ArgumentError("dest and src must be separate arrays"))
    axes(dest) == axes(A) ||
        throw(ArgumentError("indices of src and dest must match (got $(axes(A)) and $(axes(dest)))"))
    isempty(A) && return dest
    amounts = map(Integer, Tuple(shifts))
    return copy_rotated!(dest, A, ntuple(d -> Int(mod(get(amounts, d, 0), size(A, d))), Val(N)))
end

# Each shift is from zero to just below the length of its dimension.
function copy_rotated!(dest::AbstractArray, A::AbstractArray, shifts::Dims)
    if ndims(A) == 1
        copyto!(dest, firstindex(dest) + shifts[1], A, firstindex(A), length(A) - shifts[1])
        return copyto!(dest, firstindex(dest), A, lastindex(A) - shifts[1] + 1, shifts[1])
    end
    return gather!(dest, A, map((r, shift) -> [last(r)-shift+1:last(r); first(r):last(r)-shift], axes(A), shifts))
end

function circshift!(v::AbstractVector, shift::Integer)
    isempty(v) && return v
    boundary = firstindex(v) + Int(mod(shift, length(v)))
    reverse!(v)
    return reverse!(reverse!(v, firstindex(v), boundary - 1), boundary, lastindex(v))
end

"`circcopy!(dest, A)` copies between arrays of one size so that indices agree modulo the length of each dimension."
function circcopy!(dest::AbstractArray, A::AbstractArray)
    dest === A && throw(ArgumentError("dest and src must be separate arrays"))
    size(dest) == size(A) ||
        throw(ArgumentError("src and dest must have the same sizes (got $(size(A)) and $(size(dest)))"))
    isempty(A) && return dest
    return copy_rotated!(dest, A, map((to, from) -> mod(first(from) - first(to), length(to)), axes(dest), axes(A)))
end

"`isperm(p)` says whether `p` holds each of the numbers from 1 to its length once."
function isperm(p)
    seen = falses(length(p))
    for i in p
        (1 <= i <= length(seen) && !seen[i]) || return false
        seen[i] = true
    end
    return true
end

isperm(p::Tuple) = length(p) > 32 ? isperm(collect(p)) : all(ntuple(in(p), Val(length(p))))

@noinline throw_not_permutation() = throw(ArgumentError("argument is not a permutation"))

"`invperm(p)` is the permutation that undoes `p`."
function invperm(p::AbstractVector)
    require_one_based_indexing(p)
    inverse = fill!(similar(p), 0)
    for (i, target) in enumerate(p)
        (1 <= target <= length(p) && inverse[target] == 0) || throw_not_permutation()
        inverse[target] = i
    end
    return inverse
end

function invperm(p::Tuple)
    isperm(p) || throw_not_permutation()
    return ntuple(i -> findfirst(==(i), p)::Int, Val(length(p)))
end

"`permute!(v, p)` reorders `v` in place into `v[p]`."
permute!(v, p::AbstractVector) = copyto_axcheck!(v, v[p])

"`invpermute!(v, p)` undoes `permute!(v, p)`."
invpermute!(v, p::AbstractVector) = setindex!(v, v, p)
