// Running Julia source from a test.
#pragma once

#include <stdexcept>

#include "frontend/parser.h"
#include "interpreter/top_level.h"
#include "runtime/method.h"

namespace juliet {

// Evaluates `source` in `Main` and moves to the latest world. A Julia error fails the test, with its description.
inline Value run_julia(std::string_view source) {
    const ParseResult parsed = parse(source, "test.jl"_sym, ParseRule::All);
    if (!parsed.error.empty()) throw std::runtime_error(parsed.error);
    Value result = nullptr;
    Value failure = catching([&] { result = evaluate(core.main_module, parsed.tree); });
    if (failure != nullptr) throw std::runtime_error(describe(failure));
    current_task()->world = latest_world();
    return result;
}

}  // namespace juliet
