// Recognising forms of surface syntax, for macro expansion, hygiene and desugaring alike.
#pragma once

#include <string>

#include "runtime/ast.h"
#include "runtime/errors.h"

namespace juliet {

// Null unless `value` is an `Expr` with that head and exactly `size` arguments.
inline Expr* as_form(Value value, const Symbol* head, size_t size) {
    Expr* expr = as_expr(value, head);
    return expr != nullptr && expr->size() == size ? expr : nullptr;
}

// Null unless `value` is an `Expr` with that head and at least one argument.
inline Expr* as_nonempty(Value value, const Symbol* head) {
    Expr* expr = as_expr(value, head);
    return expr != nullptr && expr->size() > 0 ? expr : nullptr;
}

Symbol* plain_name(Value value);  // of a symbol or a `GlobalRef`; else null
bool is_underscores(const Symbol* name);
bool is_call_signature(Value value);  // `f(x)`, perhaps inside `where` and `::`
bool is_function_definition(const Expr* expr);
// The arguments of `->` or of an anonymous `function` as a tuple, inside the `where` and `::` that they had.
Value anonymous_signature(Value arguments);

// Visits the `$` forms that belong to a quote, in order, and rebuilds the quote where `replace` changes an argument.
class InterpolationMapper {
public:
    Value map_interpolations(Value quoted, int depth = 0);

protected:
    ~InterpolationMapper() = default;
    virtual Value replace_interpolated(Value expression) = 0;
};

// `expr` with `change(argument, index)` for each argument; `expr` itself if nothing changed.
template <class Change>
Expr* map_arguments(Expr* expr, Change change) {
    Expr* result = expr;
    for (size_t i = 0; i < expr->size(); ++i) {
        Value argument = expr->arg(i);
        if (argument == nullptr) throw_undefined_reference();
        Value changed = change(argument, i);
        if (changed == argument) continue;
        if (result == expr) result = make_expr(expr->head, expr->values());
        result->args->set(i, changed);
    }
    return result;
}

// Counts the nodes and leaves of a tree. Throws if it is beyond `kDeepestSyntax` or `kMostSyntaxNodes`, or has a hole.
size_t checked_size(Value tree);
[[noreturn]] void throw_too_large();

std::string quoted_source(Value expression);  // as source text in double quotes, for messages
[[noreturn]] void throw_syntax_error(std::string_view message);

}  // namespace juliet
