// Character classes: Unicode categories from utf8proc, and the ranges where Julia departs from them.
#include "frontend/lexer/characters.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <span>

namespace juliet::syntax {
namespace {

struct CodeRange {
    char32_t first;
    char32_t last;
};

// Mathematical symbols that start names, such as the big operators and the forms of nabla.
constexpr CodeRange kExtraNameStarts[] = {
    {0x207a, 0x207e},   {0x208a, 0x208e},   {0x2118, 0x2118},   {0x2140, 0x2144},   {0x2200, 0x2200},
    {0x2202, 0x2207},   {0x220e, 0x2211},   {0x221e, 0x2222},   {0x222b, 0x2233},   {0x223f, 0x223f},
    {0x22a4, 0x22a5},   {0x22be, 0x22c3},   {0x25f8, 0x25ff},   {0x266f, 0x266f},   {0x27c0, 0x27c1},
    {0x27d8, 0x27d9},   {0x299b, 0x29b4},   {0x2a00, 0x2a06},   {0x2a09, 0x2a16},   {0x2a1b, 0x2a1c},
    {0x309b, 0x309c},   {0x1d6c1, 0x1d6c1}, {0x1d6db, 0x1d6db}, {0x1d6fb, 0x1d6fb}, {0x1d715, 0x1d715},
    {0x1d735, 0x1d735}, {0x1d74f, 0x1d74f}, {0x1d76f, 0x1d76f}, {0x1d789, 0x1d789}, {0x1d7a9, 0x1d7a9},
    {0x1d7c3, 0x1d7c3}, {0x1d7ce, 0x1d7e1},
};

// Members of the category "other symbol" that are not letters: arrows, operators, replacement characters.
constexpr CodeRange kReservedSymbols[] = {{0xa6, 0xa6}, {0x2190, 0x21ff}, {0x233f, 0x233f}, {0xfffc, 0xfffd}};

constexpr CodeRange kPrimes[] = {{0x2032, 0x2037}, {0x2057, 0x2057}};

constexpr CodeRange kSubscriptsAndSuperscripts[] = {
    {0xb2, 0xb3},     {0xb9, 0xb9},     {0x2b0, 0x2b0},   {0x2b2, 0x2b3},   {0x2b7, 0x2b8},   {0x2e1, 0x2e3},
    {0x1d2c, 0x1d2c}, {0x1d2e, 0x1d2e}, {0x1d30, 0x1d31}, {0x1d33, 0x1d3a}, {0x1d3c, 0x1d3c}, {0x1d3e, 0x1d43},
    {0x1d47, 0x1d49}, {0x1d4d, 0x1d4d}, {0x1d4f, 0x1d50}, {0x1d52, 0x1d52}, {0x1d56, 0x1d58}, {0x1d5b, 0x1d5b},
    {0x1d5d, 0x1d6a}, {0x1d9c, 0x1d9c}, {0x1da0, 0x1da0}, {0x1da5, 0x1da6}, {0x1dab, 0x1dab}, {0x1db0, 0x1db0},
    {0x1db8, 0x1db8}, {0x1dbb, 0x1dbb}, {0x1dbf, 0x1dbf}, {0x2070, 0x2071}, {0x2074, 0x208e}, {0x2090, 0x2093},
    {0x2095, 0x209c}, {0x2c7c, 0x2c7d}, {0xa71b, 0xa71d},
};

bool contains(std::span<const CodeRange> ranges, char32_t code) {
    const auto range = std::ranges::lower_bound(ranges, code, {}, &CodeRange::last);
    return range != ranges.end() && range->first <= code;
}

utf8proc_category_t category(char32_t code) {
    return code > 0x10ffff ? UTF8PROC_CATEGORY_CN : utf8proc_category(static_cast<utf8proc_int32_t>(code));
}

bool is_combining_mark(char32_t code) {
    const utf8proc_category_t kind = category(code);
    return kind == UTF8PROC_CATEGORY_MN || kind == UTF8PROC_CATEGORY_MC || kind == UTF8PROC_CATEGORY_ME;
}

utf8proc_int32_t merge_lookalike(utf8proc_int32_t code, void* /*context*/) {
    switch (code) {
        case 0x025b: return 0x03b5;  // open e: epsilon
        case 0x00b5: return 0x03bc;  // micro sign: mu
        case 0x00b7:                 // middle dot and ano teleia: dot operator
        case 0x0387: return 0x22c5;
        case 0x2212: return '-';
        case 0x210f: return 0x0127;  // reduced Planck constant: h with stroke
        default: return code;
    }
}

}  // namespace

DecodedChar decode_char(std::string_view text, std::size_t offset) {
    if (offset >= text.size()) return {kNoChar, 0};
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + offset;
    if (*bytes < 0x80) return {*bytes, 1};
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size() - offset), &code);
    if (size <= 0) return {kNoChar, 1};
    return {static_cast<char32_t>(code), static_cast<std::size_t>(size)};
}

bool is_identifier_start(char32_t code) {
    if (code < 0x80) return ('a' <= (code | 0x20) && (code | 0x20) <= 'z') || code == '_';
    switch (category(code)) {
        case UTF8PROC_CATEGORY_LU:
        case UTF8PROC_CATEGORY_LL:
        case UTF8PROC_CATEGORY_LT:
        case UTF8PROC_CATEGORY_LM:
        case UTF8PROC_CATEGORY_LO:
        case UTF8PROC_CATEGORY_NL:
        case UTF8PROC_CATEGORY_SC: return true;
        case UTF8PROC_CATEGORY_SO: return !contains(kReservedSymbols, code);
        default: return contains(kExtraNameStarts, code);
    }
}

bool is_identifier_char(char32_t code) {
    if (is_identifier_start(code)) return true;
    if (code < 0x80) return is_digit(static_cast<char>(code)) || code == '!';
    switch (category(code)) {
        case UTF8PROC_CATEGORY_ND:
        case UTF8PROC_CATEGORY_NO:
        case UTF8PROC_CATEGORY_PC:
        case UTF8PROC_CATEGORY_SK: return true;
        default: return is_combining_mark(code) || contains(kPrimes, code);
    }
}

bool is_operator_suffix(char32_t code) {
    return code >= 0x80 &&
           (is_combining_mark(code) || contains(kPrimes, code) || contains(kSubscriptsAndSuperscripts, code));
}

bool is_blank(char32_t code) {
    if (code < 0x80) return code == ' ' || code == '\t' || code == '\r' || code == '\v' || code == '\f';
    constexpr char32_t kNextLine = 0x85;
    constexpr char32_t kByteOrderMark = 0xfeff;
    return code == kNextLine || code == kByteOrderMark || category(code) == UTF8PROC_CATEGORY_ZS;
}

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::string normalize_name(std::string_view name) {
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size = utf8proc_map_custom(
        reinterpret_cast<const utf8proc_uint8_t*>(name.data()), static_cast<utf8proc_ssize_t>(name.size()), &bytes,
        static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE), merge_lookalike, nullptr);
    if (size < 0) return std::string(name);  // not UTF-8, which only `var"..."` can spell
    std::string normal(reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size));
    std::free(bytes);
    return normal;
}

}  // namespace juliet::syntax
