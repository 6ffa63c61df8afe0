// Draws a syntax error under its source line.
#include "frontend/syntax_error.h"

#include <utf8proc.h>

#include <algorithm>

#include "frontend/lexer/characters.h"

namespace juliet::syntax {
namespace {

// Generated source may be one huge line, so only this many bytes are shown on either side of the error.
constexpr std::size_t kContextBytes = 160;

bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

// Blanks that take as many columns on a terminal as `text` does.
std::string padding_under(std::string_view text) {
    std::string padding;
    for (std::size_t at = 0; at < text.size();) {
        const auto [code, size] = decode_char(text, at);
        at += size;
        if (code == '\t') {
            padding += '\t';
        } else {
            padding.append(code == kNoChar ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)), ' ');
        }
    }
    return padding;
}

}  // namespace

std::string describe(const SyntaxError& error, std::string_view source, std::string_view file, std::int64_t line) {
    std::string_view before = source.substr(0, error.offset);
    before.remove_prefix(before.rfind('\n') + 1);
    std::string_view after = source.substr(error.offset);
    after = after.substr(0, after.find_first_of("\r\n"));
    const auto column = 1 + std::ranges::count_if(before, [](char c) { return !is_continuation_byte(c); });

    if (before.size() > kContextBytes) {
        before.remove_prefix(before.size() - kContextBytes);
        while (!before.empty() && is_continuation_byte(before.front())) before.remove_prefix(1);
    }
    std::size_t shown = std::min(after.size(), kContextBytes);
    while (shown < after.size() && is_continuation_byte(after[shown])) ++shown;

    std::string text = "# Error @ ";
    text.append(file).append(":" + std::to_string(line) + ":" + std::to_string(column) + "\n");
    text.append(before).append(after.substr(0, shown));
    return text + "\n" + padding_under(before) + "^ " + error.message;
}

}  // namespace juliet::syntax
