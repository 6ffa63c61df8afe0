# Joining blocks along a dimension. A block is an array, or any other value, which counts as a single element.

export vcat, hcat, cat, repeat

block_size(A::AbstractArray, d::Int) = Int(size(A, d))
block_size(_, d::Int) = 1
block_ndims(block) = block isa AbstractArray ? ndims(block) : 0
block_eltype(block) = block isa AbstractArray ? eltype(block) : typeof(block)

# The lists of blocks are tuples, or vectors when there may be very many.
is_uniform(blocks) = isconcretetype(eltype(blocks)) && (blocks isa AbstractVector || !isempty(blocks))

function blocks_eltype(blocks)
    return is_uniform(blocks) ? block_eltype(first(blocks)) : fold_from(block_eltype, promote_type, Union{}, blocks)
end

function blocks_ndims(blocks)
    is_uniform(blocks) && return block_ndims(first(blocks))
    (blocks isa Tuple && !is_long(blocks)) || return fold_from(block_ndims, max, 0, blocks)
    return isempty(blocks) ? 0 : max(block_ndims(blocks[1]), blocks_ndims(tail(blocks)))
end

# A square block, such as a multiple of the identity, that takes its size from its neighbours.
abstract type SizelessBlock end

has_sizeless(blocks::Tuple) = !is_uniform(blocks) && any(block -> block isa SizelessBlock, blocks)

# Given the number of blocks in each row, replaces those without a size.
function sized_blocks end

promote_eltype(collections...) = fold_from(eltype, promote_type, Union{}, collections)
promote_eltypeof(blocks...) = blocks_eltype(blocks)

function allocate_for_blocks(blocks, ::Type{T}, dims::Dims) where {T}
    return allocate(!isempty(blocks) && first(blocks) isa AbstractArray ? first(blocks) : nothing, T, dims)
end

# `along` is a `Val` where that helps to infer the number of dimensions.
dimension_value(::Val{d}) where {d} = d
dimension_value(d) = d

function join_blocks(::Type{T}, along, blocks) where {T}
    d = Int(dimension_value(along))
    d >= 1 || throw(ArgumentError("All cat dimensions must be positive integers, but got $d"))
    N = max(d, blocks_ndims(blocks))
    N > d && !(first(blocks) isa AbstractArray) && return join_after_values(T, d, blocks, Val(N))
    dims = joined_size(blocks, d, Val(N))
    dest = allocate_for_blocks(blocks, T, dims)
    done = 0
    for block in blocks
        if d == length(dims)
            block isa AbstractArray ? copyto!(dest, done + 1, block) : (dest[done+1] = block)
            done += block isa AbstractArray ? Int(length(block)) : 1
        else
            place_block!(dest, block, offset_along(d, done, dims))
            done += block_size(block, d)
        end
    end
    return dest
end

# Single values before the first array stretch to its size in the dimensions after `d`: `[1; [2 3]]` is `[1 1; 2 3]`.
function join_after_values(::Type{T}, d::Int, blocks, ::Val{N}) where {T,N}
    first_array = findfirst(block -> block isa AbstractArray, blocks)::Int
    slice = ntuple(k -> k > d ? block_size(blocks[first_array], k)::Int : 1, Val(N))
    stretched = Any[i < first_array ? fill(block, slice) : block for (i, block) in enumerate(blocks)]
    return join_blocks(T, d, stretched)::Array{T,N}
end

offset_along(d::Int, offset::Int, ::Dims{N}) where {N} = ntuple(k -> k == d ? offset : 0, Val(N))

function joined_size(blocks, d::Int, ::Val{N}) where {N}
    isempty(blocks) && return ntuple(Returns(0), Val(N))
    for block in blocks, k in 1:N
        k == d || block_size(block, k) == block_size(first(blocks), k) || throw_mismatched_blocks(blocks, block, d, k)
    end
    total = fold_from(Fix2(block_size, d), +, 0, blocks)::Int
    return ntuple(k -> k == d ? total : block_size(first(blocks), k)::Int, Val(N))
end

@noinline function throw_mismatched_blocks(@nospecialize(blocks), @nospecialize(block), d::Int, k::Int)
    sizes = Tuple(block_size(each, k) for each in blocks)
    d == 2 && all(each -> each isa Vector, blocks) && throw(DimensionMismatch("vectors must have same lengths"))
    if d <= 2 && all(each -> each isa AbstractVecOrMat, blocks)
        throw(DimensionMismatch("number of $(d == 1 ? "columns" : "rows") of each array must match (got $sizes)"))
    end
    throw(DimensionMismatch("mismatch in dimension $k (expected $(sizes[1]) got $(block_size(block, k)))"))
end

# Stores `block` in `dest` after `offsets[d]` elements in each dimension `d`.
function place_block!(dest::AbstractArray{<:Any,N}, block, offsets::Dims{N}) where {N}
    block isa AbstractArray || return setindex!(dest, block, map(offset -> offset + 1, offsets)...)
    return scatter!(dest, block, ntuple(d -> offsets[d]+1:offsets[d]+block_size(block, d), Val(N)))
end

function join_diagonally(::Type{T}, along::Dims, blocks) where {T}
    all(>=(1), along) || throw(ArgumentError("All cat dimensions must be positive integers, but got $along"))
    N = max(maximum(along), blocks_ndims(blocks))
    for block in blocks, k in 1:N
        k in along || block_size(block, k) == block_size(first(blocks), k) ||
            throw_mismatched_blocks(blocks, block, 3, k)
    end
    dims = ntuple(k -> k in along ? sum(Fix2(block_size, k), blocks) : block_size(first(blocks), k), N)
    dest = fill!(allocate_for_blocks(blocks, T, dims), zero(T))
    offsets = map(zero, dims)
    for block in blocks
        place_block!(dest, block, offsets)
        offsets = map(+, offsets, ntuple(k -> k in along ? block_size(block, k) : 0, N))
    end
    return dest
end

"`cat(blocks...; dims)` joins arrays along a dimension or, given several dimensions, diagonally with zeros between."
@inline function cat(blocks...; dims)
    isempty(blocks) && return Any[]
    along = dimension_value(dims)
    length(along) == 1 && return join_blocks(blocks_eltype(blocks), Val(Int(first(along))), blocks)
    return join_diagonally(blocks_eltype(blocks), as_tuple(along), blocks)
end

"`vcat(blocks...)`, or `[a; b]`, joins arrays and single values along the first dimension."
vcat() = Any[]
vcat(blocks...) = has_sizeless(blocks) ? hvcat(map(Returns(1), blocks), blocks...) :
    join_blocks(blocks_eltype(blocks), Val(1), blocks)
typed_vcat(::Type{T}, blocks...) where {T} = join_blocks(T, Val(1), blocks)

function vcat(vectors::Vector{T}...) where {T}
    dest = Vector{T}(undef, fold_from(length, +, 0, vectors))
    done = 0
    for v in vectors
        unsafe_copyto!(dest, done + 1, v, 1, length(v))
        done += length(v)
    end
    return dest
end

"`hcat(blocks...)`, or `[a b]`, joins arrays and single values along the second dimension."
hcat() = Any[]
hcat(blocks...) = has_sizeless(blocks) ? hvcat((length(blocks),), blocks...) :
    join_blocks(blocks_eltype(blocks), Val(2), blocks)
typed_hcat(::Type{T}, blocks...) where {T} = isempty(blocks) ? T[] : join_blocks(T, Val(2), blocks)

_typed_vcat(::Type{T}, blocks) where {T} = join_blocks(T, Val(1), blocks)
_typed_hcat(::Type{T}, blocks) where {T} = join_blocks(T, Val(2), blocks)

function reduce(op::Union{typeof(vcat),typeof(hcat)}, blocks::AbstractVector{<:AbstractVecOrMat})
    isempty(blocks) && _empty_reduce_error()
    return (op === vcat ? _typed_vcat : _typed_hcat)(blocks_eltype(blocks), blocks)
end

"""
`repeat(A, counts...)` tiles an array. `repeat(A; inner, outer)` repeats each element and the whole, in each dimension.
"""
repeat(A::AbstractArray, counts::Integer...) = repeat_blocks(A, (), checked_counts(counts, "outer", 0))

function repeat(A::AbstractArray; inner = nothing, outer = nothing)
    return repeat_blocks(A, checked_counts(inner, "inner", ndims(A)), checked_counts(outer, "outer", ndims(A)))
end

checked_counts(::Nothing, kind::String, least::Int) = ()

function checked_counts(given, kind::String, least::Int)
    counts = as_tuple(given)
    length(counts) >= least ||
        throw(ArgumentError("number of $kind repetitions ($(length(counts))) cannot be less than " *
                                                   "number of dimensions of input array ($least)"))
    any(<(0), counts) && throw(ArgumentError("no $kind repetition count may be negative; got $counts"))
    return counts
end

function repeat_blocks(A::AbstractArray, inner::Dims, outer::Dims)
    has_offset_axes(A) && return repeat_blocks(copyto!(Array{eltype(A)}(undef, size(A)), A), inner, outer)
    N = max(ndims(A), length(inner), length(outer))
    if N == 1 && isempty(inner) && !isempty(outer)
        dest = similar(A, Checked.checked_mul(Int(length(A)), outer[1]))
        for done in 0:(isempty(A) ? -1 : outer[1] - 1)
            copyto!(dest, done * length(A) + 1, A)
        end
        return dest
    end
    sources = ntuple(d -> [i for _ in 1:get(outer, d, 1) for i in 1:Int(size(A, d)) for _ in 1:get(inner, d, 1)],
                     Val(N))
    return N == 0 ? copy(A) : gather!(similar(A, map(length, sources)), A, sources)
end
