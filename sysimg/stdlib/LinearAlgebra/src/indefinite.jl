# Factorizations of symmetric matrices that need not be positive definite.

export LDLt, ldlt, ldlt!, BunchKaufman, bunchkaufman, bunchkaufman!, inertia

"`LDLt` is the type of `ldlt(S)`. Its properties `L`, `D` and `Lt` satisfy `L * D * Lt == S`."
struct LDLt{T,S<:AbstractMatrix{T}} <: Factorization{T}
    data::S
end

"`ldlt(S)` factorizes a `SymTridiagonal` matrix, without pivoting."
ldlt(S::SymTridiagonal) = ldlt!(AbstractMatrix{quotient_eltype(S)}(S))

"`ldlt!(S)` is `ldlt`, working in `S`."
function ldlt!(S::SymTridiagonal)
    for k in eachindex(S.ev)
        iszero(S.dv[k]) && throw(ZeroPivotException(k))
        S.ev[k] /= S.dv[k]
        S.dv[k+1] -= S.ev[k]^2 * S.dv[k]
    end
    return LDLt(S)
end

size(F::LDLt) = size(F.data)
parts(::LDLt) = ((:L, "L factor"), (:D, "D factor"))
Matrix(F::LDLt) = Matrix(F.L * F.D * F.Lt)
SymTridiagonal(F::LDLt) = SymTridiagonal(Tridiagonal(Matrix(Symmetric(Matrix(F)))))
det(F::LDLt) = prod(F.d)
logabsdet(F::LDLt) = log_of_product(F.d)

@inline function getproperty(F::LDLt, name::Symbol)
    data = getfield(F, :data)
    name === :d && return data.dv
    name === :D && return Diagonal(data.dv)
    name === :L && return UnitLowerTriangular(data)
    name === :Lt && return UnitUpperTriangular(data)
    return getfield(F, name)
end

function ldiv!(F::LDLt, B::AbstractVecOrMat)
    L = Bidiagonal(one.(F.d), F.data.ev, 'L')
    return substitute!(transpose(L), substitute!(F.D, substitute!(L, B)))
end

"""
`BunchKaufman` is the type of `bunchkaufman(A)`. Its `D` has blocks of size one or two, and `U * D * U' == A[p, p]`, or
likewise with `L`. For a complex symmetric matrix, transposes take the place of adjoints.
"""
struct BunchKaufman{T,S<:AbstractMatrix{T},P<:AbstractVector{<:Integer}} <: Factorization{T}
    triangle::S
    D::Tridiagonal{T,Vector{T}}
    p::P
    uplo::Char
    symmetric::Bool
    rook::Bool
    info::Int
end

"`bunchkaufman(A, rook = false; check = true)` factorizes a symmetric or Hermitian matrix, with symmetric pivoting."
function bunchkaufman(A::AbstractMatrix, rook::Bool = false; check::Bool = true)
    hermitian = ishermitian(A)
    hermitian || issymmetric(A) ||
        throw(ArgumentError("Bunch-Kaufman decomposition is only valid for symmetric or Hermitian matrices"))
    # The upper factorization is the lower one with the order of the rows and columns reversed.
    uplo = A isa HermOrSym ? A.uplo : 'U'
    turn = uplo == 'U' ? reverse : identity
    L, D, order = eliminate_symmetrically!(turn(dividable_copy(A)), hermitian ? adjoint : transpose, rook)
    blocks = Tridiagonal(turn(D))
    info = lu(blocks; check = false).info
    check && info != 0 && throw(SingularException(info))
    permutation = uplo == 'U' ? reverse(length(order) + 1 .- order) : order
    return BunchKaufman(turn(L), blocks, permutation, uplo, !hermitian, rook, info)
end

"`bunchkaufman!(A, rook = false; check = true)` is `bunchkaufman`, and may overwrite `A`."
bunchkaufman!(A::AbstractMatrix, rook::Bool = false; check::Bool = true) = bunchkaufman(A, rook; check)

# The rows that make the next pivot block (Bunch and Kaufman, 1977). A rook's search goes on until it finds an entry
# that is the largest of both its row and its column (Ashcraft, Grimes and Lewis, 1998).
function choose_block(A::Matrix, k::Int, rook::Bool)
    n, balance = size(A, 1), (1 + sqrt(17)) / 8
    largest_beside(j) = findmax(i -> i == j ? zero(abs(A[i, j])) : abs(A[i, j]), k:n) .+ (0, k - 1)
    column, (in_column, r) = k, largest_beside(k)
    abs(A[k, k]) >= balance * in_column && return [k]
    while true
        in_row, next = largest_beside(r)
        !rook && abs(A[k, k]) * in_row >= balance * in_column^2 && return [k]
        abs(A[r, r]) >= balance * in_row && return [r]
        rook && in_row > in_column || return [column, r == k ? column : r]
        column, in_column, r = r, in_row, next
    end
end

function eliminate_symmetrically!(A::Matrix{T}, flip, rook::Bool) where {T}
    n, k = size(A, 1), 1
    L, D, order = zeros(T, n, n), zeros(T, n, n), collect(1:n)
    while k <= n
        rows = choose_block(A, k, rook)
        width = length(rows)
        block, rest = k:k+width-1, k+width:n
        for (place, row) in zip(block, rows), part in (A, transpose(A), L, order)
            swap_rows!(part, place, row)
        end
        D[block, block] = A[block, block]
        if !iszero(A[rest, block])
            L[rest, block] = A[rest, block] / A[block, block]
            A[rest, rest] -= L[rest, block] * flip(A[rest, block])
        end
        k += width
    end
    return (L + I, D, order)
end

size(F::BunchKaufman) = size(F.D)
parts(F::BunchKaufman) = ((:D, "D factor"), (Symbol(F.uplo), F.uplo * " factor"), (:p, "permutation"))
flipped_triangle(F::BunchKaufman) = (F.symmetric ? transpose : adjoint)(getproperty(F, Symbol(F.uplo)))
Matrix(F::BunchKaufman) = (F.triangle * F.D * flipped_triangle(F))[invperm(F.p), invperm(F.p)]
det(F::BunchKaufman) = det(F.D)
logabsdet(F::BunchKaufman) = logabsdet(F.D)

function getproperty(F::BunchKaufman, name::Symbol)
    name === :P && return Matrix{eltype(F)}(I, size(F))[F.p, :]
    (name === :U || name === :L) || return getfield(F, name)
    name === Symbol(F.uplo) || throw(ArgumentError("this factorization has the factor $(F.uplo), not $name"))
    return name === :U ? UnitUpperTriangular(F.triangle) : UnitLowerTriangular(F.triangle)
end

function ldiv!(F::BunchKaufman, B::AbstractVecOrMat)
    B[F.p, :] = flipped_triangle(F) \ (F.D \ (getproperty(F, Symbol(F.uplo)) \ B[F.p, :]))
    return B
end

"""
`inertia(F; atol, rtol)` counts the positive, negative and zero eigenvalues of a matrix from its `bunchkaufman` factors.
"""
function inertia(F::BunchKaufman; atol::Real = 0, rtol::Real = atol > 0 ? 0 : size(F, 1) * eps(float(real(eltype(F)))))
    values = eigvals(Hermitian(Matrix(F.D)))
    tolerance = max(atol, rtol * maximum(abs, values))
    return (count(>(tolerance), values), count(<(-tolerance), values), count(x -> abs(x) <= tolerance, values))
end
