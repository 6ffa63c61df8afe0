// Atomic loads and compare-and-exchange on raw memory. The library builds its other pointer atomics on them.
#include <bit>
#include <cstdint>

#include "runtime/atomic_word.h"
#include "runtime/native.h"
#include "runtime/types.h"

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

template <class Operation>
uint64_t with_word(void* address, size_t size, Operation operation) {
    switch (size) {
        case 1: return operation(static_cast<uint8_t*>(address));
        case 2: return operation(static_cast<uint16_t*>(address));
        case 4: return operation(static_cast<uint32_t*>(address));
        default: return operation(static_cast<uint64_t*>(address));
    }
}

}  // namespace

bool is_atomic_word(DataType* type, size_t index) {
    const String* flags = type->name->field_flags;
    if (flags == nullptr || index >= flags->view().size() || (flags->data()[index] & kAtomicField) == 0) return false;
    const FieldLayout& field = type->layout->fields()[index];
    if (field.kind != FieldKind::Inline) return field.kind == FieldKind::Reference;
    return static_cast<DataType*>(field_types(type)->at(index))->name->is_primitive && field.size <= sizeof(uint64_t) &&
           std::has_single_bit(field.size);
}

JULIET_NATIVE(uint64_t, juliet_exchange_word, (void* address, uint64_t desired, size_t size)) {
    return with_word(address, size, [&]<class Word>(Word* word) {
        return __atomic_exchange_n(word, static_cast<Word>(desired), __ATOMIC_SEQ_CST);
    });
}

JULIET_NATIVE(uint64_t, juliet_replace_word, (void* address, uint64_t expected, uint64_t desired, size_t size)) {
    return with_word(address, size, [&]<class Word>(Word* word) {
        auto found = static_cast<Word>(expected);
        const auto replacement = static_cast<Word>(desired);
        compare_exchange<Word>(word, &found, &replacement);
        return found;
    });
}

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
