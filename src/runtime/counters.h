// Numbers that last across system images.
#pragma once

#include "runtime/value.h"

namespace juliet {

struct Counters {
    std::atomic<World> world;
    std::atomic<uint64_t> gensyms;
    std::atomic<uint32_t> entry_slots;  // how many are in use
};

inline Counters& counters() { return core.counters->as_span<Counters>()[0]; }

// `core.small_integers` holds a box for each `Int` in this range.
constexpr int64_t kFirstSmallInteger = -128;
constexpr size_t kSmallIntegerCount = 1152;

}  // namespace juliet
