// Feeds tokens to the parser.
#include "frontend/parser/token_stream.h"

#include <algorithm>

#include "frontend/syntax_error.h"

namespace juliet::syntax {

TokenStream::TokenStream(std::string_view source, std::size_t offset, std::int64_t first_line)
    : source_(source), consumed_(offset), line_offset_(offset), line_(first_line) {
    resume_after({.kind = Kind::Semicolon, .begin = offset, .end = offset});
}

Token TokenStream::token_after(const Token& token) const {
    Token next = next_token(source_, token);
    while (context_.skips_newlines && next.kind == Kind::Newline) next = next_token(source_, next);
    return next;
}

void TokenStream::resume_after(const Token& token) {
    const bool within_newlines = token.kind == Kind::Newline;
    consumed_ = token.end;
    next_ = next_token(source_, token);
    if (within_newlines) return;
    past_newlines_ = next_;
    while (past_newlines_.kind == Kind::Newline) past_newlines_ = next_token(source_, past_newlines_);
}

Token TokenStream::advance() {
    const Token token = peek();
    resume_after(token);
    return token;
}

bool TokenStream::accept(Kind kind) {
    if (!at(kind)) return false;
    advance();
    return true;
}

void TokenStream::expect(Kind kind, const char* problem) {
    if (!accept(kind)) fail(peek(), problem);
}

void TokenStream::skip_newlines() { next_ = past_newlines_; }

std::int64_t TokenStream::line_at(std::size_t offset) {
    const auto [first, last] = std::minmax(offset, line_offset_);
    const auto breaks = std::count(source_.begin() + first, source_.begin() + last, '\n');
    line_ += offset > line_offset_ ? breaks : -breaks;
    line_offset_ = offset;
    return line_;
}

void TokenStream::fail(const Token& token, std::string problem) {
    if (token.kind == Kind::Invalid) throw SyntaxError{token.problem, token.begin, token.unfinished};
    throw SyntaxError{std::move(problem), token.begin, token.kind == Kind::EndOfInput};
}

void TokenStream::fail_unexpected(const Token& token) const {
    if (token.kind == Kind::EndOfInput) fail(token, "premature end of input");
    if (token.kind == Kind::Newline) fail(token, "unexpected line break");
    fail(token, "unexpected `" + std::string(text(token)) + "`");
}

}  // namespace juliet::syntax
