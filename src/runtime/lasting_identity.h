// Identities of mutable objects that outlast the process, so that an `IdDict` in a system image stays valid.
// Ordinarily an identity comes from the address. A process that writes an image numbers objects instead.
#pragma once

#include "runtime/value.h"

namespace juliet {

struct SavedIdentity {
    uint64_t offset;  // of the object in the snapshot
    uint64_t identity;
};

// Whether this process will write an image. Nothing in its heap may then depend on an address or on old bytes.
extern bool heap_is_reproducible;

uint64_t identity_of(const Object* object);

// The identity that `object` was given, in this process or before it, or 0 if none was ever asked for.
uint64_t given_identity(const Object* object);

// `identities` is sorted by offset, and lasts.
void set_snapshot_identities(std::span<const char> snapshot, std::span<const SavedIdentity> identities);

}  // namespace juliet
