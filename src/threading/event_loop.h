// Waking tasks at a time, or when a file descriptor is ready. libuv's loop does that on a thread of its own, which
// starts when it is first needed, so that a busy pool delays no event.
#pragma once

#include "runtime/task_object.h"

namespace juliet::threading {

struct Watch;

// The task is parked, and is woken with `nothing`. Times are nanoseconds on the monotonic clock.
Watch* watch_clock(Task* task, uint64_t deadline);
Watch* watch_descriptor(Task* task, int descriptor, bool for_writing);
// Every watch is ended once, whether or not it has fired, and before its task parks again.
void end_watch(Watch* watch);

bool has_pending_watches();

}  // namespace juliet::threading
