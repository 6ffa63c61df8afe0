// Dynamic calls. A call site's own cache is tried first, then one table for the whole process, then method lookup.
#include <algorithm>

#include "runtime/builtins.h"
#include "runtime/counters.h"
#include "runtime/dispatch.h"
#include "runtime/method_table.h"
#include "runtime/native.h"
#include "runtime/types.h"
#include "support/hash.h"

namespace juliet {

ExecutionEngine engine;

namespace {

// Calls with more arguments are too varied to be worth remembering.
constexpr size_t kLongestCachedCall = 64;

// Address space only: a page costs memory once a slot in it is used.
constexpr size_t kEntrySlotCapacity = size_t{1} << 21;
EntrySlot entry_slot_storage[kEntrySlotCapacity];

template <class HashOf>
uint64_t combined_hash(Values items, HashOf hash_of) {
    uint64_t hash = 0;
    for (Value item : items) hash = (hash + hash_of(item)) * 0x9e3779b97f4a7c15ULL;
    return hash ^ (hash >> 32);
}

uint64_t hash_of_call(Values call) {
    return combined_hash(call, [](Value argument) {
        const DataType* type = type_of(argument);
        return is_kind(type) ? 3 * type_hash(argument) : type->hash;
    });
}

DispatchEntry* cached_entry(Values call, World world, uint64_t hash) {
    return hash_set_find<DispatchEntry>(core.dispatch_cache, hash, [&](const DispatchEntry* entry) {
        return entry->hash == hash && entry->applies(call, world);
    });
}

DispatchEntry* look_up(SimpleVector* types, World world, uint64_t hash) {
    Value signature = make_tuple_type(types->values());
    const std::lock_guard guard(world_lock);
    WorldRange valid;
    MethodInstance* target = find_specialization(signature, world, &valid);
    if (target == nullptr) return nullptr;

    auto* entry = make<DispatchEntry>();
    entry->types = types;
    entry->target = target;
    entry->hash = hash;
    // A kind stands for a type with free variables, and would match every other type too.
    if (types->size() > kLongestCachedCall || std::any_of(types->begin(), types->end(), is_kind)) {
        entry->min_world = kLastWorld;
        return entry;
    }
    entry->min_world = valid.min;
    entry->max_world = valid.max;
    hash_set_insert(
        core.dispatch_cache, entry, [](Value item) { return static_cast<DispatchEntry*>(item)->hash; },
        [](Value item) { return static_cast<DispatchEntry*>(item)->max_world != kLastWorld; });
    if (valid.max == kLastWorld) add_watcher(signature, entry);
    return entry;
}

}  // namespace

EntrySlot* const entry_slots = entry_slot_storage;

uint32_t allocate_entry_slots(uint32_t count) {
    const uint32_t first = counters().entry_slots.fetch_add(count);
    if (first + size_t{count} > kEntrySlotCapacity) throw_out_of_memory();
    return first;
}

SimpleVector* dispatch_types(Values call) {
    SimpleVector* types = allocate_svec(call.size());
    for (size_t i = 0; i < call.size(); ++i) {
        const bool is_closed_type = is_type(call[i]) && !has_free_type_vars(call[i]);
        types->set(i, is_closed_type ? type_type_of(call[i]) : type_of(call[i]));
    }
    return types;
}

DispatchEntry* dispatch(Values call, World world) {
    const uint64_t hash = hash_of_call(call);
    DispatchEntry* entry = cached_entry(call, world, hash);
    return entry != nullptr ? entry : look_up(dispatch_types(call), world, hash);
}

void remember_dispatch(DataType* signature) {
    const uint64_t hash = combined_hash(signature->parameters->values(), [](Value item) {
        const auto* type = static_cast<DataType*>(item);
        return type->name == core.type_name ? 3 * type_hash(type->parameter(0)) : type->hash;
    });
    look_up(signature->parameters, latest_world(), hash);
}

JULIET_NATIVE(MethodInstance*, jl_get_specialization1, (Value types)) {
    const std::lock_guard guard(world_lock);
    return find_specialization(types, current_task()->world);
}

Value apply(TaskState* task, Values call) {
    if (is_builtin(call[0])) return call_builtin(task, builtin_id(call[0]), call.subspan(1));
    const DispatchEntry* entry = dispatch(call, task->world);
    if (entry == nullptr) throw_method_error(call, task->world);
    return invoke(task, entry->target, call);
}

Value apply_latest(std::initializer_list<Value> call) {
    const WorldScope world(current_task(), latest_world());
    return apply(call);
}

Value apply_cached(TaskState* task, Values call, DispatchEntry*& cache, const Object* cache_owner) {
    DispatchEntry* entry = __atomic_load_n(&cache, __ATOMIC_ACQUIRE);
    if (entry == nullptr || !entry->applies(call, task->world)) [[unlikely]] {
        if (is_builtin(call[0])) return call_builtin(task, builtin_id(call[0]), call.subspan(1));
        entry = dispatch(call, task->world);
        if (entry == nullptr) throw_method_error(call, task->world);
        __atomic_store_n(&cache, entry, __ATOMIC_RELEASE);
        if (cache_owner != nullptr) gc::write_barrier(cache_owner, &cache, entry);
    }
    return invoke(task, entry->target, call);
}

}  // namespace juliet
