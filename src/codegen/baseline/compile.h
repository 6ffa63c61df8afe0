// Baseline compilation for a chosen processor.
#pragma once

#include "codegen/backend.h"
#include "codegen/baseline/analysis.h"

namespace juliet::baseline {

Features host_features();

// As `Backend::load`.
CompiledModule compile(const Module& module, std::span<void* const> addresses, Features features);

}  // namespace juliet::baseline
