// Transfer functions: the result and the effects of each builtin, from what is known of its arguments.
// They do not depend on the world, so the optimiser uses them too. Builtins that do are refined in `special_calls.cpp`.
#pragma once

#include "inference/effects.h"
#include "inference/lattice.h"
#include "runtime/builtins.h"

namespace juliet {

struct Transfer {
    Lattice result;
    Effects effects;

    static Transfer throws() { return {Lattice::bottom(), effect::kFoldable}; }
    static Transfer total(Lattice result) { return {result, effect::kTotal}; }
    static Transfer pure(Lattice result, bool cannot_throw) {
        return {result, with_if(effect::kFoldable, effect::kNoThrow, cannot_throw)};
    }
};

// No argument is `Union{}`. The last may be the rest.
Transfer transfer_builtin(BuiltinId id, Lattices arguments);

// ---- Fields

// The index from 0 of the field that the constant `name` (a symbol or an Int) selects in `type`, or -1.
int64_t resolve_field(DataType* type, Value name);
bool is_atomic_field(const DataType* type, size_t index);
bool is_constant_field(const DataType* type, size_t index);  // never changes once it is defined
bool is_always_defined(DataType* type, size_t index);
// Whether the optional arguments of a field access, an ordering and a bounds check, ask for a plain access.
bool are_plain_access_options(Lattices options);

// The parts of `transfer_builtin`.
Transfer transfer_get_field(Lattices arguments);
Transfer transfer_set_field(Lattices arguments);
Transfer transfer_update_field(BuiltinId id, Lattices arguments);
Transfer transfer_is_defined(Lattices arguments);
Transfer transfer_field_count(Lattice object);
Transfer transfer_field_type(Lattices arguments);
Transfer transfer_new(Lattices arguments);
Transfer transfer_splat_new(Lattices arguments);
Transfer transfer_memory(BuiltinId id, Lattices arguments);
Transfer transfer_intrinsic(BuiltinId id, Lattices arguments);

// Appends the elements of a tuple or a named tuple; the last may be the rest. False if `value` may be something else.
bool append_elements(Lattice value, ScannedList<Lattice>& elements);

}  // namespace juliet
