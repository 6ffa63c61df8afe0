// Chooses a builtin's transfer function, evaluates pure builtins on constants, and handles those on types.
#include "inference/transfer.h"

#include "runtime/errors.h"
#include "runtime/object.h"

namespace juliet {
namespace {

using Id = BuiltinId;

bool makes_type(Id id) { return id == Id::ApplyType || id == Id::NewUnionAll || id == Id::NewTypeVar; }

bool can_evaluate(Id id) {
    if (id == Id::Throw || id == Id::ThrowMethodError || id == Id::MemoryRefNew || id == Id::Tuple) return false;
    return builtin_info(id).purity == Purity::Pure || id == Id::NewTypeVar;
}

// The result is not set unless all arguments are known.
Transfer evaluate(Id id, Lattices arguments) {
    ScannedList<Value> values;
    bool is_template = id == Id::NewTypeVar;
    for (const Lattice argument : arguments) {
        values.push_back(makes_type(id) ? argument.constant_or_template() : argument.constant());
        if (values.back() == nullptr) return {};
        is_template = is_template || argument.is_template();
    }
    Value result = nullptr;
    if (Value error = catching([&] { result = builtin_info(id).function(current_task(), values); })) {
        // Running out of stack or memory says nothing about the call.
        const Symbol* name = type_of(error)->name->name;
        return name == "StackOverflowError"_sym || name == "OutOfMemoryError"_sym ? Transfer{} : Transfer::throws();
    }
    if (!is_template) return Transfer::total(Lattice::exactly(result));
    return {Lattice::type_template(result), effect::kRemovable};
}

Lattice egal_result(Lattice a, Lattice b) {
    if (a.constant() != nullptr && b.constant() != nullptr) return Lattice::boolean(egal(a.constant(), b.constant()));
    return overlaps(a.type(), b.type()) ? Lattice::boolean() : Lattice::boolean(false);
}

Lattice type_of_result(Value type) {
    if (is_concrete(type)) return Lattice::exactly(type);
    if (auto* both = as<UnionType>(type)) return join(type_of_result(both->a), type_of_result(both->b));
    if (as_instance_of(unwrap_union_all(type), core.type_name) != nullptr) return Lattice::of(core.data_type_type);
    return Lattice::of(overlaps(type, core.type_name->wrapper) ? core.data_type_type : subtypes_of(type));
}

bool is_surely_type(Lattice value) { return !value.is_template() && fits(value.type(), core.type_name->wrapper); }

Transfer transfer_isa(Lattice value, Lattice type) {
    const DenotedType denoted = denoted_type(type);
    Lattice result = Lattice::boolean();
    if (denoted.exact && fits(value.type(), denoted.bound)) result = Lattice::boolean(true);
    if (!overlaps(value.type(), denoted.bound)) result = Lattice::boolean(false);
    return Transfer::pure(result, is_surely_type(type));
}

Transfer transfer_subtype(Lattice a, Lattice b) {
    const bool are_types = is_surely_type(a) && is_surely_type(b);
    const DenotedType upper = denoted_type(b);
    const bool holds = are_types && upper.exact && fits(denoted_type(a).bound, upper.bound);
    return Transfer::pure(holds ? Lattice::boolean(true) : Lattice::boolean(), are_types);
}

Transfer transfer_type_assert(Lattice value, Lattice type) {
    const DenotedType denoted = denoted_type(type);
    return Transfer::pure(meet(value, denoted.bound), denoted.exact && fits(value.type(), denoted.bound));
}

Transfer transfer_size_of(Lattice value) {
    auto* type = as<DataType>(value.type());
    if (type != nullptr && type->has(kIsBits)) return Transfer::total(Lattice::exactly(box_int(type->layout->size)));
    const bool has_length = type == core.string_type || as_instance_of(value.type(), core.memory_name) != nullptr;
    return Transfer::pure(Lattice::of(core.int64_type), has_length);
}

Transfer transfer_if_else(Lattices arguments) {
    if (!overlaps(arguments[0].type(), core.bool_type)) return Transfer::throws();
    if (Value condition = arguments[0].constant())
        return Transfer::total(arguments[condition == core.true_value ? 1 : 2]);
    return Transfer::pure(join(arguments[1], arguments[2]), arguments[0].type() == core.bool_type);
}

// Some parameter is unknown: the result is a subtype of the application that leaves it free.
Transfer transfer_apply_type(Lattices arguments) {
    Value head = arguments[0].constant();
    if (head == core.any_tuple_type) return Transfer::pure(Lattice::of(subtypes_of(head)), false);
    if (head == core.type_name->wrapper && arguments.size() == 2)
        return Transfer::pure(Lattice::of(core.data_type_type), false);
    if (head == nullptr || !is<UnionAll>(head) || has_free_type_vars(head))
        return Transfer::pure(Lattice::any(), false);
    ScannedList<Value> parameters;
    ScannedList<TypeVar*> unknowns;
    Value rest = head;
    for (const Lattice argument : arguments.subspan(1)) {
        auto* level = as<UnionAll>(rest);
        if (level == nullptr) return Transfer::pure(Lattice::any(), false);
        rest = level->body;
        Value known = argument.constant();
        if (known == nullptr || is<TypeVar>(known) || has_free_type_vars(known)) {
            // A parameter with free variables would give a type that is no subtype of the closed one.
            if (known != nullptr || argument.is_template()) return Transfer::pure(Lattice::any(), false);
            Value upper = has_free_type_vars(level->var->upper) ? core.any_type : level->var->upper;
            unknowns.push_back(make_type_var(level->var->name, core.bottom, upper));
            known = unknowns.back();
        }
        parameters.push_back(known);
    }
    Value bound = head;
    catching([&] {
        Value applied = apply_type(head, parameters);
        for (size_t i = unknowns.size(); i-- > 0;) applied = make_union_all(unknowns[i], applied);
        bound = applied;
    });
    // Base also applies types to type variables, and then inspects the result as an ordinary object.
    for (const Lattice argument : arguments.subspan(1)) {
        if (overlaps(argument.type(), core.type_var_type)) return Transfer::pure(Lattice::any(), false);
    }
    return Transfer::pure(Lattice::of(subtypes_of(bound)), false);
}

Transfer transfer_type_property(Lattice property) {
    Value name = property.constant();
    if (name == nullptr) return Transfer::pure(Lattice::of(make_union(core.bool_type, core.int64_type)), false);
    const bool is_number = name == "alignment"_sym || name == "element_size"_sym || name == "field_count"_sym;
    return Transfer::pure(Lattice::of(is_number ? core.int64_type : core.bool_type), false);
}

Transfer transfer_foreign_call(Lattice declared) {
    const DenotedType type = denoted_type(declared);
    if (!type.exact) return {Lattice::any(), effect::kUnknown};
    const DataType* reference = as_instance_of(type.bound, core.ref_name);
    return {Lattice::of(reference != nullptr ? close_type(reference->parameter(0), core.any_type) : type.bound),
            effect::kUnknown};
}

Transfer transfer_barrier(Lattices arguments) {
    Value setting = arguments[0].constant();
    if (setting == "const"_sym) return {arguments[1].widened(), effect::kRemovable};
    if (setting == "conditional"_sym) return {arguments[1].unconditional(), effect::kRemovable};
    return {Lattice::any(), setting == "type"_sym ? effect::kRemovable : effect::kReads};
}

Effects effects_of(Purity purity) {
    if (purity == Purity::Pure) return effect::kFoldable;
    return purity == Purity::Writes ? effect::kUnknown : effect::kReads;
}

// The result type of the builtins that always have the same one; otherwise `Any`.
Value usual_result_type(Id id) {
    switch (id) {
        case Id::Throw:
        case Id::ThrowMethodError:
        case Id::Rethrow: return core.bottom;
        case Id::Egal:
        case Id::Isa:
        case Id::Subtype:
        case Id::IsDefined:
        case Id::IsDefinedGlobal:
        case Id::SetFieldOnce:
        case Id::Applicable: return core.bool_type;
        case Id::SvecLength:
        case Id::FieldOffset:
        case Id::FieldIndex: return core.int64_type;
        case Id::ObjectId: return core.uint64_type;
        case Id::Svec:
        case Id::FieldTypes: return core.simple_vector_type;
        case Id::StringNew: return core.string_type;
        case Id::StringPointer: return core.byte_pointer_type;
        case Id::Address:
        case Id::CFunction: return core.void_pointer_type;
        case Id::NewTypeVar: return core.type_var_type;
        case Id::NewExpr: return core.expr_type;
        case Id::TypeIntersect:
        case Id::ReturnType:
        case Id::BindingType: return core.type_name->wrapper;
        case Id::MemoryCopy:
        case Id::MemoryUnset:
        case Id::DoNotDelete:
        case Id::KeepAlive: return core.nothing_type;
        default: return core.any_type;
    }
}

Transfer usual_transfer(Id id) { return {Lattice::of(usual_result_type(id)), effects_of(builtin_info(id).purity)}; }

}  // namespace

Transfer transfer_builtin(Id id, Lattices arguments) {
    if (id == Id::Tuple) return Transfer::total(Lattice::tuple(arguments));
    if (!arguments.empty() && arguments.back().is_rest()) return usual_transfer(id);
    if (!builtin_info(id).accepts(arguments.size())) return Transfer::throws();
    if (can_evaluate(id)) {
        if (const Transfer evaluated = evaluate(id, arguments); evaluated.result.is_set()) return evaluated;
    }
    if (is_intrinsic(id)) return transfer_intrinsic(id, arguments);
    switch (id) {
        case Id::Egal: return Transfer::total(egal_result(arguments[0], arguments[1]));
        case Id::TypeOf: return Transfer::total(type_of_result(arguments[0].type()));
        case Id::Isa: return transfer_isa(arguments[0], arguments[1]);
        case Id::Subtype: return transfer_subtype(arguments[0], arguments[1]);
        case Id::TypeAssert: return transfer_type_assert(arguments[0], arguments[1]);
        case Id::SizeOf: return transfer_size_of(arguments[0]);
        case Id::IfElse: return transfer_if_else(arguments);
        case Id::New: return transfer_new(arguments);
        case Id::SplatNew: return transfer_splat_new(arguments);
        case Id::GetField: return transfer_get_field(arguments);
        case Id::SetField: return transfer_set_field(arguments);
        case Id::SwapField:
        case Id::ModifyField:
        case Id::ReplaceField: return transfer_update_field(id, arguments);
        case Id::IsDefined: return transfer_is_defined(arguments);
        case Id::FieldCount: return transfer_field_count(arguments[0]);
        case Id::FieldType: return transfer_field_type(arguments);
        case Id::SetGlobal: return {arguments[2].unconditional(), effect::kTerminates};
        case Id::MemoryNew:
        case Id::MemoryRefNew:
        case Id::MemoryRefOffset:
        case Id::MemoryRefGet:
        case Id::MemoryRefSet:
        case Id::MemoryRefIsAssigned: return transfer_memory(id, arguments);
        case Id::ApplyType: return transfer_apply_type(arguments);
        case Id::TypeProperty: return transfer_type_property(arguments[1]);
        case Id::ForeignCall: return transfer_foreign_call(arguments[1]);
        case Id::CompilerBarrier: return transfer_barrier(arguments);
        case Id::CopyAst: return {arguments[0].widened(), effect::kRemovable};
        case Id::Svec:
        case Id::ObjectId: return Transfer::total(Lattice::of(usual_result_type(id)));
        case Id::StringPointer:
            return {Lattice::of(core.byte_pointer_type),
                    with_if(effect::kReads, effect::kNoThrow, arguments[0].type() == core.string_type)};
        case Id::KeepAlive: return Transfer::total(Lattice::nothing());
        default: return usual_transfer(id);
    }
}

}  // namespace juliet
