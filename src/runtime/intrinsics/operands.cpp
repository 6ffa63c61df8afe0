// The errors of intrinsics.
#include "runtime/intrinsics/operands.h"

#include "runtime/errors.h"

namespace juliet::intrinsics {

void fail(BuiltinId id, std::string_view problem) {
    throw_error(std::string(builtin_info(id).name).append(": ").append(problem));
}

DataType* result_type(BuiltinId id, Value argument) {
    auto* type = as<DataType>(argument);
    if (type == nullptr || !type->has(kConcrete) || !type->name->is_primitive) {
        fail(id, "target type not a leaf primitive type");
    }
    return type;
}

}  // namespace juliet::intrinsics
