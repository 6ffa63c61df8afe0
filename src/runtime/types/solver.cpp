// The rules of subtyping, as steps of the search that `solver.h` describes.
#include "runtime/types/solver.h"

#include <algorithm>
#include <optional>

namespace juliet::types {

namespace {

bool is_existential(const Variable* variable) { return variable != nullptr && variable->is_existential; }

Term upper_bound(Term var) {
    return make_term(static_cast<TypeVar*>(var.type)->upper, var.scope != nullptr ? var.scope->outer : nullptr);
}

Term lower_bound(Term var) {
    return make_term(static_cast<TypeVar*>(var.type)->lower, var.scope != nullptr ? var.scope->outer : nullptr);
}

bool contains(const Bound* bounds, Term term) {
    for (; bounds != nullptr; bounds = bounds->next) {
        if (same_term(bounds->term, term)) return true;
    }
    return false;
}

// An existential variable is chosen before the universal ones inside deeper parameters, so it cannot name them.
bool is_out_of_reach(const Variable* inner, const Variable* existential, Value type) {
    return !inner->is_existential && inner->depth > existential->depth && occurs_in(inner->var, type);
}

Term widen_into_reach(Term term, const Variable* existential) {
    Value type = term.type;
    Variable* scope = term.scope;
    for (Variable* inner = scope; inner != nullptr; inner = inner->outer) {
        if (!is_out_of_reach(inner, existential, type)) continue;
        if (type == inner->var) scope = inner->outer;
        type = make_union_all(inner->var, type);
    }
    return type == term.type ? term : make_term(type, scope);
}

Term narrow_into_reach(Term term, const Variable* existential) {
    for (const Variable* inner = term.scope; inner != nullptr; inner = inner->outer) {
        if (!is_out_of_reach(inner, existential, term.type)) continue;
        const Occurrences uses = occurrences(inner->var, term.type);
        if ((uses.invariant || uses.in_bounds) && inner->var->lower != inner->var->upper) return {core.bottom, nullptr};
        Value var = inner->var;
        Variable* scope = term.type == var ? inner->outer : term.scope;
        Value narrowed = substitute_or_bottom(term.type, {&var, 1}, {&inner->var->lower, 1});
        return narrow_into_reach(make_term(narrowed, scope), existential);
    }
    return term;
}

// Whether a diagonal variable may stand for this.
bool is_leaf(Term term) {
    if (is<TypeVar>(term.type)) {
        const Variable* variable = term.scope;
        if (variable == nullptr || variable->is_existential || variable->body == nullptr) return true;
        return occurrences(variable->var, variable->body).is_diagonal() || is_leaf(upper_bound(term));
    }
    if (term.type == core.bottom || !is_type(term.type) || is_concrete(term.type)) return true;
    return type_parameter_of(term.type) != nullptr;
}

using Halves = std::optional<std::pair<Value, Value>>;

// Two types whose union contains `type`, by distributing the first union in covariant position.
template <class Filter>
Halves split_tuple(const DataType* tuple, Variable* scope, Filter is_worth_splitting);

Halves split(Value type, Variable* scope) {
    check_stack();
    if (auto* both = as<UnionType>(type)) return std::pair(both->a, both->b);
    if (auto* var = as<TypeVar>(type)) {
        const Variable* variable = make_term(type, scope).scope;
        if (variable == nullptr || variable->is_existential || has_free_type_vars(var->upper)) return {};
        return split(var->upper, nullptr);
    }
    if (auto* all = as<UnionAll>(type)) {
        Variable inner{.var = all->var, .outer = scope};
        const Halves halves = split(all->body, &inner);
        if (!halves) return {};
        return std::pair(make_union_all(all->var, halves->first), make_union_all(all->var, halves->second));
    }
    const DataType* tuple = as_tuple_type(type);
    return tuple != nullptr ? split_tuple(tuple, scope, [](size_t) { return true; }) : Halves();
}

template <class Filter>
Halves split_tuple(const DataType* tuple, Variable* scope, Filter is_worth_splitting) {
    if ((tuple->flags & (kLoose | kHasFreeTypeVars)) == 0) return {};
    const TupleShape shape(tuple);
    for (size_t i = 0; i < shape.fixed.size(); ++i) {
        if (is_unique(shape.fixed[i]) || !is_worth_splitting(i)) continue;
        const Halves halves = split(shape.fixed[i], scope);
        if (!halves) continue;
        ValueList elements;
        for (Value element : *tuple->parameters) elements.push(element);
        elements[i] = halves->first;
        Value first = make_tuple_type(elements.values());
        elements[i] = halves->second;
        return std::pair(first, make_tuple_type(elements.values()));
    }
    return {};
}

// Whether what `b` accepts as element `index` may depend on which member of `element` it gets.
bool distinguishes(Value b, size_t index, Value element, bool has_alternatives) {
    b = unwrap_union_all(b);
    if (auto* both = as<UnionType>(b)) {
        check_stack();
        return distinguishes(both->a, index, element, true) || distinguishes(both->b, index, element, true);
    }
    const DataType* tuple = as_tuple_type(b);
    if (tuple == nullptr) return is<TypeVar>(b);
    Value accepted = TupleShape(tuple).element(index);
    if (accepted == nullptr) return false;
    return has_free_type_vars(accepted) || (has_alternatives && !juliet::is_subtype(element, accepted));
}

// The count of a `Vararg`, replaced by its value if it has one by now.
Term resolve_count(Term count) {
    const Variable* variable = variable_of(count);
    return is_existential(variable) && variable->lowers != nullptr ? variable->lowers->term : count;
}

}  // namespace

Term make_term(Value type, Variable* scope) {
    if (scope == nullptr) return {type, nullptr};
    if (!is<TypeVar>(type)) return {type, has_free_type_vars(type) ? scope : nullptr};
    while (scope != nullptr && scope->var != type) scope = scope->outer;
    return {type, scope};
}

bool same_term(Term a, Term b) {
    if (a.scope == b.scope) return a.type == b.type || (!is<DataType>(a.type) && types_egal(a.type, b.type));
    return a.scope != nullptr && b.scope != nullptr && a.scope->base != nullptr && a.scope->base == b.scope->base &&
           a.scope->offset == b.scope->offset;
}

bool Solver::is_subtype(Value a, Value b) {
    return decompose({a, nullptr}, {b, nullptr}, {}, [] { return true; });
}

bool Solver::is_subtype(Value a, Value b, gc::Vector<Value>& environment) {
    environment.clear();
    const bool arguments_are_exact = is<DataType>(a) && static_cast<DataType*>(a)->has(kDispatchTuple);
    for (Value type = b; is<UnionAll>(type); type = static_cast<UnionAll*>(type)->body) environment.push_back(nullptr);
    // A variable is opened once for each member of a union on the left, and must agree with itself.
    const bool holds = decompose({a, nullptr}, {b, nullptr}, {.environment_index = 0}, [&] {
        for (const Variable* variable = wanted_; variable != nullptr; variable = variable->previous_wanted) {
            Value solution = solution_of(*variable, arguments_are_exact);
            Value& slot = environment[static_cast<size_t>(variable->environment_index)];
            slot = slot == nullptr || types_egal(slot, solution) ? solution : variable->var;
        }
        return true;
    });
    for (Value& slot : environment) {
        if (slot == nullptr) slot = static_cast<UnionAll*>(b)->var;
        b = static_cast<UnionAll*>(b)->body;
    }
    return holds;
}

bool Solver::subtype(Term a, Term b, Position at, Continuation next) {
    if (a.scope == nullptr && b.scope == nullptr && at.environment_index < 0) {
        return juliet::is_subtype(a.type, b.type) && next();
    }
    return decompose(a, b, at, next);
}

bool Solver::decompose(Term a, Term b, Position at, Continuation next) {
    if (a.type == core.bottom || b.type == core.any_type) return next();
    if (at.environment_index < 0 && same_term(a, b)) return next();
    check_stack();
    if (is_existential(variable_of(a))) return add_upper(a.scope, b, at.bound(), next);
    if (is_existential(variable_of(b))) {
        const uint32_t uses = at.is_element ? 1 : 0;
        b.scope->covariant_uses += uses;
        constraint_count_ += uses;
        if (add_lower(b.scope, a, at.bound(), next)) return true;
        constraint_count_ -= uses;
        b.scope->covariant_uses -= uses;
        return false;
    }
    if (auto* both = as<UnionType>(a.type)) {
        at.is_member = at.depth == 0;
        return subtype(make_term(both->a, a.scope), b, at,
                       [&] { return subtype(make_term(both->b, a.scope), b, at, next); });
    }
    if (is<TypeVar>(a.type)) return universal_below(a, b, at, next);
    if (is<TypeVar>(b.type)) return subtype(a, lower_bound(b), at.bound(), next);
    if (auto* all = as<UnionAll>(a.type)) {
        Variable variable{.var = all->var, .outer = a.scope, .body = all->body, .depth = at.depth};
        return decompose(make_term(all->body, &variable), b, at, next);
    }
    if (is<UnionAll>(b.type) || is<UnionType>(b.type)) return below_choice(a, b, at, next);
    if (is<DataType>(a.type) && is<DataType>(b.type)) return nominal(a, b, at, next);
    return !is_type(a.type) && egal(a.type, b.type) && next();
}

// Tries `attempt(i, next)` for each `i`. One that got through without constraining anything cannot be bettered.
template <class Attempt>
bool Solver::first_of(size_t count, Continuation next, Attempt attempt) {
    const size_t before = constraint_count_;
    bool is_settled = false;
    const auto rest = [&] {
        if (is_settled) return false;
        is_settled = constraint_count_ == before;
        return next();
    };
    for (size_t i = 0; i < count && !is_settled; ++i) {
        if (attempt(i, Continuation(rest))) return true;
    }
    return false;
}

bool Solver::universal_below(Term a, Term b, Position at, Continuation next) {
    if (b.scope == nullptr && !has_free_type_vars(b.type)) return subtype(upper_bound(a), b, at, next);
    const bool may_name_variable = is<TypeVar>(b.type) || is<UnionType>(unwrap_union_all(b.type));
    return first_of(may_name_variable ? 2 : 1, next, [&](size_t attempt, Continuation rest) {
        if (!may_name_variable || attempt == 1) return subtype(upper_bound(a), b, at, rest);
        if (is<TypeVar>(b.type)) return subtype(a, lower_bound(b), at.bound(), rest);
        return below_choice(a, b, at, rest);
    });
}

// `b` is a union or a `UnionAll`. The members of unions inside a tuple on the left may each choose differently, but
// seldom need to: distributing them is the last resort, and only for the elements where it can matter.
bool Solver::below_choice(Term a, Term b, Position at, Continuation next) {
    const size_t choices = is<UnionType>(b.type) ? union_member_count(b.type) : 1;
    Value remaining = b.type;
    const DataType* tuple = as_tuple_type(a.type);
    return first_of(choices + (tuple != nullptr ? 1 : 0), next, [&](size_t attempt, Continuation rest) {
        if (attempt < choices) {
            if (is<UnionAll>(b.type)) return open_existential(a, b, at, rest);
            auto* both = as<UnionType>(remaining);
            Value member = both != nullptr ? both->a : remaining;
            if (both != nullptr) remaining = both->b;
            return subtype(a, make_term(member, b.scope), at.alternative(), rest);
        }
        const Halves halves =
            split_tuple(tuple, a.scope, [&](size_t i) { return distinguishes(b.type, i, tuple->parameter(i), false); });
        return halves && subtype(make_term(halves->first, a.scope), b, at,
                                 [&] { return subtype(make_term(halves->second, a.scope), b, at, rest); });
    });
}

bool Solver::open_existential(Term a, Term b, Position at, Continuation next) {
    auto* all = static_cast<UnionAll*>(b.type);
    const Bound declared{make_term(all->var->upper, b.scope), nullptr, false};
    Variable variable{.var = all->var,
                      .outer = b.scope,
                      .body = all->body,
                      .depth = at.depth,
                      .is_existential = true,
                      .uppers = declared.term.type == core.any_type ? nullptr : &declared,
                      .environment_index = at.environment_index,
                      .previous_wanted = wanted_};
    Position inside = at;
    if (at.environment_index >= 0) {
        wanted_ = &variable;
        inside.environment_index = static_cast<int16_t>(is<UnionAll>(all->body) ? at.environment_index + 1 : -1);
    }
    const auto close = [&] { return enforce_diagonal(&variable, at.bound(), next); };
    const bool holds = add_lower(&variable, make_term(all->var->lower, b.scope), at.bound(), [&] {
        const Term body{all->body, &variable};
        return is<UnionAll>(all->body) ? open_existential(a, body, inside, close) : decompose(a, body, inside, close);
    });
    wanted_ = variable.previous_wanted;
    return holds;
}

bool Solver::add_lower(Variable* variable, Term lower, Position at, Continuation next) {
    if (lower.type == core.bottom) return next();
    if (lower.scope != nullptr) {
        lower = widen_into_reach(lower, variable);
        const Term self{variable->var, variable};
        // A lower bound is never itself existential: what bounds that variable from below is passed on instead.
        if (is_existential(variable_of(lower))) return subtype(lower, self, at, next);
        if (auto* both = as<UnionType>(lower.type); both != nullptr && lower.scope != nullptr) {
            return subtype(make_term(both->a, lower.scope), self, at,
                           [&] { return subtype(make_term(both->b, lower.scope), self, at, next); });
        }
    }
    if (contains(variable->lowers, lower)) return next();
    const Bound bound{lower, variable->lowers, at.depth > variable->depth, at.is_optional};
    variable->lowers = &bound;
    ++constraint_count_;
    const bool holds = below_all(lower, variable->uppers, at, next);
    --constraint_count_;
    variable->lowers = bound.next;
    return holds;
}

bool Solver::add_upper(Variable* variable, Term upper, Position at, Continuation next) {
    upper = narrow_into_reach(upper, variable);
    if (contains(variable->uppers, upper)) return next();
    const Bound bound{upper, variable->uppers, at.depth > variable->depth};
    variable->uppers = &bound;
    ++constraint_count_;
    const bool holds = above_all(variable->lowers, upper, at, next);
    --constraint_count_;
    variable->uppers = bound.next;
    return holds;
}

bool Solver::below_all(Term lower, const Bound* uppers, Position at, Continuation next) {
    if (uppers == nullptr) return next();
    return subtype(lower, uppers->term, at, [&] { return below_all(lower, uppers->next, at, next); });
}

bool Solver::above_all(const Bound* lowers, Term upper, Position at, Continuation next) {
    if (lowers == nullptr) return next();
    return subtype(lowers->term, upper, at, [&] { return above_all(lowers->next, upper, at, next); });
}

// A variable that was used twice, and only covariantly, must be one concrete type.
bool Solver::enforce_diagonal(Variable* variable, Position at, Continuation next) {
    if (variable->covariant_uses < 2 || variable->lowers == nullptr) return next();
    Value declared = variable->var->lower;
    if (is<TypeVar>(declared) || !is_leaf({declared, nullptr})) return next();
    if (occurrences(variable->var, variable->body).invariant) return next();
    for (const Bound* bound = variable->lowers; bound != nullptr; bound = bound->next) {
        if (!is_leaf(bound->term)) continue;
        // Different types are values of one concrete type if they are of the same kind.
        if (Value type = type_parameter_of(bound->term.type); type != nullptr && is_type(type)) {
            const Term kind{type_of(type), nullptr};
            if (add_lower(variable, kind, at, [&] { return add_upper(variable, kind, at, next); })) return true;
        }
        if (add_upper(variable, bound->term, at, next)) return true;
    }
    return false;
}

bool Solver::equal(Term a, Term b, Position at, Continuation next) {
    if (a.scope == nullptr && b.scope == nullptr) return types_equal(a.type, b.type) && next();
    auto* x = as<DataType>(a.type);
    auto* y = as<DataType>(b.type);
    if (x != nullptr && y != nullptr && x->name == y->name && x->name != core.tuple_name) {
        check_stack();
        return equal_parameters(a, b, 0, at, next);
    }
    return decompose(a, b, at, [&] { return decompose(b, a, at, next); });
}

bool Solver::equal_parameters(Term a, Term b, size_t first, Position at, Continuation next) {
    const SimpleVector* xs = static_cast<DataType*>(a.type)->parameters;
    const SimpleVector* ys = static_cast<DataType*>(b.type)->parameters;
    for (size_t i = first; i < xs->size(); ++i) {
        const Term x = make_term(xs->at(i), a.scope);
        const Term y = make_term(ys->at(i), b.scope);
        if (x.scope != nullptr || y.scope != nullptr) {
            return equal(x, y, at.parameter(), [&] { return equal_parameters(a, b, i + 1, at, next); });
        }
        if (!types_equal(x.type, y.type)) return false;
    }
    return next();
}

bool Solver::nominal(Term a, Term b, Position at, Continuation next) {
    auto* x = static_cast<DataType*>(a.type);
    auto* y = static_cast<DataType*>(b.type);
    if (y->name == core.tuple_name) return x->name == core.tuple_name && tuples(a, b, at, next);
    if (x->name == core.type_name && y->name != core.type_name) {
        Term type = make_term(x->parameter(0), a.scope);
        if (y == core.bottom_type) return subtype(type, {core.bottom, nullptr}, at.parameter(), next);
        return is_type(type.type) && type_of(type.type) == y && next();
    }
    if (y->name == core.type_name && is_kind(x)) {
        if (x == core.bottom_type) return subtype({type_type_of(core.bottom), nullptr}, b, at, next);
        return is<TypeVar>(y->parameter(0)) && subtype({core.type_name->wrapper, nullptr}, b, at, next);
    }
    DataType* ancestor = ancestor_named(x, y->name);
    return ancestor != nullptr && equal_parameters({ancestor, a.scope}, b, 0, at, next);
}

struct Solver::TuplePair {
    TupleShape a;
    TupleShape b;
    Variable* a_scope;
    Variable* b_scope;
    size_t length;  // how many elements to compare
    Position at;
};

bool Solver::tuples(Term a, Term b, Position at, Continuation next) {
    TuplePair pair{TupleShape(static_cast<DataType*>(a.type)),
                   TupleShape(static_cast<DataType*>(b.type)),
                   a.scope,
                   b.scope,
                   0,
                   at.element()};
    // Each length is its fixed elements plus a count, which is a number or a variable.
    auto a_fixed = static_cast<int64_t>(pair.a.fixed.size());
    const auto b_fixed = static_cast<int64_t>(pair.b.fixed.size());
    Variable any_length{.var = nullptr, .depth = at.depth};
    Term a_count{nullptr, nullptr};
    if (pair.a.count() != nullptr) {
        a_count = resolve_count(make_term(pair.a.count(), a.scope));
        if (is_int(a_count.type)) {
            a_fixed += unbox<int64_t>(a_count.type);
            a_count = {nullptr, nullptr};
        }
    } else if (pair.a.tail != nullptr) {
        any_length.var = static_cast<UnionAll*>(core.type_name->wrapper)->var;  // any variable without bounds will do
        a_count = {any_length.var, &any_length};
    }
    const Term b_count = pair.b.count() != nullptr ? make_term(pair.b.count(), b.scope) : Term{nullptr, nullptr};
    const auto compare_elements = [&] { return tuple_elements(pair, 0, next); };

    if (a_count.type == nullptr) {
        if (a_fixed < b_fixed || (pair.b.tail == nullptr && a_fixed != b_fixed)) return false;
        pair.length = static_cast<size_t>(a_fixed);
        if (b_count.type == nullptr) return compare_elements();
        return equal({box_int(a_fixed - b_fixed), nullptr}, b_count, at.parameter(), compare_elements);
    }
    const Variable* a_variable = variable_of(a_count);
    if (pair.b.tail == nullptr) {
        pair.length = static_cast<size_t>(b_fixed);
        return is_existential(a_variable) && a_fixed <= b_fixed &&
               equal(a_count, {box_int(b_fixed - a_fixed), nullptr}, at.parameter(), compare_elements);
    }
    // Two rounds of the repeated elements stand for any number.
    pair.length = static_cast<size_t>(std::max(a_fixed, b_fixed)) + 2;
    if (b_count.type != nullptr) return equal_lengths(a_count, a_fixed, b_count, b_fixed, at, compare_elements);
    const int64_t at_least = a_fixed + (a_variable != nullptr ? a_variable->offset : 0);
    return (at_least >= b_fixed || is_existential(a_variable)) && compare_elements();
}

// `a + a_extra == b + b_extra`, where `a` is a variable.
bool Solver::equal_lengths(Term a, int64_t a_extra, Term b, int64_t b_extra, Position at, Continuation next) {
    if (a_extra == b_extra) return equal(a, b, at.parameter(), next);
    const int64_t difference = a_extra - b_extra;
    b = resolve_count(b);
    if (is_int(b.type)) {
        const int64_t count = unbox<int64_t>(b.type) - difference;
        return count >= 0 && equal(a, {box_int(count), nullptr}, at.parameter(), next);
    }
    const bool shifts_b = difference < 0 && is_existential(variable_of(a));
    const Variable* known = variable_of(shifts_b ? b : a);
    if (known == nullptr) return false;
    const int64_t offset = known->offset + (shifts_b ? -difference : difference);
    auto* base = const_cast<Variable*>(known->base != nullptr ? known->base : known);
    Variable shifted{.var = base->var, .depth = base->depth, .base = base, .offset = offset};
    return offset >= 0 && equal({base->var, offset == 0 ? base : &shifted}, shifts_b ? a : b, at.parameter(), next);
}

// Elements without variables are independent, and are decided one by one.
bool Solver::tuple_elements(const TuplePair& pair, size_t first, Continuation next) {
    for (size_t i = first; i < pair.length; ++i) {
        Value x = pair.a.element(i);
        const auto repeats = [&](size_t j) { return pair.a.element(j) == x && pair.b.element(j) == pair.b.element(i); };
        if (i >= 2 && repeats(i - 1) && repeats(i - 2)) continue;
        const Term a = make_term(x, pair.a_scope);
        const Term b = make_term(pair.b.element(i), pair.b_scope);
        if (b.type == core.any_type) continue;
        if (a.scope != nullptr || b.scope != nullptr) {
            Position at = pair.at;
            at.is_optional = at.is_optional || (at.depth == 0 && i >= pair.a.fixed.size());
            return decompose(a, b, at, [&] { return tuple_elements(pair, i + 1, next); });
        }
        if (!juliet::is_subtype(a.type, b.type)) return false;
    }
    return next();
}

}  // namespace juliet::types
