// Definitions of functions, types, modules and variables, and the statements that move names between modules.
#include "frontend/parser/grammar.h"

namespace juliet::syntax {
namespace {

bool is_name_or_interpolation(Value node) { return is<Symbol>(node) || as_expr(node, "$"_sym) != nullptr; }

bool is_signature(Value node) {
    const auto* expr = as<Expr>(node);
    return expr != nullptr && (expr->head == "tuple"_sym || expr->head == "..."_sym || expr->head == "$"_sym ||
                               expr->head == "macrocall"_sym || is_call_signature(node));
}

}  // namespace

Value Parser::parse_function(const Token& keyword) {
    const std::int64_t line = line_at(keyword.begin);
    skip_newlines();
    const Token start = peek();
    Value signature = parse_signature_start();
    if (is_name_or_interpolation(signature) && peek_past_newlines().kind == Kind::End) {
        skip_newlines();
        advance();
        return make_expr(symbol(keyword), {signature});
    }
    if (!peek().space_before) signature = parse_postfix(signature);
    if (!is_signature(signature)) {
        fail(peek_past_newlines().kind == Kind::EndOfInput ? peek_past_newlines() : start,
             "Invalid signature in " + std::string(text(keyword)) + " definition");
    }
    if (accept(Kind::DoubleColon)) {
        skip_newlines();
        signature = make_expr("::"_sym, {signature, parse_call()});
    }
    signature = parse_where_clauses(signature);

    const Mark first = start_with(line_node(line));
    parse_block_items(BlockKind::Plain);
    expect_end();
    return make_expr(symbol(keyword), {signature, finish("block"_sym, first)});
}

// A function's name, or the parameters of one that has no name.
Value Parser::parse_signature_start() {
    if (!at(Kind::LeftParen)) return peek().is_operator() && peek().dotted ? symbol(advance()) : parse_sigil();
    const Items items = parse_items(Kind::RightParen);
    if (mark() == items.first + 1 && !items.has_commas && items.sections.empty()) {
        const bool is_callee = !peek().space_before && (at(Kind::LeftParen) || at(Kind::LeftBrace) || at(Kind::Dot));
        Value only = pending_.back();
        if (is_callee || is_call_signature(only) || as_expr(only, "..."_sym) != nullptr)
            return finish_parenthesized(items);
    }
    arrange_arguments(items, Keywords::AfterSemicolon);
    return finish("tuple"_sym, items.first);
}

Value Parser::parse_struct(bool is_mutable) {
    skip_newlines();
    Value signature = parse_binary(Precedence::Comparison);
    context_.in_struct = true;
    return make_expr("struct"_sym, {box_bool(is_mutable), signature, parse_block_to_end(BlockKind::Fields)});
}

// `abstract type` or `primitive type`, from the second word on.
Value Parser::parse_bodiless_type(const Token& keyword) {
    advance();
    skip_newlines();
    const bool is_primitive = keyword.kind == Kind::Primitive;
    context_.space_separates = is_primitive;
    const Mark first = start_with(parse_binary(Precedence::Comparison));
    if (is_primitive) {
        skip_newlines();
        push(parse_binary(Precedence::Conditional));
    }
    while (at(Kind::Newline) || at(Kind::Semicolon)) advance();
    expect_end();
    return finish(symbol(keyword), first);
}

Value Parser::parse_module(const Token& keyword) {
    const Mark first = start_with(line_node(line_at(keyword.begin)));
    skip_newlines();
    const Token start = peek();
    Value name = parse_sigil();
    if (!is_name_or_interpolation(name)) fail(start, "Invalid module name");
    parse_block_items(BlockKind::Module);
    expect_end();
    return make_expr("module"_sym, {box_bool(keyword.kind == Kind::Module), name, finish("block"_sym, first)});
}

// `const`, `global` or `local`. In a combination, `const` is outermost whichever comes first.
Value Parser::parse_variable_declaration(const Token& keyword) {
    bool is_constant = keyword.kind == Kind::Const;
    Symbol* scope = is_constant ? nullptr : symbol(keyword);
    if (is_constant && (at(Kind::Global) || at(Kind::Local))) {
        scope = symbol(advance());
    } else if (!is_constant) {
        is_constant = accept(Kind::Const);
    }
    skip_newlines();
    Value declaration = parse_statement();
    if (is_constant && !context_.in_struct && as_expr(declaration, "="_sym) == nullptr) {
        fail(keyword, "expected assignment after `const`");
    }
    if (scope != nullptr) {
        const Expr* names = as_expr(declaration, "tuple"_sym);
        declaration = names != nullptr ? make_expr(scope, names->values()) : make_expr(scope, {declaration});
    }
    return is_constant ? make_expr("const"_sym, {declaration}) : declaration;
}

bool Parser::at_public_statement() const {
    if (!at(Kind::Public)) return false;
    const Token next = token_after(peek());
    return next.space_before && !ends_expression_or_line(next) && !next.is_syntactic_operator() &&
           next.kind != Kind::LeftParen && next.kind != Kind::LeftBracket;
}

Value Parser::parse_name_list(Symbol* head) {
    const Mark first = mark();
    do {
        skip_newlines();
        push(parse_imported_name());
    } while (accept(Kind::Comma));
    return finish(head, first);
}

Value Parser::parse_imports(Symbol* head) {
    const Token start = peek();
    const Mark first = start_with(parse_import());
    const bool is_selection = at(Kind::Colon);
    if (is_selection && as_expr(pending_.back(), "as"_sym) != nullptr) fail(peek(), "`as` before `:` in import");
    if (is_selection) {
        advance();
        push(parse_import());
    }
    while (accept(Kind::Comma)) push(parse_import());
    if (at(Kind::Colon)) fail(peek(), "`:` in import must follow the first module");
    if (is_selection) return make_expr(head, {finish(":"_sym, first)});
    for (Value item : pending_from(first)) {
        if (head == "using"_sym && as_expr(item, "as"_sym) != nullptr) {
            fail(start, "`using` with `as` renaming requires a `:` and context module");
        }
    }
    return finish(head, first);
}

Value Parser::parse_import() {
    Value path = parse_import_path();
    return accept(Kind::As) ? make_expr("as"_sym, {path, parse_imported_name()}) : path;
}

// The lexer joins a dot with the dots or the operator behind it, so a path takes such tokens apart.
Value Parser::parse_import_path() {
    const auto parse_undotted_operator = [&] {
        Token op = advance();
        ++op.begin;
        return symbol(op);
    };
    skip_newlines();
    const Mark first = mark();
    while (at(Kind::Dot) || at(Kind::DotDot) || at(Kind::Ellipsis)) {
        pending_.insert(pending_.end(), text(advance()).size(), "."_sym);
        skip_newlines();
    }
    if (peek().dotted) push("."_sym);
    push(peek().dotted ? parse_undotted_operator() : parse_imported_name());
    while (!peek().space_before) {
        if (accept(Kind::Dot)) {
            skip_newlines();
            push(parse_imported_name());
        } else if (peek().dotted || at(Kind::Ellipsis)) {
            push(parse_undotted_operator());
        } else {
            break;
        }
    }
    return finish("."_sym, first);
}

Value Parser::parse_imported_name() {
    const Token start = peek();
    Value name = start.kind == Kind::At ? parse_macro_name(nullptr) : parse_sigil();
    if (const auto* quoted = as<QuoteNode>(name)) name = quoted->value;
    if (!is_name_or_interpolation(name)) fail(start, "Expected identifier");
    return name;
}

}  // namespace juliet::syntax
