// What the process knows of a code instance that has no final code yet. None of it outlasts the process.
#pragma once

#include "runtime/method.h"

namespace juliet::jit {

// Optimised code for the rest of a function from one loop header on.
struct Continuation {
    uint32_t header;
    std::atomic<void*> entry = nullptr;   // null until it is compiled
    std::atomic<double> last_wanted = 0;  // when a frame last asked for it, as `now` gives it
    Continuation* older;
};

enum class Stage : uint8_t { Uncompiled, Baseline, Queued, Final };

// Threads update the counts without synchronization: a lost count only delays a better tier.
struct Profile {
    std::atomic<int32_t> calls_left;  // first, where generated code expects it
    std::atomic<uint32_t> loop_reports = 0;
    std::atomic<uint32_t> missed_continuations = 0;
    std::atomic<double> hot_since = 0;
    std::atomic<double> last_wanted = 0;  // when a fresh call last reported
    std::atomic<Stage> stage = Stage::Uncompiled;
    std::atomic<Continuation*> continuations = nullptr;
    CodeInstance* code;
    std::atomic<MethodInstance*> whole = nullptr;  // if `code` is the rest of an interpreted function, that function
};

constexpr int32_t kCallsBeforeOptimizing = 40000;

// Both are made on first use, and then `code` lives for ever.
Profile& profile_of(CodeInstance* code);
EntrySlot& entry_slot_of(CodeInstance* code);

}  // namespace juliet::jit
