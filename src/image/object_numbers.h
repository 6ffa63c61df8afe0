// Numbers objects in the order in which they are added. Walking a heap is mostly look-ups in this table, so it is flat.
#pragma once

#include <vector>

#include "gc/object.h"

namespace juliet {

class ObjectNumbers {
public:
    static constexpr uint32_t kAbsent = ~uint32_t{0};

    // Returns false if the object was there already.
    bool add(const Object* object) {
        if (2 * count_ >= slots_.size()) grow();
        Slot& slot = slots_[position_of(object)];
        if (slot.object != nullptr) return false;
        slot = {object, count_++};
        return true;
    }

    [[nodiscard]] uint32_t operator[](const Object* object) const { return slots_[position_of(object)].number; }

private:
    struct Slot {
        const Object* object = nullptr;
        uint32_t number = kAbsent;
    };

    // Neighbours in memory stay neighbours here, which spares most cache misses.
    [[nodiscard]] size_t position_of(const Object* object) const {
        const auto address = reinterpret_cast<uintptr_t>(object);
        const size_t mask = slots_.size() - 1;
        size_t i = (((address >> 9) * 0x9e3779b97f4a7c15ULL >> 32) + (address >> 4)) & mask;
        for (size_t step = 1; slots_[i].object != nullptr && slots_[i].object != object; ++step) i = (i + step) & mask;
        return i;
    }

    void grow() {
        std::vector<Slot> old(4 * slots_.size());
        old.swap(slots_);
        for (const Slot& slot : old) {
            if (slot.object != nullptr) slots_[position_of(slot.object)] = slot;
        }
    }

    std::vector<Slot> slots_{size_t{1} << 18};
    uint32_t count_ = 0;
};

}  // namespace juliet
