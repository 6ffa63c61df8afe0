// The parser's view of the source: the next token, line numbers, and the errors that name a token.
#pragma once

#include <string>
#include <string_view>

#include "frontend/lexer/lexer.h"

namespace juliet::syntax {

// What the surroundings of an expression change about how it reads.
struct Context {
    bool skips_newlines = false;   // inside parentheses
    bool space_separates = false;  // between array elements and macro arguments
    bool colon_is_range = true;    // false between `?` and `:`
    bool where_allowed = true;     // false right of a `where`
    bool for_is_generator = false;
    bool end_is_index = false;  // `begin` and `end` are names inside `a[...]`
    bool in_struct = false;     // `const` needs no assignment
};

class TokenStream {
public:
    TokenStream(std::string_view source, std::size_t offset, std::int64_t first_line);

    // The reference stays valid, but what it refers to changes as the stream advances.
    const Token& peek() const { return context_.skips_newlines ? past_newlines_ : next_; }
    const Token& peek_past_newlines() const { return past_newlines_; }
    Token token_after(const Token& token) const;
    bool at(Kind kind) const { return peek().is(kind); }

    Token advance();
    bool accept(Kind kind);
    void expect(Kind kind, const char* problem);
    void skip_newlines();
    // Goes on behind `token`, which the caller has read by itself.
    void resume_after(const Token& token);

    bool ends_expression(const Token& token) const {
        return token.is_between(Kind::EndOfInput, Kind::Finally) || (token.kind == Kind::End && !context_.end_is_index);
    }
    bool ends_expression_or_line(const Token& token) const {
        return token.kind == Kind::Newline || ends_expression(token);
    }
    bool is_followed_by_space(const Token& token) const { return next_token(source_, token).space_before; }

    std::string_view source() const { return source_; }
    std::string_view text(const Token& token) const { return source_.substr(token.begin, token.end - token.begin); }
    std::size_t consumed() const { return consumed_; }

    // Takes time in proportion to the distance from the offset that was last asked about.
    std::int64_t line_at(std::size_t offset);
    std::int64_t next_line() { return line_at(peek().begin); }

    // An invalid token reports its own problem instead, and the end of the input makes the error "incomplete".
    [[noreturn]] static void fail(const Token& token, std::string problem);
    [[noreturn]] void fail_unexpected(const Token& token) const;

protected:
    // Restores the context at the end of a scope.
    class ContextScope {
    public:
        explicit ContextScope(Context& context) : context_(context), saved_(context) {}
        ~ContextScope() { context_ = saved_; }
        ContextScope(const ContextScope&) = delete;
        ContextScope& operator=(const ContextScope&) = delete;

    private:
        Context& context_;
        Context saved_;
    };

    Context context_;

private:
    std::string_view source_;
    Token next_;
    Token past_newlines_;  // the first token from `next_` on that is no line break
    std::size_t consumed_;
    std::size_t line_offset_;
    std::int64_t line_;  // of `line_offset_`
};

}  // namespace juliet::syntax
