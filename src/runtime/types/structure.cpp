// Questions that the structure of a type answers without subtyping: variables, members, identity and hashes.
#include <algorithm>

#include "runtime/module.h"
#include "runtime/types/internal.h"
#include "support/hash.h"

namespace juliet {

using namespace types;

namespace {

// The variables that enclosing `UnionAll`s bind. When two types are compared, `partner` is the other's variable.
struct Binder {
    const TypeVar* var;
    const TypeVar* partner;
    const Binder* outer;
};

bool is_bound(const Object* var, const Binder* binder) {
    for (; binder != nullptr; binder = binder->outer) {
        if (binder->var == var) return true;
    }
    return false;
}

// Whether `wanted`, or any variable if that is null, is free in `type`.
bool finds_free_var(Value type, const TypeVar* wanted, const Binder* binder) {
    if (type == nullptr) return false;
    if (auto* data = as<DataType>(type)) {
        if (!data->has(kHasFreeTypeVars)) return false;
        if (wanted == nullptr && binder == nullptr) return true;
        check_stack();
        return std::ranges::any_of(*data->parameters, [&](Value p) { return finds_free_var(p, wanted, binder); });
    }
    if (is<TypeVar>(type)) return (wanted == nullptr || wanted == type) && !is_bound(type, binder);
    if (is<UnionType>(type)) {
        for (; is<UnionType>(type); type = static_cast<UnionType*>(type)->b) {
            if (finds_free_var(static_cast<UnionType*>(type)->a, wanted, binder)) return true;
        }
        return finds_free_var(type, wanted, binder);
    }
    if (auto* all = as<UnionAll>(type)) {
        check_stack();
        const Binder inner{all->var, nullptr, binder};
        return finds_free_var(all->var->lower, wanted, binder) || finds_free_var(all->var->upper, wanted, binder) ||
               finds_free_var(all->body, wanted, &inner);
    }
    auto* vararg = as<Vararg>(type);
    return vararg != nullptr &&
           (finds_free_var(vararg->element, wanted, binder) || finds_free_var(vararg->count, wanted, binder));
}

template <bool CompareNames>
bool same_structure(Value a, Value b, const Binder* binder) {
    if (a == nullptr || b == nullptr) return a == b;
    if (a == b && (binder == nullptr || !has_free_type_vars(a))) return true;
    if (type_of(a) != type_of(b)) return false;
    if (is<TypeVar>(a)) {
        for (; binder != nullptr; binder = binder->outer) {
            if (binder->var == a || binder->partner == b) return binder->var == a && binder->partner == b;
        }
        return a == b;
    }
    check_stack();
    if (auto* x = as<DataType>(a)) {
        auto* y = static_cast<DataType*>(b);
        if (x->name != y->name) return false;
        if (CompareNames ? x->hash != y->hash || !x->has(kHasFreeTypeVars) : is_unique(x) || is_unique(y)) return false;
        return std::ranges::equal(*x->parameters, *y->parameters,
                                  [&](Value p, Value q) { return same_structure<CompareNames>(p, q, binder); });
    }
    if (auto* x = as<UnionType>(a)) {
        auto* y = static_cast<UnionType*>(b);
        return same_structure<CompareNames>(x->a, y->a, binder) && same_structure<CompareNames>(x->b, y->b, binder);
    }
    if (auto* x = as<UnionAll>(a)) {
        auto* y = static_cast<UnionAll*>(b);
        const Binder inner{x->var, y->var, binder};
        return (!CompareNames || x->var->name == y->var->name) &&
               same_structure<CompareNames>(x->var->lower, y->var->lower, binder) &&
               same_structure<CompareNames>(x->var->upper, y->var->upper, binder) &&
               same_structure<CompareNames>(x->body, y->body, &inner);
    }
    if (auto* x = as<Vararg>(a)) {
        auto* y = static_cast<Vararg*>(b);
        return same_structure<CompareNames>(x->element, y->element, binder) &&
               same_structure<CompareNames>(x->count, y->count, binder);
    }
    return egal(a, b);
}

uint64_t set_bits(uint64_t hash) {
    uint64_t bits = 0;
    for (int i = 0; i < 3; ++i, hash /= 64) bits |= uint64_t{1} << hash % 64;
    return bits;
}

// The set of the names and the unique types that `type` mentions, as a Bloom filter. Unlike their order and their
// number, it does not change when unions are distributed over tuples or `UnionAll`s are moved.
uint64_t mentioned_types(Value type) {
    check_stack();
    if (auto* all = as<UnionAll>(type)) return mentioned_types(all->body) | mentioned_types(all->var->upper);
    if (auto* both = as<UnionType>(type)) return mentioned_types(both->a) | mentioned_types(both->b);
    if (auto* vararg = as<Vararg>(type)) return mentioned_types(vararg_element(vararg));
    auto* data = as<DataType>(type);
    if (data == nullptr || data == core.any_type) return 0;
    if (is_unique(data) && data->name != core.tuple_name) return set_bits(data->hash);
    uint64_t bits = set_bits(data->name->hash);
    for (Value parameter : *data->parameters) bits |= mentioned_types(parameter);
    return bits;
}

}  // namespace

namespace types {

void ValueList::grow() {
    capacity_ *= 4;
    spilled_.resize(capacity_);
    if (data_ == inline_) std::copy_n(inline_, size_, spilled_.begin());
    data_ = spilled_.data();
}

void append_union_members(Value type, ValueList& members) {
    for (; is<UnionType>(type); type = static_cast<UnionType*>(type)->b) {
        append_union_members(static_cast<UnionType*>(type)->a, members);
    }
    members.push(type);
}

Occurrences occurrences(const TypeVar* var, Value type) {
    if (type == var) return {.covariant = 1};
    check_stack();
    Occurrences total;
    const auto add = [&](Occurrences part, uint32_t covariant) {
        total = {covariant, total.invariant || part.invariant, total.in_bounds || part.in_bounds};
    };
    if (auto* both = as<UnionType>(type)) {
        total = occurrences(var, both->a);
        const Occurrences other = occurrences(var, both->b);
        add(other, std::max(total.covariant, other.covariant));
    } else if (auto* all = as<UnionAll>(type)) {
        if (all->var != var) total = occurrences(var, all->body);
        for (Value bound : {all->var->lower, all->var->upper}) {
            if (!occurs_in(var, bound)) continue;
            total.in_bounds = true;
            total.invariant = total.invariant || occurrences(var, bound).invariant;
        }
    } else if (auto* vararg = as<Vararg>(type)) {
        total = occurrences(var, vararg_element(vararg));
        total.covariant *= 2;
        total.invariant = total.invariant || vararg->count == var;
    } else if (auto* tuple = as_tuple_type(type); tuple != nullptr && tuple->has(kHasFreeTypeVars)) {
        for (Value element : *tuple->parameters) {
            const Occurrences part = occurrences(var, element);
            add(part, total.covariant + part.covariant);
        }
    } else {
        total.invariant = occurs_in(var, type);
    }
    return total;
}

bool same_but_for_names(Value a, Value b) { return same_structure<false>(a, b, nullptr); }

uint64_t equality_hash(Value parameter) {
    if (is_unique(parameter)) return static_cast<DataType*>(parameter)->hash;
    if (!is_type_or_var(parameter)) return type_hash(parameter);
    // The unique members of a union are summed instead, since many would fill the filter.
    ValueList members;
    append_union_members(unwrap_union_all(parameter), members);
    uint64_t sum = 0;
    uint64_t mentioned = 0;
    for (auto* all = as<UnionAll>(parameter); all != nullptr; all = as<UnionAll>(all->body)) {
        mentioned |= mentioned_types(all->var->upper);
    }
    for (Value member : members) {
        if (is_unique(member) && as_tuple_type(member) == nullptr) {
            sum += static_cast<DataType*>(member)->hash;
        } else {
            mentioned |= mentioned_types(member);
        }
    }
    return hash_mix(sum, mentioned);
}

}  // namespace types

bool has_free_type_vars(Value type) { return finds_free_var(type, nullptr, nullptr); }
bool occurs_in(const TypeVar* var, Value type) { return finds_free_var(type, var, nullptr); }
bool types_egal(Value a, Value b) { return same_structure<true>(a, b, nullptr); }

uint64_t type_hash(Value type) {
    if (type == nullptr || type == core.bottom) return 1;
    if (auto* data = as<DataType>(type)) return data->hash;
    if (is_int(type)) return hash_mix(2, unbox<uint64_t>(type));
    if (auto* symbol = as<Symbol>(type)) return symbol->hash;
    if (auto* var = as<TypeVar>(type)) return var->name->hash;
    if (auto* module = as<Module>(type)) return module->hash;
    check_stack();
    if (auto* both = as<UnionType>(type)) return hash_mix(type_hash(both->a), type_hash(both->b));
    if (auto* all = as<UnionAll>(type)) return hash_mix(type_hash(all->body), type_hash(all->var->upper) + 3);
    if (auto* vararg = as<Vararg>(type)) return hash_mix(type_hash(vararg->element) + 4, type_hash(vararg->count));
    return object_id(type);
}

Value rewrap_union_all(Value body, Value original) {
    auto* all = as<UnionAll>(original);
    if (all == nullptr) return body;
    check_stack();
    if (auto* vararg = as<Vararg>(body)) {
        Value count = is<TypeVar>(vararg->count != nullptr ? vararg->count : body) ? nullptr : vararg->count;
        return make_vararg(rewrap_union_all(vararg_element(vararg), original), count);
    }
    return is_type_or_var(body) ? make_union_all(all->var, rewrap_union_all(body, all->body)) : body;
}

// A union is a chain through `b`: no `a` is a union.
size_t union_member_count(Value type) {
    size_t count = 1;
    for (; is<UnionType>(type); type = static_cast<UnionType*>(type)->b) ++count;
    return count;
}

Value union_member(Value type, size_t index) {
    for (; index > 0; --index) type = static_cast<UnionType*>(type)->b;
    return is<UnionType>(type) ? static_cast<UnionType*>(type)->a : type;
}

int64_t union_member_index(Value type, const Object* member) {
    int64_t index = 0;
    for (; is<UnionType>(type); type = static_cast<UnionType*>(type)->b, ++index) {
        if (static_cast<UnionType*>(type)->a == member) return index;
    }
    return type == member ? index : -1;
}

}  // namespace juliet
