// `using`, `import`, `export` and `public`.
#include <cstdio>

#include "interpreter/top_level.h"
#include "runtime/method.h"

namespace juliet {
namespace {

class Import {
public:
    Import(Module* into, const Expr* statement) : into_(into), keyword_(statement->head) {}

    void whole(Value item) {
        const Item parts = split(item);
        if (keyword_ == "using"_sym) {
            if (parts.renamed) malformed();
            Module* used = module_at(nullptr, parts.path);
            use_module(into_, used);
            bind_module(parts.as_name, used);
        } else if (parts.path.size() == 1) {
            bind_module(parts.as_name, module_at(nullptr, parts.path));
        } else {
            bind_member(nullptr, parts);
        }
    }

    void listed(const Expr* list) {
        if (list->size() == 0) malformed();
        Module* source = module_at(nullptr, split(list->arg(0)).path);
        for (Value item : list->values().subspan(1)) bind_member(source, split(item));
    }

private:
    struct Item {
        Values path;  // symbols, after a `.` for each level of a relative path
        Symbol* as_name;
        bool renamed;
    };

    [[noreturn]] void malformed() const {
        throw_error("syntax: malformed \"" + std::string(keyword_->view()) + "\" statement");
    }

    [[nodiscard]] Item split(Value item) const {
        const Expr* renaming = as_expr(item, "as"_sym);
        if (renaming != nullptr && renaming->size() != 2) malformed();
        const Expr* path = as_expr(renaming != nullptr ? renaming->arg(0) : item, "."_sym);
        if (path == nullptr || path->size() == 0) malformed();
        for (Value part : path->values()) expect<Symbol>(part, keyword_->view());
        auto* last = static_cast<Symbol*>(path->values().back());
        Symbol* name = renaming != nullptr ? expect<Symbol>(renaming->arg(1), "as") : last;
        if (last->view().starts_with('@') != name->view().starts_with('@')) {
            throw_error("cannot rename " + std::string(last->view().starts_with('@') ? "macro" : "non-macro") + " \"" +
                        last->c_str() + "\" to " + (name->view().starts_with('@') ? "macro" : "non-macro") + " \"" +
                        name->c_str() + "\"");
        }
        return {path->values(), name, renaming != nullptr};
    }

    [[nodiscard]] Module* root_module(Symbol* name) const {
        if (name == "Core"_sym) return core.core_module;
        if (name == "Main"_sym) return core.main_module;
        if (name == "Base"_sym && core.base_module != nullptr) return core.base_module;
        Value require = core.base_module != nullptr ? find_global(core.base_module, "require"_sym) : nullptr;
        if (require == nullptr)
            throw_argument_error("Package " + std::string(name->view()) + " not found in current path.");
        return expect<Module>(apply_latest({require, into_, name}), keyword_->view());
    }

    [[nodiscard]] Module* module_at(Module* start, Values path) const {
        Module* module = start;
        for (Value part : path) {
            auto* name = static_cast<Symbol*>(part);
            if (name == "."_sym) {
                module = module == nullptr ? into_ : module->parent;
            } else if (module == nullptr) {
                module = root_module(name);
            } else {
                module = as<Module>(read_global(binding_of(module, name), kLastWorld));
                if (module == nullptr) {
                    throw_error("invalid " + std::string(keyword_->view()) + " path: \"" + name->c_str() +
                                "\" does not name a module");
                }
            }
        }
        if (module == nullptr) malformed();
        return module;
    }

    void bind_module(Symbol* name, Module* module) const {
        Binding* binding = binding_of(into_, name);
        const BindingKind kind = binding_kind(binding, kLastWorld);
        if (kind != BindingKind::Undefined && kind != BindingKind::Implicit && kind != BindingKind::Ambiguous) {
            if (find_global(into_, name) == module) return;
            throw_error("importing " + std::string(name->view()) + " into " + into_->name->c_str() +
                        " conflicts with an existing global");
        }
        import_binding(into_, name, binding_of(module, module->name), member_kind());
    }

    void bind_member(Module* start, const Item& item) const {
        Module* source = module_at(start, item.path.first(item.path.size() - 1));
        Binding* binding = binding_of(source, static_cast<Symbol*>(item.path.back()));
        // The library's own submodules import names that a later file defines.
        if (binding_kind(binding, kLastWorld) == BindingKind::Undefined && into_->parent != core.base_module) {
            std::fprintf(stderr, "WARNING: Imported binding %s.%s was undeclared at import time during import to %s.\n",
                         source->name->c_str(), binding->name->c_str(), into_->name->c_str());
        }
        import_binding(into_, item.as_name, binding, member_kind());
    }

    [[nodiscard]] BindingKind member_kind() const {
        return keyword_ == "using"_sym ? BindingKind::Used : BindingKind::Imported;
    }

    Module* into_;
    Symbol* keyword_;
};

}  // namespace

void evaluate_import(Module* module, const Expr* statement) {
    Import import(module, statement);
    for (Value item : statement->values()) {
        if (const Expr* list = as_expr(item, ":"_sym)) {
            import.listed(list);
        } else {
            import.whole(item);
        }
    }
}

void evaluate_export(Module* module, const Expr* statement) {
    const bool exports = statement->head == "export"_sym;
    for (Value item : statement->values()) {
        auto* name = is<GlobalRef>(item) ? static_cast<GlobalRef*>(item)->name : as<Symbol>(item);
        if (name == nullptr)
            throw_error("syntax: malformed \"" + std::string(statement->head->view()) + "\" statement");
        Binding* binding = binding_of(module, name);
        if (binding->is_public && binding->is_exported != exports) {
            throw_error(
                "cannot declare " + describe(binding) +
                (exports ? " exported; it is already declared public" : " public; it is already declared exported"));
        }
        if (exports) export_name(module, name);
        binding->is_public = true;
    }
}

}  // namespace juliet
