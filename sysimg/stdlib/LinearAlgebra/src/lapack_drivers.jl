# LAPACK routines that programs call themselves, and that the factorizations do not need.

throw_if_singular(info::Int) = info > 0 ? throw(SingularException(info)) : nothing
right_sides(A::AbstractVecOrMat, B::AbstractVecOrMat) = (check_same_rows(A, B); size(B, 2))

"`gesv!(A, B)` replaces `B` with `A \\ B` and `A` with its LU factors, and gives `(B, A, pivots)`."
function gesv!(A::AbstractMatrix{T}, B::AbstractVecOrMat{T}) where {T<:BlasFloat}
    _, pivots, info = getrf!(A)
    chklapackerror(info)
    return (getrs!('N', A, pivots, B), A, pivots)
end

"`getri!(A, pivots)` replaces what `getrf!` left in `A` with the inverse."
function getri!(A::AbstractMatrix{T}, pivots::AbstractVector) where {T<:BlasFloat}
    check_same_rows(A, pivots)
    with_workspace((work, n) -> lapack(T, Val(:getri), checksquare(A), with_stride(A)..., Vector{Cint}(pivots), work, n), T)
    return A
end

"`potrs!(uplo, A, B)` replaces `B` with the solution of the system that `potrf!` factorized."
potrs!(uplo::AbstractChar, A::AbstractMatrix{T}, B::AbstractVecOrMat{T}) where {T<:BlasFloat} =
    (lapack(T, Val(:potrs), uplo, checksquare(A), right_sides(A, B), with_stride(A)..., with_stride(B)...); B)

"`potri!(uplo, A)` replaces what `potrf!` left in `A` with one triangle of the inverse."
potri!(uplo::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat} =
    (throw_if_singular(lapack(T, Val(:potri), uplo, checksquare(A), with_stride(A)...)); A)

"`posv!(uplo, A, B)` is `potrf!` and then `potrs!`, and gives `(A, B)`."
function posv!(uplo::AbstractChar, A::AbstractMatrix, B::AbstractVecOrMat)
    info = potrf!(uplo, A)[2]
    return info == 0 ? (A, potrs!(uplo, A, B)) : throw(PosDefException(info))
end

"`pstrf!(uplo, A, tol)` is `potrf!` with pivoting, and gives `(A, order, rank, info)`."
function pstrf!(uplo::AbstractChar, A::AbstractMatrix{T}, tolerance::Real) where {T<:BlasFloat}
    n = checksquare(A)
    order, rank = zeros(Cint, n), Ref{Cint}(0)
    info = lapack(T, Val(:pstrf), uplo, n, with_stride(A)..., order, rank, real(T)(tolerance), zeros(real(T), 2n))
    return (A, Vector{Int}(order), Int(rank[]), info)
end

"`trtrs!(uplo, trans, diag, A, B)` replaces `B` with the solution of a triangular system."
function trtrs!(uplo::AbstractChar, form::AbstractChar, diagonal::AbstractChar, A::AbstractMatrix{T},
                B::AbstractVecOrMat{T}) where {T<:BlasFloat}
    throw_if_singular(lapack(T, Val(:trtrs), uplo, form, diagonal, checksquare(A), right_sides(A, B), with_stride(A)...,
                             with_stride(B)...))
    return B
end

"`trtri!(uplo, diag, A)` inverts a triangular matrix."
trtri!(uplo::AbstractChar, diagonal::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat} =
    (throw_if_singular(lapack(T, Val(:trtri), uplo, diagonal, checksquare(A), with_stride(A)...)); A)

"`gtsv!(dl, d, du, B)` replaces `B` with the solution of a tridiagonal system."
function gtsv!(below::Vector{T}, main::Vector{T}, above::Vector{T}, B::AbstractVecOrMat{T}) where {T<:BlasFloat}
    min(length(below), length(above)) >= length(main) - 1 || throw(DimensionMismatch("an off-diagonal is too short"))
    chklapackerror(lapack(T, Val(:gtsv), length(main), right_sides(main, B), below, main, above, with_stride(B)...))
    return B
end

"`ptsv!(d, e, B)` is `gtsv!` for a positive definite matrix, with `e` below its diagonal `d`."
function ptsv!(main::Vector{R}, band::Vector{T}, B::AbstractVecOrMat{T}) where {R<:BlasReal,T<:Union{R,Complex{R}}}
    length(band) == length(main) - 1 || throw(DimensionMismatch("the off-diagonal has the wrong length"))
    chklapackerror(lapack(T, Val(:ptsv), length(main), right_sides(main, B), main, band, with_stride(B)...))
    return B
end

"`gbtrf!(kl, ku, m, AB)` is `getrf!` for a banded matrix with `kl` spare rows on top, and gives `(AB, pivots)`."
function gbtrf!(below::Integer, above::Integer, m::Integer, A::AbstractMatrix{T}) where {T<:BlasFloat}
    pivots = zeros(Cint, min(m, size(A, 2)))
    chklapackerror(lapack(T, Val(:gbtrf), m, size(A, 2), below, above, with_stride(A)..., pivots))
    return (A, Vector{Int}(pivots))
end

"`gbtrs!(trans, kl, ku, m, AB, pivots, B)` replaces `B` with the solution of the system that `gbtrf!` factorized."
function gbtrs!(form::AbstractChar, below::Integer, above::Integer, m::Integer, A::AbstractMatrix{T},
                pivots::AbstractVector, B::AbstractVecOrMat{T}) where {T<:BlasFloat}
    m == size(A, 2) == size(B, 1) == length(pivots) || throw(DimensionMismatch("the system must have order $m"))
    lapack(T, Val(:gbtrs), form, m, below, above, size(B, 2), with_stride(A)..., Vector{Cint}(pivots), with_stride(B)...)
    return B
end

# Indefinite systems: factorize, solve with the factors, invert with them, and factorize and solve at once.
for (prefix, Element) in ((:sy, BlasFloat), (:he, BlasComplex))
    factorize, solve, invert, drive = Symbol.(prefix, (:trf, :trs, :tri, :sv))
    @eval begin
        function $(Symbol(factorize, :!))(uplo::AbstractChar, A::AbstractMatrix{T}) where {T<:$Element}
            n = checksquare(A)
            pivots, work = zeros(Cint, n), Vector{T}(undef, 64n + 1)
            info = lapack(T, $(Val(factorize)), uplo, n, with_stride(A)..., pivots, work, length(work))
            return (A, Vector{Int}(pivots), info)
        end

        function $(Symbol(solve, :!))(uplo::AbstractChar, A::AbstractMatrix{T}, pivots::AbstractVector,
                                      B::AbstractVecOrMat{T}) where {T<:$Element}
            check_same_rows(A, pivots)
            lapack(T, $(Val(solve)), uplo, checksquare(A), right_sides(A, B), with_stride(A)..., Vector{Cint}(pivots),
                   with_stride(B)...)
            return B
        end

        function $(Symbol(invert, :!))(uplo::AbstractChar, A::AbstractMatrix{T},
                                       pivots::AbstractVector) where {T<:$Element}
            check_same_rows(A, pivots)
            throw_if_singular(lapack(T, $(Val(invert)), uplo, checksquare(A), with_stride(A)..., Vector{Cint}(pivots),
                                     zeros(T, 2 * length(pivots))))
            return A
        end

        function $(Symbol(drive, :!))(uplo::AbstractChar, A::AbstractMatrix, B::AbstractVecOrMat)
            _, pivots, info = $(Symbol(factorize, :!))(uplo, A)
            throw_if_singular(info)
            return ($(Symbol(solve, :!))(uplo, A, pivots, B), A, pivots)
        end
    end
end

# The LQ, QL and RQ factorizations, as `geqrf!`.
for name in (:gelqf, :geqlf, :gerqf)
    @eval function $(Symbol(name, :!))(A::AbstractMatrix{T},
                                       τ::Vector{T} = zeros(T, minimum(size(A)))) where {T<:BlasFloat}
        length(τ) == minimum(size(A)) || throw(DimensionMismatch("tau must have length $(minimum(size(A)))"))
        with_workspace((work, n) -> lapack(T, $(Val(name)), size(A)..., with_stride(A)..., τ, work, n), T)
        return (A, τ)
    end
end

"`orgqr!(A, τ, k = length(τ))` makes the first columns of `Q` from what `geqrf!` gave."
function orgqr!(A::AbstractMatrix{T}, τ::Vector{T}, k::Integer = length(τ)) where {T<:BlasFloat}
    (m, n), name = (size(A, 1), minimum(size(A))), T <: Real ? Val(:orgqr) : Val(:ungqr)
    with_workspace((work, count) -> lapack(T, name, m, n, min(k, length(τ)), with_stride(A)..., τ, work, count), T)
    return n < size(A, 2) ? A[:, 1:n] : A
end

"`orglq!(A, τ, k = length(τ))` makes the first rows of `Q` from what `gelqf!` gave."
function orglq!(A::AbstractMatrix{T}, τ::Vector{T}, k::Integer = length(τ)) where {T<:BlasFloat}
    (m, n), name = (minimum(size(A)), size(A, 2)), T <: Real ? Val(:orglq) : Val(:unglq)
    with_workspace((work, count) -> lapack(T, name, m, n, min(k, length(τ)), with_stride(A)..., τ, work, count), T)
    return m < size(A, 1) ? A[1:m, :] : A
end

"`gehrd!([ilo, ihi,] A)` reduces `A` to Hessenberg form, and gives `A` and the scales of the reflections."
function gehrd!(low::Integer, high::Integer, A::AbstractMatrix{T}) where {T<:BlasFloat}
    n = checksquare(check_finite(A))
    τ = zeros(T, max(0, n - 1))
    with_workspace((work, count) -> lapack(T, Val(:gehrd), n, low, high, with_stride(A)..., τ, work, count), T)
    return (A, τ)
end
gehrd!(A::AbstractMatrix) = gehrd!(1, size(A, 1), A)

"`orghr!(ilo, ihi, A, τ)` makes `Q` from what `gehrd!` gave."
function orghr!(low::Integer, high::Integer, A::AbstractMatrix{T}, τ::Vector{T}) where {T<:BlasFloat}
    n, name = checksquare(A), T <: Real ? Val(:orghr) : Val(:unghr)
    length(τ) == n - 1 || throw(DimensionMismatch("tau must have length $(n - 1)"))
    with_workspace((work, count) -> lapack(T, name, n, low, high, with_stride(A)..., τ, work, count), T)
    return A
end

"`gebal!(job, A)` permutes (`'P'`), scales (`'S'`) or does both (`'B'`) to `A`, and gives `(ilo, ihi, scale)`."
function gebal!(wanted::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat}
    n = checksquare(check_finite(A))
    low, high, scale = Ref{Cint}(0), Ref{Cint}(0), zeros(real(T), n)
    lapack(T, Val(:gebal), wanted, n, with_stride(A)..., low, high, scale)
    return (Int(low[]), Int(high[]), scale)
end

"`gels!(trans, A, B)` solves in the least-squares sense, and gives the factor, the solution and the squared residuals."
function gels!(form::AbstractChar, A::AbstractMatrix{T}, B::AbstractVecOrMat{T}) where {T<:BlasFloat}
    rows, unknowns = form == 'N' ? size(A) : reverse(size(A))
    size(B, 1) == rows || throw(DimensionMismatch("B has $(size(B, 1)) rows but needs $rows"))
    X, k = rows >= unknowns ? B : [B; zeros(T, unknowns - rows, Base.tail(size(B))...)], minimum(size(A))
    with_workspace(T) do work, count
        lapack(T, Val(:gels), form, size(A)..., size(X, 2), with_stride(A)..., with_stride(X)..., work, count)
    end
    factor = (size(A, 1) < size(A, 2) ? LinearAlgebra.tril! : LinearAlgebra.triu!)(A[1:k, 1:k])
    return (factor, copy(selectdim(X, 1, 1:unknowns)), [sum(abs2, x[unknowns+1:end]) for x in eachcol(X)])
end

"`gelsd!(A, B, rcond)` gives the shortest least-squares solution and the rank, by the singular values of `A`."
function gelsd!(A::AbstractMatrix{T}, B::AbstractVecOrMat{T}, rtol::Real = eps(real(T))) where {T<:BlasFloat}
    F = LinearAlgebra.svd!(A)
    return (LinearAlgebra.pinv(F; rtol) * B, LinearAlgebra.rank(F; rtol))
end
gelsy!(A::AbstractMatrix, B::AbstractVecOrMat, rtol::Real...) = gelsd!(A, B, rtol...)

"`gesvd!(jobu, jobvt, A)` is `gesdd!` with a job for each side; `'O'` leaves those vectors in `A`."
function gesvd!(left::AbstractChar, right::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat}
    m, n = size(check_finite(A))
    k = min(m, n)
    U = zeros(T, m, left == 'A' ? m : left == 'S' ? k : 0)
    Vt = right in "AS" ? zeros(T, right == 'A' ? n : k, n) : zeros(T, n, 0)
    S, extra = zeros(real(T), k), real_workspace(T, 5k)
    with_workspace(T) do work, count
        lapack(T, Val(:gesvd), left, right, m, n, with_stride(A)..., S, with_stride(U)..., with_stride(Vt)..., work,
               count, extra...)
    end
    return (left == 'O' ? A[:, 1:k] : U, S, right == 'O' ? A[1:k, :] : Vt)
end

"`syev!(jobz, uplo, A)` gives the eigenvalues of a Hermitian matrix, and for `'V'` also `A`, then its eigenvectors."
function syev!(wanted::AbstractChar, uplo::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat}
    n, name = checksquare(A), T <: Real ? Val(:syev) : Val(:heev)
    values, extra = zeros(real(T), n), real_workspace(T, 3n)
    with_workspace((work, count) -> lapack(T, name, wanted, uplo, n, with_stride(A)..., values, work, count, extra...), T)
    return wanted == 'V' ? (values, A) : values
end
syevd!(wanted::AbstractChar, uplo::AbstractChar, A::AbstractMatrix) = syev!(wanted, uplo, A)

"`sygvd!(itype, jobz, uplo, A, B)` is `syev!` for a generalized problem with a definite `B`: `(values, A, B)`."
function sygvd!(kind::Integer, wanted::AbstractChar, uplo::AbstractChar, A::AbstractMatrix{T},
                B::AbstractMatrix{T}) where {T<:BlasFloat}
    check_same_rows(A, B)
    (n, _), name = checksquare(A, B), T <: Real ? Val(:sygv) : Val(:hegv)
    values, extra = zeros(real(T), n), real_workspace(T, 3n)
    with_workspace(T) do work, count
        lapack(T, name, kind, wanted, uplo, n, with_stride(A)..., with_stride(B)..., values, work, count, extra...)
    end
    return (values, A, B)
end

"`stev!(job, dv, ev)` gives the eigenvalues and, for `'V'`, the eigenvectors of a symmetric tridiagonal matrix."
function stev!(wanted::AbstractChar, main::Vector{T}, band::Vector{T}) where {T<:BlasReal}
    n = length(main)
    length(band) >= n - 1 || throw(DimensionMismatch("the off-diagonal is too short"))
    vectors = zeros(T, n, wanted == 'V' ? n : 0)
    chklapackerror(lapack(T, Val(:stev), wanted, n, main, band, with_stride(vectors)..., zeros(T, 2n + 1)))
    return (main, vectors)
end

"`gecon!(norm, A, anorm)` estimates the reciprocal condition number from the LU factors and the norm of a matrix."
function gecon!(kind::AbstractChar, A::AbstractMatrix{T}, magnitude::Real) where {T<:BlasFloat}
    n, estimate = checksquare(A), Ref{real(T)}(0)
    lapack(T, Val(:gecon), kind, n, with_stride(A)..., real(T)(magnitude), estimate, zeros(T, 4n),
           zeros(T <: Real ? Cint : real(T), 2n))
    return estimate[]
end

"`trcon!(norm, uplo, diag, A)` estimates the reciprocal condition number of a triangular matrix."
function trcon!(kind::AbstractChar, uplo::AbstractChar, diagonal::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat}
    n, estimate = checksquare(A), Ref{real(T)}(0)
    lapack(T, Val(:trcon), kind, uplo, diagonal, n, with_stride(A)..., estimate, zeros(T, 3n),
           zeros(T <: Real ? Cint : real(T), n))
    return estimate[]
end

"`trsyl!(tA, tB, A, B, C, sign = 1)` solves `A * X + sign * X * B == scale * C` for Schur forms: `(X, scale)`."
function trsyl!(a_form::AbstractChar, b_form::AbstractChar, A::AbstractMatrix{T}, B::AbstractMatrix{T},
                C::AbstractMatrix{T}, sign::Integer = 1) where {T<:BlasFloat}
    size(C) == (checksquare(A), checksquare(B)) || throw(DimensionMismatch("C does not fit A and B"))
    scale = Ref{real(T)}(0)
    chklapackerror(lapack(T, Val(:trsyl), a_form, b_form, sign, size(C)..., with_stride(A)..., with_stride(B)...,
                          with_stride(C)..., scale))
    return (C, scale[])
end

"`tgsen!(select, S, T, Q, Z)` is `trsen!` for a generalized Schur form, and gives `(S, T, α, β, Q, Z)`."
function tgsen!(selected::AbstractVector{<:Integer}, A::AbstractMatrix{T}, B::AbstractMatrix{T}, Q::AbstractMatrix{T},
                Z::AbstractMatrix{T}) where {T<:BlasFloat}
    foreach(other -> check_same_rows(A, other), (selected, B, Q, Z))
    n = first(checksquare(A, B, Q, Z))
    α, β, unused = eigenvalue_outputs(T, n), zeros(T, n), zeros(real(T), 2)
    with_workspace(T) do work, count
        lapack(T, Val(:tgsen), 0, 1, 1, Vector{Cint}(selected), n, with_stride(A)..., with_stride(B)..., α..., β,
               with_stride(Q)..., with_stride(Z)..., Ref{Cint}(0), unused, unused, unused, work, count, Cint[0], 1)
    end
    return (A, B, complex(joined(α)), β, Q, Z)
end

"`lacpy!(B, A, uplo)` copies one triangle of `A` to `B`, or all of it if `uplo` is neither `'U'` nor `'L'`."
lacpy!(B::AbstractMatrix, A::AbstractMatrix, uplo::AbstractChar) =
    uplo in "UL" ? LinearAlgebra.copytrito!(B, A, uplo) : (B[axes(A)...] = A; B)
