// Where the runtime's own files are.
#pragma once

#include <string>

namespace juliet {

// `lib/juliet`, found from the place of the running code, so that an installation can be moved. It holds the system
// image, its sources under `sysimg/`, and the LLVM plug-in.
std::string library_folder();

}  // namespace juliet
