// What the plug-in offers for WebAssembly.
#pragma once

#include <map>

#include "codegen/linker.h"
#include "codegen/machine.h"

namespace juliet::machine {

// In WebAssembly's own types, which have no addresses. A call must match exactly.
struct WasmSignature {
    Type result;
    std::vector<Type> parameters;
};

struct WasmRuntime {
    std::string error;  // empty on success
    std::map<std::string, WasmSignature> functions;
};

struct WasmProgram {
    Module module;  // without handlers, helpers or data symbols
    std::string runtime_file;
    std::vector<std::string> exports;
    std::string data_name;
    std::vector<uint8_t> data;
    uint32_t stack_bytes;
    uint32_t first_free_address;  // the linker's own data goes from here on
};

class WasmBackend {
public:
    virtual ~WasmBackend() = default;

    virtual WasmRuntime read_runtime(const std::string& file) = 0;
    // The same program gives the same bytes.
    virtual LinkedLibrary build(const WasmProgram& program) = 0;
};

}  // namespace juliet::machine
