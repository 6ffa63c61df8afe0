// Checks that the builtins share.
#pragma once

#include "runtime/builtins.h"
#include "runtime/errors.h"
#include "runtime/types.h"

namespace juliet {

inline int64_t expect_int(Value value, std::string_view function) {
    if (!is_int(value)) throw_type_error(function, "", core.int64_type, value);
    return unbox<int64_t>(value);
}

inline bool expect_bool(Value value, std::string_view function) {
    if (type_of(value) != core.bool_type) throw_type_error(function, "", core.bool_type, value);
    return unbox<bool>(value);
}

inline Value expect_type(Value value, std::string_view function) {
    if (!is_type(value)) throw_type_error(function, "", core.type_name->wrapper, value);
    return value;
}

inline void expect_instance(Value value, Value type, std::string_view function) {
    if (type_of(value) != type && type != core.any_type && !isa(value, type))
        throw_type_error(function, "", type, value);
}

}  // namespace juliet
