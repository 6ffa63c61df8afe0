// Entering the runtime from C, in a callback or a function of the embedding API, on any thread.
#pragma once

#include "gc/collector.h"
#include "runtime/task.h"

namespace juliet {

// While one exists the thread may use the heap. A thread that the runtime has not seen is adopted until it ends.
class ForeignEntry {
public:
    ForeignEntry();

    [[nodiscard]] TaskState* task() const { return task_; }
    // Whether there is no Julia frame to which an exception could go.
    [[nodiscard]] bool came_from_outside() const { return came_from_outside_; }

private:
    TaskState* task_;
    bool came_from_outside_;
    gc::RunningRegion running_;
};

}  // namespace juliet
