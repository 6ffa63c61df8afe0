// From machine-level code as every backend gets it, to code that assumes nothing that WebAssembly lacks.
#pragma once

#include "codegen/ssa/lower.h"
#include "codegen/wasm_backend.h"
#include "wasm/heap_image.h"

namespace juliet::wasm {

// A function that the host or the module's runtime calls by name.
struct Entry {
    std::string name;
    uint32_t function = 0;  // a specialized entry that takes only scalars
    bool is_result_signed = false;
    bool prepares = true;  // whether it may be the first to run
};

// A word of the image that must hold the address of a function.
struct FunctionPointer {
    uint32_t address;
    uint32_t function;
};

// Leaves out the functions that neither of those reaches, and adds the objects that the others name to `image`.
machine::Module legalize(const codegen::LoweredModule& lowered, std::span<const Entry> entries,
                         std::span<const FunctionPointer> pointers, const machine::WasmRuntime& runtime,
                         HeapImage& image);

}  // namespace juliet::wasm
