// Which of two method signatures is more specific.
//
// A strict subtype is. Between signatures that only overlap, the language prefers one whose arguments are each at
// least as specific by looser rules: a more derived name beats parameters, a union is as good as its best member, a
// fixed length beats a `Vararg`, and a repeated variable beats independent ones.
#include <algorithm>

#include "runtime/types/internal.h"

namespace juliet {

using namespace types;

namespace {

// A part of a signature, with the `UnionAll`s that enclose it.
struct Part {
    struct Enclosing {
        UnionAll* all;
        const Enclosing* outer;
    };
    Value type;
    const Enclosing* enclosing = nullptr;

    [[nodiscard]] Part with(Value inner) const { return {inner, enclosing}; }

    [[nodiscard]] Value closed() const {
        Value result = type;
        if (!is_type_or_var(result)) return result;
        for (const Enclosing* e = enclosing; e != nullptr; e = e->outer) result = make_union_all(e->all->var, result);
        return result;
    }

    [[nodiscard]] size_t uses() const;  // of a variable, in all of its scope
};

size_t count_uses(Value type, const Object* var) {
    if (type == nullptr) return 0;
    if (type == var) return 1;
    check_stack();
    if (auto* both = as<UnionType>(type)) return std::max(count_uses(both->a, var), count_uses(both->b, var));
    if (auto* all = as<UnionAll>(type)) return all->var == var ? 0 : count_uses(all->body, var);
    if (auto* vararg = as<Vararg>(type)) return count_uses(vararg->element, var) + count_uses(vararg->count, var);
    size_t count = 0;
    if (auto* data = as<DataType>(type); data != nullptr && data->has(kHasFreeTypeVars)) {
        for (Value parameter : *data->parameters) count += count_uses(parameter, var);
    }
    return count;
}

size_t Part::uses() const {
    for (const Enclosing* e = enclosing; e != nullptr; e = e->outer) {
        if (e->all->var == type) return count_uses(e->all->body, type);
    }
    return 0;
}

bool is_within(Part a, Part b) { return is_subtype(a.closed(), b.closed()); }
bool is_same(Part a, Part b) { return types_equal(a.closed(), b.closed()); }

bool beats(Part a, Part b, bool invariant);

bool tuple_beats(Part a, Part b, bool invariant) {
    const TupleShape x(static_cast<DataType*>(a.type));
    const TupleShape y(static_cast<DataType*>(b.type));
    const size_t x_length = x.fixed.size() + (x.tail != nullptr ? 1 : 0);
    const size_t y_length = y.fixed.size() + (y.tail != nullptr ? 1 : 0);
    bool some_better = false;
    bool x_repeats = false;
    bool y_repeats = false;
    for (size_t i = 0; i < std::max(x_length, y_length); ++i) {
        if (x.element(i) == nullptr) return some_better || (y.tail != nullptr && i + 1 == y_length);
        if (y.element(i) == nullptr) return some_better && x.tail != nullptr && i >= x.fixed.size();
        const Part p = a.with(x.element(i));
        const Part q = b.with(y.element(i));
        x_repeats = x_repeats || (is<TypeVar>(p.type) && p.uses() > 1);
        y_repeats = y_repeats || (is<TypeVar>(q.type) && q.uses() > 1);
        if (beats(p, q, invariant)) {
            some_better = true;
        } else if (!is_within(p, q)) {
            // Once an argument has won, a repeated one that is merely unrelated does not count against it.
            const bool is_repeated = i >= x.fixed.size() || i >= y.fixed.size();
            return some_better && is_repeated && x.tail != nullptr && y.tail != nullptr && !beats(q, p, invariant);
        } else if (beats(q, p, invariant)) {
            return false;
        }
    }
    if (some_better) return true;
    if (x.tail == nullptr && y.tail != nullptr) return x_repeats || !y_repeats;
    if (x.tail != nullptr && y.tail == nullptr) return false;
    if (x.tail != nullptr && x_length != y_length) return x_length > y_length;
    return x_repeats && !y_repeats;
}

bool has_equal_pair(Values parameters) {
    for (size_t i = 1; i < parameters.size(); ++i) {
        if (std::ranges::any_of(parameters.first(i), [&](Value p) { return types_egal(p, parameters[i]); }))
            return true;
    }
    return false;
}

bool parameters_beat(Part a, Part b) {
    const Values xs = static_cast<DataType*>(a.type)->parameters->values();
    const Values ys = static_cast<DataType*>(b.type)->parameters->values();
    int lead = 0;  // a value, such as a rank, counts double
    int value_lead = 0;
    for (size_t i = 0; i < xs.size(); ++i) {
        const Part p = a.with(xs[i]);
        const Part q = b.with(ys[i]);
        const bool p_open = has_free_type_vars(p.type);
        const bool q_open = has_free_type_vars(q.type);
        if (!p_open && !q_open && !types_equal(p.type, q.type)) return false;
        if (beats(p, q, true) && (is<TypeVar>(p.type) || !p_open || q_open)) {
            lead += is_type_or_var(p.type) ? 1 : 2;
            value_lead += is_type_or_var(p.type) ? 0 : 1;
        } else if (beats(q, p, true) && (is<TypeVar>(q.type) || !q_open || p_open)) {
            lead -= is_type_or_var(q.type) ? 1 : 2;
            value_lead -= is_type_or_var(q.type) ? 0 : 1;
        } else if (p_open != q_open && is_same(p, q)) {
            lead += q_open ? 1 : -1;
        }
    }
    if (lead > 0 && value_lead > 0) return true;  // even over a repeated variable
    const int pairing = static_cast<int>(has_equal_pair(xs)) - static_cast<int>(has_equal_pair(ys));
    return lead >= 0 && pairing >= 0 && lead + pairing > 0;
}

bool named_beats(Part a, Part b, bool invariant) {
    auto* x = static_cast<DataType*>(a.type);
    auto* y = static_cast<DataType*>(b.type);
    if (x->name == core.tuple_name && y->name == core.tuple_name) return tuple_beats(a, b, invariant);
    if (x->name == y->name) return parameters_beat(a, b);
    if (Value type = type_parameter_of(x); type != nullptr && is_kind(y) && !invariant) {
        return is<TypeVar>(type) ? static_cast<TypeVar*>(type)->upper != core.any_type && y != core.bottom_type
                                 : type_of(type) == y;
    }
    if (Value type = type_parameter_of(y); type != nullptr && is_kind(x)) {
        return x == core.bottom_type || (is<TypeVar>(type) && static_cast<TypeVar*>(type)->upper == core.any_type);
    }
    return ancestor_named(x, y->name) != nullptr;
}

bool variable_beats(Part a, Part b, bool invariant) {
    auto* x = as<TypeVar>(a.type);
    auto* y = as<TypeVar>(b.type);
    if (x != nullptr && y != nullptr) {
        const Part x_upper = a.with(x->upper);
        const Part y_upper = b.with(y->upper);
        const Part x_lower = a.with(x->lower);
        const Part y_lower = b.with(y->lower);
        if (beats(x_upper, y_upper, false)) return true;
        return invariant && beats(y_lower, x_lower, false) && !beats(y_upper, x_upper, false);
    }
    if (x != nullptr) {
        if (!is_type(b.type)) return false;
        if (x->upper == core.bottom) return true;
        if (!invariant) return beats(a.with(x->upper), b, false) || (b.type == core.any_type && a.uses() > 1);
        if (!has_free_type_vars(b.type)) return false;
        return is_same(a.with(x->upper), b) ? a.uses() > 1 : beats(a.with(x->upper), b, false);
    }
    if (!is_type(a.type)) return true;
    const Part upper = b.with(y->upper);
    if (!invariant) return beats(a, upper, false);
    if (y->upper == core.bottom) return false;
    if (!has_free_type_vars(a.type)) return is_within(a, upper) || beats(a, upper, false);
    return is_same(a, upper) ? b.uses() < 2 : beats(a, upper, false);
}

bool beats(Part a, Part b, bool invariant) {
    if (a.type == b.type && !has_free_type_vars(a.type)) return false;
    if (a.type == core.bottom || b.type == core.bottom) return a.type == core.bottom;
    check_stack();
    if (auto* all = as<UnionAll>(a.type)) {
        const Part::Enclosing enclosing{all, a.enclosing};
        return beats({all->body, &enclosing}, b, invariant);
    }
    if (auto* all = as<UnionAll>(b.type)) {
        const Part::Enclosing enclosing{all, b.enclosing};
        return beats(a, {all->body, &enclosing}, invariant);
    }
    if (auto* both = as<UnionType>(a.type)) {
        if (is_within(b, a)) return false;
        return (beats(a.with(both->a), b, invariant) || beats(a.with(both->b), b, invariant)) &&
               !(is<UnionType>(b.type) ? beats(b.with(static_cast<UnionType*>(b.type)->a), a, invariant) ||
                                             beats(b.with(static_cast<UnionType*>(b.type)->b), a, invariant)
                                       : beats(b, a, invariant));
    }
    if (is<TypeVar>(a.type) || is<TypeVar>(b.type)) return variable_beats(a, b, invariant);
    if (auto* both = as<UnionType>(b.type)) {
        return beats(a, b.with(both->a), invariant) || beats(a, b.with(both->b), invariant);
    }
    return is<DataType>(a.type) && is<DataType>(b.type) && named_beats(a, b, invariant);
}

// An argument `Type{Union{}}` overlaps every `Type{<:T}`, so it settles the order: the earliest one wins.
int compare_bottom_arguments(const TupleShape& a, const TupleShape& b) {
    for (size_t i = 0; i < std::max(a.fixed.size(), b.fixed.size()); ++i) {
        const bool in_a = a.element(i) == core.bottom_type;
        if (in_a != (b.element(i) == core.bottom_type)) return in_a ? 1 : -1;
    }
    return 0;
}

// If the number of arguments is a variable that others use too, the signature for as many as `other` takes.
Value with_length_of(Value signature, const TupleShape& shape, const TupleShape& other) {
    if (shape.count() == nullptr || other.tail != nullptr || other.fixed.size() <= shape.fixed.size()) return signature;
    Value count = shape.count();
    if (count_uses(unwrap_union_all(signature), count) < 2) return signature;
    Value length = box_int(static_cast<int64_t>(other.fixed.size() - shape.fixed.size()));
    Value body = substitute(unwrap_union_all(signature), {&count, 1}, {&length, 1}, OnInvalid::ReturnNull);
    return body != nullptr ? rewrap_union_all(body, signature) : signature;
}

}  // namespace

bool is_more_specific(Value signature, Value other) {
    if (is_subtype(other, signature)) return false;
    if (is_subtype(signature, other)) return true;
    const DataType* a = as_tuple_type(unwrap_union_all(signature));
    const DataType* b = as_tuple_type(unwrap_union_all(other));
    if (a == nullptr || b == nullptr) return beats({signature}, {other}, false);
    const TupleShape x(a);
    const TupleShape y(b);
    if (const int order = compare_bottom_arguments(x, y)) return order > 0;
    return beats({with_length_of(signature, x, y)}, {with_length_of(other, y, x)}, false);
}

}  // namespace juliet
