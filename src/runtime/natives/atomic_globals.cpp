// The two atomic steps on a global variable from which the library builds the others.
#include "runtime/module.h"
#include "runtime/native.h"

namespace juliet {

// Stores `desired`, which has the variable's type, if the variable still holds `expected`; null stands for no value.
JULIET_NATIVE(bool, juliet_exchange_global, (Module * module, Symbol* name, Value expected, Value desired)) {
    Binding* binding = binding_of(module, name);
    if (binding->newest->kind != BindingKind::Variable) {
        write_global(binding, desired);  // declares the variable, or says why it cannot be assigned
        return true;
    }
    if (!__atomic_compare_exchange_n(&binding->value, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        return false;
    }
    gc::write_barrier(binding, &binding->value, desired);
    return true;
}

JULIET_NATIVE(Value, juliet_global_value, (Module * module, Symbol* name)) {
    return __atomic_load_n(&binding_of(module, name)->value, __ATOMIC_SEQ_CST);
}

}  // namespace juliet
