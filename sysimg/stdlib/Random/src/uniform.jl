# Uniform sampling from number types, ranges and collections, for any generator that can give integers.

# Whether a generator natively gives `UInt64`s or `Float64`s.
rng_native_52(::AbstractRNG) = UInt64

random_52_bits(rng::AbstractRNG) =
    (rng_native_52(rng) === Float64 ? reinterpret(UInt64, 1.0 + rand(rng)) : rand(rng, UInt64)) & FRACTION_MASK

# Random fraction bits under the exponent of one give a float in `[1, 2)`.
function rand(rng::AbstractRNG, ::SamplerType{T}) where {T<:IEEEFloat}
    fraction = (random_52_bits(rng) % Base.uinttype(T)) & Base.significand_mask(T)
    return reinterpret(T, fraction | Base.exponent_one(T)) - one(T)
end

rand(rng::AbstractRNG, ::SamplerType{BigFloat}) =
    ldexp(BigFloat(random_big_bits(rng, precision(BigFloat))), -precision(BigFloat))
rand(rng::AbstractRNG, ::SamplerType{Complex{T}}) where {T<:Real} = Complex{T}(rand(rng, T), rand(rng, T))
rand(rng::AbstractRNG, ::SamplerType{Pair{A,B}}) where {A,B} = Pair{A,B}(rand(rng, A), rand(rng, B))
rand(rng::AbstractRNG, ::SamplerType{T}) where {T<:Tuple} =
    ntuple(i -> rand(rng, fieldtype(T, i)), Val(fieldcount(T)))::T

function rand(rng::AbstractRNG, ::SamplerType{T}) where {T<:AbstractChar}
    code = rand(rng, 0x00000000:0x0010f7ff)
    return T(code < 0xd800 ? code : code + 0x0800)  # skips the surrogates
end

function random_big_bits(rng::AbstractRNG, count::Int)
    bits = foldl((n, _) -> (n << 64) + rand(rng, UInt64), 1:cld(count, 64); init = big(0))
    return bits >> mod(-count, 64)
end

@noinline throw_empty() = throw(ArgumentError("collection must be non-empty"))

# Draws `first + rand(0:span)`.
struct RangeSampler{T,U} <: Sampler{T}
    first::T
    span::U
end

function Sampler(::Type{<:AbstractRNG}, r::AbstractUnitRange{T}, ::Repetition) where {T<:Union{BitInteger,Bool}}
    isempty(r) && throw_empty()
    U = sizeof(T) <= 4 ? UInt32 : unsigned(T)
    return RangeSampler{T,U}(first(r), last(r) % U - first(r) % U)
end
Sampler(::Type{<:AbstractRNG}, r::AbstractUnitRange{BigInt}, ::Repetition) =
    isempty(r) ? throw_empty() : RangeSampler(first(r), last(r) - first(r))

@inline rand(rng::AbstractRNG, sampler::RangeSampler{T,U}) where {T,U} =
    (sampler.first % U + up_to(rng, sampler.span)) % T

# Lemire's nearly divisionless method.
@inline function up_to(rng::AbstractRNG, span::U) where {U<:Union{UInt32,UInt64}}
    count = span + one(U)
    iszero(count) && return rand(rng, U)
    product = widemul(rand(rng, U), count)
    if product % U < count
        threshold = -count % count
        while product % U < threshold
            product = widemul(rand(rng, U), count)
        end
    end
    return (product >> (8 * sizeof(U))) % U
end

# Draws as many bits as `span` has until they do not exceed it.
function up_to(rng::AbstractRNG, span::Union{UInt128,BigInt})
    width = Base.top_set_bit(span)
    while true
        bits = span isa BigInt ? random_big_bits(rng, width) :
               (width <= 64 ? UInt128(rand(rng, UInt64)) : rand(rng, UInt128)) & ~(typemax(UInt128) << width)
        bits <= span && return bits
    end
end

Sampler(RNG::Type{<:AbstractRNG}, a::AbstractArray, repetition::Repetition) =
    SamplerSimple(a, Sampler(RNG, firstindex(a):lastindex(a), repetition))
rand(rng::AbstractRNG, sampler::SamplerSimple{<:AbstractArray,<:Sampler}) = @inbounds sampler[][rand(rng, sampler.data)]

function rand(rng::AbstractRNG, sampler::SamplerTrivial{<:Tuple})
    items = sampler[]
    count = length(items)
    count == 0 && throw_empty()
    count == 1 && return items[1]
    count == 2 && return items[1+rand(rng, Bool)]
    return items[ispow2(count) ? 1 + rand(rng, UInt32) & (count - 1) : rand(rng, 1:count)]
end

# Collections without indices: one draw walks to its element, and many draws collect the elements first.
const Unindexed = Union{AbstractSet,AbstractDict,AbstractString,Base.ValueIterator}
Sampler(RNG::Type{<:AbstractRNG}, items::Unindexed, repetition::Repetition) =
    repetition isa Val{1} ? SamplerTrivial(items) : Sampler(RNG, collect(items), repetition)

function rand(rng::AbstractRNG, sampler::SamplerTrivial{<:Unindexed})
    items = sampler[]
    table = items isa Set ? items.dict : items
    if table isa Dict && 16 * length(table) > length(table.slots)
        index = rand(rng, 1:length(table.slots))
        while !Base.isslotfilled(table, index)
            index = rand(rng, 1:length(table.slots))
        end
        return iterate(items, index)[1]
    end
    return first(Iterators.drop(items, rand(rng, 1:length(items)) - 1))
end

function rand!(rng::AbstractRNG, bits::BitArray, ::SamplerType{Bool})
    isempty(bits) && return bits
    rand!(rng, bits.chunks)
    bits.chunks[end] &= typemax(UInt64) >> mod(-length(bits), 64)
    return bits
end

"`bitrand([rng,] dims...)` is a `BitArray` of random bits."
bitrand(rng::AbstractRNG, dims::Union{Integer,Dims}...) = rand!(rng, BitArray(undef, dims...))
bitrand(dims::Union{Integer,Dims}...) = bitrand(default_rng(), dims...)

const ALPHANUMERIC = UInt8['0':'9'; 'A':'Z'; 'a':'z']

"`randstring([rng,] [characters,] [length = 8])` is a string of random characters, by default letters and digits."
randstring(rng::AbstractRNG, characters, count::Integer = 8) = String(rand(rng, characters, count))
randstring(rng::AbstractRNG, count::Integer = 8) = randstring(rng, ALPHANUMERIC, count)
randstring(arguments...) = randstring(default_rng(), arguments...)
randstring(rng::AbstractRNG, arguments...) = throw(MethodError(randstring, (rng, arguments...)))
