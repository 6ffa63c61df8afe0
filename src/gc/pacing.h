// When to collect. Decisions depend on sizes alone, never on time, so that a run can be repeated.
#pragma once

#include "gc/collector.h"

namespace juliet::gc {

// Counts towards the next collection, and collects first if one is due.
void charge_allocation(size_t bytes);

// Under stress every cell counts. Returns how many one run may hold.
size_t stress_run_limit();
void charge_stress(size_t cells);

// After the system has refused memory. Returns whether it is worth asking again.
bool collect_for_room();
[[noreturn]] void fail_out_of_memory();
// The same where nothing can be collected: frees what was held back, if it still is, and brings on a full collection.
bool spend_reserve();

// For the collector: takes back what is free in every thread's runs.
void take_back_runs();

}  // namespace juliet::gc
