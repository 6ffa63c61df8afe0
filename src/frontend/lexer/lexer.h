// Splits Julia source into tokens.
// The lexer has no state: a token follows from the text and the token before it. So the parser can look ahead
// freely, and can resume anywhere after it has read the contents of a string.
#pragma once

#include <string_view>

#include "frontend/lexer/token.h"

namespace juliet::syntax {

// The token that follows `previous`, past blanks and comments. Never fails: bad input gives `Kind::Invalid`.
Token next_token(std::string_view text, const Token& previous);

}  // namespace juliet::syntax
