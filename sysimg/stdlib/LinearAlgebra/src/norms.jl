# Inner products, norms, updates of vectors, and approximate equality of arrays.

export dot, ⋅, norm, opnorm, normalize, normalize!, cross, ×, axpy!, axpby!, rotate!, reflect!

"`dot(x, y)`, or `x ⋅ y`, is the sum of the products of corresponding elements, with those of `x` conjugated."
dot(x::Number, y::Number) = conj(x) * y
dot(x, y) = sum_of_products(dot, x, y)

dot(x, A, y) = dot(x, A * y)
dot(A::Hermitian, B::Hermitian) = real(sum_of_products(dot, A, B))
dot(J::UniformScaling, A::AbstractMatrix) = dot(J.λ, tr(A))
dot(A::AbstractMatrix, J::UniformScaling) = dot(tr(A), J.λ)

function dot(x::StridedVector{T}, y::StridedVector{T}) where {T<:Union{Float32,Float64}}
    return length(x) == length(y) >= 32 ? interleaved_dot(x, y) : sum_of_products(*, x, y)
end

# The products of two vectors of one length, which `sum` can then add in several lanes.
struct Products{T,X,Y} <: AbstractVector{T}
    x::X
    y::Y
end

size(p::Products) = size(p.x)
IndexStyle(::Type{<:Products}) = IndexLinear()
@propagate_inbounds getindex(p::Products, i::Int) = p.x[i] * p.y[i]

interleaved_dot(x::X, y::Y) where {X,Y} = sum(Products{eltype(X),X,Y}(x, y))

const ⋅ = dot

function sum_of_products(multiply::F, x, y) where {F}
    if length(x) != length(y)
        throw(DimensionMismatch("first array has length $(length(x)) which does not match the length of the " *
                                "second, $(length(y))."))
    end
    isempty(x) && return zero(multiply(zero(eltype(x)), zero(eltype(y))))
    return mapfoldl(splat(multiply), +, zip(x, y))
end

"`norm(x, p = 2)` is the `p`-norm of a number, or of the elements of a collection taken as one vector."
norm(x::Number, p::Real = 2) = p == 0 ? float(oftype(abs(x), !iszero(x))) : abs(float(x))
norm(::Missing, p::Real = 2) = missing

function norm(itr, p::Real = 2)
    isempty(itr) && return float(norm(zero(eltype(itr))))
    p == 1 && return sum(norm, itr)
    p == Inf && return maximum(norm, itr)
    p == -Inf && return minimum(norm, itr)
    p == 0 && return oftype(norm(first(itr)), count(!iszero, itr))
    root(total) = p == 2 ? sqrt(total) : oftype(total, total^inv(float(p)))
    power(x) = p == 2 ? x * x : oftype(x, x^p)
    total = p == 2 && eltype(itr) <: BlasFloat ? sum(abs2, itr) : sum(power ∘ norm, itr)
    (total isa AbstractFloat && !(floatmin(total) / eps(typeof(total)) < total < Inf)) || return root(total)
    # The powers overflowed or lost digits: scale by the element that matters most.
    scale = p > 0 ? maximum(norm, itr) : minimum(norm, itr)
    return iszero(scale) || !isfinite(scale) ? scale : scale * root(sum(x -> power(norm(x) / scale), itr))
end

norm_sqr(x) = norm(x)^2

"`opnorm(A, p = 2)` is the largest factor by which `A` stretches a vector in the `p`-norm, for `p` of 1, 2 or `Inf`."
function opnorm(A::AbstractMatrix, p::Real = 2)
    p in (1, 2, Inf) || throw(ArgumentError("invalid p-norm p=$p. Valid: 1, 2, Inf"))
    isempty(A) && return norm(A)
    return p == 2 ? first(svdvals(A)) : maximum(line -> norm(line, 1), p == 1 ? eachcol(A) : eachrow(A))
end

opnorm(x::Number, p::Real = 2) = norm(x, p)
opnorm(J::UniformScaling, p::Real = 2) = norm(J.λ, p)
opnorm(row::AdjOrTransAbsVec, p::Real = 2) = norm(row, p == Inf ? 1 : p / (p - 1))

"`normalize(A, p = 2)` is `A` scaled so that its `p`-norm is one."
normalize(x::Number, p::Real = 2) = x / norm(x, p)
normalize(A::AbstractArray, p::Real = 2) = normalize!((A isa AbstractRange ? collect(A) : A) / one(norm(A, p)), p)

"`normalize!(A, p = 2)` scales `A` so that its `p`-norm is one."
function normalize!(A::AbstractArray, p::Real = 2)
    magnitude = norm(A, p)
    return isfinite(inv(magnitude)) ? rmul!(A, inv(magnitude)) : rdiv!(A, magnitude)
end

"`cross(a, b)`, or `a × b`, is the cross product of two vectors of length three."
function cross(a::AbstractVector, b::AbstractVector)
    length(a) == length(b) == 3 || throw(DimensionMismatch("cross product is only defined for vectors of length 3"))
    (a1, a2, a3), (b1, b2, b3) = a, b
    return [a2 * b3 - a3 * b2, a3 * b1 - a1 * b3, a1 * b2 - a2 * b1]
end

const × = cross

function check_same_length(x::AbstractArray, y::AbstractArray)
    length(x) == length(y) || throw(DimensionMismatch("x has length $(length(x)), but y has length $(length(y))"))
    return size(x) == size(y) ? x : reshape(x, size(y))
end

"`axpy!(a, x, y)` replaces `y` with `x * a + y`."
axpy!(a, x::AbstractArray, y::AbstractArray) = y .+= check_same_length(x, y) .* Ref(a)

"`axpby!(a, x, b, y)` replaces `y` with `x * a + y * b`."
function axpby!(a, x::AbstractArray, b, y::AbstractArray)
    source = check_same_length(x, y)
    return iszero(b) ? (y .= source .* a) : (y .= source .* a .+ y .* b)
end

"`rotate!(x, y, c, s)` replaces `x` and `y` with `c * x + s * y` and `c * y - conj(s) * x`."
function rotate!(x::AbstractVector, y::AbstractVector, c, s)
    for i in eachindex(x, y)
        x[i], y[i] = c * x[i] + s * y[i], c * y[i] - conj(s) * x[i]
    end
    return (x, y)
end

"`reflect!(x, y, c, s)` replaces `x` and `y` with `c * x + s * y` and `conj(s) * x - c * y`."
reflect!(x::AbstractVector, y::AbstractVector, c, s) = (x, rmul!(rotate!(x, y, c, s)[2], -1))

leaf_eltype(x::Union{AbstractArray,Tuple}) = eltype(x) <: Number && isconcretetype(eltype(x)) ? eltype(x) :
    mapreduce(leaf_eltype, promote_type, x; init = Bool)
leaf_eltype(x) = typeof(x)

function isapprox(x::AbstractArray, y::AbstractArray; atol::Real = 0,
                  rtol::Real = Base.rtoldefault(leaf_eltype(x), leaf_eltype(y), atol), nans::Bool = false,
                  norm::Function = norm)
    distance = norm(x - y)
    isfinite(distance) && return distance <= max(atol, iszero(rtol) ? atol : rtol * max(norm(x), norm(y)))
    return all(pair -> isapprox(pair[1], pair[2]; rtol, atol, nans, norm), zip(x, y))
end
