// Classifies Julia types and describes them to libffi.
#include "runtime/foreign/c_types.h"

#include <bit>
#include <deque>
#include <map>

#include "runtime/errors.h"
#include "runtime/types.h"

namespace juliet::foreign {
namespace {

size_t size_of(Value type) { return static_cast<DataType*>(type)->layout->size; }

ffi_type* integer_type(size_t size, bool is_signed) {
    switch (size) {
        case 1: return is_signed ? &ffi_type_sint8 : &ffi_type_uint8;
        case 2: return is_signed ? &ffi_type_sint16 : &ffi_type_uint16;
        case 4: return is_signed ? &ffi_type_sint32 : &ffi_type_uint32;
        default: return &ffi_type_uint64;
    }
}

// Owns the descriptions that libffi keeps pointers to.
class Descriptors {
public:
    CallDescriptor& find(Value result_type, Values argument_types, int64_t fixed_count) {
        Key key{fixed_count, {argument_types.begin(), argument_types.end()}};
        key.second.push_back(result_type);
        const std::lock_guard lock(lock_);
        if (const auto found = calls_.find(key); found != calls_.end()) return found->second;

        CallDescriptor call{};
        unsigned fixed = 0;
        for (int64_t i = 0; i < std::ssize(argument_types); ++i) {
            if (passing_of(argument_types[i]) == Passing::Nothing) continue;
            const bool is_fixed = fixed_count < 0 || i < fixed_count;
            call.arguments.push_back(is_fixed ? c_type(argument_types[i]) : variadic_type(argument_types[i]));
            fixed += is_fixed ? 1 : 0;
        }
        const auto count = static_cast<unsigned>(call.arguments.size());
        ffi_type* result = c_type(result_type);
        const ffi_status status =
            fixed_count < 0
                ? ffi_prep_cif(&call.interface, FFI_DEFAULT_ABI, count, result, call.arguments.data())
                : ffi_prep_cif_var(&call.interface, FFI_DEFAULT_ABI, fixed, count, result, call.arguments.data());
        if (status != FFI_OK) throw_error("ccall: this signature has no C equivalent");
        for (Value type : key.second) gc::pin(type);
        return calls_.emplace(std::move(key), std::move(call)).first->second;  // the move keeps `arguments.data()`
    }

private:
    using Key = std::pair<int64_t, std::vector<Value>>;

    struct StructType {
        ffi_type type;
        std::vector<ffi_type*> elements;
    };

    ffi_type* c_type(Value type) {
        switch (const Passing passing = passing_of(type)) {
            case Passing::Nothing: return &ffi_type_void;
            case Passing::Reference:
            case Passing::Ref: return &ffi_type_pointer;
            case Passing::Signed:
            case Passing::Unsigned: return integer_type(size_of(type), passing == Passing::Signed);
            case Passing::Float: return size_of(type) == 8 ? &ffi_type_double : &ffi_type_float;
            case Passing::Aggregate: break;
        }
        return struct_type(static_cast<DataType*>(type));
    }

    // libffi refuses small variadic scalars. The caller widens every scalar to 8 bytes, so those can be passed.
    ffi_type* variadic_type(Value type) {
        const Passing passing = passing_of(type);
        if (passing == Passing::Aggregate) return c_type(type);
        return passing == Passing::Float ? &ffi_type_double : &ffi_type_uint64;
    }

    // Bytes stand in for what C has no type for: unions, and primitive types of unusual sizes.
    ffi_type* struct_type(DataType* type) {
        check_stack();
        static ffi_type half = {.size = 2, .alignment = 2, .type = FFI_TYPE_FLOAT, .elements = nullptr};
        const Layout* layout = type->layout;
        std::vector<ffi_type*> elements(type->name->is_primitive ? layout->size : 0, &ffi_type_uint8);
        for (size_t i = 0; i < layout->field_count; ++i) {
            const FieldLayout field = layout->fields()[i];
            if (field.kind == FieldKind::Reference) {
                elements.push_back(&ffi_type_pointer);
            } else if (field.kind == FieldKind::Union) {
                elements.insert(elements.end(), field.size, &ffi_type_uint8);
            } else if (field.size > 0) {
                Value field_type = field_types(type)->at(i);
                elements.push_back(field_type == core.float16_type ? &half : c_type(field_type));
            }
        }
        elements.push_back(nullptr);
        StructType& made = structs_.emplace_back(StructType{{}, std::move(elements)});
        made.type = {layout->size, layout->alignment, FFI_TYPE_STRUCT, made.elements.data()};
        return &made.type;
    }

    RuntimeLock lock_;
    std::map<Key, CallDescriptor> calls_;
    std::deque<StructType> structs_;
};

}  // namespace

Passing passing_of(Value type) {
    if (type == core.bottom) return Passing::Nothing;
    const auto* data = as<DataType>(type);
    if (data == nullptr) {
        if (type == core.pointer_name->wrapper || type == core.ref_name->wrapper) {
            throw_error("ccall: " + describe(type) + " should have an element type");
        }
        return Passing::Reference;
    }
    if (data->name == core.ref_name) return Passing::Ref;
    const Layout* layout = data->layout;
    if (!data->has(kConcrete) || layout == nullptr || layout->kind != LayoutKind::Fields) return Passing::Reference;
    if (data->name->is_mutable && (layout->pointer_count > 0 || layout->size == 0)) return Passing::Reference;
    if (layout->size == 0) return Passing::Nothing;
    if (!data->name->is_primitive || layout->size > 8 || !std::has_single_bit(layout->size)) return Passing::Aggregate;
    if (data == core.float64_type || data == core.float32_type || data == core.float16_type) return Passing::Float;
    return data->super == core.int64_type->super ? Passing::Signed : Passing::Unsigned;
}

uint64_t scalar_bits(Passing passing, Value value) {
    if (passing == Passing::Reference) return reinterpret_cast<uint64_t>(value);
    const bool is_signed = passing == Passing::Signed;
    switch (layout_of(value)->size) {
        case 1: return is_signed ? int64_t{unbox<int8_t>(value)} : unbox<uint8_t>(value);
        case 2: return is_signed ? int64_t{unbox<int16_t>(value)} : unbox<uint16_t>(value);
        case 4: return is_signed ? int64_t{unbox<int32_t>(value)} : unbox<uint32_t>(value);
        default: return unbox<uint64_t>(value);
    }
}

CallDescriptor& call_descriptor(Value result_type, Values argument_types, int64_t fixed_count) {
    static Descriptors& descriptors = *new Descriptors;  // outlives other threads at exit
    return descriptors.find(result_type, argument_types, fixed_count);
}

}  // namespace juliet::foreign
