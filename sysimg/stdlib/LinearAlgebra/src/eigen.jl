# Eigenvalues and eigenvectors.

export Eigen, GeneralizedEigen, eigen, eigen!, eigvals, eigvals!, eigvecs, eigmin, eigmax

"`Eigen` is the type of `eigen(A)`. Each column of its `vectors` belongs to one of its `values`."
struct Eigen{T,V,S<:AbstractMatrix{T},U<:AbstractVector{V}} <: Factorization{T}
    values::U
    vectors::S
end

"`GeneralizedEigen` is the type of `eigen(A, B)`, where `A * vectors == B * vectors * Diagonal(values)`."
struct GeneralizedEigen{T,V,S<:AbstractMatrix{T},U<:AbstractVector{V}} <: Factorization{T}
    values::U
    vectors::S
end

const AnyEigen = Union{Eigen,GeneralizedEigen}

size(F::Eigen) = size(F.vectors)
parts(::AnyEigen) = ((:values, "values"), (:vectors, "vectors"))
Matrix(F::Eigen) = F.vectors * Diagonal(F.values) / F.vectors
det(F::Eigen) = prod(F.values)
inv(F::Eigen) = F.vectors * inv(Diagonal(F.values)) / F.vectors
ldiv!(F::Eigen, B::AbstractVecOrMat) = copyto!(B, inv(F) * B)
isposdef(F::AnyEigen) = all(isposdef, F.values)

eigsortby(λ::Number) = (real(λ), imag(λ))

function sorted_pairs(values::AbstractVector, vectors::AbstractMatrix, sortby)
    sortby === nothing && return (values, vectors)
    order = sortperm(values; by = sortby)
    return (values[order], isempty(vectors) ? vectors : vectors[:, order])
end

# For a real matrix, LAPACK packs each conjugate pair of vectors as its real and imaginary parts.
function unpack_pairs(imaginary::Vector, packed::Matrix)
    (iszero(imaginary) || isempty(packed)) && return packed
    return [imaginary[j] > 0 ? complex(packed[i, j], packed[i, j+1]) :
            imaginary[j] < 0 ? complex(packed[i, j-1], -packed[i, j]) : complex(packed[i, j])
            for i in axes(packed, 1), j in axes(packed, 2)]
end

# The eigenvalues may be limited to a range of positions, or to those between two values.
selection_arguments() = ('A', 0, 0, 0, 0)
selection_arguments(positions::UnitRange) = ('I', 0, 0, first(positions), last(positions))
selection_arguments(low::Real, high::Real) = ('V', low, high, 0, 0)

const Selection = Union{UnitRange,Real}

function solve_eigenproblem!(A::AbstractMatrix{T}, with_vectors::Bool, selection::Selection...; sortby = eigsortby,
                             permute::Bool = true, scale::Bool = true, alg = nothing) where {T<:BlasFloat}
    checksquare(A)
    isempty(A) && return (T[], zeros(T, 0, 0))
    if ishermitian(A)
        kind, limits... = selection_arguments(selection...)
        data, uplo = A isa HermOrSym ? (A.data, A.uplo) : (A, 'U')
        check_finite(A)
        return sorted_pairs(LAPACK.syevr!(LAPACK.job(with_vectors), kind, uplo, data, limits..., -1)..., sortby)
    end
    isempty(selection) || throw(ArgumentError("eigenvalues can be selected only for a Hermitian matrix"))
    values..., _, vectors = LAPACK.geev!('N', LAPACK.job(with_vectors), A isa StridedMatrix ? A : Matrix(A))
    return sorted_pairs(LAPACK.joined(values), T <: Real ? unpack_pairs(values[2], vectors) : vectors, sortby)
end

function solve_eigenproblem!(A::AbstractMatrix{T}, with_vectors::Bool, B::AbstractMatrix{T};
                             sortby = eigsortby) where {T<:BlasFloat}
    if ishermitian(A) && isposdef(B)
        U = cholesky(B).U
        values, vectors = solve_eigenproblem!(Hermitian(U' \ A / U), with_vectors; sortby)
        return (values, with_vectors ? U \ vectors : vectors)
    end
    numerators..., denominators, _, vectors = LAPACK.ggev!('N', LAPACK.job(with_vectors), Matrix(A), Matrix(B))
    values = LAPACK.joined(numerators) ./ denominators
    return sorted_pairs(values, T <: Real ? unpack_pairs(numerators[2], vectors) : vectors, sortby)
end

workable(A::AbstractMatrix) = A isa Union{StridedMatrix,HermOrSym} ? A : lapack_copy(A)
eigen_copy(A::AbstractMatrix, others...) =
    A isa HermOrSym ? rewrap(A, lapack_copy(A, others...)) : lapack_copy(A, others...)

"`eigen(A[, B]; sortby)` gives the eigenvalues and eigenvectors of `A`, or those of `A * x == λ * B * x`."
function eigen(A::AbstractMatrix, selection::Selection...; sortby = eigsortby, options...)
    is_trivial = isempty(selection) && !(A isa HermOrSym) && isdiag(A) && size(A, 1) == size(A, 2)
    is_trivial && return eigen(Diagonal(diag(lapack_copy(A))); sortby)
    return eigen!(eigen_copy(A), selection...; sortby, options...)
end

eigen(A::AbstractMatrix, B::AbstractMatrix; options...) = eigen!(eigen_copy(A, B), eigen_copy(B, A); options...)
eigen(D::Diagonal{<:Number}; sortby = nothing, options...) =
    Eigen(sorted_pairs(copy(D.diag), Matrix{float(eltype(D))}(I, size(D)), sortby)...)

"`eigen!(A[, B]; sortby)` is `eigen`, working in its arguments."
eigen!(A::AbstractMatrix, selection::Selection...; options...) =
    Eigen(solve_eigenproblem!(workable(A), true, selection...; options...)...)
eigen!(A::AbstractMatrix, B::AbstractMatrix; options...) =
    GeneralizedEigen(solve_eigenproblem!(A, true, B; options...)...)

"`eigvals(A[, B]; sortby)` is the vector of the eigenvalues, ordered by real part and then by imaginary part."
eigvals(A::AbstractMatrix, selection::Selection...; options...) = eigvals!(eigen_copy(A), selection...; options...)
eigvals(A::AbstractMatrix, B::AbstractMatrix; options...) = eigvals!(eigen_copy(A, B), eigen_copy(B, A); options...)
eigvals(A::Union{Diagonal,Bidiagonal,AbstractTriangular}; sortby = nothing, options...) =
    sortby === nothing ? diag(A) : sort(diag(A); by = sortby)
eigvals(A::SymTridiagonal{<:Real}; options...) = LAPACK.sterf!(float_copy(A.dv), float_copy(A.ev))
eigvals(F::AnyEigen) = F.values

"`eigvals!(A[, B]; sortby)` is `eigvals`, working in its arguments."
eigvals!(A::AbstractMatrix, others...; options...) = solve_eigenproblem!(workable(A), false, others...; options...)[1]

for f in (:eigen, :eigen!, :eigvals, :eigvals!)
    @eval $f(A::AbstractMatrix, F::Factorization; options...) =
        $f(A, F isa Cholesky ? Hermitian(Matrix(F)) : Matrix(F); options...)
end

"`eigvecs(A[, B])` is the matrix whose columns are the eigenvectors."
eigvecs(A::AbstractMatrix, others...; options...) = eigen(A, others...; options...).vectors
eigvecs(F::AnyEigen) = F.vectors
eigvecs(D::Diagonal{<:Number}) = Diagonal(ones(float(eltype(D)), size(D, 1)))

# Each vector has a one on the diagonal, and they come in the order of the diagonal.
function eigvecs(A::AbstractTriangular{<:Number})
    (n, is_upper), vectors = (size(A, 1), istriu(A)), Matrix{float(eltype(A))}(I, size(A))
    for k in 1:n, i in (is_upper ? (k-1:-1:1) : (k+1:1:n))
        gap = A[k, k] - A[i, i]
        vectors[i, k] = sum(j -> A[i, j] * vectors[j, k], 1:n) / (iszero(gap) ? eps(float(abs(A[k, k]))) : gap)
    end
    return vectors
end

function eigvecs(A::SymTridiagonal, values::AbstractVector{<:Real})
    F = eigen(A)
    return F.vectors[:, [argmin(abs.(F.values .- λ)) for λ in values]]
end

function real_eigenvalues(A)
    values = eigvals(A)
    return eltype(values) <: Real ? values : throw(DomainError(A, "`A` cannot have complex eigenvalues."))
end

"`eigmin(A)` is the smallest eigenvalue of a matrix whose eigenvalues are real."
eigmin(A::Union{Number,AbstractMatrix}; options...) = minimum(real_eigenvalues(A))

"`eigmax(A)` is the largest eigenvalue of a matrix whose eigenvalues are real."
eigmax(A::Union{Number,AbstractMatrix}; options...) = maximum(real_eigenvalues(A))
