// Making, ordering, joining and narrowing the elements of the lattice.
#include "inference/lattice.h"

#include <algorithm>

#include "runtime/errors.h"
#include "runtime/object.h"

namespace juliet {
namespace {

constexpr size_t kMaxUnionMembers = 4;
constexpr uint32_t kMaxJoinedElementSize = 24;
constexpr uint32_t kMaxTupleDepth = 3;

using TypeList = ScannedList<Value>;

void append_members(Value type, TypeList& members) {
    while (auto* both = as<UnionType>(type)) {
        append_members(both->a, members);
        type = both->b;
    }
    if (type != core.bottom) members.push_back(type);
}

DataType* data_type_inside(Value type) { return as<DataType>(unwrap_union_all(type)); }

// A tuple's type has the kind of an element that is a type, never a `Type{T}`.
Value tuple_element_type(Value type) {
    if (auto* both = as<UnionType>(type)) {
        Value a = tuple_element_type(both->a);
        Value b = tuple_element_type(both->b);
        return a == both->a && b == both->b ? type : make_union(a, b);
    }
    const DataType* data = data_type_inside(type);
    if (data == nullptr || data->name != core.type_name) return type;
    Value known = Lattice::of(type).constant();
    return known != nullptr ? type_of(known) : core.type_name->wrapper;
}

bool has_fixed_length(const DataType* tuple) {
    return tuple->parameters->size() == 0 || !is<Vararg>(tuple->parameters->values().back());
}

Value join_tuple_types(Value a, Value b) {
    auto* left = as<DataType>(a);
    auto* right = as<DataType>(b);
    if (left == nullptr || right == nullptr) return core.any_tuple_type;
    const auto join_elements = [](Value x, Value y) -> Value {
        if (!is_type(x) || !is_type(y)) return core.any_type;
        Value joined = join_types(x, y);
        const bool grew = joined != x && joined != y;
        return grew && type_size(joined, kMaxJoinedElementSize) >= kMaxJoinedElementSize ? core.any_type : joined;
    };
    TypeList elements;
    if (left->parameters->size() == right->parameters->size() && has_fixed_length(left) && has_fixed_length(right)) {
        for (size_t i = 0; i < left->parameters->size(); ++i) {
            elements.push_back(join_elements(left->parameter(i), right->parameter(i)));
        }
        return make_tuple_type(elements);
    }
    Value element = core.bottom;
    for (const DataType* tuple : {left, right}) {
        for (Value parameter : *tuple->parameters) {
            auto* repeated = as<Vararg>(parameter);
            element = join_elements(element, repeated != nullptr ? vararg_element(repeated) : parameter);
        }
    }
    elements.push_back(make_vararg(element, nullptr));
    return make_tuple_type(elements);
}

// How deeply tuples that are not concrete are nested.
uint32_t tuple_depth(Value type) {
    if (auto* both = as<UnionType>(type)) return std::max(tuple_depth(both->a), tuple_depth(both->b));
    if (auto* repeated = as<Vararg>(type)) return tuple_depth(vararg_element(repeated));
    const DataType* tuple = as_instance_of(type, core.tuple_name);
    if (tuple == nullptr || tuple->has(kConcrete)) return 0;
    uint32_t depth = 0;
    for (Value element : *tuple->parameters) depth = std::max(depth, tuple_depth(element));
    return depth + 1;
}

// Tuples are covariant, so a loop that wraps a value in one would add a wider member in every round.
Value limit_nesting(Value type) {
    if (auto* both = as<UnionType>(type)) {
        Value a = limit_nesting(both->a);
        Value b = limit_nesting(both->b);
        return a == both->a && b == both->b ? type : make_union(a, b);
    }
    const DataType* tuple = as_instance_of(type, core.tuple_name);
    if (tuple == nullptr || tuple->has(kConcrete)) return type;
    TypeList elements(tuple->parameters->values());
    for (Value& element : elements) {
        auto* repeated = as<Vararg>(element);
        if (is_concrete(element) ||
            tuple_depth(repeated != nullptr ? vararg_element(repeated) : element) < kMaxTupleDepth)
            continue;
        element = repeated != nullptr ? static_cast<Value>(make_vararg(core.any_type, nullptr)) : core.any_type;
    }
    return make_tuple_type(elements);
}

// Replaces members that are instances of one parametric type by a single member.
void merge_namesakes(TypeList& members) {
    for (size_t i = 0; i < members.size(); ++i) {
        const DataType* first = data_type_inside(members[i]);
        for (size_t j = members.size(); first != nullptr && --j > i;) {
            const DataType* other = data_type_inside(members[j]);
            if (other == nullptr || other->name != first->name) continue;
            const bool tuples = first->name == core.tuple_name;
            members[i] = tuples ? join_tuple_types(members[i], members[j]) : first->name->wrapper;
            members.erase_at(j);
        }
    }
}

Value common_ancestor(const TypeList& members) {
    for (DataType* type = data_type_inside(members[0]); type != nullptr && type != core.any_type; type = type->super) {
        bool holds_all = true;
        for (Value member : members) holds_all = holds_all && fits(member, type->name->wrapper);
        if (holds_all) return type->name->wrapper;
    }
    return core.any_type;
}

// Field `index` of a partial value, or of a constant of the same type. Not set if the field is undefined.
Lattice known_field(Lattice value, size_t index) {
    if (value.is_partial()) return value.fields()[index];
    Value field = get_field(value.constant(), index);
    return field != nullptr ? Lattice::exactly(field) : Lattice();
}

bool has_known_fields(Lattice value) {
    if (value.is_partial()) return true;
    Value constant = value.constant();
    return constant != nullptr && !is_type(constant) && !type_of(constant)->name->is_mutable &&
           layout_of(constant)->kind == LayoutKind::Fields && field_count(constant) > 0;
}

Lattice join_fields(Lattice a, Lattice b) {
    auto* type = static_cast<DataType*>(a.type());
    ScannedList<Lattice> fields;
    const size_t count = a.is_partial() ? a.fields().size() : field_count(a.constant());
    for (size_t i = 0; i < count; ++i) {
        const Lattice left = known_field(a, i);
        const Lattice right = known_field(b, i);
        if (!left.is_set() || !right.is_set()) return Lattice::of(type);
        Value declared = field_types(type)->at(i);
        const Lattice joined = join(left, right);
        fields.push_back(fits(joined.type(), declared) ? joined : Lattice::of(declared));
    }
    return Lattice::partial(type, fields);
}

// A constant Bool is a conditional that says nothing where it holds.
Lattice branch_of(Lattice value, bool outcome) {
    if (value.is_conditional()) return value.when(outcome);
    return value.encoded() == box_bool(!outcome) ? Lattice::bottom() : Lattice::any();
}

Lattice join_conditionals(Lattice a, Lattice b) {
    if (a.is_conditional() && b.is_conditional() && a.slot() != b.slot()) return Lattice::boolean();
    const Lattice if_true = join(branch_of(a, true), branch_of(b, true));
    const Lattice if_false = join(branch_of(a, false), branch_of(b, false));
    return Lattice::conditional(a.is_conditional() ? a.slot() : b.slot(), if_true, if_false);
}

Value meet_types(Value type, Value bound) {
    if (fits(type, bound)) return type;
    if (auto* both = as<UnionType>(type)) return make_union(meet_types(both->a, bound), meet_types(both->b, bound));
    if (is_concrete(type) && !is_kind(type)) return core.bottom;
    if (fits(bound, type)) return bound;
    Value common = intersect(type, bound);
    return !has_free_type_vars(common) && fits(common, type) ? common : type;
}

void count_nodes(Value type, uint32_t limit, uint32_t& count) {
    if (count >= limit) return;
    ++count;
    if (auto* data = as<DataType>(type)) {
        for (Value parameter : *data->parameters) count_nodes(parameter, limit, count);
    } else if (auto* both = as<UnionType>(type)) {
        count_nodes(both->a, limit, count);
        count_nodes(both->b, limit, count);
    } else if (auto* all = as<UnionAll>(type)) {
        count_nodes(all->body, limit, count);
    } else if (auto* repeated = as<Vararg>(type)) {
        count_nodes(vararg_element(repeated), limit, count);
    } else if (is_tuple(type)) {
        count += static_cast<uint32_t>(field_count(type));
    }
}

}  // namespace

Lattice Lattice::tagged(Tag tag, Value type, Values details) {
    SimpleVector* parts = allocate_svec(2 + details.size());
    parts->set(0, box_int(static_cast<int64_t>(tag)));
    parts->set(1, type);
    for (size_t i = 0; i < details.size(); ++i) parts->set(2 + i, details[i]);
    return Lattice(parts);
}

Lattice Lattice::exactly(Value value) {
    DataType* type = type_of(value);
    if (is_type(value) && !has_free_type_vars(value)) return Lattice(type_type_of(value));
    if (type->instance != nullptr) return Lattice(type);
    const bool ambiguous = is_type(value) || is<SimpleVector>(value) || is<Vararg>(value);
    return ambiguous ? tagged(Tag::Constant, type, {&value, 1}) : Lattice(value);
}

Lattice Lattice::partial(DataType* type, Lattices fields) {
    ScannedList<Value> details;
    bool tells_more = false;
    const SimpleVector* declared = field_types(type);
    for (size_t i = 0; i < fields.size(); ++i) {
        const Lattice field = fields[i].is_template() ? fields[i].widened() : fields[i].unconditional();
        tells_more = tells_more || !field.is_just_type() || !fits(declared->at(i), field.type());
        details.push_back(field.encoded());
    }
    return tells_more ? tagged(Tag::Partial, type, details) : Lattice(type);
}

Lattice Lattice::tuple(Lattices elements) {
    TypeList parts;
    for (const Lattice element : elements) {
        if (element.is_bottom()) return bottom();
        if (Value constant = element.constant()) parts.push_back(constant);
    }
    if (parts.size() == elements.size()) return exactly(make_tuple(parts));
    parts.clear();
    for (const Lattice element : elements) {
        auto* repeated = as<Vararg>(element.encoded());
        parts.push_back(repeated != nullptr ? make_vararg(tuple_element_type(vararg_element(repeated)), nullptr)
                                            : tuple_element_type(element.type()));
    }
    Value type = make_tuple_type(parts);
    if (elements.back().is_rest() || !is<DataType>(type)) return Lattice(type);
    return partial(static_cast<DataType*>(type), elements);
}

Lattice Lattice::conditional(uint32_t slot, Lattice if_true, Lattice if_false) {
    if (if_true.is_bottom() != if_false.is_bottom()) return boolean(if_false.is_bottom());
    if (if_true == if_false) return boolean();
    const Value details[] = {box_int(slot), if_true.unconditional().encoded(), if_false.unconditional().encoded()};
    return tagged(Tag::Conditional, core.bool_type, details);
}

Lattice Lattice::type_template(Value value) {
    if (is_type(value) && !has_free_type_vars(value)) return exactly(value);
    return tagged(Tag::Template, type_of(value), {&value, 1});
}

bool overlaps(Value a, Value b) {
    if (a == core.bottom || b == core.bottom) return false;
    if (is_concrete(a) && !is_kind(a)) return fits(a, b);
    if (is_concrete(b) && !is_kind(b)) return fits(b, a);
    return a == core.any_type || b == core.any_type || !are_disjoint(a, b);
}

bool is_within(Lattice a, Lattice b) {
    if (a.encoded() == b.encoded() || a.is_bottom()) return true;
    if (b.is_just_type()) return fits(a.type(), b.type());
    if (b.is_conditional()) {
        if (a.type() != core.bool_type || (a.is_conditional() && a.slot() != b.slot())) return false;
        return is_within(branch_of(a, true), b.when(true)) && is_within(branch_of(a, false), b.when(false));
    }
    if (!b.is_partial()) return a == b;
    if (!has_known_fields(a) || !fits(a.type(), b.type())) return false;
    for (size_t i = 0; i < b.fields().size(); ++i) {
        const Lattice field = known_field(a, i);
        if (!field.is_set() || !is_within(field, b.fields()[i])) return false;
    }
    return true;
}

Value join_types(Value a, Value b) {
    if (fits(b, a)) return a;
    if (fits(a, b)) return b;
    check_stack();
    Value both = make_union(a, limit_nesting(b));
    TypeList members;
    append_members(both, members);
    if (members.size() <= kMaxUnionMembers) return both;
    merge_namesakes(members);
    if (members.size() <= kMaxUnionMembers) return make_union(members);
    // `Nothing` stays apart, so that a test for it still recovers the rest.
    const size_t nothing = members.index_of(core.nothing_type);
    if (nothing == members.size()) return common_ancestor(members);
    members.erase_at(nothing);
    return make_union(core.nothing_type, common_ancestor(members));
}

Lattice join(Lattice a, Lattice b) {
    if (a.is_just_type() && b.is_just_type()) return Lattice::of(join_types(a.type(), b.type()));
    if (is_within(b, a)) return a;
    if (is_within(a, b)) return b;
    if (egal(a.type(), b.type())) {
        if (a.is_conditional() || b.is_conditional()) return join_conditionals(a, b);
        if (has_known_fields(a) && has_known_fields(b)) return join_fields(a, b);
    }
    return Lattice::of(join_types(a.type(), b.type()));
}

Lattice meet(Lattice value, Value type) {
    if (fits(value.type(), type)) return value;
    if (Value constant = value.constant()) return isa(constant, type) ? value : Lattice::bottom();
    return Lattice::of(meet_types(value.type(), type));
}

Lattice subtract(Lattice value, Value type) {
    if (fits(value.type(), type)) return Lattice::bottom();
    if (!is<UnionType>(value.encoded())) return value;
    TypeList members;
    append_members(value.type(), members);
    const size_t count = members.size();
    for (size_t i = count; i-- > 0;) {
        if (fits(members[i], type)) members.erase_at(i);
    }
    return members.size() == count ? value : Lattice::of(make_union(members));
}

Value close_type(Value part, Value whole) {
    while (auto* var = as<TypeVar>(part)) part = var->upper;
    if (!is_type(part)) return core.any_type;
    if (!has_free_type_vars(part)) return part;
    Value closed = rewrap_union_all(part, whole);
    return has_free_type_vars(closed) ? core.any_type : closed;
}

Value subtypes_of(Value bound) {
    if (bound == core.any_type) return core.type_name->wrapper;
    TypeVar* var = make_type_var("T"_sym, core.bottom, bound);
    return make_union_all(var, type_type_of(var));
}

DenotedType denoted_type(Lattice value) {
    if (Value constant = value.constant()) {
        if (!is_type(constant)) return {core.bottom, false};
        return has_free_type_vars(constant) ? DenotedType{core.any_type, false} : DenotedType{constant, true};
    }
    if (auto* both = as<UnionType>(value.type())) {
        return {make_union(denoted_type(Lattice::of(both->a)).bound, denoted_type(Lattice::of(both->b)).bound), false};
    }
    const DataType* data = as_instance_of(unwrap_union_all(value.type()), core.type_name);
    return {data != nullptr ? close_type(data->parameter(0), value.type()) : core.any_type, false};
}

uint32_t type_size(Value type, uint32_t limit) {
    uint32_t count = 0;
    count_nodes(type, limit, count);
    return count;
}

std::string describe(Lattice element) {
    if (element.is_just_type() || element.is_rest()) return describe(element.encoded());
    if (element.is_template()) return "Template(" + describe(element.constant_or_template()) + ")";
    if (element.is_conditional()) {
        return "Conditional(_" + std::to_string(element.slot()) + ", " + describe(element.when(true)) + ", " +
               describe(element.when(false)) + ")";
    }
    if (!element.is_partial()) return "Const(" + describe(element.constant()) + ")";
    std::string text = "Partial(" + describe(element.type());
    for (const Lattice field : element.fields()) text += ", " + describe(field);
    return text + ")";
}

}  // namespace juliet
