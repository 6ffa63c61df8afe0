// The command-line options that the runtime needs before any Julia code runs. `Base._start` reads the others.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "jitlayers/engine.h"

namespace juliet {

struct Options {
    EngineOptions engine;
    const char* image = nullptr;  // null for the default one
    const char* output_image = nullptr;
    const char* output_executable = nullptr;
    const char* output_library = nullptr;
    const char* output_wasm = nullptr;
    const char* threads = nullptr;
    const char* measuring_option = nullptr;  // one that asks for coverage, allocations or a profile
    bool loads_sources = false;
    bool counts_library_lines = false;
    bool omits_native_code = false;
    uint64_t gc_stress = 0;
    uint64_t heap_size_hint = 0;
    bool shows_help = false;
    bool shows_version = false;
    std::vector<const char*> remaining;
    std::string error;  // empty if the options are valid
};

Options parse_options(int argc, char** argv);

extern const char* const kUsage;

}  // namespace juliet
