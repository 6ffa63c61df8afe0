// A snapshot is every object that `core` reaches, copied side by side as it would lie at `kPreferredAddress`.
// It begins with a copy of `core` itself. Mapped at that address it is a heap already, and no pass over it is needed.
#pragma once

#include <vector>

#include "runtime/lasting_identity.h"
#include "runtime/parcel.h"

namespace juliet {

// Far from where Linux and the sanitizers place anything.
constexpr uintptr_t kPreferredAddress = 0x5100'0000'0000;

constexpr size_t kPageSize = 4096;

struct Snapshot {
    std::vector<char> heap;
    std::vector<uint64_t> address_words;  // a bit for each word of `heap` that holds an address in it
    std::vector<SavedIdentity> identities;
    // Where each block of the objects that only parcels reach begins in `heap`, and where the last one ends.
    std::vector<uint32_t> block_starts;
    std::vector<PackedType> types;
    std::vector<char> packed;  // see `image/packed_blocks.h`
};

// The heap holds `ticket`, a box of its own, in place of `contents`: see `runtime/parcel.h`.
struct Parcel {
    Value ticket;
    Value contents;
};

struct Parcels {
    gc::Vector<Parcel> parcels;
    gc::Vector<Value> types;  // taken out of their names' sets; those that nothing else reaches are left out
};

// What belongs to this process is left out: profiles, `Ptr` values, the stacks of tasks, and objects that only weak
// references reach. No other thread may run meanwhile.
Snapshot take_snapshot(const Parcels& parcels = {});

// Every object that a snapshot would hold.
gc::Vector<Value> reachable_objects();

// Every code instance that a snapshot would hold.
gc::Vector<CodeInstance*> reachable_code_instances();

// Makes a mapped snapshot, with the room for its blocks, the runtime's state. `address_words` is read only if it is not
// at the preferred address.
void restore_snapshot(std::span<char> heap, std::span<const uint64_t> address_words,
                      std::span<const SavedIdentity> identities);

}  // namespace juliet
