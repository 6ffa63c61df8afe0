// The functions that `Base.@ccallable` has marked, as a linker sees them.
#pragma once

#include <string>
#include <vector>

#include "runtime/value.h"

namespace juliet::jit {

struct CCallable {
    std::string name;
    // `Base.C_CALLABLES` keeps these alive.
    Value function;
    Value result_type;
    SimpleVector* parameter_types;
};

std::vector<CCallable> c_callables();

}  // namespace juliet::jit
