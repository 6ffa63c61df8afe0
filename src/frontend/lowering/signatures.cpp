// Reading the signatures of methods, and the code that computes their types.
#include <algorithm>
#include <unordered_set>

#include "frontend/lowering/desugarer.h"

namespace juliet::lowering {
namespace {

bool names_vararg(Value type) {
    while (Expr* quantified = as_nonempty(type, "where"_sym)) type = quantified->arg(0);
    if (Expr* applied = as_nonempty(type, "curly"_sym)) type = applied->arg(0);
    if (Expr* path = as_form(type, "."_sym, 2); path != nullptr && is<QuoteNode>(path->arg(1))) {
        type = as<QuoteNode>(path->arg(1))->value;
    }
    return plain_name(type) == "Vararg"_sym || is<Vararg>(type);
}

}  // namespace

bool mentions(Value expression, const Symbol* name) {
    check_stack();
    auto* expr = as<Expr>(expression);
    if (expr == nullptr) return expression == name;
    return std::any_of(expr->values().begin(), expr->values().end(), [&](Value part) { return mentions(part, name); });
}

Symbol* unused_name(size_t position) { return intern("#unused#" + std::to_string(position)); }

Parameter Desugarer::parameter(Value syntax, size_t position) {
    Parameter result;
    Value rest = syntax;
    while (auto* expr = as<Expr>(rest)) {
        if (expr->head == "meta"_sym && expr->size() == 2) {
            result.is_unspecialized = expr->arg(0) == "nospecialize"_sym;
            rest = expr->arg(1);
        } else if ((expr->head == "kw"_sym || expr->head == "="_sym) && expr->size() == 2 && !result.default_value) {
            result.default_value = expr->arg(1);
            rest = expr->arg(0);
        } else if (expr->head == "..."_sym && expr->size() == 1 && !result.is_vararg) {
            result.is_vararg = true;
            rest = expr->arg(0);
        } else if (expr->head == "::"_sym && (expr->size() == 1 || expr->size() == 2) && result.type == nullptr) {
            result.type = expr->values().back();
            rest = expr->size() == 2 ? expr->arg(0) : "_"_sym;
        } else if (expr->head == "tuple"_sym) {
            result.pattern = expr;
            rest = "_"_sym;
        } else {
            break;
        }
    }
    result.name = as<Symbol>(rest);
    if (result.name == nullptr || rest == "ccall"_sym || rest == "cglobal"_sym) {
        fail(quoted_source(rest) + " is not a valid function argument name");
    }
    if (is_underscores(result.name)) result.name = unused_name(position);
    if (result.is_vararg) {
        result.type = make_expr("curly"_sym, {core_syntax("Vararg"_sym), result.type ? result.type : core.any_type});
    } else if (result.type != nullptr) {
        result.is_vararg = names_vararg(result.type);
    }
    return result;
}

void Desugarer::read_parameters(Values values, Signature& signature) {
    size_t position = 1;
    for (Value value : values) {
        if (Expr* keywords = as_expr(value, "parameters"_sym)) {
            for (Value keyword : keywords->values()) {
                if (as_expr(keyword, "parameters"_sym) != nullptr) fail("more than one semicolon in argument list");
                if (!signature.keywords.empty() && signature.keywords.back().is_vararg) {
                    fail("invalid \"...\" on non-final keyword argument");
                }
                if (!is<Symbol>(keyword) && !is<Expr>(keyword))
                    fail("invalid keyword argument syntax " + quoted_source(keyword));
                signature.keywords.push_back(parameter(keyword, position++));
                if (signature.keywords.back().pattern != nullptr)
                    fail("invalid keyword argument syntax " + quoted_source(keyword));
            }
            continue;
        }
        const Parameter next = parameter(value, position++);
        const Parameter& previous = signature.positional.back();
        if (previous.is_vararg) fail("invalid \"...\" on non-final argument");
        if (previous.default_value != nullptr && next.default_value == nullptr && !next.is_vararg) {
            fail("optional positional arguments must occur at end");
        }
        signature.positional.push_back(next);
    }
}

// Takes off `where` and the return type, and gives what is inside.
Value Desugarer::unwrap_signature(Value syntax, Signature& signature) {
    while (true) {
        if (Expr* quantified = as_nonempty(syntax, "where"_sym)) {
            const Values variables = quantified->values().subspan(1);
            signature.type_variables.insert(signature.type_variables.end(), variables.begin(), variables.end());
            syntax = quantified->arg(0);
        } else if (Expr* typed = as_form(syntax, "::"_sym, 2); typed != nullptr && signature.return_type == nullptr) {
            signature.return_type = typed->arg(1);
            syntax = typed->arg(0);
        } else {
            return syntax;
        }
    }
}

void Desugarer::check_names(const Signature& signature) const {
    std::unordered_set<const Symbol*> arguments;
    for (const Parameters* group : {&signature.positional, &signature.keywords}) {
        for (const Parameter& parameter : *group) {
            if (!arguments.insert(parameter.name).second) {
                throw_syntax_error("function argument name not unique: " + quoted_source(parameter.name));
            }
        }
    }
    std::unordered_set<const Symbol*> variables;
    for (Value syntax : signature.type_variables) {
        Symbol* name = type_variable(syntax).name;
        if (arguments.contains(name)) {
            throw_syntax_error("function argument and static parameter name not distinct: " + quoted_source(name));
        }
        if (!is_underscores(name) && !variables.insert(name).second) {
            throw_syntax_error("function static parameter name not unique: " + quoted_source(name));
        }
    }
}

TypeVariableSyntax Desugarer::type_variable(Value syntax) const {
    Value name = syntax;
    Value lower = nullptr;
    Value upper = nullptr;
    if (Expr* below = as_form(syntax, "<:"_sym, 2)) {
        name = below->arg(0);
        upper = below->arg(1);
    } else if (Expr* above = as_form(syntax, ">:"_sym, 2)) {
        name = above->arg(0);
        lower = above->arg(1);
    } else if (Expr* between = as_form(syntax, "comparison"_sym, 5)) {
        const Symbol* relation = plain_name(between->arg(1));
        if (relation != plain_name(between->arg(3)) || (relation != "<:"_sym && relation != ">:"_sym)) {
            fail("invalid bounds in \"where\"");
        }
        name = between->arg(2);
        lower = between->arg(relation == "<:"_sym ? 0 : 4);
        upper = between->arg(relation == "<:"_sym ? 4 : 0);
    } else if (is<Expr>(syntax)) {
        fail("invalid variable expression in \"where\"");
    }
    if (!is<Symbol>(name)) fail("invalid type parameter name " + quoted_source(name));
    return {as<Symbol>(name), lower, upper};
}

// Those that the types of the parameters mention, directly or through the bounds of another.
gc::Vector<Value> Desugarer::used_type_variables(Values type_variables, const Parameters& parameters) const {
    gc::Vector<Value> used;
    for (size_t i = type_variables.size(); i-- > 0;) {
        const Symbol* name = type_variable(type_variables[i]).name;
        bool is_used = false;
        for (const Parameter& parameter : parameters) is_used = is_used || mentions(parameter.type, name);
        for (Value later : used) is_used = is_used || mentions(later, name);
        if (is_used) used.insert(used.begin(), type_variables[i]);
    }
    return used;
}

// `body`, with a new `TypeVar` under each name.
Node* Desugarer::with_type_variables(Values type_variables, Node* body) {
    for (size_t i = type_variables.size(); i-- > 0;) {
        const TypeVariableSyntax variable = type_variable(type_variables[i]);
        Variable* made = tree_.temporary();
        Node* make = tree_.call(BuiltinId::NewTypeVar, {tree_.constant(variable.name),
                                                        expression(variable.lower ? variable.lower : core.bottom),
                                                        expression(variable.upper ? variable.upper : core.any_type)});
        Node* inside = tree_.block({tree_.node(Kind::DeclareLocal, {target(variable.name)}),
                                    tree_.node(Kind::Assign, {target(variable.name), tree_.read(made)}), body});
        body = tree_.block({tree_.bind(made, make), tree_.scope(inside, false)});
    }
    return body;
}

Node* Desugarer::type_variable_vector(Values type_variables) {
    Nodes variables;
    for (Value syntax : type_variables) variables.push_back(target(type_variable(syntax).name));
    return tree_.call(BuiltinId::Svec, variables);
}

void Desugarer::describe_signature(Lambda* lambda, const Parameters& parameters, Values type_variables) {
    // The signature may be moved out of the loops and the function around it.
    const Override<FunctionContext> apart(function_, {function_.lambda});
    const auto is_unnamed = [&](Value syntax) { return is_underscores(type_variable(syntax).name); };
    const Override<bool> underscores(reads_underscores_, std::ranges::any_of(type_variables, is_unnamed));
    Nodes types;
    for (const Parameter& parameter : parameters) {
        if (parameter.is_callee) lambda->callee_index = static_cast<uint32_t>(types.size());
        types.push_back(parameter.type != nullptr ? expression(parameter.type)
                        : parameter.is_callee     ? tree_.node(Kind::CalleeType)
                                                  : tree_.constant(core.any_type));
    }
    lambda->argument_types = tree_.temporary();
    lambda->type_variables = tree_.temporary();
    lambda->signature = with_type_variables(
        type_variables, tree_.block({tree_.bind(lambda->argument_types, tree_.call(BuiltinId::Svec, types)),
                                     tree_.bind(lambda->type_variables, type_variable_vector(type_variables))}));
}

}  // namespace juliet::lowering
