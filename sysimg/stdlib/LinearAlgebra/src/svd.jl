# The singular value decomposition, and what follows from it: rank, null space, pseudoinverse and condition.

export SVD, GeneralizedSVD, svd, svd!, svdvals, svdvals!, rank, nullspace, pinv, cond, condskeel

"`SVD` is the type of `svd(A)`. Its properties `U`, `S`, `V` and `Vt` satisfy `U * Diagonal(S) * Vt == A`."
struct SVD{T,Tr,M<:AbstractArray{T},C<:AbstractVector{Tr}} <: Factorization{T}
    U::M
    S::C
    Vt::M
end

# The values of the keyword `alg`. They change no result, so each problem has one method, whichever is asked for.
abstract type Algorithm end
struct DivideAndConquer <: Algorithm end
struct QRIteration <: Algorithm end
struct RobustRepresentations <: Algorithm end

"`svd(A; full = false)` is the singular value decomposition of `A`. `svd(A, B)` is the generalized one."
svd(A::AbstractVecOrMat; options...) = svd!(lapack_copy(reshape(A, Val(2))); options...)
svd(A::AbstractMatrix, B::AbstractMatrix) = svd!(lapack_copy(A, B), lapack_copy(B, A))

"`svd!(A; full = false)` is `svd`, working in `A`."
function svd!(A::StridedMatrix{T}; full::Bool = false, alg = nothing) where {T<:BlasFloat}
    isempty(A) || return SVD(LAPACK.gesdd!(full ? 'A' : 'S', A)...)
    m, n = size(A)
    return SVD(Matrix{T}(I, m, full ? m : 0), real(T)[], Matrix{T}(I, full ? n : 0, n))
end

"`svdvals(A)` is the singular values of `A`, largest first."
svdvals(A::AbstractVecOrMat) = svdvals!(lapack_copy(reshape(A, Val(2))))
svdvals(A::AbstractMatrix, B::AbstractMatrix) = svdvals(svd(A, B))
svdvals(F::SVD) = F.S
svdvals(D::Diagonal{<:Number}) = sort!(abs.(D.diag); rev = true)

"`svdvals!(A)` is `svdvals`, working in `A`."
svdvals!(A::StridedMatrix{T}) where {T<:BlasFloat} = isempty(A) ? real(T)[] : LAPACK.gesdd!('N', A)[2]

svd!(A::AbstractVecOrMat{<:BlasFloat}; options...) = svd(A; options...)
svdvals!(A::AbstractVecOrMat{<:BlasFloat}) = svdvals(A)

size(F::SVD) = (size(F.U, 1), size(F.Vt, 2))
parts(::SVD) = ((:U, "U factor"), (:S, "singular values"), (:V, "Vt factor"))
Matrix(F::SVD) = F.U[:, eachindex(F.S)] * Diagonal(F.S) * F.Vt[eachindex(F.S), :]
adjoint(F::SVD) = SVD(copy(F.V), F.S, copy(F.U'))
@inline getproperty(F::SVD, name::Symbol) = name === :V ? getfield(F, :Vt)' : getfield(F, name)

# How many of the singular values of `A` count as nonzero.
function count_significant(values::AbstractVector, A; atol::Real = 0,
                           rtol::Real = atol > 0 ? 0 : min(size(A, 1), size(A, 2)) * eps(float(eltype(values))))
    return isempty(values) ? 0 : count(>(max(atol, rtol * first(values))), values)
end

"`rank(A; atol, rtol)` is the number of singular values of `A` that are above a tolerance."
rank(A::AbstractVecOrMat; tolerances...) = count_significant(svdvals(A), A; tolerances...)
rank(A::AbstractMatrix, rtol::Real) = rank(A; rtol)
rank(F::SVD; tolerances...) = count_significant(F.S, F; tolerances...)
rank(x::Number) = Int(!iszero(x))

"`nullspace(A; atol, rtol)` is a matrix whose columns are an orthonormal basis of the vectors that `A` maps to zero."
function nullspace(A::AbstractVecOrMat; tolerances...)
    F = svd(A; full = true)
    return F.V[:, rank(F; tolerances...)+1:end]
end

nullspace(A::AbstractVecOrMat, rtol::Real) = nullspace(A; rtol)

"`pinv(A; atol, rtol)` is the Moore-Penrose pseudoinverse of `A`."
function pinv(F::SVD; tolerances...)
    kept = 1:rank(F; tolerances...)
    return F.V[:, kept] * (Diagonal(F.S[kept]) \ F.U[:, kept]')
end

function pinv(A::AbstractMatrix; tolerances...)
    A isa Diagonal || return pinv(svd(A); tolerances...)
    least = max(get(tolerances, :atol, 0), get(tolerances, :rtol, 0) * maximum(abs, A.diag; init = 0))
    return Diagonal(map(x -> pinv(abs(x) > least ? x : zero(x)), A.diag))
end

# A vector has one singular value, which any relative tolerance below one keeps.
inverse_square_norm(v::AbstractArray, tolerance::Real) = pinv(sum(abs2, v) * (tolerance < 1))

pinv(A::AbstractMatrix, rtol::Real) = pinv(A; rtol)
pinv(v::AbstractVector{<:Real}, tolerance::Real = 0) = transpose(v) * inverse_square_norm(v, tolerance)
pinv(v::AbstractVector, tolerance::Real = 0) = v' * inverse_square_norm(v, tolerance)
pinv(row::AdjOrTransAbsVec, tolerance::Real = 0) = vec(conj(collect(row))) * inverse_square_norm(row, tolerance)
pinv(x::Number) = iszero(x) ? zero(x / oneunit(x)) : inv(x)

solve_least_squares(F::SVD, B::AbstractVecOrMat) = pinv(F) * B
ldiv!(F::SVD, B::AbstractVecOrMat) = copyto!(B, pinv(F) * B)

"`cond(A, p = 2)` is the condition number of `A` in the operator `p`-norm."
function cond(A::AbstractMatrix, p::Real = 2)
    if p == 2
        values = svdvals(A)
        return isempty(values) ? zero(eltype(values)) : iszero(first(values)) ? oftype(first(values), Inf) :
               first(values) / last(values)
    end
    F = lu(A; check = false)
    return issuccess(F) ? opnorm(A, p) * opnorm(inv(F), p) : oftype(opnorm(A, p), Inf)
end

cond(x::Number, p::Real = 2) = iszero(x) ? Inf : 1.0

"`condskeel(A[, x], p = Inf)` is Skeel's condition number of `A`, perhaps for the solution `x`."
condskeel(A::AbstractMatrix, p::Real = Inf) = opnorm(abs.(inv(A)) * abs.(A), p)
condskeel(A::AbstractMatrix, x::AbstractVector, p::Real = Inf) = norm(abs.(inv(A)) * abs.(A) * abs.(x), p) / norm(x, p)

"`GeneralizedSVD` is the type of `svd(A, B)`, where `A == U * D1 * R0 * Q'` and `B == V * D2 * R0 * Q'`."
struct GeneralizedSVD{T,Tr} <: Factorization{T}
    U::Matrix{T}
    V::Matrix{T}
    Q::Matrix{T}
    a::Vector{Tr}
    b::Vector{Tr}
    k::Int
    l::Int
    R::Matrix{T}
end

svd!(A::StridedMatrix{T}, B::StridedMatrix{T}) where {T<:BlasFloat} =
    GeneralizedSVD(LAPACK.ggsvd3!('U', 'V', 'Q', A, B)...)
svdvals!(A::StridedMatrix{T}, B::StridedMatrix{T}) where {T<:BlasFloat} = svdvals(svd!(A, B))
svdvals(F::GeneralizedSVD) = F.a[1:F.k+F.l] ./ F.b[1:F.k+F.l]
parts(::GeneralizedSVD) = map(name -> (name, "$name factor"), (:U, :V, :Q, :D1, :D2, :R0))

function getproperty(F::GeneralizedSVD{T}, name::Symbol) where {T}
    name === :D1 && return T[i == j ? F.a[j] : 0 for i in axes(F.U, 1), j in 1:F.k+F.l]
    name === :D2 && return T[i + F.k == j ? F.b[j] : 0 for i in axes(F.V, 1), j in 1:F.k+F.l]
    name === :R0 && return [zeros(T, F.k + F.l, size(F.Q, 1) - F.k - F.l) F.R]
    return getfield(F, name === :alpha ? :a : name === :beta ? :b : name)
end
