// Roots that the runtime registers, and the old objects that the write barrier remembers.
#include "gc/roots.h"

#include <cstring>
#include <mutex>

#include "gc/threads.h"

namespace juliet::gc {
namespace {

// Duplicates are removed whenever the list has doubled.
class ObjectSet {
public:
    void insert(Value object) {
        objects_.push_back(object);
        if (objects_.size() < next_compaction_) return;
        remove_repeats();
        next_compaction_ += 2 * objects_.size();
    }
    // Each once: one may be a table of megabytes that was written to many times.
    std::span<const Value> objects() {
        remove_repeats();
        return objects_;
    }

private:
    void remove_repeats() {
        std::ranges::sort(objects_);
        objects_.erase(std::unique(objects_.begin(), objects_.end()), objects_.end());
    }

    std::vector<Value> objects_;
    size_t next_compaction_ = 1024;
};

struct Roots {
    std::mutex mutex;
    std::vector<std::span<Value>> ranges;
    std::vector<Value> newly_pinned;
    ObjectSet pinned;
    ObjectSet written_in_image;
};

constinit Immortal<Roots> roots;

bool has_cards(const Object* object) {
    return (shared_type_word(object) & kImageBit) == 0 && !lies_in_block(object) && has_elements(layout_of(object));
}

// The runtime's large tables are such objects, and scanning one whole would touch most pages of the image.
bool is_long_row_in_image(const Object* object) {
    constexpr size_t kShortestRow = 256;
    const Layout* layout = layout_of(object);
    return (shared_type_word(object) & kImageBit) != 0 && has_elements(layout) &&
           elements_of(object, layout).count >= kShortestRow;
}

void add_written_elements(Marker& marker, ThreadState& thread) {
    for (const auto& [object, begin, end] : thread.written_elements) {
        roots->written_in_image.insert(object);
        if (!marker.is_full()) marker.add_elements(elements_of(object, layout_of(object)).within(begin, end));
    }
    thread.written_elements.clear();
}

void add_dirty_cards(Marker& marker, Value object) {
    LargeObject* large = LargeObject::of(object);
    large->has_dirty_cards.store(false, std::memory_order_relaxed);
    const std::span<uint8_t> cards = large->cards();
    const Elements elements = elements_of(object, layout_of(object));
    const auto address_of = [&](const uint8_t* card) { return bytes_at(object, (card - cards.data()) * kCardSize); };
    uint8_t* const end = cards.data() + cards.size();
    for (uint8_t* card = cards.data(); card != end;) {
        auto* dirty = static_cast<uint8_t*>(std::memchr(card, 1, static_cast<size_t>(end - card)));
        if (dirty == nullptr) break;
        for (card = dirty; card != end && *card != 0;) *card++ = 0;
        if (!marker.is_full()) marker.add_elements(elements.within(address_of(dirty), address_of(card)));
    }
}

}  // namespace

// An object with cards stays watched, so that each store marks its card, and so does a long row in the image while few
// stores are listed. Any other is remembered whole, once.
void remember(const Object* parent, const void* slot, size_t bytes) {
    constexpr size_t kMostListed = 16384;
    if (is_long_row_in_image(parent) && this_thread->written_elements.size() < kMostListed) {
        const auto* begin = static_cast<const char*>(slot);
        this_thread->written_elements.push_back({const_cast<Value>(parent), begin, begin + bytes});
        return;
    }
    if (has_cards(parent)) {
        if (bytes == 0 || elements_of(parent, layout_of(parent)).count == 0) return;
        LargeObject* large = LargeObject::of(parent);
        const auto offset = static_cast<size_t>(static_cast<const char*>(slot) - bytes_at(parent));
        const size_t last = std::min(offset + bytes - 1, large->payload) / kCardSize;
        for (size_t card = offset / kCardSize; card <= last; ++card) large->cards()[card] = 1;
        if (large->has_dirty_cards.load(std::memory_order_relaxed) || large->has_dirty_cards.exchange(true)) return;
    } else {
        __atomic_store_n(&type_word(parent), shared_type_word(parent) & ~kWatchedBit, __ATOMIC_RELAXED);
    }
    this_thread->remembered.push_back(const_cast<Value>(parent));
}

void add_remembered_objects(Marker& marker) {
    for (ThreadState* thread = first_thread(); thread != nullptr; thread = thread->next) {
        for (Value object : thread->remembered) {
            if (has_cards(object)) {
                add_dirty_cards(marker, object);
                continue;
            }
            type_word(object) |= kWatchedBit;
            if ((type_word(object) & kImageBit) != 0) roots->written_in_image.insert(object);
            if (!marker.is_full()) marker.add_contents(object);
        }
        thread->remembered.clear();
        add_written_elements(marker, *thread);
    }
    if (!marker.is_full()) return;
    for (Value object : roots->written_in_image.objects()) marker.add_contents(object);
}

void add_roots(Value* first, size_t count) {
    const std::lock_guard guard(roots->mutex);
    roots->ranges.emplace_back(first, count);
}

void pin(Value object) {
    if (object == nullptr || (type_word(object) & kImageBit) != 0) return;
    const std::lock_guard guard(roots->mutex);
    roots->newly_pinned.push_back(object);
}

void add_registered_roots(Marker& marker) {
    const std::lock_guard guard(roots->mutex);
    for (const std::span<Value> range : roots->ranges) {
        for (Value object : range) marker.add(object);
    }
    for (const ThreadState* thread = first_thread(); thread != nullptr; thread = thread->next) {
        for (void* variable : thread->host_variables) {
            if (variable != nullptr) marker.add_conservatively(variable, static_cast<Value*>(variable) + 1);
        }
    }
    if (marker.is_full()) {
        for (Value object : roots->pinned.objects()) marker.add(object);
    }
    for (Value object : roots->newly_pinned) {
        marker.add(object);
        roots->pinned.insert(object);
    }
    roots->newly_pinned.clear();
}

}  // namespace juliet::gc
