// One collection from start to end, and the sizes that decide when the next one comes.
//
// Invariant between collections: an old object refers to a young one only if the barrier has remembered it. So a
// minor collection marks from the roots and the remembered objects, stops at whatever is old, and leaves all marks
// set. Only a full collection clears them first.
#include "gc/collector.h"

#include <chrono>
#include <cstdio>

#include "gc/pacing.h"
#include "gc/roots.h"
#include "gc/system_memory.h"
#include "gc/threads.h"
#include "support/fatal.h"

namespace juliet::gc {
namespace {

constexpr size_t kMegabyte = size_t{1} << 20;
constexpr size_t kSmallestYoungBudget = 4 * kMegabyte;
constexpr size_t kLargestYoungBudget = 64 * kMegabyte;  // unless the heap is several times that
constexpr size_t kSmallestOldGrowth = 48 * kMegabyte;
constexpr size_t kMaxStressRun = 16;
constexpr uint64_t kStressCollectionsPerFull = 64;
// Verifying visits the whole heap, so it is left out of some collections to keep its cost per allocation bounded.
constexpr uint64_t kVerifiedObjectsPerAllocation = 32;

struct Collector {
    Client client;
    Marker marker;
    Statistics totals;
    std::atomic<bool> is_enabled = true;
    std::atomic<bool> is_logging = false;

    std::atomic<size_t> young_bytes = 0;
    size_t young_budget = kSmallestYoungBudget;
    size_t full_threshold = kSmallestOldGrowth;  // of `live_bytes`
    size_t size_hint = SIZE_MAX;
    std::atomic<size_t> external_bytes = 0;  // since the last full collection

    uint64_t stress_interval = 0;
    std::atomic<uint64_t> stress_count = 0;
    int64_t verification_credit = 0;
};

constinit Immortal<Collector> collector;

bool may_collect() { return collector->client.out_of_memory != nullptr && collector->is_enabled.load(); }

void add_stacks(Marker& marker) {
    for (ThreadState* thread = first_thread(); thread != nullptr; thread = thread->next) {
        const Stack* running = thread->running_stack.load();
        if (running == nullptr) continue;
        marker.add_stack(*running);
        if (thread->own_stack != running) marker.add_stack(*thread->own_stack);
    }
}

void mark_heap(Marker& marker) {
    add_remembered_objects(marker);
    add_registered_roots(marker);
    add_scanned_memory(marker);
    add_stacks(marker);
    add_due_finalizers(marker);
    marker.mark_all();
    // Weak references do not lead to objects that live on only for their finalizers.
    marker.clear_weak_references(*collector->client.cleared_weak);
    find_due_finalizers(marker);
    marker.mark_all();
    marker.clear_weak_references(*collector->client.cleared_weak);
}

// A small budget keeps new objects in the cache. A larger one gives them time to die, and spreads the cost of roots.
void adapt_young_budget(const MarkTotals& marked) {
    const size_t work = marked.cell_bytes + marked.scanned_bytes + marked.large_bytes / 8;
    size_t budget = collector->young_budget;
    if (work > budget / 32) {
        budget *= 2;
    } else if (work < budget / 256) {
        budget -= budget / 8;
    }
    const size_t largest = std::max<size_t>(kLargestYoungBudget, collector->totals.live_bytes / 4);
    collector->young_budget = std::max(std::min({budget, largest, collector->size_hint / 8}), kSmallestYoungBudget);
}

void plan_next_full_collection() {
    const size_t live = collector->totals.live_bytes;
    const size_t room = collector->size_hint - std::min(collector->size_hint, live + collector->young_budget);
    const size_t growth = std::max(std::min(std::max(live, kSmallestOldGrowth), room), live / 8 + kMegabyte);
    collector->full_threshold = live + growth;
    collector->external_bytes = 0;
    trim_space(collector->young_budget + growth);
    hold_reserve();
}

void verify_if_affordable() {
    const uint64_t interval = std::max<uint64_t>(collector->stress_interval, 1000);
    collector->verification_credit += static_cast<int64_t>(interval * kVerifiedObjectsPerAllocation);
    if (collector->verification_credit < 0) return;
    collector->verification_credit = -static_cast<int64_t>(verify_heap());
}

void log_collection(uint64_t nanoseconds, size_t freed_bytes, bool full) {
    std::fprintf(stderr, "GC: pause %.2fms. collected %fMB. %s\n", static_cast<double>(nanoseconds) / 1e6,
                 static_cast<double>(freed_bytes) / kMegabyte, full ? "full" : "incr");
}

void run_collection(void* requested) {
    const auto start = std::chrono::steady_clock::now();
    Statistics& totals = collector->totals;
    const bool full = *static_cast<Collection*>(requested) == Collection::Full ||
                      totals.live_bytes + collector->external_bytes / 16 > collector->full_threshold;
    Marker& marker = collector->marker;
    take_back_runs();
    prepare_space(false);
    if (collector->stress_interval != 0) verify_if_affordable();
    if (full) prepare_space(true);
    marker.begin(full);
    mark_heap(marker);
    sweep_space(full);

    const size_t bytes_before = totals.live_bytes + collector->young_bytes.exchange(0);
    totals.live_bytes = (full ? 0 : totals.live_bytes) + marker.totals().cell_bytes + marker.totals().large_bytes;
    if (full) {
        plan_next_full_collection();
    } else {
        adapt_young_budget(marker.totals());
    }
    const auto pause = static_cast<uint64_t>((std::chrono::steady_clock::now() - start) / std::chrono::nanoseconds(1));
    ++totals.collections;
    totals.full_collections += full ? 1 : 0;
    totals.pause_nanoseconds += pause;
    totals.longest_pause_nanoseconds = std::max(totals.longest_pause_nanoseconds, pause);
    if (collector->is_logging) log_collection(pause, bytes_before - std::min(bytes_before, totals.live_bytes), full);
}

// Another thread's collection will do as well.
void collect_unless_under_way(Collection kind) {
    if (may_collect()) with_threads_stopped(run_collection, &kind);
}

}  // namespace

void start(const Client& client) { collector->client = client; }
bool set_enabled(bool enabled) { return collector->is_enabled.exchange(enabled); }
void set_logging(bool enabled) { collector->is_logging = enabled; }
bool is_logging() { return collector->is_logging; }
void set_stress(uint64_t allocations) { collector->stress_interval = allocations; }

void set_heap_size_hint(size_t bytes) {
    collector->size_hint = bytes;
    collector->full_threshold = std::min(collector->full_threshold, bytes / 2);
}

void collect(Collection kind) {
    while (may_collect() && !with_threads_stopped(run_collection, &kind)) {
    }
}

void note_external_allocation(size_t bytes) {
    collector->external_bytes.fetch_add(bytes, std::memory_order_relaxed);
    collector->young_bytes.fetch_add(bytes, std::memory_order_relaxed);
}

// A large request is charged to the next period, in which its object is young.
void charge_allocation(size_t bytes) {
    const size_t before = collector->young_bytes.fetch_add(bytes, std::memory_order_relaxed);
    if (before + bytes < collector->young_budget || before < kSmallestYoungBudget / 2) return;
    collect_unless_under_way(Collection::Minor);
    collector->young_bytes.fetch_add(bytes, std::memory_order_relaxed);
}

size_t stress_run_limit() {
    const uint64_t interval = collector->stress_interval;
    return interval == 0 ? SIZE_MAX : std::clamp<size_t>(interval / 256, 1, kMaxStressRun);
}

void charge_stress(size_t cells) {
    if (collector->stress_count.fetch_add(cells) + cells < collector->stress_interval) return;
    collector->stress_count = 0;
    const bool full = (collector->totals.collections + 1) % kStressCollectionsPerFull == 0;
    collect_unless_under_way(full ? Collection::Full : Collection::Minor);
}

bool collect_for_room() {
    release_reserve();
    if (!may_collect()) return true;
    const auto collect_and_trim = [](void*) {
        Collection kind = Collection::Full;
        run_collection(&kind);
        trim_space(0);
    };
    while (!with_threads_stopped(collect_and_trim, nullptr)) {
    }
    return hold_reserve();
}

bool spend_reserve() {
    // Unwinding is likely to drop what filled the heap, so a full collection follows soon, but not during the throw.
    collector->young_bytes = collector->young_budget - kMegabyte;
    collector->full_threshold = 0;
    return release_reserve();
}

void fail_out_of_memory() {
    spend_reserve();
    if (collector->client.out_of_memory != nullptr) collector->client.out_of_memory();
    fatal("out of memory");
}

Statistics statistics() {
    Statistics result = collector->totals;
    result.mapped_bytes = mapped_bytes();
    for (const ThreadState* thread = first_thread(); thread != nullptr; thread = thread->next) {
        result.allocated_bytes += thread->bytes_handed_out.load(std::memory_order_relaxed);
        result.allocation_count += thread->cells_handed_out.load(std::memory_order_relaxed);
        for (size_t size_class = 0; size_class < kUsedSizeClasses; ++size_class) {
            // Another thread may be between two runs just now.
            const FreeRun run = thread->mutator.runs[size_class];
            if (run.cursor >= run.end || Block::of(run.cursor) != Block::of(run.end - 1)) continue;
            const auto unused = static_cast<size_t>(run.end - run.cursor);
            result.allocated_bytes -= unused;
            result.allocation_count -= unused / cell_size_of(size_class);
        }
    }
    return result;
}

}  // namespace juliet::gc
