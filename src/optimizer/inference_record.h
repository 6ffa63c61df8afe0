// What a user's abstract interpreter keeps of each frame, so that tools can read the types of its statements later.
#pragma once

#include "inference/frame.h"

namespace juliet {

// Stores the record in `compiler_state`, which is free since such code never runs.
void record_frame(const Frame& frame);

// How Julia code sees an element of the lattice: a type, a `Vararg`, or a constant in a `Box`.
Value exported(Lattice element);

}  // namespace juliet
