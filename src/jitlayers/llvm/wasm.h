// The plug-in's WebAssembly backend.
#pragma once

#include "codegen/wasm_backend.h"

namespace juliet::llvm_backend {

machine::WasmBackend& wasm_backend();

}  // namespace juliet::llvm_backend
