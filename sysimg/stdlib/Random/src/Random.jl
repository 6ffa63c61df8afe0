# Random numbers: generators, and sampling from types, collections and distributions.

"`Random` has the random number generators, and functions that shuffle and sample."
module Random

import Base: rand, randn, ==, copy, copy!, hash, show
using Base: BitInteger, IEEEFloat, RandomState

export AbstractRNG, MersenneTwister, RandomDevice, TaskLocalRNG, Xoshiro, bitrand, rand!, randcycle, randcycle!,
    randexp, randexp!, randn!, randperm, randperm!, randstring, randsubseq, randsubseq!, shuffle, shuffle!
public seed!, default_rng, Sampler, SamplerType, SamplerTrivial, SamplerSimple, gentype

"`AbstractRNG` is the supertype of random number generators."
abstract type AbstractRNG end
Base.Broadcast.broadcastable(rng::AbstractRNG) = Ref(rng)

include("samplers.jl")
include("seeding.jl")
include("xoshiro.jl")
include("mersenne_twister.jl")
include("uniform.jl")
include("normal.jl")
include("permutations.jl")

end
