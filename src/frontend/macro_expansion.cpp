// Calling macros. Each result is wrapped in a `hygienic-scope` and expanded in turn; hygiene is resolved once the
// outermost call is complete, since an inner macro can escape into the scope of an outer one.
#include "frontend/hygiene.h"
#include "frontend/limits.h"
#include "frontend/lowering.h"
#include "frontend/syntax_forms.h"
#include "runtime/builtins.h"
#include "runtime/method.h"
#include "runtime/native.h"

namespace juliet {
namespace {

// The modules of the macros whose results surround a piece of code, innermost first.
struct MacroContext {
    Module* module;
    const MacroContext* caller;
};

class Expander final : InterpolationMapper {
public:
    Expander(Module* module, bool recursive, bool wraps_errors)
        : root_{module, nullptr}, recursive_(recursive), wraps_errors_(wraps_errors) {}

    Value expand(Value value) {
        auto* expr = as<Expr>(value);
        if (expr == nullptr) return value;
        check_stack();
        if (levels_ > kDeepestSyntax) throw_syntax_error(too_deep_message());
        if (++nodes_ > kMostSyntaxNodes) throw_too_large();
        const Nesting nesting(levels_);
        const Symbol* head = expr->head;
        if (head == "macrocall"_sym) return expand_call(expr, nullptr);
        if (head == "inert"_sym || head == "module"_sym || head == "toplevel"_sym) return value;
        if (head == "quote"_sym) {
            checked_size(expr);
            return map_arguments(expr, [&](Value part, size_t) { return map_interpolations(part); });
        }
        if (head == "do"_sym && expr->size() == 2) {
            if (Expr* call = as_expr(expr->arg(0), "macrocall"_sym)) return expand_call(call, expr->arg(1));
        }
        if (head == "hygienic-scope"_sym && expr->size() >= 2 && is<Module>(expr->arg(1))) {
            return enclose(expr->arg(0), as<Module>(expr->arg(1)), true);
        }
        if (head == "escape"_sym && expr->size() == 1 && context_->caller != nullptr) {
            return make_expr(expr->head, {expand_in(context_->caller, expr->arg(0))});
        }
        return map_arguments(expr, [&](Value part, size_t) { return expand(part); });
    }

private:
    Value replace_interpolated(Value expression) override { return expand(expression); }

    Value expand_in(const MacroContext* context, Value value) {
        const MacroContext* saved = context_;
        context_ = context;
        ++depth_;
        Value result = expand(value);
        --depth_;
        context_ = saved;
        return result;
    }

    Value enclose(Value body, Module* module, bool expands) {
        const MacroContext inner{module, context_};
        Expr* scope = make_expr("hygienic-scope"_sym, {expands ? expand_in(&inner, body) : body, module});
        return depth_ == 0 ? resolve_hygiene(scope) : scope;
    }

    Value find_macro(Value name, const MacroContext* context) {
        check_stack();
        if (auto* symbol = as<Symbol>(name)) return read_global(binding_of(context->module, symbol), latest_world());
        if (auto* global = as<GlobalRef>(name)) {
            return read_global(binding_of(global->module, global->name), latest_world());
        }
        if (Expr* escape = as_form(name, "escape"_sym, 1); escape != nullptr && context->caller != nullptr) {
            return find_macro(escape->arg(0), context->caller);
        }
        if (Expr* path = as_form(name, "."_sym, 2); path != nullptr && is<QuoteNode>(path->arg(1))) {
            auto* owner = as<Module>(find_macro(path->arg(0), context));
            auto* member = as<Symbol>(as<QuoteNode>(path->arg(1))->value);
            if (owner != nullptr && member != nullptr) return read_global(binding_of(owner, member), latest_world());
        }
        return is<Expr>(name) ? engine.evaluate(context->module, name) : name;
    }

    Value expand_call(const Expr* call, Value do_block) {
        if (call->size() < 2) throw_syntax_error("malformed \"macrocall\" expression");
        if (call->arg(0) == nullptr) throw_undefined_reference();
        if (calls_ == kDeepestMacroCalls) {
            throw_syntax_error("macro calls are nested more than " + std::to_string(kDeepestMacroCalls) +
                               " levels deep, in the expansion of " + quoted_source(call->arg(0)));
        }
        const Nesting nesting(calls_);
        auto* source = as<LineNumberNode>(call->arg(1));
        if (source == nullptr) source = make_line_number(0, core.nothing);

        // A macro may change its arguments, which at the outermost call are still the caller's own.
        gc::Vector<Value> arguments = {nullptr, source, root_.module};
        if (do_block != nullptr) arguments.push_back(do_block);
        arguments.insert(arguments.end(), call->values().begin() + 2, call->values().end());
        for (size_t i = 3; i < arguments.size(); ++i) {
            if (arguments[i] == nullptr) throw_undefined_reference();
            if (depth_ > 0) continue;
            checked_size(arguments[i]);
            arguments[i] = copy_ast(arguments[i]);
        }

        TaskState* task = current_task();
        Module* home = context_->module;
        Value result = nullptr;
        try {
            const WorldScope world(task, latest_world());
            arguments[0] = find_macro(call->arg(0), context_);
            if (!is_builtin(arguments[0])) {
                if (const DispatchEntry* entry = dispatch(arguments, task->world)) home = entry->target->method->module;
            }
            result = apply(task, Values(arguments));
        } catch (const JuliaException&) {
            if (!wraps_errors_) throw;
        }
        if (result == nullptr) rethrow_as_load_error(task, source);
        return enclose(result, home, recursive_);
    }

    [[noreturn]] static void rethrow_as_load_error(TaskState* task, const LineNumberNode* source) {
        if (auto* type = as<DataType>(find_global(core.core_module, "LoadError"_sym))) {
            const auto* file = as<Symbol>(source->file);
            const Value error = make_struct(type, {make_string(file != nullptr ? file->view() : "none"),
                                                   box_int(source->line), current_exception(task)});
            call_builtin(task, BuiltinId::Rethrow, Values(&error, 1));
        }
        rethrow_current(task);
    }

    MacroContext root_;
    const MacroContext* context_ = &root_;
    int depth_ = 0;      // of macro results, escaped or not
    size_t levels_ = 0;  // of `Expr`s
    size_t calls_ = 0;   // whose results are being expanded
    size_t nodes_ = 0;
    bool recursive_;
    bool wraps_errors_;
};

}  // namespace

Value expand_macros(Module* module, Value expression, bool recursive) {
    return Expander(module, recursive, true).expand(expression);
}

JULIET_NATIVE(Value, juliet_macroexpand, (Value module, Value expression, bool recursive)) {
    checked_size(expression);
    return Expander(expect<Module>(module, "macroexpand"), recursive, false).expand(copy_ast(expression));
}

}  // namespace juliet
