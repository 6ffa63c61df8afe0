#include "wasm/type_flow.h"

#include <algorithm>

#include "jitlayers/reachability.h"
#include "runtime/object.h"
#include "runtime/types.h"

namespace juliet::wasm {
namespace {

constexpr size_t kWhole = ~size_t{0};

bool is_union_of_kinds(Value type) {
    for (size_t i = 0; i < union_member_count(type); ++i) {
        if (!jit::is_exact_type(union_member(type, i))) return false;
    }
    return true;
}

}  // namespace

Value kind_of(Value value) {
    return is_type(value) && !has_free_type_vars(value) ? type_type_of(value) : type_of(value);
}

Value type_named_by(Value kind) {
    const DataType* singleton = as_instance_of(kind, core.type_name);
    return singleton != nullptr ? singleton->parameter(0) : nullptr;
}

DataType* concrete_type_of(Value kind) {
    if (Value type = type_named_by(kind)) return type_of(type);
    return kind != core.any_type ? static_cast<DataType*>(kind) : nullptr;
}

Value only_value_of(Value kind) {
    Value type = type_named_by(kind);
    return type != nullptr ? type : static_cast<DataType*>(kind)->instance;
}

TypeFlow::Place TypeFlow::make_place(Value bound) {
    if (bound == core.bottom_type) bound = type_type_of(core.bottom);
    if (const auto known = fixed_.find(bound); known != fixed_.end()) return known->second;
    const auto place = static_cast<Place>(nodes_.size());
    const size_t count = union_member_count(bound);
    const bool is_open = union_member(bound, count - 1) == core.any_type;  // see `ir/ssa.h`
    nodes_.push_back({.bound = is_open ? core.any_type : bound});
    kept_.push_back(bound);
    if (bound != core.bottom && !is_union_of_kinds(bound)) return place;
    for (size_t i = 0; bound != core.bottom && i < count; ++i) node(place).kinds.push_back(union_member(bound, i));
    node(place).is_fixed = true;
    return fixed_[bound] = place;
}

TypeFlow::Place TypeFlow::named_place(Value owner, size_t index, Value bound) {
    const auto [entry, is_new] = named_.try_emplace({owner, index});
    if (is_new) entry->second = make_place(bound), kept_.push_back(owner);
    return entry->second;
}

TypeFlow::Place TypeFlow::field(DataType* type, size_t index) {
    return named_place(type, index, field_types(type)->at(index));
}

TypeFlow::Place TypeFlow::elements(Value element_type) {
    if (is<DataType>(element_type)) return named_place(element_type, kWhole, element_type);
    auto same = std::ranges::find_if(element_types_, [&](Value type) { return types_equal(type, element_type); });
    if (same == element_types_.end()) same = element_types_.insert(same, element_type);
    return named_place(*same, kWhole, *same);
}

TypeFlow::Place TypeFlow::vector_items() { return named_place(core.empty_vector, kWhole, core.any_type); }

TypeFlow::Place TypeFlow::global(Binding* binding) {
    const Place place = named_place(binding, kWhole, core.any_type);
    if (binding->value != nullptr) connect(constant(binding->value), place);
    return place;
}

TypeFlow::Place TypeFlow::constant(Value value) {
    note_contents(value);
    Value kind = kind_of(value);
    if (jit::is_exact_type(kind)) return make_place(kind);
    const Place place = named_place(core.any_type, 0, core.any_type);
    add(place, core.any_type);
    return place;
}

// Types are left alone until their fields are read, and the runtime's other objects are cut off as in the heap image.
void TypeFlow::note_contents(Value root) {
    for (gc::Vector<Value> pending{root}; !pending.empty();) {
        Value object = pending.back();
        pending.pop_back();
        DataType* type = type_of(object);
        const bool has_identity = type->name->is_mutable || is<SimpleVector>(object);
        if (type->has(kIsBits) || is_type(object) || (has_identity && !seen_objects_.insert(object).second)) continue;
        if (has_identity) kept_.push_back(object);
        const auto visit = [&](Value part, Place place) {
            if (part == nullptr) return;
            Value kind = kind_of(part);
            add(place, jit::is_exact_type(kind) ? kind : core.any_type);
            pending.push_back(part);
        };
        if (const auto* vector = as<SimpleVector>(object)) {
            for (Value item : *vector) visit(item, vector_items());
        } else if (const auto* name = as<TypeName>(object)) {
            visit(name->wrapper, field(type, offsetof(TypeName, wrapper) / sizeof(Value)));
            if (name->field_names != nullptr) pending.push_back(name->field_names);
        } else if (type->layout->kind == LayoutKind::Memory) {
            auto* memory = static_cast<Memory*>(object);
            Value element = memory_element_type(type);
            if (is_concrete(element) && static_cast<DataType*>(element)->has(kIsBits)) continue;
            const Place place = elements(element);
            for (int64_t i = 0; i < memory->length; ++i) visit(get_element(memory_ref_at(memory, i)), place);
        } else if ((type->layout->kind == LayoutKind::Fields || type->layout->kind == LayoutKind::Weak) &&
                   !is<Module>(object) && !is<Method>(object) && !is<Binding>(object)) {
            for (size_t i = 0; i < field_count(object); ++i) visit(get_field(object, i), field(type, i));
        }
    }
}

void TypeFlow::add(Place place, Value kind) {
    Node& target = node(place);
    if (target.is_fixed || !target.members.insert(kind).second) return;
    kept_.push_back(kind);
    if (kind != core.any_type && target.bound != core.any_type && !is_subtype(kind, target.bound)) return;
    if (target.passed_on == target.kinds.size()) grown_.push_back(place);
    target.kinds.push_back(kind);
}

void TypeFlow::connect(Place from, Place to) {
    const uint64_t edge = uint64_t{static_cast<uint32_t>(from)} << 32 | static_cast<uint32_t>(to);
    if (from == to || is_fixed(to) || !edges_.insert(edge).second) return;
    if (!is_fixed(from)) node(from).successors.push_back(to);
    for (Value kind : kinds(from)) add(to, kind);
}

void TypeFlow::watch(Place place, Watcher watcher) {
    if (!is_fixed(place)) node(place).watchers.push_back(watcher);
}

void TypeFlow::wake(Watcher watcher) {
    if (watcher >= is_woken_.size()) is_woken_.resize(watcher + 1);
    if (!is_woken_[watcher]) woken_.push_back(watcher);
    is_woken_[watcher] = true;
}

std::optional<TypeFlow::Watcher> TypeFlow::next_woken() {
    for (; !grown_.empty(); grown_.pop_front()) {
        Node& source = node(grown_.front());
        for (; source.passed_on < source.kinds.size(); ++source.passed_on) {
            for (const Place successor : source.successors) add(successor, source.kinds[source.passed_on]);
        }
        for (const Watcher watcher : source.watchers) wake(watcher);
    }
    if (woken_.empty()) return std::nullopt;
    const Watcher watcher = woken_.front();
    woken_.pop_front();
    is_woken_[watcher] = false;
    return watcher;
}

}  // namespace juliet::wasm
