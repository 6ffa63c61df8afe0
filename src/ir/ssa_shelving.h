// The form in which a system image keeps compact IR. Most of it is never read again, so it is stored at about a quarter
// of its size, with equal blobs shared, and `CompactFunction` restores what it needs.
#pragma once

#include <string>
#include <unordered_map>

#include "runtime/value.h"

namespace juliet::ssa {

class Shelver {
public:
    // Replaces the blob of `compacted` by `svec(encoded blob)`, unless that was done before.
    void shelve(SimpleVector* compacted);

private:
    std::unordered_map<std::string, SimpleVector*> shared_;  // the shelved functions keep these alive
};

// The blob of `compacted`, which it holds in plain form from then on.
String* unshelved_blob(SimpleVector* compacted);

}  // namespace juliet::ssa
