#include "runtime/list.h"

#include <algorithm>

#include "runtime/method.h"

namespace juliet {

void List::push(Value value) {
    const auto size = static_cast<size_t>(count);
    if (size == items->size()) {
        SimpleVector* larger = allocate_svec(std::max<size_t>(2, 2 * size));
        std::copy_n(items->begin(), size, larger->begin());
        gc::store(this, items, larger);
    }
    items->set(size, value);
    __atomic_store_n(&count, count + 1, __ATOMIC_RELEASE);
}

static List* make_list_with(size_t capacity) {
    SimpleVector* items = allocate_svec(capacity);
    auto* list = make<List>();
    list->items = items;
    return list;
}

List* make_list() { return make_list_with(0); }
List* make_hash_set() { return make_list_with(4); }

List* lasting_list(Symbol* name, List* (*create)()) {
    const auto find = [name]() -> List* {
        const Values pairs = core.named_roots->values();
        for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
            if (pairs[i] == name) return static_cast<List*>(pairs[i + 1]);
        }
        return nullptr;
    };
    if (List* list = find()) return list;
    const std::lock_guard guard(world_lock);
    if (List* list = find()) return list;
    List* list = create();
    core.named_roots->push(name);
    core.named_roots->push(list);
    return list;
}

static void place(SimpleVector* slots, Value item, uint64_t hash) {
    const size_t mask = slots->size() - 1;
    size_t i = hash & mask;
    while (slots->at(i) != nullptr) i = (i + 1) & mask;
    slots->set(i, item);
}

// Readers go on using the old slots, which stay as they are.
static void rebuild(List* set, uint64_t (*hash_of)(Value), bool (*is_stale)(Value)) {
    const auto is_kept = [is_stale](Value item) { return item != nullptr && (is_stale == nullptr || !is_stale(item)); };
    const auto kept = static_cast<size_t>(std::count_if(set->items->begin(), set->items->end(), is_kept));
    size_t capacity = 4;
    while (capacity < 3 * kept + 2) capacity *= 2;
    SimpleVector* slots = allocate_svec(capacity);
    for (Value item : *set->items) {
        if (is_kept(item)) place(slots, item, hash_of(item));
    }
    set->count = static_cast<int64_t>(kept);
    gc::store(set, set->items, slots);
}

void hash_set_insert(List* set, Value item, uint64_t (*hash_of)(Value), bool (*is_stale)(Value)) {
    if (2 * (set->count + 1) > set->items->length) rebuild(set, hash_of, is_stale);
    place(set->items, item, hash_of(item));
    ++set->count;
}

}  // namespace juliet
