// The compressed part of a shipped program's snapshot: blocks that are expanded in place when a parcel is opened.
// A block refers only to itself, to the snapshot's plain part, and to block 0, which holds what several others share.
#pragma once

#include "codegen/linker.h"
#include "image/snapshot.h"

namespace juliet {

// Moves the snapshot's blocks from `heap` to `packed`.
void pack_blocks(Snapshot& snapshot, machine::Linker& compressor);

// `heap` is the start of the mapped snapshot, and has untouched room for the blocks.
void provide_parcels(char* heap, std::span<const char> packed);

}  // namespace juliet
