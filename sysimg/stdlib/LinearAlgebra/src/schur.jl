# The Schur form, and the matrix equations that it solves.

export Schur, GeneralizedSchur, schur, schur!, ordschur, ordschur!, sylvester, lyap

"`Schur` is the type of `schur(A)`. Its unitary `Z` and almost triangular `T` satisfy `Z * T * Z' == A`."
struct Schur{E,S<:AbstractMatrix{E},C<:AbstractVector} <: Factorization{E}
    T::S
    Z::S
    values::C
end

"`GeneralizedSchur` is the type of `schur(A, B)`, where `Q * S * Z' == A` and `Q * T * Z' == B`."
struct GeneralizedSchur{E,M<:AbstractMatrix{E},A<:AbstractVector,B<:AbstractVector{E}} <: Factorization{E}
    S::M
    T::M
    α::A
    β::B
    Q::M
    Z::M
end

"`schur(A[, B])` reduces a square matrix, or a pair, to triangular form. For real input it may have blocks of size two."
schur(A::AbstractMatrix) = schur!(lapack_copy(A))
schur(A::AbstractMatrix, B::AbstractMatrix) = schur!(lapack_copy(A, B), lapack_copy(B, A))

"`schur!(A[, B])` is `schur`, working in its arguments."
schur!(A::StridedMatrix{<:BlasFloat}) = Schur(LAPACK.gees!('V', A)...)
schur!(A::StridedMatrix{T}, B::StridedMatrix{T}) where {T<:BlasFloat} =
    GeneralizedSchur(LAPACK.gges!('V', 'V', A, B)...)

size(F::Schur) = size(F.T)
parts(::Schur) = ((:T, "T factor"), (:Z, "Z factor"), (:values, "eigenvalues"))
parts(::GeneralizedSchur) =
    ((:S, "S factor"), (:T, "T factor"), (:Q, "Q factor"), (:Z, "Z factor"), (:α, "α"), (:β, "β"))
Matrix(F::Schur) = F.Z * F.T * F.Z'
eigvals(F::Union{Schur,GeneralizedSchur}) = F.values

getproperty(F::Schur, name::Symbol) = getfield(F, name === :Schur ? :T : name === :vectors ? :Z : name)

function getproperty(F::GeneralizedSchur, name::Symbol)
    name === :values && return F.α ./ F.β
    return getfield(F, get((left = :Q, right = :Z, alpha = :α, beta = :β), name, name))
end

"`ordschur(F, select)` is the Schur factorization `F` reordered so that the selected eigenvalues come first."
ordschur(F::Schur, selected::AbstractVector{Bool}) = Schur(LAPACK.trsen!(selected, copy(F.T), copy(F.Z))...)

"`ordschur!(F, select)` is `ordschur`, working in `F`."
function ordschur!(F::Schur, selected::AbstractVector{Bool})
    copyto!(F.values, LAPACK.trsen!(selected, F.T, F.Z)[3])
    return F
end

ordschur(F::GeneralizedSchur, selected::AbstractVector{Bool}) = ordschur!(copy(F), selected)

function ordschur!(F::GeneralizedSchur, selected::AbstractVector{Bool})
    _, _, α, β = LAPACK.tgsen!(selected, F.S, F.T, F.Q, F.Z)
    copyto!(F.α, α)
    copyto!(F.β, β)
    return F
end

"`sylvester(A, B, C)` is the solution `X` of `A * X + X * B + C == 0`."
function sylvester(A::AbstractMatrix, B::AbstractMatrix, C::AbstractMatrix)
    # Bartels and Stewart: with both coefficients triangular, each column follows from those before it.
    (S, U), (T, V) = schur(complex(float(A))), schur(complex(float(B)))
    Y = -(U' * C * V)
    for j in axes(Y, 2)
        Y[:, j] = UpperTriangular(S + T[j, j] * I) \ (Y[:, j] - Y[:, 1:j-1] * T[1:j-1, j])
    end
    X = U * Y * V'
    return Base.promote_eltype(A, B, C) <: Real ? real(X) : X
end

sylvester(a::Number, b::Number, c::Number) = -c / (a + b)

"`lyap(A, C)` is the solution `X` of `A * X + X * A' + C == 0`."
lyap(A::Union{Number,AbstractMatrix}, C::Union{Number,AbstractMatrix}) = sylvester(A, A', C)
