// What the tools that measure a program may know of the collector.
#pragma once

#include <cstddef>

namespace juliet::gc {

// If set, it is called just before each allocation, with the bytes that this takes. It must not allocate objects.
// A thread's runs then hold one cell each; those that it has already are taken back by the next collection.
inline void (*allocation_observer)(size_t bytes) = nullptr;

// Whether threads are stopped for a collection, or asked to stop. Safe in a signal handler.
bool is_collecting();

}  // namespace juliet::gc
