// The lists of finalizers. The lock is never held across a safepoint, so the collector needs none.
#include <mutex>

#include "gc/collector.h"
#include "gc/roots.h"
#include "gc/space.h"

namespace juliet::gc {
namespace {

struct Finalizers {
    std::mutex mutex;
    std::vector<Finalizer> waiting;  // in the order of their registration
    size_t first_new = 0;            // those before it have old objects and functions
    std::vector<Finalizer> due;
    std::atomic<bool> has_due = false;
};

constinit Immortal<Finalizers> finalizers;

}  // namespace

void add_finalizer(Finalizer finalizer) {
    const std::lock_guard guard(finalizers->mutex);
    finalizers->waiting.push_back(finalizer);
}

bool has_due_finalizers() { return finalizers->has_due.load(std::memory_order_relaxed); }

bool take_due_finalizer(Finalizer& finalizer) {
    const std::lock_guard guard(finalizers->mutex);
    if (finalizers->due.empty()) return false;
    finalizer = finalizers->due.back();
    finalizers->due.pop_back();
    finalizers->has_due.store(!finalizers->due.empty(), std::memory_order_relaxed);
    return true;
}

Vector<Finalizer> take_finalizers(const Object* object) {
    Vector<Finalizer> taken;
    const auto take = [&](const Finalizer& finalizer) {
        const bool is_wanted = object == nullptr || finalizer.object == object;
        if (is_wanted) taken.push_back(finalizer);
        return is_wanted;
    };
    const std::lock_guard guard(finalizers->mutex);
    const size_t removed = std::erase_if(finalizers->waiting, take);
    finalizers->first_new -= std::min(finalizers->first_new, removed);
    std::erase_if(finalizers->due, take);
    finalizers->has_due.store(!finalizers->due.empty(), std::memory_order_relaxed);
    std::ranges::reverse(taken);
    return taken;
}

void add_due_finalizers(Marker& marker) {
    for (const Finalizer& finalizer : finalizers->due) {
        marker.add(finalizer.object);
        marker.add(finalizer.function);
    }
}

// Functions are added only now, so that one that captures its own object does not keep it alive.
void find_due_finalizers(Marker& marker) {
    std::vector<Finalizer>& waiting = finalizers->waiting;
    size_t kept = marker.is_full() ? 0 : finalizers->first_new;
    for (const Finalizer finalizer : std::span(waiting).subspan(kept)) {
        marker.add(finalizer.function);
        if (is_marked(finalizer.object)) {
            waiting[kept++] = finalizer;
        } else {
            marker.add(finalizer.object);
            finalizers->due.push_back(finalizer);
        }
    }
    waiting.resize(kept);
    finalizers->first_new = kept;
    finalizers->has_due.store(!finalizers->due.empty(), std::memory_order_relaxed);
}

}  // namespace juliet::gc
