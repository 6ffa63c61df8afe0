// Intersection of types, by unification.
//
// The variables of both sides are unknowns. Invariant parameters must be equal, which solves unknowns or narrows their
// bounds; covariant positions meet. The invariant is soundness: a constraint is recorded only if every value in the
// intersection satisfies it, and whatever cannot be expressed is dropped, which leaves a larger result.
#include <algorithm>

#include "runtime/types/internal.h"

namespace juliet {

using namespace types;

namespace {

struct Unknown {
    TypeVar* var;
    Value lower;
    Value upper;
    Value value = nullptr;
    bool is_diagonal = false;
    bool is_nested = false;  // its `UnionAll` was inside a tuple
};

bool is_closed(Value type) { return !has_free_type_vars(type); }

// Whether `type` may hold types as values, which share a concrete type without sharing a `Type{T}`.
bool mentions_type_type(Value type) {
    type = unwrap_union_all(type);
    if (auto* both = as<UnionType>(type)) return mentions_type_type(both->a) || mentions_type_type(both->b);
    if (auto* var = as<TypeVar>(type)) return mentions_type_type(var->upper);
    return type_parameter_of(type) != nullptr;
}

// Whether `part` mentions a variable that the outer `UnionAll`s of `whole` bind.
bool uses_variable_of(Value part, Value whole) {
    for (auto* all = as<UnionAll>(whole); all != nullptr; all = as<UnionAll>(all->body)) {
        if (occurs_in(all->var, part)) return true;
    }
    return false;
}

Value tuple_or_bottom(Values elements) {
    Value tuple = instantiate_tuple(elements, OnInvalid::ReturnNull);
    return tuple != nullptr ? tuple : core.bottom;
}

// Binds `var` around the one element of a tuple that mentions it, or else around the whole.
Value bind_narrowly(TypeVar* var, Value type) {
    const DataType* tuple = as_tuple_type(type);
    if (tuple == nullptr) return make_union_all(var, type);
    ValueList elements;
    for (Value element : *tuple->parameters) elements.push(element);
    const auto mentions = [&](Value element) { return occurs_in(var, element); };
    Value* user = std::ranges::find_if(elements, mentions);
    if (user == elements.end()) return type;
    if (is<Vararg>(*user) || std::any_of(user + 1, elements.end(), mentions)) return make_union_all(var, type);
    *user = bind_narrowly(var, *user);
    return tuple_or_bottom(elements.values());
}

class Intersection {
public:
    // Fills `environment`, if given, with what is known of the variables around `b`.
    Value run(Value a, Value b, gc::Vector<Value>* environment) {
        for (; is<UnionAll>(b); b = open(static_cast<UnionAll*>(b), false)) {
        }
        const size_t wanted = unknowns_.size();
        for (; is<UnionAll>(a); a = open(static_cast<UnionAll*>(a), false)) {
        }
        Value result = meet(a, b);
        if (result == core.bottom || !bounds_hold()) return core.bottom;
        for (size_t i = 0; environment != nullptr && i < std::min(wanted, environment->size()); ++i) {
            Value value = resolve(unknowns_[i].var);
            if (is_closed(value) && !unknowns_[i].is_diagonal) (*environment)[i] = value;
        }
        return close(result, 0);
    }

private:
    using State = gc::Vector<Unknown>;

    // ---- Unknowns

    Unknown* find(const Object* var) {
        const auto found = std::ranges::find(unknowns_, var, &Unknown::var);
        return found != unknowns_.end() ? &*found : nullptr;
    }

    Value open(UnionAll* all, bool is_nested) {
        TypeVar* var = all->var;
        Value body = all->body;
        if (find(var) != nullptr) {
            Value old = var;
            Value fresh = var = make_type_var(var->name, var->lower, var->upper);
            body = substitute_or_bottom(body, {&old, 1}, {&fresh, 1});
        }
        const Occurrences uses = occurrences(var, body);
        const bool is_diagonal = uses.is_diagonal() && !uses.in_bounds && var->lower == core.bottom;
        unknowns_.push_back({var, var->lower, var->upper, nullptr, is_diagonal, is_nested});
        return body;
    }

    Value follow(Value type) {
        while (is<TypeVar>(type)) {
            const Unknown* unknown = find(type);
            if (unknown == nullptr || unknown->value == nullptr) break;
            type = unknown->value;
        }
        return type;
    }

    // Substitutes every solved unknown. No value leads back to its own variable.
    Value resolve(Value type) {
        type = follow(type);
        if (is<TypeVar>(type) || is_closed(type)) return type;
        check_stack();
        ValueList vars;
        ValueList values;
        for (const Unknown& unknown : unknowns_) {
            if (unknown.value == nullptr || !occurs_in(unknown.var, type)) continue;
            vars.push(unknown.var);
            values.push(resolve(unknown.value));
        }
        return vars.size() == 0 ? type : substitute_or_bottom(type, vars.values(), values.values());
    }

    // Whether `type` leads to `var`, through values or bounds.
    bool depends_on(Value type, const TypeVar* var) {
        if (is_closed(type)) return false;
        if (occurs_in(var, type)) return true;
        check_stack();
        return std::ranges::any_of(unknowns_, [&](const Unknown& other) {
            if (!occurs_in(other.var, type)) return false;
            if (other.value != nullptr) return depends_on(other.value, var);
            return depends_on(other.lower, var) || depends_on(other.upper, var);
        });
    }

    // Binds the unknowns from `first` on, each inside those that its bounds mention.
    Value close(Value type, size_t first) {
        type = resolve(type);
        if (!is_type_or_var(type)) return type;
        State open;
        for (size_t i = first; i < unknowns_.size(); ++i) {
            Unknown unknown = unknowns_[i];
            if (unknown.value != nullptr) continue;
            unknown.lower = resolve(unknown.lower);
            unknown.upper = resolve(unknown.upper);
            if (!is_type_or_var(unknown.lower)) unknown.lower = core.bottom;
            if (!is_type_or_var(unknown.upper)) unknown.upper = core.any_type;
            open.push_back(unknown);
        }
        while (!open.empty() && !is_closed(type)) {
            const auto is_innermost = [&](const Unknown& candidate) {
                return std::ranges::none_of(open, [&](const Unknown& other) {
                    return occurs_in(candidate.var, other.lower) || occurs_in(candidate.var, other.upper);
                });
            };
            auto next = std::find_if(open.rbegin(), open.rend(), is_innermost);
            if (next == open.rend()) {  // the bounds form a cycle
                for (Unknown& unknown : open) unknown = {unknown.var, core.bottom, core.any_type};
                continue;
            }
            type = bind(*next, type);
            open.erase(std::next(next).base());
        }
        return type;
    }

    static Value bind(const Unknown& unknown, Value type) {
        if (!occurs_in(unknown.var, type)) return type;
        Value old = unknown.var;
        const Occurrences uses = occurrences(unknown.var, type);
        // Having lost its invariant uses, it must not become diagonal.
        const bool is_only_a_bound = !uses.invariant && (!uses.is_diagonal() ? !uses.in_bounds : !unknown.is_diagonal);
        if (is_only_a_bound || types_egal(unknown.lower, unknown.upper) || unknown.upper == core.bottom ||
            (uses.is_diagonal() && is_concrete(unknown.upper) && !is_kind(unknown.upper))) {
            return substitute_or_bottom(type, {&old, 1}, {&unknown.upper, 1});
        }
        TypeVar* var = unknown.var;
        if (unknown.lower != var->lower || unknown.upper != var->upper) {
            Value narrowed = var = make_type_var(var->name, unknown.lower, unknown.upper);
            type = substitute_or_bottom(type, {&old, 1}, {&narrowed, 1});
        }
        return unknown.is_nested ? bind_narrowly(var, type) : make_union_all(var, type);
    }

    // Checks the bounds that had unknowns in them when they were met.
    bool bounds_hold() {
        return std::ranges::all_of(unknowns_, [&](const Unknown& unknown) {
            Value lower = resolve(unknown.lower);
            Value upper = resolve(unknown.upper);
            const auto holds = [](Value a, Value b) { return !is_closed(a) || !is_closed(b) || is_subtype(a, b); };
            if (unknown.value == nullptr) return holds(lower, upper);
            Value value = resolve(unknown.value);
            return holds(lower, value) && holds(value, upper);
        });
    }

    // The meet of `a` and `b` where there may be no value at all, or many: nothing is learnt about the unknowns.
    Value meet_in_isolation(Value a, Value b) {
        if (is_closed(a) && is_closed(b)) return meet(a, b);
        const State saved = unknowns_;
        Value result = close(meet(a, b), saved.size());
        unknowns_ = saved;
        return result;
    }

    // ---- Invariant positions

    // Whether `a <: b` is possible.
    bool require_subtype(Value a, Value b) {
        a = resolve(a);
        b = resolve(b);
        if (a == core.bottom || b == core.any_type || a == b) return true;
        if (is_closed(a) && is_closed(b)) return is_subtype(a, b);
        check_stack();
        if (Unknown* above = find(b); above != nullptr && is_closed(a)) {
            if (!is_type(a)) return true;
            above->lower = make_union(above->lower, a);
            return require_subtype(a, above->upper);
        }
        if (Unknown* below = find(a)) {
            if (!is_type_or_var(b) || depends_on(b, below->var)) return true;
            Value upper = below->upper == core.any_type ? b : meet_bounds(below->upper, b);
            find(a)->upper = upper;
            return !is_closed(find(a)->lower) || require_subtype(find(a)->lower, upper);
        }
        if (auto* both = as<UnionType>(a)) return require_subtype(both->a, b) && require_subtype(both->b, b);
        if (is<TypeVar>(a) || is<TypeVar>(b)) return true;
        if (is_closed(a) && !is_subtype(a, close(b, 0))) return false;
        // A named type has values, and they are all in `b`.
        auto* named = as<DataType>(unwrap_union_all(a));
        if (named == nullptr || named->name == core.tuple_name) return true;
        const auto* above = as<DataType>(unwrap_union_all(b));
        const bool holds_types = named->name == core.type_name || is_kind(named);
        if (above != nullptr && !holds_types && ancestor_named(named, above->name) == nullptr) return false;
        return meet(a, b) != core.bottom;
    }

    // An upper bound that is as tight as both. Unknowns in bounds stand for whole types, so they do not meet.
    Value meet_bounds(Value a, Value b) {
        a = resolve(a);
        b = resolve(b);
        if (a == core.any_type || b == core.any_type) return a == core.any_type ? b : a;
        if (is<TypeVar>(a) || is<TypeVar>(b)) return is<TypeVar>(a) ? a : b;
        Value both = meet_in_isolation(a, b);
        return is_type(both) ? both : a;
    }

    bool solve(TypeVar* var, Value value) {
        const Unknown unknown = *find(var);
        if (depends_on(value, var)) {
            // No type is a parameter of itself.
            return !is<DataType>(value) || !occurrences(var, resolve(value)).invariant;
        }
        find(var)->value = value;
        if (!is_type_or_var(value)) return unknown.lower == core.bottom && !is<DataType>(resolve_bound(unknown.upper));
        return require_subtype(value, unknown.upper) && require_subtype(unknown.lower, value);
    }

    Value resolve_bound(Value upper) {  // `Any` admits values too, so it counts as no type
        upper = resolve(upper);
        return upper == core.any_type ? core.bottom : upper;
    }

    // A type that equals both if they are equal, or null if they cannot be.
    Value unify(Value a, Value b) {
        a = resolve(a);
        b = resolve(b);
        if (a == b) return a;
        if (is_closed(a) && is_closed(b)) return types_equal(a, b) ? a : nullptr;
        check_stack();
        const Unknown* x = find(a);
        const Unknown* y = find(b);
        if (x != nullptr && (y == nullptr || y < x)) return solve(x->var, b) ? b : nullptr;
        if (y != nullptr) return solve(y->var, a) ? a : nullptr;
        if (is<TypeVar>(a) || is<TypeVar>(b)) return a;
        if (!is_type(a) || !is_type(b)) return nullptr;

        auto* p = as<DataType>(a);
        auto* q = as<DataType>(b);
        if (p != nullptr && q != nullptr && p != core.bottom_type && q != core.bottom_type) {
            if (p->name != q->name) return nullptr;
            return p->name == core.tuple_name ? unify_tuples(p, q) : unify_parameters(p, q);
        }
        if (is_closed(b)) std::swap(a, b);
        if (is_closed(a)) return is_subtype(type_type_of(a), close(type_type_of(b), 0)) ? a : nullptr;
        if (!ranges_agree(a, b) || !ranges_agree(b, a)) return nullptr;
        return require_subtype(a, b) && require_subtype(b, a) ? a : nullptr;
    }

    // Where a parameter of `a` ranges over many types, as the last of `Array{T}` does, that of an equal `b` must too.
    bool ranges_agree(Value a, Value b) {
        const auto* p = as<DataType>(unwrap_union_all(a));
        const auto* q = as<DataType>(unwrap_union_all(b));
        if (p == nullptr || q == nullptr || p->name != q->name || p->name == core.tuple_name) return true;
        for (size_t i = 0; i < p->parameters->size(); ++i) {
            const auto* var = as<TypeVar>(p->parameter(i));
            if (var == nullptr || !uses_variable_of(p->parameter(i), a)) continue;
            if (var->lower != core.bottom || var->upper == core.bottom || is<TypeVar>(var->upper)) continue;
            if (!uses_variable_of(q->parameter(i), b)) return false;
            const auto* other = as<TypeVar>(q->parameter(i));
            if (other == nullptr || uses_variable_of(var->upper, a) || uses_variable_of(other->upper, b)) continue;
            if (unify(var->upper, other->upper) == nullptr) return false;
        }
        return true;
    }

    Value unify_parameters(DataType* a, DataType* b) {
        ValueList parameters;
        for (size_t i = 0; i < a->parameters->size(); ++i) {
            Value parameter = unify(a->parameter(i), b->parameter(i));
            if (parameter == nullptr) return nullptr;
            parameters.push(parameter);
        }
        if (std::ranges::equal(parameters, *a->parameters)) return a;
        if (std::ranges::equal(parameters, *b->parameters)) return b;
        return instantiate(a->name, parameters.values(), OnInvalid::ReturnNull);
    }

    Value unify_tuples(DataType* a, DataType* b) {
        if (TupleShape(a).tail != nullptr && TupleShape(b).tail == nullptr) std::swap(a, b);
        const TupleShape x(a);
        const TupleShape y(b);
        if (x.tail != nullptr) {
            const size_t shared = std::min(x.fixed.size(), y.fixed.size());
            for (size_t i = 0; i < shared; ++i) {
                if (unify(x.fixed[i], y.fixed[i]) == nullptr) return nullptr;
            }
            const bool counts_agree = x.fixed.size() == y.fixed.size() && x.count() != nullptr && y.count() != nullptr;
            return counts_agree && unify(x.count(), y.count()) == nullptr ? nullptr : a;
        }
        if ((y.tail != nullptr && y.count() == nullptr) || !require_length(y, x.fixed.size())) return nullptr;
        for (size_t i = 0; i < x.fixed.size(); ++i) {
            if (unify(x.fixed[i], y.element(i)) == nullptr) return nullptr;
        }
        return a;
    }

    bool require_length(const TupleShape& shape, size_t length) {
        if (shape.tail == nullptr || length < shape.fixed.size()) return length == shape.fixed.size();
        return shape.count() == nullptr ||
               unify(shape.count(), box_int(static_cast<int64_t>(length - shape.fixed.size()))) != nullptr;
    }

    // ---- Covariant positions

    Value meet(Value a, Value b) {
        a = follow(a);
        b = follow(b);
        if (a == core.any_type || b == core.bottom || a == b) return b;
        if (b == core.any_type || a == core.bottom) return a;
        if (!is_type_or_var(a) || !is_type_or_var(b)) {
            if (is<TypeVar>(a) || is<TypeVar>(b)) return is<TypeVar>(a) ? b : a;
            return egal(a, b) ? a : core.bottom;
        }
        check_stack();
        if (has_descended_ && is_closed(a) && is_closed(b)) return intersect(a, b);
        has_descended_ = true;
        if (is<TypeVar>(a)) return meet_variable(static_cast<TypeVar*>(a), b);
        if (is<TypeVar>(b)) return meet_variable(static_cast<TypeVar*>(b), a);
        if (is<UnionType>(a)) return meet_union(a, b);
        if (is<UnionType>(b)) return meet_union(b, a);
        if (auto* all = as<UnionAll>(a)) return meet(open(all, true), b);
        if (auto* all = as<UnionAll>(b)) return meet(a, open(all, true));
        auto* x = static_cast<DataType*>(a);
        auto* y = static_cast<DataType*>(b);
        return x->name == core.tuple_name && y->name == core.tuple_name ? meet_tuples(x, y) : meet_named(x, y);
    }

    Value meet_variable(TypeVar* var, Value other) {
        if (find(var) == nullptr) return meet(var->upper, other);
        const Unknown* partner = find(other);
        if (partner != nullptr && partner->is_diagonal && !find(var)->is_diagonal)
            return meet_variable(partner->var, var);
        if (find(var)->is_diagonal && !mentions_type_type(resolve(other)) && !depends_on(other, var)) {
            return narrow_diagonal(var, other);
        }
        Value upper = resolve(find(var)->upper);
        if (is_closed(upper) && is_closed(other) && is_subtype(upper, other)) return var;
        if (upper == core.any_type && partner != nullptr && partner->upper == core.any_type) return var;
        Value result = resolve(meet(upper, other));
        if (find(var)->is_diagonal && upper == core.any_type &&
            type_parameter_of(unwrap_union_all(result)) != nullptr) {
            find(var)->upper = core.type_name->wrapper;  // it is some kind
        }
        // The variable contains a value of this concrete type, and so all of them.
        if (is_concrete(result) && !is_kind(result) && as_tuple_type(result) == nullptr && !find(var)->is_diagonal) {
            if (!require_subtype(result, var)) return core.bottom;
        }
        return result;
    }

    // The variable is the concrete type of the value here.
    Value narrow_diagonal(TypeVar* var, Value other) {
        const Unknown* partner = find(other);
        const bool merges = partner != nullptr && partner->is_diagonal;
        Value narrowed = meet(find(var)->upper, merges ? partner->upper : other);
        if (narrowed == core.bottom || !is_type_or_var(narrowed) || depends_on(narrowed, var)) return narrowed;
        if (mentions_type_type(resolve(narrowed))) return narrowed;
        find(var)->upper = narrowed;
        if (merges && !depends_on(narrowed, static_cast<TypeVar*>(other))) find(other)->value = var;
        return var;
    }

    // If only one member meets `other`, what it implies is kept.
    Value meet_union(Value type, Value other) {
        ValueList members;
        append_union_members(type, members);
        const State saved = unknowns_;
        State after_only;
        Value only = nullptr;
        ValueList results;
        for (Value member : members) {
            Value result = meet(member, other);
            if (result != core.bottom && is_type_or_var(result) && bounds_hold()) {
                only = result;
                after_only = unknowns_;
                results.push(close(widen_narrowed(result, saved), saved.size()));
            }
            unknowns_ = saved;
        }
        if (results.size() != 1) return make_union(results.values());
        unknowns_ = after_only;
        return only;
    }

    // A diagonal variable that is about to forget a narrower bound is replaced by that bound.
    Value widen_narrowed(Value type, const State& saved) {
        const Unknown* unknown = find(follow(type));
        if (unknown == nullptr || !unknown->is_diagonal) return type;
        const auto index = static_cast<size_t>(unknown - unknowns_.data());
        return index < saved.size() && saved[index].upper != unknown->upper ? unknown->upper : type;
    }

    Value meet_named(DataType* a, DataType* b) {
        if (b->name == core.type_name && is_kind(a)) std::swap(a, b);
        if (a->name == core.type_name && is_kind(b)) {
            if (b == core.bottom_type) return unify(a->parameter(0), core.bottom) != nullptr ? b : core.bottom;
            Value type = resolve(a->parameter(0));
            return is<TypeVar>(type) || type_of(type) == b || (!is_closed(type) && !is<DataType>(type)) ? a
                                                                                                        : core.bottom;
        }
        if (a->name == b->name) {
            Value both = unify_parameters(a, b);
            return both != nullptr ? both : core.bottom;
        }
        if (ancestor_named(a, b->name) == nullptr) std::swap(a, b);
        DataType* ancestor = ancestor_named(a, b->name);
        return ancestor != nullptr && unify_parameters(ancestor, b) != nullptr ? a : core.bottom;
    }

    // Elements that solve unknowns go first, then unions, then bare variables, which gain most from what is known.
    bool meet_elements(const TupleShape& a, const TupleShape& b, size_t count, ValueList& elements) {
        const auto stage = [](Value type) { return is<TypeVar>(type) ? 2 : static_cast<int>(is<UnionType>(type)); };
        for (size_t i = 0; i < count; ++i) elements.push(nullptr);
        for (int now = 0; now <= 2; ++now) {
            for (size_t i = 0; i < count; ++i) {
                if (std::max(stage(a.element(i)), stage(b.element(i))) != now) continue;
                elements[i] = meet(a.element(i), b.element(i));
                if (elements[i] == core.bottom) return false;
            }
        }
        return true;
    }

    // The length of a tuple type, or -1 if it is still open.
    int64_t known_length(const TupleShape& shape) {
        const auto fixed = static_cast<int64_t>(shape.fixed.size());
        if (shape.tail == nullptr) return fixed;
        Value count = shape.count() != nullptr ? follow(shape.count()) : nullptr;
        return count != nullptr && is_int(count) && unbox<int64_t>(count) >= 0 ? fixed + unbox<int64_t>(count) : -1;
    }

    Value meet_tuples(DataType* a, DataType* b) {
        const TupleShape x(a);
        const TupleShape y(b);
        ValueList elements;
        if (const int64_t known = std::max(known_length(x), known_length(y)); known >= 0) {
            const auto length = static_cast<size_t>(known);
            const bool meets =
                require_length(x, length) && require_length(y, length) && meet_elements(x, y, length, elements);
            return meets ? tuple_or_bottom(elements.values()) : core.bottom;
        }
        const size_t fixed = std::max(x.fixed.size(), y.fixed.size());
        if (!meet_elements(x, y, fixed, elements)) return core.bottom;
        if (known_length(x) >= 0 || known_length(y) >= 0) return meet_tuples(a, b);

        const State saved = unknowns_;
        Value repeated = close(widen_narrowed(meet(x.element(fixed), y.element(fixed)), saved), saved.size());
        unknowns_ = saved;
        if (repeated == core.bottom) {
            return require_length(x, fixed) && require_length(y, fixed) ? tuple_or_bottom(elements.values())
                                                                        : core.bottom;
        }
        Value x_count = x.fixed.size() == fixed ? x.count() : nullptr;
        Value y_count = y.fixed.size() == fixed ? y.count() : nullptr;
        if (x_count != nullptr && y_count != nullptr && unify(x_count, y_count) == nullptr) return core.bottom;
        elements.push(make_vararg(repeated, x_count != nullptr ? x_count : y_count));
        return tuple_or_bottom(elements.values());
    }

    State unknowns_;
    bool has_descended_ = false;  // below the top, types without variables are a question of their own
};

bool are_obviously_disjoint(Value a, Value b) {
    if (a == core.bottom || b == core.bottom) return true;
    if (a == b) return false;
    auto* x = as<DataType>(unwrap_union_all(a));
    auto* y = as<DataType>(unwrap_union_all(b));
    if (x == nullptr || y == nullptr) return false;
    if (x->has(kConcrete) && y->has(kConcrete)) return true;
    if (x->name != y->name) {
        if ((is_kind(x) && y->name == core.type_name) || (is_kind(y) && x->name == core.type_name)) return false;
        return ancestor_named(x, y->name) == nullptr && ancestor_named(y, x->name) == nullptr;
    }
    if (x->name != core.tuple_name) {
        for (size_t i = 0; i < x->parameters->size(); ++i) {
            Value p = x->parameter(i);
            Value q = y->parameter(i);
            if (p != q && is_unique(p) && is_unique(q)) return true;
        }
        return false;
    }
    const TupleShape p(x);
    const TupleShape q(y);
    check_stack();
    for (size_t i = 0; i < std::max(p.fixed.size(), q.fixed.size()); ++i) {
        if (p.element(i) == nullptr || q.element(i) == nullptr) return true;
        if (are_obviously_disjoint(p.element(i), q.element(i))) return true;
    }
    return false;
}

// No proper part of such a type can be written down, so it lies inside another type or outside it.
bool is_atom(Value type) {
    auto* data = as<DataType>(type);
    if (data == nullptr || is_kind(data)) return false;
    if (data->name != core.tuple_name) return data->has(kConcrete);
    check_stack();
    return data->has(kConcrete) && std::ranges::all_of(*data->parameters, is_atom);
}

Value intersect_unrelated(Value a, Value b, gc::Vector<Value>* environment) {
    if ((is_atom(a) && is_closed(b)) || (is_atom(b) && is_closed(a))) return core.bottom;
    if (is<UnionType>(a) || is<UnionType>(b)) {
        ValueList parts;
        append_union_members(is<UnionType>(a) ? a : b, parts);
        for (Value& part : parts) part = is<UnionType>(a) ? intersect(part, b) : intersect(a, part);
        return make_union(parts.values());
    }
    return Intersection().run(a, b, environment);
}

}  // namespace

Value intersect(Value a, Value b) {
    if (are_obviously_disjoint(a, b)) return core.bottom;
    if (is_subtype(a, b)) return a;
    return is_subtype(b, a) ? b : intersect_unrelated(a, b, nullptr);
}

Value intersect(Value a, Value b, gc::Vector<Value>& environment) {
    environment.clear();
    if (are_obviously_disjoint(a, b)) return core.bottom;
    if (is_subtype(a, b, environment)) return a;
    environment.clear();
    for (Value type = b; is<UnionAll>(type); type = static_cast<UnionAll*>(type)->body) {
        environment.push_back(static_cast<UnionAll*>(type)->var);
    }
    if (is_subtype(b, a)) return b;
    Value result = intersect_unrelated(a, b, &environment);
    gc::Vector<Value> implied;
    if (result != core.bottom && !environment.empty() && is_subtype(result, b, implied)) environment = implied;
    return result;
}

bool are_disjoint(Value a, Value b) { return intersect(a, b) == core.bottom; }

}  // namespace juliet
