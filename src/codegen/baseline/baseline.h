// The backend that compiles in microseconds, for x86-64.
#pragma once

#include "codegen/backend.h"

namespace juliet {

// Costs nothing until its first `load`, which fails only when the memory for code runs out.
machine::Backend& baseline_backend();

}  // namespace juliet
