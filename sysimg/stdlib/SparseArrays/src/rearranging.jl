# Transposing, permuting, joining and masking sparse arrays.

export ftranspose!, permute, sparse_hcat, sparse_vcat, sparse_hvcat, blockdiag

function transposed(f, S::SparseMatrixCSC{<:Any,Ti}) where {Ti}
    order, starts = group_by(S.rowval, S.m, 1:nnz(S))
    return SparseMatrixCSC(S.n, S.m, Vector{Ti}(starts), findnz(S)[2][order], map(f, S.nzval[order]))
end

copy(S::AdjOrTrans{<:Any,<:SparseMatrixCSC}) = transposed(wrapperop(S), parent(S))
Base.permutedims(S::SparseMatrixCSC) = transposed(identity, S)

"`ftranspose!(X, S, f)` stores in `X` the transpose of `S`, with `f` applied to each stored value."
function ftranspose!(X::SparseMatrixCSC, S::SparseMatrixCSC, f)
    size(X) == reverse(size(S)) ||
        throw(DimensionMismatch("the destination has size $(size(X)), not $(reverse(size(S)))"))
    return replace_entries!(X, transposed(f, S))
end

"`permute(S, p, q)` is `S[p, q]` for two permutations."
function permute(S::SparseMatrixCSC, rows::AbstractVector{<:Integer}, columns::AbstractVector{<:Integer})
    (length(rows), length(columns)) == size(S) ||
        throw(DimensionMismatch("the permutations must have the lengths $(size(S))"))
    (isperm(rows) && isperm(columns)) || throw(ArgumentError("the arguments must be permutations"))
    return S[rows, columns]
end

Base.permute!(S::SparseMatrixCSC, rows::AbstractVector{<:Integer}, columns::AbstractVector{<:Integer}) =
    replace_entries!(S, permute(S, rows, columns))
Base.permute!(X::SparseMatrixCSC, S::SparseMatrixCSC, rows::AbstractVector{<:Integer},
              columns::AbstractVector{<:Integer}) = replace_entries!(X, permute(S, rows, columns))

# Puts each block after the given numbers of rows and columns.
function place_blocks(blocks, tops, lefts, m::Int, n::Int)
    rows, columns, values = Int[], Int[], mapreduce(eltype, promote_type, blocks)[]
    for (block, top, left) in zip(blocks, tops, lefts)
        foreach_stored((i, j, value) -> (push!(rows, top + i); push!(columns, left + j); push!(values, value)), block)
    end
    return sparse(rows, columns, values, m, n)
end

offsets(blocks, d::Int) = cumsum([0; [size(block, d) for block in blocks]])
as_block(x) = as_sparse(x isa AbstractVecOrMat ? x : [x])

function join_along(d::Int, given::Tuple)
    blocks = map(as_block, collect(Any, given))
    allequal(block -> size(block, 3 - d), blocks) ||
        throw(DimensionMismatch("all blocks must have the same number of $(d == 1 ? "columns" : "rows")"))
    along, across, other = offsets(blocks, d), zeros(Int, length(blocks)), size(blocks[1], 3 - d)
    d == 2 && return place_blocks(blocks, across, along, other, along[end])
    joined = place_blocks(blocks, along, across, along[end], other)
    return all(block -> block isa SparseVector, blocks) ? joined[:, 1] : joined
end

"`sparse_vcat(blocks...)` is `vcat` with a sparse result."
sparse_vcat(blocks...) = join_along(1, blocks)

"`sparse_hcat(blocks...)` is `hcat` with a sparse result."
sparse_hcat(blocks...) = join_along(2, blocks)

"`sparse_hvcat(rows, blocks...)` is `hvcat` with a sparse result."
function sparse_hvcat(rows::Tuple{Vararg{Int}}, blocks...)
    Base.has_sizeless(blocks) && return sparse_hvcat(rows, Base.sized_blocks(rows, blocks)...)
    return sparse_vcat(map((count, stop) -> sparse_hcat(blocks[stop-count+1:stop]...), rows, cumsum(rows))...)
end

const Block = Union{AbstractVecOrMat,Number}

const DenseBlock = Union{Vector,Matrix,Number,NarrowMatrix}
const SparseBlock = Union{Compressed,AdjOrTrans{<:Any,<:SparseMatrixCSC}}

# The result is sparse if one of the first three blocks is.
for leading in ((), (:a,), (:a, :b))
    typed = [:($name::DenseBlock) for name in leading]
    @eval begin
        Base.vcat($(typed...), S::SparseBlock, others::Block...) = sparse_vcat($(leading...), S, others...)
        Base.hcat($(typed...), S::SparseBlock, others::Block...) = sparse_hcat($(leading...), S, others...)
        Base.hvcat(rows::Tuple{Vararg{Int}}, $(typed...), S::SparseBlock, others::Block...) =
            sparse_hvcat(rows, $(leading...), S, others...)
    end
end
Base.diff(S::Compressed; dims::Integer = ndims(S) == 1 ? 1 : throw(UndefKeywordError(:dims))) =
    S[ntuple(d -> d == dims ? (2:size(S, d)) : (:), ndims(S))...] -
    S[ntuple(d -> d == dims ? (1:size(S, d)-1) : (:), ndims(S))...]

"`blockdiag(blocks...)` joins sparse matrices along the diagonal."
function blockdiag(blocks::SparseMatrixCSC...)
    isempty(blocks) && return spzeros(Union{}, 0, 0)
    tops, lefts = offsets(blocks, 1), offsets(blocks, 2)
    return place_blocks(blocks, tops, lefts, tops[end], lefts[end])
end

LinearAlgebra.clear_diagonals!(is_cleared, S::SparseMatrixCSC) = fkeep!((i, j, _) -> !is_cleared(j - i), S)
LinearAlgebra.equals_mirror(flip, S::SparseMatrixCSC) = S == transposed(flip, S)

function LinearAlgebra.isbanded(S::SparseMatrixCSC, lowest::Integer, highest::Integer)
    return all(j -> all(k -> lowest <= j - S.rowval[k] <= highest || is_zero(S.nzval[k]), nzrange(S, j)), axes(S, 2))
end
