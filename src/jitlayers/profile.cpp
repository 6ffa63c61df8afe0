#include "jitlayers/profile.h"

#include <unordered_map>

namespace juliet::jit {

EntrySlot& entry_slot_of(CodeInstance* code) {
    std::atomic_ref entry(code->entry);
    if (uint32_t none = 0; entry.load() == none) entry.compare_exchange_strong(none, allocate_entry_slots(1));
    return entry_slots[entry.load()];
}

Profile& profile_of(CodeInstance* code) {
    static RuntimeLock lock;
    static auto* const profiles = new std::unordered_map<CodeInstance*, Profile>;
    const std::lock_guard guard(lock);
    const auto [entry, is_new] = profiles->try_emplace(code);
    Profile& profile = entry->second;
    if (is_new) {
        gc::pin(code);
        profile.code = code;
        profile.calls_left = kCallsBeforeOptimizing;
        // Code that this process did not compile comes from an image.
        if (entry_slot_of(code).specialized.load() != nullptr) profile.stage = Stage::Final;
    }
    return profile;
}

}  // namespace juliet::jit
