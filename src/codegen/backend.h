// What a backend does with the machine-level code that a `Builder` has recorded.
#pragma once

#include "codegen/machine.h"

namespace juliet::machine {

// The machine code from `offset` in its function up to the next entry came from instructions with this location.
// Every call is covered, so the entry for a return address is the last one whose offset lies below it.
struct CodeLocation {
    uint32_t offset;
    uint32_t location;
};

struct CompiledFunction {
    void* address = nullptr;  // null in an object file, and for a helper that was inlined everywhere
    uint32_t size = 0;
    std::vector<CodeLocation> locations;  // sorted by offset
};

struct CompiledModule {
    std::string error;                        // empty on success
    std::vector<CompiledFunction> functions;  // one for each of the module's
    std::vector<char> object_file;            // only from `emit_object`
};

// Any thread may call these, and several at once. They never touch the heap or run Julia code.
class Backend {
public:
    virtual ~Backend() = default;

    // Makes code that runs in this process for ever, and that C++ exceptions can unwind. `addresses` has an entry for
    // each symbol, which is null for those that the module defines.
    virtual CompiledModule load(const Module& module, std::span<void* const> addresses) = 0;
};

constexpr uint32_t kInNativeTable = uint32_t{1} << 31;
constexpr const char* kNativeTableSuffix = "_native";

struct ObjectOptions {
    std::string cpu{};     // empty for this machine's
    std::string triple{};  // empty for this machine's
    // Without a table, the linker resolves all symbols by name. With one, the address of a symbol whose entry in
    // `table_indices` is not `kNone` is read from that index of the array to which the variable `table` points.
    std::string table{};
    std::vector<uint32_t> table_indices{};
};

enum class Listing : uint8_t { Translated, Optimized, IntelAssembly, AttAssembly };

class OptimizingBackend : public Backend {
public:
    // A position-independent relocatable object. The same module and options give the same bytes.
    virtual CompiledModule emit_object(const Module& module, const ObjectOptions& options) = 0;
    // The backend's own form of the module, as text. With locations, its line numbers are those plus 1.
    virtual std::string print(const Module& module, Listing form, bool has_locations) = 0;
};

struct PluginOptions {
    const char* cpu = nullptr;        // for `load`; null for this machine's
    const char* arguments = nullptr;  // LLVM's command-line options, separated by spaces
    bool dump_ir = false;             // to standard error
    bool dump_assembly = false;
};

// A hash of the plug-in's sources and of the interfaces between it and the runtime. Each has a copy of its own.
extern const uint64_t kPluginBuild;
constexpr const char* kPluginBuildName = "juliet_plugin_build";  // a function that gives the plug-in's

// The plug-in exports one function under this name. It is called once; it gives null and sets `error` on failure.
constexpr const char* kPluginEntryName = "juliet_llvm_backend";
using PluginEntry = OptimizingBackend* (*)(const PluginOptions& options, std::string& error);

}  // namespace juliet::machine
