// Finding all the code that a program can run, since a WebAssembly module cannot compile any more.
#pragma once

#include "wasm/bodies.h"

namespace juliet::wasm {

// What a dynamic call with exactly these types does. It throws if it has neither code nor a result.
struct CallTarget {
    DataType* signature;
    CodeInstance* code;
    Value result;
};

// The result of a builtin that needs the type system.
struct BuiltinAnswer {
    BuiltinId builtin;
    SimpleVector* arguments;
    Value result;
};

struct ClosedWorld {
    Verdict verdict;
    gc::Vector<CodeInstance*> instances;  // the roots come first
    gc::Vector<CallTarget> calls;
    gc::Vector<BuiltinAnswer> answers;
    gc::Vector<Value> objects;        // that the module needs, although no code names them
    gc::Vector<Value> tested_types;   // the same for the second argument of `isa`
    gc::Vector<DataType*> gatherers;  // the instances of `Base.Gathered` that the runtime may make
};

ClosedWorld close_world(std::span<CodeInstance* const> roots, const machine::WasmRuntime& runtime);

}  // namespace juliet::wasm
