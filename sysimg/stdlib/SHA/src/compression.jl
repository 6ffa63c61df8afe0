# The functions that mix one block of the message into the state.

const PRIMES = filter(n -> all(d -> n % d != 0, 2:isqrt(n)), 2:409)

# The first 64 fraction bits of the square or cube roots of some of the primes.
root_fractions(degree::Int, indices) =
    UInt64[floor(BigInt, ldexp(big(p)^(big(1) / degree), 64)) % UInt64 for p in PRIMES[indices]]

const ROUND_CONSTANTS = root_fractions(3, 1:80)

block_word(c::Context{name,W}, i::Int) where {name,W} = GC.@preserve c unsafe_load(Ptr{W}(pointer(c.block)), i)

add_to_state!(c::Context, words::Tuple) = foreach(i -> c.state[i] += words[i], eachindex(words))

compress!(c::Context) = is_sponge(c) ? absorb_block!(c) : sha2_block!(c)

function compress!(context::Context{:SHA1})
    w = Vector{UInt32}(undef, 80)
    a, b, c, d, e = context.state
    @inbounds for t in 1:80
        w[t] = t <= 16 ? ntoh(block_word(context, t)) : bitrotate(w[t-3] ⊻ w[t-8] ⊻ w[t-14] ⊻ w[t-16], 1)
        mixed = t <= 20 ? ((b & c) | (~b & d)) + 0x5a827999 : t <= 40 ? (b ⊻ c ⊻ d) + 0x6ed9eba1 :
                t <= 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc : (b ⊻ c ⊻ d) + 0xca62c1d6
        a, b, c, d, e = bitrotate(a, 5) + mixed + e + w[t], a, bitrotate(b, 30), c, d
    end
    return add_to_state!(context, (a, b, c, d, e))
end

# The rotations of the functions σ₀, σ₁, Σ₀ and Σ₁. For the first two the last is a shift.
rotations(::Type{UInt32}) = ((7, 18, 3), (17, 19, 10), (2, 13, 22), (6, 11, 25))
rotations(::Type{UInt64}) = ((1, 8, 7), (19, 61, 6), (28, 34, 39), (14, 18, 41))
@inline small_sigma(x, (i, j, k)) = bitrotate(x, -i) ⊻ bitrotate(x, -j) ⊻ (x >> k)
@inline big_sigma(x, (i, j, k)) = bitrotate(x, -i) ⊻ bitrotate(x, -j) ⊻ bitrotate(x, -k)

function sha2_block!(context::Context{name,W}) where {name,W}
    r = rotations(W)
    w = Vector{W}(undef, W === UInt32 ? 64 : 80)
    a, b, c, d, e, f, g, h = context.state
    @inbounds for t in 1:length(w)
        w[t] = t <= 16 ? ntoh(block_word(context, t)) :
            w[t-16] + small_sigma(w[t-15], r[1]) + w[t-7] + small_sigma(w[t-2], r[2])
        mixed = h + big_sigma(e, r[4]) + ((e & f) ⊻ (~e & g)) + (ROUND_CONSTANTS[t] >> (64 - 8 * sizeof(W))) % W + w[t]
        a, b, c, d, e, f, g, h = mixed + big_sigma(a, r[3]) + ((a & b) ⊻ (a & c) ⊻ (b & c)), a, b, c, d + mixed, e, f, g
    end
    return add_to_state!(context, (a, b, c, d, e, f, g, h))
end

function absorb_block!(c::Context)
    for i in 1:length(c.block)÷8
        c.state[i] ⊻= block_word(c, i)
    end
    return keccak!(c.state)
end

# Keccak-f[1600]. The lane at `(x, y)` is `lanes[x + 5y + 1]`.
function keccak!(lanes::Vector{<:Unsigned})
    register = 0x01  # the shift register that gives the round constants
    @inbounds for _ in 1:24
        parity = ntuple(x -> lanes[x] ⊻ lanes[x+5] ⊻ lanes[x+10] ⊻ lanes[x+15] ⊻ lanes[x+20], Val(5))
        for x in 1:5, row in 0:5:20
            lanes[row+x] ⊻= parity[mod1(x - 1, 5)] ⊻ bitrotate(parity[mod1(x + 1, 5)], 1)
        end
        x, y, carried = 1, 0, lanes[2]
        for t in 1:24
            x, y = y, (2x + 3y) % 5
            carried, lanes[x+5y+1] = lanes[x+5y+1], bitrotate(carried, t * (t + 1) ÷ 2)
        end
        for row in 0:5:20
            old = ntuple(i -> lanes[row+i], Val(5))
            for i in 1:5
                lanes[row+i] = old[i] ⊻ (~old[mod1(i + 1, 5)] & old[mod1(i + 2, 5)])
            end
        end
        for j in 0:6
            lanes[1] ⊻= UInt64(register & 0x01) << ((1 << j) - 1)
            register = (register << 1) ⊻ (0x71 * (register >> 7))
        end
    end
    return nothing
end
