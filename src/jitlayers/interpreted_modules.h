// Modules that asked, with `Base.Experimental.@compiler_options compile=min`, for their own code to be interpreted.
#pragma once

#include "runtime/value.h"

namespace juliet::jit {

bool is_interpreted_module(const Module* module);

// Whether a type from such a module is `type` or among its parameters. An image holds no code for those.
bool names_interpreted_module(Value type);

}  // namespace juliet::jit
