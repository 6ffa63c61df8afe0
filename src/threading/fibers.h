// The stacks on which tasks run. A fiber runs one task after another, and is given back when its thread turns to a
// task that already has one.
#pragma once

#include "runtime/task_object.h"

namespace juliet::threading {

constexpr uint32_t kLastRoomySizeClass = 1;

// It lies at the top of its own stack, and so is scanned with it.
struct Fiber {
    TaskState state;
    uintptr_t bottom = 0;
    // A root that keeps the task alive, until a shortage of stacks replaces it with a finalizer.
    std::atomic<Task*>* tenant = nullptr;
    uint32_t size_class = 0;  // 0 for the largest stacks
};

void prepare_fibers();   // before the first is acquired; may collect
Fiber* acquire_fiber();  // null if there is no memory for a stack; never collects
void release_fiber(Fiber* fiber);
bool has_larger_fiber_than(const Fiber& fiber);

// The tasks that have a fiber. No other thread may be running.
gc::Vector<Task*> tasks_on_fibers();

inline Fiber* fiber_of(TaskState* state) { return reinterpret_cast<Fiber*>(state); }

}  // namespace juliet::threading
