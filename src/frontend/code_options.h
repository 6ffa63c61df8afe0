// `--check-bounds` and `--inline`. They change the marks on lowered code, which every tier then follows.
#pragma once

#include "runtime/code_info.h"

namespace juliet {

enum class BoundsOption : uint8_t { AsDeclared, Always, Never };

struct CodeOptions {
    BoundsOption bounds = BoundsOption::AsDeclared;
    bool inlines = true;
};

inline CodeOptions code_options;  // set before other threads start

// Changes `code` in place, so nothing may be compiling it.
void apply_options(const CodeOptions& options, CodeInfo* code);

}  // namespace juliet
