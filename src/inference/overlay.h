// Overlay method tables: lists of methods that are in no table of the runtime, and that hide the ordinary ones from an
// abstract interpreter.
#pragma once

#include "runtime/method.h"

namespace juliet {

// Like `find_methods`, with the methods of `overlay` first.
MethodMatches find_overlaid_methods(Values overlay, Value signature, World world, size_t limit);

}  // namespace juliet
