// What guarded inlining needs from outside inference.
#pragma once

#include "runtime/code_info.h"

namespace juliet {

// A flag for code that is derived from other code and never interpreted: its last constant is its profile.
constexpr uint32_t kCarriesProfile = 1U << 16;

// The profile for code whose statements stand for these statements of `code`.
SimpleVector* profile_of_statements(const CodeInfo* code, std::span<const uint32_t> statements);

// Whether a module is `Core`, `Base` or inside one of them.
bool is_library_module(const Module* module);

}  // namespace juliet
