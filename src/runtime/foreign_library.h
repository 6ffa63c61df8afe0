// Finding the C function or variable that a `ccall` or `cglobal` names.
#pragma once

#include "runtime/value.h"

namespace juliet {

// With an empty `library`: a `JULIET_NATIVE` function, or a symbol of the process. Libraries are opened on first use,
// under the given name or with `.so` added. Throws an error that names what is missing.
void* find_foreign_symbol(std::string_view name, std::string_view library);

// `callee` is a pointer, a name (symbol or string), or a tuple of a name and perhaps a library.
void* find_foreign_symbol(Value callee);

}  // namespace juliet
