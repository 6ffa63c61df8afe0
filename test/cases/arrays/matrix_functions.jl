# Elementary functions of matrices.
include("report.inc")

using LinearAlgebra, SparseArrays, Statistics
r(x::Union{Number,AbstractArray}) = round.(x isa Number ? x : Array(x); digits=7) .+ 0.0 .* one(eltype(x))
r(x::Tuple) = map(r, x)
A = [4.0 1 2; -1 3 1; 1 0 5]
S = [4.0 1 2; 1 -3 1; 2 1 5]
P = A' * A
Z = [2 1im 0; 3 1 1-im; 0 2 4im]

@report r(exp(A))
@report r(exp(Z))
@report r(sqrt(A))
@report r(log(A))
@report r(sqrt(S))
@report r(P^-1.5)
@report r(cos(A))
@report r(tanh(Z))
@report r(2^A)
@report r(asin(A / 9))
@report r(atan(A))
@report r(cbrt(S))
@report exp(zeros(2, 2))
@report r(exp([0 1e-9; 0 0]))
