// Macro hygiene: keeps the names in a macro's result apart from those of its caller.
#pragma once

#include "runtime/ast.h"

namespace juliet {

// Takes an `Expr(:"hygienic-scope", body, module)` whose macros are expanded. Variables that the body binds get new
// names, its other names become references into the module, and `Expr(:escape, x)` leaves `x` to the scope outside.
Value resolve_hygiene(Expr* scope);

}  // namespace juliet
