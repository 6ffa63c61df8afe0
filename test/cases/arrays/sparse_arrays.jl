# Indexing, arithmetic, solving and display of sparse arrays.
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

G = [sin(i * j + i) + (i == j) for i in 1:12, j in 1:12]
g = cos.(1:12)

X = sparse([1, 3, 2, 3, 1], [1, 1, 2, 3, 3], [1.0, 2, 3, 4, 5])
x = sparsevec([1, 3], [2, 5])

@report X[[3, 1], :]
@report X[2:3, 1]
@report X[3, :]
@report X[:, [true, false, true]]
@report x[2:3]
@report X[4:6]
@report X'
@report copy(X')
@report X .* 2
@report X .+ 1
@report X .* b
@report X + X'
@report X - I
@report X + A
@report X * X'
@report X * x
@report A * X
@report X' * b
@report b' * X
@report x .* x
@report abs2.(X)
@report X .> 2
@report Diagonal(b) * X
@report sum(X; dims=1)
@report sum(X; dims=2)
@report maximum(X; dims=1)
@report minimum(x)
@report prod(X)
@report count(iszero, X)
@report extrema(X)
@report norm(X, 1)
@report dot(x, b)
@report tr(X)
@report diag(X)
@report triu(X)
@report issymmetric(X + X')
@report findall(!iszero, X)
@report findmax(X)
@report mean(X)
@report [X X]
@report [X; X]
@report [X I; A X]
@report [x; x]
@report [x x]
@report kron(X, I(2))
@report blockdiag(X, X)
@report permute(X, [2, 3, 1], [1, 3, 2])
@report sparse(2I, 2, 3)
@report spdiagm(1 => [1])
@report droptol!(copy(X), 2)
@report sparse(Symmetric(X))
@report SparseMatrixCSC{Float32,Int32}(X)
@report sparsevec(Dict(2 => 1))
@report r(X \ b)
@report r(det(X))
@report r(triu(X) \ b)
@report r(sparse(G) \ g) ≈ r(G \ g)
@report let Y = copy(X); Y[:, 2] .= 7; Y[1:2, 1] = [0, 9]; Y .*= 2; Y end
@report size(sprand(9, 8, 0.3))
@report nnz(sprandn(50, 1.0))
@report nnz(sprand(Bool, 9, 9, 0.0))
@report repr("text/plain", x)
@report repr("text/plain", sparsevec([2, 100], [1.5, 1 / 3], 1000))
@report repr("text/plain", spdiagm(0 => ones(20), 3 => ones(17)))
@report repr("text/plain", spzeros(2, 2))
