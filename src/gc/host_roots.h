// The variables of a host that are roots while its thread is outside the runtime, where its stack is not scanned.
#pragma once

#include <vector>

namespace juliet::gc {

// The addresses of this thread's variables. Change the list only while the thread is running.
std::vector<void*>& host_variables();

// Whether this thread is attached, and neither outside nor blocked.
bool is_running();

}  // namespace juliet::gc
