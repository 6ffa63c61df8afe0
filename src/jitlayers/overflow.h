// The implementation of `unlink_passive_frames`, which `runtime/overflow.h` describes.
#pragma once

#include "runtime/task.h"

namespace juliet::jit {

void shorten_overflowed_stack(const TaskState* task);

}  // namespace juliet::jit
