# Statistics that depend on the order of the values.

export middle, median, median!, quantile, quantile!

"`middle(x, y)` is halfway between two numbers. `middle(collection)` is halfway between its extremes."
middle(x::Number, y::Number) = x / 2 + y / 2
middle(x::Union{Number,Missing}) = x / 1
middle(collection::AbstractArray) = middle(extrema(collection)...)

"`median!(v)` is `median`, and may reorder `v`."
function median!(A::AbstractArray)
    isempty(A) && throw(ArgumentError("median of an empty array is undefined, $(repr(A))"))
    v = vec(A)
    any(ismissing, v) && return missing
    undefined = findfirst(x -> x isa Number && isnan(x), v)
    undefined === nothing || return v[undefined]
    center = firstindex(v) + (length(v) - 1) ÷ 2
    return isodd(length(v)) ? middle(partialsort!(v, center)) : middle(partialsort!(v, center:center+1)...)
end

"`median([f,] itr; dims)` is the middle value, or halfway between the two middle ones."
median(itr) = median!(collect(itr))
median(f::Function, itr) = median!(collect(Iterators.map(f, itr)))
median(A::AbstractArray; dims = :) = dims isa Colon ? median!(collect(A)) : mapslices(median!, A; dims)
median(r::AbstractRange{<:Real}) = isempty(r) ? median!(collect(r)) : mean(r)

# Hyndman and Fan's family of definitions, on a sorted vector.
function interpolate_quantile(v::AbstractVector, p::Real, alpha::Real, beta::Real)
    0 <= p <= 1 || throw(ArgumentError("input probability out of [0,1] range"))
    (0 <= alpha <= 1 && 0 <= beta <= 1) || throw(ArgumentError("alpha and beta parameters must be in the [0,1] range"))
    n = length(v)
    position = fma(n, p, oftype(p / 1, alpha + p * (1 - alpha - beta)))
    below = clamp(trunc(Int, position), 1, max(1, n - 1))
    weight = clamp(position - below, 0, 1)
    a, b = v[begin+below-1], v[begin+min(below, n - 1)]
    a isa Number || return a + weight * (b - a)
    # The first form is monotonic between close values, and the second cannot overflow.
    return isfinite(a) && isfinite(b) && a ≈ b ? a + weight * (b - a) : (1 - weight) * a + weight * b
end

"`quantile!([q,] v, p; sorted = false, alpha = 1, beta = alpha)` is `quantile`, and may reorder `v`."
function quantile!(v::AbstractVector, p; sorted::Bool = false, alpha::Real = 1.0, beta::Real = alpha)
    isempty(v) && throw(ArgumentError("empty data vector"))
    if any(x -> ismissing(x) || (x isa Number && isnan(x)), v)
        throw(ArgumentError("quantiles are undefined in presence of NaNs or missing values"))
    end
    sorted || sort!(v)
    return map(probability -> interpolate_quantile(v, probability, alpha, beta), p)
end

function quantile!(results::AbstractArray, v::AbstractVector, p::AbstractArray; options...)
    size(results) == size(p) ||
        throw(DimensionMismatch("size of p, $(size(p)), must equal size of q, $(size(results))"))
    return copyto!(results, quantile!(v, p; options...))
end

"""
`quantile([f,] itr, p; sorted = false, alpha = 1, beta = alpha)` is the value below which the fraction `p` of the
elements lies, by linear interpolation. `p` may be a collection.
"""
quantile(itr, p; options...) = quantile!(vec(collect(itr)), p; options...)
quantile(f::Function, itr, p; options...) = quantile(Iterators.map(f, itr), p; options...)
