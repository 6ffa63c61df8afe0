// The text inside string, command and character literals: where it ends, its escapes and its indentation.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace juliet::syntax {

struct Quoting {
    std::string_view delimiter;  // one quote or backtick, or three
    bool raw;                    // no interpolation, and no escapes but that of the delimiter

    bool is_triple() const { return delimiter.size() == 3; }
};

// A stretch of a literal's source between its delimiters and interpolations.
struct TextRun {
    std::size_t begin;
    std::size_t end;
};

// The run from `begin` up to the closing delimiter, a `$` that interpolates, or the end of the source.
TextRun scan_text_run(std::string_view source, std::size_t begin, Quoting quoting);

// The number of leading blanks that all lines of a triple-quoted literal share.
std::size_t common_indentation(std::string_view source, std::span<const TextRun> runs, Quoting quoting);

// The bytes that a run stands for, with `indentation` blanks dropped after each line break. Throws `SyntaxError`.
std::string decode_text_run(std::string_view source, TextRun run, Quoting quoting, std::size_t indentation);

}  // namespace juliet::syntax
