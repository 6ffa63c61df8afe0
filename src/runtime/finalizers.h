// Running the finalizers that the collector has queued. It happens in `GC.gc`, in `finalizer`, between top-level
// statements, on the interpreter's back edges, where compiled code calls the runtime to allocate, where the library
// releases a lock or schedules tasks, and at exit. Polls and the runtime's own allocations never do it.
#pragma once

#include "runtime/task.h"

namespace juliet {

// Connects the collector to the runtime, once `core` is filled in. Nothing is collected before.
void start_collector();

// Cheap if none is due. Does nothing while the task holds a lock or is itself in a finalizer.
void run_due_finalizers(TaskState* task);

// For Julia code that does none of the other things. Compiled code assumes that an allocation writes no object, so to
// the interrupted code a finalizer is like another thread: it may see its stores late, unless they are atomic.
void run_finalizers_before_allocating();

}  // namespace juliet
