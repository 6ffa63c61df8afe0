// Tier 0: running lowered code, by way of bytecode.
#pragma once

#include <array>

#include "runtime/code_info.h"
#include "runtime/method.h"

namespace juliet {

// `call` is empty for top-level code. Adds to `instance->warmth` for each back edge taken.
Value interpret(TaskState* task, MethodInstance* instance, Values call);

// The variables of a function that is being interpreted.
class LiveFrame {
public:
    LiveFrame(const InterpretedFrame& frame, Value* registers) : frame_(frame), registers_(registers) {}

    [[nodiscard]] MethodInstance* instance() const { return frame_.instance; }
    [[nodiscard]] CodeInfo* code() const { return frame_.code; }
    [[nodiscard]] Value& slot(uint32_t index) const { return registers_[index]; }  // null if unassigned
    [[nodiscard]] Value& ssa(uint32_t statement) const;  // meaningful only while that value is live

private:
    const InterpretedFrame& frame_;
    Value* registers_;
};

// How a loop that was offered to a compiler goes on.
struct LoopOutcome {
    Value result = nullptr;  // if not null, the function has returned this
    uint32_t resume_at = 0;  // otherwise the statement to interpret next, with the frame brought up to date
};

// Called on a back edge to statement `header`, after each `hot_loop_interval` back edges of one frame. To decline, it
// resumes at `header`. Compiled code includes the function's handlers, so what it throws goes to the caller.
// The frame is hidden from backtraces meanwhile.
extern LoopOutcome (*enter_hot_loop)(TaskState* task, LiveFrame frame, uint32_t header);
extern uint32_t hot_loop_interval;

// The last two entries that the call at `statement` dispatched to, or nulls: the types that the interpreter saw.
std::array<const DispatchEntry*, 2> observed_calls(const CodeInfo* code, uint32_t statement);

}  // namespace juliet
