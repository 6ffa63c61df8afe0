// Macro expansion and lowering. Invalid code throws `ErrorException("syntax: ...")`.
#pragma once

#include "runtime/ast.h"
#include "runtime/code_info.h"

namespace juliet {

// Macros run in the latest world. Leaves `module` and `toplevel` bodies and quoted code alone.
Value expand_macros(Module* module, Value expression, bool recursive = true);

struct LoweringOptions {
    Symbol* file;
    int64_t line;
    bool soft_scope = false;  // as at the prompt: loops assign existing globals
};

// Lowers one top-level expression whose macros are expanded. Forms that only the top-level evaluator runs (`module`,
// `toplevel`, `using`, `import`, `export`, `public`) become calls of `Core._eval`.
CodeInfo* lower_top_level(Module* module, Value expression, const LoweringOptions& options);

// Expands and lowers what a generator returned, as the body of `method`.
CodeInfo* lower_generated(Method* method, Value body);

}  // namespace juliet
