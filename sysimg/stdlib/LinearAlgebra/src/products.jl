# Matrix products, powers and Kronecker products.

export mul!, lmul!, rmul!, kron, kron!

function product_eltype(A::AbstractArray, B::AbstractArray)
    Base.is_machine_real(eltype(A)) && Base.is_machine_real(eltype(B)) &&
        return typeof(matprod(one(eltype(A)), one(eltype(B))))
    return promote_op(matprod, eltype(A), eltype(B))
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

*(A::AbstractMatrix, x::AbstractVector) = multiply(A, x)
*(A::AbstractMatrix, B::AbstractMatrix) = multiply(A, B)
*(x::AbstractVector, B::AbstractMatrix) = reshape(x, :, 1) * B
*(row::AdjOrTransAbsVec, x::AbstractVector) = sum_of_products(*, row, x)
*(row::AdjOrTransAbsVec, B::AbstractMatrix) = wrapperop(row)(wrapperop(row)(B) * row.parent)
*(row::AdjOrTransAbsVec, other::AdjOrTransAbsVec) = throw(MethodError(*, (row, other)))
*(A::AbstractMatrix, B::AbstractMatrix, x::AbstractVector) = A isa AdjOrTransAbsVec ? (A * B) * x : A * (B * x)

# Special kinds of matrix extend this and `multiply!` rather than `*` and `mul!`, whose methods would become ambiguous.
function multiply(A::AbstractMatrix, B::AbstractVecOrMat)
    check_inner_dimensions(A, B)
    return mul!(matprod_dest(A, B, product_eltype(A, B)), A, B)
end

product_destination(B::AbstractArray, ::Type{T}, dims::Dims) where {T} = similar(B, T, dims)

function multiply(A::BandedMatrix, B::BandedMatrix)
    check_inner_dimensions(A, B)
    lower, upper = map(+, bandwidths(A), bandwidths(B))
    T = product_eltype(A, B)
    if lower + upper > 2 && T <: Number
        product = mul!(Matrix{T}(undef, size(A)), A, B)
        A isa UnitTriangular && B isa UnitTriangular && 0 in (lower, upper) && return map_storage(Returns(product), A)
        return lower == 0 ? UpperTriangular(product) : upper == 0 ? LowerTriangular(product) : product
    end
    return banded_from(size(A, 1), lower, upper, false) do i, j
        inner = intersect(band_rows(B, j), band_columns(A, i))
        isempty(inner) ? zero(T) : convert(T, sum(k -> A[i, k] * B[k, j], inner))
    end
end

"""
`mul!(C, A, B[, α, β])` stores `A * B`, or `A * B * α + C * β`, in `C`, which must not share memory with `A` or `B`.
"""
mul!(C, A, B) = mul!(C, A, B, true, false)

function mul!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat, α::Number, β::Number)
    require_one_based_indexing(C, A, B)
    check_inner_dimensions(A, B)
    if size(C, 1) != size(A, 1) || size(C, 2) != size(B, 2)
        throw(DimensionMismatch("incompatible destination size: the destination matrix of size $(size(C)) is " *
                                "incompatible with the product of matrices of sizes $(size(A)) and $(size(B))."))
    end
    if C === A || C === B
        (A isa Diagonal || B isa Diagonal) && return mul!(C, copy(A), copy(B), α, β)
        isempty(C) || throw(ArgumentError("output matrix must not be aliased with input matrix"))
    end
    return size(A, 2) == 0 ? rescale!(C, β) : multiply!(C, A, B, α, β)
end

mul!(C::AbstractArray, a::Number, B::AbstractArray, α::Number, β::Number) = axpby!(a * α, B, β, C)
mul!(C::AbstractArray, A::AbstractArray, b::Number, α::Number, β::Number) = axpby!(b * α, A, β, C)

# `true` and `false` stand for one and zero of any type. Scaling by zero ignores what was there, which may be unset.
scaled(x, α::Number) = α === true ? x : x * α
rescale!(C::AbstractArray, β::Number) = iszero(β) ? fill!(C, zero(eltype(C))) : isone(β) ? C : rmul!(C, β)

function multiply!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat, α::Number, β::Number)
    if (A isa NarrowMatrix || B isa NarrowMatrix) && eltype(C) <: Number
        return add_banded_product!(rescale!(C, β), A, B, α)
    end
    if C isa StridedVecOrMat{<:BlasFloat} && stride(C, 1) == 1 && stride(C, 2) > 0 && is_worth_blas(A, B) &&
       eltype(C) === promote_type(eltype(A), eltype(B), typeof(α), typeof(β)) && BLAS.is_available()
        return multiply_with_blas!(C, A, B, eltype(C)(α), eltype(C)(β))
    end
    A isa AdjOrTransAbsMat && return multiply_rows!(C, A, B, α, β)
    iszero(β) || return add_column_combinations!(rescale!(C, β), A, B, α, 1)
    @inbounds for j in axes(C, 2)
        b = scaled(B[1, j], α)
        for i in axes(C, 1)
            C[i, j] = A[i, 1] * b
        end
    end
    return add_column_combinations!(C, A, B, α, 2)
end

# Below these sizes, calling the library, and loading it the first time, costs more than it saves.
function is_worth_blas(A::AbstractVecOrMat, B::AbstractVecOrMat)
    return size(B, 2) == 1 ? is_blas_operand(A) && length(A) >= 4096 : length(A) * size(B, 2) >= 8192
end

is_blas_operand(A::AbstractVecOrMat) = A isa StridedVecOrMat{<:BlasFloat} && stride(A, 1) == 1 && stride(A, 2) > 0
is_blas_operand(A::AdjOrTransAbsMat) = is_blas_operand(A.parent) && !(A.parent isa AdjOrTrans)

# The letter that says how BLAS is to read an operand, and the array that it reads.
function blas_operand(::Type{T}, A::AbstractVecOrMat) where {T}
    (eltype(A) === T && is_blas_operand(A)) || return ('N', Array{T}(A))
    return A isa AdjOrTrans ? (A isa Adjoint ? 'C' : 'T', A.parent) : ('N', A)
end

function multiply_with_blas!(C::AbstractVecOrMat{T}, A::AbstractVecOrMat, B::AbstractVecOrMat, α::T, β::T) where {T}
    (a_form, a), (b_form, b) = blas_operand(T, A), blas_operand(T, B)
    (C isa AbstractVector && B isa AbstractVector) && return BLAS.gemv!(a_form, α, a, b, β, C)
    if a === b && T <: Real && a_form != b_form && 'N' in (a_form, b_form) && iszero(β)
        # Computing one triangle halves the work, and makes the result exactly symmetric.
        return copytri!(BLAS.syrk!('U', a_form == 'N' ? 'N' : 'T', α, a, β, C), 'U')
    end
    BLAS.gemm!(a_form, b_form, α, a, b, β, C)
    if a === b && (a_form, b_form) in (('N', 'C'), ('C', 'N')) && isreal(α) && iszero(β)
        # Fused multiplication rounds the two triangles differently, and the result must be exactly Hermitian.
        map!(real, diagview(C), diagview(C))
        copytri!(C, 'U', true)
    end
    return C
end

function add_banded_product!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat, α::Number)
    @inbounds for j in axes(B, 2), k in band_rows(B, j)
        b = scaled(B[k, j], α)
        for i in band_rows(A, k)
            C[i, j] += A[i, k] * b
        end
    end
    return C
end

# For an `A` whose rows are contiguous.
function multiply_rows!(C::AbstractVecOrMat, A::AbstractMatrix, B::AbstractVecOrMat, α::Number, β::Number)
    @inbounds for j in axes(C, 2), i in axes(C, 1)
        total = A[i, 1] * B[1, j]
        for k in 2:size(A, 2)
            total += A[i, k] * B[k, j]
        end
        C[i, j] = iszero(β) ? scaled(total, α) : scaled(total, α) + scaled(C[i, j], β)
    end
    return C
end

# How many columns of `A` are used for all of `C` before the next, so that they stay in the cache.
const PANEL_WIDTH = 64

# Adds to each column of `C` a combination of the columns of `A` from `start` on, four at a time, from left to right.
function add_column_combinations!(C::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat, α::Number, start::Int)
    rows = axes(C, 1)
    @inbounds for panel in Iterators.partition(start:size(A, 2), PANEL_WIDTH), j in axes(C, 2)
        k = first(panel)
        while k + 3 <= last(panel)
            b1, b2, b3, b4 = scaled(B[k, j], α), scaled(B[k+1, j], α), scaled(B[k+2, j], α), scaled(B[k+3, j], α)
            for i in rows
                C[i, j] = C[i, j] + A[i, k] * b1 + A[i, k+1] * b2 + A[i, k+2] * b3 + A[i, k+3] * b4
            end
            k += 4
        end
        for remaining in k:last(panel)
            b = scaled(B[remaining, j], α)
            for i in rows
                C[i, j] += A[i, remaining] * b
            end
        end
    end
    return C
end

# For an `f` that keeps zeros, and symmetry: it changes only what is stored.
map_in_place!(f::F, A::AbstractArray) where {F} = map!(f, A, A)
map_in_place!(f::F, A::Union{NarrowMatrix,HermOrSym}) where {F} = (map_storage(part -> map_in_place!(f, part), A); A)

"`lmul!(a, B)` replaces `B` with `a * B`, where `a` is a number or a square matrix."
lmul!(a::Number, B::AbstractArray) = map_in_place!(Base.Fix1(*, a), B)
lmul!(J::UniformScaling, B::AbstractVecOrMat) = lmul!(J.λ, B)
lmul!(A::AbstractMatrix, B::AbstractVecOrMat) = copyto!(B, A * B)

"`rmul!(A, b)` replaces `A` with `A * b`, where `b` is a number or a square matrix."
rmul!(A::AbstractArray, b::Number) = map_in_place!(Base.Fix2(*, b), A)
rmul!(A::AbstractMatrix, J::UniformScaling) = rmul!(A, J.λ)
rmul!(A::AbstractVecOrMat, B::AbstractMatrix) = copyto!(A, A * B)

Base.muladd(A::AbstractVecOrMat, B::AbstractVecOrMat, z::Union{Number,AbstractArray}) = A * B .+ z

"`LinearAlgebra.matprod_dest(A, B, T)` makes the array with elements of type `T` that will hold `A * B`."
matprod_dest(A::AbstractArray, B::AbstractArray, ::Type{T}) where {T} =
    product_destination(B, T, (size(A, 1), Base.tail(size(B))...))

"`LinearAlgebra.peakflops(n = 4096; eltype, ntrials)` is the best rate of operations in products of `n` by `n` matrices."
function peakflops(n::Integer = 4096; eltype::Type = Float64, ntrials::Integer = 3, parallel::Bool = false)
    parallel && throw(ArgumentError("`parallel = true` needs worker processes, which Juliet does not have"))
    A = ones(eltype, n, n)
    return 2 * Float64(n)^3 / minimum(_ -> @elapsed(A * A), 1:ntrials)
end

function ^(A::AbstractMatrix, n::Integer)
    A isa Diagonal && return Diagonal(n < 0 ? inv.(A.diag) .^ -n : A.diag .^ n)
    A isa HermOrSym && return rewrap(A, Matrix(A)^n)
    A isa SymTridiagonal && return Symmetric(A)^n
    A isa Union{Bidiagonal,Tridiagonal,UpperHessenberg,AdjOrTrans} && return Matrix(A)^n
    return n < 0 ? Base.power_by_squaring(inv(A), -n) : n == 1 ? copy(A) : Base.power_by_squaring(A, n)
end

Base.literal_pow(::typeof(^), A::AbstractMatrix, ::Val{n}) where {n} = A^n

kron(A::Diagonal, B::Diagonal) = Diagonal(kron(A.diag, B.diag))
for Wrapper in (:UpperTriangular, :LowerTriangular, :Symmetric, :Hermitian)
    @eval kron(A::$Wrapper{<:Number}, B::$Wrapper{<:Number}) = $Wrapper(kron(Matrix(A), Matrix(B)))
end
kron(a::AdjOrTransAbsVec{<:Number}, b::AdjOrTransAbsVec{<:Number}) = as_row(wrapperop(a), kron(vec(a), vec(b)))
kron(A::Union{BitVector,BitMatrix}, B::Union{BitVector,BitMatrix}) = BitArray(kron(Array(A), Array(B)))
kron!(C::AbstractVecOrMat, a::Number, B::AbstractVecOrMat) = mul!(C, a, B)
kron!(C::AbstractVecOrMat, A::AbstractVecOrMat, b::Number) = mul!(C, A, b)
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

# A sum of products, whose type is that of an element of a matrix product.
matprod(x, y) = x * y + x * y
