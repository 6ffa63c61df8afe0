// What the locations in a function's machine code mean. A table is made of heap objects, so an image can hold it.
#pragma once

#include "codegen/backend.h"
#include "ir/ssa.h"

namespace juliet::codegen {

// Backtraces need no others, and an image is much smaller without them. The first stays too, to name the function.
void keep_only_call_locations(machine::Function& function);

// Keeps the locations of `source` that the instructions of `function` have, and renumbers those.
SimpleVector* make_source_table(const ssa::Function& source, machine::Function& function);

// Appends the Julia frames for the machine code at `offset` in a function, innermost first. For a return address,
// pass the offset of the byte before it. Code without a location has no frames, unless `must_name_function` is set.
void describe_offset(const SimpleVector* table, std::span<const machine::CodeLocation> locations, uint32_t offset,
                     gc::Vector<SourceFrame>& frames, bool must_name_function = false);

size_t location_count(const SimpleVector* table);
void describe_location(const SimpleVector* table, uint32_t location, gc::Vector<SourceFrame>& frames);

}  // namespace juliet::codegen
