// Running the finalizers that the collector has queued. Polls and allocations never do so, since compiled code
// assumes that they write no object: it happens in `GC.gc`, in `finalizer`, between top-level statements, where the
// library releases a lock or schedules tasks, and at exit.
#pragma once

#include "runtime/task.h"

namespace juliet {

// Connects the collector to the runtime, once `core` is filled in. Nothing is collected before.
void start_collector();

// Cheap if none is due. Does nothing while the task holds a lock or is itself in a finalizer.
void run_due_finalizers(TaskState* task);

}  // namespace juliet
