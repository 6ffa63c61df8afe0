// Calls of builtins whose arguments say enough for inline code. Each gives nothing, and writes nothing that has an
// effect, where the runtime's function has to do the work. That function also reports every failed check.
#pragma once

#include "codegen/ssa/emitter.h"

namespace juliet::codegen {

struct BuiltinCall {
    BuiltinId id;
    Data arguments;
    Value result_type;
    bool may_throw = true;
    bool on_stack = false;
    bool may_reassociate = false;
    machine::VariableId spare_buffer = kNone;  // of a `memorynew` on the stack: null, or a memory from an earlier round
};

Datum lower_builtin(Emitter& emitter, const BuiltinCall& call);  // inline or not

std::optional<Datum> lower_intrinsic(Emitter& emitter, const BuiltinCall& call);
std::optional<Datum> lower_memory_builtin(Emitter& emitter, const BuiltinCall& call);
std::optional<Datum> lower_atomic_field(Emitter& emitter, const BuiltinCall& call, size_t index);
std::optional<Datum> lower_foreign_call(Emitter& emitter, const BuiltinCall& call);

// Unless `condition` holds, lets the runtime's function throw its error.
void check(Emitter& emitter, ValueId condition, const BuiltinCall& call);

}  // namespace juliet::codegen
