# QR, eigenvalues, singular values and Schur forms.
include("report.inc")

using LinearAlgebra, SparseArrays, Statistics
r(x::Union{Number,AbstractArray}) = round.(x isa Number ? x : Array(x); digits=7) .+ 0.0 .* one(eltype(x))
r(x::Tuple) = map(r, x)
A = [4.0 1 2; -1 3 1; 1 0 5]
S = [4.0 1 2; 1 -3 1; 2 1 5]
P = A' * A
Z = [2 1im 0; 3 1 1-im; 0 2 4im]
R = [1.0 2 3; 4 5 7]

@report r(qr(A).R)
@report r(Matrix(qr(Z).Q))
@report r(qr(R).R)
@report qr(R, ColumnNorm()).p
@report r(qr(A).Q[:, 2])
@report r(qr(A).Q[2, 1])
@report r(det(qr(A).Q))
@report r(lq(R).L)
@report r(Matrix(lq(R).Q))
@report r(eigen(A).values)
@report r(eigvals(Z))
@report r(eigvals(S, P))
@report r(eigvals(A, S))
@report r(eigvals(Symmetric(S), 1:2))
@report r(eigvals(Hermitian(Z + Z'), -9, 3))
@report r(svdvals(Z))
@report r(pinv(R))
@report rank(R)
@report r(abs.(nullspace(R)))
@report r(cond(A, Inf))
@report r(condskeel(A))
@report r(svdvals(A, S))
@report let F = svd(R, A); F.U * F.D1 * F.R0 * F.Q' ≈ R && F.V * F.D2 * F.R0 * F.Q' ≈ A end
@report r(ordschur(schur(S), [false, false, true]).values)
@report r(hessenberg(A).H)
@report r(sylvester(A, S, P))
@report r(lyap(A, P))
@report let F = schur(A, S); F.Q * F.S * F.Z' ≈ A end
