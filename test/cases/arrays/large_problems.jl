# Products and solutions at sizes that go to OpenBLAS.
include("report.inc")

using LinearAlgebra, SparseArrays, Statistics
r(x::Union{Number,AbstractArray}) = round.(x isa Number ? x : Array(x); digits=7) .+ 0.0 .* one(eltype(x))
r(x::Tuple) = map(r, x)

G = [sin(i * j + i) + (i == j) for i in 1:36, j in 1:36]
g = cos.(1:36)
C = G + im * G'

@report G * G ≈ [sum(G[i, :] .* G[:, j]) for i in 1:36, j in 1:36]
@report G' * g ≈ collect(G') * g
@report issymmetric(G' * G)
@report C' * C ≈ collect(C') * C
@report Float32.(G) * G ≈ Float64.(Float32.(G)) * G
@report G * (G \ g) ≈ g
@report C * (C \ g) ≈ g
@report inv(G) * G ≈ I
@report (G' * G) * (cholesky(G' * G) \ g) ≈ g
@report G * (qr(G) \ g) ≈ g
@report lu(C)' \ g ≈ C' \ g
@report r(logabsdet(G))
@report r(norm(G[:, 1:30] \ g))
@report r(norm(C[1:30, :] \ g[1:30]))
