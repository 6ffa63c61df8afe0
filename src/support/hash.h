// Hash functions whose results depend on content alone, so that they hold across processes and images.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace juliet {

constexpr uint64_t hash_mix(uint64_t a, uint64_t b) {
    const unsigned __int128 product =
        static_cast<unsigned __int128>(a ^ 0x9e3779b97f4a7c15ULL) * (b ^ 0xd1b54a32d192ed03ULL);
    return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) + a;
}

inline uint64_t hash_bytes(std::string_view bytes) {
    uint64_t hash = bytes.size();
    for (size_t i = 0; i < bytes.size(); i += 8) {
        uint64_t word = 0;
        std::memcpy(&word, bytes.data() + i, bytes.size() - i < 8 ? bytes.size() - i : 8);
        hash = hash_mix(hash, word);
    }
    return hash;
}

constexpr size_t align_up(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

}  // namespace juliet
