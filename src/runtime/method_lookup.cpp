// Which methods a call with given types may reach.
// Specificity is decided here, among the few methods that apply, so that defining a method compares it with none.
#include <algorithm>
#include <numeric>
#include <set>

#include "runtime/dispatch.h"
#include "runtime/method_table.h"
#include "runtime/types.h"

namespace juliet {
namespace {

bool outranks(const MethodMatch& a, const MethodMatch& b) {
    return a.method != b.method && is_more_specific(a.method->signature, b.method->signature);
}

// An intersection may be too large, as when it forgets that two arguments must have the same type.
bool is_call_outside(Value overlap, const Method* method) {
    const auto* call = as<DataType>(overlap);
    return call != nullptr && call->has(kDispatchTuple) && !is_subtype(overlap, method->signature);
}

// For each match, those that it has to be compared with: all if they are few, else those that it may intersect.
class Rivals {
public:
    explicit Rivals(std::span<const MethodMatch> matches) : matches_(matches) {
        if (matches.size() <= kMostComparedInPairs) return;
        for (const MethodMatch& match : matches) index_.add(signature_types(match.method->signature));
    }

    [[nodiscard]] std::vector<uint32_t> of(size_t i) const {
        if (index_.size() > 0) return index_.candidates(signature_types(matches_[i].method->signature));
        std::vector<uint32_t> all(matches_.size());
        std::iota(all.begin(), all.end(), 0);
        return all;
    }

private:
    static constexpr size_t kMostComparedInPairs = 200;

    std::span<const MethodMatch> matches_;
    SignatureIndex index_;
};

class Lookup {
public:
    Lookup(Value signature, World world, size_t limit) : signature_(signature), world_(world), limit_(limit) {}

    MethodMatches run() {
        gather_covering();
        const auto* exact = as<DataType>(signature_);
        if (exact == nullptr || !exact->has(kDispatchTuple)) gather_partial();
        if (!result_.too_many) drop_hidden();
        result_.too_many = result_.too_many || result_.matches.size() > limit_;
        if (result_.too_many) {
            result_.matches.clear();
        } else {
            sort_by_specificity();
            result_.ambiguous = has_ambiguity();
        }
        return std::move(result_);
    }

    Method* best_covering() {
        gather_covering();
        drop_hidden();
        return result_.matches.size() == 1 ? result_.matches[0].method : nullptr;
    }

    gc::Vector<Method*> all_intersecting() {
        gather_covering();
        gather_partial();
        if (result_.covered) drop_hidden();
        // As in the reference, of two unrelated methods the newer is listed first.
        std::ranges::sort(result_.matches, std::greater(),
                          [](const MethodMatch& match) { return match.method->min_world; });
        sort_by_specificity();
        gc::Vector<Method*> methods;
        for (const MethodMatch& match : result_.matches) methods.push_back(match.method);
        return methods;
    }

private:
    // Narrows the range of the answer by the life of a method that intersects the query.
    bool exists_now(const Method* method) {
        if (world_ < method->min_world) {
            result_.valid.narrow({0, method->min_world - 1});
        } else if (world_ > method->max_world) {
            result_.valid.narrow({method->max_world + 1, kLastWorld});
        } else {
            result_.valid.narrow({method->min_world, method->max_world});
            return true;
        }
        return false;
    }

    void gather_covering() {
        const SignatureFilter filter = SignatureFilter::of_query(signature_);
        for_each_related_table(signature_, [&](const MethodTable* table) {
            for_each_candidate(table->methods, table->method_filters, signature_, filter, [&](Value item) {
                auto* method = static_cast<Method*>(item);
                environment_.clear();
                if (!is_subtype(signature_, method->signature, environment_)) {
                    others_.push_back(method);
                } else if (exists_now(method)) {
                    result_.matches.push_back({method, signature_, make_svec(environment_), true});
                }
            });
        });
        result_.covered = !result_.matches.empty();
    }

    void gather_partial() {
        const size_t covering = result_.matches.size();
        // Hiding among partial matches is rare, so a lookup far over its limit stops early.
        const size_t most = limit_ == kNoMatchLimit ? kNoMatchLimit : covering + 2 * limit_ + 2;
        for (Method* method : others_) {
            if (are_disjoint(signature_, method->signature)) continue;
            environment_.clear();
            Value overlap = intersect(signature_, method->signature, environment_);
            if (overlap == core.bottom || is_call_outside(overlap, method) || !exists_now(method)) continue;
            const MethodMatch match{method, overlap, make_svec(environment_), false};
            const auto first = result_.matches.begin();
            if (std::any_of(first, first + static_cast<ptrdiff_t>(covering),
                            [&](const MethodMatch& other) { return outranks(other, match); })) {
                continue;
            }
            result_.matches.push_back(match);
            if (result_.matches.size() > most) {
                result_.too_many = true;
                return;
            }
        }
    }

    // Drops each match whose every call goes to a more specific one. Specificity can have cycles; those stay.
    void drop_hidden() {
        auto& matches = result_.matches;
        if (matches.size() < 2) return;
        gc::Vector<MethodMatch> kept;
        const Rivals rivals(matches);
        for (size_t i = 0; i < matches.size(); ++i) {
            const MethodMatch& match = matches[i];
            const std::vector<uint32_t> others = rivals.of(i);
            const bool hidden = std::any_of(others.rbegin(), others.rend(), [&](uint32_t j) {
                const MethodMatch& other = matches[j];
                return other.method != match.method &&
                       (other.covers || is_subtype(match.signature, other.method->signature)) && outranks(other, match);
            });
            if (!hidden) kept.push_back(match);
        }
        if (!kept.empty()) matches = std::move(kept);
    }

    // Specificity is only a partial order, so each step takes a match that none of the rest outranks.
    void sort_by_specificity() {
        auto& matches = result_.matches;
        const size_t count = matches.size();
        if (count < 2) return;
        std::vector<std::vector<uint32_t>> outranked(count);
        std::vector<int64_t> superiors(count);
        const Rivals rivals(matches);
        for (uint32_t i = 0; i < count; ++i) {
            for (const uint32_t j : rivals.of(i)) {
                if (!outranks(matches[i], matches[j])) continue;
                outranked[i].push_back(j);
                ++superiors[j];
            }
        }
        gc::Vector<MethodMatch> sorted;
        std::set<std::pair<int64_t, uint32_t>> waiting;
        for (uint32_t i = 0; i < count; ++i) waiting.emplace(superiors[i], i);
        while (!waiting.empty()) {
            const uint32_t best = waiting.extract(waiting.begin()).value().second;
            for (const uint32_t j : outranked[best]) {
                if (waiting.erase({superiors[j], j}) != 0) waiting.emplace(--superiors[j], j);
            }
            sorted.push_back(matches[best]);
        }
        matches = std::move(sorted);
    }

    [[nodiscard]] bool has_ambiguity() const {
        const auto& matches = result_.matches;
        const Rivals rivals(matches);
        for (size_t j = 1; j < matches.size(); ++j) {
            for (const size_t i : rivals.of(j)) {
                if (i >= j) break;
                if (matches[i].covers && matches[j].covers) return true;
                if (are_disjoint(matches[i].signature, matches[j].signature) || outranks(matches[i], matches[j]))
                    continue;
                Value overlap = intersect(matches[i].signature, matches[j].signature);
                const auto resolves = [&](const MethodMatch& third) {
                    return is_subtype(overlap, third.method->signature) && outranks(third, matches[i]) &&
                           outranks(third, matches[j]);
                };
                if (overlap != core.bottom && std::none_of(matches.begin(), matches.end(), resolves)) return true;
            }
        }
        return false;
    }

    Value signature_;
    World world_;
    size_t limit_;
    MethodMatches result_;
    gc::Vector<Method*> others_;  // candidates that do not cover the query
    gc::Vector<Value> environment_;
};

}  // namespace

MethodMatches find_methods(Value signature, World world, size_t limit) {
    const std::lock_guard guard(world_lock);
    return Lookup(signature, world, limit).run();
}

Method* covering_method(Value signature, World world) {
    const std::lock_guard guard(world_lock);
    return Lookup(signature, world, kNoMatchLimit).best_covering();
}

gc::Vector<Method*> intersecting_methods(Value signature, World world) {
    const std::lock_guard guard(world_lock);
    return Lookup(signature, world, kNoMatchLimit).all_intersecting();
}

MethodInstance* find_specialization(Value signature, World world, WorldRange* valid) {
    const MethodMatches found = find_methods(signature, world, kNoMatchLimit);
    if (valid != nullptr) valid->narrow(found.valid);
    if (found.matches.size() != 1 || !found.matches[0].covers) return nullptr;
    return specialize_for_dispatch(found.matches[0].method, signature, found.matches[0].static_parameters);
}

}  // namespace juliet
