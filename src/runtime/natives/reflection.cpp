// Modules, methods, worlds and backtraces, for the library's reflection.
#include <algorithm>

#include "runtime/dispatch.h"
#include "runtime/method_table.h"
#include "runtime/native.h"
#include "runtime/types.h"

namespace juliet {
namespace {

ResolvedBinding resolve_name(Value module, Value name) {
    return resolve_binding(binding_of(expect<Module>(module, "binding"), expect<Symbol>(name, "binding")), kLastWorld);
}

bool is_listed(Binding* binding, bool all, bool imported, bool usings) {
    if (binding->is_public) return true;
    if (!all && binding->name->view().starts_with('#')) return false;
    switch (binding_kind(binding, kLastWorld)) {
        case BindingKind::Imported: return imported;
        case BindingKind::Used: return usings;
        case BindingKind::Constant:
        case BindingKind::Declared:
        case BindingKind::Variable: return all || binding->module == core.main_module;
        default: return false;
    }
}

}  // namespace

JULIET_NATIVE(Value, juliet_module_name, (Value module)) { return expect<Module>(module, "nameof")->name; }

JULIET_NATIVE(Value, juliet_module_parent, (Value module)) { return expect<Module>(module, "parentmodule")->parent; }

JULIET_NATIVE(Value, juliet_module_names, (Value value, bool all, bool imported, bool usings)) {
    const auto* module = expect<Module>(value, "names");
    gc::Vector<Value> names;
    for (Value item : *unpacked(module->bindings)->items) {
        auto* binding = static_cast<Binding*>(item);
        if (binding != nullptr && is_listed(binding, all, imported, usings)) names.push_back(binding->name);
    }
    for (Value used : usings ? module->usings->values() : Values()) {
        for (Value item : *unpacked(static_cast<Module*>(used)->bindings)->items) {
            const auto* binding = static_cast<Binding*>(item);
            if (binding != nullptr && binding->is_exported) names.push_back(binding->name);
        }
    }
    std::sort(names.begin(), names.end(),
              [](Value a, Value b) { return static_cast<Symbol*>(a)->view() < static_cast<Symbol*>(b)->view(); });
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return make_svec(names);
}

JULIET_NATIVE(Value, juliet_module_usings, (Value module)) {
    return make_svec(expect<Module>(module, "usings")->usings->values());
}

JULIET_NATIVE(Value, juliet_binding, (Value module, Value name)) {
    return binding_of(static_cast<Module*>(module), static_cast<Symbol*>(name));
}

JULIET_NATIVE(Value, juliet_binding_owner, (Value module, Value name)) {
    const ResolvedBinding resolved = resolve_name(module, name);
    const bool is_known = resolved.kind != BindingKind::Undefined && resolved.kind != BindingKind::Ambiguous;
    return is_known ? resolved.owner->module : core.nothing;
}

JULIET_NATIVE(int64_t, juliet_binding_flags, (Value module, Value name)) {
    const BindingKind kind = resolve_name(module, name).kind;
    const Binding* binding = binding_of(static_cast<Module*>(module), static_cast<Symbol*>(name));
    return (kind == BindingKind::Constant ? 1 : 0) | (binding->is_exported ? 2 : 0) | (binding->is_public ? 4 : 0) |
           (kind == BindingKind::Ambiguous ? 8 : 0) |
           (kind == BindingKind::Declared || kind == BindingKind::Variable ? 16 : 0);
}

JULIET_NATIVE(Value, juliet_methods, (Value signature)) {
    const gc::Vector<Method*> methods = intersecting_methods(signature, latest_world());
    return make_svec(gc::Vector<Value>(methods.begin(), methods.end()));
}

JULIET_NATIVE(bool, juliet_more_specific, (Value signature, Value other)) { return is_more_specific(signature, other); }

JULIET_NATIVE(Value, juliet_all_methods, ()) {
    const std::lock_guard guard(world_lock);
    gc::Vector<Value> methods;
    for_each_method([&](Method* method) {
        if (method->max_world >= latest_world()) methods.push_back(method);
    });
    return make_svec(methods);
}

JULIET_NATIVE(Value, juliet_which, (Value signature)) {
    Method* method = covering_method(signature, latest_world());
    return method != nullptr ? method : core.nothing;
}

JULIET_NATIVE(void, juliet_delete_method, (Value method)) { delete_method(expect<Method>(method, "delete_method")); }

JULIET_NATIVE(bool, juliet_is_more_specific, (Value signature, Value other)) {
    return is_more_specific(signature, other);
}

JULIET_NATIVE(uint64_t, juliet_world, ()) { return latest_world(); }

JULIET_NATIVE(uint64_t, juliet_task_world, ()) { return current_task()->world; }

JULIET_NATIVE(Value, juliet_exception_stack, ()) { return make_svec(current_task()->exceptions); }

JULIET_NATIVE(Value, juliet_backtrace, ()) { return capture_backtrace(current_task()); }

JULIET_NATIVE(Value, juliet_backtrace_frames, (Value backtrace)) {
    gc::Vector<Value> frames;
    for (const SourceFrame& frame : backtrace_frames(expect<SimpleVector>(backtrace, "stacktrace"))) {
        frames.push_back(make_svec({frame.function, frame.file, box_int(frame.line), box_bool(frame.is_inlined),
                                    frame.origin != nullptr ? frame.origin : core.nothing}));
    }
    return make_svec(frames);
}

}  // namespace juliet
