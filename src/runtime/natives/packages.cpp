// What packages ask of the runtime directly.
#include "runtime/native.h"

namespace juliet {

// Whether a package cache is being built. Packages always load from source.
JULIET_NATIVE(int, jl_generating_output, ()) { return 0; }

}  // namespace juliet
