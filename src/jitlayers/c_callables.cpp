#include "jitlayers/c_callables.h"

#include "runtime/module.h"

namespace juliet::jit {

std::vector<CCallable> c_callables() {
    std::vector<CCallable> found;
    for (Value item : *static_cast<Array*>(find_global(core.base_module, "C_CALLABLES"_sym))) {
        const auto* entry = static_cast<SimpleVector*>(item);
        found.push_back({std::string(static_cast<String*>(entry->at(0))->view()), entry->at(1), entry->at(2),
                         static_cast<SimpleVector*>(entry->at(3))});
    }
    return found;
}

}  // namespace juliet::jit
