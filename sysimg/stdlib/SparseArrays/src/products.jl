# Products with sparse arrays. One of two sparse arrays is sparse, and one with a dense array is dense.

LinearAlgebra.product_destination(::Union{Compressed,AdjOrTrans{<:Any,<:Compressed}}, ::Type{T}, dims::Dims) where {T} =
    Array{T}(undef, dims)

const FlippedSparse = AdjOrTrans{<:Any,<:SparseMatrixCSC}
const SparseOperand = Union{Compressed,FlippedSparse}

LinearAlgebra.multiply(A::Union{SparseMatrixCSC,FlippedSparse}, B::SparseOperand) =
    multiply_sparse(as_sparse(A), as_sparse(B))
LinearAlgebra.multiply(A::Union{SparseMatrixCSC,FlippedSparse}, B::NarrowMatrix) =
    multiply_sparse(as_sparse(A), sparse(B))
LinearAlgebra.multiply(A::NarrowMatrix, B::SparseOperand) = multiply_sparse(sparse(A), as_sparse(B))

# Gustavson's method: each column of the result is gathered in a dense accumulator.
function multiply_sparse(A::SparseMatrixCSC, B::Compressed)
    check_inner_dimensions(A, B)
    T = product_eltype(A, B)
    sums, last_column, touched = Vector{T}(undef, A.m), zeros(Int, A.m), Int[]
    return build(T, promote_type(index_type(A), index_type(B)), (A.m, Base.tail(size(B))...)) do add, j
        for b in nzrange(B, j), a in nzrange(A, rowvals(B)[b])
            i, term = A.rowval[a], A.nzval[a] * B.nzval[b]
            last_column[i] == j || push!(touched, i)
            sums[i] = last_column[i] == j ? sums[i] + term : term
            last_column[i] = j
        end
        foreach(i -> add(i, sums[i]), sort!(touched))
        empty!(touched)
    end
end

function add_product!(C::AbstractVecOrMat, A::SparseMatrixCSC, B::AbstractVecOrMat, α::Number)
    for j in axes(B, 2), k in axes(A, 2)
        b = scaled(B[k, j], α)
        for a in nzrange(A, k)
            C[A.rowval[a], j] += A.nzval[a] * b
        end
    end
    return C
end

function add_product!(C::AbstractVecOrMat, flipped::FlippedSparse, B::AbstractVecOrMat, α::Number)
    A, flip = parent(flipped), wrapperop(flipped)
    for j in axes(B, 2), i in axes(A, 2)
        total = zero(eltype(C))
        for a in nzrange(A, i)
            total += flip(A.nzval[a]) * B[A.rowval[a], j]
        end
        C[i, j] += scaled(total, α)
    end
    return C
end

function add_product!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat, α::Number)
    foreach_stored(as_sparse(B)) do k, j, value
        b = scaled(value, α)
        for i in band_rows(A, k)
            C[i, j] += A[i, k] * b
        end
    end
    return C
end

for (Left, Right) in ((:SparseOperand, :AbstractVecOrMat), (:AbstractVecOrMat, :SparseOperand),
                      (:SparseOperand, :SparseOperand))
    @eval LinearAlgebra.multiply!(C::AbstractVecOrMat, A::$Left, B::$Right, α::Number, β::Number) =
        add_product!(rescale!(C, β), A, B, α)
end

Base.:\(D::Diagonal, S::Union{SparseMatrixCSC,FlippedSparse}) = inv(D) * sparse(S)
Base.:/(S::Union{SparseMatrixCSC,FlippedSparse}, D::Diagonal) = sparse(S) * inv(D)
Base.:*(v::SparseVector, row::AdjOrTrans{<:Any,<:SparseVector}) = sparse_hcat(v) * sparse(row)
Base.:^(S::FlippedSparse, n::Integer) = sparse(S)^n

function sparse_dot(S::Compressed, B::AbstractArray)
    size(S) == size(B) || throw(DimensionMismatch("the arguments have sizes $(size(S)) and $(size(B))"))
    total = dot(zero(eltype(S)), zero(eltype(B)))
    for j in axes(S, 2), k in nzrange(S, j)
        total += dot(S.nzval[k], B[rowvals(S)[k], j])
    end
    return total
end

LinearAlgebra.dot(S::Compressed, B::Union{Array,Compressed}) = sparse_dot(S, B)
LinearAlgebra.dot(A::Array, S::Compressed) = conj(sparse_dot(S, A))

function sparse_kron(A::Compressed, B::Compressed)
    dims = ntuple(d -> size(A, d) * size(B, d), Val(max(ndims(A), ndims(B))))
    return build(Base.result_type(*, eltype(A), eltype(B)), Int, dims) do add, j
        outer, inner = fldmod1(j, size(B, 2))
        for a in nzrange(A, outer), b in nzrange(B, inner)
            add((rowvals(A)[a] - 1) * size(B, 1) + rowvals(B)[b], A.nzval[a] * B.nzval[b])
        end
    end
end

for (Left, Right) in ((:SparseOperand, :AbstractVecOrMat), (:AbstractVecOrMat, :SparseOperand),
                      (:SparseOperand, :SparseOperand))
    @eval Base.kron(A::$Left, B::$Right) = sparse_kron(as_sparse(A), as_sparse(B))
end
