// Writing the loaded program as a WebAssembly module, with a loader for JavaScript beside it.
#pragma once

#include <string>

namespace juliet::wasm {

// Changes the library for good, so nothing else may run afterwards. Returns why it failed, or nothing.
std::string write_module(const std::string& path);

}  // namespace juliet::wasm
