// Lists in brackets: arguments, tuples, blocks in parentheses, and generators.
#include "frontend/parser/grammar.h"
#include "runtime/task.h"

namespace juliet::syntax {

Value as_keyword_argument(Value item) {
    if (Expr* assignment = as_expr(item, "="_sym)) return make_expr("kw"_sym, assignment->values());
    return item;
}

void Parser::enter_parentheses() {
    context_.skips_newlines = true;
    context_.space_separates = false;
    context_.colon_is_range = true;
    context_.where_allowed = true;
}

// From the opening bracket to the closing one.
Parser::Items Parser::parse_items(Kind closer, bool for_is_generator) {
    advance();
    const ContextScope scope(context_);
    enter_parentheses();
    context_.for_is_generator |= for_is_generator;
    Items items{mark(), {}};
    parse_more_items(items, closer);
    return items;
}

void Parser::parse_more_items(Items& items, Kind closer) {
    while (!accept(closer)) {
        if (accept(Kind::Semicolon)) {
            items.sections.push_back({mark(), next_line()});
            continue;
        }
        Value item = parse_expression();
        push(at(Kind::For) ? parse_generator(item) : item);
        if (accept(Kind::Comma)) {
            items.has_commas = true;
        } else if (!at(Kind::Semicolon) && !at(closer)) {
            // The place to report is where the separator is missing, which may be lines before the next token.
            Token place = peek();
            if (place.kind != Kind::Invalid) place.begin = consumed();
            fail(place, closer == Kind::RightParen     ? "Expected `)` or `,`"
                        : closer == Kind::RightBracket ? "Expected `]` or `,`"
                                                       : "Expected `}` or `,`");
        }
    }
}

// Moves what follows each semicolon into a `parameters` node in front of what precedes it.
void Parser::arrange_arguments(const Items& items, Keywords keywords) {
    const auto mark_keywords = [&](Mark first) {
        for (Mark i = first; i < mark(); ++i) pending_[i] = as_keyword_argument(pending_[i]);
    };
    Value parameters = nullptr;
    const auto insert_parameters = [&](Mark first) {
        if (parameters != nullptr) pending_.insert(pending_.begin() + static_cast<std::ptrdiff_t>(first), parameters);
    };
    for (auto section = items.sections.rbegin(); section != items.sections.rend(); ++section) {
        if (keywords != Keywords::None) mark_keywords(section->first);
        insert_parameters(section->first);
        parameters = finish("parameters"_sym, section->first);
    }
    if (keywords == Keywords::Everywhere) mark_keywords(items.first);
    insert_parameters(items.first);
}

// False for one expression in parentheses, and for several between semicolons.
bool Parser::is_argument_list(const Items& items) const {
    if (items.has_commas) return true;
    if (mark() == items.first) return items.sections.size() <= 1;
    if (items.sections.empty()) return false;
    return items.sections[0].first == items.first || as_expr(pending_[items.first], "..."_sym) != nullptr;
}

Value Parser::finish_parenthesized(const Items& items) {
    if (is_argument_list(items) || (items.sections.size() > 1 && at(Kind::Lambda))) {
        arrange_arguments(items, Keywords::AfterSemicolon);
        return finish("tuple"_sym, items.first);
    }
    if (!items.sections.empty()) return finish_block(items);
    Value only = pending_.back();
    pending_.pop_back();
    return only;
}

Value Parser::finish_block(const Items& items) {
    const Mark end = mark();
    if (end > items.first) push(pending_[items.first]);
    for (std::size_t i = 0; i < items.sections.size(); ++i) {
        const auto [first, line] = items.sections[i];
        if (first == (i + 1 < items.sections.size() ? items.sections[i + 1].first : end)) continue;
        push(line_node(line));
        push(pending_[first]);
    }
    Value block = finish("block"_sym, end);
    pending_.resize(items.first);
    return block;
}

// From the first `for` on. Each further `for` runs inside the one before it.
Value Parser::parse_generator(Value element) {
    const Nesting nesting = descend();
    if (!peek().space_before) fail(peek(), "Expected space before `for` in generator");
    advance();
    const Mark first = start_with(element);
    parse_iterations();
    if (accept(Kind::If)) {
        Value condition = parse_binary(Precedence::Conditional);
        pending_.insert(pending_.begin() + static_cast<std::ptrdiff_t>(first) + 1, condition);
        push(finish("filter"_sym, first + 1));
    }
    if (!at(Kind::For)) return finish("generator"_sym, first);
    Value inner = parse_generator(element);
    pending_[first] = inner;
    return make_expr("flatten"_sym, {finish("generator"_sym, first)});
}

void Parser::parse_iterations() {
    do {
        skip_newlines();
        push(parse_iteration());
    } while (accept(Kind::Comma));
}

Value Parser::parse_iteration() {
    const auto is_in = [](const Token& token) {
        return token.is(Kind::Equals) || token.is(Kind::In) || token.is(Kind::ElementOf);
    };
    bool is_outer = false;
    if (at(Kind::Outer)) {
        const Token next = token_after(peek());
        is_outer = next.space_before && !is_in(next) && (!next.is_operator() || next.is(Kind::Dollar));
        if (is_outer) advance();
    }
    Value variable = parse_binary(Precedence::PipeLeft);
    if (is_outer) variable = make_expr("outer"_sym, {variable});
    if (!is_in(peek())) fail(peek(), "invalid iteration spec: expected one of `=` `in` or `∈`");
    advance();
    skip_newlines();
    return make_expr("="_sym, {variable, parse_expression()});
}

}  // namespace juliet::syntax
