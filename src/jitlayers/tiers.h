// Giving code instances machine code: their first, and better code once they are hot.
#pragma once

#include "jitlayers/engine.h"
#include "jitlayers/measurement.h"
#include "runtime/method.h"

namespace juliet::jit {

// Without the plug-in, all compiled code is baseline code.
void choose_tiers(TierChoice choice);

// For tests: a baseline frame waits for LLVM after this many back edges, and goes on in its code.
void hurry_loops(int64_t back_edges);

// Fills the entry slot of `code`, unless it is filled. May run Julia code.
EntrySlot& ensure_compiled(CodeInstance* code);

// While one exists, what the compiler itself calls on this task is interpreted.
class CompilingScope {
public:
    CompilingScope();
    ~CompilingScope();
    CompilingScope(const CompilingScope&) = delete;
    CompilingScope& operator=(const CompilingScope&) = delete;

    static bool is_active(const TaskState* task);

private:
    bool was_active_;
    UnmeasuredScope unmeasured_{!was_active_};
};

}  // namespace juliet::jit
