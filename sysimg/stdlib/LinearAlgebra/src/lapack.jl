# The LAPACK routines that the factorizations use. Each overwrites its matrix arguments.

"The routines of LAPACK, for `Float32`, `Float64` and their complex types."
module LAPACK

using ..LinearAlgebra: LinearAlgebra, BlasFloat, BlasReal, BlasComplex, LAPACKException, PosDefException,
    SingularException, checksquare, check_finite, check_same_rows
using ..BLAS: BlasInt, libblastrampoline, fortran, leading_dimension

# Calls a routine whose last argument is its status, and returns that.
function lapack(::Type{T}, name::Val, arguments::Vararg{Any,N}) where {T,N}
    info = Ref{Cint}(0)
    fortran(T, name, arguments..., info)
    chkargsok(info[])
    return Int(info[])
end

chkargsok(info::Integer) = info < 0 ? throw(ArgumentError("invalid argument #$(-info) to LAPACK call")) : nothing
chklapackerror(info::Integer) = info > 0 ? throw(LAPACKException(info)) : chkargsok(info)

# `routine(work, length)` is first asked how much room it wants, and then run. It must converge.
function with_workspace(routine::F, ::Type{T}) where {F,T}
    work = Vector{T}(undef, 1)
    routine(work, -1)
    info = routine(resize!(work, max(1, ceil(Int, 1.001 * real(work[1])))), length(work))
    return info == 0 ? nothing : throw(LAPACKException(info))
end

# The extra real workspace that only the complex routines take, as arguments to splat.
real_workspace(::Type{T}, count::Int) where {T} = T <: Real ? () : (Vector{real(T)}(undef, max(1, count)),)

with_stride(A::AbstractVecOrMat) = (A, leading_dimension(A))
job(wanted::Bool) = wanted ? 'V' : 'N'

"`getrf!(A)` computes the LU factorization with row pivoting, and returns `(A, pivots, info)`."
function getrf!(A::AbstractMatrix{T}; check::Bool = false) where {T<:BlasFloat}
    check && check_finite(A)
    pivots = Vector{Cint}(undef, minimum(size(A)))
    info = lapack(T, Val(:getrf), size(A)..., with_stride(A)..., pivots)
    return (A, Vector{Int}(pivots), info)
end

"`getrs!(trans, A, pivots, B)` replaces `B` with the solution of the system that `getrf!` factorized."
function getrs!(form::AbstractChar, A::AbstractMatrix{T}, pivots::AbstractVector,
                B::AbstractVecOrMat{T}) where {T<:BlasFloat}
    check_same_rows(A, B)
    check_same_rows(A, pivots)
    lapack(T, Val(:getrs), form, checksquare(A), size(B, 2), with_stride(A)..., Vector{Cint}(pivots),
           with_stride(B)...)
    return B
end

"`potrf!(uplo, A)` computes the Cholesky factor in one triangle of `A`, and returns `(A, info)`."
potrf!(uplo::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat} =
    (A, lapack(T, Val(:potrf), uplo, checksquare(A), with_stride(A)...))

"`geqrf!(A)` computes the QR factorization, and returns `A` and the scales of the reflections."
function geqrf!(A::AbstractMatrix{T}, τ::Vector{T} = Vector{T}(undef, minimum(size(A)))) where {T<:BlasFloat}
    length(τ) == minimum(size(A)) || throw(DimensionMismatch("tau must have length $(minimum(size(A)))"))
    with_workspace((work, n) -> lapack(T, Val(:geqrf), size(A)..., with_stride(A)..., τ, work, n), T)
    return (A, τ)
end

"`geqp3!(A)` is `geqrf!` with column pivoting, and also returns the order of the columns."
function geqp3!(A::AbstractMatrix{T}) where {T<:BlasFloat}
    τ, order, extra = Vector{T}(undef, minimum(size(A))), zeros(Cint, size(A, 2)), real_workspace(T, 2 * size(A, 2))
    with_workspace((work, n) -> lapack(T, Val(:geqp3), size(A)..., with_stride(A)..., order, τ, work, n, extra...), T)
    return (A, τ, Vector{Int}(order))
end

"`ormqr!(side, trans, A, τ, C)` multiplies `C` by the `Q` of `geqrf!`, or by its adjoint."
function ormqr!(side::AbstractChar, form::AbstractChar, A::AbstractMatrix{T}, τ::Vector{T},
                C::AbstractVecOrMat{T}) where {T<:BlasFloat}
    size(A, 1) == size(C, side == 'L' ? 1 : 2) || throw(DimensionMismatch("Q and C have incompatible sizes"))
    name, letter = T <: Real ? (Val(:ormqr), 'T') : (Val(:unmqr), 'C')
    with_workspace(T) do work, n
        lapack(T, name, side, form == 'N' ? form : letter, size(C, 1), size(C, 2), length(τ), with_stride(A)..., τ,
               with_stride(C)..., work, n)
    end
    return C
end

"`gesdd!(job, A)` gives `(U, S, Vt)`. `job` is `'A'` for all the singular vectors, `'S'` for the first, `'N'` for none."
function gesdd!(wanted::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat}
    m, n = size(check_finite(A))
    k = min(m, n)
    U = zeros(T, m, wanted == 'A' ? m : wanted == 'S' ? k : 0)
    Vt = zeros(T, wanted == 'A' ? n : wanted == 'S' ? k : 0, n)
    S, integers = Vector{real(T)}(undef, k), Vector{Cint}(undef, 8k)
    extra = real_workspace(T, wanted == 'N' ? 7k : k * max(5k + 7, 2 * max(m, n) + 2k + 1))
    with_workspace(T) do work, count
        lapack(T, Val(:gesdd), wanted, m, n, with_stride(A)..., S, with_stride(U)..., with_stride(Vt)..., work, count,
               extra..., integers)
    end
    return (U, S, Vt)
end

"""
`syevr!(jobz, range, uplo, A, vl, vu, il, iu, abstol)` gives the eigenvalues and eigenvectors of a Hermitian matrix: all
(`'A'`), those between two values (`'V'`), or those between two positions (`'I'`).
"""
function syevr!(wanted::AbstractChar, range::AbstractChar, uplo::AbstractChar, A::AbstractMatrix{T}, low::Real,
                high::Real, from::Integer, to::Integer, tolerance::Real) where {T<:BlasFloat}
    n, R = checksquare(A), real(T)
    values, vectors, found = Vector{R}(undef, n), Matrix{T}(undef, n, wanted == 'V' ? n : 0), Ref{Cint}(0)
    support, integers = Vector{Cint}(undef, 2n + 2), Vector{Cint}(undef, 10n + 1)
    extra = T <: Real ? () : (Vector{R}(undef, 24n + 1), 24n + 1)
    with_workspace(T) do work, count
        lapack(T, T <: Real ? Val(:syevr) : Val(:heevr),
               wanted, range, uplo, n, with_stride(A)..., R(low), R(high), from,
               to, R(tolerance), found, values, with_stride(vectors)..., support, work, count, extra..., integers,
               length(integers))
    end
    return (resize!(values, found[]), wanted == 'V' && found[] < n ? vectors[:, 1:found[]] : vectors)
end

"`sterf!(diagonal, off_diagonal)` replaces `diagonal` with the eigenvalues of a symmetric tridiagonal matrix."
function sterf!(diagonal::Vector{T}, off_diagonal::Vector{T}) where {T<:BlasReal}
    length(off_diagonal) >= length(diagonal) - 1 || throw(DimensionMismatch("the off-diagonal is too short"))
    info = lapack(T, Val(:sterf), length(diagonal), diagonal, off_diagonal)
    return info == 0 ? diagonal : throw(LAPACKException(info))
end

# The real routines give the real and imaginary parts of eigenvalues apart.
eigenvalue_outputs(::Type{T}, n::Int) where {T} = T <: Real ? (zeros(T, n), zeros(T, n)) : (zeros(T, n),)

"`geev!(jobvl, jobvr, A)` gives the eigenvalues, in two parts if `A` is real, then the left and right eigenvectors."
function geev!(left::AbstractChar, right::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat}
    n = checksquare(check_finite(A))
    values, extra = eigenvalue_outputs(T, n), real_workspace(T, 2n)
    VL, VR = zeros(T, n, left == 'V' ? n : 0), zeros(T, n, right == 'V' ? n : 0)
    with_workspace(T) do work, count
        lapack(T, Val(:geev), left, right, n, with_stride(A)..., values..., with_stride(VL)..., with_stride(VR)...,
               work, count, extra...)
    end
    return (values..., VL, VR)
end

"`ggev!(jobvl, jobvr, A, B)` is `geev!` for `A x = λ B x`. The eigenvalues' denominators follow their numerators."
function ggev!(left::AbstractChar, right::AbstractChar, A::AbstractMatrix{T}, B::AbstractMatrix{T}) where {T<:BlasFloat}
    check_same_rows(check_finite(A), check_finite(B))
    n, _ = checksquare(A, B)
    numerators, denominators, extra = eigenvalue_outputs(T, n), zeros(T, n), real_workspace(T, 8n)
    VL, VR = zeros(T, n, left == 'V' ? n : 0), zeros(T, n, right == 'V' ? n : 0)
    with_workspace(T) do work, count
        lapack(T, Val(:ggev), left, right, n, with_stride(A)..., with_stride(B)..., numerators..., denominators,
               with_stride(VL)..., with_stride(VR)..., work, count, extra...)
    end
    return (numerators..., denominators, VL, VR)
end

joined(parts::Tuple) = length(parts) == 1 || iszero(parts[2]) ? parts[1] : complex.(parts...)

"`gees!(jobvs, A)` gives the Schur form of `A`, the Schur vectors and the eigenvalues."
function gees!(wanted::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat}
    n = checksquare(check_finite(A))
    values, Z, extra = eigenvalue_outputs(T, n), zeros(T, n, n), real_workspace(T, n)
    with_workspace(T) do work, count
        lapack(T, Val(:gees), wanted, 'N', C_NULL, n, with_stride(A)..., Ref{Cint}(0), values..., with_stride(Z)...,
               work, count, extra..., C_NULL)
    end
    return (A, Z, joined(values))
end

"`gges!(jobvsl, jobvsr, A, B)` gives the generalized Schur form `(S, T, α, β, Q, Z)`."
function gges!(left::AbstractChar, right::AbstractChar, A::AbstractMatrix{T}, B::AbstractMatrix{T}) where {T<:BlasFloat}
    check_same_rows(check_finite(A), check_finite(B))
    n, _ = checksquare(A, B)
    α, β, Q, Z, extra = eigenvalue_outputs(T, n), zeros(T, n), zeros(T, n, n), zeros(T, n, n), real_workspace(T, 8n)
    with_workspace(T) do work, count
        lapack(T, Val(:gges), left, right, 'N', C_NULL, n, with_stride(A)..., with_stride(B)..., Ref{Cint}(0), α...,
               β, with_stride(Q)..., with_stride(Z)..., work, count, extra..., C_NULL)
    end
    return (A, B, complex(joined(α)), β, Q, Z)
end

"`trsen!(select, T, Q)` reorders a Schur form so that the selected eigenvalues come first, and gives `(T, Q, values)`."
function trsen!(selected::AbstractVector{<:Integer}, S::AbstractMatrix{T}, Z::AbstractMatrix{T}) where {T<:BlasFloat}
    check_same_rows(S, selected)
    check_same_rows(S, Z)
    n, _ = checksquare(S, Z)
    values, extra = eigenvalue_outputs(T, n), T <: Real ? (Cint[0], 1) : ()
    with_workspace(T) do work, count
        lapack(T, Val(:trsen), 'N', 'V', Vector{Cint}(selected), n, with_stride(S)..., with_stride(Z)..., values...,
               Ref{Cint}(0), zeros(real(T), 1), zeros(real(T), 1), work, count, extra...)
    end
    return (S, Z, joined(values))
end

"`ggsvd3!(jobu, jobv, jobq, A, B)` gives the generalized singular value decomposition `(U, V, Q, α, β, k, l, R)`."
function ggsvd3!(u_job::AbstractChar, v_job::AbstractChar, q_job::AbstractChar, A::AbstractMatrix{T},
                 B::AbstractMatrix{T}) where {T<:BlasFloat}
    (m, n), p = size(check_finite(A)), size(check_finite(B), 1)
    size(B, 2) == n || throw(DimensionMismatch("B has second dimension $(size(B, 2)) but needs $n"))
    U, V, Q, α, β = zeros(T, m, m), zeros(T, p, p), zeros(T, n, n), zeros(real(T), n), zeros(real(T), n)
    k, l, extra = Ref{Cint}(0), Ref{Cint}(0), real_workspace(T, 2n)
    with_workspace(T) do work, count
        lapack(T, Val(:ggsvd3), u_job, v_job, q_job, m, n, p, k, l, with_stride(A)..., with_stride(B)..., α, β,
               with_stride(U)..., with_stride(V)..., with_stride(Q)..., work, count, extra..., zeros(Cint, n))
    end
    rank = Int(k[] + l[])
    R = [i > j ? zero(T) : i <= m ? A[i, n-rank+j] : B[i-k[], n-rank+j] for i in 1:rank, j in 1:rank]
    return (U, V, Q, α, β, Int(k[]), Int(l[]), R)
end

Base.include_library_file(LAPACK, "lapack_drivers.jl")
Base.include_library_file(LAPACK, "lapack_reductions.jl")

end

using .BLAS: BlasInt, libblastrampoline
