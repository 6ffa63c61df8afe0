# The protocol behind `rand`: a source becomes a `Sampler`, which does the preparation once, and
# `rand(rng, sampler)` draws one value.

"`Sampler(rng, source[, repetition])` prepares to draw from `source` once (`Val(1)`) or often (`Val(Inf)`)."
abstract type Sampler{E} end

const Repetition = Union{Val{1},Val{Inf}}

"`gentype(source)` is the type of the values that `rand(source)` gives."
gentype(::Type{T}) where {T} = eltype(T)
gentype(::Type{<:Sampler{E}}) where {E} = E
gentype(::Type{Type{T}}) where {T} = T
gentype(x) = gentype(typeof(x))

"`SamplerType{T}` is the default sampler for the type `T`."
struct SamplerType{T} <: Sampler{T} end

"`SamplerTrivial(x)` is the default sampler for a value. `sampler[]` gives `x`."
struct SamplerTrivial{T,E} <: Sampler{E}
    self::T
end
SamplerTrivial(x::T) where {T} = SamplerTrivial{T,gentype(T)}(x)

"`SamplerSimple(x, data)` is a sampler for `x` with prepared `data`. `sampler[]` gives `x`."
struct SamplerSimple{T,S,E} <: Sampler{E}
    self::T
    data::S
end
SamplerSimple(x::T, data::S) where {T,S} = SamplerSimple{T,S,gentype(T)}(x, data)

Base.getindex(::SamplerType{T}) where {T} = T
Base.getindex(sampler::Union{SamplerTrivial,SamplerSimple}) = sampler.self

Sampler(rng::AbstractRNG, x, repetition::Repetition = Val(Inf)) = Sampler(typeof(rng), x, repetition)
Sampler(rng::AbstractRNG, ::Type{T}, repetition::Repetition = Val(Inf)) where {T} = Sampler(typeof(rng), T, repetition)
Sampler(RNG::Type{<:AbstractRNG}, x) = Sampler(RNG, x, Val(Inf))
Sampler(::Type{<:AbstractRNG}, ::Type{T}, ::Repetition) where {T} = SamplerType{T}()
Sampler(::Type{<:AbstractRNG}, x, ::Repetition) = SamplerTrivial(x)

# Reached when nothing defines how to draw with this sampler.
Sampler(RNG::Type{<:AbstractRNG}, sampler::Sampler, repetition::Repetition) =
    throw(MethodError(Sampler, (RNG, sampler, repetition)))

@inline rand(rng::AbstractRNG, source) = rand(rng, Sampler(rng, source, Val(1)))
@inline rand(rng::AbstractRNG, ::Type{T}) where {T} = rand(rng, Sampler(rng, T, Val(1)))
@inline rand(rng::AbstractRNG) = rand(rng, Float64)
@inline rand() = rand(default_rng(), Float64)
@inline rand(source) = rand(default_rng(), source)
@inline rand(::Type{T}) where {T} = rand(default_rng(), T)

# A tuple of `Int`s alone is a collection to draw from; after a source it is a size.
rand(rng::AbstractRNG, source, dims::Dims) = rand!(rng, Array{gentype(source)}(undef, dims), source)
rand(rng::AbstractRNG, ::Type{T}, dims::Dims) where {T} = rand!(rng, Array{T}(undef, dims), T)
rand(rng::AbstractRNG, source, size::Integer, sizes::Integer...) = rand(rng, source, map(Int, (size, sizes...)))
rand(rng::AbstractRNG, size::Integer, sizes::Integer...) = rand(rng, Float64, size, sizes...)
rand(rng::AbstractRNG, a::Integer, b::Integer, sizes::Integer...) = rand(rng, Float64, a, b, sizes...)
rand(rng::AbstractRNG, source::Dims) = rand(rng, Sampler(rng, source, Val(1)))
rand(source, dims::Dims) = rand(default_rng(), source, dims)
rand(source, size::Integer, sizes::Integer...) = rand(default_rng(), source, size, sizes...)
rand(size::Integer, sizes::Integer...) = rand(default_rng(), Float64, size, sizes...)
rand(a::Integer, b::Integer, sizes::Integer...) = rand(default_rng(), Float64, a, b, sizes...)

"`rand!([rng,] array[, source])` fills an array with random values."
rand!(a::AbstractArray, source...) = rand!(default_rng(), a, source...)
rand!(rng::AbstractRNG, a::AbstractArray{T}) where {T} = rand!(rng, a, T)
rand!(rng::AbstractRNG, a::AbstractArray, source) = rand!(rng, a, Sampler(rng, source, Val(Inf)))
rand!(rng::AbstractRNG, a::AbstractArray, ::Type{T}) where {T} = rand!(rng, a, Sampler(rng, T, Val(Inf)))

function rand!(rng::AbstractRNG, a::AbstractArray, sampler::Sampler)
    for i in eachindex(a)
        @inbounds a[i] = rand(rng, sampler)
    end
    return a
end
