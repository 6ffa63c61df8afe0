// Methods, their specializations, the code compiled for those, and calling them.
//
// A `Method` is a definition, a `MethodInstance` is a method for one signature, and a `CodeInstance` is what the
// compiler found and made for that in a range of worlds.
#pragma once

#include "runtime/errors.h"
#include "runtime/module.h"

namespace juliet {

struct Method : Object {
    Symbol* name;
    Module* module;
    Symbol* file;
    Value signature;  // a tuple type, the callee's type first, inside one `UnionAll` for each static parameter
    SimpleVector* argument_names;  // the callee's first
    SimpleVector* keyword_names;
    CodeInfo* source;
    Value generator;        // of a `@generated` method, or null: takes the static parameters, then all argument types
    List* specializations;  // a hash set of method instances; may be null
    World min_world;
    World max_world;
    int32_t line;
    int32_t argument_count;  // with the callee; the last is a tuple of the rest if `is_vararg`
    bool is_vararg;
};

struct MethodInstance : Object {
    Method* method;  // null for top-level code
    Value signature;
    SimpleVector* static_parameters;  // a `TypeVar` where the signature does not determine one
    CodeInfo* source;                 // read through `source_of`
    CodeInstance* code;               // a linked list
    uint32_t warmth;                  // counts interpreted calls and back edges
    uint32_t flags;                   // belong to `jitlayers`
};

struct CodeInstance : Object {
    MethodInstance* instance;
    CodeInstance* next;
    Value owner;  // null for the native interpreter; others are never run
    Value return_type;
    Value return_detail;   // more than the type, such as a constant; belongs to inference; may be null
    Value inferred;        // compact typed IR; may be null
    Value compiler_state;  // belongs to `jitlayers`; may be null
    List* dependents;      // the code instances that are invalid when this one is; may be null
    World min_world;
    World max_world;
    uint32_t entry;  // index in `entry_slots`; 0 while there is no native code
    uint32_t effects;
    uint32_t inlining_cost;
    uint32_t flags;  // belong to inference
};

// The convention that suits any call: `arguments[0]` is the callee. The callee does not change the array.
using BoxedEntry = Value (*)(TaskState* task, const Value* arguments, uint32_t count, CodeInstance* code);

// Calls between separately compiled functions go through a slot, which only a better tier retargets.
struct EntrySlot {
    std::atomic<BoxedEntry> boxed;
    std::atomic<void*> specialized;
};

extern EntrySlot* const entry_slots;  // never moves
uint32_t allocate_entry_slots(uint32_t count);

// ---- Worlds

extern RuntimeLock world_lock;  // guards every change of methods, bindings and back edges
World latest_world();

// ---- Definition

struct MethodDefinition {
    Module* module;
    SimpleVector* argument_types;  // the callee's type first
    SimpleVector* type_vars;       // outermost first
    CodeInfo* source;
    Value generator = nullptr;
    SimpleVector* keyword_names = nullptr;
};

Method* define_method(const MethodDefinition& definition);
void delete_method(Method* method);
Value make_function(Module* module, Symbol* name);  // a new singleton of a new type `#name`, not bound to the name

// ---- Lookup

struct MethodMatch {
    Method* method;
    Value signature;  // the intersection of the query with the method's signature
    SimpleVector* static_parameters;
    bool covers;  // the query is a subtype of the method's signature
};

struct MethodMatches {
    gc::Vector<MethodMatch> matches;  // most specific first, without those that earlier ones hide
    WorldRange valid;
    bool too_many = false;   // more than the limit, so `matches` says nothing
    bool ambiguous = false;  // some call of these types may be ambiguous
    bool covered = false;    // every call of these types finds a method, unless it is ambiguous
};

constexpr size_t kNoMatchLimit = ~size_t{0};
MethodMatches find_methods(Value signature, World world, size_t limit);

// The instance for exactly `signature`, which is a subtype of the method's.
MethodInstance* specialize(Method* method, Value signature, SimpleVector* static_parameters);
// The instance that dispatch runs for `signature`: widened for `@nospecialize` and for long argument lists.
MethodInstance* specialize_for_dispatch(Method* method, Value signature, SimpleVector* static_parameters);
// What a call with exactly these types runs; null if there is no such method or no most specific one.
MethodInstance* find_specialization(Value signature, World world, WorldRange* valid = nullptr);

// Runs the generator of a `@generated` method the first time, which may throw.
CodeInfo* source_of(MethodInstance* instance);
inline Module* module_of(const MethodInstance* instance, Module* top_level) {
    return instance->method != nullptr ? instance->method->module : top_level;
}

// ---- Back edges. Add them under `world_lock`, having checked that what they stand for holds in the latest world.

// `dependent` ends when `find_methods(signature)` changes.
void add_dispatch_edge(Value signature, CodeInstance* dependent);
void add_binding_edge(Binding* binding, CodeInstance* dependent);
void add_code_edge(CodeInstance* callee, CodeInstance* dependent);
void add_code_instance(CodeInstance* code);  // links it into its method instance
void invalidate(CodeInstance* code, World last_valid_world);

// ---- Calls

// The answer for calls whose arguments have exactly these types: `Type{T}` for an argument that is a type `T`.
struct DispatchEntry : Object {
    SimpleVector* types;
    MethodInstance* target;
    World min_world;
    World max_world;
    uint64_t hash;

    [[nodiscard]] bool applies(Values call, World world) const {
        const World last = __atomic_load_n(&max_world, __ATOMIC_RELAXED);  // a definition may close it meanwhile
        if (world < min_world || world > last || call.size() != types->size()) return false;
        for (size_t i = 0; i < call.size(); ++i) {
            if (types->at(i) != type_of(call[i]) && !is_type_of_type(types->at(i), call[i])) return false;
        }
        return true;
    }

    static bool is_type_of_type(Value expected, Value argument) {
        const auto* type = static_cast<DataType*>(expected);
        return type->name == core.type_name && egal(type->parameter(0), argument);
    }
};

DispatchEntry* dispatch(Values call, World world);  // null if the call is a `MethodError`; not for builtins

Value apply(TaskState* task, Values call);  // calls `call[0]`, builtin or generic, with the rest
inline Value apply(std::initializer_list<Value> call) {
    return apply(current_task(), Values(call.begin(), call.size()));
}
Value apply_latest(std::initializer_list<Value> call);
// The same through a cache of one entry, which starts as null and is a root or a field of `cache_owner`.
Value apply_cached(TaskState* task, Values call, DispatchEntry*& cache, const Object* cache_owner);

// ---- The later layers, as the runtime sees them. `jitlayers` fills this in.

struct ExecutionEngine {
    // Runs an instance that has no native code for the task's world.
    Value (*run)(TaskState* task, MethodInstance* instance, Values call);
    Value (*evaluate)(Module* module, Value expression);
    CodeInfo* (*lower_generated)(Method* method, Value body);
    Value (*return_type)(Value signature, World world);
    // Whether a return address lies in generated code; quick, since every throw asks for every frame.
    bool (*is_generated_code)(uintptr_t address);
    // Appends the Julia frames at a return address in generated code, innermost first.
    void (*describe_address)(uintptr_t address, gc::Vector<SourceFrame>& frames);
};

extern ExecutionEngine engine;

inline Value invoke(TaskState* task, MethodInstance* instance, Values call) {
    for (CodeInstance* code = instance->code; code != nullptr; code = code->next) {
        if (code->entry == 0 || task->world < code->min_world || task->world > code->max_world) continue;
        if (const BoxedEntry entry = entry_slots[code->entry].boxed.load(std::memory_order_acquire)) {
            return entry(task, call.data(), static_cast<uint32_t>(call.size()), code);
        }
    }
    return engine.run(task, instance, call);
}

}  // namespace juliet
