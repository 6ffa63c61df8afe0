// The code that stays must still be invalidated when `eval` changes what it relied on. Back edges lead to it through
// instances that go, so each list of dependents is replaced by the kept instances that it led to.
#include "image/executable_pruning.h"

#include <unordered_map>
#include <unordered_set>

#include "image/snapshot.h"
#include "ir/ssa_shelving.h"
#include "runtime/code_info.h"
#include "runtime/method_table.h"
#include "runtime/types.h"

namespace juliet {
namespace {

void empty_set(List* set) {
    gc::store(set, set->items, make_hash_set()->items);
    set->count = 0;
}

Values members(const List* list) { return list != nullptr ? list->values() : Values(); }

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

    void run() {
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
        drop_unused_types();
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
        if (auto* source = as<CodeInfo>(object)) {
            source->bytecode = nullptr;
            for (String** blob : {&source->statements, &source->operands, &source->locations})
                gc::store(source, *blob, blobs_.try_emplace((*blob)->view(), *blob).first->second);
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

    // A type stays in its name's table only if something else refers to it.
    void drop_unused_types() {
        gc::Vector<Value> interned;
        for (Value object : reachable_objects()) {
            const auto* name = as<TypeName>(object);
            if (name == nullptr || name->instances == nullptr) continue;
            interned.insert(interned.end(), name->instances->items->begin(), name->instances->items->end());
            empty_set(name->instances);
        }
        objects_ = reachable_objects();
        const std::unordered_set<Value> is_used(objects_.begin(), objects_.end());
        for (Value type : interned) {
            if (is_used.contains(type)) hash_set_insert(static_cast<DataType*>(type)->name->instances, type, type_hash);
        }
    }

    gc::Vector<Value> objects_;
    gc::Vector<CodeInstance*> kept_;
    std::unordered_set<Value> is_kept_;
    std::unordered_set<Value> is_relay_;                   // not kept, but its dependents lead to code that is
    std::unordered_map<std::string_view, String*> blobs_;  // equal lowered code is stored once
    ssa::Shelver shelver_;
};

}  // namespace

void prune_heap(std::span<CodeInstance* const> compiled) { Pruner(compiled).run(); }

}  // namespace juliet
