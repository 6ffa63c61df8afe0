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

struct Unavailable {
    std::string action{};               // in words; empty if there is nothing
    bool is_for_unknown_types = false;  // a builtin, which may only be there to report a failed check
};

// What an instruction does that WebAssembly cannot.
Unavailable unavailable_action(const machine::WasmRuntime& runtime, const codegen::LoweredModule& lowered,
                               const machine::Function& function, size_t position);

}  // namespace juliet::wasm
