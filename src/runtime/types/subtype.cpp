// The entry points of subtyping: quick answers for the common cases, and the values of static parameters.
#include <algorithm>

#include "runtime/types/solver.h"

namespace juliet {

using namespace types;

namespace {

enum class Answer : uint8_t { No, Yes, Unknown };

Answer answer(bool holds) { return holds ? Answer::Yes : Answer::No; }

Answer compare_tuples(const DataType* a, const DataType* b) {
    const TupleShape x(a);
    const TupleShape y(b);
    if (x.tail != nullptr || y.count() != nullptr) return Answer::Unknown;
    if (y.tail != nullptr ? x.fixed.size() < y.fixed.size() : x.fixed.size() != y.fixed.size()) return Answer::No;
    check_stack();
    for (size_t i = 0; i < x.fixed.size(); ++i) {
        if (!is_subtype(x.fixed[i], y.element(i))) return Answer::No;
    }
    return Answer::Yes;
}

// Rules out most signatures with static parameters by their length, or by an element that has none.
bool may_match_signature(const DataType* a, const DataType* signature) {
    const TupleShape x(a);
    const TupleShape y(signature);
    if (x.tail != nullptr || a->has(kHasFreeTypeVars)) return true;
    if (y.tail != nullptr ? x.fixed.size() < y.fixed.size() : x.fixed.size() != y.fixed.size()) return false;
    for (size_t i = 0; i < y.fixed.size(); ++i) {
        if (is_unique(y.fixed[i]) && !is_subtype(x.fixed[i], y.fixed[i])) return false;
    }
    return true;
}

Answer compare_data_type(DataType* a, Value b) {
    if (is<UnionType>(b)) {
        if (a->has(kHasFreeTypeVars) || a->has(kLoose)) return Answer::Unknown;
        for (; is<UnionType>(b); b = static_cast<UnionType*>(b)->b) {
            if (is_subtype(a, static_cast<UnionType*>(b)->a)) return Answer::Yes;
        }
        return answer(is_subtype(a, b));
    }
    auto* named = as<DataType>(unwrap_union_all(b));
    if (named == nullptr) return b == core.bottom ? Answer::No : Answer::Unknown;
    if (named->name == core.tuple_name) {
        if (a->name != core.tuple_name) return Answer::No;
        if (named == b) return compare_tuples(a, named);
        return may_match_signature(a, named) ? Answer::Unknown : Answer::No;
    }
    if (named->name == core.type_name ? is_kind(a) : a->name == core.type_name) {
        return b == core.type_name->wrapper ? Answer::Yes : Answer::Unknown;
    }
    DataType* ancestor = ancestor_named(a, named->name);
    if (ancestor == nullptr) return Answer::No;
    if (ancestor == b || b == named->name->wrapper) return Answer::Yes;
    return is_unique(ancestor) && is_unique(b) ? Answer::No : Answer::Unknown;
}

Answer compare_quickly(Value a, Value b) {
    if (a == b || b == core.any_type || a == core.bottom) return Answer::Yes;
    if (auto* data = as<DataType>(a)) return compare_data_type(data, b);
    if (is<UnionType>(a)) {
        for (; is<UnionType>(a); a = static_cast<UnionType*>(a)->b) {
            if (!is_subtype(static_cast<UnionType*>(a)->a, b)) return Answer::No;
        }
        return answer(is_subtype(a, b));
    }
    return Answer::Unknown;
}

// A type without variables that contains `term` whatever they stand for.
Value enclosing_type(Term term) {
    if (!is_type_or_var(term.type)) return core.any_type;
    for (const Variable* variable = term.scope; variable != nullptr; variable = variable->outer) {
        term.type = make_union_all(variable->var, term.type);
    }
    return term.type;
}

// The bound that is both lower and upper, if there is one. One without variables is preferred.
const Bound* pinning_bound(const Variable& variable) {
    const Bound* found = nullptr;
    for (const Bound* lower = variable.lowers; lower != nullptr; lower = lower->next) {
        for (const Bound* upper = variable.uppers; upper != nullptr; upper = upper->next) {
            if (!same_term(lower->term, upper->term)) continue;
            // An abstract argument may be smaller at run time than the declared bound that it happens to equal.
            if (!upper->is_invariant && !lower->is_invariant && !is_concrete(lower->term.type)) continue;
            if (lower->term.scope == nullptr) return lower;
            found = lower;
        }
    }
    return found;
}

Value unknown_below(const Variable& variable, Value upper) {
    if (upper == core.any_type || upper == variable.var->upper) return variable.var;
    return make_type_var(variable.var->name, core.bottom, upper);
}

// The type of an argument that is itself a type is its kind, unless the variable's bounds need more.
Value widen_to_kind(Value lower, const Variable& variable) {
    Value type = type_parameter_of(lower);
    if (type == nullptr || !is_type(type)) return lower;
    for (const Bound* upper = variable.uppers; upper != nullptr; upper = upper->next) {
        if (!is_subtype(type_of(type), enclosing_type(upper->term))) return lower;
    }
    return type_of(type);
}

}  // namespace

Value types::solution_of(const Variable& variable, bool arguments_are_exact) {
    const Bound* certain = variable.lowers;
    while (certain != nullptr && certain->is_optional) certain = certain->next;
    if (certain == nullptr && variable.lowers != nullptr) return variable.var;  // some calls leave it undefined

    if (const Bound* pinned = pinning_bound(variable)) {
        if (pinned->term.scope == nullptr) return pinned->term.type;
        return unknown_below(variable, enclosing_type(pinned->term));
    }
    if (variable.lowers == nullptr) {
        for (const Bound* upper = variable.uppers; upper != nullptr; upper = upper->next) {
            if (upper->term.type == core.bottom) return core.bottom;
        }
        return variable.var;
    }
    // The least solution.
    ValueList lowers;
    bool is_exact = true;
    for (const Bound* lower = variable.lowers; lower != nullptr; lower = lower->next) {
        Value type = lower->term.type;
        if (!is_type_or_var(type)) return type;
        if (!lower->is_invariant && lower->term.scope == nullptr) type = widen_to_kind(type, variable);
        const bool is_fixed = lower->is_invariant || is_concrete(type) || type == variable.var->lower;
        is_exact = is_exact && lower->term.scope == nullptr && (is_fixed || arguments_are_exact);
        lowers.push(enclosing_type({type, lower->term.scope}));
    }
    Value joined = make_union(lowers.values());
    // A variable that is only ever an upper bound takes no abstract value.
    const bool is_leaf = is_concrete(joined) || type_parameter_of(joined) != nullptr;
    is_exact = is_exact && (is_leaf || occurrences(variable.var, variable.body).invariant);
    return is_exact ? joined : unknown_below(variable, joined);
}

bool is_subtype(Value a, Value b) {
    const Answer quick = compare_quickly(a, b);
    return quick == Answer::Unknown ? Solver().is_subtype(a, b) : quick == Answer::Yes;
}

bool is_subtype(Value a, Value b, gc::Vector<Value>& environment) {
    environment.clear();
    if (!is<UnionAll>(b)) return is_subtype(a, b);
    if (is<DataType>(a) && compare_data_type(static_cast<DataType*>(a), b) == Answer::No) return false;
    return Solver().is_subtype(a, b, environment);
}

bool types_equal(Value a, Value b) {
    if (a == b) return true;
    if (is_unique(a) && is_unique(b)) return false;
    if (!is_type_or_var(a) || !is_type_or_var(b)) return egal(a, b);
    return same_but_for_names(a, b) || (is_subtype(a, b) && is_subtype(b, a));
}

bool isa(Value value, Value type) {
    DataType* actual = type_of(value);
    if (actual == type || type == core.any_type) return true;
    if (!is_kind(actual)) return !is_concrete(type) && is_subtype(actual, type);

    if (type == core.type_name->wrapper) return true;
    if (Value wanted = type_parameter_of(type)) {
        return has_free_type_vars(value) ? types_egal(value, wanted) : types_equal(value, wanted);
    }
    if (auto* both = as<UnionType>(type)) {
        check_stack();
        return isa(value, both->a) || isa(value, both->b);
    }
    if (!is<UnionAll>(type)) return false;
    auto* named = as<DataType>(unwrap_union_all(type));
    if (named != nullptr && named->name != core.type_name) return false;
    return is_subtype(has_free_type_vars(value) ? actual : type_type_of(value), type);
}

}  // namespace juliet
