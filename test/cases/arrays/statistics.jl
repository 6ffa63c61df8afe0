# Statistics of vectors, iterators and matrices.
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

@report mean([1, 2])
@report mean(Float32[1 2]; dims=2)
@report mean([[1, 2], [3, 5]])
@report mean(sqrt, 1:3)
@report mean((1, 2.0))
@report var(1:10)
@report var(x for x in (1, 2, 4))
@report std([1 2; 3 5]; dims=2)
@report var([1im, 2])
@report mean!([0.0, 0], R)
@report var(Float64[])
@report std([1, 2]; mean=0)
@report quantile([1, 3, 7, 10], 0.3)
@report quantile(1:10, (0.1, 0.95))
@report quantile([0.1, 0.7, 0.35], 0:0.2:1)
@report quantile([1, 2, 9], 0.4; alpha=0.5)
@report quantile([5], 0.5)
@report median([1 2; 3 9])
@report median(Float32[1, 2])
@report median([true, false, true])
@report middle(1:4)
@report cor(b, [1, 5, 2])
@report cov(b, [1, 5, 2])
@report r(cor(A, S))
@report r(cov(R, R; dims=2))
@report r(cov(b, A))
@report std([0.1, 0.7, 0.35, 1.9])
@report var([0.1, 0.7, 0.35, 1.9]; corrected=false)
@report cor([0.1, 0.7, 0.35], [3.3, 1.1, 0.9])
