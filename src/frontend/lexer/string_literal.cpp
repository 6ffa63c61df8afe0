// Scans and decodes the text of literals. Every kind of line break reads as one line feed.
#include "frontend/lexer/string_literal.h"

#include <utf8proc.h>

#include <algorithm>
#include <optional>

#include "frontend/lexer/characters.h"
#include "frontend/syntax_error.h"

namespace juliet::syntax {
namespace {

bool is_line_break(char c) { return c == '\n' || c == '\r'; }

std::size_t skip_line_break(std::string_view text, std::size_t at) {
    return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
}

std::size_t skip_indentation(std::string_view text, std::size_t at) {
    return std::min(text.find_first_not_of(" \t", at), text.size());
}

// Appends what the escape whose backslash is at `start` stands for, and returns the offset after it.
std::size_t decode_escape(std::string_view text, std::size_t start, std::string& bytes) {
    std::size_t at = start + 1;
    const auto read_number = [&](unsigned base, std::size_t most_digits, unsigned limit, const char* problem) {
        const std::size_t first = at;
        unsigned number = 0;
        while (at < text.size() && at - first < most_digits && digit_value(text[at]) < base) {
            number = number * base + digit_value(text[at++]);
        }
        if (at == first || number > limit) throw SyntaxError{problem, start};
        return number;
    };
    const char letter = at < text.size() ? text[at] : '\0';
    if (is_line_break(letter)) return skip_indentation(text, skip_line_break(text, at));
    if (digit_value(letter) < 8) {
        bytes += static_cast<char>(read_number(8, 3, 0xff, "invalid octal escape sequence"));
        return at;
    }
    ++at;
    if (letter == 'x') {
        bytes += static_cast<char>(read_number(16, 2, 0xff, "invalid hex escape sequence"));
    } else if (letter == 'u' || letter == 'U') {
        const unsigned code = read_number(16, letter == 'u' ? 4 : 8, 0x10ffff, "invalid unicode escape sequence");
        utf8proc_uint8_t encoded[4];
        bytes.append(encoded, encoded + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), encoded));
    } else {
        constexpr std::string_view kLetters = "ntrebfva\\'\"$`";
        constexpr std::string_view kMeanings = "\n\t\r\x1b\b\f\v\a\\'\"$`";
        const std::size_t index = kLetters.find(letter);
        if (index == std::string_view::npos) throw SyntaxError{"invalid escape sequence", start};
        bytes += kMeanings[index];
    }
    return at;
}

// In raw text, backslashes escape one another only in front of a delimiter.
std::size_t decode_raw_backslashes(std::string_view text, std::size_t start, char delimiter, std::string& bytes) {
    const std::size_t end = std::min(text.find_first_not_of('\\', start), text.size());
    const bool before_delimiter = end == text.size() || text[end] == delimiter;
    bytes.append(before_delimiter ? (end - start) / 2 : end - start, '\\');
    return end;
}

}  // namespace

TextRun scan_text_run(std::string_view source, std::size_t begin, Quoting quoting) {
    for (std::size_t at = begin; at < source.size(); ++at) {
        const char c = source[at];
        if (c == '\\') {
            ++at;
        } else if ((c == '$' && !quoting.raw) ||
                   (c == quoting.delimiter[0] && source.substr(at).starts_with(quoting.delimiter))) {
            return {begin, at};
        }
    }
    return {begin, source.size()};
}

std::size_t common_indentation(std::string_view source, std::span<const TextRun> runs, Quoting quoting) {
    std::optional<std::string_view> common;
    for (const TextRun run : runs) {
        const std::string_view text = source.substr(0, run.end);
        for (std::size_t at = run.begin; at < run.end;) {
            if (text[at] == '\\' && !quoting.raw) {
                at = skip_line_break(text, at + 1);  // a continued line has no indentation
            } else if (!is_line_break(text[at])) {
                ++at;
            } else {
                const std::size_t line = skip_line_break(text, at);
                at = skip_indentation(text, line);
                if (at == line && at < run.end && is_line_break(text[at])) continue;  // an empty line
                const std::string_view blanks = text.substr(line, at - line);
                common =
                    common ? blanks.substr(0, std::ranges::mismatch(blanks, *common).in1 - blanks.begin()) : blanks;
            }
        }
    }
    return common ? common->size() : 0;
}

std::string decode_text_run(std::string_view source, TextRun run, Quoting quoting, std::size_t indentation) {
    const std::string_view text = source.substr(0, run.end);
    std::string bytes;
    bytes.reserve(run.end - run.begin);
    for (std::size_t at = run.begin; at < run.end;) {
        const char c = text[at];
        if (c == '\\') {
            at = quoting.raw ? decode_raw_backslashes(text, at, quoting.delimiter[0], bytes)
                             : decode_escape(text, at, bytes);
        } else if (is_line_break(c)) {
            bytes += '\n';
            at = skip_line_break(text, at);
            at = std::min(skip_indentation(text, at), at + indentation);
        } else {
            bytes += c;
            ++at;
        }
    }
    return bytes;
}

}  // namespace juliet::syntax
