// Desugaring conditionals, `let`, loops, jumps and `try`.
#include "frontend/lowering/desugarer.h"
#include "runtime/line_counters.h"

namespace juliet::lowering {
namespace {

// The bindings of a `let` or the ranges of a `for`: a block of them, or one alone.
gc::Vector<Value> clauses(Value syntax) {
    Expr* block = as_expr(syntax, "block"_sym);
    if (block == nullptr) return {syntax};
    gc::Vector<Value> result;
    for (Value clause : block->values()) {
        if (!is<LineNumberNode>(clause)) result.push_back(clause);
    }
    return result;
}

}  // namespace

Node* Desugarer::conditional(Expr* expr) {
    Node* condition = expression(expr->arg(0));
    Node* then = expression(expr->arg(1));
    return tree_.branch(condition, then, expr->size() == 3 ? expression(expr->arg(2)) : tree_.nothing());
}

Node* Desugarer::short_circuit(Expr* expr) {
    const bool is_and = expr->head == "&&"_sym;
    if (expr->size() == 0) return tree_.constant(box_bool(is_and));
    Nodes operands;
    for (Value operand : expr->values()) operands.push_back(expression(operand));
    return chain(operands, is_and);
}

Node* Desugarer::chain(const Nodes& operands, bool is_and) {
    Node* result = operands.back();
    for (size_t i = operands.size() - 1; i-- > 0;) {
        Node* decided = tree_.constant(box_bool(!is_and));
        result = is_and ? tree_.branch(operands[i], result, decided) : tree_.branch(operands[i], decided, result);
    }
    return result;
}

Node* Desugarer::let(Expr* expr) { return let_bindings(clauses(expr->arg(0)), expr->arg(1)); }

// Each binding opens a scope. Its value is computed outside that scope, unless it defines a function.
Node* Desugarer::let_bindings(Values bindings, Value body) {
    check_stack();
    if (bindings.empty()) return tree_.scope(expression(body), false);
    Nodes outside;
    Nodes inside;
    auto* binding = as<Expr>(bindings[0]);
    if (is<Symbol>(bindings[0]) || as_form(binding, "::"_sym, 2) != nullptr) {
        declare(Kind::DeclareLocal, bindings[0], inside);
    } else if (binding != nullptr && binding->head != "->"_sym && is_function_definition(binding)) {
        declare_locals(binding->arg(0), inside);
        inside.push_back(expression(binding));
    } else if (as_form(binding, "="_sym, 2) != nullptr) {
        auto* place = as<Expr>(binding->arg(0));
        if (place != nullptr ? place->head != "tuple"_sym && place->head != "::"_sym : !is<Symbol>(binding->arg(0))) {
            fail("invalid let syntax");
        }
        Value value = stand_in(expression(binding->arg(1)), outside);
        declare_locals(binding->arg(0), inside);
        inside.push_back(assign(binding->arg(0), expression(value)));
    } else {
        fail("invalid let syntax");
    }
    Node* rest = let_bindings(bindings.subspan(1), body);
    return tree_.block(outside, tree_.scope(tree_.block(inside, rest), false));
}

// The caller gives each pass its scope, which in a `for` also holds the loop's variables.
Node* Desugarer::loop_body(Value body, uint32_t leave) {
    const LoopExits exits{leave, exit_count_++};
    const Override<const LoopExits*> inside(function_.loop, &exits);
    // `@simd` puts its mark last, where `continue` must not skip it.
    Expr* block = as_nonempty(body, "block"_sym);
    const bool is_marked = block != nullptr && as_expr(block->values().back(), "loopinfo"_sym) != nullptr;
    Value statements = is_marked ? make_expr(block->head, block->values().first(block->size() - 1)) : body;
    Node* result = count_pass(tree_.numbered(Kind::Exitable, exits.next, {expression(statements)}), body);
    return is_marked ? tree_.block({result, expression(block->values().back())}) : result;
}

Node* Desugarer::while_loop(Expr* expr) {
    const uint32_t leave = exit_count_++;
    const LoopExits exits{leave, function_.loop != nullptr ? function_.loop->next : leave};
    Node* condition = nullptr;
    {
        const Override<const LoopExits*> inside(function_.loop, &exits);
        condition = expression(expr->arg(0));
    }
    Node* step =
        tree_.branch(condition, tree_.scope(loop_body(expr->arg(1), leave), true), tree_.numbered(Kind::Exit, leave));
    return tree_.numbered(Kind::Exitable, leave, {tree_.node(Kind::Loop, {step})});
}

Node* Desugarer::for_loop(Expr* expr) {
    const gc::Vector<Value> ranges = clauses(expr->arg(0));
    if (ranges.empty()) fail("malformed \"for\" expression");
    for (Value range : ranges) {
        if (as_form(range, "="_sym, 2) == nullptr) fail("invalid iteration specification " + quoted_source(range));
    }
    const uint32_t leave = exit_count_++;
    return tree_.numbered(Kind::Exitable, leave, {iteration(ranges, 0, expr->arg(1), leave)});
}

// The test is at the bottom of the loop, so that `iterate` with and without a state are separate calls.
Node* Desugarer::iteration(Values ranges, size_t position, Value body, uint32_t leave) {
    check_stack();
    if (position == ranges.size()) return loop_body(body, leave);
    const Expr* range = as<Expr>(ranges[position]);
    Nodes statements;
    Value collection = stand_in(expression(range->arg(1)), statements);
    Variable* next = tree_.variable("#next#"_sym, VariableKind::Local);
    Variable* state = tree_.temporary();
    const uint32_t done = exit_count_++;
    const auto advance = [&](Node* call) {
        return tree_.block({tree_.node(Kind::Assign, {tree_.read(next), call}),
                            tree_.branch(tree_.call(BuiltinId::Egal, {tree_.read(next), tree_.nothing()}),
                                         tree_.numbered(Kind::Exit, done), tree_.nothing())});
    };
    const auto part = [&](size_t i) { return tree_.call(BuiltinId::GetField, {tree_.read(next), tree_.integer(i)}); };

    Nodes before_pass;
    Nodes pass;
    // Each pass through `for i in a, j in b` has its own `i`, in the scope of `j` and the body.
    std::vector<Symbol*> copied;
    for (size_t i = 0; position + 1 == ranges.size() && i < position; ++i) {
        collect_assigned_names(as<Expr>(ranges[i])->arg(0), copied);
    }
    for (Symbol* variable : copied) {
        Value value = hold_value(variable, before_pass);
        declare_locals(variable, pass);
        pass.push_back(assign(variable, expression(value)));
    }
    Value place = range->arg(0);
    if (Expr* outer = as_form(place, "outer"_sym, 1)) {
        place = outer->arg(0);
        std::vector<Symbol*> names;
        collect_assigned_names(place, names);
        for (Symbol* variable : names) statements.push_back(tree_.node(Kind::RequireLocal, {target(variable)}));
    } else {
        declare_locals(place, pass);
    }
    pass.push_back(assign(place, part(1)));
    pass.push_back(tree_.bind(state, part(2)));
    Node* inner = iteration(ranges, position + 1, body, leave);
    Node* again = advance(tree_.call_library("iterate"_sym, {expression(collection), tree_.read(state)}));
    if (counted_files && position == 0) again = tree_.block({again, count_jump_back(inner, body, collection, leave)});
    before_pass.push_back(tree_.scope(tree_.block(pass, inner), true));
    Node* loop = tree_.node(Kind::Loop, {tree_.block(before_pass, again)});
    loop->value = "for"_sym;
    statements.push_back(advance(tree_.call_library("iterate"_sym, {expression(collection)})));
    return tree_.numbered(Kind::Exitable, done, {tree_.block(statements, loop)});
}

Node* Desugarer::loop_exit(Expr* expr) {
    if (function_.loop == nullptr) throw_syntax_error("break or continue outside loop");
    return tree_.numbered(Kind::Exit, expr->head == "break"_sym ? function_.loop->leave : function_.loop->next);
}

Node* Desugarer::return_value(Value value) {
    Node* result = expression(value);
    if (function_.return_type != nullptr) result = tree_.converted(expression(function_.return_type), result);
    return tree_.node(Kind::Return, {result});
}

Node* Desugarer::return_statement(Expr* expr) { return return_value(expr->size() == 1 ? expr->arg(0) : core.nothing); }

// `Expr(:try, body, variable, handler[, cleanup[, else]])`, with `false` for a part that is absent.
Node* Desugarer::try_statement(Expr* expr) {
    const auto has = [&](size_t i) { return i < expr->size() && expr->arg(i) != core.false_value; };
    Node* result = tree_.scope(expression(expr->arg(0)), true);
    if (has(2)) {
        Nodes handler;
        if (has(1)) {
            if (!is<Symbol>(expr->arg(1))) fail("invalid \"catch\" variable " + quoted_source(expr->arg(1)));
            declare_locals(expr->arg(1), handler);
            handler.push_back(assign(expr->arg(1), tree_.node(Kind::CaughtException)));
        }
        Node* recovery = tree_.scope(expression(expr->arg(2)), true);
        Nodes parts = {result, tree_.scope(tree_.block(handler, recovery), true)};
        if (has(4)) parts.push_back(tree_.scope(expression(expr->arg(4)), true));
        result = tree_.node(Kind::TryCatch, parts);
    } else if (has(4)) {
        fail("\"else\" without \"catch\"");
    }
    return has(3) ? tree_.node(Kind::TryFinally, {result, tree_.scope(expression(expr->arg(3)), true)}) : result;
}

// A third argument is the scope of `ScopedValue`s in which the body runs.
Node* Desugarer::try_finally(Expr* expr) {
    Nodes prelude;
    Nodes cleanup;
    if (expr->size() == 3) {
        Value scope = hold_value(expr->arg(2), prelude);
        Value outer = hold_value(call_syntax(BuiltinId::CurrentScope), prelude);
        prelude.push_back(expression(call_syntax(BuiltinId::SetScope, {scope})));
        cleanup.push_back(expression(call_syntax(BuiltinId::SetScope, {outer})));
    }
    Node* body = expression(expr->arg(0));
    return tree_.block(prelude, tree_.node(Kind::TryFinally, {body, tree_.block(cleanup, expression(expr->arg(1)))}));
}

Node* Desugarer::label(Expr* expr) {
    if (!is<Symbol>(expr->arg(0))) fail("invalid label " + quoted_source(expr->arg(0)));
    function_.lambda->has_labels = true;
    return tree_.leaf(expr->head == "symboliclabel"_sym ? Kind::Label : Kind::Goto, expr->arg(0));
}

}  // namespace juliet::lowering
