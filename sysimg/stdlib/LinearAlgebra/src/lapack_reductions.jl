# LAPACK's steps between a matrix and its condensed forms, for programs that put an algorithm together themselves.

adjoint_letter(::Type{T}, form::AbstractChar) where {T} = form == 'N' ? form : T <: Real ? 'T' : 'C'
require_length(v::AbstractVector, least::Integer, name::String) =
    length(v) >= least || throw(DimensionMismatch("$name has length $(length(v)) but needs $least"))

# As `ormqr!`, for the `Q` of `gelqf!`, `geqlf!` and `gerqf!`. The reflections lie along the dimension `along` of `A`.
for (kind, along) in ((:lq, 2), (:ql, 1), (:rq, 2))
    @eval function $(Symbol(:orm, kind, :!))(side::AbstractChar, form::AbstractChar, A::AbstractMatrix{T}, τ::Vector{T},
                                             C::AbstractVecOrMat{T}) where {T<:BlasFloat}
        size(A, $along) == size(C, side == 'L' ? 1 : 2) && length(τ) <= minimum(size(A)) ||
            throw(DimensionMismatch("Q and C have incompatible sizes"))
        name = T <: Real ? $(Val(Symbol(:orm, kind))) : $(Val(Symbol(:unm, kind)))
        with_workspace(T) do work, count
            lapack(T, name, side, adjoint_letter(T, form), size(C, 1), size(C, 2), length(τ), with_stride(A)..., τ,
                   with_stride(C)..., work, count)
        end
        return C
    end
end

# As `orgqr!`, after `geqlf!` and `gerqf!`.
for kind in (:ql, :rq)
    @eval function $(Symbol(:org, kind, :!))(A::AbstractMatrix{T}, τ::Vector{T},
                                             k::Integer = length(τ)) where {T<:BlasFloat}
        name = T <: Real ? $(Val(Symbol(:org, kind))) : $(Val(Symbol(:ung, kind)))
        with_workspace((work, count) -> lapack(T, name, size(A)..., min(k, length(τ)), with_stride(A)...,
                                               τ, work, count), T)
        return A
    end
end

"`geqrt!(A, blocksize)` and `geqrt!(A, T)` are `geqrf!` with blocks of reflections, and give `(A, T)`."
function geqrt!(A::AbstractMatrix{E}, T::AbstractMatrix{E}) where {E<:BlasFloat}
    size(T, 2) >= minimum(size(A)) || throw(DimensionMismatch("T needs $(minimum(size(A))) columns"))
    lapack(E, Val(:geqrt), size(A)..., size(T, 1), with_stride(A)..., with_stride(T)...,
           zeros(E, size(T, 1) * size(A, 2)))
    return (A, T)
end
geqrt!(A::AbstractMatrix, blocksize::Integer) = geqrt!(A, zeros(eltype(A), blocksize, minimum(size(A))))

"`geqrt3!(A[, T])` is `geqrt!` with a single block."
geqrt3!(A::AbstractMatrix, T::AbstractMatrix = zeros(eltype(A), size(A, 2), size(A, 2))) = geqrt!(A, T)

"`gemqrt!(side, trans, V, T, C)` is `ormqr!` for what `geqrt!` gave."
function gemqrt!(side::AbstractChar, form::AbstractChar, V::AbstractMatrix{E}, T::AbstractMatrix{E},
                 C::AbstractVecOrMat{E}) where {E<:BlasFloat}
    size(V, 1) == size(C, side == 'L' ? 1 : 2) && size(T, 2) <= size(V, 2) ||
        throw(DimensionMismatch("Q and C have incompatible sizes"))
    lapack(E, Val(:gemqrt), side, adjoint_letter(E, form), size(C, 1), size(C, 2), size(T, 2), size(T, 1),
           with_stride(V)..., with_stride(T)..., with_stride(C)..., zeros(E, size(T, 1) * maximum(size(C))))
    return C
end

"`tzrzf!(A)` makes an upper trapezoidal matrix triangular, and gives `A` and the scales of the reflections."
function tzrzf!(A::AbstractMatrix{T}) where {T<:BlasFloat}
    τ = zeros(T, size(A, 1))
    with_workspace((work, count) -> lapack(T, Val(:tzrzf), size(A)..., with_stride(A)..., τ, work, count), T)
    return (A, τ)
end

"`larfg!(x)` turns `x` into the reflection that clears all but its first element, and gives the reflection's scale."
function larfg!(x::Vector{T}) where {T<:BlasFloat}
    first_element, τ = Ref(x[1]), Ref(zero(T))
    GC.@preserve x fortran(T, Val(:larfg), length(x), first_element, pointer(x, 2), 1, τ)
    x[1] = one(T)
    return τ[]
end

"`gebrd!(A)` reduces `A` to bidiagonal form, and gives `(A, d, e, τq, τp)`."
function gebrd!(A::AbstractMatrix{T}) where {T<:BlasFloat}
    k = minimum(size(A))
    d, e, τq, τp = zeros(real(T), k), zeros(real(T), k), zeros(T, k), zeros(T, k)
    with_workspace((work, count) -> lapack(T, Val(:gebrd), size(A)..., with_stride(A)..., d, e, τq, τp,
                                           work, count), T)
    return (A, d, e, τq, τp)
end

"`bdsqr!(uplo, d, e, Vt, U, C)` decomposes a bidiagonal matrix, updates the three others, and gives `(d, Vt, U, C)`."
function bdsqr!(uplo::AbstractChar, d::Vector{R}, e::Vector{R}, Vt::AbstractMatrix{T}, U::AbstractMatrix{T},
                C::AbstractMatrix{T}) where {R<:BlasReal,T<:Union{R,Complex{R}}}
    n = length(d)
    require_length(e, n - 1, "e")
    (isempty(Vt) || size(Vt, 1) == n) && (isempty(U) || size(U, 2) == n) && (isempty(C) || size(C, 1) == n) ||
        throw(DimensionMismatch("Vt, U and C must be empty or fit the order $n"))
    chklapackerror(lapack(T, Val(:bdsqr), uplo, n, isempty(Vt) ? 0 : size(Vt, 2), isempty(U) ? 0 : size(U, 1),
                          isempty(C) ? 0 : size(C, 2), d, e, with_stride(Vt)..., with_stride(U)..., with_stride(C)...,
                          zeros(R, 4n + 1)))
    return (d, Vt, U, C)
end

"`hetrd!(uplo, A)` reduces a Hermitian matrix to tridiagonal form, and gives `(A, τ, d, e)`."
function hetrd!(uplo::AbstractChar, A::AbstractMatrix{T}) where {T<:BlasFloat}
    n, name = checksquare(A), T <: Real ? Val(:sytrd) : Val(:hetrd)
    τ, d, e = zeros(T, max(0, n - 1)), zeros(real(T), n), zeros(real(T), max(0, n - 1))
    with_workspace((work, count) -> lapack(T, name, uplo, n, with_stride(A)..., d, e, τ, work, count), T)
    return (A, τ, d, e)
end

"`orgtr!(uplo, A, τ)` makes `Q` from what `hetrd!` gave."
function orgtr!(uplo::AbstractChar, A::AbstractMatrix{T}, τ::Vector{T}) where {T<:BlasFloat}
    n, name = checksquare(A), T <: Real ? Val(:orgtr) : Val(:ungtr)
    require_length(τ, n - 1, "tau")
    with_workspace((work, count) -> lapack(T, name, uplo, n, with_stride(A)..., τ, work, count), T)
    return A
end

"`gebak!(job, side, ilo, ihi, scale, V)` undoes `gebal!` on eigenvectors."
function gebak!(wanted::AbstractChar, side::AbstractChar, low::Integer, high::Integer, scale::Vector{R},
                V::AbstractMatrix{T}) where {R<:BlasReal,T<:Union{R,Complex{R}}}
    check_same_rows(V, scale)
    lapack(T, Val(:gebak), wanted, side, size(V, 1), low, high, scale, size(V, 2), with_stride(V)...)
    return V
end

"`hseqr!([job, compz, ilo, ihi,] H[, Z])` brings a Hessenberg matrix to Schur form, and gives `(H, Z, eigenvalues)`."
function hseqr!(wanted::AbstractChar, vectors::AbstractChar, low::Integer, high::Integer, H::AbstractMatrix{T},
                Z::AbstractMatrix{T}) where {T<:BlasFloat}
    check_same_rows(H, Z)
    n = first(checksquare(H, Z))
    values = eigenvalue_outputs(T, n)
    with_workspace(T) do work, count
        lapack(T, Val(:hseqr), wanted, vectors, n, low, high, with_stride(H)..., values..., with_stride(Z)...,
               work, count)
    end
    return (H, Z, complex(joined(values)))
end
hseqr!(H::AbstractMatrix, Z::AbstractMatrix) = hseqr!('S', 'V', 1, size(H, 1), H, Z)
hseqr!(H::AbstractMatrix) = hseqr!('S', 'I', 1, size(H, 1), H, zero(H))

"`trexc!([compq,] from, to, T, Q)` moves one eigenvalue of a Schur form to another place, and gives `(T, Q)`."
function trexc!(vectors::AbstractChar, from::Integer, to::Integer, A::AbstractMatrix{T},
                Q::AbstractMatrix{T}) where {T<:BlasFloat}
    check_same_rows(A, Q)
    n = first(checksquare(A, Q))
    work = T <: Real ? (zeros(T, n),) : ()
    chklapackerror(lapack(T, Val(:trexc), vectors, n, with_stride(A)..., with_stride(Q)..., from, to, work...))
    return (A, Q)
end
trexc!(from::Integer, to::Integer, A::AbstractMatrix, Q::AbstractMatrix) = trexc!('V', from, to, A, Q)

"`pttrf!(d, e)` factorizes a positive definite tridiagonal matrix as `L * D * L'`, and gives `(d, e)`."
function pttrf!(d::Vector{R}, e::Vector{T}) where {R<:BlasReal,T<:Union{R,Complex{R}}}
    require_length(e, length(d) - 1, "e")
    chklapackerror(lapack(T, Val(:pttrf), length(d), d, e))
    return (d, e)
end

"`pttrs!([uplo,] d, e, B)` replaces `B` with the solution of the system that `pttrf!` factorized."
function pttrs!(uplo::AbstractChar, d::Vector{R}, e::Vector{T},
                B::AbstractVecOrMat{T}) where {R<:BlasReal,T<:Union{R,Complex{R}}}
    require_length(e, length(d) - 1, "e")
    lapack(T, Val(:pttrs), (T <: Real ? () : (uplo,))..., length(d), right_sides(d, B), d, e, with_stride(B)...)
    return B
end
pttrs!(d::Vector{T}, e::Vector{T}, B::AbstractVecOrMat{T}) where {T<:BlasReal} = pttrs!('L', d, e, B)

"`gttrf!(dl, d, du)` is `getrf!` for a tridiagonal matrix, and gives `(dl, d, du, du2, pivots)`."
function gttrf!(below::Vector{T}, main::Vector{T}, above::Vector{T}) where {T<:BlasFloat}
    n = length(main)
    foreach(band -> require_length(band, n - 1, "an off-diagonal"), (below, above))
    second, pivots = zeros(T, max(0, n - 2)), zeros(Cint, n)
    chklapackerror(lapack(T, Val(:gttrf), n, below, main, above, second, pivots))
    return (below, main, above, second, Vector{Int}(pivots))
end

"`gttrs!(trans, dl, d, du, du2, pivots, B)` replaces `B` with the solution of the system that `gttrf!` factorized."
function gttrs!(form::AbstractChar, below::Vector{T}, main::Vector{T}, above::Vector{T}, second::Vector{T},
                pivots::AbstractVector, B::AbstractVecOrMat{T}) where {T<:BlasFloat}
    n = length(main)
    foreach(require_length, (below, above, second, pivots), (n - 1, n - 1, n - 2, n), ("dl", "du", "du2", "ipiv"))
    lapack(T, Val(:gttrs), form, n, right_sides(main, B), below, main, above, second, Vector{Cint}(pivots),
           with_stride(B)...)
    return B
end

"`gglse!(A, c, B, d)` minimizes `norm(A * x - c)` where `B * x == d`, and gives `x` and the squared residual."
function gglse!(A::AbstractMatrix{T}, c::Vector{T}, B::AbstractMatrix{T}, d::Vector{T}) where {T<:BlasFloat}
    (m, n), p = size(A), size(B, 1)
    (length(c), size(B, 2), length(d)) == (m, n, p) || throw(DimensionMismatch("A, c, B and d have incompatible sizes"))
    x = zeros(T, n)
    with_workspace(T) do work, count
        lapack(T, Val(:gglse), m, n, p, with_stride(A)..., with_stride(B)..., c, d, x, work, count)
    end
    return (x, T(sum(abs2, c[n-p+1:m])))
end

# The blocked routines give what the older ones do.
const gges3!, ggev3! = gges!, ggev!
