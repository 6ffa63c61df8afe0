# Inner products, vector norms, and approximate equality of arrays.

export dot, ⋅, norm

"`dot(x, y)`, or `x ⋅ y`, is the sum of the products of corresponding elements, with those of `x` conjugated."
dot(x::Number, y::Number) = conj(x) * y
dot(x, y) = sum_of_products(dot, x, y)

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
    total = sum(power ∘ norm, itr)
    (total isa AbstractFloat && !(floatmin(total) / eps(typeof(total)) < total < Inf)) || return root(total)
    # The powers overflowed or lost digits: scale by the element that matters most.
    scale = p > 0 ? maximum(norm, itr) : minimum(norm, itr)
    return iszero(scale) || !isfinite(scale) ? scale : scale * root(sum(x -> power(norm(x) / scale), itr))
end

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
