// Following frame pointers, which the runtime and all generated code keep. That takes a few nanoseconds a frame, reads
// nothing but the stack, and so is safe in a signal handler.
#pragma once

#include "runtime/task.h"

namespace juliet {

struct MachineFrame {
    const MachineFrame* caller;
    uintptr_t return_address;
};

// Foreign code may use the frame pointer's register for anything.
inline bool is_plausible_frame(const void* frame, uintptr_t lowest, const TaskState* task) {
    const auto address = reinterpret_cast<uintptr_t>(frame);
    return address >= lowest && address % alignof(MachineFrame) == 0 &&
           address <= task->stack.top - sizeof(MachineFrame);
}

// Visits the interpreted frames and the return addresses, innermost first, until a visitor gives false.
// `innermost` is a frame pointer, or null if none is known.
template <class VisitInterpreted, class VisitAddress>
__attribute__((no_sanitize("address"))) void walk_stack(const TaskState* task, const void* innermost,
                                                        VisitInterpreted visit_interpreted,
                                                        VisitAddress visit_address) {
    const InterpretedFrame* interpreted = task->frame;
    const auto* frame = static_cast<const MachineFrame*>(innermost);
    while (frame != nullptr || interpreted != nullptr) {
        if (interpreted != nullptr && (frame == nullptr || static_cast<const void*>(interpreted) < frame)) {
            if (!visit_interpreted(*interpreted)) return;
            interpreted = interpreted->caller;
        } else {
            if (!visit_address(frame->return_address)) return;
            const bool goes_on = is_plausible_frame(frame->caller, reinterpret_cast<uintptr_t>(frame + 1), task);
            frame = goes_on ? frame->caller : nullptr;
        }
    }
}

}  // namespace juliet
