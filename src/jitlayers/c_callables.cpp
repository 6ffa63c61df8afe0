#include "jitlayers/c_callables.h"

#include "runtime/module.h"
#include "runtime/types.h"

namespace juliet::jit {
namespace {

// The macro accepts only numbers, pointers and `Cvoid`.
machine::Type machine_type(Value type) {
    using machine::Type;
    if (type == core.nothing_type) return Type::Void;
    if (type == core.float32_type) return Type::F32;
    if (type == core.float64_type) return Type::F64;
    if (as_instance_of(type, core.pointer_name) != nullptr || type == find_global(core.base_module, "Cstring"_sym))
        return Type::Ptr;
    switch (static_cast<DataType*>(type)->layout->size) {
        case 1: return Type::I8;
        case 2: return Type::I16;
        case 4: return Type::I32;
        default: return Type::I64;
    }
}

}  // namespace

std::vector<CCallable> c_callables() {
    std::vector<CCallable> found;
    for (Value item : *static_cast<Array*>(find_global(core.base_module, "C_CALLABLES"_sym))) {
        const auto* entry = static_cast<SimpleVector*>(item);
        CCallable callable{std::string(static_cast<String*>(entry->at(0))->view()),
                           machine_type(entry->at(2)),
                           {},
                           entry->at(1),
                           entry->at(2),
                           static_cast<SimpleVector*>(entry->at(3))};
        for (Value type : *callable.parameter_types) callable.parameters.push_back(machine_type(type));
        found.push_back(std::move(callable));
    }
    return found;
}

}  // namespace juliet::jit
