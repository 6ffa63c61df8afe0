// The cache of an abstract interpreter. An entry is an svec of a code instance and then its key.
#include "inference/abstract_interpreter.h"

#include "support/hash.h"

namespace juliet {
namespace {

uint64_t hash_part(Value part) {
    if (auto* type = as<DataType>(part)) return type->hash;
    if (auto* instance = as<MethodInstance>(part)) return hash_part(instance->signature);
    return is_type(part) ? type_hash(part) : object_id(part);
}

uint64_t hash_key(Values key) {
    uint64_t hash = key.size();
    for (Value part : key) hash = hash_mix(hash, hash_part(part));
    return hash;
}

CodeInstance* code_of(Value entry) { return static_cast<CodeInstance*>(static_cast<SimpleVector*>(entry)->at(0)); }
Values key_of(Value entry) { return static_cast<SimpleVector*>(entry)->values().subspan(1); }

bool same_key(Values a, Values b) {
    if (a.size() != b.size()) return false;
    for (size_t i = 0; i < a.size(); ++i) {
        if (!egal(a[i], b[i])) return false;
    }
    return true;
}

template <class Predicate>
CodeInstance* find_entry(const List* cache, Values key, Predicate accepts) {
    Value entry = hash_set_find<Object>(
        cache, hash_key(key), [&](Value item) { return same_key(key_of(item), key) && accepts(code_of(item)); });
    return entry != nullptr ? code_of(entry) : nullptr;
}

}  // namespace

CodeInstance* AbstractInterpreter::cached(Values key, World world) const {
    return find_entry(cache_, key, [&](const CodeInstance* code) { return worlds_of(code).contains(world); });
}

CodeInstance* AbstractInterpreter::cached(MethodInstance* instance, World world, bool must_be_callable) const {
    const auto accepts = [&](const CodeInstance* code) {
        return code->owner == owner_ && worlds_of(code).contains(world) && code->return_detail != nullptr &&
               (!must_be_callable || is_callable(code));
    };
    if (owner_ != nullptr) {
        const Value key[] = {instance};
        return find_entry(cache_, key, accepts);
    }
    CodeInstance* code = __atomic_load_n(&instance->code, __ATOMIC_ACQUIRE);
    while (code != nullptr && !accepts(code)) code = code->next;
    return code;
}

void AbstractInterpreter::remember(Values key, CodeInstance* code) {
    SimpleVector* entry = allocate_svec(1 + key.size());
    entry->set(0, code);
    for (size_t i = 0; i < key.size(); ++i) entry->set(1 + i, key[i]);
    hash_set_insert(
        cache_, entry, [](Value item) { return hash_key(key_of(item)); },
        [](Value item) { return code_of(item)->max_world != kLastWorld; });
}

void AbstractInterpreter::remember(CodeInstance* code) {
    if (owner_ == nullptr) return add_code_instance(code);
    const Value key[] = {code->instance};
    remember(key, code);
}

gc::Vector<CodeInstance*> AbstractInterpreter::results() const {
    gc::Vector<CodeInstance*> found;
    for (Value entry : *cache_->items) {
        if (entry == nullptr || key_of(entry).size() != 1 || !is<MethodInstance>(key_of(entry)[0])) continue;
        found.push_back(code_of(entry));
    }
    return found;
}

void infer_argument_types(const MethodInstance* instance, const CodeInfo* code, ScannedList<Lattice>& types) {
    if (code->argument_count == 0) return;
    Value signature = instance->signature;
    auto* tuple = as<DataType>(unwrap_union_all(signature));
    const Values parameters = (tuple != nullptr ? tuple : core.any_tuple_type)->parameters->values();
    const auto* repeated = parameters.empty() ? nullptr : as<Vararg>(parameters.back());
    const size_t listed = parameters.size() - (repeated != nullptr ? 1 : 0);
    const auto type_at = [&](size_t i) {
        if (i >= listed && repeated == nullptr) return Lattice::bottom();
        return Lattice::of(close_type(i < listed ? parameters[i] : vararg_element(repeated), signature));
    };
    const size_t fixed = code->argument_count - (code->has(kVarargs) ? 1 : 0);
    for (size_t i = 0; i < fixed; ++i) types.push_back(type_at(i));
    if (!code->has(kVarargs)) return;
    ScannedList<Lattice> rest;
    for (size_t i = fixed; i < listed; ++i) rest.push_back(type_at(i));
    if (repeated != nullptr) rest.push_back(Lattice::rest(type_at(listed).type()));
    types.push_back(Lattice::tuple(rest));
}

}  // namespace juliet
