// Desugaring definitions of functions and macros: optional arguments, keywords and generated bodies.
//
// A method with keywords becomes three. A hidden function holds the body, and takes the keywords, the callee and the
// positional arguments. The method itself passes it the defaults, and a method of `Core.kwcall` what the call gave.
#include <algorithm>

#include "frontend/lowering/desugarer.h"
#include "runtime/method.h"

namespace juliet::lowering {
namespace {

LineNumberNode* first_line(Value body) {
    Expr* block = as_expr(body, "block"_sym);
    if (block == nullptr) return nullptr;
    for (Value statement : block->values()) {
        if (auto* line = as<LineNumberNode>(statement)) return line;
        if (as_expr(statement, "meta"_sym) == nullptr) break;
    }
    return nullptr;
}

// The name under which a callee such as `Base.show` or `Point{T}` appears in stack traces.
Symbol* display_name(Value callee) {
    while (true) {
        if (Symbol* name = plain_name(callee)) return name;
        auto* expr = as<Expr>(callee);
        if (auto* quoted = as<QuoteNode>(callee)) {
            callee = quoted->value;
        } else if (expr != nullptr && expr->size() > 0) {
            const bool is_type =
                expr->head == "curly"_sym && expr->size() == 2 && plain_name(expr->arg(0)) == "Type"_sym;
            const bool is_last = is_type || expr->head == "."_sym || expr->head == "::"_sym;
            callee = is_last ? expr->values().back() : expr->arg(0);
        } else {
            auto* type = as<DataType>(callee);
            return type != nullptr ? type->name->name : type_of(callee)->name->singleton_name;
        }
    }
}

Value passed(const Parameter& parameter) {
    return parameter.is_vararg ? make_expr("..."_sym, {parameter.name}) : static_cast<Value>(parameter.name);
}

Parameter typed_parameter(Symbol* name, Value type) {
    Parameter parameter;
    parameter.name = name;
    parameter.type = type;
    return parameter;
}

Value hidden_function(Module* module, const Symbol* name) {
    return make_function(module,
                         intern("#" + std::string(name->view()) + "#" + std::to_string(next_name_number(module))));
}

// `body` with each `if @generated` replaced by its second branch, or, for quoting, by its interpolated first.
Value choose_generated(Value body, bool generates) {
    check_stack();
    auto* expr = as<Expr>(body);
    if (expr == nullptr || is_function_definition(expr) || expr->head == "quote"_sym) return body;
    if (expr->head == "if"_sym && expr->size() >= 2 && as_expr(expr->arg(0), "generated"_sym) != nullptr) {
        if (generates) return make_expr("$"_sym, {expr->arg(1)});
        return expr->size() == 3 ? expr->arg(2) : core.nothing;
    }
    return map_arguments(expr, [&](Value part, size_t) { return choose_generated(part, generates); });
}

Value with_macro_name(Value name) {
    if (Expr* path = as_form(name, "."_sym, 2); path != nullptr && is<QuoteNode>(path->arg(1))) {
        Value member = with_macro_name(as<QuoteNode>(path->arg(1))->value);
        return member != nullptr ? make_expr(path->head, {path->arg(0), make_quote_node(member)}) : nullptr;
    }
    if (plain_name(name) == nullptr) return nullptr;
    Symbol* marked = intern("@" + std::string(plain_name(name)->view()));
    auto* global = as<GlobalRef>(name);
    return global != nullptr ? make_global_ref(global->module, marked) : static_cast<Value>(marked);
}

}  // namespace

Lambda* Desugarer::method(Symbol* name, const Parameters& parameters, Values type_variables, Value body,
                          Value return_type) {
    Lambda* lambda = tree_.lambda();
    const LineNumberNode* line = first_line(body);
    lambda->name = name;
    lambda->file = line != nullptr && is<Symbol>(line->file) ? as<Symbol>(line->file) : file_;
    lambda->line = line != nullptr ? line->line : line_;
    describe_signature(lambda, parameters, type_variables);
    for (Value syntax : type_variables) {
        Variable* variable = tree_.variable(type_variable(syntax).name, VariableKind::StaticParameter);
        variable->index = static_cast<uint32_t>(lambda->static_parameters.size());
        lambda->static_parameters.push_back(variable);
    }

    const Override<FunctionContext> inside(function_, {lambda});
    const Override<Symbol*> file(file_, file_);
    const Override<int64_t> place(line_, line_);
    Nodes statements;
    for (const Parameter& parameter : parameters) {
        Variable* argument = tree_.variable(parameter.name, VariableKind::Argument);
        argument->index = static_cast<uint32_t>(lambda->arguments.size());
        lambda->arguments.push_back(argument);
        if (parameter.is_unspecialized && argument->index < 64) lambda->unspecialized |= uint64_t{1} << argument->index;
        if (parameter.is_vararg) lambda->flags |= kVarargs;
        if (parameter.pattern == nullptr) continue;
        declare_locals(parameter.pattern, statements);
        statements.push_back(assign(parameter.pattern, target(parameter.name)));
    }
    if (return_type != nullptr) function_.return_type = stand_in(expression(return_type), statements);
    lambda->body = tree_.block(statements, return_value(body));
    return lambda;
}

Node* Desugarer::function(Expr* expr) {
    if (expr->size() == 1) {
        if (plain_name(expr->arg(0)) == nullptr) fail("invalid function name " + quoted_source(expr->arg(0)));
        Node* declaration = tree_.node(Kind::Function, {target(expr->arg(0))});
        declaration->definition = tree_.definition();
        return declaration;
    }
    Signature signature;
    Value inner = unwrap_signature(expr->arg(0), signature);
    Parameter self = typed_parameter("#self#"_sym, nullptr);
    Expr* call = as_nonempty(inner, "call"_sym);
    if (call == nullptr) {
        auto* listed = as<Expr>(inner);
        if (listed == nullptr ||
            (listed->head != "tuple"_sym && listed->head != "block"_sym && listed->head != "..."_sym)) {
            fail("invalid function name " + quoted_source(inner));
        }
        self.is_callee = true;
        signature.name = "#anonymous"_sym;
        signature.positional.push_back(self);
        read_parameters(as<Expr>(anonymous_signature(inner))->values(), signature);
        return define(nullptr, signature, expr->arg(1), true);
    }

    Value callee = call->arg(0);
    const Symbol* name = plain_name(callee);
    Expr* applied = as_nonempty(callee, "curly"_sym);
    const bool constructs =
        struct_ != nullptr && (applied != nullptr ? plain_name(applied->arg(0)) == struct_->name
                                                  : name == struct_->name && struct_->parameter_count == 0);
    if (constructs) self.name = "#constructed#"_sym;
    const Override<bool> constructor(in_constructor_, in_constructor_ || constructs);
    if (as_expr(callee, "::"_sym) != nullptr) {
        self = parameter(callee, 0);
    } else if (name == nullptr) {
        auto* path = as<Expr>(callee);
        if (path != nullptr && applied == nullptr && as_form(path, "."_sym, 2) == nullptr &&
            path->head != "where"_sym) {
            fail("invalid function name " + quoted_source(callee));
        }
        self.type = call_syntax(core_syntax("Typeof"_sym), {callee});
    } else if (name == "ccall"_sym || name == "cglobal"_sym ||
               (name->length > 1 && name->view()[0] == '.' && name->view()[1] != '.')) {
        fail("invalid function name " + quoted_source(callee));
    }
    self.is_callee = true;
    signature.name = display_name(callee);
    signature.positional.push_back(self);
    read_parameters(call->values().subspan(1), signature);
    return define(name != nullptr ? callee : nullptr, signature, expr->arg(1), false);
}

Node* Desugarer::arrow(Expr* expr) {
    return function(make_expr("function"_sym, {anonymous_signature(expr->arg(0)), expr->arg(1)}));
}

Node* Desugarer::macro(Expr* expr) {
    if (!function_.lambda->is_top_level()) throw_syntax_error("macro definition not allowed inside a local scope");
    Signature signature;
    Expr* call = as_nonempty(unwrap_signature(expr->arg(0), signature), "call"_sym);
    Value name = with_macro_name(call != nullptr ? call->arg(0) : expr->arg(0));
    if (name == nullptr || (call == nullptr) != (expr->size() == 1)) fail("invalid macro definition");
    if (is<Symbol>(name)) name = make_global_ref(tree_.module(), as<Symbol>(name));
    if (call == nullptr) return function(make_expr("function"_sym, {name}));

    Expr* full = call_syntax(name, {make_expr("::"_sym, {"__source__"_sym, core.line_number_type}),
                                    make_expr("::"_sym, {"__module__"_sym, core.module_type})});
    for (Value argument : call->values().subspan(1)) {
        if (as_expr(argument, "parameters"_sym) != nullptr) fail("macros cannot accept keyword arguments");
        full->push(as_expr(argument, "meta"_sym) != nullptr ? argument
                                                            : make_expr("meta"_sym, {"nospecialize"_sym, argument}));
    }
    Expr* quantified = make_expr("where"_sym, {full});
    append(quantified, signature.type_variables);
    return function(make_expr("function"_sym, {quantified, expr->arg(1)}));
}

// `name` is null unless the function is named by a variable.
Node* Desugarer::define(Value name, Signature& signature, Value body, bool is_anonymous) {
    check_names(signature);
    Definition* definition = tree_.definition();
    definition->is_anonymous = is_anonymous;
    if (signature.keywords.empty()) {
        const Lambda* main = add_body_method(definition, signature.name, signature.positional, signature, body);
        add_optional_methods(definition, signature, signature.positional, main);
    } else {
        add_keyword_methods(definition, signature, body);
    }
    Node* result = name != nullptr ? tree_.node(Kind::Function, {target(name)}) : tree_.node(Kind::Function);
    result->definition = definition;
    return result;
}

Lambda* Desugarer::add_body_method(Definition* definition, Symbol* name, const Parameters& parameters,
                                   const Signature& signature, Value body) {
    Value plain = choose_generated(body, false);
    Lambda* lambda = method(name, parameters, signature.type_variables, plain, signature.return_type);
    if (plain != body) {
        // The generator takes the static parameters, then the type of each argument, or a tuple of them for the rest.
        Value generator = hidden_function(tree_.module(), signature.name);
        Parameters inputs = {typed_parameter("#generator#"_sym, type_of(generator))};
        for (Value syntax : signature.type_variables)
            inputs.push_back(typed_parameter(type_variable(syntax).name, nullptr));
        Expr* generated = make_expr("block"_sym);
        for (const Parameter& parameter : parameters) {
            inputs.push_back(typed_parameter(parameter.name, nullptr));
            if (parameter.pattern != nullptr) generated->push(make_expr("="_sym, {parameter.pattern, parameter.name}));
        }
        for (Parameter& input : inputs) input.is_unspecialized = true;
        generated->push(choose_generated(body, true));
        Value code =
            make_expr("block"_sym, {make_line_number(lambda->line, lambda->file), make_expr("quote"_sym, {generated})});
        definition->methods.push_back(method(name, inputs, {}, code, nullptr));
        lambda->generator = tree_.constant(generator);
    }
    definition->methods.push_back(lambda);
    return lambda;
}

// A method whose `body` only calls on towards `model`, the method with the real body.
void Desugarer::add_forwarder(Definition* definition, const Signature& signature, const Parameters& parameters,
                              Value body, const Lambda* model) {
    Parameters own = parameters;
    for (Parameter& parameter : own) {
        for (const Variable* argument : model->arguments) {
            if (argument->index >= 64) break;
            if (argument->name != parameter.name) continue;
            parameter.is_unspecialized = ((model->unspecialized >> argument->index) & 1) != 0;
        }
        // Only a default can need the parts of a destructured argument.
        std::vector<Symbol*> parts;
        collect_assigned_names(parameter.pattern, parts);
        if (std::none_of(parts.begin(), parts.end(), [&](const Symbol* part) { return mentions(body, part); })) {
            parameter.pattern = nullptr;
        }
    }
    Lambda* lambda = method(signature.name, own, used_type_variables(signature.type_variables, own),
                            make_expr("block"_sym, {make_line_number(model->line, model->file), body}), nullptr);
    lambda->flags |= model->flags & (kInlineHint | kPropagatesInbounds | kFoldable);
    lambda->is_wrapper = true;
    for (const Parameter& keyword : signature.keywords) {
        lambda->keyword_names.push_back(keyword.is_vararg ? intern(std::string(keyword.name->view()) + "...")
                                                          : keyword.name);
    }
    definition->methods.push_back(lambda);
}

// A method that lacks some optional arguments supplies them all, or only the next if a later default needs it.
void Desugarer::add_optional_methods(Definition* definition, const Signature& signature, const Parameters& parameters,
                                     const Lambda* model) {
    std::vector<size_t> last_needed(parameters.size());  // by each default, of the optional parameters before it
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].default_value == nullptr) continue;
        std::vector<Symbol*> names = {parameters[i].name};
        collect_assigned_names(parameters[i].pattern, names);
        for (size_t later = i + 1; later < parameters.size(); ++later) {
            const auto is_needed = [&](const Symbol* name) { return mentions(parameters[later].default_value, name); };
            if (std::ranges::any_of(names, is_needed)) last_needed[later] = i;
        }
    }
    for (size_t given = 0; given < parameters.size(); ++given) {
        if (parameters[given].default_value == nullptr) continue;
        Expr* call = make_expr("call"_sym);
        for (size_t i = 0; i < given; ++i) call->push(parameters[i].name);
        for (size_t i = given; i < parameters.size() && parameters[i].default_value != nullptr; ++i) {
            if (last_needed[i] >= given) break;
            call->push(parameters[i].default_value);
        }
        const Parameters leading(parameters.begin(), parameters.begin() + static_cast<ptrdiff_t>(given));
        add_forwarder(definition, signature, leading, call, model);
    }
}

// What the call gave for a keyword, checked against its type.
Value Desugarer::keyword_value(const Parameter& keyword, const Signature& signature) {
    Value name = make_quote_node(keyword.name);
    Value given = call_syntax(BuiltinId::GetField, {"#keywords#"_sym, name});
    if (keyword.type == nullptr) return given;
    // A static parameter that only keywords determine is matched by the method that has the body.
    const gc::Vector<Value> known = used_type_variables(signature.type_variables, signature.positional);
    for (Value variable : signature.type_variables) {
        if (mentions(keyword.type, type_variable(variable).name) &&
            std::find(known.begin(), known.end(), variable) == known.end())
            return given;
    }
    Value error =
        call_syntax(core_syntax("TypeError"_sym), {make_quote_node("keyword argument"_sym), name, keyword.type, given});
    return make_expr(
        "if"_sym, {call_syntax(BuiltinId::Isa, {given, keyword.type}), given, call_syntax(BuiltinId::Throw, {error})});
}

void Desugarer::add_keyword_methods(Definition* definition, const Signature& signature, Value body) {
    Value hidden = hidden_function(tree_.module(), signature.name);
    Parameters all = {typed_parameter("#body#"_sym, type_of(hidden))};
    for (Parameter keyword : signature.keywords) {
        if (keyword.is_vararg) keyword.type = nullptr;
        keyword.is_vararg = false;
        all.push_back(keyword);
    }
    all.insert(all.end(), signature.positional.begin(), signature.positional.end());
    const Lambda* main = add_body_method(definition, type_of(hidden)->name->singleton_name, all, signature, body);

    // Each default sees the keywords before it, so they are bound in turn by `let`.
    Symbol* given = "#keywords#"_sym;
    Expr* defaults = make_expr("block"_sym);
    Expr* choices = make_expr("block"_sym);
    Expr* call = call_syntax(hidden);
    gc::Vector<Value> names;
    Value known_count = box_int(0);
    for (const Parameter& keyword : signature.keywords) {
        Value fallback = keyword.default_value;
        Value choice = nullptr;
        if (keyword.is_vararg) {
            Value known = make_expr("curly"_sym, {core.named_tuple_name->wrapper, make_tuple(Values(names))});
            Value others =
                names.empty() ? static_cast<Value>(given) : call_syntax(library("structdiff"_sym), {given, known});
            fallback = call_syntax(library("pairs"_sym), {make_expr("tuple"_sym, {make_expr("parameters"_sym)})});
            choice = call_syntax(library("pairs"_sym), {others});
        } else {
            Value name = make_quote_node(keyword.name);
            if (fallback == nullptr) {
                fallback = call_syntax(BuiltinId::Throw, {call_syntax(core_syntax("UndefKeywordError"_sym), {name})});
            }
            Value is_given = call_syntax(BuiltinId::IsDefined, {given, name});
            choice = make_expr("if"_sym, {is_given, keyword_value(keyword, signature), fallback});
            known_count = call_syntax(
                BuiltinId::AddInt, {known_count, call_syntax(BuiltinId::IfElse, {is_given, box_int(1), box_int(0)})});
            names.push_back(keyword.name);
        }
        defaults->push(make_expr("="_sym, {keyword.name, fallback}));
        choices->push(make_expr("="_sym, {keyword.name, choice}));
        call->push(keyword.name);
    }
    Expr* refusal = call_syntax(library("kwerr"_sym), {given});
    for (const Parameter& parameter : signature.positional) {
        call->push(passed(parameter));
        refusal->push(passed(parameter));
    }
    add_forwarder(definition, signature, signature.positional, make_expr("let"_sym, {defaults, call}), main);
    add_optional_methods(definition, signature, signature.positional, main);

    Value checked = call;
    if (!signature.keywords.back().is_vararg) {
        Value all_known = call_syntax(BuiltinId::Egal, {known_count, call_syntax(BuiltinId::FieldCount, {given})});
        checked = make_expr("if"_sym, {all_known, call, refusal});
    }
    Parameters sorter = {typed_parameter("#kwcall#"_sym, call_syntax(BuiltinId::TypeOf, {core_syntax("kwcall"_sym)})),
                         typed_parameter(given, core.named_tuple_name->wrapper)};
    sorter.insert(sorter.end(), signature.positional.begin(), signature.positional.end());
    add_forwarder(definition, signature, sorter, make_expr("let"_sym, {choices, checked}), main);
    add_optional_methods(definition, signature, sorter, main);
}

}  // namespace juliet::lowering
