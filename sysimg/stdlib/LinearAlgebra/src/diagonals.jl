# Reading, building and testing the diagonals and triangles of any matrix.

export diag, diagind, diagview, diagm, tr, triu, tril, triu!, tril!, istriu, istril, isdiag, copytrito!

diagonal_length(m::Integer, n::Integer, k::Integer) = max(0, min(m + min(k, 0), n - max(k, 0)))

"`diagind(A, k = 0[, style])` is the indices of the diagonal that is `k` above the main one."
diagind(m::Integer, n::Integer, k::Integer = 0) =
    range(k <= 0 ? 1 - k : k * m + 1; step = m + 1, length = diagonal_length(m, n, k))
diagind(A::AbstractMatrix, k::Integer = 0, ::IndexLinear = IndexLinear()) = diagind(size(A)..., k)
diagind(A::AbstractMatrix, k::Integer, ::IndexCartesian) = CartesianIndices(A)[diagind(A, k)]
diagind(A::AbstractMatrix, style::IndexStyle) = diagind(A, 0, style)

"`diag(A, k = 0)` is a vector of the diagonal that is `k` above the main one."
diag(A::AbstractMatrix, k::Integer = 0) = A[diagind(A, k)]
diag(::AbstractVector) = throw(ArgumentError("use diagm instead of diag to construct a diagonal matrix"))

"`diagview(A, k = 0)` is a view of the diagonal that is `k` above the main one."
diagview(A::AbstractMatrix, k::Integer = 0) = view(A, diagind(A, k))

"`diagm([m, n,] k => v, ...)` is a matrix with each vector `v` on the diagonal `k` above the main one."
function diagm(m::Integer, n::Integer, diagonals::Pair{<:Integer,<:AbstractVector}...)
    A = zeros(Base.promote_eltype(map(last, diagonals)...), m, n)
    for (k, v) in diagonals
        length(v) <= diagonal_length(m, n, k) || throw(DimensionMismatch("invalid size=$((m, n))"))
        view(diagview(A, k), eachindex(v)) .+= v
    end
    return A
end

function diagm(diagonals::Pair{<:Integer,<:AbstractVector}...)
    n = maximum(((k, v),) -> length(v) + abs(k), diagonals; init = 0)
    return diagm(n, n, diagonals...)
end

diagm() = falses(0, 0)
diagm(m::Integer, n::Integer) = falses(m, n)
diagm(v::AbstractVector) = diagm(0 => v)
diagm(m::Integer, n::Integer, v::AbstractVector) = diagm(m, n, 0 => v)

"`tr(A)` is the sum of the diagonal of a square matrix."
tr(A::AbstractMatrix) = mapfoldl(i -> A[i, i], +, 1:checksquare(A); init = zero(eltype(A)))
tr(A::Hermitian{<:Number}) = real(tr(A.data))
tr(x::Number) = x

# Sets to zero each element whose diagonal, counted upward from the main one, satisfies `is_cleared`.
function clear_diagonals!(is_cleared::F, A::AbstractMatrix) where {F}
    require_one_based_indexing(A)
    A isa Union{HermOrSym,SymTridiagonal,UnitTriangular} && return clear_diagonals!(is_cleared, general_copy(A))
    for j in axes(A, 2), i in band_rows(A, j)
        is_cleared(j - i) && (A[i, j] = eltype(A) <: Number ? zero(eltype(A)) : zero(A[i, j]))
    end
    return A
end

general_copy(A::AbstractMatrix) = Base.copymutable(A)
general_copy(A::HermOrSym) = Matrix(A)
general_copy(A::SymTridiagonal) = Tridiagonal(A)
general_copy(A::UnitTriangular) = with_diagonal(A)

"`triu!(A, k = 0)` sets to zero what is below the diagonal `k`."
triu!(A::AbstractMatrix, k::Integer = 0) = clear_diagonals!(<(k), A)

"`tril!(A, k = 0)` sets to zero what is above the diagonal `k`."
tril!(A::AbstractMatrix, k::Integer = 0) = clear_diagonals!(>(k), A)

"`triu(A, k = 0)` is a copy of `A` with zeros below the diagonal `k`."
triu(A::AbstractMatrix, k::Integer = 0) = triu!(general_copy(A), k)

"`tril(A, k = 0)` is a copy of `A` with zeros above the diagonal `k`."
tril(A::AbstractMatrix, k::Integer = 0) = tril!(general_copy(A), k)

# Whether everything outside the diagonals from `lowest` to `highest` is zero.
function isbanded(A::AbstractMatrix, lowest::Integer, highest::Integer)
    lowest <= -bandwidths(A)[1] && bandwidths(A)[2] <= highest && return true
    for j in axes(A, 2), i in band_rows(A, j)
        lowest <= j - i <= highest || iszero(A[i, j]) || return false
    end
    return true
end

"`istriu(A, k = 0)` says whether `A` is zero below the diagonal `k`."
istriu(A::AbstractMatrix, k::Integer = 0) = isbanded(A, k, UNBOUNDED)

"`istril(A, k = 0)` says whether `A` is zero above the diagonal `k`."
istril(A::AbstractMatrix, k::Integer = 0) = isbanded(A, -UNBOUNDED, k)

"`isdiag(A)` says whether `A` is zero off its main diagonal."
isdiag(A::AbstractMatrix) = isbanded(A, 0, 0)

istriu(::Number) = true
istril(::Number) = true
isdiag(::Number) = true

isone(A::AbstractMatrix) = size(A, 1) == size(A, 2) && all(i -> isone(A[i, i]), axes(A, 1)) && isdiag(A)

"`copytrito!(B, A, uplo)` copies the upper (`'U'`) or lower (`'L'`) triangle of `A` to `B`."
function copytrito!(B::AbstractMatrix, A::AbstractMatrix, uplo::AbstractChar)
    for j in axes(A, 2), i in (char_uplo(uplo) == 'U' ? (1:min(j, size(A, 1))) : (j:size(A, 1)))
        B[i, j] = A[i, j]
    end
    return B
end
