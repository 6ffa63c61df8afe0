#include "runtime/signature_filter.h"

#include "runtime/types.h"

namespace juliet {
namespace {

constexpr uint64_t kUnknown = ~uint64_t{0};

// Whether a type describes an argument, or the `T` of an argument's `Type{T}`.
enum class Level : uint8_t { Value, Type };

uint64_t bit_of(const TypeName* name, Level level) {
    return uint64_t{1} << ((name->hash >> (level == Level::Type ? 14 : 8)) & 63);
}

uint64_t declared_bits(Value type, Level level) {
    type = unwrap_union_all(type);
    if (const auto* var = as<TypeVar>(type)) return declared_bits(var->upper, level);
    if (const auto* pair = as<UnionType>(type)) return declared_bits(pair->a, level) | declared_bits(pair->b, level);
    const auto* data = as<DataType>(type);
    if (data == nullptr || data == core.any_type) return kUnknown;
    if (data->name != core.type_name && !is_kind(data)) return bit_of(data->name, level);
    if (level == Level::Type) return kUnknown;
    if (data->parameters->size() == 0) return bit_of(core.type_name, level);
    if (data->parameter(0) == core.bottom) return uint64_t{1};  // only queries with unknown bits ask for it
    const uint64_t inner = declared_bits(data->parameter(0), Level::Type);
    return inner == kUnknown ? bit_of(core.type_name, level) : inner;
}

uint64_t ancestor_bits(const DataType* type, Level level) {
    uint64_t bits = 0;
    for (; type != core.any_type && type != nullptr; type = type->super) bits |= bit_of(type->name, level);
    return bits;
}

uint64_t queried_bits(Value type, Level level) {
    type = unwrap_union_all(type);
    if (const auto* pair = as<UnionType>(type)) return queried_bits(pair->a, level) | queried_bits(pair->b, level);
    const auto* data = as<DataType>(type);
    if (data == nullptr || is_kind(data)) return kUnknown;
    if (data->name == core.type_name) {
        const auto* inner = as<DataType>(unwrap_union_all(data->parameter(0)));
        if (inner == nullptr) return kUnknown;
        return bit_of(core.type_name, level) | ancestor_bits(inner, Level::Type);
    }
    return data->name->is_abstract ? kUnknown : ancestor_bits(data, level);
}

SignatureFilter summarize(Value signature, uint64_t (*bits_of)(Value, Level)) {
    SignatureFilter filter{{kUnknown, kUnknown, kUnknown, kUnknown}, 0, UINT32_MAX};
    const DataType* tuple = as_instance_of(unwrap_union_all(signature), core.tuple_name);
    if (tuple == nullptr) return filter;
    const Values parameters = tuple->parameters->values();
    const bool is_open = !parameters.empty() && is<Vararg>(parameters.back());
    filter.least_arguments = parameters.size() - (is_open ? 1 : 0);
    if (!is_open) filter.most_arguments = filter.least_arguments;
    for (size_t i = 0; i < SignatureFilter::kArguments && i < filter.least_arguments; ++i) {
        filter.names[i] = bits_of(parameters[i], Level::Value);
    }
    return filter;
}

}  // namespace

SignatureFilter SignatureFilter::of_method(Value signature) { return summarize(signature, declared_bits); }
SignatureFilter SignatureFilter::of_query(Value signature) { return summarize(signature, queried_bits); }

}  // namespace juliet
