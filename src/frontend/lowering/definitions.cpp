// Linearization of function definitions: closures, their types, and methods.
//
// A closure captures a static parameter `T` as an instance of `Core.StaticCapture{T}`, which takes no room. Its methods
// then match the closure's type to get `T` as a static parameter of their own.
#include <unordered_set>

#include "frontend/lowering/linearizer.h"
#include "frontend/lowering/passes.h"
#include "runtime/native.h"

namespace juliet::lowering {
namespace {

// The name that a closure prints as, and that of its type.
std::pair<Symbol*, Symbol*> closure_names(Module* module, const Closure* closure) {
    const Lambda* outermost = closure->parent;
    while (!outermost->is_top_level() && !outermost->parent->is_top_level()) outermost = outermost->parent;
    const bool is_qualified =
        !outermost->is_top_level() && outermost->closure->is_global && !outermost->name->view().starts_with('#');
    const std::string prefix = is_qualified ? "#" + std::string(outermost->name->view()) + "##" : "#";
    const auto numbered = [&] { return prefix + std::to_string(next_name_number(module)); };
    const std::string own = closure->name != nullptr ? std::string(closure->name->view()) : numbered();
    return {intern(own), intern((closure->name != nullptr ? "#" : "") + own + numbered())};
}

}  // namespace

// A copy of `code` whose first constants are the `values`.
JULIET_NATIVE(Value, juliet_code_with_constants, (Value code, Value values)) {
    const auto* original = expect<CodeInfo>(code, "juliet_code_with_constants");
    SimpleVector* constants = make_svec(original->constants->values());
    size_t index = 0;
    for (Value value : *expect<SimpleVector>(values, "juliet_code_with_constants")) constants->set(index++, value);
    auto* copy = make<CodeInfo>();
    *copy = *original;
    copy->constants = constants;
    return copy;
}

Operand Linearizer::read_core(Symbol* name) {
    return code_.emit(Op::ReadGlobal, code_.constant(binding_of(core.core_module, name)).index);
}

void Linearizer::latest_world() {
    if (lambda_->is_top_level()) code_.emit(Op::LatestWorld);
}

Value Linearizer::closure_type(Closure* closure) {
    if (closure->type != nullptr) return closure->type->value;
    gc::Vector<Value> names;
    gc::Vector<Value> boxed;
    std::unordered_set<const Symbol*> taken;
    for (const Variable* captured : closure->captures) {
        Symbol* name = captured->name;
        if (!taken.insert(name).second) name = intern(std::string(name->view()) + "#" + std::to_string(names.size()));
        names.push_back(name);
        boxed.push_back(box_bool(captured->is_boxed));
    }
    const auto [function_name, type_name] = closure_names(tree_.module(), closure);
    const Value arguments[] = {tree_.module(), type_name, function_name, make_svec(names), make_svec(boxed)};
    closure->name = function_name;
    closure->type = tree_.constant(call_builtin(current_task(), BuiltinId::ClosureType, arguments));
    return closure->type->value;
}

Operand Linearizer::make_closure(Closure* closure) {
    std::vector<Operand> parameters = {code_.constant(closure_type(closure))};
    std::vector<Operand> fields = {parameters[0]};
    for (const Variable* captured : closure->captures) {
        // A later method may capture a variable of an inner scope, which has no box yet. That is an error, as in Julia.
        const bool is_early = captured->kind == VariableKind::Local && captured->order >= closure->first_later_variable;
        fields.push_back(is_early ? code_.emit(Op::ReadSlot, slot_of(captured)) : storage(captured));
        if (captured->kind == VariableKind::StaticParameter) {
            parameters.push_back(code_.call(BuiltinId::ApplyType, {read_core("StaticCapture"_sym), fields.back()}));
            fields.back() = code_.call(BuiltinId::New, {parameters.back()});
        } else if (!captured->is_boxed) {
            parameters.push_back(code_.emit(Op::Call, 0, {read_core("_typeof_captured_variable"_sym), fields.back()}));
        }
    }
    if (parameters.size() > 1) fields[0] = code_.call(BuiltinId::ApplyType, parameters);
    return code_.call(BuiltinId::New, fields);
}

Operand Linearizer::function(const Node* node) {
    const Definition* definition = node->definition;
    const Node* target = node->children.empty() ? nullptr : node->child(0);
    Operand result = code_.nothing();
    if (target != nullptr && target->kind == Kind::Global) {
        const auto* binding = as<Binding>(target->value);
        result =
            code_.call(BuiltinId::DeclareFunction, {code_.constant(binding->module), code_.constant(binding->name)});
        latest_world();
    }
    for (Lambda* method : definition->methods) {
        if (!method->is_hoisted) define_method(method, result);
    }
    if (definition->makes_closure) {
        result = make_closure(definition->closure);
        if (target != nullptr) write(target->variable, result);
    } else if (definition->closure != nullptr && target->is_certain) {
        result = read(target);
    }
    return result;
}

// `function` is the global function that gets the method, if a name gave one.
void Linearizer::define_method(Lambda* method, Operand function) {
    check_stack();
    Closure* closure = method->closure;
    if (!closure->is_global) closure_type(closure);
    if (method->name == "#anonymous"_sym && !closure->is_global) method->name = closure->name;
    for (const Node* hoisted : method->hoisted) compile(hoisted, kDiscard);

    const auto outer_callee_type = callee_type_;
    std::vector<Operand> outer_variables;
    if (!closure->is_global) {
        std::vector<Operand> type = {code_.constant(closure_type(closure))};
        for (const Variable* captured : std::span(closure->captures).first(closure->static_count)) {
            outer_variables.push_back(code_.call(
                BuiltinId::NewTypeVar,
                {code_.constant(captured->name), code_.constant(core.bottom), code_.constant(core.any_type)}));
            values_[captured] = outer_variables.back();
            type.push_back(code_.call(BuiltinId::ApplyType, {read_core("StaticCapture"_sym), outer_variables.back()}));
        }
        callee_type_ = type.size() > 1 ? code_.call(BuiltinId::ApplyType, type) : type[0];
    } else if (code_.constant_value(function) != core.nothing) {
        callee_type_ = code_.emit(Op::Call, 0, {read_core("Typeof"_sym), function});
    }
    compile(method->signature, kDiscard);
    callee_type_ = outer_callee_type;

    Operand variables = values_.at(method->type_variables);
    if (!outer_variables.empty()) {
        for (size_t i = 1; i <= method->static_parameters.size(); ++i) {
            outer_variables.push_back(
                code_.call(BuiltinId::SvecRef, {variables, code_.constant(box_int(static_cast<int64_t>(i)))}));
        }
        variables = code_.call(BuiltinId::Svec, outer_variables);
    }
    Operand body = code_.constant(linearize(tree_, method));
    if (closure->is_global && !closure->captures.empty()) {
        std::vector<Operand> captures;
        for (const Variable* captured : closure->captures) captures.push_back(storage(captured));
        body = code_.call(BuiltinId::ForeignCall,
                          {code_.constant("juliet_code_with_constants"_sym), code_.constant(core.any_type),
                           code_.constant(make_svec({core.any_type, core.any_type})), code_.constant(box_int(-1)),
                           code_.constant(core.false_value), body, code_.call(BuiltinId::Svec, captures)});
    }
    const gc::Vector<Value> keywords(method->keyword_names.begin(), method->keyword_names.end());
    code_.call(BuiltinId::DefineMethod,
               {code_.constant(tree_.module()), values_.at(method->argument_types), variables, body,
                code_.constant(method->generator != nullptr ? method->generator->value : core.nothing),
                code_.constant(make_svec(keywords))});
    latest_world();
}

}  // namespace juliet::lowering
