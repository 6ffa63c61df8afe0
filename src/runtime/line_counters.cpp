#include "runtime/line_counters.h"

#include <array>

#include "runtime/errors.h"
#include "runtime/native.h"
#include "support/errno_scope.h"

namespace juliet {
namespace {

constexpr size_t kChunkSize = 4096;
constexpr size_t kMostChunks = 4096;

struct Site {
    Symbol* file;
    int64_t line;
    uint32_t first;
};

using Chunk = std::array<std::atomic<uint64_t>, kChunkSize>;

// Each thread counts for itself, so that counting needs no atomic addition and threads share no cache line.
struct ThreadCounts {
    std::array<std::atomic<Chunk*>, kMostChunks> chunks = {};
};

struct Registry {
    std::mutex mutex;  // held only around operations that neither allocate objects nor poll
    std::vector<Site> sites;
    std::vector<const ThreadCounts*> threads;
    std::vector<uint64_t> before_start;  // what loading the library counted
};

Registry& registry() {
    static auto* const instance = new Registry;
    return *instance;
}

thread_local ThreadCounts* thread_counts = nullptr;

__attribute__((noinline)) Chunk* add_chunk(size_t index) {
    const ErrnoScope errno_scope;
    if (thread_counts == nullptr) {
        const std::lock_guard lock(registry().mutex);
        registry().threads.push_back(thread_counts = new ThreadCounts);
    }
    return thread_counts->chunks[index] = new Chunk{};
}

// Needs the lock.
std::vector<uint64_t> totals(const Registry& all) {
    std::vector<uint64_t> counts(all.sites.size());
    for (const ThreadCounts* thread : all.threads) {
        for (size_t i = 0; i < counts.size(); ++i) {
            if (const Chunk* chunk = thread->chunks[i / kChunkSize]) counts[i] += (*chunk)[i % kChunkSize];
        }
    }
    for (size_t i = 0; i < all.before_start.size(); ++i) counts[i] -= all.before_start[i];
    return counts;
}

// Has the lines of those functions that ran.
LineTotals totals_by_line() {
    Registry& all = registry();
    const std::lock_guard lock(all.mutex);
    const std::vector<uint64_t> counts = totals(all);
    std::vector<bool> has_run(counts.size());
    for (size_t i = 0; i < counts.size(); ++i) {
        if (counts[i] != 0) has_run[all.sites[i].first] = true;
    }
    LineTotals lines;
    for (size_t i = 0; i < counts.size(); ++i) {
        if (has_run[all.sites[i].first]) lines[{all.sites[i].file, all.sites[i].line}] += counts[i];
    }
    return lines;
}

}  // namespace

std::optional<FileSelection> counted_files;

bool FileSelection::has(const Symbol* file) const {
    const std::string_view path = file->view();
    return path.starts_with(prefix) || (prefix.size() == path.size() + 1 && prefix.starts_with(path));
}

Value as_triples(const LineTotals& lines) {
    gc::Vector<Value> items;
    for (const auto& [place, total] : lines) {
        items.push_back(place.first);
        items.push_back(box_int(place.second));
        items.push_back(box_int(static_cast<int64_t>(total)));
    }
    return make_svec(items);
}

std::optional<uint32_t> add_line_counter(Symbol* file, int64_t line, std::optional<uint32_t> first) {
    Registry& all = registry();
    const std::lock_guard lock(all.mutex);
    if (all.sites.size() == kChunkSize * kMostChunks) return std::nullopt;
    const auto counter = static_cast<uint32_t>(all.sites.size());
    all.sites.push_back({file, line, first.value_or(counter)});
    return counter;
}

JULIET_NATIVE(void, juliet_count_line, (size_t counter)) {
    constexpr auto kRelaxed = std::memory_order_relaxed;
    Chunk* chunk = thread_counts != nullptr ? thread_counts->chunks[counter / kChunkSize].load(kRelaxed) : nullptr;
    if (chunk == nullptr) chunk = add_chunk(counter / kChunkSize);
    std::atomic<uint64_t>& count = (*chunk)[counter % kChunkSize];
    count.store(count.load(kRelaxed) + 1, kRelaxed);
}

JULIET_NATIVE(void, juliet_start_counting_lines, (const char* prefix)) {
    counted_files = FileSelection{prefix};
    const std::lock_guard lock(registry().mutex);
    registry().before_start = totals(registry());
}

JULIET_NATIVE(Value, juliet_line_counts, ()) { return as_triples(totals_by_line()); }

}  // namespace juliet
