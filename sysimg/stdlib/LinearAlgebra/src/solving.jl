# Solving linear systems: the choice of a method for a matrix, substitution, and what every factorization offers.

export Factorization, factorize, issuccess, ldiv!, rdiv!, det, logdet, logabsdet, NoPivot, RowMaximum, RowNonZero,
    ColumnNorm

"`Factorization{T}` is the supertype of matrices kept as products of simpler ones. They solve systems with `\\`."
abstract type Factorization{T} end

abstract type PivotingStrategy end
"`NoPivot()` asks a factorization to keep the order of the rows and columns."
struct NoPivot <: PivotingStrategy end
"`RowMaximum()` asks a factorization to pivot on the element of largest magnitude."
struct RowMaximum <: PivotingStrategy end
"`RowNonZero()` asks a factorization to pivot on the first element that is not zero."
struct RowNonZero <: PivotingStrategy end
"`ColumnNorm()` asks a factorization to pivot on the column of largest norm."
struct ColumnNorm <: PivotingStrategy end

# From this size on, a factorization of machine floats goes to LAPACK.
const LAPACK_THRESHOLD = 32

is_worth_lapack(A::AbstractVecOrMat) =
    A isa StridedVecOrMat && is_blas_operand(A) && length(A) >= LAPACK_THRESHOLD^2 && BLAS.is_available()

# The element type in which the elements of these collections can be divided.
function quotient_eltype(collections...)
    T = Base.promote_eltype(collections...)
    return isconcretetype(T) ? typeof(oneunit(T) / oneunit(T)) : T
end

# A dense copy whose elements can be divided, or have square roots, or can be passed to LAPACK.
dividable_copy(A::AbstractVecOrMat) = Array{quotient_eltype(A)}(A)
float_copy(A::AbstractVecOrMat) = Array{float(quotient_eltype(A))}(A)
lapack_copy(A::AbstractMatrix, others...) = Matrix{promote_type(Float32, float(quotient_eltype(A, others...)))}(A)

Base.eltype(::Type{<:Factorization{T}}) where {T} = T
Base.broadcastable(F::Factorization) = Ref(F)
size(F::Factorization, d::Integer) = d <= 2 ? size(F)[d] : 1
copy(F::Factorization) = deepcopy(F)
(::Union{Type{Array},Type{AbstractMatrix},Type{AbstractArray}})(F::Factorization) = Matrix(F)

# The names of the parts that destructuring gives and that are displayed, each with its heading.
function parts end

iterate(F::Factorization, i::Int = 1) = i > length(parts(F)) ? nothing : (getproperty(F, parts(F)[i][1]), i + 1)
propertynames(F::Factorization, private::Bool = false) = Tuple(union(map(first, parts(F)), fieldnames(typeof(F))))
==(F::T, G::T) where {T<:Factorization} = all(i -> getfield(F, i) == getfield(G, i), 1:nfields(F))
Base.hash(F::Factorization, h::UInt) = hash(ntuple(i -> getfield(F, i), nfields(F)), h)

function Base.show(io::IO, mime::MIME"text/plain", F::Factorization)
    issuccess(F) || return print(io, "Failed factorization of type ", typeof(F))
    summary(io, F)
    for (name, heading) in parts(F)
        heading === nothing && continue
        part = getproperty(F, F isa SVD && name === :V ? :Vt : name)
        print(io, '\n', heading, part isa AbstractQ ? ": " : ":\n")
        show(io, mime, part)
    end
end

"`issuccess(F)` says whether a factorization that was made with `check = false` succeeded."
issuccess(F::Factorization) = !hasfield(typeof(F), :info) || F.info == 0

struct AdjointFactorization{T,S<:Factorization{T}} <: Factorization{T}
    parent::S
end

adjoint(F::Factorization) = AdjointFactorization(F)
adjoint(F::AdjointFactorization) = F.parent
transpose(F::Factorization{<:Real}) = F'
issymmetric(F::Factorization) = issymmetric(Matrix(F))
ishermitian(F::Factorization) = ishermitian(Matrix(F))
parent(F::AdjointFactorization) = F.parent
size(F::AdjointFactorization) = reverse(size(F.parent))
parts(::AdjointFactorization) = ((:parent, "adjoint of"),)
Matrix(F::AdjointFactorization) = copy(Matrix(F.parent)')

"""
`ldiv!(A, B)` replaces `B` with `A \\ B`, where `A` is a factorization, a triangular matrix or a number.
`ldiv!(X, A, B)` stores it in `X`.
"""
ldiv!(a::Number, B::AbstractArray) = map_in_place!(Base.Fix1(\, a), B)
ldiv!(J::UniformScaling, B::AbstractVecOrMat) = ldiv!(J.λ, B)
ldiv!(F::AdjointFactorization, B::AbstractVecOrMat) = copyto!(B, Matrix(F) \ B)
ldiv!(X::AbstractVecOrMat, A, B::AbstractVecOrMat) = size(X) == size(B) ? ldiv!(A, copyto!(X, B)) : copyto!(X, A \ B)
ldiv!(A::AbstractMatrix, B::AbstractVecOrMat) = 0 in bandwidths(A) ? substitute!(A, B) : ldiv!(lu(A), B)

"`rdiv!(A, B)` replaces `A` with `A / B`, where `B` is a factorization, a triangular matrix or a number."
rdiv!(A::AbstractArray, b::Number) = map_in_place!(Base.Fix2(/, b), A)
rdiv!(A::AbstractMatrix, J::UniformScaling) = rdiv!(A, J.λ)
rdiv!(A::AbstractMatrix, B::Union{AbstractMatrix,Factorization}) = copyto!(A, A / B)

# Solves with a matrix that is zero on one side of its diagonal.
function substitute!(A::AbstractMatrix, B::AbstractVecOrMat)
    check_same_rows(A, B)
    n, is_upper = checksquare(A), bandwidths(A)[1] == 0
    singular = findfirst(k -> iszero(A[k, k]), 1:n)
    singular === nothing || throw(SingularException(singular))
    if A isa AbstractTriangular && eltype(A) === eltype(B) && B isa StridedVecOrMat && is_blas_operand(B)
        form, data = A.data isa Adjoint ? ('C', A.data.parent) : ('N', A.data)
        uplo, diagonal = is_upper == (form == 'N') ? 'U' : 'L', A isa UnitTriangular ? 'U' : 'N'
        is_worth_lapack(data) && return BLAS.trsm!('L', uplo, form, diagonal, 1, data, B)
    end
    @inbounds for j in axes(B, 2), step in 1:n
        k = is_upper ? n + 1 - step : step
        B[k, j] = x = A isa UnitTriangular ? B[k, j] : A[k, k] \ B[k, j]
        rows = band_rows(A, k)
        for i in (is_upper ? (first(rows):k-1) : (k+1:last(rows)))
            B[i, j] -= A[i, k] * x
        end
    end
    return B
end

# A dense copy of `B` that can hold the solution of a system with `A`.
solution_space(A, B::AbstractVecOrMat) = Array{quotient_eltype(A, B)}(B)

function \(F::Factorization, B::AbstractVecOrMat)
    check_same_rows(F, B)
    size(F, 1) == size(F, 2) && return ldiv!(F, solution_space(F, B))
    return solve_least_squares(F, solution_space(F, B))
end

solve_least_squares(F::Factorization, B::AbstractVecOrMat) = Matrix(F) \ B

# The solution `X` of `A * X == B` is triangular if both of those are, on the same side.
function keep_triangle(A::AbstractMatrix, B::AbstractVecOrMat, X::AbstractVecOrMat)
    B isa BandedMatrix || return X
    is_unit = A isa UnitTriangular && B isa UnitTriangular
    bandwidths(A)[1] == bandwidths(B)[1] == 0 && return is_unit ? UnitUpperTriangular(X) : UpperTriangular(X)
    bandwidths(A)[2] == bandwidths(B)[2] == 0 && return is_unit ? UnitLowerTriangular(X) : LowerTriangular(X)
    return X
end

function \(A::AbstractVecOrMat, B::AbstractVecOrMat)
    require_one_based_indexing(A, B)
    check_same_rows(A, B)
    A isa AbstractVector && return pinv(A) * B
    (A isa Diagonal && B isa BandedMatrix) && return inv(A) * B
    size(A, 1) == size(A, 2) || return qr(A, ColumnNorm()) \ B
    0 in bandwidths(A) && return keep_triangle(A, B, substitute!(A, solution_space(A, B)))
    if !(A isa BandedMatrix)
        istriu(A) && return substitute!(UpperTriangular(A), solution_space(A, B))
        istril(A) && return substitute!(LowerTriangular(A), solution_space(A, B))
    end
    return lu(A) \ B
end

/(A::AbstractVecOrMat, B::Union{AbstractVecOrMat,Factorization}) = copy((B' \ A')')
/(row::AdjOrTransAbsVec, B::Union{AbstractMatrix,Factorization}) =
    row isa Transpose ? transpose(conj(B' \ conj(row.parent))) : (B' \ row.parent)'
/(x::Number, v::AbstractVector) = x * pinv(v)
\(F::Factorization, J::UniformScaling) = inv(F) * J

inv(F::Factorization) = ldiv!(F, Matrix{eltype(F)}(I, checksquare(F), checksquare(F)))

function inv(A::AbstractMatrix)
    n = checksquare(A)
    if A isa Diagonal
        singular = findfirst(iszero, A.diag)
        return singular === nothing ? Diagonal(map(inv, A.diag)) : throw(SingularException(singular))
    end
    inverse = A \ Matrix{quotient_eltype(A)}(I, n, n)
    A isa Bidiagonal && return A.uplo == 'U' ? UpperTriangular(inverse) : LowerTriangular(inverse)
    return A isa Union{HermOrSym,AbstractTriangular} ? map_storage(Returns(inverse), A) : inverse
end

"`factorize(A)` is the factorization, or special kind of matrix, that best suits the structure of `A`."
function factorize(A::AbstractMatrix)
    A isa Union{Diagonal,Bidiagonal,AbstractTriangular} && return A
    A isa SymTridiagonal && return ldlt(A)
    A isa HermOrSym && !isdiag(A) && return bunchkaufman(A)
    size(A, 1) == size(A, 2) || return qr(A, ColumnNorm())
    isdiag(A) && return Diagonal(A)
    istriu(A) && return istril(A, 1) ? Bidiagonal(A, :U) : UpperTriangular(A)
    istril(A) && return istriu(A, -1) ? Bidiagonal(A, :L) : LowerTriangular(A)
    isbanded(A, -1, 1) && return lu(Tridiagonal(A))
    ishermitian(A) || return issymmetric(A) ? bunchkaufman(A) : lu(A)
    attempt = cholesky(A; check = false)
    return issuccess(attempt) ? attempt : bunchkaufman(A)
end

"`det(A)` is the determinant of a square matrix or factorization."
function det(A::AbstractMatrix)
    n = checksquare(A)
    0 in bandwidths(A) && return prod(k -> det(A[k, k]), 1:n; init = det(one(eltype(A))))
    eltype(A) === BigInt && return exact_determinant!(Matrix(A))
    (istriu(A) || istril(A)) && return convert(quotient_eltype(A), prod(diag(A)))
    determinant = det(lu(A; check = false))
    return A isa Hermitian ? real(determinant) : determinant
end

det(x::Number) = x
det(F::AdjointFactorization) = conj(det(F.parent))
det(J::UniformScaling) = isone(J) || iszero(J) ? J.λ : throw(ArgumentError("the determinant of $J depends on its size"))

# Bareiss's elimination, in which every division is exact.
function exact_determinant!(A::Matrix{T}) where {T}
    n, previous, sign = size(A, 1), one(T), 1
    for k in 1:n
        offset = findfirst(!iszero, view(A, k:n, k))
        offset === nothing && return zero(T)
        offset > 1 && (swap_rows!(A, k, k + offset - 1); sign = -sign)
        for j in k+1:n, i in k+1:n
            A[i, j] = div(A[i, j] * A[k, k] - A[i, k] * A[k, j], previous)
        end
        previous = A[k, k]
    end
    return sign * previous
end

function swap_rows!(A::AbstractVecOrMat, i::Int, k::Int)
    i == k && return A
    for j in axes(A, 2)
        A[i, j], A[k, j] = A[k, j], A[i, j]
    end
    return A
end

# `(log(abs(p)), sign(p))` for the product `p` of some numbers, which need not be representable.
log_of_product(factors::AbstractVector) = (sum(log ∘ abs, factors; init = zero(float(real(eltype(factors))))),
                                           prod(sign, factors; init = one(eltype(factors))))

"`logabsdet(A)` is `(log(abs(det(A))), sign(det(A)))`, computed without overflow."
logabsdet(A::AbstractMatrix) = 0 in bandwidths(A) ? log_of_product(diag(A)) : logabsdet(lu(A; check = false))
logabsdet(J::UniformScaling) = logabsdet(det(J))
logabsdet(x::Number) = (log(abs(x)), sign(x))

"`logdet(A)` is `log(det(A))`, computed without overflow."
function logdet(A)
    magnitude, direction = logabsdet(A)
    return iszero(direction) ? magnitude : magnitude + log(A isa Hermitian ? real(direction) : direction)
end

# The keyword `shift` stands for `H + shift * I`.
det(H::UpperHessenberg; shift::Number = false) = det(Matrix(H) + shift * I)
logabsdet(H::UpperHessenberg; shift::Number = false) = logabsdet(Matrix(H) + shift * I)
