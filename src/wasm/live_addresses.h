// Which addresses a function still needs after each of its calls.
#pragma once

#include <map>

#include "codegen/machine.h"

namespace juliet::wasm {

struct LiveAddresses {
    std::vector<machine::ValueId> values;
    std::vector<machine::VariableId> variables;
};

// For each call that `is_safepoint` marks, by the index of its instruction. Constants and frame slots are left out.
std::map<machine::ValueId, LiveAddresses> live_addresses(const machine::Function& function,
                                                         const std::vector<bool>& is_safepoint);

}  // namespace juliet::wasm
