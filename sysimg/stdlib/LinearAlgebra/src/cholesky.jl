# The factorization `A == U' * U` of a positive definite matrix, and its updates.

export Cholesky, CholeskyPivoted, cholesky, cholesky!, isposdef, isposdef!, lowrankupdate, lowrankupdate!,
    lowrankdowndate, lowrankdowndate!

"`Cholesky` is the type of `cholesky(A)`. Its properties `L` and `U` satisfy `L * U == A` and `L == U'`."
struct Cholesky{T,S<:AbstractMatrix{T}} <: Factorization{T}
    factors::S
    uplo::Char
    info::Int
end

Cholesky(A::AbstractMatrix, uplo::Symbol, info::Integer) = Cholesky(A, char_uplo(uplo), Int(info))
Cholesky{T}(F::Cholesky) where {T} = Cholesky(AbstractMatrix{T}(F.factors), F.uplo, F.info)
Cholesky(U::UpperTriangular) = Cholesky(U.data, 'U', 0)
Cholesky(L::LowerTriangular) = Cholesky(L.data, 'L', 0)

"`CholeskyPivoted` is the type of `cholesky(A, RowMaximum())`. Its `L`, `U` and `p` satisfy `L * U == A[p, p]`."
struct CholeskyPivoted{T,S<:AbstractMatrix{T},P<:AbstractVector{<:Integer}} <: Factorization{T}
    factors::S
    uplo::Char
    piv::P
    rank::Int
    tol::Float64
    info::Int
end

const AnyCholesky = Union{Cholesky,CholeskyPivoted}

"`cholesky(A[, RowMaximum()]; check = true)` factorizes a positive definite or, with pivoting, semidefinite matrix."
function cholesky(A::AbstractMatrix, pivoting::Union{NoPivot,RowMaximum} = NoPivot(); options...)
    A isa Diagonal && pivoting isa NoPivot && return cholesky!(Diagonal(float_copy(A.diag)); options...)
    return cholesky!(A isa RealHermSymComplexHerm ? rewrap(A, float_copy(A)) : float_copy(A), pivoting; options...)
end

cholesky(F::AnyCholesky) = F

"`cholesky!(A[, RowMaximum()]; check = true)` is `cholesky`, working in `A`."
function cholesky!(A::AbstractMatrix, ::NoPivot = NoPivot(); check::Bool = true)
    checksquare(A)
    data, uplo = A isa HermOrSym ? (A.data, A.uplo) : (A, 'U')
    info = ishermitian(A) ? _chol!(data, uplo == 'U' ? UpperTriangular : LowerTriangular)[2] : -1
    check && info != 0 && throw(PosDefException(info))
    return Cholesky(data, uplo, info)
end

# The factor of `A` as the given kind of triangle, and the step at which it failed, or zero.
function _chol!(A::AbstractMatrix, Triangle::Union{Type{UpperTriangular},Type{LowerTriangular}})
    is_upper = Triangle === UpperTriangular
    return (Triangle(A), is_worth_lapack(A) ? LAPACK.potrf!(is_upper ? 'U' : 'L', A)[2] :
            factor_upper!(is_upper ? A : A'))
end

# Returns the first step at which the matrix shows not to be positive definite, or zero.
function factor_upper!(A::AbstractMatrix)
    for j in axes(A, 2)
        top = first(band_rows(A, j))
        for i in top:j
            remainder = A[i, j]
            for k in top:i-1
                remainder -= A[k, i]' * A[k, j]
            end
            i == j && !(real(remainder) > 0) && return j
            A[i, j] = i == j ? sqrt(real(remainder)) : remainder / A[i, i]
        end
    end
    return 0
end

function cholesky!(A::AbstractMatrix, ::RowMaximum; tol::Real = 0.0, check::Bool = true)
    n = checksquare(A)
    ishermitian(A) ||
        (check ? throw(PosDefException(-1)) : return CholeskyPivoted(Matrix(A), 'U', collect(1:n), 0, Float64(tol), -1))
    W, order, rank = Matrix(A), collect(1:n), 0
    least = tol >= 0 ? tol : n * eps(real(eltype(W))) * maximum(real, diag(W))
    for k in 1:n
        best = argmax(i -> real(W[i, i]), k:n)
        real(W[best, best]) > least || break
        foreach(part -> swap_rows!(part, k, best), (W, transpose(W), order))
        W[k, k:n] ./= sqrt(real(W[k, k]))
        W[k+1:n, k+1:n] .-= conj.(W[k, k+1:n]) .* transpose(W[k, k+1:n])
        rank = k
    end
    check && rank < n && throw(RankDeficientException(1))
    W[rank+1:n, :] .= 0
    return CholeskyPivoted(W, 'U', order, rank, Float64(tol), Int(rank < n))
end

size(F::AnyCholesky) = size(F.factors)
adjoint(F::AnyCholesky) = F
parts(F::AnyCholesky) = F.uplo == 'U' ? ((:L, nothing), (:U, "U factor")) : ((:L, "L factor"), (:U, nothing))
Matrix(F::Cholesky) = Matrix(F.L * F.U)
Matrix(F::CholeskyPivoted) = (F.L * F.U)[invperm(F.p), invperm(F.p)]
rank(F::CholeskyPivoted) = F.rank

@inline function getproperty(F::AnyCholesky, name::Symbol)
    factors, is_upper = getfield(F, :factors), getfield(F, :uplo) == 'U'
    (name === :U || name === :L) && factors isa Diagonal && return factors
    name === :U && return UpperTriangular(is_upper ? factors : copy(factors'))
    name === :L && return LowerTriangular(is_upper ? copy(factors') : factors)
    name === :UL && return is_upper ? UpperTriangular(factors) : LowerTriangular(factors)
    name === :p && return getfield(F, :piv)
    name === :P && return Matrix{eltype(F)}(I, size(factors))[:, getfield(F, :piv)]
    return getfield(F, name)
end

upper_factor(F::AnyCholesky) = F.factors isa Diagonal ? F.factors : F.uplo == 'U' ? F.UL : F.UL'

ldiv!(F::Cholesky, B::AbstractVecOrMat) = substitute!(upper_factor(F), substitute!(upper_factor(F)', B))

function ldiv!(F::CholeskyPivoted, B::AbstractVecOrMat)
    B[F.p, :] = ldiv!(Cholesky(F.factors, F.uplo, 0), B[F.p, :])
    return B
end

diag(F::Cholesky, k::Integer = 0) = diag(Matrix(F), k)
tr(F::Cholesky) = sum(abs2, upper_factor(F))
det(F::AnyCholesky) = prod(abs2, diag(F.factors))
logabsdet(F::AnyCholesky) = (2 * log_of_product(diag(F.factors))[1], one(eltype(F)))
logdet(F::AnyCholesky) = logabsdet(F)[1]

"`isposdef(A)` says whether `A` is Hermitian and positive definite."
isposdef(A::AbstractMatrix) = ishermitian(A) && issuccess(cholesky(A; check = false))
isposdef(F::AnyCholesky) = issuccess(F)
isposdef(x::Number) = isreal(x) && real(x) > 0

"`isposdef!(A)` is `isposdef`, working in `A`."
isposdef!(A::AbstractMatrix) = ishermitian(A) && issuccess(cholesky!(A; check = false))

# Turns the factorization of `A` into that of `A + sign * v * v'`, by one rotation for each row. Overwrites `v`.
function modify_rank_one!(F::Cholesky, v::AbstractVector, sign::Int)
    check_same_rows(F, v)
    U, w = F.uplo == 'U' ? F.factors : F.factors', conj!(v)
    for k in eachindex(w)
        old = real(U[k, k])
        square = old^2 + sign * abs2(w[k])
        square > 0 || throw(PosDefException(k))
        U[k, k] = new = sqrt(square)
        for j in k+1:length(w)
            U[k, j], w[j] = (old * U[k, j] + sign * conj(w[k]) * w[j]) / new, (old * w[j] - w[k] * U[k, j]) / new
        end
    end
    return F
end

"`lowrankupdate!(F, v)` turns the Cholesky factorization of `A` into that of `A + v * v'`, and overwrites `v`."
lowrankupdate!(F::Cholesky, v::AbstractVector) = modify_rank_one!(F, v, 1)

"`lowrankdowndate!(F, v)` turns the Cholesky factorization of `A` into that of `A - v * v'`, and overwrites `v`."
lowrankdowndate!(F::Cholesky, v::AbstractVector) = modify_rank_one!(F, v, -1)

"`lowrankupdate(F, v)` is the Cholesky factorization of `A + v * v'`, given that of `A`."
lowrankupdate(F::Cholesky, v::AbstractVector) = lowrankupdate!(copy(F), Vector{eltype(F)}(v))

"`lowrankdowndate(F, v)` is the Cholesky factorization of `A - v * v'`, given that of `A`."
lowrankdowndate(F::Cholesky, v::AbstractVector) = lowrankdowndate!(copy(F), Vector{eltype(F)}(v))
