// The code that stays must still be invalidated when `eval` changes what it relied on. Back edges lead to it through
// instances that go, so each list of dependents is replaced by the kept instances that it led to.
#include "image/executable_pruning.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "interpreter/top_level.h"
#include "ir/ssa_shelving.h"
#include "runtime/code_info.h"
#include "runtime/dispatch.h"
#include "runtime/method_table.h"
#include "runtime/types.h"

namespace juliet {
namespace {

void empty_set(List* set) {
    gc::store(set, set->items, make_hash_set()->items);
    set->count = 0;
}

Values members(const List* list) { return list != nullptr ? list->values() : Values(); }

// Starting looks up names in the others.
bool is_seldom_searched(const Module* module) {
    const Values initialized = modules_with_initializers()->values();
    return module != core.core_module && module != core.base_module && module != core.main_module &&
           std::ranges::find(initialized, module) == initialized.end();
}

class Pruner {
public:
    explicit Pruner(std::span<CodeInstance* const> compiled) : objects_(reachable_objects()) {
        for (CodeInstance* code : compiled) keep(code);
        for (size_t next = 0; next < kept_.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
            auto* compacted = as<SimpleVector>(kept_[next]->inferred);
            if (compacted == nullptr) continue;
            for (Value object : *compacted) keep(as<CodeInstance>(object));
            shelver_.shelve(compacted);
        }
        find_relays();
    }

    Parcels run(Values calls) {
        List* edge_set = lasting_list("dispatch_edges"_sym, make_hash_set);
        const SimpleVector* edges = edge_set->items;
        empty_set(edge_set);
        for (Value object : objects_) forget_results(object);
        for (Value item : *edges) {
            const auto* edge = static_cast<SimpleVector*>(item);
            if (edge == nullptr) continue;
            for (Value code : members(shortcut(static_cast<List*>(edge->at(1)))))
                add_dispatch_edge(edge->at(0), static_cast<CodeInstance*>(code));
        }
        for (CodeInstance* code : kept_) reinstate(code);
        empty_set(core.dispatch_cache);
        empty_set(lasting_list("inference_cache"_sym, make_hash_set));
        empty_set(lasting_list("code_constants"_sym, make_hash_set));
        for (Value call : calls) remember_dispatch(static_cast<DataType*>(call));
        return {make_parcels(), take_types()};
    }

private:
    void keep(CodeInstance* code) {
        if (code != nullptr && is_kept_.insert(code).second) kept_.push_back(code);
    }

    void find_relays() {
        std::unordered_map<Value, std::vector<Value>> relied_on;
        for (Value object : objects_) {
            if (const auto* code = as<CodeInstance>(object)) {
                for (Value dependent : members(code->dependents)) relied_on[dependent].push_back(object);
            }
        }
        for (std::vector<Value> pending(kept_.begin(), kept_.end()); !pending.empty();) {
            Value code = pending.back();
            pending.pop_back();
            for (Value callee : relied_on[code]) {
                if (!is_kept_.contains(callee) && is_relay_.insert(callee).second) pending.push_back(callee);
            }
        }
    }

    // Null if nothing is left.
    List* shortcut(const List* dependents) {
        List* result = nullptr;
        std::unordered_set<Value> seen;
        for (std::vector<const List*> pending{dependents}; !pending.empty();) {
            const List* list = pending.back();
            pending.pop_back();
            for (Value dependent : members(list)) {
                const bool stays = is<Binding>(dependent) || is_kept_.contains(dependent);
                if ((!stays && !is_relay_.contains(dependent)) || !seen.insert(dependent).second) continue;
                if (stays && result == nullptr) result = make_list();
                if (stays) result->push(dependent);
                if (!stays) pending.push_back(static_cast<CodeInstance*>(dependent)->dependents);
            }
        }
        return result;
    }

    void forget_results(Value object) {
        if (auto* binding = as<Binding>(object)) gc::store(binding, binding->dependents, shortcut(binding->dependents));
        if (auto* method = as<Method>(object)) method->specializations = nullptr;
        if (auto* instance = as<MethodInstance>(object)) instance->code = nullptr;
        if (auto* source = as<CodeInfo>(object)) source->bytecode = nullptr;
        if (auto* type = as<DataType>(object); type != nullptr && type->layout != nullptr) {
            const std::string_view bytes(bytes_at(type->layout), sizeof(Layout) + type->layout->trailing_bytes);
            gc::store(type, type->layout, layouts_.try_emplace(bytes, type->layout).first->second);
        }
        if (auto* table = as<MethodTable>(object)) {
            gc::store(table, table->watchers, make_list());
            table->watcher_filters = nullptr;
        }
    }

    void reinstate(CodeInstance* code) {
        gc::store(code, code->dependents, shortcut(code->dependents));
        MethodInstance* instance = code->instance;
        if (Method* method = instance->method; method != nullptr && instance->code == nullptr) {
            if (method->specializations == nullptr) gc::store(method, method->specializations, make_hash_set());
            hash_set_insert(method->specializations, instance,
                            [](Value item) { return type_hash(static_cast<MethodInstance*>(item)->signature); });
        }
        add_code_instance(code);
    }

    gc::Vector<Value> take_types() {
        gc::Vector<Value> types;
        for (Value object : objects_) {
            const auto* name = as<TypeName>(object);
            if (name == nullptr || name->instances == nullptr) continue;
            std::ranges::copy_if(*name->instances->items, std::back_inserter(types), std::identity());
            empty_set(name->instances);
        }
        return types;
    }

    // Tables come in the order of their making, so that one block serves related functions.
    gc::Vector<Parcel> make_parcels() {
        gc::Vector<Parcel> parcels;
        std::unordered_map<Value, Value> tickets;
        const auto wrap = [&](Value owner, auto*& field) {
            if (field == nullptr || field == Value(core.abstract_methods)) return;
            Value& ticket = tickets[field];
            if (ticket == nullptr) parcels.push_back({ticket = gc::allocate(sizeof(int64_t), core.int64_type), field});
            gc::store(owner, reinterpret_cast<Value&>(field), ticket);
        };
        SimpleVector* tables = core.method_tables->items;
        for (Value& table : *tables) wrap(tables, table);
        for (Value object : objects_) {
            if (auto* name = as<TypeName>(object)) wrap(name, name->methods), wrap(name, name->constructors);
            if (auto* binding = as<Binding>(object)) wrap(binding, binding->dependents);
            if (auto* module = as<Module>(object); module != nullptr && is_seldom_searched(module))
                wrap(module, module->bindings);
        }
        return parcels;
    }

    gc::Vector<Value> objects_;
    gc::Vector<CodeInstance*> kept_;
    std::unordered_set<Value> is_kept_;
    std::unordered_set<Value> is_relay_;                     // not kept, but its dependents lead to code that is
    std::unordered_map<std::string_view, Layout*> layouts_;  // equal ones are stored once
    ssa::Shelver shelver_;
};

}  // namespace

Parcels prune_heap(std::span<CodeInstance* const> compiled, Values calls) { return Pruner(compiled).run(calls); }

}  // namespace juliet
