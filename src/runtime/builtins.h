// Builtins: the functions that Julia code cannot define. Intrinsics are the builtins on primitive values.
// Each is the only instance of its own subtype of `Core.Builtin`, and is a constant in `Core` or `Core.Intrinsics`.
#pragma once

#include "runtime/builtin_table.h"
#include "runtime/task.h"

namespace juliet {

enum class BuiltinId : uint16_t {
#define JULIET_DECLARE(id, name, least, most, purity) id,
    JULIET_BUILTINS(JULIET_DECLARE) JULIET_INTRINSICS(JULIET_DECLARE)
#undef JULIET_DECLARE
        None
};

constexpr size_t kBuiltinCount = static_cast<size_t>(BuiltinId::None);
constexpr bool is_intrinsic(BuiltinId id) { return id >= BuiltinId::Bitcast && id != BuiltinId::None; }

enum class Purity : uint8_t { Pure, Fresh, Reads, Writes };

// `arguments` leaves out the callee, and has a size that the table allows.
using BuiltinFunction = Value (*)(TaskState* task, Values arguments);

struct BuiltinInfo {
    const char* name;
    int least_arguments;
    int most_arguments;
    Purity purity;
    BuiltinFunction function;

    [[nodiscard]] bool accepts(size_t count) const {
        return count >= static_cast<size_t>(least_arguments) && count <= static_cast<size_t>(most_arguments);
    }
};

extern const BuiltinInfo kBuiltins[kBuiltinCount];
inline const BuiltinInfo& builtin_info(BuiltinId id) { return kBuiltins[static_cast<size_t>(id)]; }
inline Value builtin_function(BuiltinId id) { return core.builtins->at(static_cast<size_t>(id)); }

inline bool is_builtin(const Object* value) { return type_of(value)->super == core.builtin_type; }
// A builtin's type name keeps the id in place of its count of uninitialised fields, having no fields.
inline BuiltinId builtin_id(const Object* value) {
    return is_builtin(value) ? static_cast<BuiltinId>(type_of(value)->name->n_uninitialized) : BuiltinId::None;
}

Value call_builtin(TaskState* task, BuiltinId id, Values arguments);  // checks the number of arguments

// `builtins::GetField` implements `BuiltinId::GetField`, and so on.
namespace builtins {
#define JULIET_DECLARE(id, name, least, most, purity) Value id(TaskState* task, Values arguments);
JULIET_BUILTINS(JULIET_DECLARE)
JULIET_INTRINSICS(JULIET_DECLARE)
#undef JULIET_DECLARE
}  // namespace builtins

}  // namespace juliet
