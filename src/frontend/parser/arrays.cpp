// Square brackets and braces: vectors, comprehensions, concatenation and indexing.
#include <algorithm>
#include <span>

#include "frontend/parser/grammar.h"
#include "runtime/task.h"

namespace juliet::syntax {
namespace {

// What stands behind an element of a concatenation: a number of semicolons, or one of these.
// Lower ones bind more tightly, and a line break counts as one semicolon.
constexpr int kNoSeparator = -1;
constexpr int kSpace = 0;

// Groups `elements`, each with the separator behind it, along their loosest separator.
Expr* group_elements(Values elements, std::span<int> separators, bool is_outermost) {
    check_stack();
    const int loosest = std::ranges::max(separators);

    Expr* group = nullptr;
    if (is_outermost && loosest <= 1) {
        group = make_expr(loosest == kSpace ? "hcat"_sym : "vcat"_sym);
    } else if (loosest == kSpace) {
        group = make_expr("row"_sym);
    } else {
        group = make_expr(is_outermost ? "ncat"_sym : "nrow"_sym, {box_int(loosest)});
    }
    for (std::size_t first = 0, last = 0; last < elements.size(); ++last) {
        if (separators[last] == loosest) {
            separators[last] = kNoSeparator;
        } else if (last + 1 < elements.size()) {
            continue;
        }
        const std::size_t count = last + 1 - first;
        group->push(count == 1
                        ? elements[first]
                        : group_elements(elements.subspan(first, count), separators.subspan(first, count), false));
        first = last + 1;
    }
    return group;
}

}  // namespace

// Also reads braces, giving the heads that square brackets would have.
Expr* Parser::parse_square_brackets(bool is_index) {
    const Kind closer = advance().kind == Kind::LeftBrace ? Kind::RightBrace : Kind::RightBracket;
    const char* missing_closer = closer == Kind::RightBrace ? "Expected `}`" : "Expected `]`";
    const ContextScope scope(context_);
    context_ = {.space_separates = true, .for_is_generator = true, .end_is_index = is_index || context_.end_is_index};
    skip_newlines();
    if (accept(closer)) return make_expr("vect"_sym);
    if (at(Kind::Semicolon)) {
        const int dimension = parse_semicolons();
        skip_newlines();
        expect(closer, missing_closer);
        return make_expr("ncat"_sym, {box_int(dimension)});
    }

    Value first = parse_expression();
    const Kind next = peek_past_newlines().kind;
    if (next != Kind::Comma && next != Kind::For && next != closer) {
        Expr* concatenation = parse_concatenation(closer, first);
        expect(closer, missing_closer);
        return concatenation;
    }
    enter_parentheses();
    if (next == Kind::For) {
        Value generator = parse_generator(first);
        expect(closer, missing_closer);
        return make_expr("comprehension"_sym, {generator});
    }
    Items items{start_with(first), {}};
    accept(Kind::Comma);
    parse_more_items(items, closer);
    arrange_arguments(items, Keywords::None);
    return finish("vect"_sym, items.first);
}

int Parser::parse_semicolons() {
    int count = 0;
    while (at(Kind::Semicolon)) {
        if (count > 0 && peek().space_before) fail(peek(), "whitespace is not allowed here");
        advance();
        ++count;
    }
    return count;
}

// Up to the closing bracket.
Expr* Parser::parse_concatenation(Kind closer, Value first) {
    const Mark elements = start_with(first);
    std::vector<int> separators;
    bool has_spaces = false;
    bool has_double_semicolons = false;
    for (;;) {
        const Token start = peek();
        skip_newlines();
        int separator = parse_semicolons();
        if (separator == 2 && has_spaces && at(Kind::Newline)) {
            separator = kSpace;  // continues a row on the next line
        } else if (separator == 0 && start.kind == Kind::Newline) {
            separator = at(closer) ? kNoSeparator : 1;
        } else if (separator == 0 && (!start.space_before || ends_expression(start))) {
            separator = kNoSeparator;
        }
        has_spaces |= separator == kSpace;
        has_double_semicolons |= separator == 2;
        if (has_spaces && has_double_semicolons) {
            fail(start, "cannot mix space and ;; separators in an array expression, except to wrap a line");
        }
        separators.push_back(separator);
        skip_newlines();
        if (at(Kind::Comma)) fail(peek(), "unexpected comma in array expression");
        if (separator == kNoSeparator || ends_expression(peek())) break;
        push(parse_expression());
    }
    Expr* grouped = group_elements(pending_from(elements), separators, true);
    pending_.resize(elements);
    return grouped;
}

Value Parser::parse_indexing(Value collection) {
    const Expr* contents = parse_square_brackets(true);
    const bool is_reference = contents->head == "vect"_sym;
    const Mark first = start_with(collection);
    for (Value item : contents->values()) push(is_reference ? as_keyword_argument(item) : item);
    return finish(is_reference ? "ref"_sym : intern("typed_" + std::string(contents->head->view())), first);
}

Expr* Parser::parse_braces() {
    const Expr* contents = parse_square_brackets(false);
    const Symbol* head = contents->head;
    if (head == "vect"_sym || head == "comprehension"_sym) return make_expr("braces"_sym, contents->values());
    if (head == "vcat"_sym) return make_expr("bracescat"_sym, contents->values());
    return make_expr("bracescat"_sym, {make_expr(head == "hcat"_sym ? "row"_sym : "nrow"_sym, contents->values())});
}

}  // namespace juliet::syntax
