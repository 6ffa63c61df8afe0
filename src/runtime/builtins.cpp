#include "runtime/builtins.h"

#include "runtime/errors.h"

namespace juliet {

const BuiltinInfo kBuiltins[kBuiltinCount] = {
#define JULIET_DESCRIBE(id, name, least, most, purity) {name, least, most, Purity::purity, builtins::id},
    JULIET_BUILTINS(JULIET_DESCRIBE) JULIET_INTRINSICS(JULIET_DESCRIBE)
#undef JULIET_DESCRIBE
};

Value call_builtin(TaskState* task, BuiltinId id, Values arguments) {
    const BuiltinInfo& info = builtin_info(id);
    if (!info.accepts(arguments.size())) [[unlikely]] {
        const bool too_few = arguments.size() < static_cast<size_t>(info.least_arguments);
        throw_argument_error(std::string(info.name) + ": too " + (too_few ? "few" : "many") + " arguments (expected " +
                             std::to_string(too_few ? info.least_arguments : info.most_arguments) + ")");
    }
    return info.function(task, arguments);
}

}  // namespace juliet
