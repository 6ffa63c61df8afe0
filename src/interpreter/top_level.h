// Evaluating top-level code: expressions, source text and modules.
#pragma once

#include <string>

#include "frontend/lowering.h"
#include "runtime/module.h"

namespace juliet {

// Keeps `position` at the statement that is running, so that it says where an error arose.
Value evaluate(Module* module, Value expression, LoweringOptions& position);
Value evaluate(Module* module, Value expression);

// Gives a module what `module` has and `baremodule` has not: `using Base`, `eval` and `include`.
void add_standard_definitions(Module* module);

// The modules that have an `__init__`, in the order in which they were finished. A system image saves this.
List* modules_with_initializers();

// Evaluates `using`, `import`, `export` or `public`.
void evaluate_import(Module* module, const Expr* statement);
void evaluate_export(Module* module, const Expr* statement);

// Evaluates `folder/core/boot.jl` and `folder/base/Base.jl`. Reports a failure on standard error and returns false.
// With JULIET_BOOT_KEEP_GOING set, it reports each statement that fails and goes on.
bool load_library(const std::string& folder);

// The files that it has read, as symbols.
List* library_sources();

// Prints an exception and the top of its backtrace without the library's help.
void report_raw_exception(Value exception, Value backtrace);

}  // namespace juliet
