# The less common forms and keywords of factorizations, dense and sparse.
using LinearAlgebra, SparseArrays
attempt(f) = try f() catch e; typeof(e) end

A, b = [0.0 1 2 3; 1 0 4 -1; 2 4 0 7; 3 -1 7 0.001], [1.0, 2, 3, 4]
for side in (:U, :L)
    F = bunchkaufman(Symmetric(A, side), true)
    println(F.p, " ", F.rook, " ", F \ b ≈ A \ b, " ", det(F) ≈ det(A))
end
shifted = hessenberg(A) + 2I
println(shifted.μ, " ", shifted \ b ≈ (A + 2I) \ b, " ", det(shifted) ≈ det(A + 2I))
singular = lu([1.0 1; 1 1]; check = false)
println(issuccess(singular), " ", issuccess(singular; allowsingular = true))
println(svd(A; alg = LinearAlgebra.QRIteration()).S ≈ svdvals(A), " ", qr(A, NoPivot(); blocksize = 2).R ≈ qr(A).R)
println(copyto!(zeros(2, 2), 1:2, 1:2, 'T', A, 1:2, 3:4))

S = spdiagm(-1 => fill(-1.0, 3), 0 => fill(2.0, 4), 1 => fill(-1.0, 3))
F = cholesky(S; shift = 1.0)
L = sparse(F.L)
println(F \ b ≈ Matrix(S + I) \ b, " ", L * L' ≈ (S + I)[F.p, F.p], " ", logdet(F) ≈ logdet(Matrix(S + I)))
println(attempt(() -> cholesky(-S)), " ", isposdef(S), " ", ldlt(-S) \ b ≈ Matrix(-S) \ b)
println(permute!(sparse([1 2; 3 4]), [2, 1], [1, 2]))
