// The hash of a symbol. It is Julia's, so that a `Dict` or `Set` of symbols iterates in the order that programs see
// there.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace juliet {

// The second half of Austin Appleby's MurmurHash3 (x64, 128 bits).
inline uint64_t murmur_hash(std::string_view bytes, uint32_t seed) {
    constexpr uint64_t kFirst = 0x87c37b91114253d5;
    constexpr uint64_t kSecond = 0x4cf5ad432745937f;
    const auto avalanche = [](uint64_t h) {
        h = (h ^ (h >> 33)) * 0xff51afd7ed558ccd;
        h = (h ^ (h >> 33)) * 0xc4ceb9fe1a85ec53;
        return h ^ (h >> 33);
    };
    uint64_t low = seed;
    uint64_t high = seed;
    for (size_t done = 0; done < bytes.size(); done += 16) {
        const size_t count = std::min<size_t>(16, bytes.size() - done);
        uint64_t block[2] = {};
        std::memcpy(block, bytes.data() + done, count);
        low ^= std::rotl(block[0] * kFirst, 31) * kSecond;
        if (count == 16) low = (std::rotl(low, 27) + high) * 5 + 0x52dce729;
        high ^= std::rotl(block[1] * kSecond, 33) * kFirst;
        if (count == 16) high = (std::rotl(high, 31) + low) * 5 + 0x38495ab5;
    }
    high ^= bytes.size();
    low = (low ^ bytes.size()) + high;
    return avalanche(low) + 2 * avalanche(high + low);
}

inline uint64_t symbol_hash(std::string_view text) {
    uint64_t n = -(murmur_hash(text, 0xcafe8881) ^ 0xaaaaaaaaaaaaaaaa);
    // Thomas Wang's 64-bit mix.
    n = ~n + (n << 21);
    n = (n ^ (n >> 24)) * 265;
    n = (n ^ (n >> 14)) * 21;
    n ^= n >> 28;
    return n + (n << 31);
}

}  // namespace juliet
