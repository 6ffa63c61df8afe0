#include "jitlayers/interpreted_modules.h"

#include <algorithm>

#include "runtime/method.h"
#include "runtime/native.h"
#include "runtime/types.h"

namespace juliet::jit {

static List* interpreted_modules() { return lasting_list("interpreted_modules"_sym, make_list); }

bool is_interpreted_module(const Module* module) {
    const Values modules = interpreted_modules()->values();
    return std::find(modules.begin(), modules.end(), module) != modules.end();
}

bool names_interpreted_module(Value type) {
    const auto* data = as<DataType>(unwrap_union_all(type));
    if (data == nullptr) return false;
    check_stack();
    return is_interpreted_module(data->name->module) ||
           std::any_of(data->parameters->begin(), data->parameters->end(), names_interpreted_module);
}

JULIET_NATIVE(void, juliet_interpret_module, (Value module)) {
    const std::lock_guard guard(world_lock);
    interpreted_modules()->push(expect<Module>(module, "@compiler_options"));
}

}  // namespace juliet::jit
