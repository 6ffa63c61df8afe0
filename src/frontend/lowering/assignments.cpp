// Desugaring assignments, destructuring and declarations.
#include "frontend/lowering/desugarer.h"

namespace juliet::lowering {
namespace {

bool is_splat(Value value) { return as_form(value, "..."_sym, 1) != nullptr; }

// Whether `a, b = x, y` can be done without making the tuple.
bool pairs_up(const Expr* places, const Expr* values) {
    if (places->size() != values->size()) return false;
    for (size_t i = 0; i < places->size(); ++i) {
        for (Value part : {places->arg(i), values->arg(i)}) {
            if (is_splat(part) || as_expr(part, "parameters"_sym) || as_expr(part, "="_sym)) return false;
        }
    }
    return true;
}

}  // namespace

void collect_assigned_names(Value target, std::vector<Symbol*>& names) {
    check_stack();
    if (auto* name = as<Symbol>(target); name != nullptr && !is_underscores(name)) names.push_back(name);
    auto* expr = as<Expr>(target);
    if (expr == nullptr || expr->size() == 0) return;
    const Symbol* head = expr->head;
    if (head == "tuple"_sym || head == "parameters"_sym) {
        for (Value element : expr->values()) collect_assigned_names(element, names);
    } else if (head == "#property"_sym) {
        collect_assigned_names(expr->values().back(), names);
    } else if (head == "..."_sym || head == "call"_sym || head == "where"_sym || head == "curly"_sym ||
               (head == "::"_sym && expr->size() == 2)) {
        collect_assigned_names(expr->arg(0), names);
    }
}

Node* Desugarer::assignment(Expr* expr) { return assign_expression(expr->arg(0), expr->arg(1), false); }

Node* Desugarer::assign_expression(Value place, Value value, bool is_constant) {
    if (is_call_signature(place)) return function(make_expr("function"_sym, {place, value}));
    if (Expr* alias = as_nonempty(place, "curly"_sym); alias != nullptr && plain_name(alias->arg(0)) != nullptr) {
        Expr* type = make_expr("where"_sym, alias->values());
        type->args->set(0, value);
        return tree_.numbered(Kind::DefineConstant, 1, {target(alias->arg(0)), expression(type)});
    }
    Expr* places = as_expr(place, "tuple"_sym);
    Expr* values = as_expr(value, "tuple"_sym);
    if (places == nullptr || values == nullptr || !pairs_up(places, values)) {
        return assign(place, expression(value), is_constant);
    }
    Nodes statements;
    Expr* held = map_arguments(values, [&](Value element, size_t) { return hold_value(element, statements); });
    for (size_t i = 0; i < places->size(); ++i) {
        statements.push_back(assign(places->arg(i), expression(held->arg(i)), is_constant));
    }
    return tree_.block(statements, expression(held));
}

Node* Desugarer::assign(Value place, Node* value, bool is_constant) {
    check_stack();
    if (const Symbol* name = plain_name(place)) {
        if (is_underscores(name)) return value;
        if (name == "ccall"_sym || name == "cglobal"_sym) fail("invalid assignment location " + quoted_source(place));
        return tree_.node(is_constant ? Kind::DefineConstant : Kind::Assign, {target(place), value});
    }
    if (Expr* places = as_expr(place, "tuple"_sym)) return destructure(places, value, is_constant);
    if (Expr* typed = as_form(place, "::"_sym, 2)) {
        const Symbol* name = plain_name(typed->arg(0));
        Nodes statements;
        Value held = stand_in(value, statements);
        if (name != nullptr && !is_constant && !is_underscores(name)) {
            statements.push_back(tree_.node(Kind::DeclareType, {target(typed->arg(0))}));
            statements.back()->value = typed->arg(1);
            return tree_.block(statements, assign(typed->arg(0), expression(held)));
        }
        statements.push_back(
            assign(typed->arg(0), tree_.converted(expression(typed->arg(1)), expression(held)), is_constant));
        return tree_.block(statements, expression(held));
    }
    if (is_constant) fail("expected assignment after \"const\"");
    if (Expr* element = as_nonempty(place, "ref"_sym)) return assign_index(element, value);
    if (Expr* field = as_form(place, "."_sym, 2); field != nullptr && as_expr(field->arg(1), "tuple"_sym) == nullptr) {
        Nodes statements;
        Value object = hold(field->arg(0), statements);
        Value held = stand_in(value, statements);
        statements.push_back(expression(call_syntax(library("setproperty!"_sym), {object, field->arg(1), held})));
        return tree_.block(statements, expression(held));
    }
    if (as_expr(place, "vcat"_sym) != nullptr || as_expr(place, "hcat"_sym) != nullptr) {
        fail("use \"(a, b) = ...\" to assign multiple values");
    }
    if (as_expr(place, "typed_hcat"_sym) != nullptr) fail("invalid spacing in left side of indexed assignment");
    if (as_expr(place, "typed_vcat"_sym) != nullptr || as_expr(place, "typed_ncat"_sym) != nullptr) {
        fail("unexpected \";\" in left side of indexed assignment");
    }
    fail("invalid assignment location " + quoted_source(place));
}

// The value is computed first, then the array, then the indices; but the array first if `end` refers to it.
Node* Desugarer::assign_index(Expr* place, Node* value) {
    Nodes statements;
    for (Value index : place->values()) {
        if (as_expr(index, "kw"_sym) == nullptr) continue;
        const Expr* held_place = as<Expr>(hold_place(place, statements));
        Value held = stand_in(value, statements);
        Expr* call = call_syntax(library("setindex!"_sym), {held_place->arg(0), held});
        append(call, held_place->values().subspan(1));
        statements.push_back(expression(call));
        return tree_.block(statements, expression(held));
    }
    Value array = place->arg(0);
    if (mentions(place, "end"_sym) || mentions(place, "begin"_sym)) array = hold(array, statements);
    Value held = stand_in(value, statements);
    array = hold(array, statements);
    Arguments all = indices(array, place->values().subspan(1), statements);
    all.insert(all.begin(), {Argument{expression(array)}, Argument{expression(held)}});
    statements.push_back(apply(tree_.library_global("setindex!"_sym), all));
    return tree_.block(statements, expression(held));
}

// Variables are assigned as the iteration goes. Other places wait until it is over, as they may be part of the source.
Node* Desugarer::destructure(Expr* places, Node* value, bool is_constant) {
    if (places->size() > 0 && as_expr(places->arg(0), "parameters"_sym) != nullptr) {
        if (places->size() > 1) fail("invalid assignment location " + quoted_source(places));
        return destructure_properties(as<Expr>(places->arg(0)), value, is_constant);
    }
    Nodes statements;
    Nodes deferred;
    Value whole = stand_in(value, statements);
    const auto deliver = [&](Value place, Value element) {
        if (as_expr(place, "="_sym) != nullptr) fail("invalid assignment location " + quoted_source(places));
        if (plain_name(place) != nullptr) return statements.push_back(assign(place, expression(element), is_constant));
        Value held = hold_value(element, statements);
        deferred.push_back(assign(place, expression(held), is_constant));
    };
    const auto part = [](Value pair, int64_t i) { return call_syntax(BuiltinId::GetField, {pair, box_int(i)}); };

    Value source = whole;
    Value state = nullptr;
    int64_t position = 1;
    for (size_t i = 0; i < places->size(); ++i) {
        Value place = places->arg(i);
        const auto remaining = static_cast<int64_t>(places->size() - i - 1);
        if (!is_splat(place)) {
            Expr* step = call_syntax(library("indexed_iterate"_sym), {source, box_int(position++)});
            if (state != nullptr) step->push(state);
            Value pair = hold_value(step, statements);
            deliver(place, part(pair, 1));
            state = part(pair, 2);
            continue;
        }
        if (source != whole) fail("multiple \"...\" on lhs of assignment");
        place = as<Expr>(place)->arg(0);
        if (remaining == 0 && is<Symbol>(place) && is_underscores(as<Symbol>(place))) break;
        Expr* rest = remaining == 0 ? call_syntax(library("rest"_sym), {source})
                                    : call_syntax(library("split_rest"_sym), {source, box_int(remaining)});
        if (state != nullptr) rest->push(state);
        Value result = hold_value(rest, statements);
        deliver(place, remaining == 0 ? result : part(result, 1));
        if (remaining > 0) source = hold_value(part(result, 2), statements);
        state = nullptr;
        position = 1;
    }
    statements.insert(statements.end(), deferred.begin(), deferred.end());
    return tree_.block(statements, expression(whole));
}

Node* Desugarer::destructure_properties(const Expr* places, Node* value, bool is_constant) {
    Nodes statements;
    Value object = stand_in(value, statements);
    for (Value place : places->values()) {
        // Hygiene keeps the property's name beside the renamed variable.
        Expr* renamed = as_form(place, "#property"_sym, 2);
        Expr* typed = renamed != nullptr ? renamed : as_form(place, "::"_sym, 2);
        Symbol* property = plain_name(typed != nullptr ? typed->arg(0) : place);
        if (property == nullptr) fail("invalid assignment location " + quoted_source(place));
        Node* read = tree_.call_library("getproperty"_sym, {expression(object), tree_.constant(property)});
        statements.push_back(assign(renamed != nullptr ? renamed->arg(1) : place, read, is_constant));
    }
    return tree_.block(statements, expression(object));
}

// The same place, written so that reading and then assigning it repeats no side effect.
Value Desugarer::hold_place(Value place, Nodes& prelude) {
    check_stack();
    auto* expr = as<Expr>(place);
    if (expr == nullptr || expr->size() == 0) return place;
    if (expr->head == "tuple"_sym)
        return map_arguments(expr, [&](Value part, size_t) { return hold_place(part, prelude); });
    if (as_form(expr, "::"_sym, 2) != nullptr) {
        Value inner = hold_place(expr->arg(0), prelude);
        return make_expr(expr->head, {inner, hold(expr->arg(1), prelude)});
    }
    if (as_form(expr, "."_sym, 2) != nullptr && as_expr(expr->arg(1), "tuple"_sym) == nullptr) {
        return map_arguments(expr, [&](Value part, size_t) { return hold(part, prelude); });
    }
    if (expr->head != "ref"_sym) return place;
    Expr* held = make_expr(expr->head, {hold(expr->arg(0), prelude)});
    for (Value index : expr->values().subspan(1)) {
        const IndexContext context{held->arg(0), held->values().subspan(1), expr->size() == 2};
        const Override<const IndexContext*> inside(index_, &context);
        Expr* keyword = as_form(index, "kw"_sym, 2);
        held->push(keyword != nullptr ? make_expr(keyword->head, {keyword->arg(0), hold(keyword->arg(1), prelude)})
                                      : hold(index, prelude));
    }
    return held;
}

Node* Desugarer::update(Expr* expr, std::string_view operation) {
    Nodes prelude;
    Value place = hold_place(expr->arg(0), prelude);
    const bool is_dotted = operation[0] == '.';
    if (is_dotted && place == expr->arg(0) && as_expr(place, "ref"_sym) == nullptr) place = hold(place, prelude);
    // The operator is the head of the form, so hygiene has not seen it; a global of the module is found as usual.
    Value updated = call_syntax(intern(operation), {place, expr->arg(1)});
    if (is_dotted) return tree_.block(prelude, broadcast_assignment(make_expr(".="_sym, {place, updated})));
    if (Expr* typed = as_form(place, "::"_sym, 2)) place = typed->arg(0);
    return tree_.block(prelude, assign(place, expression(updated)));
}

Node* Desugarer::broadcast_assignment(Expr* expr) {
    Nodes prelude;
    Value destination = expr->arg(0);
    if (as_nonempty(destination, "ref"_sym) != nullptr) {
        Expr* view = call_syntax(library("dotview"_sym));
        append(view, as<Expr>(hold_place(destination, prelude))->values());
        destination = view;
    } else if (Expr* field = as_form(destination, "."_sym, 2); field != nullptr && is<QuoteNode>(field->arg(1))) {
        destination = call_syntax(library("dotgetproperty"_sym), {field->arg(0), field->arg(1)});
    }
    Value source = lazy_broadcast(expr->arg(1));
    if (source == nullptr) source = call_syntax(library("broadcasted"_sym), {library("identity"_sym), expr->arg(1)});
    return tree_.block(prelude, expression(call_syntax(library("materialize!"_sym), {destination, source})));
}

void Desugarer::declare_locals(Value place, Nodes& statements) {
    std::vector<Symbol*> names;
    collect_assigned_names(place, names);
    for (Symbol* declared : names) statements.push_back(tree_.node(Kind::DeclareLocal, {target(declared)}));
}

// Adds the declarations that `local x`, `global x::T = 1` and the like make, and then what they do.
void Desugarer::declare(Kind kind, Value declared, Nodes& statements) {
    check_stack();
    const char* word = kind == Kind::DeclareLocal ? "local" : "global";
    if (const Symbol* name = plain_name(declared)) {
        if (kind == Kind::DeclareLocal && !is<Symbol>(declared)) fail("invalid syntax in \"local\" declaration");
        if (!is_underscores(name)) statements.push_back(tree_.node(kind, {target(declared)}));
        return;
    }
    if (is<LineNumberNode>(declared)) return;
    auto* expr = as<Expr>(declared);
    if (expr == nullptr || expr->size() == 0) fail("invalid syntax in \"" + std::string(word) + "\" declaration");
    if (expr->head == "tuple"_sym || expr->head == "block"_sym) {
        for (Value element : expr->values()) declare(kind, element, statements);
        return;
    }
    if (expr->head == "::"_sym && expr->size() == 2 && plain_name(expr->arg(0)) != nullptr) {
        declare(kind, expr->arg(0), statements);
        statements.push_back(tree_.node(Kind::DeclareType, {target(expr->arg(0))}));
        statements.back()->value = expr->arg(1);
        return;
    }
    const Expr* definition = expr->head == "const"_sym ? as<Expr>(expr->arg(0)) : expr;
    if (definition == nullptr || definition->size() == 0 ||
        (!definition->head->view().ends_with('=') && definition->head != "function"_sym)) {
        fail("invalid syntax in \"" + std::string(word) + "\" declaration");
    }
    std::vector<Symbol*> names;
    collect_assigned_names(definition->arg(0), names);
    for (Symbol* name : names) statements.push_back(tree_.node(kind, {target(name)}));
    statements.push_back(expression(expr));
}

Node* Desugarer::declaration(Expr* expr) {
    Nodes statements;
    const Kind kind = expr->head == "local"_sym ? Kind::DeclareLocal : Kind::DeclareGlobal;
    for (Value declared : expr->values()) declare(kind, declared, statements);
    return tree_.node(Kind::Block, statements);
}

Node* Desugarer::constant_declaration(Expr* expr) {
    if (expr->size() == 2) return assign(expr->arg(0), expression(expr->arg(1)), true);
    auto* inner = as<Expr>(expr->arg(0));
    if (inner != nullptr && inner->size() == 1 && (inner->head == "global"_sym || inner->head == "local"_sym)) {
        return expression(make_expr(inner->head, {make_expr(expr->head, inner->values())}));
    }
    if (as_form(inner, "="_sym, 2) == nullptr) fail("expected assignment after \"const\"");
    return assign_expression(inner->arg(0), inner->arg(1), true);
}

}  // namespace juliet::lowering
