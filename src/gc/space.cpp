// The lists of blocks and large objects. Sweeping a block only files it under one of them: its free cells are found
// when a thread allocates from it.
#include "gc/space.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "gc/system_memory.h"
#include "support/hash.h"

namespace juliet::gc {

uint8_t* block_map[kRegionCount];

namespace {

constexpr size_t kChunkSize = 2 * kHugePageSize;
// Shorter rows of free blocks keep their addresses, so that the system's table of mappings stays small.
constexpr size_t kSmallestUnmapping = size_t{1} << 20;

struct Space {
    std::mutex mutex;
    // Every block is in one of these three. The last of `emptied` is the likeliest to be in the cache.
    std::vector<Block*> occupied;
    std::vector<Block*> emptied;
    std::vector<Block*> untouched;
    // Parts of `occupied`.
    std::array<std::vector<Block*>, kUsedSizeClasses> with_room;
    std::vector<Block*> allocated_from;  // since the last collection
    size_t first_new = 0;                // where the blocks begin that were empty after the last collection

    std::vector<LargeObject*> old_large;
    std::vector<LargeObject*> young_large;  // during a full collection, all
    std::atomic<size_t> mapped = 0;
    size_t freed_large_bytes = 0;
};

constinit Immortal<Space> space;

bool set_in_block_map(const char* block, uint8_t present) {
    const auto bits = reinterpret_cast<uintptr_t>(block);
    uint8_t*& region = block_map[bits >> 32];
    if (region == nullptr) region = static_cast<uint8_t*>(std::calloc((size_t{1} << 32) / kBlockSize, 1));
    if (region != nullptr) region[static_cast<uint32_t>(bits) / kBlockSize] = present;
    return region != nullptr;
}

bool map_chunk() {
    char* chunk = map_range(kChunkSize, !space->occupied.empty());
    if (chunk == nullptr) return false;
    for (size_t end = kChunkSize; end > 0; end -= kBlockSize) {
        char* block = chunk + end - kBlockSize;
        if (!set_in_block_map(block, 1)) {
            unmap_range(chunk, end);
            break;
        }
        space->untouched.push_back(reinterpret_cast<Block*>(block));
        space->mapped += kBlockSize;
    }
    return !space->untouched.empty();
}

Block* pop(std::vector<Block*>& blocks) {
    Block* block = blocks.back();
    blocks.pop_back();
    return block;
}

Block* take_empty_block(size_t size_class) {
    const bool is_zeroed = space->emptied.empty();
    if (is_zeroed && space->untouched.empty() && !map_chunk()) return nullptr;
    Block* block = pop(is_zeroed ? space->untouched : space->emptied);
    const size_t cell = cell_size_of(size_class);
    block->cell_size = static_cast<uint32_t>(cell);
    block->reciprocal = static_cast<uint32_t>((uint64_t{1} << 32) / cell + 1);
    block->cells_end = static_cast<uint32_t>(sizeof(Block) + (kBlockSize - sizeof(Block)) / cell * cell);
    block->handed_out = sizeof(Block);
    block->size_class = static_cast<uint8_t>(size_class);
    block->is_zeroed = is_zeroed;
    space->occupied.push_back(block);
    return block;
}

// A block that is nearly full would give many short runs for little memory.
void file_surviving_block(Block* block) {
    block->handed_out = sizeof(Block);
    block->is_zeroed = false;
    const size_t used = size_t{block->marked_cells} * block->cell_size;
    if (used > 0 && used <= kBlockSize * 3 / 4) space->with_room[block->size_class].push_back(block);
}

size_t buffer_size(size_t payload) { return sizeof(LargeObject) + payload + payload / kCardSize + 1; }

void release_row(char* start, size_t bytes) {
    const bool unmaps = bytes >= kSmallestUnmapping;
    for (char* block = start; block < start + bytes; block += kBlockSize) {
        if (unmaps) {
            set_in_block_map(block, 0);
        } else {
            space->untouched.push_back(reinterpret_cast<Block*>(block));
        }
    }
    if (unmaps) {
        unmap_range(start, bytes);
        space->mapped -= bytes;
    } else {
        discard_range(start, bytes);
    }
}

}  // namespace

size_t Block::next_marked_cell(size_t cell, size_t last) const {
    if (marked_cells == 0 || cell >= cells_end) return cells_end;
    size_t word = cell / kGranule / 64;
    uint64_t bits = marks[word] & ~uint64_t{0} << cell / kGranule % 64;
    const size_t last_word = std::min(last / kGranule / 64, kMarkWords - 1);
    while (bits == 0) {
        if (++word > last_word) return cells_end;
        bits = marks[word];
    }
    return cell_containing((word * 64 + static_cast<size_t>(std::countr_zero(bits))) * kGranule + kGranule / 2);
}

Block* acquire_block(size_t size_class) {
    const std::lock_guard guard(space->mutex);
    std::vector<Block*>& with_room = space->with_room[size_class];
    Block* block = with_room.empty() ? take_empty_block(size_class) : pop(with_room);
    if (block != nullptr) space->allocated_from.push_back(block);
    return block;
}

LargeObject* acquire_large_object(size_t payload, bool zeroed) {
    payload = align_up(payload, sizeof(Value));
    const Buffer buffer = allocate_buffer(buffer_size(payload), zeroed);
    if (buffer.memory == nullptr) return nullptr;
    auto* large = new (buffer.memory) LargeObject{payload, buffer.from_mimalloc, false, false, 0};
    space->mapped += buffer_size(payload);
    const std::lock_guard guard(space->mutex);
    space->young_large.push_back(large);
    return large;
}

void prepare_space(bool full) {
    if (full) {
        for (Block* block : space->occupied) {
            block->earlier_marks = block->marks;
            block->marks = {};
            block->marked_cells = 0;
        }
        for (LargeObject* large : space->old_large) {
            large->is_marked.store(false, std::memory_order_relaxed);
            space->young_large.push_back(large);
        }
        space->old_large.clear();
    }
    std::ranges::sort(space->young_large);
}

Value find_object(uintptr_t address, bool full) {
    const auto* pointer = reinterpret_cast<const char*>(address);
    if (lies_in_block(pointer)) {
        Block* block = Block::of(pointer);
        const size_t offset = Block::offset_of(pointer);
        if (offset < sizeof(Block) || offset >= block->cells_end) return nullptr;
        const size_t cell = block->cell_containing(offset);
        const bool is_object =
            cell < block->handed_out || (full && Block::has_bit(block->earlier_marks, cell / kGranule));
        return is_object ? block->object_at(cell) : nullptr;
    }
    const std::vector<LargeObject*>& sorted = space->young_large;
    if (sorted.empty() || address < reinterpret_cast<uintptr_t>(sorted.front())) return nullptr;
    LargeObject* large = *(std::ranges::upper_bound(sorted, reinterpret_cast<LargeObject*>(address)) - 1);
    return address <= reinterpret_cast<uintptr_t>(large->object()) + large->payload ? large->object() : nullptr;
}

void sweep_space(bool full) {
    if (full) {
        for (std::vector<Block*>& blocks : space->with_room) blocks.clear();
    }
    for (Block* block : full ? space->occupied : space->allocated_from) file_surviving_block(block);
    space->allocated_from.clear();

    size_t kept = full ? 0 : space->first_new;
    for (Block* block : std::span(space->occupied).subspan(kept)) {
        if (block->marked_cells > 0) {
            space->occupied[kept++] = block;
        } else {
            block->cells_end = 0;  // nothing points into it
            space->emptied.push_back(block);
        }
    }
    space->occupied.resize(kept);
    space->first_new = kept;

    for (LargeObject* large : space->young_large) {
        if (large->is_marked.load(std::memory_order_relaxed)) {
            space->old_large.push_back(large);
            continue;
        }
        space->mapped -= buffer_size(large->payload);
        space->freed_large_bytes += large->payload;
        free_buffer({large, large->from_mimalloc});
    }
    space->young_large.clear();
}

void trim_space(size_t spare_bytes) {
    if (std::exchange(space->freed_large_bytes, 0) > 4 * spare_bytes) release_unused_buffers();
    std::vector<Block*>& emptied = space->emptied;
    const size_t spare = spare_bytes / kBlockSize;
    if (emptied.size() <= spare) return;
    std::ranges::sort(emptied);
    for (size_t first = spare, end = spare; first < emptied.size(); first = end) {
        for (++end; end < emptied.size() && emptied[end]->at(0) == emptied[end - 1]->at(kBlockSize);) ++end;
        release_row(emptied[first]->at(0), (end - first) * kBlockSize);
    }
    emptied.resize(spare);
}

size_t mapped_bytes() { return space->mapped.load(std::memory_order_relaxed); }
std::span<Block* const> occupied_blocks() { return space->occupied; }
std::span<LargeObject* const> old_large_objects() { return space->old_large; }

}  // namespace juliet::gc
