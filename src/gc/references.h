// Finding the references in an object from its layout.
#pragma once

#include <algorithm>

#include "gc/object.h"

namespace juliet::gc {

// Of a memory or a vector of references. `offsets` are those of the references within one element.
struct Elements {
    const char* first;
    size_t count;
    size_t stride;
    std::span<const uint32_t> offsets;

    // Those that overlap these addresses.
    [[nodiscard]] Elements within(const char* begin, const char* end) const {
        if (count == 0 || end <= first) return {first, 0, stride, offsets};
        const size_t high = std::min(count, (static_cast<size_t>(end - first) + stride - 1) / stride);
        const size_t low = std::min(high, begin > first ? static_cast<size_t>(begin - first) / stride : 0);
        return {first + low * stride, high - low, stride, offsets};
    }

    template <class Visit>
    void for_each_slot(Visit visit) const {
        for (const char* element = first; element != first + count * stride; element += stride) {
            for (const uint32_t offset : offsets) visit(reinterpret_cast<const Value*>(element + offset));
        }
    }
};

inline bool has_elements(const Layout* layout) {
    return layout->kind == LayoutKind::Memory || layout->kind == LayoutKind::References;
}

inline Elements elements_of(const Object* object, const Layout* layout) {
    static constexpr uint32_t kWholeElement[] = {0};
    if (layout->kind == LayoutKind::References) {
        return {bytes_at(object, sizeof(int64_t)), *bytes_at<size_t>(object), sizeof(Value), kWholeElement};
    }
    const auto* memory = static_cast<const Memory*>(object);
    const size_t count = layout->pointer_count > 0 ? static_cast<size_t>(memory->length) : 0;
    return {memory->data, count, layout->size, layout->pointer_offsets()};
}

}  // namespace juliet::gc
