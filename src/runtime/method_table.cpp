// Defining methods, and ending what a definition outdates.
#include "runtime/method_table.h"

#include <algorithm>

#include "runtime/builtins.h"
#include "runtime/code_info.h"
#include "runtime/counters.h"
#include "runtime/types.h"

namespace juliet {

RuntimeLock world_lock;

namespace {

Value upper_bound(Value type) {
    type = unwrap_union_all(type);
    while (const auto* var = as<TypeVar>(type)) type = unwrap_union_all(var->upper);
    return type;
}

// The type of the function that a call with this signature is about, or null.
DataType* callee_type(Value signature) {
    const DataType* tuple = as_instance_of(unwrap_union_all(signature), core.tuple_name);
    if (tuple == nullptr || tuple->parameters->size() == 0) return nullptr;
    Value callee = tuple->parameter(0);
    if (core.kwcall != nullptr && callee == type_of(core.kwcall)) {
        if (tuple->parameters->size() < 3) return nullptr;
        callee = tuple->parameter(2);
    }
    return as<DataType>(upper_bound(callee));
}

MethodTable* table_in(TypeName* name, MethodTable*& table) {
    if (table == nullptr) gc::store(name, table, make_method_table());
    return unpacked(table);
}

void append(MethodTable* table, List* items, String*& filters, Value item, const SignatureFilter& filter) {
    const auto count = static_cast<size_t>(items->count);
    if (filters == nullptr || filters->as_span<SignatureFilter>().size() == count) {
        std::vector<SignatureFilter> larger(std::max<size_t>(1, 2 * count));
        if (count != 0) std::copy_n(filters->as_span<SignatureFilter>().begin(), count, larger.begin());
        gc::store(table, filters, make_blob<SignatureFilter>(larger));
    }
    filters->as_span<SignatureFilter>()[count] = filter;
    items->push(item);
}

struct IndexedList {
    size_t searches = 0;
    SignatureIndex index;
};

// Indexes are caches, so images do without them. Tables are never freed.
std::unordered_map<const List*, IndexedList>& indexed_lists() {
    static auto& lists = *new std::unordered_map<const List*, IndexedList>;
    return lists;
}

Values types_of(Value item) {
    if (const auto* method = as<Method>(item)) return signature_types(method->signature);
    if (const auto* entry = as<DispatchEntry>(item)) return entry->types->values();
    return signature_types(static_cast<SimpleVector*>(item)->at(0));
}

bool has_ended(Value watcher) {
    const auto* entry = as<DispatchEntry>(watcher);
    return entry != nullptr && entry->max_world != kLastWorld;
}

// Instead of letting the list grow, if that frees half of it.
void drop_ended_watchers(MethodTable* table) {
    List* watchers = table->watchers;
    const Values values = watchers->values();
    if (values.empty() || values.size() < table->watcher_filters->as_span<SignatureFilter>().size()) return;
    if (2 * std::ranges::count_if(values, has_ended) < watchers->count) return;
    const auto filters = table->watcher_filters->as_span<SignatureFilter>();
    size_t kept = 0;
    for (size_t i = 0; i < values.size(); ++i) {
        if (has_ended(values[i])) continue;
        filters[kept] = filters[i];
        watchers->items->set(kept++, values[i]);
    }
    watchers->count = static_cast<int64_t>(kept);
    indexed_lists().erase(watchers);
}

// Calls `visit` for the current methods that may intersect `signature`.
template <class Visit>
void for_each_current_method(Value signature, Visit visit) {
    const SignatureFilter filter = SignatureFilter::of_query(signature);
    for_each_related_table(signature, [&](const MethodTable* table) {
        for_each_candidate(table->methods, table->method_filters, signature, filter, [&](Value item) {
            auto* method = static_cast<Method*>(item);
            if (method->max_world == kLastWorld) visit(method);
        });
    });
}

// Whether `method` can be chosen for some call with these types.
bool can_affect(const Method* method, Value signature) {
    if (are_disjoint(signature, method->signature)) return false;
    Value overlap = intersect(signature, method->signature);
    if (overlap == core.bottom) return false;
    bool hidden = false;
    for_each_current_method(overlap, [&](const Method* other) {
        hidden = hidden || (other != method && is_subtype(overlap, other->signature) &&
                            is_more_specific(other->signature, method->signature));
    });
    return !hidden;
}

void notify(Value watcher, const Method* method, World last_world) {
    if (auto* entry = as<DispatchEntry>(watcher)) {
        if (entry->max_world == kLastWorld && is_subtype(make_tuple_type(entry->types->values()), method->signature)) {
            __atomic_store_n(&entry->max_world, last_world, __ATOMIC_RELAXED);
        }
        return;
    }
    const auto* edge = static_cast<SimpleVector*>(watcher);
    auto* dependents = static_cast<List*>(edge->at(1));
    if (dependents->count == 0 || !can_affect(method, edge->at(0))) return;
    for (Value code : dependents->values()) invalidate(static_cast<CodeInstance*>(code), last_world);
    dependents->count = 0;
}

void notify_watchers(const Method* method, World last_world) {
    const SignatureFilter filter = SignatureFilter::of_method(method->signature);
    for_each_related_table(method->signature, [&](const MethodTable* table) {
        for_each_candidate(table->watchers, table->watcher_filters, method->signature, filter,
                           [&](Value watcher) { notify(watcher, method, last_world); });
    });
}

void retire(Method* method, World last_world) {
    method->max_world = last_world;
    if (method->specializations == nullptr) return;
    for (Value item : *method->specializations->items) {
        if (item == nullptr) continue;
        for (CodeInstance* code = static_cast<MethodInstance*>(item)->code; code != nullptr; code = code->next) {
            invalidate(code, last_world);
        }
    }
}

std::string place_of(const CodeInfo* code) {
    return std::string(code->file->view()) + ":" + std::to_string(code->line);
}

Value signature_of(const MethodDefinition& definition) {
    const CodeInfo* source = definition.source;
    const Values types = definition.argument_types->values();
    for (size_t i = 0; i < types.size(); ++i) {
        const bool is_last_vararg = i > 0 && i + 1 == types.size() && is<Vararg>(types[i]);
        if (types[i] != core.bottom && (is_type(types[i]) || is<TypeVar>(types[i]) || is_last_vararg)) continue;
        const auto* name = i < source->slot_names->size() ? as<Symbol>(source->slot_names->at(i)) : nullptr;
        const bool is_named = name != nullptr && !name->view().starts_with('#');
        throw_argument_error(std::string(is<Vararg>(types[i]) ? "Vararg on non-final" : "invalid type for") +
                             " argument " + (is_named ? name->c_str() : "number " + std::to_string(i)) +
                             " in method definition for " + source->name->c_str() + " at " + place_of(source));
    }
    Value signature = make_tuple_type(types);
    for (size_t i = definition.type_vars->size(); i-- > 0;) {
        // Not `make_union_all`: the body numbers its static parameters by these, used or not.
        auto* wrapped = make<UnionAll>();
        wrapped->var = expect<TypeVar>(definition.type_vars->at(i), "method signature");
        wrapped->body = signature;
        signature = wrapped;
    }
    if (has_free_type_vars(signature)) {
        throw_argument_error("method definition for " + std::string(source->name->view()) + " at " + place_of(source) +
                             " has free type variables");
    }
    const auto* callee = as<DataType>(upper_bound(types[0]));
    if (callee == core.any_type || callee == core.function_type || callee == core.builtin_type ||
        (callee != nullptr && callee->super == core.builtin_type)) {
        throw_error("cannot add methods to builtin function `" + std::string(callee->name->singleton_name->view()) +
                    "`");
    }
    return signature;
}

uint64_t hash_of_edge(Value edge) { return type_hash(static_cast<SimpleVector*>(edge)->at(0)); }

}  // namespace

World latest_world() { return counters().world.load(std::memory_order_acquire); }

World NewWorld::number() const {
    if (number_ == 0) number_ = latest_world() + 1;
    return number_;
}

NewWorld::~NewWorld() {
    if (number_ > latest_world()) counters().world.store(number_, std::memory_order_release);
}

MethodTable* make_method_table() {
    auto* table = make<MethodTable>();
    gc::store(table, table->methods, make_list());
    gc::store(table, table->watchers, make_list());
    core.method_tables->push(table);
    return table;
}

const SignatureIndex* index_of(const List* items) {
    constexpr int64_t kFewestIndexed = 256;
    constexpr size_t kSearchesBeforeIndexing = 64;  // which together cost about as much as making the index
    if (items->count < kFewestIndexed) return nullptr;
    auto& [searches, index] = indexed_lists()[items];
    if (++searches < kSearchesBeforeIndexing) return nullptr;
    for (Value item : items->values().subspan(index.size())) index.add(types_of(item));
    return &index;
}

MethodTable* home_table(Value signature) {
    const DataType* callee = callee_type(signature);
    if (callee == nullptr || is_kind(callee)) return core.abstract_methods;
    if (callee->name == core.type_name) {
        const auto* constructed = as<DataType>(unwrap_union_all(callee->parameter(0)));
        if (constructed == nullptr) return core.abstract_methods;
        return table_in(constructed->name, constructed->name->constructors);
    }
    return callee->name->is_abstract ? core.abstract_methods : table_in(callee->name, callee->name->methods);
}

void add_watcher(Value signature, Value watcher) {
    MethodTable* table = home_table(signature);
    drop_ended_watchers(table);
    append(table, table->watchers, table->watcher_filters, watcher, SignatureFilter::of_query(signature));
}

Method* define_method(const MethodDefinition& definition) {
    CodeInfo* source = definition.source;
    Value signature = signature_of(definition);
    SimpleVector* argument_names = make_svec(source->slot_names->values().first(source->argument_count));
    auto* method = make<Method>();
    method->name = source->name;
    method->module = definition.module;
    method->file = source->file;
    method->signature = signature;
    method->argument_names = argument_names;
    method->keyword_names = definition.keyword_names != nullptr ? definition.keyword_names : core.empty_vector;
    method->source = source;
    method->generator = definition.generator;
    method->max_world = kLastWorld;
    method->line = source->line;
    method->argument_count = static_cast<int32_t>(source->argument_count);
    method->is_vararg = source->has(kVarargs);

    const NewWorld world;
    MethodTable* table = home_table(signature);
    const SignatureFilter filter = SignatureFilter::of_method(signature);
    for_each_candidate(table->methods, table->method_filters, signature, filter, [&](Value item) {
        auto* old = static_cast<Method*>(item);
        if (old->max_world == kLastWorld && types_equal(old->signature, signature)) retire(old, world.number() - 1);
    });
    method->min_world = world.number();
    append(table, table->methods, table->method_filters, method, filter);
    notify_watchers(method, world.number() - 1);
    return method;
}

void delete_method(Method* method) {
    const NewWorld world;
    if (method->max_world != kLastWorld)
        throw_error("Method of " + std::string(method->name->view()) + " already disabled");
    retire(method, world.number() - 1);
    notify_watchers(method, world.number() - 1);
}

Value make_function(Module* module, Symbol* name) {
    Symbol* type_name = intern("#" + std::string(name->view()));
    auto* type = static_cast<DataType*>(declare_type({module, type_name, core.empty_vector, core.empty_vector}));
    gc::store(type->name, type->name->singleton_name, name);
    set_supertype(type, core.function_type);
    complete_type(type, core.empty_vector);
    return type->instance;
}

static void push_unless_last(List* list, Value item) {
    if (list->count == 0 || list->values().back() != item) list->push(item);
}

void add_dispatch_edge(Value signature, CodeInstance* dependent) {
    List* edges = lasting_list("dispatch_edges"_sym, make_hash_set);
    auto* edge = hash_set_find<SimpleVector>(edges, type_hash(signature),
                                             [signature](SimpleVector* item) { return egal(item->at(0), signature); });
    if (edge == nullptr) {
        edge = make_svec({signature, make_list()});
        hash_set_insert(edges, edge, hash_of_edge);
        add_watcher(signature, edge);
    }
    push_unless_last(static_cast<List*>(edge->at(1)), dependent);
}

void add_code_edge(CodeInstance* callee, CodeInstance* dependent) {
    if (callee->dependents == nullptr) gc::store(callee, callee->dependents, make_list());
    push_unless_last(callee->dependents, dependent);
}

void add_code_instance(CodeInstance* code) {
    gc::store(code, code->next, code->instance->code);
    gc::store(code->instance, code->instance->code, code);
}

void invalidate(CodeInstance* code, World last_valid_world) {
    gc::Vector<CodeInstance*> pending{code};
    while (!pending.empty()) {
        CodeInstance* next = pending.back();
        pending.pop_back();
        if (next->max_world <= last_valid_world) continue;
        next->max_world = last_valid_world;
        if (next->dependents == nullptr) continue;
        for (Value dependent : next->dependents->values()) pending.push_back(static_cast<CodeInstance*>(dependent));
        next->dependents = nullptr;
    }
}

}  // namespace juliet
