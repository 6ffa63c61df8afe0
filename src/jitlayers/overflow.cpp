// The C++ unwinder takes about a microsecond a frame, twice over, and an overflowed stack has millions. Nearly all are
// passive, and made by a few call sites. A passive frame is unlinked by copying what it saved (registers, the frame
// pointer and the return address) over what a passive frame further in saved: unwinding that one then unwinds both.
// No frame that is changed ever returns, since the work ends at the first that may catch.
#include "jitlayers/overflow.h"

#include <bit>
#include <unordered_map>

#include "jitlayers/frame_rules.h"

namespace juliet::jit {
namespace {

struct Frame {
    uintptr_t* pointer;  // at the caller's frame pointer, which the return address follows
    const FrameRule* rule;

    [[nodiscard]] uintptr_t& saved(int number) const { return pointer[rule->offsets[number] / int{sizeof(uintptr_t)}]; }
    [[nodiscard]] bool is_passive() const { return rule->role == FrameRule::Role::Passive; }
};

}  // namespace

__attribute__((noinline, no_sanitize("address"))) void shorten_overflowed_stack(const TaskState* task) {
    std::unordered_map<uintptr_t, FrameRule> rules;
    const FrameRule unknown;
    const auto caller_of = [&](const uintptr_t* pointer) __attribute__((no_sanitize("address"))) -> Frame {
        auto* caller = reinterpret_cast<uintptr_t*>(pointer[0]);
        if (caller <= pointer || pointer[0] + 2 * sizeof(uintptr_t) > task->stack.top) return {caller, &unknown};
        auto known = rules.find(pointer[1]);
        if (known == rules.end()) known = rules.emplace(pointer[1], frame_rule(pointer[1])).first;
        return {caller, &known->second};
    };

    Frame kept{nullptr, &unknown};
    Frame frame = caller_of(static_cast<uintptr_t*>(__builtin_frame_address(0)));
    while (frame.rule->role != FrameRule::Role::Other) {
        const Frame caller = caller_of(frame.pointer);
        // The caller must be passive too: a landing pad needs the stack pointer that only its callee's frame gives.
        if (kept.is_passive() && frame.is_passive() && caller.is_passive() &&
            (frame.rule->saved & ~kept.rule->saved) == 0) {
            for (uint32_t left = frame.rule->saved; left != 0; left &= left - 1) {
                kept.saved(std::countr_zero(left)) = frame.saved(std::countr_zero(left));
            }
        } else {
            kept = frame;
        }
        frame = caller;
    }
}

}  // namespace juliet::jit
