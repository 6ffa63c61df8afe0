// Finding all the code that a program can run, since a WebAssembly module cannot compile any more.
#pragma once

#include "codegen/wasm_backend.h"
#include "runtime/method.h"

namespace juliet::wasm {

// What a dynamic call with exactly these types runs.
struct CallTarget {
    DataType* signature;
    CodeInstance* code;  // null if it needs what WebAssembly lacks
};

struct ClosedWorld {
    std::string refusal;                  // with the chain of calls; empty if the program fits
    gc::Vector<CodeInstance*> instances;  // the roots come first
    gc::Vector<CallTarget> calls;
    gc::Vector<SimpleVector*>
        applied_types;  // each is a type that is made at run time, its constructor, and parameters
};

// `made_by_runtime` are values, and types of values, that appear without any Julia code making them.
ClosedWorld close_world(std::span<CodeInstance* const> roots, Values made_by_runtime,
                        const machine::WasmRuntime& runtime);

}  // namespace juliet::wasm
