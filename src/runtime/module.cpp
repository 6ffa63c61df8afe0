// Invariant: a binding that its module neither defines nor imports by name says what the module's `using`s now
// provide. It is worked out when the binding is made, and again whenever one of its possible sources changes.
#include "runtime/module.h"

#include <algorithm>
#include <cstdio>

#include "runtime/ast.h"
#include "runtime/method_table.h"
#include "runtime/types.h"
#include "support/hash.h"

namespace juliet {
namespace {

using enum BindingKind;

// Modules can import an undefined name from each other in a circle.
constexpr int kLongestImportChain = 64;

bool is_alias(BindingKind kind) { return kind == Implicit || kind == Used || kind == Imported; }
bool follows_usings(BindingKind kind) { return kind == Undefined || kind == Ambiguous || kind == Implicit; }

std::string full_name(const Binding* binding) { return describe(binding->module) + "." + binding->name->c_str(); }

Binding* existing_binding(const Module* module, const Symbol* name) {
    return hash_set_find<Binding>(unpacked(module->bindings), name->hash,
                                  [name](Binding* item) { return item->name == name; });
}

BindingVersion* version_in(const Binding* binding, World world) {
    BindingVersion* version = __atomic_load_n(&binding->newest, __ATOMIC_ACQUIRE);
    while (world < version->min_world) version = version->older;
    return version;
}

ResolvedBinding resolve_newest(Binding* binding) { return resolve_binding(binding, kLastWorld); }

struct Meaning {
    BindingKind kind;
    Value target;
};

Meaning provided_by_usings(const Module* module, Symbol* name) {
    Meaning found{Undefined, nullptr};
    for (Value item : module->usings->values()) {
        Binding* source = existing_binding(static_cast<Module*>(item), name);
        if (source == nullptr || !source->is_exported) continue;
        const ResolvedBinding resolved = resolve_newest(source);
        if (resolved.kind == Undefined || resolved.kind == Ambiguous) continue;
        if (found.kind == Implicit && found.target != resolved.owner) {
            const ResolvedBinding other = resolve_newest(static_cast<Binding*>(found.target));
            if (resolved.kind == Constant && other.kind == Constant && egal(resolved.target, other.target)) continue;
            return {Ambiguous, nullptr};
        }
        found = {Implicit, resolved.owner};
    }
    return found;
}

void add_dependent(Binding* binding, Value dependent) {
    if (binding->dependents == nullptr) gc::store(binding, binding->dependents, make_list());
    List* known = unpacked(binding->dependents);
    if (known->count == 0 || known->values().back() != dependent) known->push(dependent);
}

void push_version(Binding* binding, Meaning meaning, World first_world) {
    auto* version = make<BindingVersion>();
    version->target = meaning.target;
    version->older = binding->newest;
    version->min_world = first_world;
    version->max_world = kLastWorld;
    version->kind = meaning.kind;
    if (binding->newest != nullptr) binding->newest->max_world = first_world - 1;
    gc::store(binding, binding->newest, version);
    if (is_alias(meaning.kind)) add_dependent(static_cast<Binding*>(meaning.target), binding);
}

void change(Binding* binding, Meaning meaning, const NewWorld& world);

void refresh(Binding* binding, const NewWorld& world) {
    if (binding == nullptr || !follows_usings(binding->newest->kind)) return;
    const Meaning meaning = provided_by_usings(binding->module, binding->name);
    if (meaning.kind != binding->newest->kind || meaning.target != binding->newest->target) {
        change(binding, meaning, world);
    }
}

void refresh_users(const Binding* binding, const NewWorld& world) {
    for (Value user : binding->module->users->values()) {
        refresh(existing_binding(static_cast<Module*>(user), binding->name), world);
    }
}

// Ends what relied on the meaning of `binding`, through imports too.
void propagate_change(Binding* binding, const NewWorld& world) {
    if (List* dependents = unpacked(binding->dependents)) {
        binding->dependents = nullptr;
        for (Value dependent : dependents->values()) {
            if (auto* code = as<CodeInstance>(dependent)) {
                invalidate(code, world.number() - 1);
            } else {
                propagate_change(static_cast<Binding*>(dependent), world);
            }
        }
        for (Value dependent : dependents->values()) {
            const auto* alias = as<Binding>(dependent);
            if (alias != nullptr && alias->newest->target == binding) add_dependent(binding, dependent);
        }
    }
    if (binding->is_exported) refresh_users(binding, world);
}

void change(Binding* binding, Meaning meaning, const NewWorld& world) {
    push_version(binding, meaning, world.number());
    propagate_change(binding, world);
}

[[noreturn]] void throw_assignment_error(Binding* binding, BindingKind kind) {
    const std::string name = binding->name->c_str();
    if (kind == Constant) {
        throw_error("invalid assignment to constant " + full_name(binding) +
                    ". This redefinition may be permitted using the `const` keyword.");
    }
    if (kind == Used || kind == Imported) {
        throw_error(std::string("cannot assign a value to imported variable ") +
                    resolve_newest(binding).owner->module->name->c_str() + "." + name + " from module " +
                    binding->module->name->c_str());
    }
    throw_error("Global " + full_name(binding) +
                " does not exist and cannot be assigned.\nHint: Declare it using `global " + name + "` inside `" +
                describe(binding->module) + "` before attempting assignment.");
}

}  // namespace

Module* make_module(Symbol* name, Module* parent) {
    auto* module = make<Module>();
    module->name = name;
    module->parent = parent != nullptr ? parent : module;
    module->hash = hash_mix(parent != nullptr ? parent->hash : 0, name->hash);
    gc::store(module, module->bindings, make_hash_set());
    gc::store(module, module->usings, make_list());
    gc::store(module, module->users, make_list());
    if (core.core_module != nullptr) use_module(module, core.core_module);
    declare_constant(module, name, module);
    export_name(module, name);
    return module;
}

Binding* binding_of(Module* module, Symbol* name) {
    if (Binding* binding = existing_binding(module, name)) return binding;
    const std::lock_guard guard(world_lock);
    if (Binding* binding = existing_binding(module, name)) return binding;
    auto* binding = make<Binding>();
    binding->module = module;
    binding->name = name;
    push_version(binding, provided_by_usings(module, name), 0);
    hash_set_insert(unpacked(module->bindings), binding,
                    [](Value item) { return static_cast<Binding*>(item)->name->hash; });
    return binding;
}

ResolvedBinding resolve_binding(Binding* binding, World world) {
    WorldRange valid;
    for (int hop = 0; hop < kLongestImportChain; ++hop) {
        const BindingVersion* version = version_in(binding, world);
        valid.narrow({version->min_world, version->max_world});
        if (!is_alias(version->kind)) return {binding, version->target, version->kind, valid};
        binding = static_cast<Binding*>(version->target);
    }
    return {binding, nullptr, Undefined, valid};
}

BindingKind binding_kind(Binding* binding, World world) { return version_in(binding, world)->kind; }

Value find_global(Module* module, Symbol* name) { return resolve_newest(binding_of(module, name)).value(); }

// A name that has no value in an old world takes the one that it got later.
Value read_global(Binding* binding, World world) {
    if (Value value = resolve_binding(binding, world).value()) return value;
    if (Value value = resolve_newest(binding).value()) return value;
    throw_undefined_variable(binding->name, binding->module);
}

void write_global(Binding* binding, Value value) {
    if (binding->newest->kind == Declared) declare_variable(binding->module, binding->name, core.any_type);
    const BindingVersion* version = binding->newest;
    if (version->kind != Variable) throw_assignment_error(binding, version->kind);
    if (version->target != core.any_type && !isa(value, version->target)) {
        throw_core("TypeError"_sym,
                   {"setglobal!"_sym, make_global_ref(binding->module, binding->name), version->target, value});
    }
    gc::store(binding, binding->value, value);
}

Value core_global(Symbol* name) { return read_global(binding_of(core.core_module, name), kLastWorld); }

Module* top_module(Module* module) {
    const bool inside_core = module == core.core_module || module->parent == core.core_module;
    return inside_core || core.base_module == nullptr ? core.core_module : core.base_module;
}

void declare_constant(Module* module, Symbol* name, Value value) {
    const NewWorld world;
    Binding* binding = binding_of(module, name);
    const BindingVersion* current = binding->newest;
    if (current->kind == Constant && egal(current->target, value)) return;
    if (current->kind == Variable) {
        throw_error("cannot declare " + full_name(binding) + " constant; it was already declared global");
    }
    if (current->kind == Used || current->kind == Imported) {
        throw_error("cannot declare " + full_name(binding) + " constant; it was already declared as an import");
    }
    change(binding, {Constant, value}, world);
    if (module == core.core_module && name == "kwcall"_sym) core.kwcall = value;
}

void declare_variable(Module* module, Symbol* name, Value type) {
    const std::lock_guard guard(world_lock);
    Binding* binding = binding_of(module, name);
    const BindingVersion* current = binding->newest;
    if (follows_usings(current->kind) || (current->kind == Declared && type != nullptr)) {
        change(binding, {type != nullptr ? Variable : Declared, type}, NewWorld());
    } else if (type == nullptr) {
        return;
    } else if (current->kind != Variable) {
        throw_error("cannot declare " + full_name(binding) + " global; it was already declared " +
                    (current->kind == Constant ? "constant" : "as an import"));
    } else if (!types_equal(current->target, type)) {
        throw_error("cannot set type for global " + full_name(binding) +
                    ". It already has a value or is already set to a different type.");
    }
}

void use_module(Module* into, Module* used) {
    const NewWorld world;
    const Values usings = into->usings->values();
    if (into == used || std::find(usings.begin(), usings.end(), used) != usings.end()) return;
    into->usings->push(used);
    used->users->push(into);
    for (Value binding : *unpacked(into->bindings)->items) refresh(static_cast<Binding*>(binding), world);
}

void import_binding(Module* into, Symbol* as_name, Binding* source, BindingKind kind) {
    const NewWorld world;
    Binding* binding = binding_of(into, as_name);
    if (binding == source) return;
    const BindingKind current = binding->newest->kind;
    if (!follows_usings(current)) {
        const ResolvedBinding ours = resolve_newest(binding);
        const ResolvedBinding theirs = resolve_newest(source);
        const bool same = ours.owner == theirs.owner ||
                          (ours.kind == Constant && theirs.kind == Constant && egal(ours.target, theirs.target));
        if (!same) {
            std::fprintf(stderr,
                         is_alias(current) ? "WARNING: ignoring conflicting import of %s into %s\n"
                                           : "WARNING: import of %s into %s conflicts with an existing identifier; "
                                             "ignored.\n",
                         full_name(source).c_str(), into->name->c_str());
        }
        if (!same || current != Used || kind != Imported) return;
    }
    change(binding, {kind, source}, world);
}

void export_name(Module* module, Symbol* name) {
    const NewWorld world;
    Binding* binding = binding_of(module, name);
    if (binding->is_exported) return;
    binding->is_exported = binding->is_public = true;
    refresh_users(binding, world);
}

int64_t next_name_number(Module* module) { return __atomic_add_fetch(&module->name_counter, 1, __ATOMIC_RELAXED); }

void add_binding_edge(Binding* binding, CodeInstance* dependent) { add_dependent(binding, dependent); }

}  // namespace juliet
