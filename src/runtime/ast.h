// The nodes of Julia's syntax trees.
#pragma once

#include "runtime/object.h"

namespace juliet {

struct Expr : Object {
    Symbol* head;
    Array* args;

    [[nodiscard]] size_t size() const { return args->size(); }
    [[nodiscard]] Value arg(size_t i) const { return args->at(i); }
    [[nodiscard]] Values values() const { return args->values(); }
    void push(Value argument) const { vector_push(args, argument); }
};

struct QuoteNode : Object {
    Value value;
};

struct LineNumberNode : Object {
    int64_t line;
    Value file;  // a symbol or `nothing`
};

struct GlobalRef : Object {
    Module* module;
    Symbol* name;
};

// Holds a captured variable that is assigned more than once.
struct Box : Object {
    Value contents;
};

Expr* make_expr(Symbol* head, Values arguments);
inline Expr* make_expr(Symbol* head, std::initializer_list<Value> arguments = {}) {
    return make_expr(head, Values(arguments.begin(), arguments.size()));
}
QuoteNode* make_quote_node(Value value);
LineNumberNode* make_line_number(int64_t line, Value file);
GlobalRef* make_global_ref(Module* module, Symbol* name);

// Null unless `value` is an `Expr` with that head.
inline Expr* as_expr(Value value, const Symbol* head) {
    auto* expr = as<Expr>(value);
    return expr != nullptr && expr->head == head ? expr : nullptr;
}

// Copies the `Expr` nodes of a tree and shares its leaves.
Value copy_ast(Value tree);

}  // namespace juliet
