// Numbers, strings, symbols, types and structs, for C. What only reads an object does not enter the runtime.
#include <cstdarg>

#include "api/host_call.h"
#include "runtime/builtins.h"
#include "runtime/object.h"
#include "runtime/types.h"

using namespace juliet;

namespace {

template <class... Arguments>
Value builtin(BuiltinId id, const char* function, Arguments... arguments) {
    const Value values[] = {present(arguments, function)...};
    return call_builtin(current_task(), id, values);
}

Value builtin_with(BuiltinId id, const char* function, const void* first, jl_value_t** rest, size_t count) {
    gc::Vector<Value> values{present(first, function)};
    for (size_t i = 0; i < count; ++i) values.push_back(present(rest[i], function));
    return call_builtin(current_task(), id, values);
}

template <class Test>
int host_test(Test test) {
    return host_call(test).value == core.true_value ? 1 : 0;
}

Value box_index(size_t from_zero) { return box_int(static_cast<int64_t>(from_zero + 1)); }

}  // namespace

#define JULIET_DEFINE(name, Type)                                                           \
    jl_value_t* jl_box_##name(Type bits) {                                                  \
        return host_call([&] { return box(from_host<DataType>(jl_##name##_type), bits); }); \
    }                                                                                       \
    Type jl_unbox_##name(jl_value_t* value) { return unbox<Type>(from_host(value)); }
JL_SCALARS_(JULIET_DEFINE)
#undef JULIET_DEFINE

jl_value_t* jl_cstr_to_string(const char* text) { return jl_pchar_to_string(text, std::strlen(text)); }

jl_value_t* jl_pchar_to_string(const char* bytes, size_t length) {
    return host_call([&]() -> Value { return make_string({bytes, length}); });
}

jl_value_t* jl_alloc_string(size_t length) {
    return host_call([&]() -> Value { return allocate_string(length); });
}

jl_value_t* jl_array_to_string(jl_array_t* bytes) {
    return host_call([&] { return apply({core.string_type, present(bytes, "jl_array_to_string")}); });
}

const char* jl_string_ptr(jl_value_t* string) { return from_host<String>(string)->data(); }

size_t(jl_string_len)(jl_value_t* string) { return from_host<String>(string)->view().size(); }

jl_sym_t* jl_symbol(const char* text) { return jl_symbol_n(text, std::strlen(text)); }

jl_sym_t* jl_symbol_n(const char* bytes, size_t length) {
    return host_call([&]() -> Value { return intern({bytes, length}); });
}

char* jl_symbol_name(jl_sym_t* symbol) { return const_cast<char*>(from_host<Symbol>(symbol)->c_str()); }

jl_value_t*(jl_typeof)(jl_value_t * value) { return HostValue{value != nullptr ? type_of(from_host(value)) : nullptr}; }

const char* jl_typeof_str(jl_value_t* value) { return jl_typename_str(jl_typeof(value)); }

const char* jl_typename_str(jl_value_t* type) {
    const auto* data = as<DataType>(from_host(type));
    return data != nullptr ? data->name->name->c_str() : nullptr;
}

int jl_isa(jl_value_t* value, jl_value_t* type) {
    return host_test([&] { return builtin(BuiltinId::Isa, "jl_isa", value, type); });
}

int jl_subtype(jl_value_t* a, jl_value_t* b) {
    return host_test([&] { return builtin(BuiltinId::Subtype, "jl_subtype", a, b); });
}

int jl_types_equal(jl_value_t* a, jl_value_t* b) { return jl_subtype(a, b) & jl_subtype(b, a); }

int jl_egal(jl_value_t* a, jl_value_t* b) {
    return host_test([&] { return builtin(BuiltinId::Egal, "jl_egal", a, b); });
}

uintptr_t jl_object_id(jl_value_t* value) {
    const HostValue id = host_call([&] { return builtin(BuiltinId::ObjectId, "jl_object_id", value); });
    return id.value != nullptr ? unbox<uintptr_t>(id.value) : 0;
}

jl_value_t* jl_apply_type(jl_value_t* type, jl_value_t** parameters, size_t count) {
    return host_call([&] { return builtin_with(BuiltinId::ApplyType, "jl_apply_type", type, parameters, count); });
}

jl_value_t* jl_apply_type1(jl_value_t* type, jl_value_t* a) { return jl_apply_type(type, &a, 1); }

jl_value_t* jl_apply_type2(jl_value_t* type, jl_value_t* a, jl_value_t* b) {
    jl_value_t* parameters[] = {a, b};
    return jl_apply_type(type, parameters, 2);
}

jl_value_t* jl_apply_tuple_type_v(jl_value_t** elements, size_t count) {
    return jl_apply_type(HostValue{core.any_tuple_type}, elements, count);
}

jl_value_t* jl_new_structv(jl_datatype_t* type, jl_value_t** fields, uint32_t count) {
    return host_call([&] { return builtin_with(BuiltinId::New, "jl_new_struct", type, fields, count); });
}

jl_value_t* jl_new_struct(jl_datatype_t* type, ...) {
    const auto* data = as<DataType>(from_host(type));
    std::vector<jl_value_t*> fields(data != nullptr && data->layout != nullptr ? data->layout->field_count : 0);
    va_list arguments;
    va_start(arguments, type);
    for (jl_value_t*& field : fields) field = va_arg(arguments, jl_value_t*);
    va_end(arguments);
    return jl_new_structv(type, fields.data(), fields.size());
}

jl_value_t* jl_new_bits(jl_value_t* type, const void* bits) {
    return host_call([&] {
        auto* data = expect<DataType>(present(type, "jl_new_bits"), "jl_new_bits");
        if (!data->has(kIsBits)) throw_argument_error("jl_new_bits: " + describe(data) + " is not an isbits type");
        return box_bits(data, bits);
    });
}

size_t(jl_nfields)(jl_value_t* value) { return field_count(from_host(value)); }

jl_value_t* jl_get_field(jl_value_t* value, const char* name) {
    return host_evaluation([&] { return builtin(BuiltinId::GetField, "jl_get_field", value, intern(name)); });
}

jl_value_t* jl_get_nth_field(jl_value_t* value, size_t index) {
    return host_call([&] { return builtin(BuiltinId::GetField, "jl_get_nth_field", value, box_index(index)); });
}

void jl_set_nth_field(jl_value_t* value, size_t index, jl_value_t* field) {
    host_call([&] { return builtin(BuiltinId::SetField, "jl_set_nth_field", value, box_index(index), field); });
}

int(jl_is_array)(jl_value_t* value) {
    return value != nullptr && type_of(from_host(value))->name == core.array_name ? 1 : 0;
}

int(jl_is_tuple)(jl_value_t* value) { return value != nullptr && is_tuple(from_host(value)) ? 1 : 0; }
