# Saito and Matsumoto's double-precision SIMD-oriented Fast Mersenne Twister, with period 2^19937 - 1.
# Each word of its state is the bits of a `Float64` in `[1, 2)`.

const TWISTER_WORDS = 2 * 191  # without the two words of the "lung" that follow them
const FRACTION_MASK = Base.significand_mask(Float64)

"`MersenneTwister([seed])` is the dSFMT generator."
mutable struct MersenneTwister <: AbstractRNG
    seed::Any
    const words::Vector{UInt64}
    used::Int
end
MersenneTwister(seed = nothing) = seed!(MersenneTwister(nothing, zeros(UInt64, TWISTER_WORDS + 2), 0), seed)

copy(rng::MersenneTwister) = MersenneTwister(rng.seed, copy(rng.words), rng.used)
copy!(to::MersenneTwister, from::MersenneTwister) =
    (to.seed = from.seed; copy!(to.words, from.words); to.used = from.used; to)
==(a::MersenneTwister, b::MersenneTwister) = a.used == b.used && a.words == b.words
hash(rng::MersenneTwister, h::UInt) = hash(rng.words, hash(rng.used, h))
show(io::IO, rng::MersenneTwister) = print(io, MersenneTwister, '(', repr(rng.seed), ')')

seed!(rng::MersenneTwister, ::Nothing) = seed!(rng, rand(RandomDevice(), UInt128))

function seed!(rng::MersenneTwister, seed)
    halves = spread_key(hash_seed(seed), 2 * length(rng.words))
    for i in 1:length(rng.words)
        word = UInt64(halves[2i-1]) | (UInt64(halves[2i]) << 32)
        rng.words[i] = i <= TWISTER_WORDS ? (word & FRACTION_MASK) | Base.exponent_one(Float64) : word
    end
    # This parity guarantees the full period.
    parity = ((rng.words[end-1] ⊻ 0x90014964b32f4329) & 0x3d84e1ac0dc82880) ⊻
        ((rng.words[end] ⊻ 0x3b8d12ac548a7c7a) & 0x01)
    iseven(count_ones(parity)) && (rng.words[end] ⊻= 0x01)
    rng.seed, rng.used = seed, TWISTER_WORDS
    return rng
end

# The authors' initialisation from an array: two passes of mixing over `size` words.
function spread_key(key::NTuple{8,UInt32}, size::Int)
    words, lag = fill(0x8b8b8b8b, size), 11
    middle = (size - lag) ÷ 2
    at(i) = i % size + 1
    for i in 0:size-1
        r = words[at(i)] ⊻ words[at(i + middle)] ⊻ words[at(i + size - 1)]
        r = (r ⊻ (r >> 27)) * UInt32(1664525)
        words[at(i + middle)] += r
        r += UInt32(i == 0 ? length(key) : i) + (1 <= i <= length(key) ? key[i] : UInt32(0))
        words[at(i + middle + lag)] += r
        words[at(i)] = r
    end
    for i in 0:size-1
        r = words[at(i)] + words[at(i + middle)] + words[at(i + size - 1)]
        r = (r ⊻ (r >> 27)) * UInt32(1566083941)
        words[at(i + middle)] ⊻= r
        r -= UInt32(i)
        words[at(i + middle + lag)] ⊻= r
        words[at(i)] = r
    end
    return words
end

@noinline function twist!(rng::MersenneTwister)
    words = rng.words
    low, high = words[end-1], words[end]
    @inbounds for i in 1:2:TWISTER_WORDS
        partner = mod1(i + 2 * 117, TWISTER_WORDS)
        low, high = (words[i] << 19) ⊻ bitrotate(high, 32) ⊻ words[partner],
            (words[i+1] << 19) ⊻ bitrotate(low, 32) ⊻ words[partner+1]
        words[i] ⊻= (low >> 12) ⊻ (low & 0x000ffafffffffb3f)
        words[i+1] ⊻= (high >> 12) ⊻ (high & 0x000ffdfffc90fffd)
    end
    words[end-1], words[end] = low, high
    rng.used = 0
    return nothing
end

@inline function random_52_bits(rng::MersenneTwister)
    rng.used == TWISTER_WORDS && twist!(rng)
    return rng.words[rng.used+=1] & FRACTION_MASK
end

function rand(rng::MersenneTwister, ::SamplerType{T}) where {T<:Union{BitInteger,Bool}}
    sizeof(T) <= 4 && return random_52_bits(rng) % T
    sizeof(T) == 8 && return ((random_52_bits(rng) << 32) ⊻ random_52_bits(rng)) % T
    return ((UInt128(rand(rng, UInt64)) << 64) | rand(rng, UInt64)) % T
end
