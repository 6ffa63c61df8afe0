// What the collector knows of an object.
//
// An object is a type word followed by its fields, and a reference points at the fields. The type word holds the
// address of the object's type, whose first field is its `Layout`, and the collector's flags in the low three bits.
// Objects are aligned to 8 bytes and never move.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace juliet {

struct Object {};
using Value = Object*;  // null only for an undefined field, element or variable

constexpr uintptr_t kWatchedBit = 1;  // storing a young object into this one must call `gc::remember`
constexpr uintptr_t kOldBit = 2;      // has survived a collection, or lies in the image
constexpr uintptr_t kImageBit = 4;    // lies in the image, so storing any heap object into it must be remembered
constexpr uintptr_t kFlagBits = 7;

inline uintptr_t& type_word(const Object* object) {
    return const_cast<uintptr_t*>(reinterpret_cast<const uintptr_t*>(object))[-1];
}

// Another thread's barrier may clear `kWatchedBit` at any time.
inline uintptr_t shared_type_word(const Object* object) {
    return __atomic_load_n(&type_word(object), __ATOMIC_RELAXED);
}

template <class T = char>
T* bytes_at(const Object* object, size_t offset = 0) {
    return reinterpret_cast<T*>(const_cast<char*>(reinterpret_cast<const char*>(object)) + offset);
}

enum class LayoutKind : uint8_t {
    Fields,      // `size` bytes with references at `pointer_offsets`
    Bytes,       // `size` bytes, then as many more as the first word says, then a NUL; no references
    References,  // a count, then that many references
    Memory,      // a `Memory`; `size`, `alignment` and `pointer_offsets` describe one element
    Weak,        // one reference, which does not keep its target alive
    Task,        // like `Fields`; the first word points to native state that holds further roots
};

enum class FieldKind : uint8_t {
    Reference,  // a pointer to a boxed value, or null
    Inline,     // the fields of an immutable value; undefined if it has references and the first is null
    Union,      // the bits of one member of an isbits union; the last of `size` bytes says which, from 0
};

struct FieldLayout {
    uint32_t offset;
    uint32_t size;
    FieldKind kind;
    uint8_t unused[3];
};

// Followed by `field_count` field layouts and `pointer_count` byte offsets. It is itself an object of kind `Bytes`.
struct Layout : Object {
    int64_t trailing_bytes;
    uint32_t size;
    uint32_t field_count;
    uint32_t pointer_count;  // includes the references inside inline fields
    uint16_t alignment;
    LayoutKind kind;
    FieldKind element_kind;  // of a `Memory`. Its selector bytes follow all elements, and `size` leaves them out.
    bool has_padding;        // some bytes do not belong to the value, so `memcmp` cannot compare it
    uint8_t unused[7];

    [[nodiscard]] std::span<FieldLayout> fields() const {
        return {bytes_at<FieldLayout>(this, sizeof(Layout)), field_count};
    }
    [[nodiscard]] std::span<uint32_t> pointer_offsets() const {
        return {bytes_at<uint32_t>(this, sizeof(Layout) + field_count * sizeof(FieldLayout)), pointer_count};
    }
};

// `data` points into this object, behind these fields, unless the elements belong to `owner` or to foreign code.
// Only a memory that holds its own elements may hold references.
struct Memory : Object {
    int64_t length;
    char* data;
    Value owner;  // not visible to Julia
};

inline Layout* layout_of(const Object* object) {
    return *reinterpret_cast<Layout**>(shared_type_word(object) & ~kFlagBits);
}

}  // namespace juliet
