// Operators. Binary ones from `=>` to `<<` are parsed by precedence climbing, the others by a rule each.
#include "frontend/parser/grammar.h"
#include "frontend/syntax_error.h"
#include "runtime/task.h"

namespace juliet::syntax {
namespace {

Precedence tighter(Precedence level) { return static_cast<Precedence>(static_cast<int>(level) + 1); }

bool is_sigil(const Token& token) {
    return token.is(Kind::Dollar) || token.is(Kind::Ampersand) || token.is(Kind::DoubleColon);
}

// `a <: b` has a head of its own, and so has the call `<:(a, b)`.
bool is_own_head(const Token& token) { return token.is(Kind::Subtype) || token.is(Kind::LongArrow); }

}  // namespace

bool is_call_signature(Value target) {
    for (auto* node = as<Expr>(target); node != nullptr; node = as<Expr>(node->arg(0))) {
        if (node->head == "call"_sym) return true;
        if (node->head != "where"_sym && node->head != "::"_sym) break;
    }
    return false;
}

Nesting Parser::descend() {
    if (depth_ > kDeepestSyntax) throw SyntaxError{too_deep_message(), peek().begin};
    check_stack();
    return Nesting(depth_);
}

Value Parser::parse_statement() { return parse_assignment(true); }
Value Parser::parse_expression() { return parse_assignment(false); }

Value Parser::parse_assignment(bool allows_commas) {
    const std::int64_t line = next_line();
    Value target = allows_commas ? parse_bare_tuple() : parse_binary(Precedence::Pair);
    if (peek().precedence != Precedence::Assignment || starts_next_element(peek())) return target;
    const bool defines_method = at(Kind::Equals) && target != last_juxtaposition_ && is_call_signature(target);
    const Token op = advance();
    skip_newlines();
    const Nesting nesting = descend();
    Value value = parse_assignment(allows_commas);
    if (op.kind == Kind::Tilde) return make_expr("call"_sym, {symbol(op), target, value});
    if (defines_method) value = function_body(value, line);
    return make_expr(symbol(op), {target, value});
}

// A block that starts with the line of the definition.
Value Parser::function_body(Value body, std::int64_t line) {
    const Mark first = start_with(line_node(line));
    if (const Expr* block = as_expr(body, "block"_sym)) {
        for (Value item : block->values()) push(item);
    } else {
        push(body);
    }
    return finish("block"_sym, first);
}

Value Parser::parse_bare_tuple() {
    Value element = parse_binary(Precedence::Pair);
    if (!at(Kind::Comma)) return element;
    const Mark first = start_with(element);
    while (accept(Kind::Comma) && !at(Kind::Equals)) {
        skip_newlines();
        push(parse_binary(Precedence::Pair));
    }
    return finish("tuple"_sym, first);
}

// Whether an operator is the prefix of another element, as in `[a -b]`.
bool Parser::starts_next_element(const Token& token) const {
    if (!context_.space_separates || !token.space_before) return false;
    const bool may_be_prefix = (token.unary && token.kind != Kind::Subtype) || token.is(Kind::Colon) ||
                               token.is(Kind::Dollar) || token.is(Kind::Ampersand);
    return may_be_prefix && !is_followed_by_space(token);
}

Value Parser::parse_binary(Precedence loosest) {
    Value left = parse_subtype_bound();
    Precedence tightest = Precedence::Shift;
    for (;;) {
        const Token& op = peek();
        if (op.kind == Kind::Ellipsis && loosest <= Precedence::Range && tightest >= Precedence::PipeRight) {
            advance();
            left = make_expr("..."_sym, {left});
            if (at(Kind::Ellipsis)) return left;
            tightest = Precedence::PipeRight;
            continue;
        }
        if (op.precedence < loosest || op.precedence > tightest) return left;
        if ((op.kind == Kind::Colon && !context_.colon_is_range) || starts_next_element(op)) return left;
        tightest = op.precedence == Precedence::Range ? Precedence::PipeRight : op.precedence;  // `a..b..c` is an error
        left = parse_operation(left);
    }
}

// The binary operator that comes next, and what it takes on its right.
Value Parser::parse_operation(Value left) {
    if (at(Kind::Question)) return parse_conditional(left);
    if (at(Kind::Colon)) return parse_range(left);
    const Precedence level = peek().precedence;
    if (level == Precedence::Comparison) return parse_comparison_chain(left);

    const Token op = advance();
    skip_newlines();
    Value right = nullptr;
    if (level <= Precedence::PipeLeft) {  // these group to the right
        const Nesting nesting = descend();
        right = parse_binary(level);
    } else {
        right = parse_binary(tighter(level));
    }
    if (op.kind == Kind::LazyOperator || is_own_head(op)) return make_expr(symbol(op), {left, right});

    const Mark first = start_with(symbol(op));
    push(left);
    push(right);
    if (op.is(Kind::Plus) || op.is(Kind::PlusPlus) || op.is(Kind::Star)) {
        while (at(op.kind) && !starts_next_element(peek())) {
            advance();
            skip_newlines();
            push(parse_binary(tighter(level)));
        }
    }
    return finish("call"_sym, first);
}

Value Parser::parse_conditional(Value condition) {
    const Nesting nesting = descend();
    if (!peek().space_before) fail(peek(), "space required before `?` operator");
    advance();
    skip_newlines();
    if (!peek().space_before) fail(peek(), "space required after `?` operator");
    Value if_true = nullptr;
    {
        const ContextScope scope(context_);
        context_.colon_is_range = false;
        if_true = parse_expression();
    }
    if (at(Kind::Colon) && !peek().space_before) fail(peek(), "space required before `:` in `?` expression");
    if (peek_past_newlines().kind == Kind::EndOfInput) skip_newlines();
    expect(Kind::Colon, "`:` expected in `?` expression");
    skip_newlines();
    if (!peek().space_before) fail(peek(), "space required after `:` in `?` expression");
    return make_expr("if"_sym, {condition, if_true, parse_expression()});
}

Value Parser::parse_comparison_chain(Value first) {
    const Token op = peek();
    const Mark chain = start_with(first);
    while (peek().precedence == Precedence::Comparison) {
        push(symbol(advance()));
        skip_newlines();
        push(parse_binary(Precedence::PipeLeft));
    }
    if (mark() - chain > 3) return finish("comparison"_sym, chain);
    std::swap(pending_[chain], pending_[chain + 1]);
    if (!is_own_head(op)) return finish("call"_sym, chain);
    Expr* relation = finish(symbol(op), chain + 1);
    pending_.pop_back();
    return relation;
}

// Colons pair up from the left: `a:b:c:d` is `(a:b:c):d`.
Value Parser::parse_range(Value first) {
    const auto at_colon = [&] { return at(Kind::Colon) && !starts_next_element(peek()); };
    const auto parse_bound = [&] {
        advance();
        if (ends_expression(peek())) fail(peek(), "missing last argument in range expression");
        if (at(Kind::Newline)) fail(peek(), "line break after `:` in range expression");
        return parse_binary(Precedence::Plus);
    };
    while (at_colon()) {
        Value second = parse_bound();
        first = at_colon() ? make_expr("call"_sym, {":"_sym, first, second, parse_bound()})
                           : make_expr("call"_sym, {":"_sym, first, second});
    }
    return first;
}

// `<: T`, or any operand with its `where` clauses.
Value Parser::parse_subtype_bound() {
    if (at(Kind::Subtype)) {
        const Token next = token_after(peek());
        if (!ends_expression_or_line(next) && !next.is(Kind::Equals) && next.kind != Kind::LeftParen &&
            next.kind != Kind::LeftBrace) {
            Symbol* relation = symbol(advance());
            return make_expr(relation, {parse_where_clauses(parse_juxtaposition())});
        }
    }
    return parse_where_clauses(parse_juxtaposition());
}

Value Parser::parse_where_clauses(Value body) {
    while (at(Kind::Where) && context_.where_allowed) {
        advance();
        skip_newlines();
        const ContextScope scope(context_);
        context_.where_allowed = false;
        const Nesting nesting = descend();
        const Mark first = start_with(body);
        Value variables = at(Kind::LeftBrace) ? parse_braces() : parse_binary(Precedence::Comparison);
        if (const Expr* list = as_expr(variables, "braces"_sym)) {
            for (Value variable : list->values()) push(variable);
        } else {
            push(variables);
        }
        body = finish("where"_sym, first);
    }
    return body;
}

// A product without an operator, such as `2x` or `(a + b)c`.
Value Parser::parse_juxtaposition() {
    Value factor = parse_unary();
    if (!is_juxtaposed(factor)) return factor;
    const Mark first = start_with("*"_sym);
    push(factor);
    do {
        const Nesting nesting = descend();
        factor = at(Kind::Radical) ? parse_unary() : parse_power();
        push(factor);
    } while (is_juxtaposed(factor));
    return last_juxtaposition_ = finish("call"_sym, first);
}

bool Parser::is_juxtaposed(Value previous) const {
    const Token& next = peek();
    if (next.space_before) return false;
    if (next.kind == Kind::At || (next.kind == Kind::End && context_.end_is_index)) return is_number(previous);
    const bool starts_factor = next.is_between(Kind::True, Kind::Var) || next.is(Kind::Radical) ||
                               next.kind == Kind::LeftParen || next.kind == Kind::CommandOpen ||
                               next.kind == Kind::StringOpen;
    if (!starts_factor || is<QuoteNode>(previous) || as_expr(previous, "$"_sym) != nullptr) return false;
    if (next.kind == Kind::StringOpen || source()[consumed() - 1] == '"') fail(next, "cannot juxtapose string literal");
    return true;
}

Value Parser::parse_unary() {
    const Nesting nesting = descend();
    const Token op = peek();
    if (!op.is_operator() || op.is_syntactic_operator() || is_sigil(op) || op.kind == Kind::Colon) return parse_power();

    const Token next = token_after(op);
    if (!next.space_before &&
        (op.is(Kind::Plus) ? next.is_number() : op.is(Kind::Minus) && next.is_between(Kind::Integer, Kind::Float))) {
        return parse_signed_number();
    }
    if (ends_expression_or_line(next) || next.is(Kind::Equals)) return parse_atom();
    if (next.kind == Kind::LeftBrace || (next.kind == Kind::LeftParen && !op.unary)) {
        return parse_power_of(parse_postfix(symbol(advance())));
    }
    if (next.kind == Kind::LeftParen) return parse_unary_with_parentheses();
    if (!op.unary) fail(op, "not a unary operator");
    advance();
    return make_expr("call"_sym, {symbol(op), parse_unary()});
}

// The sign is part of the literal unless something binds the digits more tightly, as in `-2^x`.
Value Parser::parse_signed_number() {
    const Token sign = advance();
    const Token next = token_after(peek());
    const bool is_indexed = next.kind == Kind::LeftBracket || next.kind == Kind::LeftBrace;
    if (next.precedence == Precedence::Power || is_indexed) return make_expr("call"_sym, {symbol(sign), parse_power()});
    return parse_power_of(parse_number(sign.kind == Kind::Minus));
}

// `-(a, b)^2` squares a call, while `-(a)^2` negates a square.
Value Parser::parse_unary_with_parentheses() {
    const Token op = advance();
    const Token opener = peek();
    const Mark first = is_own_head(op) ? mark() : start_with(symbol(op));
    Symbol* head = is_own_head(op) ? symbol(op) : "call"_sym;
    const Items items = parse_items(Kind::RightParen);
    const bool starts_with_splat = mark() > items.first && as_expr(pending_[items.first], "..."_sym) != nullptr;
    if (is_argument_list(items) || starts_with_splat) {
        if (opener.space_before) fail(opener, "whitespace not allowed between prefix function call and argument list");
        arrange_arguments(items, Keywords::Everywhere);
        return parse_power_of(parse_postfix(finish(head, first)));
    }
    push(parse_power_of(parse_postfix(finish_parenthesized(items))));
    return finish(head, first);
}

Value Parser::parse_power() {
    const std::int64_t line = next_line();
    Value operand = parse_annotations(parse_call());
    if (!accept(Kind::Lambda)) return parse_power_of(operand);
    skip_newlines();
    return make_expr("->"_sym, {operand, function_body(parse_expression(), line)});
}

Value Parser::parse_annotations(Value operand) {
    while (accept(Kind::DoubleColon)) {
        skip_newlines();
        operand = make_expr("::"_sym, {operand, parse_where_clauses(parse_call())});
    }
    return operand;
}

Value Parser::parse_power_of(Value base) {
    base = parse_annotations(base);
    if (peek().precedence != Precedence::Power) return base;
    Symbol* op = symbol(advance());
    skip_newlines();
    return make_expr("call"_sym, {op, base, parse_juxtaposition()});
}

// `$x`, `&x`, `::T`, or an atom.
Value Parser::parse_sigil() {
    if (!is_sigil(peek())) return parse_atom();
    const Nesting nesting = descend();
    const Token sigil = advance();
    if (sigil.kind != Kind::DoubleColon && (ends_expression_or_line(peek()) || at(Kind::Equals))) return symbol(sigil);
    return make_expr(symbol(sigil), {sigil.kind == Kind::Dollar ? parse_sigil() : parse_where_clauses(parse_call())});
}

}  // namespace juliet::syntax
