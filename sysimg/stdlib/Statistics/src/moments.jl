# Means, variances, covariances and correlations.

export mean, mean!, var, varm, std, stdm, cov, cor

# `x` in the type of the mean, so that adding small integers does not overflow.
widen_like(sample, x) = x isa Number && sample isa Number ? convert(promote_type(typeof(sample), typeof(x)), x) : x

slice_length(A::AbstractArray, dims) = dims isa Colon ? length(A) : prod(d -> size(A, d), unique(dims); init = 1)

"`mean([f,] itr; dims)` is the average of the elements, or of `f` of each."
mean(itr; options...) = mean(identity, itr; options...)

function mean(f::F, itr) where {F}
    next = iterate(itr)
    next === nothing && return Base.mapreduce_empty_iter(f, +, itr) / 0
    total, count = f(next[1]) / 1, 1
    while (next = iterate(itr, next[2])) !== nothing
        total += f(next[1])
        count += 1
    end
    return total / count
end

function mean(f::F, A::AbstractArray; dims = :) where {F}
    (isempty(A) || (f === identity && eltype(A) <: AbstractFloat)) && return sum(f, A; dims) / slice_length(A, dims)
    sample = f(first(A)) / 1
    return sum(x -> widen_like(sample, f(x)), A; dims) / slice_length(A, dims)
end

mean(r::AbstractRange{<:Real}) = isempty(r) ? oftype(first(r) / 1, NaN) : first(r) / 2 + last(r) / 2
mean(f, x::Number) = f(x) / 1

"`mean!(R, A)` averages `A` over the dimensions in which `R` has length one, into `R`."
mean!(R::AbstractArray, A::AbstractArray) = sum!(R, A) ./= length(A) ÷ max(1, length(R))

squared_distance(x, center) = x isa AbstractArray ? abs2.(x - center) : abs2(x - center)
Base.is_cheap_to_sum(::Base.Fix2{typeof(squared_distance),T}, ::Type{T}) where {T<:Union{Float32,Float64}} = true

"`varm(itr, mean; corrected = true, dims)` is the variance about a known mean."
function varm(A::AbstractArray, center; corrected::Bool = true, dims = :)
    degrees = max(0, slice_length(A, dims) - corrected)
    dims isa Colon || return sum(abs2, A .- center; dims) / degrees
    isempty(A) && return oftype(abs2(zero(eltype(A))) / 1, NaN)
    return sum(Base.Fix2(squared_distance, center), A) / degrees
end

varm(itr, center; corrected::Bool = true) = varm(collect(itr), center; corrected)

"`var(itr; corrected = true, mean, dims)` is the variance: the squared deviations summed, over `n - corrected`."
function var(A::AbstractArray; corrected::Bool = true, mean = nothing, dims = :)
    return varm(A, mean === nothing ? Statistics.mean(A; dims) : mean; corrected, dims)
end

# Welford's method, which reads the elements once.
function var(itr; corrected::Bool = true, mean = nothing)
    mean === nothing || return varm(itr, mean; corrected)
    next = iterate(itr)
    next === nothing && return var(eltype(itr)[]; corrected)
    center, count = next[1] / 1, 1
    squares = squared_distance(center, center)
    while (next = iterate(itr, next[2])) !== nothing
        count += 1
        deviation = next[1] - center
        center += deviation / count
        squares += real.(conj.(deviation) .* (next[1] - center))
    end
    return squares / (count - corrected)
end

"`std(itr; corrected = true, mean, dims)` is the standard deviation: the square root of `var`."
std(itr; options...) = sqrt.(var(itr; options...))

"`stdm(itr, mean; corrected = true, dims)` is the standard deviation about a known mean."
stdm(itr, center; options...) = sqrt.(varm(itr, center; options...))

# The deviations from the mean, with a column for each variable.
centered(x::AbstractVector, dims::Int) = x .- mean(x)
centered(X::AbstractMatrix, dims::Int) = dims == 1 ? X .- mean(X; dims) : permutedims(X .- mean(X; dims))

function check_observations(X::AbstractVecOrMat, Y::AbstractVecOrMat)
    size(X, 1) == size(Y, 1) ||
        throw(DimensionMismatch("the numbers of observations differ: $(size(X, 1)) and $(size(Y, 1))"))
    return nothing
end

cross_products(X::AbstractVecOrMat, Y::AbstractVecOrMat) = transpose(reshape(X, Val(2))) * conj(reshape(Y, Val(2)))
cross_products(x::AbstractVector, y::AbstractVector) = sum(x .* conj.(y))

"""
`cov(x[, y]; corrected = true, dims = 1)` is the covariance of two vectors,
    or the matrix of those between variables whose
observations run along `dims`.
"""
function cov(X::AbstractVecOrMat, Y::AbstractVecOrMat; corrected::Bool = true, dims::Int = 1)
    A = centered(X, dims)
    B = X === Y ? A : centered(Y, dims)
    check_observations(A, B)
    return cross_products(A, B) / (size(A, 1) - corrected)
end

cov(X::AbstractMatrix; options...) = cov(X, X; options...)
cov(x::AbstractVector; corrected::Bool = true) = var(x; corrected)
cov(observations::AbstractVector{<:AbstractVector}; corrected::Bool = true) =
    cov(stack(observations); corrected, dims = 2)

# Rounding can take a correlation just outside its range.
clamp_correlation(r) = r isa Real ? clamp(r, -1, 1) : r

"""
`cor(x[, y]; dims = 1)` is Pearson's correlation of two vectors, or the matrix of those between variables, as for `cov`.
"""
function cor(X::AbstractVecOrMat, Y::AbstractVecOrMat; dims::Int = 1)
    A, B = centered(X, dims), centered(Y, dims)
    check_observations(A, B)
    isempty(A) && throw(ArgumentError("correlation only defined for non-empty vectors"))
    if A isa AbstractVector && B isa AbstractVector
        smaller, larger = minmax(sum(abs2, A), sum(abs2, B))
        return clamp_correlation(cross_products(A, B) / larger / sqrt(smaller / larger))
    end
    lengths(Z) = sqrt.(sum(abs2, reshape(Z, Val(2)); dims = 1))
    return clamp_correlation.(cross_products(A, B) ./ (transpose(lengths(A)) .* lengths(B)))
end

function cor(X::AbstractMatrix; dims::Int = 1)
    correlations = cor(X, X; dims)
    foreach(i -> correlations[i, i] = 1, axes(correlations, 1))
    return correlations
end

cor(x::AbstractVector) = one(float(nonmissingtype(eltype(x))))
