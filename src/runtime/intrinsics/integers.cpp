// Integer intrinsics on boxed values. Arithmetic is done on unsigned words, so that it wraps.
#include <bit>

#include "runtime/errors.h"
#include "runtime/intrinsics/operands.h"
#include "runtime/object.h"

namespace juliet::builtins {
namespace {

using namespace intrinsics;

template <class Operation>
Value unary(BuiltinId id, Values arguments, Operation operation) {
    return with_integer_format(id, arguments.first(1),
                               [&](auto format) { return format.box(operation(format, format.load(arguments[0]))); });
}

// `operation` gives a word, a `bool` or a finished value.
template <class Operation>
Value binary(BuiltinId id, Values arguments, Operation operation) {
    return with_integer_format(id, arguments.first(2), [&](auto format) {
        const auto result = operation(format, format.load(arguments[0]), format.load(arguments[1]));
        if constexpr (std::is_same_v<decltype(result), const bool>) {
            return box_bool(result);
        } else if constexpr (std::is_same_v<decltype(result), const Value>) {
            return result;
        } else {
            return format.box(result);
        }
    });
}

// The count is unsigned and of any width. `operation` gets at most the width of the shifted value.
template <class Operation>
Value shift(BuiltinId id, Values arguments, Operation operation) {
    operand_type(id, arguments.last(1));
    if (is_long(operand_type(id, arguments.first(1)))) return long_operation(id, arguments);
    const size_t count = is_int(arguments[1]) ? unbox<uint64_t>(arguments[1]) : long_shift_count(arguments[1]);
    return unary(id, arguments, [&](auto format, auto a) {
        return operation(format, a, count < format.bits ? static_cast<unsigned>(count) : format.bits);
    });
}

constexpr auto kSignedQuotient = [](auto format, auto a, auto b) {
    if (b == 0 || (a == format.sign_bit() && format.sign_extend(b) == -1)) throw_divide_error();
    return format.sign_extend(a) / format.sign_extend(b);
};
constexpr auto kSignedRemainder = [](auto format, auto a, auto b) {
    if (b == 0) throw_divide_error();
    return format.sign_extend(b) == -1 ? 0 : format.sign_extend(a) % format.sign_extend(b);
};
constexpr auto kUnsignedQuotient = [](auto /*format*/, auto a, auto b) {
    if (b == 0) throw_divide_error();
    return a / b;
};
constexpr auto kUnsignedRemainder = [](auto /*format*/, auto a, auto b) {
    if (b == 0) throw_divide_error();
    return a % b;
};

// `overflows` stores the wrapped result and says whether it left the word. The result is a tuple of value and flag.
template <class Overflows>
Value checked_signed(BuiltinId id, Values arguments, Overflows overflows) {
    return binary(id, arguments, [&](auto format, auto a, auto b) {
        typename decltype(format)::Signed result = 0;
        const bool overflowed = overflows(format.sign_extend(a), format.sign_extend(b), &result);
        return make_tuple({format.box(result), box_bool(overflowed || format.sign_extend(result) != result)});
    });
}

template <class Overflows>
Value checked_unsigned(BuiltinId id, Values arguments, Overflows overflows) {
    return binary(id, arguments, [&](auto format, auto a, auto b) {
        decltype(a) result = 0;
        const bool overflowed = overflows(a, b, &result);
        return make_tuple({format.box(result), box_bool(overflowed || format.truncate(result) != result)});
    });
}

constexpr auto kSumOverflows = [](auto a, auto b, auto* result) { return __builtin_add_overflow(a, b, result); };
constexpr auto kDifferenceOverflows = [](auto a, auto b, auto* result) { return __builtin_sub_overflow(a, b, result); };
constexpr auto kProductOverflows = [](auto a, auto b, auto* result) { return __builtin_mul_overflow(a, b, result); };

uint64_t low_half(UInt128 word) { return static_cast<uint64_t>(word); }
uint64_t high_half(UInt128 word) { return static_cast<uint64_t>(word >> 64); }

unsigned count_ones(UInt128 word) { return std::popcount(low_half(word)) + std::popcount(high_half(word)); }
unsigned significant_bits(UInt128 word) {
    return high_half(word) != 0 ? 64 + std::bit_width(high_half(word)) : std::bit_width(low_half(word));
}
UInt128 reverse_bytes(UInt128 word) {
    return UInt128{__builtin_bswap64(low_half(word))} << 64 | __builtin_bswap64(high_half(word));
}

}  // namespace

#define JULIET_DEFINE(id, shape, ...) \
    Value id(TaskState* /*task*/, Values arguments) { return shape(BuiltinId::id, arguments, __VA_ARGS__); }

JULIET_DEFINE(NegInt, unary, [](auto, auto a) { return -a; })
JULIET_DEFINE(NotInt, unary, [](auto, auto a) { return ~a; })
JULIET_DEFINE(BswapInt, unary, [](auto format, auto a) { return reverse_bytes(a) >> (128 - format.bits); })
JULIET_DEFINE(CtpopInt, unary, [](auto, auto a) { return count_ones(a); })
JULIET_DEFINE(CtlzInt, unary, [](auto format, auto a) { return format.bits - significant_bits(a); })
JULIET_DEFINE(CttzInt, unary, [](auto format, auto a) { return count_ones(format.truncate(~a & (a - 1))); })

JULIET_DEFINE(AddInt, binary, [](auto, auto a, auto b) { return a + b; })
JULIET_DEFINE(SubInt, binary, [](auto, auto a, auto b) { return a - b; })
JULIET_DEFINE(MulInt, binary, [](auto, auto a, auto b) { return a * b; })
JULIET_DEFINE(AndInt, binary, [](auto, auto a, auto b) { return a & b; })
JULIET_DEFINE(OrInt, binary, [](auto, auto a, auto b) { return a | b; })
JULIET_DEFINE(XorInt, binary, [](auto, auto a, auto b) { return a ^ b; })
JULIET_DEFINE(FlipsignInt, binary, [](auto format, auto a, auto b) { return format.sign_extend(b) < 0 ? -a : a; })

// The unchecked divisions check as well: a trap would end the process.
JULIET_DEFINE(SdivInt, binary, kSignedQuotient)
JULIET_DEFINE(UdivInt, binary, kUnsignedQuotient)
JULIET_DEFINE(SremInt, binary, kSignedRemainder)
JULIET_DEFINE(UremInt, binary, kUnsignedRemainder)
JULIET_DEFINE(CheckedSdivInt, binary, kSignedQuotient)
JULIET_DEFINE(CheckedUdivInt, binary, kUnsignedQuotient)
JULIET_DEFINE(CheckedSremInt, binary, kSignedRemainder)
JULIET_DEFINE(CheckedUremInt, binary, kUnsignedRemainder)

JULIET_DEFINE(CheckedSaddInt, checked_signed, kSumOverflows)
JULIET_DEFINE(CheckedUaddInt, checked_unsigned, kSumOverflows)
JULIET_DEFINE(CheckedSsubInt, checked_signed, kDifferenceOverflows)
JULIET_DEFINE(CheckedUsubInt, checked_unsigned, kDifferenceOverflows)
JULIET_DEFINE(CheckedSmulInt, checked_signed, kProductOverflows)
JULIET_DEFINE(CheckedUmulInt, checked_unsigned, kProductOverflows)

JULIET_DEFINE(EqInt, binary, [](auto, auto a, auto b) { return a == b; })
JULIET_DEFINE(NeInt, binary, [](auto, auto a, auto b) { return a != b; })
JULIET_DEFINE(UltInt, binary, [](auto, auto a, auto b) { return a < b; })
JULIET_DEFINE(UleInt, binary, [](auto, auto a, auto b) { return a <= b; })
JULIET_DEFINE(SltInt, binary, [](auto format, auto a, auto b) { return format.sign_extend(a) < format.sign_extend(b); })
JULIET_DEFINE(SleInt, binary,
              [](auto format, auto a, auto b) { return format.sign_extend(a) <= format.sign_extend(b); })

JULIET_DEFINE(ShlInt, shift, [](auto format, auto a, unsigned count) { return count < format.bits ? a << count : 0; })
JULIET_DEFINE(LshrInt, shift, [](auto format, auto a, unsigned count) { return count < format.bits ? a >> count : 0; })
JULIET_DEFINE(AshrInt, shift, [](auto format, auto a, unsigned count) {
    return format.sign_extend(a) >> (count < format.bits ? count : format.bits - 1);
})

#undef JULIET_DEFINE

}  // namespace juliet::builtins
