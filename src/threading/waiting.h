// Lists of waiting tasks, and waiting for a task to end.
//
// A task that something else has woken stays in its list until it takes itself out, and a notifier passes over it.
// In all of these, `owner` is the object in which the list lies.
#pragma once

#include "threading/scheduler.h"

namespace juliet::threading {

// `Base.WaitQueue`.
struct WaitQueue : Object {
    WaitList list;
};

// Parks the task and lists it. The caller holds the list's guard.
void enlist(Value owner, WaitList& list, Task* task, bool goes_first = false);
void unlist(Value owner, WaitList& list, Task* task);  // if it is still there

// Takes out and claims the first task that still waits; null if there is none.
Task* claim_first(Value owner, WaitList& list, Wakeup wakeup);

// Suspends a task that is listed, and sees to it that it no longer is.
Wakeup wait_in(Value owner, WaitList& list, Task* task, Task* successor = nullptr);

void join(Task* awaited);  // returns once it has ended, however it did

}  // namespace juliet::threading
