// Marking: finding all that the roots reach, with other threads' help when there is much of it.
// A marked object is old and watched. A minor collection stops at old objects, and every collection at the image.
#pragma once

#include "gc/heap.h"
#include "gc/references.h"

namespace juliet::gc {

struct MarkTotals {
    size_t cell_bytes = 0;
    size_t large_bytes = 0;
    size_t scanned_bytes = 0;  // of roots and remembered objects
};

class Marker {
public:
    void begin(bool full);

    void add(Value object) {
        if (object == nullptr) return;
        if (top_ == limit_) [[unlikely]]
            grow();
        *top_++ = object;
    }
    void add_elements(Elements elements);
    void add_conservatively(const void* begin, const void* end);
    void add_stack(const Stack& stack);
    void add_contents(Value object);  // of an object that is marked already

    void mark_all();  // that was added, and all that it reaches
    void clear_weak_references(Value replacement);

    [[nodiscard]] bool is_full() const { return full_; }
    [[nodiscard]] const MarkTotals& totals() const { return totals_; }

private:
    friend class MarkerTeam;

    template <bool Parallel>
    bool mark(Value object);
    // Returns false if work is left after about `steps` objects.
    template <bool Parallel>
    bool drain(size_t steps);
    void add_unusual_contents(Value object, const Layout* layout);
    void take_elements();
    void grow();

    // The objects still to visit, which may turn out to be marked, are `[stack_.data(), top_)`.
    std::vector<Value> stack_;
    Value* top_ = nullptr;
    Value* limit_ = nullptr;
    std::vector<Elements> long_rows_;
    std::vector<Value> weak_references_;
    MarkTotals totals_;
    bool full_ = false;
};

}  // namespace juliet::gc
