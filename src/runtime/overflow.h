// Making a stack overflow quick to unwind.
#pragma once

#include "runtime/task.h"

namespace juliet {

// If set, it is called just before the overflow is thrown, and may unlink frames that the throw would only pass
// through.
extern void (*unlink_passive_frames)(const TaskState* task);

}  // namespace juliet
