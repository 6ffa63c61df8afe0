// Lowering the body of one function.
#pragma once

#include "codegen/ssa/signature.h"

namespace juliet::codegen {

// `source` is the IR of `code`, or the rest of it.
machine::Function lower_function(Unit& unit, const ssa::Function& source, const Signature& signature,
                                 CodeInstance* code);

}  // namespace juliet::codegen
