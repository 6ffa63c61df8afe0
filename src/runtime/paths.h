// Where the runtime's own files are.
#pragma once

#include <string>

namespace juliet {

// `lib/juliet`, found from the place of the running code, so that an installation can be moved. It holds the system
// image, its sources under `sysimg/`, and the LLVM plug-in.
std::string library_folder();

// Whether the runtime is linked into a shipped program, which has no such folder and holds its own native code.
extern bool is_standalone;

}  // namespace juliet
