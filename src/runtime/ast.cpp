#include "runtime/ast.h"

#include "runtime/errors.h"

namespace juliet {

Expr* make_expr(Symbol* head, Values arguments) {
    Array* args = make_vector(arguments);
    auto* expr = make<Expr>();
    expr->head = head;
    expr->args = args;
    return expr;
}

QuoteNode* make_quote_node(Value value) {
    auto* node = make<QuoteNode>();
    node->value = value;
    return node;
}

LineNumberNode* make_line_number(int64_t line, Value file) {
    auto* node = make<LineNumberNode>();
    node->line = line;
    node->file = file;
    return node;
}

GlobalRef* make_global_ref(Module* module, Symbol* name) {
    auto* ref = make<GlobalRef>();
    ref->module = module;
    ref->name = name;
    return ref;
}

Value copy_ast(Value tree) {
    const auto* expr = as<Expr>(tree);
    if (expr == nullptr) return tree;
    check_stack();
    Expr* copy = make_expr(expr->head, expr->values());
    for (size_t i = 0; i < copy->size(); ++i) copy->args->set(i, copy_ast(copy->arg(i)));
    return copy;
}

}  // namespace juliet
