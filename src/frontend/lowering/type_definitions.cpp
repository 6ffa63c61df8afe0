// Desugaring type expressions, definitions of types, their constructors, and `new`.
#include <algorithm>
#include <unordered_set>

#include "frontend/lowering/desugarer.h"

namespace juliet::lowering {

struct Desugarer::TypeHead {
    Symbol* name;
    Values parameters;
    Value super;
};

namespace {

// What the body of a struct holds.
struct StructBody {
    gc::Vector<Value> names;
    gc::Vector<Value> types;  // null where none is declared
    gc::Vector<Value> flags;
    gc::Vector<Value> others;  // constructors, and line numbers
    std::unordered_set<const Symbol*> taken;
    bool has_constructors = false;

    void read(Value item, bool is_mutable) {
        check_stack();
        if (Expr* block = as_expr(item, "block"_sym)) {
            for (Value inner : block->values()) read(inner, is_mutable);
            return;
        }
        int64_t field_flags = 0;
        Value field = item;
        while (auto* marked = as<Expr>(field)) {
            if (marked->size() != 1 || (marked->head != "const"_sym && marked->head != "atomic"_sym)) break;
            field_flags |= marked->head == "const"_sym ? kConstField : kAtomicField;
            field = marked->arg(0);
        }
        Expr* typed = as_form(field, "::"_sym, 2);
        if (Symbol* name = plain_name(typed != nullptr ? typed->arg(0) : field)) {
            if (!taken.insert(name).second) {
                throw_syntax_error("duplicate field name: " + quoted_source(name) + " is not unique");
            }
            if (field_flags != 0 && !is_mutable) {
                throw_error(std::string("invalid field attribute ") +
                            ((field_flags & kConstField) != 0 ? "const" : "atomic") + " for immutable struct");
            }
            names.push_back(name);
            types.push_back(typed != nullptr ? typed->arg(1) : nullptr);
            flags.push_back(box_int(field_flags));
            return;
        }
        if (typed != nullptr) throw_syntax_error("field name " + quoted_source(typed->arg(0)) + " is not a symbol");
        if (Expr* assignment = as_form(field, "="_sym, 2);
            assignment != nullptr && !is_function_definition(assignment)) {
            Value place = assignment->arg(0);
            if (is<Symbol>(place) || as_expr(place, "::"_sym) != nullptr) {
                throw_syntax_error(quoted_source(field) + " inside type definition is reserved");
            }
        }
        const bool is_code =
            is<Expr>(item) && as_expr(item, "string"_sym) == nullptr && as_expr(item, "meta"_sym) == nullptr;
        has_constructors = has_constructors || is_code;
        if (is_code || is<LineNumberNode>(item)) others.push_back(item);
    }
};

// The fewest fields that a `new` in `code` sets, if that is below `least`.
size_t least_initialized(Value code, size_t least) {
    check_stack();
    auto* expr = as<Expr>(code);
    if (expr == nullptr || expr->head == "quote"_sym) return least;
    if (expr->head == "call"_sym && expr->size() > 0) {
        Expr* applied = as_nonempty(expr->arg(0), "curly"_sym);
        const bool splats = std::any_of(expr->values().begin(), expr->values().end(),
                                        [](Value argument) { return as_expr(argument, "..."_sym) != nullptr; });
        if ((applied != nullptr ? applied->arg(0) : expr->arg(0)) == "new"_sym && !splats) {
            least = std::min(least, expr->size() - 1);
        }
    }
    for (Value part : expr->values()) least = least_initialized(part, least);
    return least;
}

}  // namespace

Node* Desugarer::where(Expr* expr) {
    const Values variables = expr->values().subspan(1);
    check_stack();
    if (variables.empty()) return expression(expr->arg(0));
    Expr* inner = make_expr(expr->head, expr->values().subspan(1));
    inner->args->set(0, expr->arg(0));
    Node* type = tree_.call(BuiltinId::NewUnionAll, {target(type_variable(variables[0]).name), where(inner)});
    return with_type_variables(variables.first(1), type);
}

// `T{<:A}` is `T{S} where S <: A`.
Node* Desugarer::curly(Expr* expr) {
    Nodes prelude;
    gc::Vector<Value> variables;
    Expr* applied = map_arguments(expr, [&](Value parameter, size_t i) -> Value {
        if (as_expr(parameter, "parameters"_sym) != nullptr) fail("unexpected semicolon in " + quoted_source(expr));
        if (as_expr(parameter, "="_sym) != nullptr) fail("misplaced assignment statement in " + quoted_source(expr));
        Expr* below = as_form(parameter, "<:"_sym, 1);
        Expr* above = as_form(parameter, ">:"_sym, 1);
        if (i == 0 || (below == nullptr && above == nullptr)) return parameter;
        Value name = make_quote_node(intern("#s" + std::to_string(stand_ins_.size())));
        variables.push_back(
            hold_value(call_syntax(BuiltinId::NewTypeVar, {name, above != nullptr ? above->arg(0) : core.bottom,
                                                           below != nullptr ? below->arg(0) : core.any_type}),
                       prelude));
        return variables.back();
    });
    Node* type = apply(tree_.constant(builtin_function(BuiltinId::ApplyType)), arguments(applied->values()));
    for (size_t i = variables.size(); i-- > 0;)
        type = tree_.call(BuiltinId::NewUnionAll, {expression(variables[i]), type});
    return tree_.block(prelude, type);
}

Node* Desugarer::type_assertion(Expr* expr) {
    if (expr->size() == 1) fail("invalid \"::\" syntax");
    return tree_.call(BuiltinId::TypeAssert, {expression(expr->arg(0)), expression(expr->arg(1))});
}

Desugarer::TypeHead Desugarer::type_head(Value syntax) const {
    TypeHead head{nullptr, {}, core.any_type};
    if (Expr* subtype = as_form(syntax, "<:"_sym, 2)) {
        head.super = subtype->arg(1);
        syntax = subtype->arg(0);
    }
    if (Expr* applied = as_nonempty(syntax, "curly"_sym)) {
        head.parameters = applied->values().subspan(1);
        syntax = applied->arg(0);
    }
    head.name = plain_name(syntax);
    if (head.name == nullptr) fail("invalid type signature");
    return head;
}

// Until the type is complete its name is a local variable, so that the supertype and the fields can use it.
Node* Desugarer::define_type(const TypeHead& head, BuiltinId maker, Nodes details, Values field_types) {
    details.insert(details.begin(),
                   {tree_.constant(tree_.module()), tree_.constant(head.name), type_variable_vector(head.parameters)});
    Variable* made = tree_.temporary();
    Nodes types;
    for (Value type : field_types) types.push_back(expression(type != nullptr ? type : core.any_type));
    Nodes steps = {tree_.bind(made, tree_.call(maker, details))};
    bool is_shadowed = false;
    for (Value parameter : head.parameters) is_shadowed = is_shadowed || type_variable(parameter).name == head.name;
    if (!is_shadowed) {
        declare_locals(head.name, steps);
        steps.push_back(assign(head.name, tree_.read(made)));
    }
    steps.push_back(tree_.call(BuiltinId::SetSuper, {tree_.read(made), expression(head.super)}));
    Node* complete = tree_.call(BuiltinId::DefineType, {tree_.read(made), tree_.call(BuiltinId::Svec, types)});
    return tree_.block({tree_.numbered(Kind::DeclareGlobal, 1, {target(head.name)}),
                        with_type_variables(head.parameters, tree_.scope(tree_.block(steps, complete), false)),
                        tree_.node(Kind::LatestWorld)});
}

Node* Desugarer::abstract_type(Expr* expr) {
    const bool is_abstract = expr->head == "abstract"_sym;
    if (!function_.lambda->is_top_level()) {
        throw_syntax_error("\"" + std::string(expr->head->view()) + " type\" expression not at top level");
    }
    const TypeHead head = type_head(expr->arg(0));
    if (is_abstract) return define_type(head, BuiltinId::AbstractType, {}, {});
    return define_type(head, BuiltinId::PrimitiveType, {expression(expr->arg(1))}, {});
}

Node* Desugarer::struct_type(Expr* expr) {
    require_top_level(expr);
    const bool is_mutable = expr->arg(0) == core.true_value;
    const TypeHead head = type_head(expr->arg(1));
    StructBody body;
    body.read(expr->arg(2), is_mutable);
    const Nodes details = {tree_.constant(make_svec(body.names)), tree_.constant(make_svec(body.flags)),
                           tree_.constant(box_bool(is_mutable)),
                           tree_.integer(least_initialized(expr->arg(2), body.names.size()))};
    Node* type = define_type(head, BuiltinId::StructType, details, body.types);

    const StructContext context{head.name, head.parameters.size(), body.types};
    const Override<const StructContext*> inside(struct_, &context);
    Nodes constructors = {tree_.numbered(Kind::DeclareGlobal, 1, {target(head.name)})};
    if (body.has_constructors) {
        for (Value item : body.others) constructors.push_back(expression(item));
    } else {
        if (!body.others.empty()) constructors.push_back(expression(body.others[0]));
        default_constructors(head, body.names, body.types, constructors);
    }
    return tree_.block({type, tree_.scope(tree_.node(Kind::Block, constructors), false), tree_.nothing()});
}

// One takes anything and converts it. The other takes the declared types, and finds the parameters from them.
void Desugarer::default_constructors(const TypeHead& head, Values names, Values types, Nodes& statements) {
    Value type = make_global_ref(tree_.module(), head.name);
    Expr* applied = make_expr("curly"_sym, {type});
    for (Value parameter : head.parameters) applied->push(type_variable(parameter).name);
    const bool is_parametric = !head.parameters.empty();

    Expr* converting = call_syntax(is_parametric ? applied : type);
    Expr* exact = call_syntax(type);
    Expr* converting_body = call_syntax("new"_sym);
    Expr* exact_body = make_expr("new"_sym, {is_parametric ? applied : static_cast<Value>("#constructed#"_sym)});
    Parameters typed;
    for (size_t i = 0; i < names.size(); ++i) {
        auto* field = as<Symbol>(names[i]);
        const bool clashes =
            is_underscores(field) || mentions(applied, field) || field == "ccall"_sym || field == "cglobal"_sym;
        Symbol* argument = clashes ? unused_name(i + 1) : field;
        const bool is_typed = types[i] != nullptr && plain_name(types[i]) != "Any"_sym;
        converting->push(argument);
        exact->push(is_typed ? make_expr("::"_sym, {argument, types[i]}) : static_cast<Value>(argument));
        converting_body->push(argument);
        exact_body->push(argument);
        if (is_typed) typed.emplace_back().type = types[i];
    }
    const auto add = [&](Expr* signature, Expr* body) {
        Expr* quantified = make_expr("where"_sym, {signature});
        append(quantified, head.parameters);
        statements.push_back(function(make_expr("function"_sym, {quantified, body})));
    };
    if (is_parametric ? used_type_variables(head.parameters, typed).size() == head.parameters.size() : !typed.empty()) {
        add(exact, exact_body);
    }
    add(converting, converting_body);
}

Node* Desugarer::new_object(Value callee, Values values) {
    Value type = make_global_ref(tree_.module(), struct_->name);
    if (auto* applied = as<Expr>(callee)) {
        const Values parameters = applied->values().subspan(1);
        const bool splats = std::any_of(parameters.begin(), parameters.end(),
                                        [](Value part) { return as_expr(part, "..."_sym) != nullptr; });
        if (!splats && parameters.size() < struct_->parameter_count)
            fail("too few type parameters specified in \"new{...}\"");
        if (!splats && parameters.size() > struct_->parameter_count)
            fail("too many type parameters specified in \"new{...}\"");
        applied = make_expr(applied->head, applied->values());
        applied->args->set(0, type);
        type = applied;
    } else if (in_constructor_) {
        type = "#constructed#"_sym;
    } else if (struct_->parameter_count > 0) {
        fail("too few type parameters specified in \"new{...}\"");
    }

    Nodes prelude;
    type = hold_value(type, prelude);
    for (Value value : values) {
        if (as_expr(value, "kw"_sym) != nullptr || as_expr(value, "parameters"_sym) != nullptr) {
            fail("\"new\" does not accept keyword arguments");
        }
        if (as_expr(value, "..."_sym) == nullptr) continue;
        Expr* fields = call_syntax(library("convert_fields"_sym), {type, box_int(1)});
        append(fields, values);
        return tree_.block(prelude, expression(make_expr("splatnew"_sym, {type, fields})));
    }
    if (values.size() > struct_->field_types.size()) {
        Value message =
            make_string("new: too many arguments (expected " + std::to_string(struct_->field_types.size()) + ")");
        return expression(call_syntax(BuiltinId::Throw, {call_syntax(core_syntax("ArgumentError"_sym), {message})}));
    }
    Nodes fields = {expression(type)};
    for (size_t i = 0; i < values.size(); ++i) {
        Node* value = expression(values[i]);
        Value declared = struct_->field_types[i];
        if (declared != nullptr && plain_name(declared) != "Any"_sym) {
            value = tree_.converted(tree_.call(BuiltinId::FieldType, {expression(type), tree_.integer(i + 1)}), value);
        }
        fields.push_back(value);
    }
    return tree_.block(prelude, tree_.call(BuiltinId::New, fields));
}

}  // namespace juliet::lowering
