# Gaussian elimination.

export LU, lu, lu!

"`LU` is the type of `lu(A)`. Its properties `L`, `U`, `p` and `P` satisfy `L * U == A[p, :] == P * A`."
struct LU{T,S<:AbstractMatrix{T},P<:AbstractVector{<:Integer}} <: Factorization{T}
    factors::S
    ipiv::P    # at step `k`, row `k` was swapped with row `ipiv[k]`
    info::Int  # the first step whose pivot was zero; negated if the factors are wrong for want of pivoting
end

default_pivoting(::Type{T}) where {T} = T <: Union{Real,Complex} ? RowMaximum() : RowNonZero()

"`lu(A[, pivoting]; check = true, allowsingular = false)` factorizes `A` into lower and upper triangular matrices."
lu(A::AbstractMatrix, pivoting::PivotingStrategy = default_pivoting(eltype(A)); options...) =
    lu!(dividable_copy(A), pivoting; options...)
lu(F::LU) = F
issuccess(F::LU; allowsingular::Bool = false) = F.info == 0 || (allowsingular && F.info > 0)

pivot_row(::NoPivot, A::AbstractMatrix, k::Int) = k
pivot_row(::RowMaximum, A::AbstractMatrix, k::Int) = argmax(i -> abs(A[i, k]), k:size(A, 1))
pivot_row(::RowNonZero, A::AbstractMatrix, k::Int) = k - 1 + something(findfirst(!iszero, view(A, k:size(A, 1), k)), 1)

"`lu!(A[, pivoting]; check = true, allowsingular = false)` is `lu`, working in `A`."
function lu!(A::AbstractMatrix, pivoting::PivotingStrategy = default_pivoting(eltype(A)); check::Bool = true,
             allowsingular::Bool = false)
    A isa HermOrSym && return lu!(copytri!(A.data, A.uplo, A isa Hermitian), pivoting; check, allowsingular)
    check && eltype(A) <: BlasFloat && check_finite(A)
    F = LU((pivoting isa RowMaximum && is_worth_lapack(A) ? LAPACK.getrf!(A) : eliminate!(A, pivoting))...)
    if F.info != 0 && pivoting isa NoPivot
        return check ? throw(ZeroPivotException(F.info)) : LU(F.factors, F.ipiv, -F.info)
    end
    check && F.info != 0 && !allowsingular && throw(SingularException(F.info))
    return F
end

function eliminate!(A::AbstractMatrix, pivoting::PivotingStrategy)
    require_one_based_indexing(A)
    (m, n), info = size(A), 0
    swaps = Vector{Int}(undef, min(m, n))
    for k in eachindex(swaps)
        swaps[k] = pivot_row(pivoting, A, k)
        swap_rows!(A, k, swaps[k])
        if iszero(A[k, k])
            info == 0 && (info = k)
            continue
        end
        reciprocal = inv(A[k, k])
        @inbounds for i in k+1:m
            A[i, k] *= reciprocal
        end
        @inbounds for j in k+1:n
            factor = A[k, j]
            for i in k+1:m
                A[i, j] -= A[i, k] * factor
            end
        end
    end
    return (A, swaps, info)
end

function apply_swaps!(B::AbstractVecOrMat, swaps::AbstractVector, steps = eachindex(swaps))
    foreach(k -> swap_rows!(B, k, Int(swaps[k])), steps)
    return B
end

size(F::LU) = size(F.factors)
parts(::LU) = ((:L, "L factor"), (:U, "U factor"), (:p, nothing))
Matrix(F::LU) = (F.L * F.U)[invperm(F.p), :]

@inline function getproperty(F::LU{T}, name::Symbol) where {T}
    factors = getfield(F, :factors)
    name === :L &&
        return tril!(factors[:, 1:minimum(size(factors))], -1) + Matrix{T}(I, size(factors, 1), minimum(size(factors)))
    name === :U && return triu!(factors[1:minimum(size(factors)), :])
    name === :p && return apply_swaps!(collect(axes(factors, 1)), getfield(F, :ipiv))
    name === :P && return apply_swaps!(Matrix{T}(I, size(factors, 1), size(factors, 1)), getfield(F, :ipiv))
    return getfield(F, name)
end

function ldiv!(F::LU, B::AbstractVecOrMat)
    check_same_rows(F, B)
    if eltype(F) === eltype(B) && F.info == 0 && B isa StridedVecOrMat && is_blas_operand(B) &&
        is_worth_lapack(F.factors)
        return LAPACK.getrs!('N', F.factors, F.ipiv, B)
    end
    return substitute!(UpperTriangular(F.factors), substitute!(UnitLowerTriangular(F.factors), apply_swaps!(B, F.ipiv)))
end

function ldiv!(flipped::AdjointFactorization{<:Any,<:LU}, B::AbstractVecOrMat)
    F = flipped.parent
    substitute!(UnitLowerTriangular(F.factors)', substitute!(UpperTriangular(F.factors)', B))
    return apply_swaps!(B, F.ipiv, reverse(eachindex(F.ipiv)))
end

# The pivots, with the sign of the row order put on the first.
function signed_pivots(F::LU)
    checksquare(F)
    pivots = diag(F.factors)
    isodd(count(k -> F.ipiv[k] != k, eachindex(F.ipiv))) && (pivots[1] = -pivots[1])
    return pivots
end

# Elimination of a tridiagonal matrix, in linear time. Swapping rows adds a second diagonal above the main one.
struct TridiagonalLU{T} <: Factorization{T}
    multipliers::Vector{T}
    d::Vector{T}
    du::Vector{T}
    du2::Vector{T}
    swapped::Vector{Bool}
    info::Int
end

function lu(A::Union{Tridiagonal,SymTridiagonal}, pivoting::PivotingStrategy = RowMaximum(); check::Bool = true,
            allowsingular::Bool = false)
    T, n = quotient_eltype(A), size(A, 1)
    below, d, du = Vector{T}(side_band(A, false)), Vector{T}(main_band(A)), T[side_band(A, true); zero(T)]
    du2, swapped = zeros(T, n), zeros(Bool, n)
    for k in 1:n-1
        swapped[k] = !(pivoting isa NoPivot) && abs(below[k]) > abs(d[k])
        if swapped[k]
            d[k], below[k], du[k], d[k+1], du2[k], du[k+1] = below[k], d[k], d[k+1], du[k], du[k+1], zero(T)
        end
        iszero(d[k]) && continue
        below[k] /= d[k]
        d[k+1] -= below[k] * du[k]
        du[k+1] -= below[k] * du2[k]
    end
    info = something(findfirst(iszero, d), 0)
    check && !allowsingular && info != 0 && throw(SingularException(info))
    return TridiagonalLU{T}(below, d, du, du2, swapped, info)
end

lu!(A::Tridiagonal, pivoting::PivotingStrategy = RowMaximum(); options...) = lu(A, pivoting; options...)

size(F::TridiagonalLU) = (length(F.d), length(F.d))
parts(::TridiagonalLU) = ((:L, "L factor"), (:U, "U factor"), (:p, nothing))
Matrix(F::TridiagonalLU) = Matrix(LU(F))

@inline getproperty(F::TridiagonalLU, name::Symbol) =
    name in (:L, :U, :p, :P) ? getproperty(LU(F), name) : getfield(F, name)

function LU(F::TridiagonalLU)
    n = length(F.d)
    factors = diagm(n, n, 0 => F.d, 1 => F.du[1:n-1], 2 => F.du2[1:n-2])
    for k in 1:n-1
        F.swapped[k] && swap_rows!(view(factors, :, 1:k-1), k, k + 1)
        factors[k+1, k] = F.multipliers[k]
    end
    return LU(factors, collect(1:n) + F.swapped, F.info)
end

function ldiv!(F::TridiagonalLU, B::AbstractVecOrMat)
    check_same_rows(F, B)
    n = length(F.d)
    for x in eachcol(B)
        for k in 1:n-1
            F.swapped[k] && swap_rows!(x, k, k + 1)
            x[k+1] -= F.multipliers[k] * x[k]
        end
        for k in n:-1:1
            k < n && (x[k] -= F.du[k] * x[k+1])
            k < n - 1 && (x[k] -= F.du2[k] * x[k+2])
            x[k] /= F.d[k]
        end
    end
    return B
end

signed_pivots(F::TridiagonalLU) = ifelse.(F.swapped, .-F.d, F.d)

det(F::Union{LU,TridiagonalLU}) = F.info == 0 ? foldl(*, signed_pivots(F); init = one(eltype(F))) : zero(eltype(F))
logabsdet(F::Union{LU,TridiagonalLU}) = log_of_product(signed_pivots(F))
