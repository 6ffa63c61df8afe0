// The marking loop, and the team of threads that share it.
#include "gc/marker.h"

#include <pthread.h>
#include <sched.h>

#include <csignal>
#include <mutex>

#include "gc/collector.h"
#include "gc/space.h"

namespace juliet::gc {
namespace {

constexpr size_t kPrefetchDistance = 16;
constexpr size_t kLikelyObjectSize = 48;
constexpr size_t kElementsPerStep = 512;
constexpr size_t kStepsBeforeHelp = 30'000;  // waking a thread costs about as much as a few thousand
constexpr size_t kStepsBetweenSharing = 512;
constexpr size_t kMaxDefaultMarkers = 8;
constexpr size_t kHelperStackSize = size_t{256} << 10;

size_t processor_count() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? static_cast<size_t>(CPU_COUNT(&allowed)) : 1;
}

// The header, the elements that may follow it, and the mark bit each miss the cache in a large heap.
void prefetch_for_marking(Value object) {
    __builtin_prefetch(&type_word(object));
    __builtin_prefetch(bytes_at(object, kLikelyObjectSize));
    const auto& marks = Block::of(object)->marks;  // of no use, and no harm, if the object is in no block
    __builtin_prefetch(&marks[Block::granule_of(object) / 64 % marks.size()], 1);
}

}  // namespace

// Marking is over when no marker is busy and the pool is empty. A helper that wakes late finds just that.
class MarkerTeam {
public:
    size_t wanted_size = 0;

    bool has_helpers() {
        wanted_size = marker_count();
        while (helper_count_ + 1 < wanted_size) {
            if (!start_helper()) wanted_size = helper_count_ + 1;
        }
        return helper_count_ > 0;
    }

    void finish_together(Marker& leader) {
        {
            const std::lock_guard guard(mutex_);
            full_ = leader.full_;
            busy_ = 1;
        }
        ++round_;
        round_.notify_all();
        work(leader);
        while (take(leader)) work(leader);
        const std::lock_guard guard(mutex_);
        add_results(leader, results_);
    }

private:
    bool start_helper() {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, kHelperStackSize);
        pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
        sigset_t all_signals;
        sigfillset(&all_signals);
        pthread_attr_setsigmask_np(&attributes, &all_signals);
        pthread_t thread;
        const auto body = [](void* team) -> void* { static_cast<MarkerTeam*>(team)->help(); };
        const bool started = pthread_create(&thread, &attributes, body, this) == 0;
        pthread_attr_destroy(&attributes);
        helper_count_ += started ? 1 : 0;
        return started;
    }

    [[noreturn]] void help() {
        Marker marker;
        for (;;) {
            const int32_t round = round_.load();
            while (take(marker)) work(marker);
            round_.wait(round);
        }
    }

    static void add_results(Marker& to, Marker& from) {
        to.totals_.cell_bytes += from.totals_.cell_bytes;
        to.totals_.large_bytes += from.totals_.large_bytes;
        to.totals_.scanned_bytes += from.totals_.scanned_bytes;
        from.totals_ = {};
        for (Value weak : from.weak_references_) to.weak_references_.push_back(weak);
        from.weak_references_.clear();
    }

    void work(Marker& marker) {
        while (!marker.drain<true>(kStepsBetweenSharing)) {
            if (hungry_.load(std::memory_order_relaxed) > 0 && !has_work_.load(std::memory_order_relaxed))
                share(marker);
        }
        const std::lock_guard guard(mutex_);
        add_results(results_, marker);
        --busy_;
    }

    // The oldest entries lead to the most work. Every second one goes, so that both sides get some of those.
    void share(Marker& marker) {
        const std::lock_guard guard(mutex_);
        if (!marker.long_rows_.empty() && marker.long_rows_.front().count > kElementsPerStep) {
            Elements& row = marker.long_rows_.front();
            const size_t kept = row.count / 2;
            rows_.push_back({row.first + kept * row.stride, row.count - kept, row.stride, row.offsets});
            row.count = kept;
        } else {
            Value* kept = marker.stack_.data();
            for (Value* entry = kept; entry < marker.top_; entry += 2) {
                if (entry + 1 < marker.top_) objects_.push_back(entry[1]);
                *kept++ = entry[0];
            }
            marker.top_ = kept;
        }
        has_work_ = !rows_.empty() || !objects_.empty();
    }

    // Waits for work, and returns false when marking is over.
    bool take(Marker& marker) {
        ++hungry_;
        for (;;) {
            while (!has_work_.load() && busy_.load() > 0) sched_yield();
            const std::lock_guard guard(mutex_);
            if (!has_work_ && busy_ > 0) continue;
            --hungry_;
            if (!has_work_) return false;
            marker.full_ = full_;
            for (Value object : objects_) marker.add(object);
            marker.long_rows_.swap(rows_);
            objects_.clear();
            ++busy_;
            has_work_ = false;
            return true;
        }
    }

    std::mutex mutex_;
    std::vector<Value> objects_;
    std::vector<Elements> rows_;
    Marker results_;
    bool full_ = false;
    size_t helper_count_ = 0;
    std::atomic<bool> has_work_ = false;
    std::atomic<int32_t> busy_ = 0;
    std::atomic<int32_t> hungry_ = 0;
    std::atomic<int32_t> round_ = 0;
};

namespace {
constinit Immortal<MarkerTeam> team;
}

void set_marker_count(size_t threads) { team->wanted_size = threads; }
size_t marker_count() {
    return team->wanted_size != 0 ? team->wanted_size : std::min(processor_count(), kMaxDefaultMarkers);
}

void Marker::begin(bool full) {
    full_ = full;
    totals_ = {};
}

void Marker::grow() {
    const auto used = top_ - stack_.data();
    stack_.resize(std::max<size_t>(2 * stack_.size(), 1024));
    top_ = stack_.data() + used;
    limit_ = stack_.data() + stack_.size();
}

void Marker::add_elements(Elements elements) {
    if (elements.count > kElementsPerStep) {
        long_rows_.push_back(elements);
    } else {
        elements.for_each_slot([&](const Value* slot) { add(*slot); });
    }
}

void Marker::take_elements() {
    Elements& row = long_rows_.back();
    const Elements part{row.first, std::min(row.count, kElementsPerStep), row.stride, row.offsets};
    row.first += part.count * row.stride;
    row.count -= part.count;
    if (row.count == 0) long_rows_.pop_back();
    add_elements(part);
}

// A blocked thread goes on using its stack, though not for references.
__attribute__((no_sanitize("address", "thread"))) void Marker::add_conservatively(const void* begin, const void* end) {
    const auto* first = static_cast<const uintptr_t*>(begin);
    const auto* last = static_cast<const uintptr_t*>(end);
    for (const uintptr_t* word = first; word < last; ++word) {
        if (*word >= kBlockSize) add(find_object(*word, full_));
    }
    if (first < last) totals_.scanned_bytes += static_cast<size_t>(last - first) * sizeof(uintptr_t);
}

void Marker::add_stack(const Stack& stack) {
    if (stack.saved_pointer == 0) return;
    add_conservatively(reinterpret_cast<void*>(stack.saved_pointer), reinterpret_cast<void*>(stack.top));
}

void Marker::add_unusual_contents(Value object, const Layout* layout) {
    switch (layout->kind) {
        case LayoutKind::Bytes: break;
        case LayoutKind::Weak: weak_references_.push_back(object); break;
        case LayoutKind::Memory: add(static_cast<Memory*>(object)->owner); [[fallthrough]];
        case LayoutKind::References: add_elements(elements_of(object, layout)); break;
        case LayoutKind::Task:
            if (const Stack* stack = *bytes_at<Stack*>(object)) add_stack(*stack);
            [[fallthrough]];
        case LayoutKind::Fields:
            for (const uint32_t offset : layout->pointer_offsets()) add(*bytes_at<Value>(object, offset));
    }
}

void Marker::add_contents(Value object) {
    totals_.scanned_bytes += 64;  // it is likely to cost a cache miss
    add_unusual_contents(object, layout_of(object));
}

template <bool Parallel>
__attribute__((always_inline)) inline bool Marker::mark(Value object) {
    const uintptr_t word = __atomic_load_n(&type_word(object), __ATOMIC_RELAXED);
    if ((word & (full_ ? kImageBit : kOldBit)) != 0) return false;
    if (lies_in_block(object)) [[likely]] {
        Block* block = Block::of(object);
        const size_t granule = Block::granule_of(object);
        uint64_t& bits = block->marks[granule / 64];
        const uint64_t bit = uint64_t{1} << granule % 64;
        if ((__atomic_load_n(&bits, __ATOMIC_RELAXED) & bit) != 0) return false;
        if constexpr (Parallel) {
            if ((__atomic_fetch_or(&bits, bit, __ATOMIC_RELAXED) & bit) != 0) return false;
        } else {
            bits |= bit;
        }
        const uint32_t marked = __atomic_load_n(&block->marked_cells, __ATOMIC_RELAXED);
        __atomic_store_n(&block->marked_cells, marked + 1, __ATOMIC_RELAXED);
        totals_.cell_bytes += block->cell_size;
    } else {
        LargeObject* large = LargeObject::of(object);
        if (large->is_marked.exchange(true, std::memory_order_relaxed)) return false;
        totals_.large_bytes += large->payload;
        if ((word & kOldBit) == 0 && has_elements(layout_of(object))) std::ranges::fill(large->cards(), 0);
    }
    if ((word & kWatchedBit) == 0) __atomic_store_n(&type_word(object), word | kOldBit | kWatchedBit, __ATOMIC_RELAXED);
    return true;
}

// Objects wait in a short queue between leaving the stack and being visited, while they are fetched into the cache.
template <bool Parallel>
bool Marker::drain(size_t steps) {
    std::array<Value, kPrefetchDistance> queue;
    size_t entered = 0;
    size_t left = 0;
    Value type = nullptr;
    const Layout* layout = nullptr;
    std::span<const uint32_t> offsets;
    for (;;) {
        while (entered - left < kPrefetchDistance && top_ != stack_.data() && entered < steps) {
            Value next = *--top_;
            prefetch_for_marking(next);
            queue[entered++ % kPrefetchDistance] = next;
        }
        if (entered == left) {
            if (entered >= steps || long_rows_.empty()) return top_ == stack_.data() && long_rows_.empty();
            take_elements();
            continue;
        }
        Value object = queue[left++ % kPrefetchDistance];
        if (!mark<Parallel>(object)) continue;
        if (auto* its_type = reinterpret_cast<Value>(type_word(object) & ~kFlagBits); its_type != type) {
            type = its_type;
            layout = layout_of(object);
            offsets = layout->pointer_offsets();
            if (full_ ? !is_marked(type) : (type_word(type) & kOldBit) == 0) add(type);
        }
        if (layout->kind == LayoutKind::Fields) [[likely]] {
            for (const uint32_t offset : offsets) add(*bytes_at<Value>(object, offset));
        } else {
            add_unusual_contents(object, layout);
        }
    }
}

void Marker::mark_all() {
    if (drain<false>(kStepsBeforeHelp)) return;
    if (team->has_helpers()) {
        team->finish_together(*this);
    } else {
        drain<false>(SIZE_MAX);
    }
}

void Marker::clear_weak_references(Value replacement) {
    for (Value weak : weak_references_) {
        Value& target = *bytes_at<Value>(weak);
        if (target != nullptr && !is_marked(target)) target = replacement;
    }
    weak_references_.clear();
}

}  // namespace juliet::gc
