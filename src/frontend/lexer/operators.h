// The spellings of Julia's operators, with their precedence.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "frontend/lexer/token.h"

namespace juliet::syntax {

// The longest operator that starts at `offset`, with its broadcasting dot and its suffix.
std::optional<Token> match_operator(std::string_view text, std::size_t offset);

}  // namespace juliet::syntax
