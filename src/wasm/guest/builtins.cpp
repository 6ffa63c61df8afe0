// The builtins that generated code does not always do itself. The compiler refuses a program that needs another one.
// `juliet_builtin_ID` does the whole job; `juliet_failing_ID` is called only to throw, after a check has failed.
#include <algorithm>

#include "codegen/machine.h"
#include "runtime/builtin_table.h"
#include "wasm/guest/guest.h"

#define JULIET_BUILTIN(name) \
    JULIET_NATIVE(Value, juliet_##name, (void*, [[maybe_unused]] Arguments arguments, [[maybe_unused]] uint32_t count))

namespace juliet::wasm {
namespace {

Value throw_type_error(std::string_view function, Value expected, Value got) {
    return throw_new(Root::TypeError, {intern(function), root(Root::EmptyString), expected, got});
}

// Not below the number of fields if there is no such field.
uint64_t field_index(const Type* type, Value field) {
    if (is(field, Root::Int)) return *bytes_at<uint64_t>(field) - 1;
    const Vector* names = type->family->field_names;
    for (int64_t i = 0; names != nullptr && i < names->length; ++i) {
        if (names->items()[i] == field) return i;
    }
    // The names of a named tuple are a tuple of symbols in its first parameter.
    if (names == nullptr && type->family != root(Root::AnyTuple)->family) {
        for (uint32_t i = 0; i < type->layout->field_count; ++i) {
            if (get_field(type->parameters->items()[0], i) == field) return i;
        }
    }
    return UINT64_MAX;
}

Value throw_no_field(Value object, Value field) {
    return is(field, Root::Symbol) ? throw_new(Root::FieldError, {type_of(object), field})
                                   : throw_new(Root::BoundsError, {object, field});
}

#define JULIET_DECLARE(id, name, least, most, purity) id,
enum class BuiltinId : uint8_t { JULIET_BUILTINS(JULIET_DECLARE) };
#undef JULIET_DECLARE

// There is no answer where the builtin throws.
Value answer(BuiltinId id, Arguments arguments, uint32_t count) {
    auto* keys = static_cast<uint32_t*>(__builtin_alloca((count + 1) * sizeof(uint32_t)));
    keys[0] = static_cast<uint32_t>(id);
    for (uint32_t i = 0; i < count; ++i)
        keys[i + 1] =
            is(arguments[i], Root::Int) ? 2 * *bytes_at<uint32_t>(arguments[i]) + 1 : address_of(arguments[i]);
    if (const Fact* known = find_fact(Question::Builtin, keys, count + 1))
        return reinterpret_cast<Value>(known->answer);
    return id == BuiltinId::FieldType && is(arguments[1], Root::Symbol)
               ? throw_new(Root::FieldError, {arguments[0], arguments[1]})
               : throw_unavailable();
}

Value truth(bool value) { return root(value ? Root::True : Root::False); }

// Generated code converts narrower integers itself.
template <class Integer>
Value to_float(Arguments arguments) {
    const auto* type = static_cast<Type*>(arguments[0].address);
    if (type_of(arguments[1])->layout->size != sizeof(Integer) || type->layout->size < sizeof(float))
        return throw_unavailable();
    Integer value = 0;
    std::memcpy(&value, arguments[1], sizeof(value));
    const auto single = static_cast<float>(value);
    const auto wide = static_cast<double>(value);
    return type->layout->size == sizeof(float) ? box(type, &single) : box(type, &wide);
}

template <class Integer>
Value from_float(Arguments arguments) {
    const uint32_t size = type_of(arguments[1])->layout->size;
    if (size < sizeof(float)) return throw_unavailable();
    const auto value =
        static_cast<Integer>(size == sizeof(float) ? *bytes_at<float>(arguments[1]) : *bytes_at<double>(arguments[1]));
    return box(static_cast<Type*>(arguments[0].address), &value);
}

}  // namespace

JULIET_BUILTIN(builtin_SiToFp) { return to_float<__int128>(arguments); }

JULIET_BUILTIN(builtin_UiToFp) { return to_float<unsigned __int128>(arguments); }

JULIET_BUILTIN(builtin_FpToSi) { return from_float<__int128>(arguments); }

JULIET_BUILTIN(builtin_FpToUi) { return from_float<unsigned __int128>(arguments); }

JULIET_BUILTIN(builtin_Tuple) { return make_tuple(arguments, count); }

#define JULIET_ANSWERED(id) \
    JULIET_BUILTIN(builtin_##id) { return answer(BuiltinId::id, arguments, count); }
JULIET_WASM_ANSWERED_BUILTINS(JULIET_ANSWERED)
#undef JULIET_ANSWERED

JULIET_BUILTIN(builtin_SizeOf) {
    Value value = arguments[0];
    const Layout* layout = type_of(value)->layout;
    if (key_of(value) != address_of(type_of(value))) return answer(BuiltinId::SizeOf, arguments, count);
    if (layout->kind == LayoutKind::Bytes) return box_int(*bytes_at<int64_t>(value));
    return box_int(layout->size * (layout->kind == LayoutKind::Memory ? static_cast<Buffer*>(value)->length : 1));
}

JULIET_BUILTIN(builtin_InvokeLatest) { return apply(arguments, count); }

JULIET_BUILTIN(builtin_ApplyIterate) {
    auto* call = static_cast<Wide<>*>(__builtin_alloca(count * sizeof(Wide<>)));
    std::copy_n(arguments, count, call);
    call[0] = {root(Root::Splatted)};
    return apply(call, count);
}

JULIET_BUILTIN(builtin_Svec) {
    auto* vector = static_cast<Vector*>(allocate(root(Root::SimpleVector), sizeof(Vector) + count * sizeof(Wide<>)));
    vector->length = count;
    std::copy_n(arguments, count, vector->items());
    return vector;
}

JULIET_BUILTIN(builtin_SvecRef) {
    const auto* vector = static_cast<Vector*>(arguments[0].address);
    const uint64_t index = *bytes_at<uint64_t>(arguments[1]) - 1;
    if (index >= static_cast<uint64_t>(vector->length))
        return throw_new(Root::BoundsError, {arguments[0], arguments[1]});
    return vector->items()[index];
}

JULIET_BUILTIN(builtin_IfElse) {
    if (!is(arguments[0], Root::Bool)) return throw_type_error("ifelse", root(Root::Bool), arguments[0]);
    return arguments[arguments[0] == root(Root::True) ? 1 : 2];
}

JULIET_BUILTIN(builtin_SplatNew) {
    const auto* type = static_cast<Type*>(arguments[0].address);
    if (type->instance != nullptr) return type->instance;
    Value object = allocate(type, type->layout->size);
    for (uint32_t i = 0; i < type->layout->field_count; ++i) set_field(object, i, get_field(arguments[1], i));
    return object;
}

JULIET_BUILTIN(builtin_New) {
    const auto* type = static_cast<Type*>(arguments[0].address);
    if (type->instance != nullptr) return type->instance;
    Value object = allocate(type, type->layout->size);
    for (uint32_t i = 1; i < count; ++i) set_field(object, i - 1, arguments[i]);
    return object;
}

JULIET_BUILTIN(builtin_FieldCount) { return box_int(type_of(arguments[0])->layout->field_count); }

JULIET_BUILTIN(builtin_GetField) {
    const uint64_t index = field_index(type_of(arguments[0]), arguments[1]);
    if (index >= type_of(arguments[0])->layout->field_count) return throw_no_field(arguments[0], arguments[1]);
    Value value = get_field(arguments[0], index);
    return value != nullptr ? value : throw_new(Root::UndefRefError, {});
}

JULIET_BUILTIN(builtin_SetField) {
    const Type* type = type_of(arguments[0]);
    const uint64_t index = field_index(type, arguments[1]);
    if (!type->family->is_mutable)
        return throw_new(Root::ErrorException, {make_string("setfield!: immutable struct cannot be changed")});
    if (index >= type->layout->field_count) return throw_no_field(arguments[0], arguments[1]);
    Value declared = type->field_types->items()[index];
    if (!isa(arguments[2], declared)) return throw_type_error("setfield!", declared, arguments[2]);
    set_field(arguments[0], index, arguments[2]);
    return arguments[2];
}

JULIET_BUILTIN(builtin_IsDefined) {
    const uint64_t index = field_index(type_of(arguments[0]), arguments[1]);
    return truth(index < type_of(arguments[0])->layout->field_count && get_field(arguments[0], index) != nullptr);
}

JULIET_BUILTIN(builtin_Isa) { return truth(isa(arguments[0], arguments[1])); }

JULIET_BUILTIN(builtin_TypeAssert) {
    return isa(arguments[0], arguments[1]) ? arguments[0] : throw_type_error("typeassert", arguments[1], arguments[0]);
}

JULIET_BUILTIN(builtin_ObjectAt) { return *bytes_at<Wide<>>(arguments[0]); }

JULIET_BUILTIN(builtin_Rethrow) { return rethrow(count != 0 ? arguments[0].address : nullptr); }

JULIET_BUILTIN(builtin_ThrowMethodError) { return throw_method_error(arguments, count); }

JULIET_BUILTIN(failing_MemoryRefNew) { return throw_new(Root::BoundsError, {arguments[0], arguments[1]}); }

JULIET_BUILTIN(failing_MemoryRefGet) { return throw_new(Root::BoundsError, {arguments[0], box_int(1)}); }

JULIET_BUILTIN(failing_MemoryRefSet) {
    Value element_type = type_of(arguments[0])->parameters->items()[1];
    return isa(arguments[1], element_type) ? throw_new(Root::BoundsError, {arguments[0], box_int(1)})
                                           : throw_type_error("memoryrefset!", element_type, arguments[1]);
}

JULIET_BUILTIN(failing_StringNew) {
    return throw_new(Root::ArgumentError, {make_string("the length of a string is negative")});
}

JULIET_NATIVE(void, juliet_throw_not_condition, (Value value)) { throw_type_error("if", root(Root::Bool), value); }

JULIET_NATIVE(uint64_t, juliet_exchange_word, (void* address, uint64_t desired, size_t size)) {
    uint64_t found = 0;
    std::memcpy(&found, address, size);
    std::memcpy(address, &desired, size);
    return found;
}

JULIET_NATIVE(uint64_t, juliet_replace_word, (void* address, uint64_t expected, uint64_t desired, size_t size)) {
    uint64_t found = 0;
    std::memcpy(&found, address, size);
    if (std::memcmp(&found, &expected, size) == 0) std::memcpy(address, &desired, size);
    return found;
}

// The result replaces `operands[0]`; true means overflow.
JULIET_NATIVE(bool, juliet_wide_arithmetic, (int64_t operation, unsigned __int128* operands)) {
    unsigned __int128& a = operands[0];
    const unsigned __int128 b = operands[1];
    auto& signed_a = reinterpret_cast<__int128&>(a);
    const auto signed_b = static_cast<__int128>(b);
    switch (static_cast<machine::Op>(operation)) {
        case machine::Op::SDiv: signed_a /= signed_b; return false;
        case machine::Op::UDiv: a /= b; return false;
        case machine::Op::SRem: signed_a %= signed_b; return false;
        case machine::Op::URem: a %= b; return false;
        case machine::Op::SMulOverflows: return __builtin_mul_overflow(signed_a, signed_b, &signed_a);
        default: return __builtin_mul_overflow(a, b, &a);
    }
}

}  // namespace juliet::wasm
