// The instruction set extensions that generated code may use, as an image records them: a bit for each.
#pragma once

#include <cstdint>
#include <string>

namespace juliet {

uint64_t processor_features();
// Those of the processor that LLVM knows by this name. The plug-in must be loaded.
uint64_t processor_features(const std::string& cpu);

}  // namespace juliet
