// The collector, as the library sees it.
#include "runtime/builtins.h"
#include "runtime/native.h"

namespace juliet {

Value builtins::Finalizer(TaskState*, Values) { return core.nothing; }
JULIET_NATIVE(void, juliet_gc_collect, (bool)) {}
JULIET_NATIVE(bool, juliet_gc_enable, (bool)) { return true; }
JULIET_NATIVE(int64_t, juliet_gc_allocated_bytes, ()) { return 0; }
JULIET_NATIVE(void, juliet_add_finalizer, (Value, Value)) {}

}  // namespace juliet
