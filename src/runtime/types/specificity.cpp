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
    if (x_length == 0) return false;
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
            // An argument that is spelt out may be wider than the other's `Vararg`, once an earlier one has won.
            return some_better && i >= y.fixed.size() && x.tail == nullptr;
        }
    }
    if (some_better) return true;
    if (x.tail == nullptr && y.tail != nullptr) return true;
    if (x.tail != nullptr && y.tail == nullptr) return false;
    if (x.tail != nullptr && x_length != y_length) return x_length > y_length;
    if (x.count() != nullptr && y.count() == nullptr && a.with(x.count()).uses() > 1) return true;
    return x_repeats && !y_repeats;
}

bool parameters_beat(Part a, Part b) {
    const Values xs = static_cast<DataType*>(a.type)->parameters->values();
    const Values ys = static_cast<DataType*>(b.type)->parameters->values();
    int wins = 0;
    int losses = 0;
    int ties_won = 0;
    int ties_lost = 0;
    bool x_repeats = false;
    bool y_repeats = false;
    for (size_t i = 0; i < xs.size(); ++i) {
        const Part p = a.with(xs[i]);
        const Part q = b.with(ys[i]);
        const bool p_open = has_free_type_vars(p.type);
        const bool q_open = has_free_type_vars(q.type);
        if (!p_open && !q_open && !types_equal(p.type, q.type)) return false;
        if (beats(p, q, true) && (is<TypeVar>(p.type) || !p_open || q_open)) {
            ++wins;
        } else if (beats(q, p, true) && (is<TypeVar>(q.type) || !q_open || p_open)) {
            ++losses;
        } else if (is_same(p, q)) {
            ties_won += !p_open && q_open ? 1 : 0;
            ties_lost += p_open && !q_open ? 1 : 0;
        }
        if (is<TypeVar>(p.type) && is<TypeVar>(q.type)) {
            x_repeats = x_repeats || (p.uses() > 1 && q.uses() <= 1);
            y_repeats = y_repeats || (q.uses() > 1 && p.uses() <= 1);
        }
    }
    if (wins + ties_won > 0 && losses + ties_lost == 0) return true;
    if (losses + ties_lost > 0) return wins > 0 && losses == 0;
    return x_repeats && !y_repeats;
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
        return (beats(x_upper, y_upper, false) && !beats(x_lower, y_lower, false)) ||
               (beats(y_lower, x_lower, false) && !beats(y_upper, x_upper, false));
    }
    if (x != nullptr) {
        if (!is_type(b.type)) return false;
        if (!invariant) return beats(a.with(x->upper), b, false);
        if (x->upper == core.bottom) return true;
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
        if (is_within(a, b)) return true;
        return (beats(a.with(both->a), b, invariant) || beats(a.with(both->b), b, invariant)) &&
               !(is<UnionType>(b.type) ? beats(b.with(static_cast<UnionType*>(b.type)->a), a, invariant) ||
                                             beats(b.with(static_cast<UnionType*>(b.type)->b), a, invariant)
                                       : beats(b, a, invariant));
    }
    if (is<TypeVar>(a.type) || is<TypeVar>(b.type)) return variable_beats(a, b, invariant);
    if (auto* both = as<UnionType>(b.type)) {
        if (is_within(a, b)) return true;
        return beats(a, b.with(both->a), invariant) || beats(a, b.with(both->b), invariant);
    }
    return is<DataType>(a.type) && is<DataType>(b.type) && named_beats(a, b, invariant);
}

}  // namespace

bool is_more_specific(Value signature, Value other) {
    if (is_subtype(other, signature)) return false;
    return is_subtype(signature, other) || beats({signature}, {other}, false);
}

}  // namespace juliet
