// Which function each address of generated code belongs to, for backtraces and for `perf`.
#pragma once

#include "codegen/backend.h"
#include "runtime/errors.h"

namespace juliet::jit {

// `sources` is the function's source table, which the caller keeps alive. Does not touch the heap.
void register_code(machine::CompiledFunction function, const SimpleVector* sources, const char* tier);
// Names the function in /tmp/perf-PID.map, if `JULIET_PERF_MAP` is set.
void announce_to_profilers(const machine::CompiledFunction& function, std::string_view name);

// These serve `ExecutionEngine`, and take return addresses.
bool is_generated_code(uintptr_t address);
void describe_address(uintptr_t address, gc::Vector<SourceFrame>& frames);

// Appends the frames for any address, as `codegen::describe_offset` does. Gives the tier that made the code, "image",
// or null if it is not generated code.
const char* describe_instruction(uintptr_t address, bool must_name_function, gc::Vector<SourceFrame>& frames);

}  // namespace juliet::jit
