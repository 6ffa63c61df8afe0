# Turning seeds into generator state, and entropy from the system.

"`RandomDevice()` draws from the operating system's entropy. It cannot be seeded."
struct RandomDevice <: AbstractRNG end

function rand(::RandomDevice, ::SamplerType{T}) where {T<:BitInteger}
    value = Ref{T}()
    Base.systemerror("getentropy", ccall(:getentropy, Cint, (Ref{T}, Csize_t), value, sizeof(T)) != 0)
    return value[]
end
rand(device::RandomDevice, ::SamplerType{Bool}) = isodd(rand(device, UInt8))

"`seed!([rng,] [seed])` restarts a generator from an integer, a string or a vector of words, or else from entropy."
seed!(device::RandomDevice, ::Nothing = nothing) = device
seed!(rng::AbstractRNG, ::Nothing = nothing) = seed!(rng, rand(RandomDevice(), UInt128))
seed!(seed = nothing) = seed!(default_rng(), seed)

# The bytes of a seed. Their last byte keeps apart seeds of different kinds.
function seed_bytes(seed::Integer)
    bytes, remaining = UInt8[], seed < 0 ? ~seed : seed
    while true
        append!(bytes, ntuple(i -> (remaining >> (8i - 8)) % UInt8, 4))
        iszero(remaining >>= 32) && return seed < 0 ? push!(bytes, 0x01) : bytes
    end
end
seed_bytes(seed::AbstractVector{<:Union{UInt32,UInt64}}) = append!(UInt8[], reinterpret(UInt8, collect(seed)), (0x10,))

function seed_bytes(seed::AbstractString)
    padding = 4 - ncodeunits(String(seed)) % 4
    return append!(UInt8[], codeunits(String(seed)), fill(padding % UInt8, padding), (0x05,))
end

hash_seed(seed) = sha256(seed_bytes(seed))

# SHA-256 (FIPS 180-4). Its constants are the first 32 fraction bits of roots of the first primes.
const PRIMES = filter(n -> all(d -> n % d != 0, 2:isqrt(n)), 2:311)
fraction_bits(x::Float64) = trunc(UInt32, (x - floor(x)) * 2.0^32)
const SHA_START = ntuple(i -> fraction_bits(sqrt(PRIMES[i])), 8)
const SHA_ROUNDS = [fraction_bits(cbrt(p)) for p in PRIMES]

rotated(x::UInt32, a::Int, b::Int) = bitrotate(x, -a) ⊻ bitrotate(x, -b)

function sha256_block(state::NTuple{8,UInt32}, w::Vector{UInt32})
    for t in 17:64
        push!(w, w[t-16] + (rotated(w[t-15], 7, 18) ⊻ (w[t-15] >> 3)) + w[t-7] +
              (rotated(w[t-2], 17, 19) ⊻ (w[t-2] >> 10)))
    end
    a, b, c, d, e, f, g, h = state
    for t in 1:64
        mixed = h + (rotated(e, 6, 11) ⊻ bitrotate(e, -25)) + ((e & f) ⊻ (~e & g)) + SHA_ROUNDS[t] + w[t]
        majority = (rotated(a, 2, 13) ⊻ bitrotate(a, -22)) + ((a & b) ⊻ (a & c) ⊻ (b & c))
        a, b, c, d, e, f, g, h = mixed + majority, a, b, c, d + mixed, e, f, g
    end
    return map(+, state, (a, b, c, d, e, f, g, h))
end

# The digest as eight words whose bytes, in memory order, are those of the digest.
function sha256(message::Vector{UInt8})
    padded = append!(UInt8[], message, (0x80,), zeros(UInt8, mod(55 - length(message), 64)))
    append!(padded, (((8 * length(message)) >> shift) % UInt8 for shift in 56:-8:0))
    state = SHA_START
    for start in 0:64:length(padded)-1
        words = UInt32[foldl((word, k) -> (word << 8) | padded[start+4i+k], 1:4; init = UInt32(0)) for i in 0:15]
        state = sha256_block(state, words)
    end
    return map(bswap, state)
end
