# A number is a matrix of one element.

for f in (:lu, :qr, :lq, :svd)
    @eval $f(x::Number, arguments...; options...) = $f(fill(x, 1, 1), arguments...; options...)
end

cholesky(x::Number, uplo::Symbol = :U; options...) = cholesky(Hermitian(fill(x, 1, 1), uplo); options...)
eigen(x::Number) = Eigen([x], fill(one(x), 1, 1))
eigen(a::Number, b::Number) = eigen(fill(a, 1, 1), fill(b, 1, 1))
eigvals(x::Number; options...) = x
eigvecs(x::Number) = fill(one(x), 1, 1)
factorize(x::Number) = x
svdvals(x::Number) = abs(x)
svdvals(a::Number, b::Number) = abs(a / b)

# And a multiple of the identity is like its factor.
for f in (:isdiag, :istriu, :istril, :issymmetric, :ishermitian, :isposdef, :cond)
    @eval $f(J::UniformScaling) = $f(J.λ)
end
pinv(J::UniformScaling) = UniformScaling(pinv(J.λ))
tr(J::UniformScaling) = iszero(J) ? J.λ : throw(ArgumentError("the trace of $J depends on its size"))
