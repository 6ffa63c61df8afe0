# What array literals with several rows or dimensions, such as `[a b; c d]` and `[a;; b;;; c;; d]`, call.

export hvcat, hvncat

has_array(blocks::Tuple) =
    is_uniform(blocks) ? blocks[1] isa AbstractArray : any(block -> block isa AbstractArray, blocks)

"`hvcat(rows, blocks...)`, or `[a b; c d]`, joins blocks given row by row. `rows` has the number of blocks in each."
function hvcat(rows::Tuple{Vararg{Int}}, blocks...)
    has_sizeless(blocks) && return hvcat(rows, sized_blocks(rows, blocks)...)
    return typed_hvcat(isempty(blocks) ? Any : blocks_eltype(blocks), rows, blocks...)
end

function hvcat(columns::Integer, blocks...)
    rows, extra = divrem(length(blocks), columns)
    extra == 0 ||
        throw(ArgumentError("number of arrays $(length(blocks)) is not a multiple of the requested number of " *
                                      "block columns $columns"))
    return hvcat(ntuple(Returns(Int(columns)), rows), blocks...)
end

function typed_hvcat(::Type{T}, rows::Tuple{Vararg{Int}}, blocks...) where {T}
    isempty(blocks) && return T[]
    has_array(blocks) && return join_rows(T, rows, blocks)
    check_argument_count(length(rows) * rows[1], length(blocks))
    dest = Matrix{T}(undef, length(rows), rows[1])
    k = 0
    for i in 1:length(rows)
        rows[i] == rows[1] ||
            throw_bad_shape("row ", i, " has mismatched number of columns (expected ", rows[1], ", got ", rows[i], ")")
        for j in 1:rows[i]
            dest[i, j] = blocks[k+=1]
        end
    end
    return dest
end

function check_argument_count(expected::Int, given::Int)
    expected == given ||
        throw(ArgumentError("argument count does not match specified shape (expected $expected, got $given)"))
    return nothing
end

function join_rows(::Type{T}, rows::Tuple{Vararg{Int}}, blocks::Tuple) where {T}
    check_argument_count(sum(rows), length(blocks))
    blocks_ndims(blocks) <= 2 || return join_groups(T, Any[blocks...], [collect(rows), [length(blocks)]], true)
    height, width, k = 0, 0, 1
    for count in rows
        height += block_size(blocks[k], 1)::Int
        k += count
    end
    for k in 1:rows[1]
        width += block_size(blocks[k], 2)::Int
    end
    dest = allocate_for_blocks(blocks, T, (height, width))
    top, k = 0, 0
    for count in rows
        left, row_height = 0, block_size(blocks[k+1], 1)::Int
        for position in 1:count
            block = blocks[k+=1]
            right = left + block_size(block, 2)::Int
            block_size(block, 1) == row_height || throw_misfit(k, 1, row_height, block_size(block, 1))
            (position == count ? right == width : right <= width) || throw_misfit(k, 2, width, right)
            place_block!(dest, block, (top, left))
            left = right
        end
        top += row_height
    end
    return dest
end

@noinline throw_misfit(argument::Int, axis::Int, expected::Int, found::Int) =
    throw(DimensionMismatch("argument $argument has a mismatched number of elements along axis $axis; " *
                            "expected $expected, got $found"))

"""
`hvncat(dim, blocks...)` joins blocks along one dimension. `hvncat(shape, row_first, blocks...)` joins them in several:
`shape` has the number of blocks along each dimension or, for each, the number of blocks in each group.
"""
hvncat(shape::Tuple, row_first::Bool, blocks...) = typed_hvncat(blocks_eltype(blocks), shape, row_first, blocks...)
hvncat(dim::Int, blocks...) = typed_hvncat(isempty(blocks) ? Any : blocks_eltype(blocks), dim, blocks...)

@inline function typed_hvncat(::Type{T}, dim::Int, blocks...) where {T}
    dim >= 0 || throw(ArgumentError("concatenation dimension must be non-negative"))
    dim > 0 && return join_blocks(T, Val(dim), blocks)
    length(blocks) == 1 || throw(ArgumentError("a 0-dimensional array may only contain exactly one element"))
    return blocks[1] isa AbstractArray ? AbstractArray{T}(blocks[1]) : fill!(Array{T}(undef), blocks[1])
end

function typed_hvncat(::Type{T}, dims::Dims{N}, row_first::Bool, blocks...) where {T,N}
    N == 0 && return typed_hvncat(T, 0, blocks...)
    all(>(0), dims) || throw(ArgumentError("`dims` argument must contain positive integers"))
    check_argument_count(prod(dims), length(blocks))
    by_rows = row_first && N >= 2
    counts = by_rows ? (dims[2], dims[1], drop_axes(dims, Val(2))...) : dims
    if has_array(blocks)
        return join_groups(T, Any[blocks...], [fill(n, length(blocks) ÷ n) for n in cumprod(counts)], by_rows)
    end
    listed = copyto!(Array{T,N}(undef, counts), blocks)
    return by_rows ? permutedims(listed, ntuple(d -> d <= 2 ? 3 - d : d, Val(N))) : listed
end

function typed_hvncat(::Type{T}, shape::Tuple{Tuple,Vararg{Tuple}}, row_first::Bool, blocks...) where {T}
    length(shape[end]) == 1 || throw(ArgumentError("last level of shape must contain only one integer"))
    all(level -> !isempty(level) && all(>(0), level), shape) ||
        throw(ArgumentError("`shape` argument must consist of positive integers"))
    foreach(level -> check_argument_count(sum(level), length(blocks)), shape)
    return join_groups(T, Any[blocks...], [Int[level...] for level in shape], row_first && length(shape) >= 2)
end

# `levels[d]` has the number of original blocks in each group that is joined at step `d`.
function join_groups(::Type{T}, blocks::Vector{Any}, levels::Vector{Vector{Int}}, row_first::Bool) where {T}
    weights = ones(Int, length(blocks))
    for (step, level) in enumerate(levels)
        d = row_first && step <= 2 ? 3 - step : step
        joined, k = Any[], 0
        for wanted in level
            start, weight = k + 1, 0
            while weight < wanted && k < length(blocks)
                weight += weights[k+=1]
            end
            weight == wanted ||
                throw(ArgumentError("the groups of one level of `shape` must consist of whole groups of the last"))
            push!(joined, join_blocks(T, d, blocks[start:k]))
        end
        blocks, weights = joined, level
    end
    return only(blocks)
end
