// Transfer functions for making objects and for their fields and elements.
#include "inference/transfer.h"
#include "runtime/module.h"
#include "runtime/object.h"

namespace juliet {
namespace {

bool has_field_flag(const DataType* type, size_t index, FieldFlag flag) {
    const String* flags = type->name->field_flags;
    return flags != nullptr && index < flags->view().size() && (flags->view()[index] & flag) != 0;
}

// The struct or tuple type, maybe with free variables, of all instances of `type`. Null if there is none.
DataType* struct_inside(Value type) {
    auto* data = as<DataType>(unwrap_union_all(type));
    if (data == nullptr) return nullptr;
    if (data->name == core.type_name) {
        Value known = Lattice::of(type).constant();
        return known != nullptr ? type_of(known) : nullptr;
    }
    if (data->name == core.tuple_name) return data;
    if (data->name->is_abstract || data == core.module_type) return nullptr;
    if (data->name != core.named_tuple_name) return data;
    const SimpleVector* names = field_names(data);
    return names != nullptr && names->size() == field_types(data)->size() ? data : nullptr;
}

Vararg* trailing_vararg(DataType* type) {
    const SimpleVector* types = field_types(type);
    return types->size() == 0 ? nullptr : as<Vararg>(types->values().back());
}

size_t fixed_field_count(DataType* type) { return field_types(type)->size() - (trailing_vararg(type) ? 1 : 0); }

Value declared_field_type(DataType* type, size_t index, Value whole) {
    if (index >= fixed_field_count(type)) return close_type(vararg_element(trailing_vararg(type)), whole);
    return close_type(field_types(type)->at(index), whole);
}

Effects read_effects(bool is_constant, bool cannot_throw) {
    return with_if(with_if(effect::kReads, effect::kConsistent, is_constant), effect::kNoThrow, cannot_throw);
}

Transfer any_field(Lattice object, DataType* type, bool is_checked) {
    Lattice result = Lattice::bottom();
    if (object.is_partial()) {
        for (const Lattice field : object.fields()) result = join(result, field);
    } else {
        for (size_t i = 0; i < field_types(type)->size(); ++i) {
            result = join(result, Lattice::of(declared_field_type(type, i, object.type())));
        }
    }
    const bool cannot_throw = !is_checked && type->name == core.tuple_name && !result.is_bottom();
    return {result, read_effects(!type->name->is_mutable, cannot_throw)};
}

Transfer get_field_of(Lattice object, Lattice name, bool is_checked) {
    if (auto* both = as<UnionType>(object.encoded())) {
        const Transfer a = get_field_of(Lattice::of(both->a), name, is_checked);
        const Transfer b = get_field_of(Lattice::of(both->b), name, is_checked);
        return {join(a.result, b.result), static_cast<Effects>(a.effects & b.effects)};
    }
    DataType* type = struct_inside(object.type());
    if (type == nullptr) return {Lattice::any(), effect::kReads};
    if (name.constant() == nullptr) return any_field(object, type, is_checked || name.type() != core.int64_type);
    const int64_t found = resolve_field(type, name.constant());
    if (found < 0) return Transfer::throws();
    const auto index = static_cast<size_t>(found);
    if (object.is_partial()) return {object.fields()[index], type == core.box_type ? effect::kReads : effect::kTotal};
    const bool is_constant = is_constant_field(type, index);
    if (Value constant = object.constant(); constant != nullptr && is_constant) {
        Value field = get_field(constant, index);
        // Addresses differ from one process to the next.
        const bool is_address = type->name == core.memory_name ? index != 0 : type->name == core.memory_ref_name;
        if (field != nullptr && !is_address) return Transfer::total(Lattice::exactly(field));
    }
    const Lattice result = Lattice::of(declared_field_type(type, index, object.type()));
    const bool is_consistent = is_constant && !(type->name == core.memory_name && index != 0);
    return {result, read_effects(is_consistent, is_always_defined(type, index))};
}

Value memory_element(Value reference_type) {
    if (auto* both = as<UnionType>(reference_type)) return join_types(memory_element(both->a), memory_element(both->b));
    const DataType* data = as_instance_of(unwrap_union_all(reference_type), core.memory_ref_name);
    return data != nullptr ? close_type(data->parameter(1), reference_type) : core.any_type;
}

Transfer transfer_memory_ref(Lattices arguments) {
    Value type = arguments[0].type();
    const bool is_unchecked =
        arguments.size() == 1 || (arguments.size() == 3 && arguments[1].type() == core.int64_type &&
                                  arguments[2].constant() == core.false_value);
    auto* data = as<DataType>(unwrap_union_all(type));
    if (data != nullptr && data->name == core.memory_ref_name) {
        return {Lattice::of(type), read_effects(false, is_unchecked && arguments.size() == 3)};
    }
    if (data == nullptr || data->name != core.memory_name) {
        return {Lattice::of(core.memory_ref_name->wrapper), effect::kReads};
    }
    Value reference = close_type(apply_type(core.memory_ref_name->wrapper, data->parameters->values()), type);
    return {Lattice::of(reference), read_effects(false, is_unchecked)};
}

bool is_unchecked_access(Lattices arguments) {
    return is_concrete(arguments[0].type()) && as_instance_of(arguments[0].type(), core.memory_ref_name) != nullptr &&
           arguments.back().constant() == core.false_value &&
           arguments[arguments.size() - 2].constant() == "not_atomic"_sym;
}

}  // namespace

int64_t resolve_field(DataType* type, Value name) {
    if (auto* symbol = as<Symbol>(name)) return type->name == core.tuple_name ? -1 : field_index(type, symbol);
    if (!is_int(name) || unbox<int64_t>(name) < 1) return -1;
    const int64_t index = unbox<int64_t>(name) - 1;
    return static_cast<size_t>(index) < fixed_field_count(type) || trailing_vararg(type) != nullptr ? index : -1;
}

bool is_atomic_field(const DataType* type, size_t index) { return has_field_flag(type, index, kAtomicField); }

bool is_constant_field(const DataType* type, size_t index) {
    if (!type->name->is_mutable || has_field_flag(type, index, kConstField)) return true;
    return is_kind(type) || type == core.type_name_type || type == core.vararg_type || type == core.symbol_type ||
           type->name == core.memory_name;
}

bool is_always_defined(DataType* type, size_t index) {
    const size_t count = fixed_field_count(type);
    if (index >= count) return false;
    if (index + static_cast<size_t>(type->name->n_uninitialized) < count) return true;
    auto* field = as<DataType>(field_types(type)->at(index));
    return field != nullptr && field->has(kIsBits);
}

bool are_plain_access_options(Lattices options) {
    for (size_t i = 0; i < options.size(); ++i) {
        const bool is_order = i == 0 && options[i].constant() == "not_atomic"_sym;
        if (!is_order && !(i + 1 == options.size() && options[i].type() == core.bool_type)) return false;
    }
    return true;
}

Transfer transfer_get_field(Lattices arguments) {
    const bool is_checked = arguments.size() == 2 || arguments.back().constant() != core.false_value;
    Transfer transfer = get_field_of(arguments[0], arguments[1], is_checked);
    // An ordered read synchronises with other threads.
    if (!are_plain_access_options(arguments.subspan(2))) transfer.effects = effect::kTerminates;
    return transfer;
}

Transfer transfer_set_field(Lattices arguments) {
    const Lattice value = arguments[2].unconditional();
    DataType* type = struct_inside(arguments[0].type());
    if (type != nullptr && !type->name->is_mutable) return Transfer::throws();
    if (type == nullptr || arguments[1].constant() == nullptr) return {value, effect::kTerminates};
    const int64_t found = resolve_field(type, arguments[1].constant());
    if (found < 0) return Transfer::throws();
    const auto index = static_cast<size_t>(found);
    Value declared = declared_field_type(type, index, arguments[0].type());
    const bool is_plain = arguments.size() == 3 || arguments[3].constant() == "not_atomic"_sym;
    const bool cannot_throw = is_plain && is_concrete(arguments[0].type()) && !is_constant_field(type, index) &&
                              !is_atomic_field(type, index) && fits(value.type(), declared);
    return {meet(value, declared), with_if(effect::kTerminates, effect::kNoThrow, cannot_throw)};
}

Transfer transfer_update_field(BuiltinId id, Lattices arguments) {
    Value field = get_field_of(arguments[0].widened(), arguments[1], true).result.type();
    if (id == BuiltinId::SwapField || field == core.bottom) return {Lattice::of(field), effect::kTerminates};
    // The other results are containers whose parameter is exactly the declared type of the field.
    if (!is_concrete(arguments[0].type()) || arguments[1].constant() == nullptr)
        return {Lattice::any(), effect::kUnknown};
    auto* owner = static_cast<DataType*>(arguments[0].type());
    const int64_t index = owner->name->is_mutable ? resolve_field(owner, arguments[1].constant()) : -1;
    if (index < 0) return {Lattice::any(), effect::kUnknown};
    field = field_types(owner)->at(index);
    if (id == BuiltinId::ModifyField) {
        return {Lattice::of(apply_type(core_global("Pair"_sym), {field, field})), effect::kUnknown};
    }
    const Value types[] = {field, core.bool_type};
    Value names = make_tuple({"old"_sym, "success"_sym});
    return {Lattice::of(apply_type(core.named_tuple_name->wrapper, {names, make_tuple_type(types)})), effect::kUnknown};
}

Transfer transfer_is_defined(Lattices arguments) {
    DataType* type = struct_inside(arguments[0].type());
    Value name = arguments[1].constant();
    const bool has_valid_name = arguments[1].type() == core.symbol_type || arguments[1].type() == core.int64_type;
    if (type == nullptr || !has_valid_name || arguments.size() > 2) return {Lattice::boolean(), effect::kTerminates};
    if (name != nullptr) {
        const int64_t index = resolve_field(type, name);
        if (index < 0) return Transfer::total(Lattice::boolean(false));
        const bool is_complete = arguments[0].is_partial() && type != core.box_type;
        if (is_complete || is_always_defined(type, index)) return Transfer::total(Lattice::boolean(true));
        if (Value object = arguments[0].constant(); object != nullptr && is_constant_field(type, index)) {
            const bool is_defined = is_field_defined(object, index);
            if (is_defined || !type->name->is_mutable || is_type(object)) {
                return Transfer::total(Lattice::boolean(is_defined));
            }
        }
    }
    return {Lattice::boolean(), read_effects(!type->name->is_mutable, true)};
}

Transfer transfer_field_count(Lattice object) {
    if (auto* both = as<UnionType>(object.encoded())) {
        return Transfer::total(
            join(transfer_field_count(Lattice::of(both->a)).result, transfer_field_count(Lattice::of(both->b)).result));
    }
    DataType* type = struct_inside(object.type());
    if (type == nullptr || trailing_vararg(type) != nullptr) return Transfer::total(Lattice::of(core.int64_type));
    return Transfer::total(Lattice::exactly(box_int(static_cast<int64_t>(fixed_field_count(type)))));
}

Transfer transfer_field_type(Lattices arguments) {
    const DenotedType owner = denoted_type(arguments[0]);
    DataType* type = struct_inside(owner.bound);
    const Transfer unknown = Transfer::pure(Lattice::any(), false);
    if (type == nullptr || as_instance_of(unwrap_union_all(owner.bound), core.type_name)) return unknown;
    const bool is_covariant = type->name == core.tuple_name && !owner.exact;
    const auto field_at = [&](size_t index) {
        Value closed = declared_field_type(type, index, owner.bound);
        const bool is_exact =
            !is_covariant && index < fixed_field_count(type) && closed == field_types(type)->at(index);
        return is_exact ? Lattice::exactly(closed) : Lattice::of(subtypes_of(closed));
    };
    if (type->name == core.tuple_name && !is_concrete(owner.bound)) return unknown;  // parameters need not be types
    if (Value name = arguments[1].constant()) {
        const int64_t index = resolve_field(type, name);
        if (index < 0) return unknown;
        return Transfer::pure(field_at(static_cast<size_t>(index)), owner.exact);
    }
    Lattice result = Lattice::bottom();
    for (size_t i = 0; i < field_types(type)->size(); ++i) result = join(result, field_at(i));
    return Transfer::pure(result, false);
}

Transfer transfer_new(Lattices arguments) {
    const DenotedType denoted = denoted_type(arguments[0]);
    if (!is_concrete(denoted.bound)) return {Lattice::of(denoted.bound), effect::kReads};
    auto* type = static_cast<DataType*>(denoted.bound);
    const SimpleVector* declared = field_types(type);
    const Lattices given = arguments.subspan(1);
    const bool is_ordinary = type->layout != nullptr && type->layout->kind == LayoutKind::Fields;
    if (given.size() > declared->size() || !is_ordinary || type->name->is_primitive) {
        return {Lattice::of(type), effect::kReads};
    }
    ScannedList<Lattice> fields;
    ScannedList<Value> constants;
    bool cannot_throw = denoted.exact;
    for (size_t i = 0; i < given.size(); ++i) {
        cannot_throw = cannot_throw && fits(given[i].type(), declared->at(i));
        fields.push_back(meet(given[i], declared->at(i)));
        if (fields.back().is_bottom()) return Transfer::throws();
        if (Value constant = fields.back().constant()) constants.push_back(constant);
    }
    if (type->name->is_mutable || given.size() < declared->size()) {
        return {Lattice::of(type), read_effects(false, cannot_throw)};
    }
    const bool is_constant = constants.size() == fields.size();
    return Transfer::pure(is_constant ? Lattice::exactly(make_struct(type, constants)) : Lattice::partial(type, fields),
                          cannot_throw);
}

Transfer transfer_splat_new(Lattices arguments) {
    ScannedList<Lattice> expanded{arguments[0]};
    const DenotedType type = denoted_type(arguments[0]);
    if (is_concrete(type.bound) && fits(arguments[1].type(), core.any_tuple_type) &&
        append_elements(arguments[1], expanded) && !expanded.back().is_rest() &&
        expanded.size() - 1 == field_types(static_cast<DataType*>(type.bound))->size()) {
        return transfer_new(expanded);
    }
    return {Lattice::of(type.bound), effect::kReads};
}

Transfer transfer_memory(BuiltinId id, Lattices arguments) {
    switch (id) {
        case BuiltinId::MemoryNew: {
            constexpr uint64_t kSurelyPossibleLength = 1 << 16;
            const DenotedType type = denoted_type(arguments[0]);
            Value length = arguments[1].constant();
            const bool cannot_throw = type.exact && is_concrete(type.bound) &&
                                      as_instance_of(type.bound, core.memory_name) != nullptr && length != nullptr &&
                                      is_int(length) && unbox<uint64_t>(length) < kSurelyPossibleLength;
            return {meet(Lattice::of(type.bound), core.memory_name->wrapper), read_effects(false, cannot_throw)};
        }
        case BuiltinId::MemoryRefNew: return transfer_memory_ref(arguments);
        case BuiltinId::MemoryRefOffset:
            return Transfer::pure(Lattice::of(core.int64_type),
                                  as_instance_of(arguments[0].type(), core.memory_ref_name) != nullptr);
        case BuiltinId::MemoryRefGet: {
            Value element = memory_element(arguments[0].type());
            const bool is_bits = is<DataType>(element) && static_cast<DataType*>(element)->has(kIsBits);
            if (arguments[1].constant() != "not_atomic"_sym) return {Lattice::of(element), effect::kTerminates};
            return {Lattice::of(element), read_effects(false, is_bits && is_unchecked_access(arguments))};
        }
        case BuiltinId::MemoryRefSet: {
            Value element = memory_element(arguments[0].type());
            const bool cannot_throw = is_unchecked_access(arguments) && fits(arguments[1].type(), element);
            return {meet(arguments[1].unconditional(), element),
                    with_if(effect::kTerminates, effect::kNoThrow, cannot_throw)};
        }
        default: return {Lattice::boolean(), read_effects(false, is_unchecked_access(arguments))};
    }
}

bool append_elements(Lattice value, ScannedList<Lattice>& elements) {
    if (auto* both = as<UnionType>(value.encoded())) {
        ScannedList<Lattice> a;
        ScannedList<Lattice> b;
        if (!append_elements(Lattice::of(both->a), a) || !append_elements(Lattice::of(both->b), b)) return false;
        if (a.size() == b.size() && (a.empty() || (!a.back().is_rest() && !b.back().is_rest()))) {
            for (size_t i = 0; i < a.size(); ++i) elements.push_back(join(a[i], b[i]));
            return true;
        }
        a.append(b);
        Value joined = core.bottom;
        for (const Lattice element : a) {
            joined =
                join_types(joined, element.is_rest() ? vararg_element(as<Vararg>(element.type())) : element.type());
        }
        elements.push_back(Lattice::rest(joined));
        return true;
    }
    DataType* type = struct_inside(value.type());
    if (type == nullptr || (type->name != core.tuple_name && type->name != core.named_tuple_name)) return false;
    if (value.is_partial()) {
        elements.append(value.fields());
    } else if (Value constant = value.constant()) {
        for (size_t i = 0; i < field_count(constant); ++i) elements.push_back(Lattice::exactly(get_field(constant, i)));
    } else {
        const size_t count = fixed_field_count(type);
        for (size_t i = 0; i < count; ++i) elements.push_back(Lattice::of(declared_field_type(type, i, value.type())));
        if (trailing_vararg(type)) elements.push_back(Lattice::rest(declared_field_type(type, count, value.type())));
    }
    return true;
}

}  // namespace juliet
