// Subtyping with type variables, after Zappa Nardelli et al., "Julia Subtyping: A Rational Reconstruction" (2018).
//
// A variable bound on the left of `<:` is universal and one bound on the right existential. An existential variable
// collects bounds, and each of its lower bounds must be a subtype of each of its upper bounds.
//
// The search backtracks by continuations: a step is given the rest of the proof, and succeeds only if that does. So
// variables and bounds live in the frames of the steps that add them, and are undone by returning. Types are never
// renamed: a `Term` pairs one with the scope that gives its variables their meaning.
#pragma once

#include "runtime/types/internal.h"

namespace juliet::types {

struct Variable;

// `scope` is null if `type` has no variable of the query, and is the variable itself if `type` is one.
struct Term {
    Value type;
    Variable* scope;
};

struct Bound {
    Term term;
    const Bound* next;
    bool is_invariant;         // comes from inside a parameter, and so not from the type of an argument
    bool is_optional = false;  // comes from only some of the values on the left
};

struct Variable {
    TypeVar* var;
    Variable* outer = nullptr;  // the scope of its declared bounds
    Value body = nullptr;
    int32_t depth = 0;  // how many invariant parameters enclose its `UnionAll`
    bool is_existential = false;
    uint32_t covariant_uses = 0;
    const Bound* lowers = nullptr;
    const Bound* uppers = nullptr;
    // An unknown tuple length may be another one plus a constant.
    const Variable* base = nullptr;
    int64_t offset = 0;
    // Set if the caller wants its value.
    int32_t environment_index = -1;
    const Variable* previous_wanted = nullptr;
};

Term make_term(Value type, Variable* scope);
bool same_term(Term a, Term b);
inline Variable* variable_of(Term term) { return is<TypeVar>(term.type) ? term.scope : nullptr; }

// The rest of a proof. It refers to a function object that must outlive it.
class Continuation {
public:
    template <class Function>
    Continuation(const Function& function)  // NOLINT(google-explicit-constructor)
        : function_(&function), call_([](const void* f) { return (*static_cast<const Function*>(f))(); }) {}
    bool operator()() const { return call_(function_); }

private:
    const void* function_;
    bool (*call_)(const void*);
};

class Solver {
public:
    bool is_subtype(Value a, Value b);
    bool is_subtype(Value a, Value b, gc::Vector<Value>& environment);

private:
    struct Position {
        int32_t depth = 0;
        int16_t environment_index = -1;  // of the next `UnionAll` on the right, if it is one of the outermost
        bool is_element : 1 = false;     // of a tuple, where uses of a variable count for the diagonal rule
        bool is_member : 1 = false;      // of a union on the left, outside all parameters
        bool is_optional : 1 = false;

        [[nodiscard]] Position element() const { return {depth, -1, true, is_member, is_optional}; }
        [[nodiscard]] Position bound() const { return {depth, -1, false, is_member, is_optional}; }
        [[nodiscard]] Position parameter() const { return {depth + 1, -1, false, false, is_optional}; }
        [[nodiscard]] Position alternative() const {
            return {depth, -1, is_element, is_member, is_optional || is_member};
        }
    };
    struct TuplePair;

    bool subtype(Term a, Term b, Position at, Continuation next);
    bool decompose(Term a, Term b, Position at, Continuation next);
    bool equal(Term a, Term b, Position at, Continuation next);
    template <class Attempt>
    bool first_of(size_t count, Continuation next, Attempt attempt);

    bool universal_below(Term a, Term b, Position at, Continuation next);
    bool below_choice(Term a, Term b, Position at, Continuation next);
    bool open_existential(Term a, Term b, Position at, Continuation next);
    bool add_lower(Variable* variable, Term lower, Position at, Continuation next);
    bool add_upper(Variable* variable, Term upper, Position at, Continuation next);
    bool below_all(Term lower, const Bound* uppers, Position at, Continuation next);
    bool above_all(const Bound* lowers, Term upper, Position at, Continuation next);
    bool enforce_diagonal(Variable* variable, Position at, Continuation next);

    bool nominal(Term a, Term b, Position at, Continuation next);
    bool equal_parameters(Term a, Term b, size_t first, Position at, Continuation next);
    bool tuples(Term a, Term b, Position at, Continuation next);
    bool tuple_elements(const TuplePair& pair, size_t first, Continuation next);
    bool equal_lengths(Term a, int64_t a_extra, Term b, int64_t b_extra, Position at, Continuation next);

    size_t constraint_count_ = 0;  // on the current path of the search
    const Variable* wanted_ = nullptr;
};

// The value that the bounds of an existential variable determine, or a `TypeVar` that encloses all possible ones.
Value solution_of(const Variable& variable, bool arguments_are_exact);

}  // namespace juliet::types
