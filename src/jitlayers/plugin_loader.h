// Finding and loading the plug-in that holds all that needs LLVM.
#pragma once

#include "codegen/backend.h"
#include "codegen/linker.h"

namespace juliet::jit {

void set_plugin_cpu(const char* cpu);  // before the plug-in is loaded
bool is_plugin_installed();            // does not load it

// Loads the plug-in the first time, on any thread. Null if that fails; `plugin_error` then says why.
machine::OptimizingBackend* optimizing_backend();
const std::string& plugin_error();
void* plugin_symbol(const char* name);  // null when the backend is
machine::Linker* plugin_linker();       // null when the backend is

// Whether `JULIET_DUMP`, a list with commas, has this word.
bool wants_dump(std::string_view word);

}  // namespace juliet::jit
