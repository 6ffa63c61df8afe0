#include "inference/overlay.h"

#include <algorithm>

#include "runtime/native.h"
#include "runtime/types.h"

namespace juliet {
namespace {

bool outranks(const MethodMatch& a, const MethodMatch& b) {
    return is_more_specific(a.method->signature, b.method->signature);
}

// Most specific first.
gc::Vector<MethodMatch> sorted_matches(Values overlay, Value signature) {
    gc::Vector<MethodMatch> matches;
    for (Value item : overlay) {
        auto* method = expect<Method>(item, "overlay");
        gc::Vector<Value> environment;
        const bool covers = is_subtype(signature, method->signature, environment);
        if (!covers) environment.clear();
        Value overlap = covers ? signature : intersect(signature, method->signature, environment);
        if (overlap == core.bottom) continue;
        const MethodMatch match{method, overlap, make_svec(environment), covers};
        const auto is_outranked = [&](const MethodMatch& other) { return outranks(match, other); };
        matches.insert(std::find_if(matches.begin(), matches.end(), is_outranked), match);
    }
    return matches;
}

bool hides(const MethodMatch& earlier, const MethodMatch& later) {
    return is_subtype(later.signature, earlier.method->signature);
}

// `signature` with each argument type `Marker{tag, T}` replaced by `T`. Every `UnionAll` stays, used or not.
Value without_marker(Value signature, const TypeName* marker) {
    if (const auto* level = as<UnionAll>(signature)) {
        auto* copy = make<UnionAll>();
        copy->var = level->var;
        gc::store(copy, copy->body, without_marker(level->body, marker));
        return copy;
    }
    gc::Vector<Value> types;
    for (Value type : *expect<DataType>(signature, "overlay")->parameters) {
        const DataType* marked = as_instance_of(type, marker);
        types.push_back(marked != nullptr ? marked->parameter(1) : type);
    }
    return make_tuple_type(types);
}

}  // namespace

MethodMatches find_overlaid_methods(Values overlay, Value signature, World world, size_t limit) {
    MethodMatches result;
    for (const MethodMatch& match : sorted_matches(overlay, signature)) {
        bool is_hidden = false;
        for (const MethodMatch& earlier : result.matches) {
            const bool is_ranked = outranks(earlier, match);
            is_hidden = is_hidden || (is_ranked && hides(earlier, match));
            result.ambiguous = result.ambiguous || (!is_ranked && !are_disjoint(earlier.signature, match.signature));
        }
        if (!is_hidden) result.matches.push_back(match);
        result.covered = result.covered || match.covers;
    }
    if (!result.covered) {
        const MethodMatches ordinary = find_methods(signature, world, limit);
        const size_t overlaid = result.matches.size();
        for (const MethodMatch& match : ordinary.matches) {
            const auto own = std::span(result.matches).first(overlaid);
            if (std::none_of(own.begin(), own.end(), [&](const MethodMatch& one) { return hides(one, match); })) {
                result.matches.push_back(match);
            }
        }
        result.valid = ordinary.valid;
        result.covered = ordinary.covered;
        result.ambiguous = result.ambiguous || ordinary.ambiguous;
        result.too_many = ordinary.too_many;
    }
    result.too_many = result.too_many || result.matches.size() > limit;
    if (result.too_many) result.matches.clear();
    return result;
}

// `@overlay` defines its method for a marker type in place of the callee's. This makes the method that was meant.
JULIET_NATIVE(Value, juliet_overlay_method, (Value marked, Value marker, Value name)) {
    const auto* original = expect<Method>(marked, "overlay");
    Value signature = without_marker(original->signature, expect<TypeName>(marker, "overlay"));
    auto* method = make<Method>();
    *method = *original;
    method->name = expect<Symbol>(name, "overlay");
    method->signature = signature;
    method->specializations = nullptr;
    return method;
}

}  // namespace juliet
