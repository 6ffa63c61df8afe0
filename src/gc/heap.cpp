// Allocation: bumping through a thread's runs of free cells, and finding the next run.
#include "gc/heap.h"

#include <algorithm>
#include <cstring>

#include "gc/observer.h"
#include "gc/pacing.h"
#include "gc/threads.h"
#include "support/errno_scope.h"
#include "support/hash.h"

namespace juliet::gc {
namespace {

// A run is cleared just before it is used, and is short enough to stay in the nearest cache meanwhile.
constexpr size_t kLongestRun = size_t{8} << 10;
constexpr size_t kBytesPerCharge = size_t{32} << 10;
static_assert(kLongestRun >= kMaxCell);

// Only the owner writes these counters, so they need no atomic addition.
void count(ThreadState& thread, int64_t bytes, int64_t cells) {
    constexpr auto kRelaxed = std::memory_order_relaxed;
    thread.bytes_handed_out.store(thread.bytes_handed_out.load(kRelaxed) + static_cast<uint64_t>(bytes), kRelaxed);
    thread.cells_handed_out.store(thread.cells_handed_out.load(kRelaxed) + static_cast<uint64_t>(cells), kRelaxed);
}

template <class Acquire>
auto acquire_or_collect(Acquire acquire) {
    auto* memory = acquire();
    if (memory == nullptr && collect_for_room()) memory = acquire();
    if (memory == nullptr) fail_out_of_memory();
    return memory;
}

// Runs of the inline sizes are cleared here. Larger cells are cleared one by one, if their user needs it.
bool take_run(ThreadState& thread, Block& block, size_t max_cells) {
    size_t first = block.handed_out;
    while (first < block.cells_end && Block::has_bit(block.marks, first / kGranule)) first += block.cell_size;
    block.handed_out = static_cast<uint32_t>(first);
    if (first >= block.cells_end) return false;
    const size_t bytes = std::min(block.next_marked_cell(first, first + kLongestRun) - first, kLongestRun);
    const size_t cells = std::min(bytes * block.reciprocal >> 32, max_cells);
    const size_t length = cells * block.cell_size;
    block.handed_out = static_cast<uint32_t>(first + length);
    if (!block.is_zeroed && block.cell_size <= kMaxInlineCell) std::memset(block.at(first), 0, length);
    thread.mutator.runs[block.size_class] = {block.at(first), block.at(first + length)};
    thread.bytes_not_yet_charged += length;
    count(thread, static_cast<int64_t>(length), static_cast<int64_t>(cells));
    return true;
}

__attribute__((noinline)) void refill(ThreadState& thread, size_t size_class) {
    const ErrnoScope errno_scope;
    if (allocation_observer != nullptr) allocation_observer(cell_size_of(size_class));
    const size_t max_cells = allocation_observer != nullptr ? 1 : stress_run_limit();
    if (stress_run_limit() != SIZE_MAX) charge_stress(max_cells);
    if (thread.bytes_not_yet_charged >= kBytesPerCharge) {
        const size_t bytes = thread.bytes_not_yet_charged;
        thread.bytes_not_yet_charged = 0;
        charge_allocation(bytes);
    }
    while (thread.blocks[size_class] == nullptr || !take_run(thread, *thread.blocks[size_class], max_cells)) {
        thread.blocks[size_class] = acquire_or_collect([&] { return acquire_block(size_class); });
    }
}

Value take_cell(size_t size_class, size_t cell, const Object* type) {
    ThreadState& thread = *this_thread;
    FreeRun& run = thread.mutator.runs[size_class];
    if (run.cursor >= run.end) [[unlikely]]
        refill(thread, size_class);
    auto* object = reinterpret_cast<Value>(run.cursor + sizeof(uintptr_t));
    run.cursor += cell;
    type_word(object) = reinterpret_cast<uintptr_t>(type);
    return object;
}

__attribute__((noinline)) Value allocate_beyond_inline(size_t payload, const Object* type, bool zeroed) {
    const ErrnoScope errno_scope;
    if (payload <= kMaxCell - sizeof(uintptr_t)) {
        const size_t size_class = size_class_of(cell_size(payload));
        Value object = take_cell(size_class, cell_size_of(size_class), type);
        if (zeroed) std::memset(bytes_at(object), 0, payload);
        return object;
    }
    if (payload >= size_t{1} << 47) fail_out_of_memory();
    if (stress_run_limit() != SIZE_MAX) charge_stress(1);
    if (allocation_observer != nullptr) allocation_observer(payload + sizeof(uintptr_t));
    charge_allocation(payload);
    LargeObject* large = acquire_or_collect([&] { return acquire_large_object(payload, zeroed); });
    large->type_word = reinterpret_cast<uintptr_t>(type);
    count(*this_thread, static_cast<int64_t>(payload + sizeof(uintptr_t)), 1);
    return large->object();
}

Value allocate_object(size_t payload, const Object* type, bool zeroed) {
    if (payload > kMaxInlineCell - sizeof(uintptr_t)) return allocate_beyond_inline(payload, type, zeroed);
    const size_t cell = cell_size(payload);
    return take_cell(inline_size_class(cell), cell, type);
}

}  // namespace

Value allocate(size_t payload, const Object* type) { return allocate_object(payload, type, true); }
Value allocate_uninitialized(size_t payload, const Object* type) { return allocate_object(payload, type, false); }

uint64_t identity_hash(const Object* object) { return hash_mix(reinterpret_cast<uintptr_t>(object), 0); }

void take_back_runs() {
    for (ThreadState* thread = first_thread(); thread != nullptr; thread = thread->next) {
        for (size_t size_class = 0; size_class < kUsedSizeClasses; ++size_class) {
            FreeRun& run = thread->mutator.runs[size_class];
            if (run.cursor < run.end) {
                Block* block = thread->blocks[size_class];
                block->handed_out = static_cast<uint32_t>(Block::offset_of(run.cursor));
                count(*thread, run.cursor - run.end, (run.cursor - run.end) / block->cell_size);
            }
            run = {};
            thread->blocks[size_class] = nullptr;
        }
    }
}

}  // namespace juliet::gc
