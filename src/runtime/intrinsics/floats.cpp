// Floating-point intrinsics on boxed values. `Float16` is computed as `double` and rounded once.
#include <cmath>

#include "runtime/intrinsics/operands.h"

namespace juliet::builtins {
namespace {

using namespace intrinsics;

// `operation` takes as many numbers as there are `Positions`, and gives a number or a `bool`.
template <size_t... Positions, class Operation>
Value compute(BuiltinId id, Values arguments, Operation operation) {
    DataType* type = operand_type(id, arguments.first(sizeof...(Positions)));
    return with_float_format(id, type, [&]<class Float>(Float) {
        using Working = std::conditional_t<sizeof(Float) == 2, double, Float>;
        const auto result = operation(static_cast<Working>(unbox<Float>(arguments[Positions]))...);
        if constexpr (std::is_same_v<decltype(result), const bool>) {
            return box_bool(result);
        } else {
            return box(type, static_cast<Float>(result));
        }
    });
}

Value unary(BuiltinId id, Values arguments, auto operation) { return compute<0>(id, arguments, operation); }
Value binary(BuiltinId id, Values arguments, auto operation) { return compute<0, 1>(id, arguments, operation); }
Value ternary(BuiltinId id, Values arguments, auto operation) { return compute<0, 1, 2>(id, arguments, operation); }

// Changes the sign bit alone, so a NaN keeps its payload. `is_negative` gets the signs of the first and last operand.
Value set_sign(BuiltinId id, Values arguments, auto is_negative) {
    DataType* type = operand_type(id, arguments);
    return with_float_format(id, type, [&]<class Float>(Float) {
        const NarrowFormat format{type, sizeof(Float) * 8};
        const uint64_t bits = format.load(arguments[0]);
        const bool negative = is_negative(format.sign_extend(bits) < 0, format.load_signed(arguments.back()) < 0);
        return format.box(negative ? bits | format.sign_bit() : bits & ~format.sign_bit());
    });
}

// A NaN wins, and -0.0 is less than 0.0.
constexpr auto kMinimum = [](auto a, auto b) { return std::isnan(a) || a < b || (a == b && std::signbit(a)) ? a : b; };
constexpr auto kMaximum = [](auto a, auto b) { return std::isnan(a) || a > b || (a == b && std::signbit(b)) ? a : b; };

}  // namespace

#define JULIET_DEFINE(id, shape, ...) \
    Value id(TaskState* /*task*/, Values arguments) { return shape(BuiltinId::id, arguments, __VA_ARGS__); }
// The interpreter takes none of the liberties that the `_fast` form allows.
#define JULIET_DEFINE_WITH_FAST(id, shape, ...) \
    JULIET_DEFINE(id, shape, __VA_ARGS__)       \
    JULIET_DEFINE(id##Fast, shape, __VA_ARGS__)

JULIET_DEFINE_WITH_FAST(NegFloat, set_sign, [](bool negative, bool) { return !negative; })
JULIET_DEFINE(AbsFloat, set_sign, [](bool, bool) { return false; })
JULIET_DEFINE(CopysignFloat, set_sign, [](bool, bool negative) { return negative; })

JULIET_DEFINE(CeilFloat, unary, [](auto a) { return std::ceil(a); })
JULIET_DEFINE(FloorFloat, unary, [](auto a) { return std::floor(a); })
JULIET_DEFINE(TruncFloat, unary, [](auto a) { return std::trunc(a); })
JULIET_DEFINE(RintFloat, unary, [](auto a) { return std::rint(a); })
JULIET_DEFINE_WITH_FAST(SqrtFloat, unary, [](auto a) { return std::sqrt(a); })

JULIET_DEFINE_WITH_FAST(AddFloat, binary, [](auto a, auto b) { return a + b; })
JULIET_DEFINE_WITH_FAST(SubFloat, binary, [](auto a, auto b) { return a - b; })
JULIET_DEFINE_WITH_FAST(MulFloat, binary, [](auto a, auto b) { return a * b; })
JULIET_DEFINE_WITH_FAST(DivFloat, binary, [](auto a, auto b) { return a / b; })
JULIET_DEFINE_WITH_FAST(MinFloat, binary, kMinimum)
JULIET_DEFINE_WITH_FAST(MaxFloat, binary, kMaximum)

JULIET_DEFINE_WITH_FAST(EqFloat, binary, [](auto a, auto b) { return a == b; })
JULIET_DEFINE_WITH_FAST(NeFloat, binary, [](auto a, auto b) { return a != b; })
JULIET_DEFINE_WITH_FAST(LtFloat, binary, [](auto a, auto b) { return a < b; })
JULIET_DEFINE_WITH_FAST(LeFloat, binary, [](auto a, auto b) { return a <= b; })
JULIET_DEFINE(FpIsEq, binary, [](auto a, auto b) {
    return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
})

JULIET_DEFINE(FmaFloat, ternary, [](auto a, auto b, auto c) { return std::fma(a, b, c); })
JULIET_DEFINE(MuladdFloat, ternary, [](auto a, auto b, auto c) { return std::fma(a, b, c); })

#undef JULIET_DEFINE_WITH_FAST
#undef JULIET_DEFINE

}  // namespace juliet::builtins
