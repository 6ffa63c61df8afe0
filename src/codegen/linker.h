// What the plug-in offers for code that outlasts the process: linking, and knowledge of processors.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace juliet::machine {

struct LinkedLibrary {
    std::string error;  // empty on success
    std::vector<char> bytes;
    std::map<std::string, uint64_t> offsets;  // of the symbols that it defines, from where it is loaded
};

// What a shipped program is linked from.
struct ProgramInputs {
    bool is_library = false;
    std::string name{};                // by which a library's users find it
    std::vector<std::string> files{};  // the prelinked runtime
    std::vector<std::vector<char>> objects{};
    std::vector<std::string> exports{};  // names or patterns
    // Exported functions of any signature. Each jumps to what `juliet_exported_function` gives for its index.
    std::vector<std::string> forwarders{};
};

class WasmBackend;

class Linker {
public:
    virtual ~Linker() = default;

    // A shared object that exports nothing and needs only the C and C++ libraries. The same input gives the same bytes.
    virtual LinkedLibrary link_shared(std::span<const std::vector<char>> objects) = 0;

    // An executable or a shared library that needs only the C and C++ libraries.
    virtual LinkedLibrary link_program(const ProgramInputs& program) = 0;

    // A Zstandard frame. Only the plug-in has the compressor, which a shipped program should not carry.
    virtual std::vector<char> compress(std::span<const std::byte> bytes) = 0;

    virtual WasmBackend& wasm_backend() = 0;

    // Whether code for the processor of that name may use this extension, such as "avx2".
    virtual bool has_feature(const std::string& cpu, const std::string& feature) = 0;
};

// The plug-in exports one function under this name, to be called after its backend has been made.
constexpr const char* kLinkerEntryName = "juliet_llvm_linker";
using LinkerEntry = Linker* (*)();

}  // namespace juliet::machine
