#include "interpreter/top_level.h"

#include <unordered_map>
#include <utility>

#include "runtime/errors.h"
#include "runtime/finalizers.h"
#include "runtime/method.h"
#include "runtime/native.h"

namespace juliet {
namespace {

// Sets the list of finished modules whose `__init__` waits for the outermost `module` that this task is evaluating,
// and gives the earlier one. Either may be null.
gc::Vector<Module*>* exchange_pending_initializers(gc::Vector<Module*>* modules) {
    static std::mutex mutex;
    static auto& lists = *new std::unordered_map<const TaskState*, gc::Vector<Module*>*>;
    const std::lock_guard guard(mutex);
    gc::Vector<Module*>* earlier = std::exchange(lists[current_task()], modules);
    if (modules == nullptr) lists.erase(current_task());
    return earlier;
}

// Returns whether the module has one.
bool run_initializer(Module* module) {
    const Binding* binding = binding_of(module, "__init__"_sym);
    if (binding->newest->kind != BindingKind::Constant) return false;
    Value failure = catching([&] { apply_latest({binding->newest->target}); });
    if (failure != nullptr) throw_core("InitError"_sym, {module->name, failure});
    return true;
}

// Collects the modules that are finished during its life, unless an outer one does.
class InitializerQueue {
public:
    // A package is ready for use when its `using` ends, so it has its own queue even inside another module.
    explicit InitializerQueue(bool is_package)
        : outer_(exchange_pending_initializers(&modules_)), is_outermost_(is_package || outer_ == nullptr) {
        if (!is_outermost_) exchange_pending_initializers(outer_);
    }
    ~InitializerQueue() { exchange_pending_initializers(outer_); }
    InitializerQueue(const InitializerQueue&) = delete;
    InitializerQueue& operator=(const InitializerQueue&) = delete;

    void finish(Module* module) {
        (is_outermost_ ? modules_ : *outer_).push_back(module);
        if (!is_outermost_) return;
        exchange_pending_initializers(nullptr);
        for (Module* finished : modules_) {
            if (run_initializer(finished)) modules_with_initializers()->push(finished);
        }
    }

private:
    gc::Vector<Module*> modules_;
    gc::Vector<Module*>* outer_;
    bool is_outermost_;
};

Value evaluate_each(Module* module, Values statements, LoweringOptions& position) {
    Value result = core.nothing;
    for (Value statement : statements) result = evaluate(module, statement, position);
    return result;
}

Value evaluate_module(Module* parent, const Expr* definition, LoweringOptions& position) {
    const Expr* body = definition->size() == 3 ? as_expr(definition->arg(2), "block"_sym) : nullptr;
    if (body == nullptr) throw_error("syntax: malformed module expression");
    auto* name = expect<Symbol>(definition->arg(1), "module");
    const bool is_base = core.base_module == nullptr && parent == core.main_module && name == "Base"_sym;
    // A package's module is evaluated in `Base.__toplevel__`, and is the root of its own tree.
    const bool is_root = is_base || (parent->name == "__toplevel__"_sym && parent->parent == core.base_module);
    Module* module = make_module(name, is_root ? nullptr : parent);
    if (is_base) core.base_module = module;
    declare_constant(parent, name, module);
    if (definition->arg(0) == core.true_value) add_standard_definitions(module);

    InitializerQueue queue(is_root);
    const bool soft_scope = std::exchange(position.soft_scope, false);
    evaluate_each(module, body->values(), position);
    position.soft_scope = soft_scope;
    queue.finish(module);
    return module;
}

[[noreturn]] void throw_syntax_error(const Expr* failure) {
    Value detail = failure->size() > 0 ? failure->arg(0) : make_string("malformed error expression");
    if (const auto* message = as<String>(detail)) throw_error("syntax: " + std::string(message->view()));
    throw_value(detail);
}

// Null unless `expr` is a form that is not lowered.
Value evaluate_special_form(Module* module, const Expr* expr, LoweringOptions& position) {
    const Symbol* head = expr->head;
    if (head == "toplevel"_sym) return evaluate_each(module, expr->values(), position);
    if (head == "module"_sym) return evaluate_module(module, expr, position);
    if (head == "error"_sym || head == "incomplete"_sym) throw_syntax_error(expr);
    if (head == "using"_sym || head == "import"_sym) {
        evaluate_import(module, expr);
    } else if (head == "export"_sym || head == "public"_sym) {
        evaluate_export(module, expr);
    } else {
        return nullptr;
    }
    return core.nothing;
}

Value run_lowered(TaskState* task, CodeInfo* code) {
    auto* instance = make<MethodInstance>();
    instance->signature = core.empty_tuple_type;
    instance->static_parameters = core.empty_vector;
    instance->source = code;
    task->world = latest_world();
    return engine.run(task, instance, {});
}

}  // namespace

Value evaluate(Module* module, Value expression, LoweringOptions& position) {
    run_due_finalizers(current_task());
    check_stack();
    TaskState* task = current_task();
    const WorldScope world(task, latest_world());
    if (is<Expr>(expression)) {
        const auto* expr = static_cast<Expr*>(expression);
        if (expr->head != "toplevel"_sym && expr->head != "module"_sym) expression = expand_macros(module, expression);
    }
    if (const auto* expr = as<Expr>(expression)) {
        if (Value result = evaluate_special_form(module, expr, position)) return result;
        auto* lowered = expr->head == "thunk"_sym && expr->size() == 1 ? as<CodeInfo>(expr->arg(0)) : nullptr;
        if (lowered != nullptr && lowered->has(kTopLevel)) return run_lowered(task, lowered);
        return run_lowered(task, lower_top_level(module, expression, position));
    }
    if (const auto* line = as<LineNumberNode>(expression)) {
        position.line = line->line;
        if (auto* file = as<Symbol>(line->file)) position.file = file;
        return core.nothing;
    }
    if (is<Symbol>(expression) || is<GlobalRef>(expression)) {
        return run_lowered(task, lower_top_level(module, expression, position));
    }
    const auto* quoted = as<QuoteNode>(expression);
    return quoted != nullptr ? quoted->value : expression;
}

Value evaluate(Module* module, Value expression) {
    LoweringOptions position{"none"_sym, 1};
    return evaluate(module, expression, position);
}

void add_standard_definitions(Module* module) {
    if (core.base_module != nullptr) use_module(module, core.base_module);
    const auto bind = [module](Symbol* name, Symbol* type) {
        declare_constant(module, name, make_struct(static_cast<DataType*>(core_global(type)), {module}));
    };
    bind("eval"_sym, "EvalInto"_sym);
    bind("include"_sym, "IncludeInto"_sym);
}

List* modules_with_initializers() { return lasting_list("modules_with_initializers"_sym, make_list); }

JULIET_NATIVE(void, juliet_run_module_initializers, ()) {
    for (Value module : modules_with_initializers()->values()) run_initializer(static_cast<Module*>(module));
}

JULIET_NATIVE(Value, juliet_module_new, (Value name, bool uses_base)) {
    Module* module = make_module(expect<Symbol>(name, "Module"), core.main_module);
    if (uses_base) use_module(module, core.base_module);
    return module;
}

JULIET_NATIVE(Value, juliet_eval_soft, (Value module, Value expression)) {
    LoweringOptions position{"none"_sym, 1, true};
    return evaluate(expect<Module>(module, "eval"), expression, position);
}

}  // namespace juliet
