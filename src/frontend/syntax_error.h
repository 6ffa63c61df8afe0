// What the lexer and the parser throw at bad source, and how it is shown. It never leaves the parser's entry points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace juliet::syntax {

struct SyntaxError {
    std::string message;
    std::size_t offset = 0;
    bool incomplete = false;  // more input could mend it
};

// The place as `file:line:column`, the source line, and the message beside a caret. `line` is that of the error.
std::string describe(const SyntaxError& error, std::string_view source, std::string_view file, std::int64_t line);

}  // namespace juliet::syntax
