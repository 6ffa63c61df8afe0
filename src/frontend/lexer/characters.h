// The classes of characters in Julia source, and the normal form of names.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace juliet::syntax {

struct DecodedChar {
    char32_t code;
    std::size_t size;
};

// What `decode_char` gives for a byte that starts no valid character, and at the end of the text.
inline constexpr char32_t kNoChar = 0xffffffff;

DecodedChar decode_char(std::string_view text, std::size_t offset);

bool is_identifier_start(char32_t code);
bool is_identifier_char(char32_t code);
bool is_operator_suffix(char32_t code);
bool is_blank(char32_t code);  // white space other than a line feed

inline bool is_digit(char c) { return '0' <= c && c <= '9'; }

// The value of a digit in any base up to 16, or 16 for another character.
inline unsigned digit_value(char c) {
    if (is_digit(c)) return c - '0';
    const char lower = static_cast<char>(c | 0x20);
    return 'a' <= lower && lower <= 'f' ? lower - 'a' + 10 : 16;
}

bool is_ascii(std::string_view text);

// NFC, with characters that look alike (the micro sign and mu, the minus sign and the hyphen) made one.
std::string normalize_name(std::string_view name);

}  // namespace juliet::syntax
