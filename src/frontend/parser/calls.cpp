// What follows an operand without an operator between: arguments, indices, members and `do` blocks. Macro calls too.
#include "frontend/parser/grammar.h"
#include "runtime/task.h"

namespace juliet::syntax {
namespace {

Value member(Value object, Value name) { return make_expr("."_sym, {object, make_quote_node(name)}); }

bool is_doc_macro(Value name) {
    if (const Expr* qualified = as_expr(name, "."_sym)) name = static_cast<QuoteNode*>(qualified->arg(1))->value;
    return name == "@doc"_sym;
}

}  // namespace

Value Parser::parse_call() { return at_keyword_form() ? parse_keyword_form() : parse_postfix(parse_sigil()); }

Value Parser::parse_postfix(Value operand) {
    if (at(Kind::LeftParen) && is_number(operand)) return operand;  // `2(x)` is a product
    for (;;) {
        const Token& next = peek();
        const bool is_bracket = next.is_between(Kind::LeftParen, Kind::LeftBrace);
        if (!is_bracket && next.kind != Kind::Dot && next.kind != Kind::Prime) return operand;
        if (next.space_before) {
            if (is_bracket && context_.space_separates) return operand;
            fail(next, "whitespace is not allowed here");
        }
        switch (next.kind) {
            case Kind::LeftParen: operand = parse_do_block(parse_arguments("call"_sym, operand)); break;
            case Kind::LeftBracket: operand = parse_indexing(operand); break;
            case Kind::LeftBrace: {
                const Mark first = start_with(operand);
                arrange_arguments(parse_items(Kind::RightBrace, true), Keywords::None);
                operand = finish("curly"_sym, first);
                break;
            }
            case Kind::Dot:
                advance();
                skip_newlines();
                operand = at(Kind::At) ? parse_macro_call(operand) : parse_member(operand);
                break;
            default: {
                const Token prime = advance();
                operand =
                    prime.suffixed ? make_expr("call"_sym, {symbol(prime), operand}) : make_expr("'"_sym, {operand});
            }
        }
    }
}

// Arguments in parentheses, behind `callee` unless that is null.
Value Parser::parse_arguments(Symbol* head, Value callee) {
    const Mark first = callee != nullptr ? start_with(callee) : mark();
    arrange_arguments(parse_items(Kind::RightParen, true), Keywords::Everywhere);
    return finish(head, first);
}

Value Parser::parse_do_block(Value call) {
    if (!at(Kind::Do)) return call;
    advance();
    const ContextScope scope(context_);
    context_ = {};
    const Mark first = mark();
    if (!accept(Kind::Newline) && !accept(Kind::Semicolon) && !at(Kind::End)) {
        do {
            skip_newlines();
            push(parse_binary(Precedence::Range));
        } while (accept(Kind::Comma));
    }
    Value parameters = finish("tuple"_sym, first);
    return make_expr("do"_sym, {call, make_expr("->"_sym, {parameters, parse_block_to_end()})});
}

// What follows the dot.
Value Parser::parse_member(Value object) {
    const Token& next = peek();
    if (next.kind == Kind::LeftParen) {
        if (next.space_before) fail(next, "whitespace is not allowed here");
        return make_expr("."_sym, {object, parse_arguments("tuple"_sym, nullptr)});
    }
    if (next.kind == Kind::Prime) fail(next, "the .' operator for transpose is discontinued");
    if (next.kind == Kind::Colon) return make_expr("."_sym, {object, parse_quoted()});
    if (accept(Kind::Dollar)) return member(object, make_expr("$"_sym, {parse_atom()}));
    if (!next.is_word() || next.is_between(Kind::True, Kind::False)) return member(object, parse_quoted_atom());
    Symbol* name = parse_name();
    return peek().opens_text() && !peek().space_before ? parse_text_macro(object, name) : member(object, name);
}

// From the `@` on. `module` is what stood before a dot, or null.
Value Parser::parse_macro_call(Value module) {
    Value location = line_node(next_line());
    Value name = parse_macro_name(module);
    const Mark first = start_with(name);
    push(location);
    const Kind opener = peek().space_before ? Kind::Newline : peek().kind;
    switch (opener) {
        case Kind::LeftParen:
            arrange_arguments(parse_items(Kind::RightParen, true), Keywords::AfterSemicolon);
            return parse_do_block(finish("macrocall"_sym, first));
        case Kind::LeftBracket: push(parse_square_brackets(true)); break;
        case Kind::LeftBrace: push(parse_braces()); break;
        default: parse_spaced_macro_arguments(name);
    }
    return finish("macrocall"_sym, first);
}

// `@A.b` means `A.@b`.
Value Parser::parse_macro_name(Value module) {
    const bool is_qualified = module != nullptr;
    advance();
    for (;;) {
        const Token next = peek();
        if (next.space_before) fail(next, "whitespace is not allowed here");
        Value part = accept(Kind::Dot) ? "__dot__"_sym : parse_quoted_atom();
        if (!is<Symbol>(part)) fail(next, "invalid macro name");
        if (!at(Kind::Dot) || peek().space_before) {
            Symbol* name = intern("@" + std::string(static_cast<Symbol*>(part)->view()));
            return module != nullptr ? member(module, name) : name;
        }
        if (is_qualified) fail(peek(), "`@` must appear on first or last macro name component");
        advance();
        if (at(Kind::LeftParen)) fail(peek(), "dot call syntax not supported for macros");
        module = module != nullptr ? member(module, part) : part;
    }
}

void Parser::parse_spaced_macro_arguments(Value name) {
    const ContextScope scope(context_);
    context_.space_separates = true;
    context_.skips_newlines = false;
    const Mark first = mark();
    while (!ends_expression_or_line(peek()) && !(context_.for_is_generator && at(Kind::For))) push(parse_statement());
    if (mark() == first + 1 && is_doc_macro(name) && at(Kind::Newline) && at_documented_item()) push(parse_statement());
}

}  // namespace juliet::syntax
