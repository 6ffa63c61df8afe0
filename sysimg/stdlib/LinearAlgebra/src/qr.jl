# Factorizations by Householder reflections `I - τ * v * v'`. As in LAPACK, `v` starts with an implied one, and its
# other elements are kept in the entries that it cleared.

export QR, QRPivoted, qr, qr!, LQ, lq, lq!, Hessenberg, hessenberg, hessenberg!

# Turns `x` into the reflection that maps it onto a multiple of the first unit vector, which it leaves in `x[1]`.
function reflector!(x::AbstractVector{T}) where {T}
    others = view(x, 2:length(x))
    (iszero(others) && isreal(x[1])) && return zero(T)
    image = -copysign(norm(x), real(x[1]))
    τ = (image - x[1]) / image
    others ./= x[1] - image
    x[1] = image
    return convert(T, τ)
end

# Applies a reflection to `B` from the left.
function apply_reflector!(v::AbstractVector, τ::Number, B::AbstractVecOrMat)
    @inbounds for j in axes(B, 2)
        along = B[1, j]
        for i in 2:length(v)
            along += v[i]' * B[i, j]
        end
        along *= τ
        B[1, j] -= along
        for i in 2:length(v)
            B[i, j] -= v[i] * along
        end
    end
    return B
end

function triangularize!(A::AbstractMatrix{T}, pivots::Bool) where {T}
    m, n = size(A)
    τ, order = zeros(T, min(m, n)), collect(1:n)
    for k in eachindex(τ)
        if pivots
            best = argmax(j -> norm(view(A, k:m, j)), k:n)
            swap_rows!(transpose(A), k, best)
            swap_rows!(order, k, best)
        end
        τ[k] = reflector!(view(A, k:m, k))
        apply_reflector!(view(A, k:m, k), τ[k]', view(A, k:m, k+1:n))
    end
    return (A, τ, order)
end

# A unitary matrix, known only by how it multiplies.
abstract type AbstractQ{T} end

struct QRPackedQ{T,S<:AbstractMatrix{T}} <: AbstractQ{T}
    factors::S
    τ::Vector{T}
end

struct AdjointQ{T,S<:AbstractQ{T}} <: AbstractQ{T}
    Q::S
end

Base.eltype(::Type{<:AbstractQ{T}}) where {T} = T
Base.ndims(::AbstractQ) = 2
size(Q::QRPackedQ) = (size(Q.factors, 1), size(Q.factors, 1))
size(Q::AdjointQ) = size(Q.Q)
size(Q::AbstractQ, d::Integer) = d <= 2 ? size(Q)[d] : 1
axes(Q::AbstractQ, d::Integer) = OneTo(size(Q, d))
adjoint(Q::AbstractQ) = AdjointQ(Q)
adjoint(Q::AdjointQ) = Q.Q
transpose(Q::AbstractQ{<:Real}) = Q'
inv(Q::AbstractQ) = Q'
det(Q::QRPackedQ) = prod(τ -> iszero(τ) ? one(τ) : -sign(τ)^2, Q.τ; init = one(eltype(Q)))
det(Q::AdjointQ) = conj(det(Q.Q))

function apply_q!(Q::QRPackedQ, inverse::Bool, B::AbstractVecOrMat)
    check_same_rows(Q, B)
    if eltype(Q) === eltype(B) && B isa StridedVecOrMat && is_blas_operand(B) && is_worth_lapack(Q.factors)
        return LAPACK.ormqr!('L', inverse ? 'C' : 'N', Q.factors, Q.τ, B)
    end
    m = size(B, 1)
    for k in (inverse ? (1:1:length(Q.τ)) : (length(Q.τ):-1:1))
        apply_reflector!(view(Q.factors, k:m, k), inverse ? Q.τ[k]' : Q.τ[k], view(B, k:m, :))
    end
    return B
end

lmul!(Q::QRPackedQ, B::AbstractVecOrMat) = apply_q!(Q, false, B)
lmul!(Q::AdjointQ, B::AbstractVecOrMat) = apply_q!(Q.Q, true, B)
rmul!(A::AbstractVecOrMat, Q::AbstractQ) = copyto!(A, A * Q)
mul!(C::AbstractVecOrMat, Q::AbstractQ, B::AbstractVecOrMat) = copyto!(C, Q * B)

# `B` may have only as many rows as there are reflections, in which case it meets the first columns of `Q`.
function *(Q::AbstractQ, B::AbstractVecOrMat)
    Q isa QRPackedQ && size(B, 1) == length(Q.τ) || check_same_rows(Q, B)
    padded = zeros(Base.promote_eltype(Q, B), size(Q, 1), Base.tail(size(B))...)
    padded[axes(B, 1), :] = B
    return lmul!(Q, padded)
end

*(A::AbstractVecOrMat, Q::AbstractQ) = copy((Q' * A')')
*(Q::AbstractQ, other::AbstractQ) = Q * collect(other)
*(Q::AbstractQ, J::UniformScaling) = collect(Q) * J
*(J::UniformScaling, Q::AbstractQ) = J * collect(Q)
*(Q::AbstractQ, x::Number) = collect(Q) * x
*(x::Number, Q::AbstractQ) = x * collect(Q)
\(Q::AbstractQ, B::AbstractVecOrMat) = Q' * B
/(A::AbstractVecOrMat, Q::AbstractQ) = A * Q'
/(Q::AbstractQ, A::AbstractVecOrMat) = collect(Q) / A
\(A::AbstractVecOrMat, Q::AbstractQ) = A \ collect(Q)
^(Q::AbstractQ, n::Integer) = collect(Q)^n
ldiv!(Q::AbstractQ, B::AbstractVecOrMat) = lmul!(Q', B)
rdiv!(A::AbstractMatrix, Q::AbstractQ) = rmul!(A, Q')
mul!(C::AbstractMatrix, A::AbstractMatrix, Q::AbstractQ) = copyto!(C, A * Q)
logabsdet(Q::AbstractQ) = logabsdet(det(Q))
copy(Q::AbstractQ) = deepcopy(Q)
copyto!(A::AbstractMatrix, Q::AbstractQ) = copyto!(A, collect(Q)[:, 1:min(size(A, 2), end)])
convert(::Type{M}, Q::AbstractQ) where {M<:AbstractArray} = convert(M, Matrix(Q))
parent(Q::AdjointQ) = Q.Q
==(Q::AbstractQ, other::AbstractQ) = collect(Q) == collect(other)

for f in (:hcat, :vcat)
    @eval Base.$f(Q::AbstractQ, others::AbstractVecOrMat...) = $f(collect(Q), others...)
    @eval Base.$f(A::AbstractVecOrMat, Q::AbstractQ, others::AbstractVecOrMat...) = $f(A, collect(Q), others...)
end

Base.collect(Q::AbstractQ) = lmul!(Q, Matrix{eltype(Q)}(I, size(Q)))
Base.broadcastable(Q::AbstractQ) = collect(Q)
(::Union{Type{Matrix},Type{Array}})(Q::QRPackedQ) = lmul!(Q, Matrix{eltype(Q)}(I, size(Q, 1), length(Q.τ)))
(::Union{Type{Matrix},Type{Array}})(Q::AdjointQ) = copy(Matrix(Q.Q)')
Matrix{T}(Q::AbstractQ) where {T} = convert(Matrix{T}, Matrix(Q))
getindex(Q::AbstractQ, rows, columns) =
    (Q * I(size(Q, 1))[:, columns])[rows, ntuple(Returns(:), Int(!(columns isa Integer)))...]
==(Q::AbstractQ, A::AbstractMatrix) = collect(Q) == A
isapprox(Q::AbstractQ, A::Union{AbstractMatrix,UniformScaling}; options...) = isapprox(collect(Q), A; options...)
isapprox(A::Union{AbstractMatrix,AbstractQ}, Q::AbstractQ; options...) = isapprox(Q, collect(A); options...)
Base.show(io::IO, ::MIME"text/plain", Q::AbstractQ) = print(io, Base.dims2string(size(Q)), ' ', typeof(Q))

"`QR` is the type of `qr(A)`. Its properties `Q` and `R` satisfy `Q * R == A`."
struct QR{T,S<:AbstractMatrix{T}} <: Factorization{T}
    factors::S
    τ::Vector{T}
end

"`QRPivoted` is the type of `qr(A, ColumnNorm())`. Its `Q`, `R`, `p` and `P` satisfy `Q * R == A[:, p] == A * P`."
struct QRPivoted{T,S<:AbstractMatrix{T}} <: Factorization{T}
    factors::S
    τ::Vector{T}
    jpvt::Vector{Int}
end

const AnyQR = Union{QR,QRPivoted}

"`qr(A[, ColumnNorm()])` factorizes `A` into a unitary and an upper triangular matrix."
qr(A::AbstractVecOrMat, pivoting::Union{NoPivot,ColumnNorm} = NoPivot(); options...) =
    qr!(reshape(float_copy(A), Val(2)), pivoting; options...)

qr(Q::AbstractQ, pivoting::Union{NoPivot,ColumnNorm} = NoPivot()) = qr(Matrix(Q), pivoting)

# Julia has another type for its blocked form of the same factors.
const QRCompactWY, QRCompactWYQ = QR, QRPackedQ

"`qr!(A[, ColumnNorm()]; blocksize)` is `qr`, working in `A`. LAPACK chooses the size of the blocks itself."
qr!(A::AbstractMatrix, ::NoPivot = NoPivot(); blocksize::Integer = 36) =
    QR((is_worth_lapack(A) ? LAPACK.geqrf!(A) : triangularize!(A, false)[1:2])...)
qr!(A::AbstractMatrix, ::ColumnNorm) = QRPivoted((is_worth_lapack(A) ? LAPACK.geqp3!(A) : triangularize!(A, true))...)

size(F::AnyQR) = size(F.factors)
parts(::QR) = ((:Q, "Q factor"), (:R, "R factor"))
parts(::QRPivoted) = ((:Q, "Q factor"), (:R, "R factor"), (:p, "permutation"))
Matrix(F::QR) = F.Q * F.R
Matrix(F::QRPivoted) = (F.Q * F.R)[:, invperm(F.p)]

@inline function getproperty(F::AnyQR, name::Symbol)
    factors, τ = getfield(F, :factors), getfield(F, :τ)
    name === :Q && return QRPackedQ(factors, τ)
    name === :R && return triu!(factors[1:length(τ), :])
    name === :p && return getfield(F, :jpvt)
    name === :P && return Matrix{eltype(F)}(I, size(factors, 2), size(factors, 2))[:, getfield(F, :jpvt)]
    return getfield(F, name)
end

function rank(F::QRPivoted; atol::Real = 0, rtol::Real = atol > 0 ? 0 : length(F.τ) * eps(real(eltype(F))))
    return count(k -> abs(F.factors[k, k]) > max(atol, rtol * abs(F.factors[1, 1])), eachindex(F.τ))
end

# The shortest `X` that makes `A * X - B` as short as it can be. Overwrites `B`.
function solve_least_squares(F::AnyQR, B::AbstractVecOrMat)
    independent = F isa QRPivoted ? rank(F) : length(F.τ)
    R = triu!(F.factors[1:independent, :])
    Y = copy(selectdim(lmul!(F.Q', B), 1, 1:independent))
    if independent == size(F, 2)
        X = substitute!(UpperTriangular(R), Y)
    else
        # The solution is a combination of the rows of `R`, which a second factorization makes orthogonal.
        rows = qr!(copy(R'))
        X = rows.Q * substitute!(UpperTriangular(rows.R)', Y)
    end
    return F isa QRPivoted ? copy(selectdim(X, 1, invperm(F.p))) : X
end

function ldiv!(F::AnyQR, B::AbstractVecOrMat)
    B[1:size(F, 2), :] = solve_least_squares(F, copy(selectdim(B, 1, 1:size(F, 1))))
    return B
end

"`LQ` is the type of `lq(A)`. Its properties `L` and `Q` satisfy `L * Q == A`."
struct LQ{T,S<:QR{T}} <: Factorization{T}
    flipped::S
end

"`lq(A)` factorizes `A` into a lower triangular and a unitary matrix."
lq(A::AbstractMatrix) = LQ(qr(A'))

"`lq!(A)` is `lq`, and may overwrite `A`."
lq!(A::AbstractMatrix) = lq(A)

size(F::LQ) = reverse(size(F.flipped))
parts(::LQ) = ((:L, "L factor"), (:Q, "Q factor"))
Matrix(F::LQ) = F.L * F.Q
getproperty(F::LQ, name::Symbol) = name === :L ? copy(F.flipped.R') : name === :Q ? F.flipped.Q' : getfield(F, name)
*(F::LQ, B::AbstractVecOrMat) = Matrix(F) * B
ldiv!(F::LQ, B::AbstractVecOrMat) = copyto!(B, F.Q' * (LowerTriangular(F.L) \ B))

"`Hessenberg` is the type of `hessenberg(A)`. Its properties `Q` and `H` satisfy `Q * H * Q' == A`."
struct Hessenberg{T,S<:AbstractMatrix} <: Factorization{T}
    Q::Matrix{T}
    H::S
    μ::Number  # the matrix is `Q * (H + μ * I) * Q'`
end
Hessenberg(Q::Matrix, H::AbstractMatrix) = Hessenberg(Q, H, false)

"`hessenberg(A)` reduces a square matrix, by a unitary similarity, to one that is zero below its first subdiagonal."
function hessenberg(A::AbstractMatrix)
    F = hessenberg!(float_copy(A))
    return A isa RealHermSymComplexHerm ? Hessenberg(F.Q, SymTridiagonal(real(diag(F.H)), real(diag(F.H, -1)))) : F
end

"`hessenberg!(A)` is `hessenberg`, working in `A`."
function hessenberg!(A::AbstractMatrix{T}) where {T}
    A isa HermOrSym && return hessenberg(A)
    n = checksquare(A)
    Q = Matrix{T}(I, n, n)
    for k in 1:n-1
        v = view(A, k+1:n, k)
        τ = reflector!(v)'
        apply_reflector!(v, τ, view(A, k+1:n, k+1:n))
        apply_reflector!(v, τ, view(A, :, k+1:n)')
        apply_reflector!(v, τ, view(Q, :, k+1:n)')
    end
    return Hessenberg(Q, UpperHessenberg(A))
end

size(F::Hessenberg) = size(F.H)
parts(::Hessenberg) = ((:Q, "Q factor"), (:H, "H factor"))
shifted_factor(F::Hessenberg) = F.H + F.μ * I
Matrix(F::Hessenberg) = F.Q * shifted_factor(F) * F.Q'
det(F::Hessenberg) = det(shifted_factor(F))
logabsdet(F::Hessenberg) = logabsdet(shifted_factor(F))
ldiv!(F::Hessenberg, B::AbstractVecOrMat) = copyto!(B, F.Q * (shifted_factor(F) \ (F.Q' * B)))
+(F::Hessenberg{T}, J::UniformScaling) where {T} = Hessenberg(Matrix{promote_type(T, eltype(J))}(F.Q), F.H, F.μ + J.λ)
-(F::Hessenberg, J::UniformScaling) = F + -J
+(J::UniformScaling, F::Hessenberg) = F + J
-(J::UniformScaling, F::Hessenberg) = -F + J
-(F::Hessenberg) = Hessenberg(F.Q, -F.H, -F.μ)
*(F::Hessenberg, x::Number) = Hessenberg(F.Q, F.H * x, F.μ * x)
*(x::Number, F::Hessenberg) = F * x
