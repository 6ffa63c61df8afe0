// Desugaring calls: splatting, keywords and named tuples, operators, comparison chains and broadcasting.
#include <unordered_set>

#include "frontend/lowering/desugarer.h"

namespace juliet::lowering {
namespace {

// `+` for `.+`, also as a `GlobalRef`; null for anything else.
Value without_dot(Value callee) {
    if (Expr* dotted = as_form(callee, "."_sym, 1)) return dotted->arg(0);
    const Symbol* name = plain_name(callee);
    if (name == nullptr || name->length < 2 || name->view()[0] != '.' || name->view()[1] == '.') return nullptr;
    Symbol* plain = intern(name->view().substr(1));
    auto* global = as<GlobalRef>(callee);
    return global != nullptr ? make_global_ref(global->module, plain) : static_cast<Value>(plain);
}

bool is_keyword(Value argument) {
    return as_expr(argument, "kw"_sym) != nullptr || as_expr(argument, "parameters"_sym) != nullptr;
}

bool has_keywords(Values values) {
    for (Value argument : values) {
        if (is_keyword(argument)) return true;
    }
    return false;
}

bool is_literal_power(Value callee, Values values) {
    return plain_name(callee) == "^"_sym && values.size() == 2 && is_int(values[1]) && !is_keyword(values[0]) &&
           as_expr(values[0], "..."_sym) == nullptr;
}

// The name that `x` or `a.x` gives its field in `(; x, a.x)`.
Symbol* implied_name(Value field) {
    Expr* access = as_form(field, "."_sym, 2);
    if (access == nullptr) return plain_name(field);
    auto* quoted = as<QuoteNode>(access->arg(1));
    return quoted != nullptr ? as<Symbol>(quoted->value) : nullptr;
}

}  // namespace

Desugarer::Arguments Desugarer::arguments(Values values) {
    Arguments result;
    result.reserve(values.size());
    for (Value value : values) {
        Expr* splat = as_form(value, "..."_sym, 1);
        if (splat == nullptr) {
            result.push_back({expression(value)});
        } else if (as_form(splat->arg(0), "..."_sym, 1) != nullptr) {
            // `xs......` splats each element of `xs`.
            Expr* flattened = call_syntax(BuiltinId::ApplyIterate,
                                          {library("iterate"_sym), builtin_function(BuiltinId::Tuple), splat->arg(0)});
            result.push_back({expression(flattened), true});
        } else {
            result.push_back({expression(splat->arg(0)), true});
        }
    }
    return result;
}

Node* Desugarer::apply(Node* callee, const Arguments& arguments) {
    Nodes groups;
    Nodes plain;
    for (const Argument& argument : arguments) {
        if (!argument.is_splatted) {
            plain.push_back(argument.value);
            continue;
        }
        if (groups.empty()) groups = {tree_.library_global("iterate"_sym), callee};
        if (!plain.empty()) groups.push_back(tree_.call(BuiltinId::Tuple, plain));
        plain.clear();
        groups.push_back(argument.value);
    }
    if (groups.empty()) return tree_.call(callee, plain);
    if (!plain.empty()) groups.push_back(tree_.call(BuiltinId::Tuple, plain));
    return tree_.call(BuiltinId::ApplyIterate, groups);
}

Node* Desugarer::apply_library(Symbol* name, Values values) {
    return apply(tree_.library_global(name), arguments(values));
}

Node* Desugarer::call(Expr* expr) {
    Value callee = expr->arg(0);
    const Values values = expr->values().subspan(1);
    if (without_dot(callee) != nullptr) return broadcast(expr);
    if (callee == "ccall"_sym) return foreign_call(expr);
    if (callee == "cglobal"_sym) callee = builtin_function(BuiltinId::CGlobal);
    if (struct_ != nullptr) {
        Expr* applied = as_nonempty(callee, "curly"_sym);
        if ((applied != nullptr ? applied->arg(0) : callee) == "new"_sym) return new_object(callee, values);
    }
    if (has_keywords(values)) return call_with_keywords(callee, values);
    if (is_literal_power(callee, values)) {
        Value exponent = call_syntax(make_expr("curly"_sym, {library("Val"_sym), values[1]}));
        return expression(call_syntax(library("literal_pow"_sym), {callee, values[0], exponent}));
    }
    Node* function = expression(callee);
    Node* result = apply(function, arguments(values));
    // What `include` defines is there for the rest of a top-level statement to use.
    if (!function_.lambda->is_top_level() || implied_name(callee) != "include"_sym) return result;
    Nodes statements;
    Value held = stand_in(result, statements);
    statements.push_back(tree_.node(Kind::LatestWorld));
    return tree_.block(statements, expression(held));
}

// Arguments are computed from left to right, those after the semicolon last.
Node* Desugarer::call_with_keywords(Value callee, Values values) {
    Nodes prelude;
    Expr* plain = call_syntax(hold_value(callee, prelude));
    gc::Vector<Value> keywords;
    Expr* parameters = nullptr;
    for (Value value : values) {
        if (Expr* group = as_expr(value, "parameters"_sym)) {
            if (parameters != nullptr) fail("more than one semicolon in argument list");
            parameters = group;
        } else if (Expr* keyword = as_form(value, "kw"_sym, 2)) {
            keywords.push_back(make_expr(keyword->head, {keyword->arg(0), hold_value(keyword->arg(1), prelude)}));
        } else {
            plain->push(hold_value(value, prelude));
        }
    }
    if (parameters != nullptr)
        keywords.insert(keywords.end(), parameters->values().begin(), parameters->values().end());
    if (keywords.empty()) return tree_.block(prelude, expression(plain));

    bool may_be_empty = true;
    for (Value keyword : keywords) may_be_empty = may_be_empty && as_expr(keyword, "..."_sym) != nullptr;
    Value named = stand_in(named_tuple(keywords, callee), prelude);
    Expr* full = call_syntax(core_syntax("kwcall"_sym), {named});
    append(full, plain->values());
    if (!may_be_empty) return tree_.block(prelude, expression(full));
    Value is_empty = call_syntax(BuiltinId::Egal, {call_syntax(BuiltinId::FieldCount, {named}), box_int(0)});
    return tree_.block(prelude, expression(make_expr("if"_sym, {is_empty, plain, full})));
}

Node* Desugarer::plain_named_tuple(Values names, const Nodes& values) {
    Variable* tuple = tree_.temporary();
    Node* type = tree_.call(BuiltinId::ApplyType,
                            {tree_.constant(core.named_tuple_name->wrapper), tree_.constant(make_tuple(names)),
                             tree_.call(BuiltinId::TypeOf, {tree_.read(tuple)})});
    return tree_.block({tree_.bind(tuple, tree_.call(BuiltinId::Tuple, values)),
                        tree_.call(BuiltinId::SplatNew, {type, tree_.read(tuple)})});
}

// `callee` is null unless the fields are the keywords of a call.
Node* Desugarer::named_tuple(Values fields, Value callee) {
    Node* result = nullptr;
    gc::Vector<Value> names;
    Nodes values;
    std::unordered_set<const Symbol*> seen;
    const auto flush = [&] {
        if (result != nullptr && names.empty()) return;
        Node* group = plain_named_tuple(names, values);
        result = result != nullptr ? tree_.call_library("merge"_sym, {result, group}) : group;
        names.clear();
        values.clear();
    };
    for (Value field : fields) {
        Expr* pair = as_form(field, "kw"_sym, 2);
        if (pair == nullptr) pair = as_form(field, "="_sym, 2);
        Symbol* name = pair != nullptr ? plain_name(pair->arg(0)) : implied_name(field);
        if (pair != nullptr && name == nullptr) {
            fail((callee != nullptr ? "invalid keyword argument name " : "invalid named tuple field name ") +
                 quoted_source(pair->arg(0)));
        }
        if (name != nullptr) {
            if (!seen.insert(name).second) {
                fail(callee != nullptr
                         ? "keyword argument " + quoted_source(name) + " repeated in call to " + quoted_source(callee)
                         : "field name " + quoted_source(name) + " repeated in named tuple");
            }
            names.push_back(name);
            values.push_back(expression(pair != nullptr ? pair->arg(1) : field));
            continue;
        }
        Value more = nullptr;
        if (Expr* splat = as_form(field, "..."_sym, 1)) {
            more = splat->arg(0);
        } else if (Expr* arrow = as_form(field, "call"_sym, 3);
                   arrow != nullptr && plain_name(arrow->arg(0)) == "=>"_sym) {
            Value type = make_expr("curly"_sym,
                                   {core.named_tuple_name->wrapper, call_syntax(BuiltinId::Tuple, {arrow->arg(1)})});
            more = call_syntax(type, {call_syntax(BuiltinId::Tuple, {arrow->arg(2)})});
        } else if (as_expr(field, "parameters"_sym) != nullptr) {
            fail(callee != nullptr ? "more than one semicolon in argument list" : "unexpected semicolon in tuple");
        } else {
            fail((callee != nullptr ? "invalid keyword argument syntax " : "invalid named tuple element ") +
                 quoted_source(field));
        }
        flush();
        result = tree_.call_library("merge"_sym, {result, expression(more)});
    }
    flush();
    return result;
}

Node* Desugarer::do_block(Expr* expr) {
    Expr* dotted = as_form(expr->arg(0), "."_sym, 2);
    Expr* call = dotted != nullptr ? as_expr(dotted->arg(1), "tuple"_sym) : as_nonempty(expr->arg(0), "call"_sym);
    if (call == nullptr) fail("malformed \"do\" expression");
    const size_t first = dotted != nullptr ? 0 : 1;
    Expr* extended = make_expr(call->head, call->values().first(first));
    extended->push(expr->arg(1));
    append(extended, call->values().subspan(first));
    return expression(dotted != nullptr ? make_expr(dotted->head, {dotted->arg(0), extended}) : extended);
}

Node* Desugarer::operator_call(Expr* expr) {
    Value callee = expr->head;
    if (expr->head == "<:"_sym) callee = builtin_function(BuiltinId::Subtype);
    if (expr->head == ">:"_sym) callee = library(expr->head);
    Node* function = expression(callee);
    return apply(function, arguments(expr->values()));
}

Node* Desugarer::dot(Expr* expr) {
    if (expr->size() == 1) return apply_library("BroadcastFunction"_sym, expr->values());
    if (as_expr(expr->arg(1), "tuple"_sym) != nullptr) return broadcast(expr);
    return apply_library("getproperty"_sym, expr->values());
}

// `a < b < c` computes `b` first and once, and `c` only if `a < b`. A chain with a dot in it is joined by `.&` instead.
Node* Desugarer::comparison(Expr* expr) {
    if (expr->size() % 2 == 0) fail("malformed \"comparison\" expression");
    if (expr->size() == 1) return expression(expr->arg(0));
    if (lazy_broadcast(expr) != nullptr) return broadcast(expr);
    Nodes tests;
    Value left = expr->arg(0);
    for (size_t i = 1; i < expr->size(); i += 2) {
        Nodes prelude;
        Value right = i + 2 < expr->size() ? hold_value(expr->arg(i + 1), prelude) : expr->arg(i + 1);
        tests.push_back(tree_.block(prelude, expression(call_syntax(expr->arg(i), {left, right}))));
        left = right;
    }
    return chain(tests, true);
}

Value Desugarer::lazy_broadcast(Value value) {
    auto* expr = as<Expr>(value);
    if (expr == nullptr || expr->size() == 0) return nullptr;
    check_stack();
    Value callee = nullptr;
    Values values;
    if (expr->head == "call"_sym) {
        callee = without_dot(expr->arg(0));
        values = expr->values().subspan(1);
    } else if (expr->head == "."_sym && expr->size() == 2 && as_expr(expr->arg(1), "tuple"_sym) != nullptr) {
        callee = expr->arg(0);
        values = as<Expr>(expr->arg(1))->values();
    } else if (expr->head == ".&&"_sym || expr->head == ".||"_sym) {
        callee = library(expr->head == ".&&"_sym ? "andand"_sym : "oror"_sym);
        values = expr->values();
    } else if (expr->head == "comparison"_sym && expr->size() % 2 == 1) {
        bool has_dot = false;
        for (size_t i = 1; i < expr->size(); i += 2) has_dot = has_dot || without_dot(expr->arg(i)) != nullptr;
        if (!has_dot) return nullptr;
        // Shared operands are bound by `let`, since the caller has no place for statements.
        Expr* bindings = make_expr("block"_sym);
        Value chain = nullptr;
        Value left = nullptr;
        for (size_t i = 0; i < expr->size(); i += 2) {
            const bool is_shared = i > 0 && i + 1 < expr->size();
            Value right = is_shared ? intern("#operand#" + std::to_string(i)) : expr->arg(i);
            if (is_shared) bindings->push(make_expr("="_sym, {right, expr->arg(i)}));
            if (left != nullptr) {
                Value link = call_syntax(expr->arg(i - 1), {left, right});
                chain = chain != nullptr ? call_syntax(library(".&"_sym), {chain, link}) : link;
            }
            left = right;
        }
        return make_expr("let"_sym, {bindings, fused(chain)});
    }
    if (callee == nullptr) return nullptr;

    if (is_literal_power(callee, values)) {
        Value exponent = call_syntax(make_expr("curly"_sym, {library("Val"_sym), values[1]}));
        return call_syntax(library("broadcasted"_sym),
                           {library("literal_pow"_sym), callee, fused(values[0]), exponent});
    }
    Expr* call = call_syntax(library(has_keywords(values) ? "broadcasted_kwsyntax"_sym : "broadcasted"_sym), {callee});
    for (Value argument : values) call->push(fused(argument));
    return call;
}

// An operand of a broadcast: left lazy if it is one itself.
Value Desugarer::fused(Value value) {
    Value lazy = lazy_broadcast(value);
    return lazy != nullptr ? lazy : value;
}

Node* Desugarer::broadcast(Expr* expr) {
    return tree_.call_library("materialize"_sym, {expression(lazy_broadcast(expr))});
}

}  // namespace juliet::lowering
