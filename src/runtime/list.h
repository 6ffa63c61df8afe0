// The growable list and the hash set in which the runtime keeps lasting state on the heap.
// Readers need no lock; writers of one list must exclude each other.
#pragma once

#include "runtime/value.h"

namespace juliet {

struct List : Object {
    SimpleVector* items;  // in a hash set, a power of two of slots, of which at most half are used
    int64_t count;

    [[nodiscard]] Values values() const {
        const auto size = static_cast<size_t>(__atomic_load_n(&count, __ATOMIC_ACQUIRE));
        return {__atomic_load_n(&items, __ATOMIC_ACQUIRE)->begin(), size};
    }
    void push(Value value);
};

List* make_list();
List* make_hash_set();

// A list or hash set, made by `create` on first use, that is a root and is saved in images under `name`.
List* lasting_list(Symbol* name, List* (*create)());

template <class T, class Predicate>
T* hash_set_find(const List* set, uint64_t hash, Predicate matches) {
    const SimpleVector* slots = __atomic_load_n(&set->items, __ATOMIC_ACQUIRE);
    const size_t mask = slots->size() - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        auto* item = static_cast<T*>(__atomic_load_n(slots->begin() + i, __ATOMIC_ACQUIRE));
        if (item == nullptr || matches(item)) return item;
    }
}

// `item` must not be there yet. When the set grows, it drops the members for which `is_stale` holds.
void hash_set_insert(List* set, Value item, uint64_t (*hash_of)(Value), bool (*is_stale)(Value) = nullptr);

}  // namespace juliet
