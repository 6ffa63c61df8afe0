// Atomic operations on 1, 2, 4 or 8 aligned bytes, all sequentially consistent, and the fields that use them.
#pragma once

#include "runtime/value.h"

namespace juliet {

// Whether the processor can update this atomic field by itself. The others take a lock.
bool is_atomic_word(DataType* type, size_t index);

// Each gives what it found. Only the low `size` bytes of the operands count.
extern "C" uint64_t juliet_exchange_word(void* address, uint64_t desired, size_t size);
extern "C" uint64_t juliet_replace_word(void* address, uint64_t expected, uint64_t desired, size_t size);

}  // namespace juliet
