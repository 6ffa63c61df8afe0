// Finds the extent and the kind of each token. The values of literals are left to the parser.
#include "frontend/lexer/lexer.h"

#include <algorithm>

#include "frontend/lexer/characters.h"
#include "frontend/lexer/operators.h"

namespace juliet::syntax {
namespace {

struct Word {
    std::string_view text;
    Kind kind;
};

constexpr Word kWords[] = {
    {"abstract", Kind::Abstract},
    {"as", Kind::As},
    {"baremodule", Kind::BareModule},
    {"begin", Kind::Begin},
    {"break", Kind::Break},
    {"catch", Kind::Catch},
    {"const", Kind::Const},
    {"continue", Kind::Continue},
    {"do", Kind::Do},
    {"else", Kind::Else},
    {"elseif", Kind::ElseIf},
    {"end", Kind::End},
    {"export", Kind::Export},
    {"false", Kind::False},
    {"finally", Kind::Finally},
    {"for", Kind::For},
    {"function", Kind::Function},
    {"global", Kind::Global},
    {"if", Kind::If},
    {"import", Kind::Import},
    {"in", Kind::In},
    {"isa", Kind::Isa},
    {"let", Kind::Let},
    {"local", Kind::Local},
    {"macro", Kind::Macro},
    {"module", Kind::Module},
    {"mutable", Kind::Mutable},
    {"outer", Kind::Outer},
    {"primitive", Kind::Primitive},
    {"public", Kind::Public},
    {"quote", Kind::Quote},
    {"return", Kind::Return},
    {"struct", Kind::Struct},
    {"true", Kind::True},
    {"try", Kind::Try},
    {"type", Kind::Type},
    {"using", Kind::Using},
    {"var", Kind::Var},
    {"where", Kind::Where},
    {"while", Kind::While},
};

Kind word_kind(std::string_view text) {
    const auto* word = std::ranges::lower_bound(kWords, text[0], {}, [](const Word& w) { return w.text[0]; });
    for (; word != std::end(kWords) && word->text[0] == text[0]; ++word) {
        if (word->text == text) return word->kind;
    }
    return Kind::Identifier;
}

// Whether a `'` right after the token is an adjoint rather than the start of a character.
bool ends_operand(const Token& token) {
    return token.is_between(Kind::True, Kind::CommandOpen) || token.is_between(Kind::RightParen, Kind::RightBrace) ||
           token.kind == Kind::End || token.kind == Kind::Prime || token.kind == Kind::Dot;
}

// Reads one token.
class Scanner {
public:
    Scanner(std::string_view text, std::size_t offset) : text_(text), position_(offset), start_(offset) {}

    Token scan(const Token& previous) {
        if (!skip_blanks_and_comments()) return unfinished("unterminated multi-line comment #= ... =#");
        const bool adjacent = position_ == previous.end;
        start_ = position_;
        Token token = scan_token(adjacent && ends_operand(previous));
        token.space_before = !adjacent || previous.kind == Kind::Newline || token.kind == Kind::Newline;
        return token;
    }

private:
    char peek(std::size_t ahead = 0) const {
        return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0';
    }
    bool at_end() const { return position_ >= text_.size(); }
    bool at_name() const { return is_identifier_start(decode_char(text_, position_).code); }

    Token finish(Kind kind) const { return {.kind = kind, .begin = start_, .end = position_}; }
    Token take(Kind kind, std::size_t size) {
        position_ += size;
        return finish(kind);
    }
    Token invalid(const char* problem) const {
        return {.kind = Kind::Invalid, .begin = start_, .end = position_, .problem = problem};
    }
    Token unfinished(const char* problem) {
        position_ = text_.size();
        Token token = invalid(problem);
        token.unfinished = true;
        return token;
    }

    // False if a comment is left open.
    bool skip_blanks_and_comments() {
        for (;;) {
            const char c = peek();
            if (c == ' ') {
                ++position_;
            } else if (c == '#') {
                if (peek(1) != '=') {
                    position_ = std::min(text_.find('\n', position_), text_.size());
                } else if (!skip_nested_comment()) {
                    return false;
                }
            } else if ('!' <= c && c <= '~') {
                return true;
            } else {
                const DecodedChar next = decode_char(text_, position_);
                if (!is_blank(next.code)) return true;
                position_ += next.size;
            }
        }
    }

    bool skip_nested_comment() {
        start_ = position_;
        std::size_t depth = 0;
        while (!at_end()) {
            if (peek() == '#' && peek(1) == '=') {
                ++depth;
                position_ += 2;
            } else if (peek() == '=' && peek(1) == '#') {
                position_ += 2;
                if (--depth == 0) return true;
            } else {
                ++position_;
            }
        }
        return false;
    }

    Token scan_token(bool after_operand) {
        if (at_end()) return finish(Kind::EndOfInput);
        const char c = peek();
        switch (c) {
            case '\n': return take(Kind::Newline, 1);
            case ',': return take(Kind::Comma, 1);
            case ';': return take(Kind::Semicolon, 1);
            case '(': return take(Kind::LeftParen, 1);
            case ')': return take(Kind::RightParen, 1);
            case '[': return take(Kind::LeftBracket, 1);
            case ']': return take(Kind::RightBracket, 1);
            case '{': return take(Kind::LeftBrace, 1);
            case '}': return take(Kind::RightBrace, 1);
            case '@': return take(Kind::At, 1);
            case '"':
            case '`':
                return take(c == '"' ? Kind::StringOpen : Kind::CommandOpen, peek(1) == c && peek(2) == c ? 3 : 1);
            default: break;
        }
        if (c == '\'' && !after_operand) return scan_char();
        if (is_digit(c) || (c == '.' && is_digit(peek(1)))) return scan_number();
        if (at_name()) return scan_word();
        if (const std::optional<Token> token = match_operator(text_, position_)) return *token;
        const DecodedChar unknown = decode_char(text_, position_);
        position_ += unknown.size;
        return invalid(unknown.code == kNoChar ? "invalid UTF-8 sequence" : "unknown unicode character");
    }

    Token scan_word() {
        for (;;) {
            const char c = peek();
            if ('a' <= c && c <= 'z') {
                ++position_;
                continue;
            }
            const DecodedChar next = decode_char(text_, position_);
            if (!is_identifier_char(next.code) || (c == '!' && peek(1) == '=')) break;
            position_ += next.size;
        }
        Token token = finish(word_kind(text_.substr(start_, position_ - start_)));
        if (token.kind == Kind::In || token.kind == Kind::Isa) token.precedence = Precedence::Comparison;
        return token;
    }

    Token scan_char() {
        if (peek(1) == '\'' && peek(2) == '\'') return take(Kind::Char, 3);
        ++position_;
        while (!at_end() && peek() != '\'') position_ += peek() == '\\' ? 2 : 1;
        return at_end() ? unfinished("unterminated character literal") : take(Kind::Char, 1);
    }

    // Digits with single underscores between them. False if there are none.
    bool skip_digits(unsigned base) {
        const std::size_t first = position_;
        while (digit_value(peek()) < base || (peek() == '_' && digit_value(peek(1)) < base)) {
            ++position_;
        }
        return position_ > first;
    }

    // The bytes of the sign behind an exponent's letter.
    std::size_t exponent_sign_size() const {
        const DecodedChar sign = decode_char(text_, position_ + 1);
        return sign.code == '+' || sign.code == '-' || sign.code == U'−' ? sign.size : 0;
    }

    // Skips an exponent's letter, sign and digits. False if it has no digits.
    bool skip_exponent() {
        position_ += 1 + exponent_sign_size();
        if (!is_digit(peek())) return false;
        while (is_digit(peek())) ++position_;
        return true;
    }

    bool at_dotted_operator() const {
        const std::optional<Token> token = match_operator(text_, position_);
        return token && token->dotted;
    }

    Token scan_number() {
        if (peek() == '0' && peek(1) == 'x') return scan_unsigned(16);
        if (peek() == '0' && peek(1) == 'o') return scan_unsigned(8);
        if (peek() == '0' && peek(1) == 'b') return scan_unsigned(2);
        Kind kind = Kind::Integer;
        skip_digits(10);
        if (peek() == '.' && peek(1) != '.') {
            if (at_dotted_operator()) {
                return invalid(
                    "ambiguous `.` syntax; add whitespace to clarify (eg `1.+2` might be `1.0+2` or `1 .+ 2`)");
            }
            kind = Kind::Float;
            ++position_;
            if (!(is_digit(peek()) && skip_digits(10)) && !at_decimal_exponent() &&
                (at_name() || peek() == '(' || peek() == '@')) {
                return invalid("numeric constant cannot be implicitly multiplied because it ends with `.`");
            }
        }
        if (at_decimal_exponent()) {
            kind = Kind::Float;
            if (!skip_exponent()) return invalid(kInvalidNumber);
        }
        if (peek() == '.' && peek(1) != '.' && !at_dotted_operator()) return invalid(kInvalidNumber);
        return finish(kind);
    }

    bool at_decimal_exponent() const {
        return (peek() == 'e' || peek() == 'E' || peek() == 'f') && (is_digit(peek(1)) || exponent_sign_size() > 0);
    }

    Token scan_unsigned(unsigned base) {
        position_ += 2;
        bool has_digits = skip_digits(base);
        Kind kind = Kind::UnsignedInteger;
        if (base == 16) {
            const bool has_point = peek() == '.' && peek(1) != '.' && !at_dotted_operator();
            if (has_point) {
                ++position_;
                has_digits |= skip_digits(base);
            }
            if (peek() == 'p' || peek() == 'P') {
                kind = Kind::Float;
                if (!skip_exponent()) return invalid(kInvalidNumber);
            } else if (has_point) {
                return invalid("hex float literal must contain `p` or `P`");
            }
        }
        if (!has_digits || (kind == Kind::UnsignedInteger && (is_digit(peek()) || at_name()))) {
            return invalid(kInvalidNumber);
        }
        return finish(kind);
    }

    static constexpr const char* kInvalidNumber = "invalid numeric constant";

    std::string_view text_;
    std::size_t position_;
    std::size_t start_;  // of the token, or of the comment that is being skipped
};

}  // namespace

Token next_token(std::string_view text, const Token& previous) { return Scanner(text, previous.end).scan(previous); }

}  // namespace juliet::syntax
