# Multiples of the identity matrix, which take whatever size they need.

export UniformScaling, I

"`UniformScaling(λ)` is `λ` times the identity matrix, of any size."
struct UniformScaling{T<:Number} <: Base.SizelessBlock
    λ::T
end

"`I` is the identity matrix, of any size. `I(n)` is a `Diagonal` of size `n`."
const I = UniformScaling(true)

(J::UniformScaling)(n::Integer) = Diagonal(fill(J.λ, n))

Base.eltype(::Type{UniformScaling{T}}) where {T} = T
Base.ndims(::UniformScaling) = 2
Base.hash(J::UniformScaling, h::UInt) = hash(J.λ, hash(:UniformScaling, h))
Base.one(::Union{UniformScaling{T},Type{UniformScaling{T}}}) where {T} = UniformScaling(one(T))
Base.zero(::Union{UniformScaling{T},Type{UniformScaling{T}}}) where {T} = UniformScaling(zero(T))
Base.iszero(J::UniformScaling) = iszero(J.λ)
Base.promote_rule(::Type{UniformScaling{A}}, ::Type{UniformScaling{B}}) where {A,B} = UniformScaling{promote_type(A, B)}
convert(::Type{UniformScaling{T}}, J::UniformScaling) where {T} = UniformScaling{T}(J.λ)
Base.oneunit(::Union{UniformScaling{T},Type{UniformScaling{T}}}) where {T} = UniformScaling(oneunit(T))
isone(J::UniformScaling) = isone(J.λ)
copy(J::UniformScaling) = J

getindex(J::UniformScaling, i::Integer, j::Integer) = i == j ? J.λ : zero(J.λ)
getindex(J::UniformScaling, rows::Union{Integer,AbstractVector}, columns::Union{Integer,AbstractVector}) =
    [J[i, j] for i in rows, j in columns]

function Base.show(io::IO, ::MIME"text/plain", J::UniformScaling)
    factor = string(J.λ)
    print(io, typeof(J), '\n', occursin(r"\w\s*[+-]\s*\w", factor) ? "($factor)" : factor, "*I")
end

for f in (:+, :-, :adjoint, :transpose, :conj, :inv, :real, :imag, :float, :sqrt, :cbrt, :exp, :log, :cis, :sin, :cos,
          :tan, :sinh, :cosh, :tanh, :asin, :acos, :atan, :asinh, :acosh, :atanh)
    @eval Base.$f(J::UniformScaling) = UniformScaling($f(J.λ))
end

for op in (:+, :-, :*, :/, :\)
    @eval $op(J::UniformScaling, K::UniformScaling) = UniformScaling($op(J.λ, K.λ))
end

for op in (:+, :-)
    @eval $op(J::UniformScaling, x::Number) = $op(J.λ, x)
    @eval $op(x::Number, J::UniformScaling) = $op(x, J.λ)
end

*(x::Number, J::UniformScaling) = UniformScaling(x * J.λ)
*(J::UniformScaling, x::Number) = UniformScaling(J.λ * x)
/(J::UniformScaling, x::Number) = UniformScaling(J.λ / x)
^(J::UniformScaling, x::Number) = UniformScaling(J.λ^x)

*(J::UniformScaling, A::AbstractVecOrMat) = J.λ * A
*(A::AbstractVecOrMat, J::UniformScaling) = reshape(A, Val(2)) * J.λ
\(J::UniformScaling, A::AbstractVecOrMat) = J.λ \ A
/(A::AbstractVecOrMat, J::UniformScaling) = reshape(A, Val(2)) / J.λ
\(A::AbstractMatrix, J::UniformScaling) = inv(A) * J.λ
/(J::UniformScaling, A::AbstractMatrix) = J.λ * inv(A)

function +(A::AbstractMatrix, J::UniformScaling)
    total = A + J(checksquare(A))
    return A isa Symmetric || (A isa Hermitian && J.λ isa Real) ? rewrap(A, total) : total
end

+(J::UniformScaling, A::AbstractMatrix) = A + J
-(A::AbstractMatrix, J::UniformScaling) = A + -J
-(J::UniformScaling, A::AbstractMatrix) = -A + J

mul!(C::AbstractVecOrMat, J::UniformScaling, B::AbstractVecOrMat, α::Number, β::Number) = mul!(C, J.λ, B, α, β)
mul!(C::AbstractMatrix, A::AbstractMatrix, J::UniformScaling, α::Number, β::Number) = mul!(C, A, J.λ, α, β)

mul!(C::AbstractMatrix, x::Number, J::UniformScaling, α::Number, β::Number) = mul!(C, x, J(checksquare(C)), α, β)
mul!(C::AbstractMatrix, J::UniformScaling, x::Number, α::Number, β::Number) = mul!(C, x, J, α, β)

==(J::UniformScaling, K::UniformScaling) = J.λ == K.λ
==(A::AbstractMatrix, J::UniformScaling) = size(A, 1) == size(A, 2) && A == J(size(A, 1))
==(J::UniformScaling, A::AbstractMatrix) = A == J

isapprox(J::UniformScaling, K::UniformScaling; options...) = isapprox(J.λ, K.λ; options...)
isapprox(A::AbstractMatrix, J::UniformScaling; options...) = isapprox(A, J(checksquare(A)); options...)
isapprox(J::UniformScaling, A::AbstractMatrix; options...) = isapprox(A, J; options...)

function copyto!(A::AbstractMatrix, J::UniformScaling)
    fill!(diagview(fill!(A, zero(eltype(A)))), J.λ)
    return A
end

Diagonal(J::UniformScaling, n::Integer) = J(n)
Diagonal{T}(J::UniformScaling, n::Integer) where {T} = Diagonal{T}(J(n))
Matrix{T}(J::UniformScaling, dims::Dims{2}) where {T} = copyto!(Matrix{T}(undef, dims), J)
Array{T}(J::UniformScaling, dims::Dims{2}) where {T} = Matrix{T}(J, dims)
(::Union{Type{Matrix},Type{Array}})(J::UniformScaling, dims::Dims{2}) = Matrix{eltype(J)}(J, dims)
(::Type{A})(J::UniformScaling, rows::Integer, columns::Integer) where {A<:Array} = A(J, (Int(rows), Int(columns)))

# A scaling is as tall as the other blocks of its row. In a row of only scalings, they share the width of the others.
function Base.sized_blocks(rows::Tuple{Vararg{Int}}, blocks::Tuple)
    ends = cumsum(rows)
    groups = [Any[blocks[stop-count+1:stop]...] for (count, stop) in zip(rows, ends)]
    is_scaling(block) = block isa UniformScaling
    give_size!(group, n) = map!(block -> is_scaling(block) ? block(n) : block, group, group)
    for group in groups
        sized = findfirst(!is_scaling, group)
        sized === nothing || give_size!(group, Base.block_size(group[sized], 1))
    end
    width = sum(block -> Base.block_size(block, 2), groups[findfirst(group -> !any(is_scaling, group), groups)])
    foreach(group -> give_size!(group, width ÷ length(group)), groups)
    return Iterators.flatten(groups)
end
