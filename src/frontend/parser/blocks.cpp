// Sequences of statements, docstrings and control flow.
#include "frontend/parser/grammar.h"
#include "runtime/task.h"

namespace juliet::syntax {

Value Parser::parse_top_level_line() {
    const Mark first = mark();
    bool has_semicolons = false;
    while (!at(Kind::Newline) && !at(Kind::EndOfInput)) {
        if (accept(Kind::Semicolon)) {
            has_semicolons = true;
        } else if (mark() > first && source()[consumed() - 1] != ';') {
            fail(peek(), "extra tokens after end of expression");
        } else {
            parse_block_item(BlockKind::Module);
        }
    }
    advance();
    if (has_semicolons) return finish("toplevel"_sym, first);
    Value statement = pending_.back();
    pending_.pop_back();
    return statement;
}

// Pushes statements with their lines. A block without any has the line on which it starts.
void Parser::parse_block_items(BlockKind kind) {
    const std::int64_t first_line = line_at(consumed());
    const Mark first = mark();
    for (;;) {
        bool is_separated = mark() == first;
        while (accept(Kind::Newline) || accept(Kind::Semicolon)) is_separated = true;
        if (!is_separated || ends_expression(peek())) break;
        push(line_node(next_line()));
        parse_block_item(kind);
    }
    if (mark() == first) push(line_node(first_line));
}

// Pushes one statement, with its docstring where the block allows one.
void Parser::parse_block_item(BlockKind kind) {
    if (kind == BlockKind::Module && at_public_statement()) {
        advance();
        push(parse_name_list("public"_sym));
        return;
    }
    const std::int64_t line = next_line();
    Value item = parse_statement();
    if (kind != BlockKind::Plain && (is<String>(item) || as_expr(item, "string"_sym) != nullptr) &&
        at_documented_item()) {
        if (kind == BlockKind::Fields) {
            push(item);
            item = parse_statement();
        } else {
            item = core_macro_call("@doc"_sym, line_node(line), {item, parse_statement()});
        }
    }
    push(item);
}

// Whether a statement follows on this line or the very next. If so, moves up to it.
bool Parser::at_documented_item() {
    if (ends_expression_or_line(at(Kind::Newline) ? token_after(peek()) : peek())) return false;
    accept(Kind::Newline);
    return true;
}

Expr* Parser::parse_block(BlockKind kind) {
    const Mark first = mark();
    parse_block_items(kind);
    return finish("block"_sym, first);
}

Expr* Parser::parse_block_to_end(BlockKind kind) {
    Expr* block = parse_block(kind);
    expect_end();
    return block;
}

void Parser::expect_end() { expect(Kind::End, "Expected `end`"); }

bool Parser::at_keyword_form() const {
    const Token& next = peek();
    switch (next.kind) {
        case Kind::Begin: return !context_.end_is_index;
        case Kind::Mutable: return token_after(next).kind == Kind::Struct;
        case Kind::Abstract:
        case Kind::Primitive: return token_after(next).kind == Kind::Type;
        default: return next.is_between(Kind::BareModule, Kind::While);
    }
}

Value Parser::parse_keyword_form() {
    check_stack();
    const Token keyword = advance();
    const ContextScope scope(context_);
    context_ = {.in_struct = context_.in_struct};
    switch (keyword.kind) {
        case Kind::Begin: return parse_block_to_end(BlockKind::Documented);
        case Kind::Quote: return make_expr("quote"_sym, {parse_block_to_end(BlockKind::Documented)});
        case Kind::If: {
            Value conditional = parse_if("if"_sym);
            expect_end();
            return conditional;
        }
        case Kind::While:
            skip_newlines();
            return make_expr("while"_sym, {parse_binary(Precedence::Conditional), parse_loop_body()});
        case Kind::For: return parse_for();
        case Kind::Let: return parse_let();
        case Kind::Try: return parse_try();
        case Kind::Return:
            return make_expr("return"_sym, {ends_expression_or_line(peek()) ? core.nothing : parse_statement()});
        case Kind::Break:
        case Kind::Continue: return make_expr(symbol(keyword));
        case Kind::Function:
        case Kind::Macro: return parse_function(keyword);
        case Kind::Mutable: advance(); return parse_struct(true);
        case Kind::Struct: return parse_struct(false);
        case Kind::Abstract:
        case Kind::Primitive: return parse_bodiless_type(keyword);
        case Kind::Module:
        case Kind::BareModule: return parse_module(keyword);
        case Kind::Const:
        case Kind::Global:
        case Kind::Local: return parse_variable_declaration(keyword);
        case Kind::Export: return parse_name_list("export"_sym);
        case Kind::Import:
        case Kind::Using: return parse_imports(symbol(keyword));
        default: fail(keyword, "invalid `do` syntax");
    }
}

// Ends with the line of the `end`, where the loop goes round.
Value Parser::parse_loop_body() {
    const Mark first = mark();
    parse_block_items(BlockKind::Plain);
    push(line_node(next_line()));
    expect_end();
    return finish("block"_sym, first);
}

Value Parser::parse_for() {
    const Mark first = mark();
    parse_iterations();
    if (mark() > first + 1) push(finish("block"_sym, first));
    push(parse_loop_body());
    return finish("for"_sym, first);
}

// Up to the `end`.
Value Parser::parse_if(Symbol* head) {
    if (at(Kind::Newline) || at(Kind::End)) fail(peek(), "missing condition in `" + std::string(head->view()) + "`");
    const std::int64_t line = next_line();
    Value condition = parse_binary(Precedence::Conditional);
    const Mark first = start_with(head == "if"_sym ? condition : make_expr("block"_sym, {line_node(line), condition}));
    push(parse_block());
    if (accept(Kind::ElseIf)) {
        const Nesting nesting = descend();
        push(parse_if("elseif"_sym));
    } else if (accept(Kind::Else)) {
        if (at(Kind::If)) fail(peek(), "use `elseif` instead of `else if`");
        push(parse_block());
    }
    return finish(head, first);
}

Value Parser::parse_let() {
    const Mark first = mark();
    if (!at(Kind::Newline) && !at(Kind::Semicolon) && !at(Kind::End)) {
        do {
            skip_newlines();
            push(parse_expression());
        } while (accept(Kind::Comma));
    }
    if (!accept(Kind::Newline) && !accept(Kind::Semicolon) && !at(Kind::End)) {
        fail(peek(), "let variables should end in `;` or newline");
    }
    const auto is_binding = [](Value item) {
        return is<Symbol>(item) || as_expr(item, "="_sym) != nullptr || as_expr(item, "::"_sym) != nullptr;
    };
    if (mark() != first + 1 || !is_binding(pending_.back())) push(finish("block"_sym, first));
    push(parse_block_to_end());
    return finish("let"_sym, first);
}

Value Parser::parse_try() {
    Value body = parse_block();
    Value variable = core.false_value;
    Value handler = nullptr;
    Value otherwise = nullptr;
    Value cleanup = nullptr;
    const auto parse_handler = [&] {
        if (!accept(Kind::Catch)) return;
        if (!ends_expression_or_line(peek())) {
            const Token start = peek();
            variable = parse_expression();
            if (!is<Symbol>(variable) && as_expr(variable, "$"_sym) == nullptr) {
                fail(start, "a variable name is expected after `catch`");
            }
        }
        handler = parse_block();
    };
    parse_handler();
    if (at(Kind::Else)) {
        if (handler == nullptr) fail(peek(), "Expected `catch` before `else`");
        advance();
        otherwise = parse_block();
    }
    if (accept(Kind::Finally)) {
        cleanup = parse_block();
        if (handler == nullptr) parse_handler();
    }
    if (handler == nullptr && cleanup == nullptr && at(Kind::End)) fail(peek(), "try without catch or finally");
    expect_end();

    Expr* node = make_expr("try"_sym, {body, variable, handler != nullptr ? handler : core.false_value});
    if (cleanup != nullptr || otherwise != nullptr) node->push(cleanup != nullptr ? cleanup : core.false_value);
    if (otherwise != nullptr) node->push(otherwise);
    return node;
}

}  // namespace juliet::syntax
