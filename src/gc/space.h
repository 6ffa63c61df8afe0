// Where objects lie: in blocks of cells of one size, or each in a buffer of its own.
//
// A cell holds an object if its mark is set, or if it lies below its block's `handed_out`. Any other cell is free, and
// what it seems to hold may dangle. Marks stay set from one collection to the next, so "marked" also means "old".
#pragma once

#include <array>
#include <atomic>
#include <bit>

#include "gc/heap.h"

namespace juliet::gc {

constexpr size_t kBlockSize = size_t{64} << 10;
constexpr size_t kMaxCell = size_t{8} << 10;
constexpr size_t kGranule = 16;  // no two cells start in the same one
constexpr size_t kMarkWords = kBlockSize / kGranule / 64;
constexpr size_t kCardSize = 512;

// Above the inline sizes, each doubling is divided into four classes.
constexpr size_t kFirstMediumClass = inline_size_class(kMaxInlineCell) + 1;
constexpr size_t size_class_of(size_t cell) {
    if (cell <= kMaxInlineCell) return inline_size_class(cell);
    const auto bits = static_cast<size_t>(std::bit_width(cell - 1));
    return kFirstMediumClass + 4 * (bits - std::bit_width(kMaxInlineCell)) + ((cell - 1) >> (bits - 3) & 3);
}
constexpr size_t cell_size_of(size_t size_class) {
    if (size_class < kFirstMediumClass) return (size_class + 2) * 8;
    const size_t step = size_class - kFirstMediumClass;
    return (kMaxInlineCell / 4 << step / 4) * (5 + step % 4);
}
constexpr size_t kUsedSizeClasses = size_class_of(kMaxCell) + 1;
static_assert(kUsedSizeClasses <= kSizeClassCount && cell_size_of(kUsedSizeClasses - 1) == kMaxCell);

// Holds a global that other threads may still use while the process exits.
template <class T>
union Immortal {
    constexpr Immortal() : value() {}
    ~Immortal() {}
    T* operator->() { return &value; }
    T value;
};

// The head of a block; its cells follow. Offsets count from the head.
struct alignas(64) Block {
    uint32_t cell_size;
    uint32_t reciprocal;  // 2^32 / cell_size, rounded up
    uint32_t cells_end;
    uint32_t handed_out;
    uint32_t marked_cells;  // parallel markers may lose counts, but never make it 0
    uint8_t size_class;
    bool is_zeroed;  // from `handed_out` on
    alignas(64) std::array<uint64_t, kMarkWords> marks;
    std::array<uint64_t, kMarkWords> earlier_marks;  // during a full collection

    static Block* of(const void* address) {
        return reinterpret_cast<Block*>(reinterpret_cast<uintptr_t>(address) & ~(kBlockSize - 1));
    }
    static size_t offset_of(const void* address) { return reinterpret_cast<uintptr_t>(address) % kBlockSize; }
    static size_t granule_of(const Object* object) { return (offset_of(object) - sizeof(uintptr_t)) / kGranule; }

    char* at(size_t offset) { return reinterpret_cast<char*>(this) + offset; }
    Value object_at(size_t cell) { return reinterpret_cast<Value>(at(cell + sizeof(uintptr_t))); }
    [[nodiscard]] size_t cell_containing(size_t offset) const {
        return sizeof(Block) + ((offset - sizeof(Block)) * reciprocal >> 32) * cell_size;
    }
    // Gives `cells_end` if there is none from `cell` to about `last`.
    [[nodiscard]] size_t next_marked_cell(size_t cell, size_t last = kBlockSize) const;
    [[nodiscard]] static bool has_bit(const std::array<uint64_t, kMarkWords>& bits, size_t granule) {
        return (bits[granule / 64] >> granule % 64 & 1) != 0;
    }
};

// The head of a large object. A byte for each card follows the object.
struct LargeObject {
    size_t payload;
    bool from_mimalloc;
    std::atomic<bool> is_marked;
    std::atomic<bool> has_dirty_cards;
    uintptr_t type_word;

    static LargeObject* of(const Object* object) { return bytes_at<LargeObject>(object) - 1; }
    Value object() { return reinterpret_cast<Value>(this + 1); }
    std::span<uint8_t> cards() { return {bytes_at<uint8_t>(object(), payload), payload / kCardSize + 1}; }
};

// For each 4 GiB of addresses that hold blocks, a byte for each block's place.
constexpr size_t kRegionCount = size_t{1} << 15;
extern uint8_t* block_map[kRegionCount];

inline bool lies_in_block(const void* address) {
    const auto bits = reinterpret_cast<uintptr_t>(address);
    const uint8_t* region = bits >> 32 < kRegionCount ? block_map[bits >> 32] : nullptr;
    return region != nullptr && region[static_cast<uint32_t>(bits) / kBlockSize] != 0;
}

inline bool is_marked(const Object* object) {
    if ((type_word(object) & kImageBit) != 0) return true;
    if (lies_in_block(object)) return Block::has_bit(Block::of(object)->marks, Block::granule_of(object));
    return LargeObject::of(object)->is_marked.load(std::memory_order_relaxed);
}

// ---- For threads that allocate. These give null when the system has no more memory.

Block* acquire_block(size_t size_class);
LargeObject* acquire_large_object(size_t payload, bool zeroed);

// ---- For the collector, while all threads are stopped

void prepare_space(bool full);  // a full collection starts without marks
// The object that `address` points at or into, or null. A minor collection may leave out old ones.
Value find_object(uintptr_t address, bool full);
void sweep_space(bool full);
void trim_space(size_t spare_bytes);  // gives back the free blocks beyond these
size_t mapped_bytes();

std::span<Block* const> occupied_blocks();
std::span<LargeObject* const> old_large_objects();

}  // namespace juliet::gc
