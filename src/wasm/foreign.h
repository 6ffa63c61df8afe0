// Which function of the module's runtime stands for a symbol of lowered code.
#pragma once

#include "codegen/ssa/lower.h"
#include "codegen/wasm_backend.h"

namespace juliet::wasm {

struct RuntimeFunction {
    std::string name;
    const machine::WasmSignature* signature = nullptr;  // null if the runtime has nothing that fits
};

// For the call at `position` in `function`, whose callee is not Julia code. A call through a pointer has no name.
RuntimeFunction runtime_function(const machine::WasmRuntime& runtime, const codegen::LoweredModule& lowered,
                                 const machine::Function& function, size_t position);

// What an instruction does that WebAssembly cannot, in words; empty if nothing.
std::string unavailable_action(const machine::WasmRuntime& runtime, const codegen::LoweredModule& lowered,
                               const machine::Function& function, size_t position);

}  // namespace juliet::wasm
