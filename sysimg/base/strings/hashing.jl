# Hashes of text. Strings use Austin Appleby's MurmurHash3 (x64, 128 bits, second half), which gives dictionaries with
# string keys the order of iteration that programs see in Julia 1.12.

const STRING_HASH_SEED = 0x71e729fd56419c81

murmur_low_lane(word::UInt64) = bitrotate(word * 0x87c37b91114253d5, 31) * 0x4cf5ad432745937f
murmur_high_lane(word::UInt64) = bitrotate(word * 0x4cf5ad432745937f, 33) * 0x87c37b91114253d5

function murmur_avalanche(h::UInt64)
    h = xor(h, h >> 33) * 0xff51afd7ed558ccd
    h = xor(h, h >> 33) * 0xc4ceb9fe1a85ec53
    return xor(h, h >> 33)
end

# The `count` bytes at `p`, at most eight, as a little-endian number. Overlapping loads avoid a loop.
@inline function load_partial_word(p::Ptr{UInt8}, count::Int)
    if count >= 4
        high = unsafe_load(Ptr{UInt32}(p + (count - 4))) % UInt64
        return (unsafe_load(Ptr{UInt32}(p)) % UInt64) | (high << ((8 * (count - 4)) & 63))
    end
    count <= 0 && return 0 % UInt64
    middle, last = count >> 1, count - 1
    return (unsafe_load(p) % UInt64) | ((unsafe_load(p + middle) % UInt64) << ((8 * middle) & 63)) |
           ((unsafe_load(p + last) % UInt64) << ((8 * last) & 63))
end

function murmur_hash(p::Ptr{UInt8}, count::Int, seed::UInt32)
    low = high = seed % UInt64
    remaining = count
    while remaining >= 16
        low = xor(low, murmur_low_lane(unsafe_load(Ptr{UInt64}(p))))
        low = (bitrotate(low, 27) + high) * 0x05 + 0x52dce729
        high = xor(high, murmur_high_lane(unsafe_load(Ptr{UInt64}(p + 8))))
        high = (bitrotate(high, 31) + low) * 0x05 + 0x38495ab5
        p += 16
        remaining -= 16
    end
    low = xor(xor(low, murmur_low_lane(load_partial_word(p, min(remaining, 8)))), count % UInt64)
    high = xor(xor(high, murmur_high_lane(load_partial_word(p + 8, remaining - 8))), count % UInt64)
    low += high
    high = murmur_avalanche(high + low)
    return murmur_avalanche(low) + high + high
end

function hash(s::DenseString, h::UInt)
    h += STRING_HASH_SEED
    return GC.@preserve s murmur_hash(pointer(s), ncodeunits(s), h % UInt32) + h
end
hash(s::AbstractString, h::UInt) = hash(String(s), h)

hash(c::Char, h::UInt) = hash_64_64(xor(((char_bits(c) + 0xd4d64234) % UInt64) << 32, h))
hash(c::AbstractChar, h::UInt) = hash(Char(c), h)
