// Modules and their global variables.
//
// What a name means depends on the world: a `Binding` has one `BindingVersion` for each range of worlds. A change
// closes the newest version, starts a new world, and invalidates the code that depended on the old meaning.
#pragma once

#include "runtime/list.h"

namespace juliet {

struct Module : Object {
    Symbol* name;
    Module* parent;
    List* bindings;  // a hash set, by name
    List* usings;
    List* users;  // the modules that have this one in their `usings`
    uint64_t hash;
    int64_t name_counter;  // numbers closures and other generated names
};

enum class BindingKind : uint8_t {
    Undefined,
    Ambiguous,  // several used modules export different things under this name
    Implicit,   // found through `using`; `target` is that module's binding
    Used,       // `using M: name`; `target` is a binding
    Imported,   // `import M: name`, which also allows new methods; `target` is a binding
    Constant,   // `target` is the value
    Declared,   // a variable that is not yet assigned or typed, and may still become anything
    Variable,   // `target` is the declared type, and the value is in the binding
};

struct BindingVersion : Object {
    Value target;
    BindingVersion* older;
    World min_world;
    World max_world;
    BindingKind kind;
};

struct Binding : Object {
    Value value;  // of a variable; null if not assigned
    Module* module;
    Symbol* name;
    BindingVersion* newest;
    List* dependents;  // code instances, and the bindings that refer to this one; may be null
    bool is_exported;
    bool is_public;
};

struct WorldRange {
    World min = 0;
    World max = kLastWorld;

    [[nodiscard]] bool contains(World world) const { return min <= world && world <= max; }
    void narrow(WorldRange other) {
        if (other.min > min) min = other.min;
        if (other.max < max) max = other.max;
    }
};

// A name followed through its imports. `kind` is none of `Implicit`, `Used` and `Imported`.
struct ResolvedBinding {
    Binding* owner;
    Value target;
    BindingKind kind;
    WorldRange valid;

    [[nodiscard]] Value value() const {  // null if there is none
        if (kind == BindingKind::Constant) return target;
        return kind == BindingKind::Variable ? __atomic_load_n(&owner->value, __ATOMIC_ACQUIRE) : nullptr;
    }
};

Module* make_module(Symbol* name, Module* parent);  // uses `Core`; a null parent makes it its own
Binding* binding_of(Module* module, Symbol* name);  // made on first use
ResolvedBinding resolve_binding(Binding* binding, World world);
BindingKind binding_kind(Binding* binding, World world);  // without following imports

Value find_global(Module* module, Symbol* name);   // in the latest world; null if undefined
Value read_global(Binding* binding, World world);  // throws `UndefVarError`
void write_global(Binding* binding, Value value);  // checks the kind and the type; does not convert
Value core_global(Symbol* name);                   // throws `UndefVarError`
Module* top_module(Module* module);  // where lowering finds `iterate` and the like: `Base`, or `Core` inside `Core`

void declare_constant(Module* module, Symbol* name, Value value);
// With a null type it only claims the name for this module.
void declare_variable(Module* module, Symbol* name, Value type);
void use_module(Module* into, Module* used);
void import_binding(Module* into, Symbol* as_name, Binding* source, BindingKind kind);
void export_name(Module* module, Symbol* name);
int64_t next_name_number(Module* module);

}  // namespace juliet
