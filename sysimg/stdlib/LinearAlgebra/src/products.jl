# Matrix products, powers and Kronecker products.

export mul!, kron, kron!

function product_eltype(A::AbstractArray, B::AbstractArray)
    Product = result_type(*, eltype(A), eltype(B))
    return result_type(+, Product, Product)
end

function check_inner_dimensions(A::AbstractVecOrMat, B::AbstractVecOrMat)
    size(A, 2) == size(B, 1) && return nothing
    start = "incompatible dimensions for matrix multiplication: tried to multiply a matrix of size " *
            "$((size(A, 1), size(A, 2))) with a "
    B isa AbstractVector &&
        throw(DimensionMismatch(start * "vector of length $(length(B)). The second dimension of the matrix: " *
                                                    "$(size(A, 2)), does not match the length of the vector: " *
                                                    "$(length(B))."))
    throw(DimensionMismatch(start *
                            "matrix of size $(size(B)). The second dimension of the first matrix: $(size(A, 2)), " *
                            "does not match the first dimension of the second matrix: $(size(B, 1))."))
end

*(A::AbstractMatrix, x::AbstractVector) = mul!(similar(x, product_eltype(A, x), size(A, 1)), A, x)
*(A::AbstractMatrix, B::AbstractMatrix) = mul!(similar(B, product_eltype(A, B), (size(A, 1), size(B, 2))), A, B)
*(x::AbstractVector, B::AbstractMatrix) = reshape(x, :, 1) * B
*(row::AdjOrTransAbsVec, x::AbstractVector) = sum_of_products(*, row, x)
*(row::AdjOrTransAbsVec, B::AbstractMatrix) = wrapperop(row)(wrapperop(row)(B) * row.parent)
*(row::AdjOrTransAbsVec, other::AdjOrTransAbsVec) = throw(MethodError(*, (row, other)))

"`mul!(C, A, B[, α, β])` stores `A * B`, or `A * B * α + C * β`, in `C`, which must not share memory with `A` or `B`."
function mul!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat)
    require_one_based_indexing(C, A, B)
    check_inner_dimensions(A, B)
    if size(C, 1) != size(A, 1) || size(C, 2) != size(B, 2)
        throw(DimensionMismatch("incompatible destination size: the destination matrix of size $(size(C)) is " *
                                "incompatible " *
                                "with the product of a matrix of size $(size(A)) and a matrix of size $(size(B))."))
    end
    (C === A || C === B) && throw(ArgumentError("output matrix must not be aliased with input matrix"))
    size(A, 2) == 0 && return fill!(C, zero(eltype(C)))
    # The columns of a wrapped matrix are far apart in memory, so it is copied if they are to be read often.
    return A isa AdjOrTransAbsMat && size(B, 2) > 4 ? multiply_columns!(C, copy(A), B) : multiply_columns!(C, A, B)
end

function mul!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat, α::Number, β::Number)
    product = mul!(similar(C, product_eltype(A, B)), A, B)
    return iszero(β) ? (C .= product .* α) : (C .= product .* α .+ C .* β)
end

# How many columns of `A` are used for all of `C` before the next, so that they stay in the cache.
const PANEL_WIDTH = 64

# Each column of `C` is a combination of the columns of `A`, taken four at a time and always from left to right.
function multiply_columns!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat)
    rows = axes(C, 1)
    @inbounds for j in axes(C, 2), i in rows
        C[i, j] = A[i, 1] * B[1, j]
    end
    @inbounds for panel in Iterators.partition(2:size(A, 2), PANEL_WIDTH), j in axes(C, 2)
        k = first(panel)
        while k + 3 <= last(panel)
            b1, b2, b3, b4 = B[k, j], B[k+1, j], B[k+2, j], B[k+3, j]
            for i in rows
                C[i, j] = C[i, j] + A[i, k] * b1 + A[i, k+1] * b2 + A[i, k+2] * b3 + A[i, k+3] * b4
            end
            k += 4
        end
        for remaining in k:last(panel)
            b = B[remaining, j]
            for i in rows
                C[i, j] += A[i, remaining] * b
            end
        end
    end
    return C
end

^(A::AbstractMatrix, n::Integer) =
    n < 0 ? Base.power_by_squaring(inv(A), -n) : n == 1 ? copy(A) : Base.power_by_squaring(A, n)
Base.literal_pow(::typeof(^), A::AbstractMatrix, ::Val{n}) where {n} = A^n

function isone(A::AbstractMatrix)
    return size(A, 1) == size(A, 2) && all(index -> index[1] == index[2] ? isone(A[index]) : iszero(A[index]), keys(A))
end

kron(a::Number, b::Union{Number,AbstractVecOrMat}) = a * b
kron(A::AbstractVecOrMat, b::Number) = A * b
kron(a, b, c, others...) = foldl(kron, (a, b, c, others...))

function kron(A::AbstractVecOrMat, B::AbstractVecOrMat)
    dims = ntuple(d -> size(A, d) * size(B, d), Val(max(ndims(A), ndims(B))))
    return kron!(Array{result_type(*, eltype(A), eltype(B))}(undef, dims), A, B)
end

function kron!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat)
    require_one_based_indexing(C, A, B)
    all(d -> size(C, d) == size(A, d) * size(B, d), (1, 2)) || throw(DimensionMismatch("kron!"))
    position = 0
    for j in axes(A, 2), l in axes(B, 2), i in axes(A, 1), k in axes(B, 1)
        C[position+=1] = A[i, j] * B[k, l]
    end
    return C
end
