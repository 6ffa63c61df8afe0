// Intrinsics that convert between primitive types. Each takes the result type, then the value.
#include <cmath>

#include "runtime/intrinsics/operands.h"

namespace juliet::builtins {
namespace {

using namespace intrinsics;

struct Conversion {
    BuiltinId id;
    DataType* to;
    DataType* from;
    Value value;

    Conversion(BuiltinId id, Values arguments)
        : id(id), to(result_type(id, arguments[0])), from(operand_type(id, arguments.last(1))), value(arguments[1]) {}

    // A `Bool` counts as narrower than a byte.
    static size_t width(const DataType* type) { return type == core.bool_type ? 1 : size_of(type) * 8; }
    void expect_widening() const {
        if (width(to) <= width(from)) fail(id, "output bitsize must be > input bitsize");
    }
    void expect_narrowing() const {
        if (width(to) >= width(from)) fail(id, "output bitsize must be < input bitsize");
    }

    UInt128 unsigned_value() const { return wide_format(from).load(value); }
    __int128 signed_value() const { return wide_format(from).load_signed(value); }
    double float_value() const {
        return with_float_format(id, from,
                                 [&]<class Float>(Float) { return static_cast<double>(unbox<Float>(value)); });
    }

    Value resized(bool is_signed) const {
        if (is_long(from) || is_long(to)) return long_resized(to, value, is_signed);
        return wide_format(to).box(is_signed ? static_cast<UInt128>(signed_value()) : unsigned_value());
    }
    // Going through `double` rounds only once for `Float16`: an integer that it would round is out of range anyway.
    Value float_result(auto number) const {
        return with_float_format(id, to, [&]<class Float>(Float) {
            using Working = std::conditional_t<sizeof(Float) == 2, double, Float>;
            return box(to, static_cast<Float>(static_cast<Working>(number)));
        });
    }
};

}  // namespace

Value Bitcast(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::Bitcast, arguments);
    if (size_of(conversion.to) != size_of(conversion.from)) {
        fail(BuiltinId::Bitcast, "argument size does not match size of target type");
    }
    return conversion.to == conversion.from ? conversion.value : box_bits(conversion.to, conversion.value);
}

Value SextInt(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::SextInt, arguments);
    conversion.expect_widening();
    return conversion.resized(true);
}

Value ZextInt(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::ZextInt, arguments);
    conversion.expect_widening();
    return conversion.resized(false);
}

Value TruncInt(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::TruncInt, arguments);
    conversion.expect_narrowing();
    return conversion.resized(false);
}

// Floats beyond the range of the result saturate, and NaN gives 0.
Value FpToUi(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::FpToUi, arguments);
    if (is_long(conversion.to)) return long_from_float(conversion.to, conversion.float_value(), false);
    const WideFormat format = wide_format(conversion.to);
    const double number = conversion.float_value();
    if (!(number > 0)) return format.box(0);
    return format.box(number >= std::ldexp(1.0, static_cast<int>(format.bits)) ? ~UInt128{0}
                                                                               : static_cast<UInt128>(number));
}

Value FpToSi(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::FpToSi, arguments);
    if (is_long(conversion.to)) return long_from_float(conversion.to, conversion.float_value(), true);
    const WideFormat format = wide_format(conversion.to);
    const double number = conversion.float_value();
    if (std::isnan(number)) return format.box(0);
    if (std::abs(number) >= std::ldexp(1.0, static_cast<int>(format.bits) - 1)) {
        return format.box(number < 0 ? format.sign_bit() : format.sign_bit() - 1);
    }
    return format.box(static_cast<__int128>(number));
}

Value UiToFp(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::UiToFp, arguments);
    if (is_long(conversion.from)) return long_to_float(conversion.id, conversion.to, conversion.value);
    return conversion.float_result(conversion.unsigned_value());
}

Value SiToFp(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::SiToFp, arguments);
    if (is_long(conversion.from)) return long_to_float(conversion.id, conversion.to, conversion.value);
    if (is_int(conversion.value)) return conversion.float_result(unbox<int64_t>(conversion.value));
    return conversion.float_result(conversion.signed_value());
}

Value FpTrunc(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::FpTrunc, arguments);
    conversion.expect_narrowing();
    return conversion.float_result(conversion.float_value());
}

Value FpExt(TaskState* /*task*/, Values arguments) {
    const Conversion conversion(BuiltinId::FpExt, arguments);
    conversion.expect_widening();
    return conversion.float_result(conversion.float_value());
}

}  // namespace juliet::builtins
