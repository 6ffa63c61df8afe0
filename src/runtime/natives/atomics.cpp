// Atomic loads and compare-and-exchange on raw memory. The library builds its other pointer atomics on them.
#include <cstdint>

#include "runtime/native.h"

namespace juliet {
namespace {

template <class Word>
bool compare_exchange(void* address, void* expected, const void* desired) {
    return __atomic_compare_exchange_n(static_cast<Word*>(address), static_cast<Word*>(expected),
                                       *static_cast<const Word*>(desired), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

template <class Word>
void load(const void* address, void* result) {
    *static_cast<Word*>(result) = __atomic_load_n(static_cast<const Word*>(address), __ATOMIC_SEQ_CST);
}

}  // namespace

// `size` is 1, 2, 4 or 8. On failure `*expected` becomes the value that was found.
JULIET_NATIVE(bool, juliet_compare_exchange, (void* address, void* expected, const void* desired, int64_t size)) {
    switch (size) {
        case 1: return compare_exchange<uint8_t>(address, expected, desired);
        case 2: return compare_exchange<uint16_t>(address, expected, desired);
        case 4: return compare_exchange<uint32_t>(address, expected, desired);
        default: return compare_exchange<uint64_t>(address, expected, desired);
    }
}

JULIET_NATIVE(void, juliet_atomic_load, (const void* address, void* result, int64_t size)) {
    switch (size) {
        case 1: return load<uint8_t>(address, result);
        case 2: return load<uint16_t>(address, result);
        case 4: return load<uint32_t>(address, result);
        default: return load<uint64_t>(address, result);
    }
}

}  // namespace juliet
