# Symmetric and banded matrices, their factorizations, and the BLAS functions.
include("report.inc")

using LinearAlgebra, SparseArrays, Statistics
r(x::Union{Number,AbstractArray}) = round.(x isa Number ? x : Array(x); digits=7) .+ 0.0 .* one(eltype(x))
r(x::Tuple) = map(r, x)
A = [4.0 1 2; -1 3 1; 1 0 5]
S = [4.0 1 2; 1 -3 1; 2 1 5]
P = A' * A
Z = [2 1im 0; 3 1 1-im; 0 2 4im]
b = [1.0, 2, 3]
R = [1.0 2 3; 4 5 7]

@report let F = bunchkaufman(S); (r(F.D), r(F.U), F.p, r(F \ b), inertia(F), r(det(F))) end
@report let F = bunchkaufman(Symmetric([0.0 1 2; 1 0 3; 2 3 0], :L)); (r(F.D), r(F.L), F.p) end
@report let F = cholesky(P, RowMaximum()); (r(F.U), F.p, r(F \ b)) end
@report r(lowrankupdate(cholesky(P), b).U)
@report r(lowrankdowndate(cholesky(Z' * Z), [0.1im, 0.2, 0]).U)
@report r(cholesky(Hermitian(Z' * Z, :L)).L)
@report cholesky(Diagonal(b)).U
@report let T = Tridiagonal([5.0, 7], [1.0, 2, 3], [4.0, 1]), F = lu(T)
    (r(F.L), r(F.U), F.p, r(F \ b), r(inv(T)), T * T, T * Diagonal(b), T')
end
@report r(ldlt(SymTridiagonal(b .+ 2, [1.0, 1])) \ b)
@report Diagonal(b)
@report Bidiagonal([1, 2], [3], :U)
@report SymTridiagonal([1, 2], [3])
@report UpperTriangular(A)
@report Symmetric(S)
@report 2I
@report I(2)
@report Diagonal(b) .+ 1
@report Diagonal(b) .^ 2
@report Diagonal(b) * UpperTriangular(A)
@report Diagonal(b) \ A
@report A / Diagonal(b)
@report givens(3.0, 4.0, 1, 2)[2]
@report r(givens(-3.0, 4.0, 1, 2)[1] * A)
@report r(givens(b, 3, 1)[1] * b)
@report r(A * givens(4.0, -3.0, 1, 3)[1]')
@report kron(Diagonal([1, 2]), I(2))
@report [A I]
@report [I; b']
@report diagm(1 => b)
@report diagind(R)
@report tr(Z)
@report r(normalize(Z, 1))
@report r(opnorm(Z))
@report BLAS.gemm('T', 'N', A, A)
@report BLAS.dot(b, b)
@report BLAS.nrm2([3.0, 4])
@report BLAS.gemv('N', 2.0, A, b)
@report r(LAPACK.getrf!(copy(A))[1])
@report mul!(copy(b), A, b, 2, 3)
@report r(ldiv!(UpperTriangular(A), copy(b)))
@report r(rdiv!(copy(A), lu(A)))
@report lmul!(Diagonal(b), copy(A))
@report det([1 2; 3 4])
@report det(zeros(0, 0))
