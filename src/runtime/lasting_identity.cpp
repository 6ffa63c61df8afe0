#include "runtime/lasting_identity.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/task.h"
#include "support/hash.h"

namespace juliet {

bool heap_is_reproducible = false;

namespace {

std::span<const char> snapshot_bytes;
std::span<const SavedIdentity> saved_identities;

struct NumberedObjects {
    RuntimeLock lock;
    std::unordered_map<const Object*, uint64_t> identities;
};

NumberedObjects& numbered() {
    static auto* objects = new NumberedObjects();
    return *objects;
}

uint64_t saved_identity(const Object* object) {
    const uint64_t offset = reinterpret_cast<uintptr_t>(object) - reinterpret_cast<uintptr_t>(snapshot_bytes.data());
    if (offset >= snapshot_bytes.size()) return 0;
    const auto found = std::partition_point(saved_identities.begin(), saved_identities.end(),
                                            [offset](const SavedIdentity& saved) { return saved.offset < offset; });
    return found != saved_identities.end() && found->offset == offset ? found->identity : 0;
}

}  // namespace

uint64_t identity_of(const Object* object) {
    if (const uint64_t identity = saved_identity(object)) return identity;
    if (!heap_is_reproducible) return gc::identity_hash(object);

    const std::lock_guard guard(numbered().lock);
    auto& identities = numbered().identities;
    const auto [entry, is_new] = identities.emplace(object, hash_mix(identities.size(), snapshot_bytes.size()) | 1);
    if (is_new) gc::pin(const_cast<Value>(object));  // or another object could take its address
    return entry->second;
}

uint64_t given_identity(const Object* object) {
    if (const uint64_t identity = saved_identity(object)) return identity;
    const auto found = numbered().identities.find(object);
    return found != numbered().identities.end() ? found->second : 0;
}

void set_snapshot_identities(std::span<const char> snapshot, std::span<const SavedIdentity> identities) {
    snapshot_bytes = snapshot;
    saved_identities = identities;
}

}  // namespace juliet
