// Turning the failure of an allocation outside the collected heap into an `OutOfMemoryError`.
#pragma once

#include <cstddef>

namespace juliet {

// Makes what is needed to throw the error when there is no room even for its backtrace.
void prepare_out_of_memory_error();

// Covers `operator new`. Only for a process that is Juliet's own, since the handler is global.
void handle_failures_of_new();

// If set, a thread that runs no Julia code calls this when `operator new` fails. It must not return.
extern thread_local void (*give_up_thread)();

// If `library` is GMP or uses it, makes GMP throw where it would end the process.
void guard_gmp_allocations(void* library);

// Whether the process could map this much more.
bool has_address_space(size_t bytes);

}  // namespace juliet
