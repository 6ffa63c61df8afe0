// What packages ask of the runtime directly.
#include <unistd.h>

#include "runtime/method.h"
#include "runtime/module.h"
#include "runtime/native.h"
#include "runtime/types.h"

namespace juliet {

// Whether a package cache is being built. Packages always load from source.
JULIET_NATIVE(int, jl_generating_output, ()) { return 0; }

// The log of compiled code that new methods invalidated, from which a package cache is refilled. There is no such
// cache, so the log is always empty.
JULIET_NATIVE(Value, jl_debug_method_invalidation, (int /*enable*/)) { return core.nothing; }

// Drops the references that an array holds at a zero-based index.
JULIET_NATIVE(void, jl_arrayunset, (Value array, int64_t index)) {
    apply({read_global(binding_of(core.base_module, "_unsetindex!"_sym), kLastWorld), array, box_int(index + 1)});
}

JULIET_NATIVE(long, jl_getpagesize, ()) { return sysconf(_SC_PAGESIZE); }
JULIET_NATIVE(long, jl_getallocationgranularity, ()) { return sysconf(_SC_PAGESIZE); }

}  // namespace juliet
