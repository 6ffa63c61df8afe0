// Memory outside the heap that is scanned conservatively: the storage of C++ containers that hold values.
//
// Small requests are served from slabs of pieces of one size, through lists that each thread keeps for itself. Any
// thread may free any piece. The collector walks the slabs and scans the pieces that are in use.
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>

#include "gc/roots.h"
#include "gc/space.h"

namespace juliet::gc {
namespace {

constexpr size_t kSmallestPiece = 64;
constexpr size_t kPieceSizeCount = 6;
constexpr size_t kLargestPiece = kSmallestPiece << (kPieceSizeCount - 1);
constexpr size_t kSlabSize = 4096;
constexpr size_t kMaxCachedPieces = 512;

// What the caller gets follows this.
struct alignas(16) Piece {
    size_t bytes;  // 0 while it is free
    union {
        Piece* next_free;
        size_t index;  // of a piece too large for a slab, among the others
    };
};

struct Slab {
    char* start;
    size_t piece_size;
};

struct FreeList {
    Piece* first = nullptr;
    size_t count = 0;

    void push(Piece* piece) {
        piece->next_free = first;
        first = piece;
        ++count;
    }
};

struct Registry {
    std::mutex mutex;
    std::vector<Slab> slabs;
    std::vector<Piece*> large;
    std::array<std::vector<FreeList>, kPieceSizeCount> spare;
};

constinit Immortal<Registry> registry;
constinit thread_local std::array<FreeList, kPieceSizeCount> cache;

bool is_small(size_t bytes) { return bytes <= kLargestPiece - sizeof(Piece); }
size_t size_index(size_t bytes) { return std::bit_width((bytes + sizeof(Piece) - 1) / kSmallestPiece); }

void* allocate_zeroed(size_t bytes) {
    for (;;) {
        if (void* memory = std::calloc(bytes, 1)) return memory;
        const std::new_handler make_room = std::get_new_handler();
        if (make_room == nullptr) throw std::bad_alloc();
        make_room();
    }
}

__attribute__((noinline)) void refill(size_t index) {
    std::unique_lock guard(registry->mutex);
    if (std::vector<FreeList>& spare = registry->spare[index]; !spare.empty()) {
        cache[index] = spare.back();
        spare.pop_back();
        return;
    }
    guard.unlock();  // throwing for lack of memory may need scanned memory
    const Slab slab{static_cast<char*>(allocate_zeroed(kSlabSize)), kSmallestPiece << index};
    guard.lock();
    registry->slabs.push_back(slab);
    for (size_t offset = 0; offset < kSlabSize; offset += slab.piece_size) {
        cache[index].push(reinterpret_cast<Piece*>(slab.start + offset));
    }
}

__attribute__((noinline)) void give_away(size_t index) {
    const std::lock_guard guard(registry->mutex);
    registry->spare[index].push_back(cache[index]);
    cache[index] = {};
}

void add_piece(Marker& marker, const Piece* piece) {
    marker.add_conservatively(piece + 1, reinterpret_cast<const char*>(piece + 1) + piece->bytes);
}

}  // namespace

// The memory is cleared, so that what its last user left in it keeps nothing alive.
void* allocate_scanned(size_t bytes) {
    bytes = std::max(sizeof(Value), (bytes + sizeof(Value) - 1) & ~(sizeof(Value) - 1));
    if (!is_small(bytes)) {
        auto* piece = static_cast<Piece*>(allocate_zeroed(sizeof(Piece) + bytes));
        const std::lock_guard guard(registry->mutex);
        piece->bytes = bytes;
        piece->index = registry->large.size();
        registry->large.push_back(piece);
        return piece + 1;
    }
    const size_t index = size_index(bytes);
    FreeList& list = cache[index];
    if (list.first == nullptr) refill(index);
    Piece* piece = list.first;
    list = {piece->next_free, list.count - 1};
    piece->bytes = bytes;
    return std::memset(piece + 1, 0, bytes);
}

void free_scanned(void* memory) {
    if (memory == nullptr) return;
    Piece* piece = static_cast<Piece*>(memory) - 1;
    if (!is_small(piece->bytes)) {
        const std::lock_guard guard(registry->mutex);
        registry->large.back()->index = piece->index;
        registry->large[piece->index] = registry->large.back();
        registry->large.pop_back();
        std::free(piece);
        return;
    }
    const size_t index = size_index(piece->bytes);
    piece->bytes = 0;
    if (cache[index].count == kMaxCachedPieces) give_away(index);
    cache[index].push(piece);
}

void return_scanned_cache() {
    for (size_t index = 0; index < kPieceSizeCount; ++index) {
        if (cache[index].count > 0) give_away(index);
    }
}

void add_scanned_memory(Marker& marker) {
    const std::lock_guard guard(registry->mutex);
    for (const Slab& slab : registry->slabs) {
        for (size_t offset = 0; offset < kSlabSize; offset += slab.piece_size) {
            const auto* piece = reinterpret_cast<const Piece*>(slab.start + offset);
            if (piece->bytes != 0) add_piece(marker, piece);
        }
    }
    for (const Piece* piece : registry->large) add_piece(marker, piece);
}

}  // namespace juliet::gc
