// What `deepcopy` and `deserialize` need to build a mutable struct that may have undefined or constant fields.
#include "runtime/native.h"
#include "runtime/object.h"

namespace juliet {

JULIET_NATIVE(Value, juliet_shallow_copy, (Value object)) {
    Value copy = make_struct(type_of(object), Values());
    for (size_t i = 0; i < field_count(object); ++i) {
        if (Value field = get_field(object, i)) set_field(copy, i, field);
    }
    return copy;
}

JULIET_NATIVE(Value, juliet_unset_struct, (DataType * type)) { return make_struct(type, Values()); }

// `index` counts from 1, and `value` has the type of the field.
JULIET_NATIVE(void, juliet_initialize_field, (Value object, int64_t index, Value value)) {
    set_field(object, static_cast<size_t>(index - 1), value);
}

}  // namespace juliet
