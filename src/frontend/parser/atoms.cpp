// The expressions that need no operator to hold them together: names, quotations, literals and brackets.
#include "frontend/lexer/characters.h"
#include "frontend/parser/grammar.h"
#include "runtime/task.h"

namespace juliet::syntax {
namespace {

Symbol* normalized_symbol(std::string_view name) {
    return is_ascii(name) ? intern(name) : intern(normalize_name(name));
}

}  // namespace

Symbol* Parser::symbol(const Token& token) const { return normalized_symbol(text(token)); }

Value Parser::parse_atom() {
    check_stack();
    const Token& next = peek();
    if (next.is_name()) {
        Symbol* name = parse_name();
        return peek().opens_text() && !peek().space_before ? parse_text_macro(nullptr, name) : name;
    }
    switch (next.kind) {
        case Kind::Integer:
        case Kind::Float:
        case Kind::UnsignedInteger: return parse_number();
        case Kind::True:
        case Kind::False: return box_bool(advance().kind == Kind::True);
        case Kind::Char: return parse_char();
        case Kind::StringOpen: return parse_string();
        case Kind::CommandOpen: {
            Value location = line_node(next_line());
            return core_macro_call("@cmd"_sym, location, {parse_raw_text()});
        }
        case Kind::LeftParen: return finish_parenthesized(parse_items(Kind::RightParen));
        case Kind::LeftBracket: return parse_square_brackets(false);
        case Kind::LeftBrace: return parse_braces();
        case Kind::At: return parse_macro_call(nullptr);
        case Kind::Colon: return parse_quoted();
        case Kind::Begin:
        case Kind::End:
            if (context_.end_is_index) return symbol(advance());
            break;
        default: break;
    }
    if (!next.is_operator() || next.is(Kind::Equals)) fail_unexpected(next);
    if (next.is_syntactic_operator()) fail(next, "invalid identifier");
    const Token op = advance();
    if (!op.dotted) return symbol(op);
    return make_expr("."_sym, {normalized_symbol(text(op).substr(1))});
}

// A quotation, or the colon as a name.
Value Parser::parse_quoted() {
    advance();
    const Token& next = peek();
    if (ends_expression(next) && (next.space_before || !next.is_word())) return ":"_sym;
    if (next.space_before) fail(next, "whitespace not allowed after `:` used for quoting");
    const ContextScope scope(context_);
    context_.end_is_index = false;
    const Nesting nesting = descend();
    Value quoted = parse_quoted_atom();
    if (is<Expr>(quoted) || is<QuoteNode>(quoted) || type_of(quoted) == core.bool_type) {
        return make_expr("quote"_sym, {quoted});
    }
    return make_quote_node(quoted);
}

// An atom in a place where any word or operator is a name.
Value Parser::parse_quoted_atom() {
    const Token& next = peek();
    if (next.is_operator()) return symbol(advance());
    if (next.is_word() && !next.is_between(Kind::True, Kind::False)) return parse_name();
    if (next.kind == Kind::LeftParen) {
        const Token op = token_after(next);
        const bool is_syntax =
            (op.is_syntactic_operator() && op.kind != Kind::Question) || op.kind == Kind::DoubleColon;
        if (const Token closer = token_after(op); is_syntax && closer.kind == Kind::RightParen) {
            resume_after(closer);
            return symbol(op);
        }
    }
    return parse_atom();
}

// A word, or `var"any text"`.
Symbol* Parser::parse_name() {
    const Token word = advance();
    if (word.kind != Kind::Var || !at(Kind::StringOpen) || peek().space_before || text(peek()).size() != 1) {
        return symbol(word);
    }
    const std::string_view name = static_cast<String*>(parse_raw_text())->view();
    if (name.find('\0') != std::string_view::npos) fail(word, "a name may not contain NUL");
    if (!peek().space_before && (peek().is_between(Kind::True, Kind::Var) || peek().opens_text())) {
        fail(peek(), "suffix not allowed after `var\"...\"` syntax");
    }
    return normalized_symbol(name);
}

// `prefix"text"suffix`, or the same with backticks. `module` may be null.
Value Parser::parse_text_macro(Value module, Symbol* prefix) {
    Value name = intern("@" + std::string(prefix->view()) + (at(Kind::StringOpen) ? "_str" : "_cmd"));
    const Mark first = start_with(module != nullptr ? make_expr("."_sym, {module, make_quote_node(name)}) : name);
    push(line_node(next_line()));
    push(parse_raw_text());
    if (!peek().space_before) {
        if (peek().is_word()) {
            push(make_string(text(advance())));
        } else if (peek().is_number()) {
            push(parse_number());
        }
    }
    return finish("macrocall"_sym, first);
}

}  // namespace juliet::syntax
