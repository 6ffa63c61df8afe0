// Conversions between floating-point numbers and decimal text, for `sysimg/base/strings/float_text.jl`.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "runtime/native.h"

namespace juliet {
namespace {

constexpr int kCompactDigits = 6;
constexpr int kMaxHalfDigits = 5;
constexpr int kSmallestFixedExponent = -4;
constexpr int kLargestFixedExponent = 5;
constexpr int kLargestFixedHalfExponent = 2;
constexpr double kLargestHiddenError = 0.05;  // what a final `.0` may be off by

// The number `digits[0].digits[1...]` times ten to the `exponent`, without trailing zeros.
struct Decimal {
    char digits[32];
    int count;
    int exponent;

    [[nodiscard]] double value() const {
        double whole = 0;
        for (int i = 0; i < count; ++i) whole = whole * 10 + (digits[i] - '0');
        const int scale = exponent - count + 1;
        return scale >= 0 ? whole * std::pow(10.0, scale) : whole / std::pow(10.0, -scale);
    }
};

// Without a precision, gives the fewest digits that read back as `magnitude`.
template <typename Float, typename... Precision>
Decimal to_decimal(Float magnitude, Precision... precision) {
    char text[32];
    const char* end =
        std::to_chars(text, text + sizeof text, magnitude, std::chars_format::scientific, precision...).ptr;
    Decimal decimal{};
    const char* cursor = text;
    for (; *cursor != 'e'; ++cursor) {
        if (*cursor != '.') decimal.digits[decimal.count++] = *cursor;
    }
    while (decimal.count > 1 && decimal.digits[decimal.count - 1] == '0') --decimal.count;
    std::from_chars(cursor + (cursor[1] == '+' ? 2 : 1), end, decimal.exponent);
    return decimal;
}

// `<charconv>` has no half precision, but there are few lengths to try.
Decimal shortest_half(double magnitude) {
    for (int digits = 1; digits < kMaxHalfDigits; ++digits) {
        const Decimal decimal = to_decimal(magnitude, digits - 1);
        if (static_cast<_Float16>(decimal.value()) == static_cast<_Float16>(magnitude)) return decimal;
    }
    return to_decimal(magnitude, kMaxHalfDigits - 1);
}

char* append(char* out, std::string_view text) { return std::copy(text.begin(), text.end(), out); }

// Writes the digits from index `first` on, or a zero if there are none.
char* append_fraction(char* out, const Decimal& decimal, int first) {
    *out++ = '.';
    return first < decimal.count ? std::copy(decimal.digits + first, decimal.digits + decimal.count, out)
                                 : append(out, "0");
}

char* append_fixed(char* out, const Decimal& decimal) {
    if (decimal.exponent < 0) {
        out = std::fill_n(append(out, "0."), -decimal.exponent - 1, '0');
        return std::copy_n(decimal.digits, decimal.count, out);
    }
    for (int i = 0; i <= decimal.exponent; ++i) *out++ = i < decimal.count ? decimal.digits[i] : '0';
    return append_fraction(out, decimal, decimal.exponent + 1);
}

char* append_scientific(char* out, const Decimal& decimal) {
    *out++ = decimal.digits[0];
    out = append(append_fraction(out, decimal, 1), "e");
    return std::to_chars(out, out + 4, decimal.exponent).ptr;
}

char* append_magnitude(char* out, double magnitude, int64_t bits, bool compact) {
    Decimal decimal = bits == 64   ? to_decimal(magnitude)
                      : bits == 32 ? to_decimal(static_cast<float>(magnitude))
                                   : shortest_half(magnitude);
    if (compact && decimal.count > kCompactDigits) decimal = to_decimal(magnitude, kCompactDigits - 1);
    const bool fixed =
        decimal.exponent >= kSmallestFixedExponent &&
        decimal.exponent <= (bits == 16 ? kLargestFixedHalfExponent : kLargestFixedExponent) &&
        (decimal.count > decimal.exponent + 1 || std::abs(decimal.value() - magnitude) <= kLargestHiddenError);
    return fixed ? append_fixed(out, decimal) : append_scientific(out, decimal);
}

template <typename Float>
bool parse_magnitude(std::string_view text, double* result) {
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    if (hexadecimal) text.remove_prefix(2);
    if (text.starts_with('-')) return false;
    Float value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] =
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `end` bounds it
        std::from_chars(text.data(), end, value, hexadecimal ? std::chars_format::hex : std::chars_format::general);
    *result = value;
    return error == std::errc() && stop == end;
}

}  // namespace

// Writes `value`, which came from a float of `bits` bits, as Julia prints it. `out` has room for 32 bytes.
JULIET_NATIVE(int64_t, juliet_format_float, (char* out, double value, int64_t bits, bool compact)) {
    if (std::isnan(value)) return append(out, "NaN") - out;
    char* cursor = std::signbit(value) ? append(out, "-") : out;
    return (std::isinf(value) ? append(cursor, "Inf") : append_magnitude(cursor, std::abs(value), bits, compact)) - out;
}

// Writes `value` as `printf` does for `conversion`; a negative precision asks for the shortest exact form.
JULIET_NATIVE(int64_t, juliet_format_float_precision,
              (char* out, int64_t capacity, double value, char conversion, int64_t precision)) {
    const std::chars_format format = conversion == 'f'   ? std::chars_format::fixed
                                     : conversion == 'e' ? std::chars_format::scientific
                                     : conversion == 'a' ? std::chars_format::hex
                                                         : std::chars_format::general;
    const auto result = precision < 0 ? std::to_chars(out, out + capacity, value, format)
                                      : std::to_chars(out, out + capacity, value, format, static_cast<int>(precision));
    return result.ec == std::errc() ? result.ptr - out : 0;
}

// Fails for text that is not wholly a number, and for a number too large or too small to represent.
JULIET_NATIVE(bool, juliet_parse_float, (const char* bytes, int64_t length, bool single, double* result)) {
    constexpr std::string_view kSpaces = " \t\n\v\f\r";
    std::string_view text(bytes, length);
    text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
    text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    if (!(single ? parse_magnitude<float>(text, result) : parse_magnitude<double>(text, result))) return false;
    if (negative) *result = -*result;
    return true;
}

}  // namespace juliet
