// Making the types that are not cached: unions, `UnionAll`s, their variables, and `Vararg`.
#include <algorithm>

#include "runtime/module.h"
#include "runtime/types/internal.h"

namespace juliet {

using namespace types;

namespace {

// Orders by module and name, then by the first few parameters. Whatever is not a named type comes last.
int compare_names(Value a, Value b) {
    auto* x = as<DataType>(a);
    auto* y = as<DataType>(b);
    if (x == nullptr || y == nullptr) return static_cast<int>(x == nullptr) - static_cast<int>(y == nullptr);
    if (x == y) return 0;
    if (x->name != y->name) {
        if (const int order = x->name->module->name->view().compare(y->name->module->name->view())) return order;
        if (const int order = x->name->name->view().compare(y->name->name->view())) return order;
    }
    check_stack();
    const size_t shared = std::min(x->parameters->size(), y->parameters->size());
    for (size_t i = 0; i < std::min<size_t>(shared, 3); ++i) {
        if (const int order = compare_names(x->parameter(i), y->parameter(i))) return order;
    }
    return static_cast<int>(x->parameters->length - y->parameters->length);
}

int member_rank(Value member) {
    auto* data = as<DataType>(member);
    if (data == nullptr) return 3;
    if (data->instance != nullptr) return 0;
    return data->has(kIsBits) ? 1 : 2;
}

bool precedes(Value a, Value b) {
    const int rank_a = member_rank(a);
    const int rank_b = member_rank(b);
    if (rank_a != rank_b) return rank_a < rank_b;
    if (const int order = compare_names(unwrap_union_all(a), unwrap_union_all(b))) return order < 0;
    // Values as parameters decide last, so that the selector bytes of equal unions mean the same.
    if (!is_concrete(a) || !is_concrete(b)) return false;
    const Values first = static_cast<DataType*>(a)->parameters->values();
    const Values second = static_cast<DataType*>(b)->parameters->values();
    for (size_t i = 0; i < first.size() && i < second.size(); ++i) {
        if (egal(first[i], second[i])) continue;
        if (is_int(first[i]) && is_int(second[i])) return unbox<int64_t>(first[i]) < unbox<int64_t>(second[i]);
        if (is<Symbol>(first[i]) && is<Symbol>(second[i])) {
            return static_cast<Symbol*>(first[i])->view() < static_cast<Symbol*>(second[i])->view();
        }
        break;
    }
    return type_hash(a) < type_hash(b);
}

bool is_covered_by(Value member, Value other) {
    if (member == other || other == core.any_type) return true;
    if (is_concrete(member) && is_concrete(other)) return false;
    if (is<TypeVar>(other)) return false;  // absorbing a member could make the variable diagonal
    // What a variable will stand for may be of another kind than the type that mentions it.
    if (is_kind(other) && type_parameter_of(member) != nullptr && has_free_type_vars(member)) return false;
    return is_subtype(member, other);
}

void add_member(ValueList& members, Value member) {
    if (member == core.bottom) return;
    if (type_parameter_of(member) == core.bottom && members.size() > 0) member = core.bottom_type;
    if (std::ranges::any_of(members, [&](Value other) { return is_covered_by(member, other); })) return;
    Value* end = std::remove_if(members.begin(), members.end(), [&](Value old) { return is_covered_by(old, member); });
    members.truncate(static_cast<size_t>(end - members.begin()));
    members.push(member);
    for (size_t i = members.size() - 1; i > 0 && precedes(members[i], members[i - 1]); --i) {
        std::swap(members[i], members[i - 1]);
    }
}

}  // namespace

TypeVar* make_type_var(Symbol* name, Value lower, Value upper) {
    if (!is_type_or_var(lower)) throw_type_error("TypeVar", "lower bound", core.type_name->wrapper, lower);
    if (!is_type_or_var(upper)) throw_type_error("TypeVar", "upper bound", core.type_name->wrapper, upper);
    auto* var = make<TypeVar>();
    var->name = name;
    var->lower = lower;
    var->upper = upper;
    return var;
}

Value make_union(Values members) {
    ValueList flat;
    for (Value member : members) {
        if (!is_type_or_var(member)) throw_type_error("Union", "", core.type_name->wrapper, member);
        append_union_members(member, flat);
    }
    if (members.size() == 1) return members[0];
    ValueList kept;
    for (Value member : flat) add_member(kept, member);
    if (kept.size() == 0) return core.bottom;
    Value result = kept[kept.size() - 1];
    for (size_t i = kept.size() - 1; i-- > 0;) {
        auto* both = make<UnionType>();
        both->a = kept[i];
        both->b = result;
        result = both;
    }
    return result;
}

Value make_union_all(TypeVar* var, Value body) {
    if (auto* vararg = as<Vararg>(body)) {
        return make_vararg(make_union_all(var, vararg_element(vararg)), vararg->count == var ? nullptr : vararg->count);
    }
    if (!is_type_or_var(body)) throw_type_error("UnionAll", "", core.type_name->wrapper, body);
    if (body == var) return var->upper;
    if (!occurs_in(var, body)) return body;
    auto* all = make<UnionAll>();
    all->var = var;
    all->body = body;
    return all;
}

Vararg* make_vararg(Value element, Value count) {
    if (element != nullptr && !is_valid_parameter(element)) {
        throw_type_error("Vararg", "type", core.type_name->wrapper, element);
    }
    if (count != nullptr && !is<TypeVar>(count)) {
        if (!is_int(count)) throw_type_error("Vararg", "count", core.int64_type, count);
        const auto length = unbox<int64_t>(count);
        if (length < 0) throw_error("Vararg length is negative: " + std::to_string(length));
    }
    auto* vararg = make<Vararg>();
    vararg->element = element;
    vararg->count = count;
    return vararg;
}

}  // namespace juliet
