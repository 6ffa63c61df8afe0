// The entry points of lowering, which run its passes in order.
#include "frontend/lowering.h"

#include "frontend/lowering/desugarer.h"
#include "frontend/lowering/passes.h"
#include "runtime/method.h"
#include "runtime/native.h"

namespace juliet {

using namespace lowering;

CodeInfo* lower_top_level(Module* module, Value expression, const LoweringOptions& options) {
    Tree tree(module, checked_size(expression));
    Desugarer desugarer(tree, options.file != nullptr ? options.file : "none"_sym, options.line);
    Lambda* top_level = desugarer.top_level(expression);
    resolve_scopes(tree, desugarer, top_level, options.soft_scope);
    analyze_variables(top_level);
    return linearize(tree, top_level);
}

JULIET_NATIVE(Value, juliet_lower, (Value module, Value expression)) {
    auto* home = expect<Module>(module, "lower");
    return lower_top_level(home, expression, {"none"_sym, 0});
}

// The body is lowered as that of a method which top-level code would define, though that code is never emitted.
CodeInfo* lower_generated(Method* method, Value body) {
    Parameters parameters;
    for (Value name : *method->argument_names) {
        parameters.emplace_back().name = name == "#unused#"_sym ? unused_name(parameters.size()) : as<Symbol>(name);
    }
    parameters.back().is_vararg = method->is_vararg;
    gc::Vector<Value> static_parameters;
    for (auto* type = as<UnionAll>(method->signature); type != nullptr; type = as<UnionAll>(type->body)) {
        static_parameters.push_back(type->var->name);
    }
    Value code =
        make_expr("block"_sym, {make_line_number(method->line, method->file), expand_macros(method->module, body)});

    Tree tree(method->module, checked_size(code));
    Desugarer desugarer(tree, method->file, method->line);
    Lambda* top_level = desugarer.top_level(core.nothing);
    Lambda* lambda = desugarer.method(method->source->name, parameters, static_parameters, code, nullptr);
    lambda->flags |= method->source->flags & (kInlineHint | kNoInlineHint | kPropagatesInbounds | kFoldable);
    lambda->unspecialized |= method->source->unspecialized;
    top_level->body = tree.node(Kind::Function);
    top_level->body->definition = tree.definition();
    top_level->body->definition->methods.push_back(lambda);
    resolve_scopes(tree, desugarer, top_level, false);
    for (const Node* hoisted : lambda->hoisted) {
        if (hoisted->kind != Kind::Method) continue;
        throw_error(
            "The function body AST defined by this @generated function is not pure. This likely means it "
            "contains a closure, a comprehension or a generator.");
    }
    analyze_variables(top_level);
    return linearize(tree, lambda);
}

}  // namespace juliet
