// The values of numbers, characters and strings.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "frontend/lexer/characters.h"
#include "frontend/lexer/string_literal.h"
#include "frontend/parser/grammar.h"
#include "frontend/syntax_error.h"

namespace juliet::syntax {
namespace {

template <class Integer>
bool read_integer(std::string_view digits, int base, Integer& result) {
    return std::from_chars(digits.begin(), digits.end(), result, base).ec == std::errc();
}

bool fits_int128(std::string_view digits) {
    const bool is_negative = digits[0] == '-';
    const std::string_view limit =
        is_negative ? "170141183460469231731687303715884105728" : "170141183460469231731687303715884105727";
    digits.remove_prefix(digits.find_first_not_of("-0"));
    return digits.size() != limit.size() ? digits.size() < limit.size() : digits <= limit;
}

// Whether a literal that is out of range is too small rather than too large.
bool is_tiny(const std::string& digits, bool is_hexadecimal) {
    const std::size_t exponent_at = std::min(digits.find_first_of(is_hexadecimal ? "pP" : "eE"), digits.size());
    const double exponent = exponent_at < digits.size() ? std::strtod(digits.c_str() + exponent_at + 1, nullptr) : 0;
    const auto point = static_cast<double>(std::min(digits.find('.'), exponent_at));
    const auto first_digit = static_cast<double>(digits.find_first_not_of("0."));
    return (point - first_digit) * (is_hexadecimal ? 4 : 1) + exponent < 0;
}

template <class Float>
Float read_float(std::string digits, bool is_negative, std::size_t offset) {
    const bool is_hexadecimal = digits.starts_with("0x");
    if (is_hexadecimal) digits.erase(0, 2);
    Float value = 0;
    const auto format = is_hexadecimal ? std::chars_format::hex : std::chars_format::general;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value, format).ec != std::errc() &&
        !is_tiny(digits, is_hexadecimal)) {
        throw SyntaxError{"overflow in floating point literal", offset};
    }
    return is_negative ? -value : value;
}

// The number of bytes that the character at the start of `bytes` takes, well formed or not.
std::size_t first_char_size(std::string_view bytes) {
    const int announced = std::countl_one(static_cast<unsigned char>(bytes[0]));
    std::size_t size = 1;
    while (announced <= 4 && static_cast<int>(size) < announced && size < bytes.size() &&
           (bytes[size] & 0xc0) == 0x80) {
        ++size;
    }
    return size;
}

}  // namespace

Value Parser::core_macro_call(Symbol* macro, Value location, std::initializer_list<Value> arguments) {
    const Mark first = start_with(make_global_ref(core.core_module, macro));
    push(location);
    for (Value argument : arguments) push(argument);
    return finish("macrocall"_sym, first);
}

bool Parser::is_number(Value value) const {
    if (is<Symbol>(value) || is<Expr>(value)) return value == last_big_number_;
    const DataType* type = type_of(value);
    return type->name->is_primitive && type != core.bool_type && type != core.char_type;
}

Value Parser::parse_number(bool is_negative) {
    const Token token = advance();
    std::string digits(text(token));
    std::erase(digits, '_');
    if (!is_ascii(digits)) digits = normalize_name(digits);  // a minus sign in the exponent
    if (token.kind == Kind::UnsignedInteger) return unsigned_number(digits);
    if (token.kind == Kind::Float) {
        const std::size_t letter = digits.starts_with("0x") ? std::string::npos : digits.find('f');
        if (letter == std::string::npos)
            return box(core.float64_type, read_float<double>(digits, is_negative, token.begin));
        digits[letter] = 'e';
        return box(core.float32_type, read_float<float>(digits, is_negative, token.begin));
    }
    if (is_negative) digits.insert(0, 1, '-');
    if (std::int64_t value = 0; read_integer(digits, 10, value)) return box_int(value);
    return big_number(fits_int128(digits) ? "@int128_str"_sym : "@big_str"_sym, digits);
}

Value Parser::big_number(Symbol* macro, std::string_view digits) {
    return last_big_number_ = core_macro_call(macro, core.nothing, {make_string(digits)});
}

// The type is the narrowest that has room for every digit. Leading zeros count, but a first digit only as far as used.
Value Parser::unsigned_number(std::string_view literal) {
    const int bits_per_digit = literal[1] == 'x' ? 4 : literal[1] == 'o' ? 3 : 1;
    const std::string_view digits = literal.substr(2);
    const std::size_t bits = (digits.size() - 1) * bits_per_digit + std::bit_width(digit_value(digits[0]) | 1);
    if (bits > 64) return big_number(bits > 128 ? "@big_str"_sym : "@uint128_str"_sym, literal);
    std::uint64_t value = 0;
    read_integer(digits, 1 << bits_per_digit, value);
    if (bits <= 8) return box(core.uint8_type, static_cast<std::uint8_t>(value));
    if (bits <= 16) return box(core.uint16_type, static_cast<std::uint16_t>(value));
    if (bits <= 32) return box(core.uint32_type, static_cast<std::uint32_t>(value));
    return box(core.uint64_type, value);
}

Value Parser::parse_char() {
    const Token token = advance();
    const std::string bytes = decode_text_run(source(), {token.begin + 1, token.end - 1}, {"'", false}, 0);
    if (bytes.empty()) fail(token, "empty character literal");
    if (first_char_size(bytes) != bytes.size()) fail(token, "character literal contains multiple characters");
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bits |= std::uint32_t{static_cast<unsigned char>(bytes[i])} << (24 - 8 * i);
    }
    return box(core.char_type, bits);
}

Value Parser::parse_string() { return parse_text(false); }
Value Parser::parse_raw_text() { return parse_text(true); }

// From the opening delimiter to the closing one. Runs of text and interpolations alternate.
Value Parser::parse_text(bool raw) {
    const Token opener = peek();
    const Quoting quoting{text(opener), raw};
    const Mark interpolations = mark();
    std::vector<TextRun> runs;
    for (std::size_t position = opener.end;; position = consumed()) {
        const std::size_t end = runs.emplace_back(scan_text_run(source(), position, quoting)).end;
        if (end == source().size()) throw SyntaxError{"unterminated string literal", opener.begin, true};
        if (source()[end] != '$') {
            resume_after({.kind = opener.kind, .begin = end, .end = end + quoting.delimiter.size()});
            break;
        }
        resume_after({.kind = Kind::Dollar, .begin = end, .end = end + 1});
        push(parse_interpolation());
    }

    const std::size_t indentation = quoting.is_triple() ? common_indentation(source(), runs, quoting) : 0;
    const Mark parts = mark();
    for (std::size_t i = 0; i < runs.size(); ++i) {
        std::string bytes = decode_text_run(source(), runs[i], quoting, indentation);
        const char first = source()[runs[i].begin];
        if (i == 0 && quoting.is_triple() && (first == '\n' || first == '\r')) bytes.erase(0, 1);
        if (runs.size() == 1) return make_string(bytes);
        if (!bytes.empty()) push(make_string(bytes));
        if (i + 1 < runs.size()) push(pending_[interpolations + i]);
    }
    Value string = finish("string"_sym, parts);
    pending_.resize(interpolations);
    return string;
}

Value Parser::parse_interpolation() {
    const Token start = peek();
    if (start.space_before || (!start.is_name() && start.kind != Kind::LeftParen)) {
        throw SyntaxError{"identifier or parenthesized expression expected after $ in string", consumed(),
                          consumed() == source().size()};
    }
    if (start.is_name()) return symbol(advance());
    const bool is_nested = token_after(start).kind == Kind::LeftParen;
    const Items items = parse_items(Kind::RightParen);
    if (mark() != items.first + 1 || items.has_commas || !items.sections.empty() ||
        (!is_nested && as_expr(pending_.back(), "generator"_sym) != nullptr)) {
        fail(start, "invalid interpolation syntax");
    }
    Value value = finish_parenthesized(items);
    return is<String>(value) ? make_expr("string"_sym, {value}) : value;
}

}  // namespace juliet::syntax
