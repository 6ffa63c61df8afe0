// `ccall` of a function whose arguments and result are scalars or references. The runtime makes all other calls.
#include <algorithm>

#include "codegen/ssa/builtins.h"
#include "runtime/foreign/c_types.h"
#include "runtime/foreign_library.h"

namespace juliet::codegen {
namespace {

constexpr size_t kFirstArgument = 5;

struct ForeignName {
    std::string_view function;
    std::string_view library;
};

std::string_view text_of(Value name) {
    if (const auto* symbol = as<Symbol>(name)) return symbol->view();
    return is<String>(name) ? static_cast<String*>(name)->view() : std::string_view();
}

// The function's name is empty if `callee` is not a name.
ForeignName name_of(Emitter& emitter, Value callee) {
    if (!is_tuple(callee)) return {text_of(callee), {}};
    const size_t count = layout_of(callee)->field_count;
    if (count == 0 || count > 2) return {};
    const Datum tuple = emitter.constant(callee);
    const std::string_view library = count == 2 ? text_of(emitter.get_field(tuple, 1, false).constant) : "";
    if (count == 2 && library.empty()) return {};
    return {text_of(emitter.get_field(tuple, 0, false).constant), library};
}

// `@fastmath` names libm's functions by way of libmvec, which allows its less exact vector versions too.
bool is_math_library(std::string_view library) { return library == "libm.so.6" || library == "libmvec.so.1"; }

// What is known of the C library's functions. Those of libm may set `errno`, which no Julia code relies on.
uint16_t effects_of(ForeignName name, const SimpleVector* parameters) {
    const auto is_number = [](Value type) { return type == core.float64_type || type == core.float32_type; };
    if (is_math_library(name.library) && parameters->size() > 0 && std::ranges::all_of(*parameters, is_number)) {
        return machine::kLeaf | machine::kNoAccess | (name.library == "libmvec.so.1" ? machine::kHasVectorForms : 0);
    }
    if (!name.library.empty()) return 0;
    // It gives one object for each task, so a loop may keep that object's fields in registers.
    if (name.function == "juliet_seed_task_random_state") return machine::kNoAccess;
    if (name.function == "memcmp" || name.function == "memchr" || name.function == "strlen") {
        return machine::kLeaf | machine::kNoWrites;
    }
    return name.function == "memcpy" || name.function == "memmove" || name.function == "memset" ? machine::kLeaf : 0;
}

using foreign::Passing;
using foreign::passing_of;

bool is_c_scalar(const Shape& shape) {
    return shape.is_primitive() && shape.size <= sizeof(int64_t) && shape.type != core.float16_type;
}

// `Void` if only the runtime can pass this argument.
Type passed_as(Emitter& emitter, Value declared, const Datum& argument) {
    if (!is_type(declared) || has_free_type_vars(declared)) return Type::Void;
    if (passing_of(declared) == Passing::Reference)
        return is_subtype(argument.shape->type, declared) ? Type::Ref : Type::Void;
    if (passing_of(declared) == Passing::Ref) {
        return as_instance_of(argument.shape->type, core.pointer_name) ? Type::Ptr : Type::Void;
    }
    const Shape& shape = emitter.unit.shape(declared);
    return is_c_scalar(shape) && argument.shape == &shape ? shape.leaves[0].type : Type::Void;
}

// C widens small integers, and a `float` among variadic arguments.
ValueId promote(machine::Builder& b, ValueId value, Value declared, bool is_variadic) {
    const Type type = b.type_of(value);
    if (type == Type::F32 && is_variadic) return b.convert(Op::FloatToFloat, Type::F64, value);
    if (type != Type::I8 && type != Type::I16) return value;
    const bool is_signed = passing_of(declared) == Passing::Signed;
    return b.convert(is_signed ? Op::SignExtend : Op::ZeroExtend, Type::I32, value);
}

bool is_loaded(ForeignName name) {
    if (!name.library.empty() && !is_math_library(name.library)) return false;
    return catching([&] { find_foreign_symbol(name.function, name.library); }) == nullptr;
}

void name_callee(Emitter& emitter, Value callee, ForeignName name, machine::Call& call) {
    Unit& unit = emitter.unit;
    if (unit.policy().runs_here && is_loaded(name)) {
        call.symbol = unit.symbol(ReferentKind::Foreign, callee, name.function);
        unit.set_c_name(call.symbol, name.function);
        return;
    }
    machine::Builder& b = emitter.b;
    const ValueId cell = b.symbol_address(unit.symbol(ReferentKind::ForeignCell, callee, name.function), Type::Ptr);
    const ValueId known = b.load(Type::Ptr, cell, 0, {kRuntimeAlias, machine::kVolatile});
    const machine::VariableId target = b.new_variable(Type::Ptr);
    b.set(target, known);
    b.rarely(emitter.is_null(known),
             [&] { b.set(target, emitter.call(Runtime::FindForeign, {emitter.reference_to(callee), cell})); });
    call.target = b.get(target);
}

// A task's object is made on first use and never changes, so the runtime is asked only once.
Datum current_task_object(Emitter& emitter, Value callee, ForeignName name) {
    machine::Builder& b = emitter.b;
    const machine::VariableId object = b.new_variable(Type::Ref);
    const ValueId known = b.load(Type::Ref, Emitter::task(), offsetof(TaskState, object), {kRuntimeAlias});
    b.set(object, known);
    b.rarely(emitter.is_null(known), [&] {
        machine::Call call{.flags = machine::kNoWrites};
        name_callee(emitter, callee, name, call);
        b.set(object, b.call(call, Type::Ref, {}));
    });
    return emitter.boxed(core.task_type, b.get(object));
}

}  // namespace

std::optional<Datum> lower_foreign_call(Emitter& emitter, const BuiltinCall& call) {
    const Data arguments = call.arguments;
    Value result_type = arguments[1].constant;
    const auto* parameters = as<SimpleVector>(arguments[2].constant);
    if (result_type == nullptr || !is_type(result_type) || has_free_type_vars(result_type) || parameters == nullptr ||
        arguments[3].constant == nullptr || !is_int(arguments[3].constant) ||
        arguments[4].constant != core.false_value || parameters->size() != arguments.size() - kFirstArgument) {
        return std::nullopt;
    }
    const bool is_pointer = as_instance_of(arguments[0].shape->type, core.pointer_name) != nullptr;
    const ForeignName name = arguments[0].constant ? name_of(emitter, arguments[0].constant) : ForeignName();
    if (name.function.empty() && !is_pointer) return std::nullopt;
    if (name.function == "juliet_current_task") return current_task_object(emitter, arguments[0].constant, name);

    const Shape& result = emitter.unit.shape(result_type);
    const bool is_void = result_type == core.nothing_type || result_type == core.bottom;
    const bool is_object = !is_void && passing_of(result_type) == Passing::Reference;
    if (!is_void && !is_object && !is_c_scalar(result)) return std::nullopt;
    for (size_t i = 0; i < parameters->size(); ++i) {
        if (passed_as(emitter, parameters->at(i), arguments[kFirstArgument + i]) == Type::Void) return std::nullopt;
    }

    machine::Builder& b = emitter.b;
    machine::Call callee{.flags = effects_of(name, parameters)};
    if (const auto fixed = unbox<int64_t>(arguments[3].constant); fixed >= 0) {
        callee.fixed_arguments = static_cast<uint32_t>(fixed);
    }
    if (is_pointer) {
        callee.target = emitter.only_leaf(arguments[0]);
        check(emitter, b.binary_with(Op::Ne, callee.target, 0), call);
    } else {
        name_callee(emitter, arguments[0].constant, name, callee);
    }
    SmallVector<ValueId, 12> passed;
    for (size_t i = 0; i < parameters->size(); ++i) {
        Value declared = parameters->at(i);
        const Datum& argument = arguments[kFirstArgument + i];
        passed.push_back(passing_of(declared) == Passing::Reference
                             ? emitter.box(argument)
                             : promote(b, emitter.only_leaf(argument), declared, i >= callee.fixed_arguments));
    }
    const ValueId returned = b.call(callee,
                                    is_void     ? Type::Void
                                    : is_object ? Type::Ref
                                                : result.leaves[0].type,
                                    passed);
    if (is_void) return emitter.constant(core.nothing);
    if (result_type == core.bool_type) return emitter.truth(b.binary_with(Op::And, returned, 1));
    if (!is_object) return emitter.scalar(result_type, returned);
    emitter.fail_if(emitter.is_null(returned), Runtime::ThrowUndefinedReference);
    return emitter.boxed(result_type, returned);
}

}  // namespace juliet::codegen
