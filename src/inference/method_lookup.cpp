// Method lookups, cached by argument types. Each has one dispatch edge, which all its users share.
#include <algorithm>

#include "inference/session.h"
#include "inference/speculation.h"

namespace juliet {
namespace {

bool is_exact_argument_type(Value type) {
    auto* data = as<DataType>(type);
    if (data == nullptr || is_kind(data)) return false;
    return data->has(kConcrete) || Lattice::only_instance(data) != nullptr;
}

bool is_exact_match(const MethodMatch& match) {
    return is<DataType>(match.signature) && static_cast<DataType*>(match.signature)->has(kDispatchTuple);
}

// Whether arguments could pass the tests for this match, and yet not fit its method: intersections may be too large.
bool is_loose_match(const MethodMatch& match) {
    return !match.covers && is<DataType>(match.signature) && !is_subtype(match.signature, match.method->signature);
}

}  // namespace

MethodInstance* Session::dispatched_instance(MethodInstance* instance) {
    Method* method = instance->method;
    auto* signature = as<DataType>(instance->signature);
    if (signature == nullptr) return nullptr;
    const uint64_t unspecialized = method->source != nullptr ? method->source->unspecialized : 0;
    for (size_t i = 0; !signature->has(kDispatchTuple) && i < signature->parameters->size(); ++i) {
        const size_t formal = std::min<size_t>(i, method->argument_count - 1);
        const bool is_unspecialized = formal < 64 && (unspecialized >> formal & 1) != 0;
        if (!is_unspecialized && !is_exact_argument_type(signature->parameter(i))) return nullptr;
    }
    for (Value parameter : *instance->static_parameters) {
        if (is<TypeVar>(parameter) && !signature->has(kDispatchTuple)) return nullptr;
    }
    return specialize_for_dispatch(method, signature, instance->static_parameters);
}

Lookup Session::lookup(Caller& caller, Lattices arguments) {
    ScannedList<Value> key;
    for (const Lattice argument : arguments) key.push_back(argument.type());
    CodeInstance* entry = interpreter_.cached(key, world_);
    if (entry == nullptr) {
        Value signature = make_tuple_type(key);
        const World latest = latest_world();
        const auto* callee = as<DataType>(key[0]);
        const bool is_users =
            callee != nullptr && callee->instance != nullptr && !is_library_module(callee->name->module);
        MethodMatches found = interpreter_.matching_methods(
            signature, world_, is_users ? parameters_.max_exact_methods : parameters_.max_methods);
        found.too_many = found.too_many || (found.matches.size() > parameters_.max_methods &&
                                            !std::all_of(found.matches.begin(), found.matches.end(), is_exact_match));
        const size_t count = found.too_many ? 0 : found.matches.size();
        SimpleVector* matches = allocate_svec(Lookup::kStride * count);
        Caller query;
        for (size_t i = 0; i < count; ++i) {
            const MethodMatch& match = found.matches[i];
            MethodInstance* instance = specialize(match.method, match.signature, match.static_parameters);
            matches->set(Lookup::kStride * i, instance);
            matches->set(Lookup::kStride * i + 1, dispatched_instance(instance));
            if (count == 1 && match.covers) matches->set(Lookup::kStride * i + 2, forwarded_call(query, instance));
        }
        entry = make_result(nullptr);
        gc::store(entry, entry->inferred, matches);
        const bool needs_dispatch = found.ambiguous || std::ranges::any_of(found.matches, is_loose_match);
        entry->flags = (found.too_many ? Lookup::kTooMany : 0U) | (needs_dispatch ? Lookup::kAmbiguous : 0U) |
                       (found.covered ? Lookup::kCovered : 0U);
        const std::lock_guard lock(world_lock);
        // Knowing nothing stays true, so it needs no edge: new methods then invalidate nothing.
        if (!found.too_many) {
            found.valid.narrow(query.valid);
            entry->min_world = found.valid.min;
            entry->max_world = latest_world() == latest ? found.valid.max : std::min(found.valid.max, latest);
            if (entry->max_world == kLastWorld) add_dispatch_edge(signature, entry);
            add_edges(query, entry);
        }
        interpreter_.remember(key, entry);
    }
    if (!Lookup(entry).has(Lookup::kTooMany)) depend_on(caller, entry);
    return Lookup(entry);
}

}  // namespace juliet
