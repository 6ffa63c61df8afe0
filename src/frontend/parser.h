// Source text to syntax trees.
#pragma once

#include <string>

#include "runtime/ast.h"

namespace juliet {

enum class ParseRule : uint8_t {
    All,        // an `Expr(:toplevel, ...)` of line numbers and statements, up to the first error
    Statement,  // `nothing` if only space and comments are left
    Atom,
};

struct ParseResult {
    Value tree;
    size_t next_offset;
    std::string error;  // empty if there is none; else with `file:line:column`, the line and a caret
    int64_t error_line = 0;
    bool incomplete = false;  // more text could mend the error
};

ParseResult parse(std::string_view text, Symbol* file, ParseRule rule, int64_t first_line = 1, size_t offset = 0);

}  // namespace juliet
