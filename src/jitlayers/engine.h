// Chooses the tier in which each function runs, and gives the runtime its `ExecutionEngine`.
#pragma once

#include <cstdint>

namespace juliet {

enum class TierChoice : uint8_t { Automatic, Interpret, Baseline, Llvm };

struct EngineOptions {
    TierChoice tier = TierChoice::Automatic;
    const char* trace_compile = nullptr;  // "stderr" or a file name
    const char* cpu_target = nullptr;
    bool uses_llvm = true;  // for hot code, if the tier is automatic
};

// Fills in `engine`. Everything is interpreted until `start_compiling`.
void install_engine();
// False, after a message, if an option cannot be followed.
bool start_compiling(const EngineOptions& options);

}  // namespace juliet
