# The xoshiro256++ generator of Blackman and Vigna, as an object and as each task's default generator.

"`Xoshiro([seed])` is a fast generator with 256 bits of state."
struct Xoshiro <: AbstractRNG
    state::RandomState
    Xoshiro(s0::Integer, s1::Integer, s2::Integer, s3::Integer, s4::Integer = fork_word(s0, s1, s2, s3)) =
        new(RandomState(s0, s1, s2, s3, s4))
end
Xoshiro(seed = nothing) = seed!(Xoshiro(0, 0, 0, 0), seed)

fork_word(s0::Integer, s1::Integer, s2::Integer, s3::Integer) =
    UInt64(s0) + 3 * UInt64(s1) + 5 * UInt64(s2) + 7 * UInt64(s3)

"`TaskLocalRNG()` is the current task's generator. A new task's stream follows from its parent's."
struct TaskLocalRNG <: AbstractRNG end

"`default_rng()` is the generator that is used when none is given."
default_rng() = TaskLocalRNG()
const GLOBAL_RNG = TaskLocalRNG()

const AnyXoshiro = Union{Xoshiro,TaskLocalRNG}

state_of(rng::Xoshiro) = rng.state
@inline state_of(::TaskLocalRNG) = Base.task_random_state()

words_of(rng::AnyXoshiro) = (s = state_of(rng); (s.s0, s.s1, s.s2, s.s3, s.s4))

function set_words!(rng::AnyXoshiro, words::NTuple{5,UInt64})
    s = state_of(rng)
    s.s0, s.s1, s.s2, s.s3, s.s4 = words
    return rng
end
set_words!(rng::AnyXoshiro, words::NTuple{4,UInt64}) = set_words!(rng, (words..., fork_word(words...)))

function seed!(rng::AnyXoshiro, ::Nothing)
    rng isa TaskLocalRNG && (Base.HAS_CHOSEN_SEED[] = false)
    return set_words!(rng, ntuple(_ -> rand(RandomDevice(), UInt64), Val(4)))
end

function seed!(rng::AnyXoshiro, seed)
    rng isa TaskLocalRNG && (Base.HAS_CHOSEN_SEED[] = true)
    digest = hash_seed(seed)
    return set_words!(rng, ntuple(i -> UInt64(digest[2i-1]) | (UInt64(digest[2i]) << 32), Val(4)))
end

copy(rng::AnyXoshiro) = Xoshiro(words_of(rng)...)
copy!(to::AnyXoshiro, from::AnyXoshiro) = set_words!(to, words_of(from))
==(a::AnyXoshiro, b::AnyXoshiro) = words_of(a) == words_of(b)
hash(rng::AnyXoshiro, h::UInt) = hash(words_of(rng), h + 0x49a62c2dda6fa9be)
show(io::IO, rng::Xoshiro) = print(io, Xoshiro, words_of(rng))

# One step: the output, and the next state.
@inline function xoshiro_step(s0::UInt64, s1::UInt64, s2::UInt64, s3::UInt64)
    a, b = s2 ⊻ s0, s3 ⊻ s1
    return (bitrotate(s0 + s3, 23) + s0, s0 ⊻ b, s1 ⊻ a, a ⊻ (s1 << 17), bitrotate(b, 45))
end

@inline function next_word(rng::AnyXoshiro)
    s = state_of(rng)
    output, s.s0, s.s1, s.s2, s.s3 = xoshiro_step(s.s0, s.s1, s.s2, s.s3)
    return output
end

# The high bits are the best ones.
from_word(::Type{T}, word::UInt64) where {T<:Base.BitInteger64} = (word >> (64 - 8 * sizeof(T))) % T
from_word(::Type{Bool}, word::UInt64) = isodd(word >> 56)
from_word(::Type{Float64}, word::UInt64) = Float64((word >> 11) % Int64) * 0x1p-53
from_word(::Type{Float32}, word::UInt64) = Float32((word >> 40) % Int32) * Float32(0x1p-24)
from_word(::Type{Float16}, word::UInt64) = Float16(Float32((word >> 53) % Int32) * Float32(0x1p-11))

@inline rand(rng::AnyXoshiro, ::SamplerType{T}) where {T<:Union{Base.BitInteger64,Bool}} = from_word(T, next_word(rng))
@inline rand(rng::AnyXoshiro, ::SamplerType{T}) where {T<:IEEEFloat} = from_word(T, next_word(rng))
rand(rng::AnyXoshiro, ::SamplerType{T}) where {T<:Union{Int128,UInt128}} =
    ((UInt128(next_word(rng)) << 64) | next_word(rng)) % T
@inline random_52_bits(rng::AnyXoshiro) = next_word(rng) >> 12

# Long arrays are filled by eight generators side by side, which vectorizes.
const LANES = 8
const LANE_MULTIPLIERS = (0x02011ce34bce797f, 0x5a94851fb48a6e05, 0x3688cf5d48899fa7, 0x867b4bb4c42e5661)

const Lanes = NTuple{LANES,UInt64}

@inline function xoshiro_step(s0::Lanes, s1::Lanes, s2::Lanes, s3::Lanes)
    steps = ntuple(k -> xoshiro_step(s0[k], s1[k], s2[k], s3[k]), Val(LANES))
    return ntuple(part -> (@inline; ntuple(k -> steps[k][part], Val(LANES))), Val(5))
end

# The bits of as many values of type `T` as fit in a word, made from a random word.
packed(::Type{<:BitInteger}, word::UInt64) = word
packed(::Type{Float64}, word::UInt64) = reinterpret(UInt64, from_word(Float64, word))
packed(::Type{Float32}, word::UInt64) = reinterpret(UInt32, from_word(Float32, word << 32)) |
                                        (UInt64(reinterpret(UInt32, from_word(Float32, word))) << 32)

@inline store_lanes!(::Type{T}, to::Ptr{UInt8}, words::Lanes) where {T} =
    ntuple(k -> unsafe_store!(Ptr{UInt64}(to), packed(T, words[k]), k), Val(LANES))

function fill_packed!(rng::AnyXoshiro, ::Type{T}, to::Ptr{UInt8}, size::Int) where {T}
    whole = size - size % sizeof(Lanes)
    if whole > 0
        s0, s1, s2, s3 = map(multiplier -> ntuple(_ -> multiplier * next_word(rng), Val(LANES)), LANE_MULTIPLIERS)
        for offset in 0:sizeof(Lanes):whole-1
            outputs, s0, s1, s2, s3 = xoshiro_step(s0, s1, s2, s3)
            store_lanes!(T, to + offset, outputs)
        end
    end
    for offset in whole:8:size-1
        bits = packed(T, next_word(rng))
        for i in 0:min(8, size - offset)-1
            unsafe_store!(to + offset + i, (bits >> 8i) % UInt8)
        end
    end
    return nothing
end

function rand!(rng::AnyXoshiro, a::Array{T}, ::SamplerType{T}) where {T<:Union{BitInteger,Float32,Float64}}
    GC.@preserve a fill_packed!(rng, T, Ptr{UInt8}(pointer(a)), sizeof(a))
    return a
end
