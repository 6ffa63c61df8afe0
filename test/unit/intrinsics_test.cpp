// Intrinsics on boxed values, at the edges of each width.
#include <gtest/gtest.h>

#include <cmath>

#include "runtime/builtins.h"
#include "runtime/errors.h"
#include "runtime/object.h"
#include "runtime/types.h"

namespace juliet {
namespace {

using enum BuiltinId;

Value run(BuiltinId id, std::initializer_list<Value> arguments) {
    return call_builtin(current_task(), id, Values(arguments.begin(), arguments.size()));
}

bool throws(BuiltinId id, std::initializer_list<Value> arguments) {
    return catching([&] { run(id, arguments); }) != nullptr;
}

Value int8(int value) { return box(core.int8_type, static_cast<int8_t>(value)); }
Value int128(__int128 value) { return box(core.int128_type, value); }
Value float16(double value) { return box(core.float16_type, static_cast<_Float16>(value)); }
Value float64(double value) { return box(core.float64_type, value); }

Value int24(int value) {
    static DataType* const type = [] {
        Value declared = declare_type({.module = core.main_module,
                                       .name = "Int24"_sym,
                                       .parameters = core.empty_vector,
                                       .field_names = core.empty_vector,
                                       .primitive_bits = 24});
        gc::pin(declared);
        set_supertype(declared, core.any_type);
        complete_type(declared, core.empty_vector);
        return static_cast<DataType*>(declared);
    }();
    return box(type, value);
}

Value flagged(Value result, bool overflowed) { return make_tuple({result, box_bool(overflowed)}); }

#define EXPECT_EGAL(actual, expected) EXPECT_TRUE(egal(actual, expected)) << describe(actual)

constexpr __int128 kTwoTo100 = __int128{1} << 100;

TEST(Intrinsics, ArithmeticWrapsAtEachWidth) {
    EXPECT_EGAL(run(AddInt, {int8(127), int8(1)}), int8(-128));
    EXPECT_EGAL(run(AddInt, {int24(0x7fffff), int24(1)}), int24(-0x800000));
    EXPECT_EGAL(run(NegInt, {box_int(INT64_MIN)}), box_int(INT64_MIN));
    EXPECT_EGAL(run(MulInt, {int128(kTwoTo100), int128(kTwoTo100)}), int128(0));
    EXPECT_EQ(run(NotInt, {core.true_value}), core.false_value);
}

TEST(Intrinsics, ComparisonsKnowTheirSignedness) {
    EXPECT_EQ(run(SltInt, {int24(-1), int24(1)}), core.true_value);
    EXPECT_EQ(run(UltInt, {int24(-1), int24(1)}), core.false_value);
}

TEST(Intrinsics, DivisionThrowsInsteadOfTrapping) {
    EXPECT_EGAL(run(SdivInt, {int8(-7), int8(2)}), int8(-3));
    EXPECT_EGAL(run(CheckedSremInt, {box_int(INT64_MIN), box_int(-1)}), box_int(0));
    EXPECT_TRUE(throws(CheckedSdivInt, {int8(-128), int8(-1)}));
    EXPECT_TRUE(throws(SdivInt, {box_int(INT64_MIN), box_int(-1)}));
    EXPECT_TRUE(throws(UremInt, {int128(1), int128(0)}));
}

TEST(Intrinsics, CheckedArithmeticReportsOverflow) {
    EXPECT_EGAL(run(CheckedSaddInt, {int8(100), int8(27)}), flagged(int8(127), false));
    EXPECT_EGAL(run(CheckedSaddInt, {int8(100), int8(28)}), flagged(int8(-128), true));
    EXPECT_EGAL(run(CheckedUsubInt, {int8(0), int8(1)}), flagged(int8(-1), true));
    EXPECT_EGAL(run(CheckedSmulInt, {box_int(INT64_MIN), box_int(-1)}), flagged(box_int(INT64_MIN), true));
    EXPECT_EGAL(run(CheckedUmulInt, {int128(kTwoTo100), int128(1 << 28)}), flagged(int128(0), true));
}

TEST(Intrinsics, ShiftsTakeAnyCount) {
    EXPECT_EGAL(run(ShlInt, {box_int(1), box_int(64)}), box_int(0));
    EXPECT_EGAL(run(LshrInt, {int8(-1), int8(7)}), int8(1));
    EXPECT_EGAL(run(AshrInt, {int24(-5), int128(kTwoTo100)}), int24(-1));
}

TEST(Intrinsics, BitsAreCountedWithinTheWidth) {
    EXPECT_EGAL(run(CtlzInt, {int24(1)}), int24(23));
    EXPECT_EGAL(run(CttzInt, {int8(0)}), int8(8));
    EXPECT_EGAL(run(CttzInt, {int128(kTwoTo100)}), int128(100));
    EXPECT_EGAL(run(CtpopInt, {int128(-1)}), int128(128));
    EXPECT_EGAL(run(BswapInt, {int24(0x010203)}), int24(0x030201));
}

TEST(Intrinsics, Conversions) {
    EXPECT_EGAL(run(SextInt, {core.int128_type, int8(-2)}), int128(-2));
    EXPECT_EGAL(run(ZextInt, {core.int64_type, int8(-2)}), box_int(254));
    EXPECT_EQ(run(TruncInt, {core.bool_type, box_int(2)}), core.false_value);
    EXPECT_EGAL(run(UiToFp, {core.float64_type, box_int(-1)}), float64(0x1p64));
    EXPECT_EGAL(run(FpTrunc, {core.float16_type, float64(1 + 0x1p-11 + 0x1p-40)}), float16(1 + 0x1p-10));
}

TEST(Intrinsics, FloatsSaturateWhenTheyBecomeIntegers) {
    EXPECT_EGAL(run(FpToSi, {core.int64_type, float64(0x1p63)}), box_int(INT64_MAX));
    EXPECT_EGAL(run(FpToSi, {core.int8_type, float64(-1e9)}), int8(-128));
    EXPECT_EGAL(run(FpToSi, {core.int8_type, float64(NAN)}), int8(0));
    EXPECT_EGAL(run(FpToUi, {core.int8_type, float64(-3)}), int8(0));
}

TEST(Intrinsics, FloatsRoundOnceAndKeepSignedZeros) {
    EXPECT_EGAL(run(AddFloat, {float16(2048), float16(1)}), float16(2048));
    EXPECT_EGAL(run(MuladdFloat, {float64(1 + 0x1p-30), float64(1 - 0x1p-30), float64(-1)}), float64(-0x1p-60));
    EXPECT_EGAL(run(MinFloat, {float64(0.0), float64(-0.0)}), float64(-0.0));
    EXPECT_EGAL(run(CopysignFloat, {float16(1), float16(-0.0)}), float16(-1));
    EXPECT_TRUE(std::isnan(unbox<double>(run(MaxFloat, {float64(1), float64(NAN)}))));
    EXPECT_EQ(run(FpIsEq, {float64(NAN), float64(-NAN)}), core.true_value);
}

TEST(Intrinsics, PointersCountElementsFromOne) {
    int64_t numbers[] = {10, 20};
    Value pointer = box(static_cast<DataType*>(apply_type(core.pointer_name->wrapper, {core.int64_type})), &numbers[0]);
    run(PointerSet, {pointer, box_int(7), box_int(2), box_int(1)});
    EXPECT_EQ(numbers[1], 7);
    EXPECT_EGAL(run(PointerRef, {run(AddPtr, {pointer, box_int(8)}), box_int(0), box_int(1)}), box_int(10));
    EXPECT_TRUE(throws(PointerSet, {pointer, int8(7), box_int(1), box_int(1)}));
}

TEST(Intrinsics, WrongOperandsAreErrors) {
    EXPECT_TRUE(throws(AddInt, {box_int(1), int8(1)}));
    EXPECT_TRUE(throws(NegInt, {make_string("text")}));
    EXPECT_TRUE(throws(AddFloat, {int8(1), int8(1)}));
    EXPECT_TRUE(throws(Bitcast, {core.int8_type, box_int(1)}));
    EXPECT_TRUE(throws(SextInt, {core.any_type, int8(1)}));
}

}  // namespace
}  // namespace juliet
