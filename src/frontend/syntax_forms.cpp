// Recognising forms of surface syntax.
#include "frontend/syntax_forms.h"

#include "frontend/limits.h"
#include "runtime/method.h"

namespace juliet {

Symbol* plain_name(Value value) {
    if (auto* global = as<GlobalRef>(value)) return global->name;
    return as<Symbol>(value);
}

bool is_underscores(const Symbol* name) {
    return name->length > 0 && name->view().find_first_not_of('_') == std::string_view::npos;
}

bool is_call_signature(Value value) {
    while (auto* expr = as<Expr>(value)) {
        if (expr->size() == 0) return false;
        if (expr->head == "call"_sym) return true;
        if (expr->head != "where"_sym && as_form(expr, "::"_sym, 2) == nullptr) return false;
        value = expr->arg(0);
    }
    return false;
}

bool is_function_definition(const Expr* expr) {
    if (expr->size() != 2) return false;
    if (expr->head == "="_sym) return is_call_signature(expr->arg(0));
    return expr->head == "function"_sym || expr->head == "->"_sym || expr->head == "macro"_sym;
}

namespace {

Value as_keyword(Value argument) {
    Expr* assignment = as_form(argument, "="_sym, 2);
    return assignment != nullptr ? make_expr("kw"_sym, assignment->values()) : argument;
}

struct SyntaxCounter {
    size_t nodes = 0;
    size_t leaves = 0;

    void add(Value tree, size_t depth, bool is_quoted) {
        if (tree == nullptr) throw_undefined_reference();
        while (is_quoted && is<QuoteNode>(tree)) tree = static_cast<QuoteNode*>(tree)->value;
        ++leaves;
        const auto* expr = as<Expr>(tree);
        if (expr == nullptr) return;
        if (depth > kDeepestSyntax) throw_syntax_error(too_deep_message());
        if (++nodes > kMostSyntaxNodes) throw_too_large();
        // What these hold is evaluated piece by piece, or not at all.
        const Symbol* head = expr->head;
        if (!is_quoted && (head == "module"_sym || head == "toplevel"_sym || head == "inert"_sym)) return;
        check_stack();
        for (Value part : expr->values()) add(part, depth + 1, is_quoted || head == "quote"_sym);
    }
};

}  // namespace

size_t checked_size(Value tree) {
    SyntaxCounter counter;
    counter.add(tree, 0, false);
    return counter.leaves;
}

void throw_too_large() {
    throw_syntax_error("expression has more than " + std::to_string(kMostSyntaxNodes) + " parts");
}

Value anonymous_signature(Value arguments) {
    check_stack();
    Expr* wrapper = as_nonempty(arguments, "where"_sym);
    if (Expr* typed = as_form(arguments, "::"_sym, 2); typed != nullptr && as_expr(typed->arg(0), "tuple"_sym)) {
        // `(a, b)::T -> ...` has one destructured argument, unlike `function (a, b)::T`, which callers unwrap first.
        return make_expr("tuple"_sym, {arguments});
    }
    if (wrapper != nullptr) {
        return map_arguments(wrapper, [](Value part, size_t i) { return i == 0 ? anonymous_signature(part) : part; });
    }
    if (Expr* tuple = as_expr(arguments, "tuple"_sym)) {
        return map_arguments(tuple, [](Value part, size_t) { return as_keyword(part); });
    }
    Expr* block = as_expr(arguments, "block"_sym);
    if (block == nullptr) return make_expr("tuple"_sym, {as_keyword(arguments)});

    // The parser reads `(x; k = 1)` as a block.
    Expr* keywords = make_expr("parameters"_sym);
    Expr* tuple = make_expr("tuple"_sym, {keywords});
    for (Value part : block->values()) {
        if (!is<LineNumberNode>(part)) (tuple->size() == 1 ? tuple : keywords)->push(as_keyword(part));
    }
    return tuple;
}

Value InterpolationMapper::map_interpolations(Value quoted, int depth) {
    check_stack();
    if (auto* node = as<QuoteNode>(quoted)) {
        Value inner = map_interpolations(node->value, depth);
        return inner == node->value ? quoted : make_quote_node(inner);
    }
    auto* expr = as<Expr>(quoted);
    if (expr == nullptr) return quoted;
    if (expr->head == "$"_sym && depth == 0) {
        return map_arguments(expr, [&](Value part, size_t) { return replace_interpolated(part); });
    }
    if (expr->head == "$"_sym) --depth;
    if (expr->head == "quote"_sym) ++depth;
    return map_arguments(expr, [&](Value part, size_t) { return map_interpolations(part, depth); });
}

std::string quoted_source(Value expression) {
    if (auto* symbol = as<Symbol>(expression)) return '"' + std::string(symbol->view()) + '"';
    Value printer = core.base_module != nullptr ? find_global(core.base_module, "string"_sym) : nullptr;
    Value text = nullptr;
    if (printer != nullptr && !is<String>(expression)) catching([&] { text = apply_latest({printer, expression}); });
    auto* string = as<String>(text);
    return '"' + (string != nullptr ? std::string(string->view()) : describe(expression)) + '"';
}

void throw_syntax_error(std::string_view message) { throw_error("syntax: " + std::string(message)); }

}  // namespace juliet
