// Calls of C functions from boxed values, and calls back from C.
#include <gtest/gtest.h>

#include "runtime/builtins.h"
#include "runtime/errors.h"
#include "runtime/foreign_library.h"
#include "runtime/object.h"
#include "runtime/types.h"

namespace juliet {
namespace {

// Declares each argument with its own type, unless `types` is given.
Value ccall(Value callee, Value result_type, std::initializer_list<Value> arguments, int64_t fixed_count = -1,
            SimpleVector* types = nullptr) {
    if (types == nullptr) types = tuple_type_of(Values(arguments.begin(), arguments.size()))->parameters;
    gc::Vector<Value> call{callee, result_type, types, box_int(fixed_count), core.false_value};
    call.insert(call.end(), arguments);
    return call_builtin(current_task(), BuiltinId::ForeignCall, call);
}

Value cfunction(BuiltinId function, Value result_type, std::initializer_list<Value> argument_types) {
    const Value arguments[] = {builtin_function(function), result_type, make_svec(argument_types)};
    return call_builtin(current_task(), BuiltinId::CFunction, arguments);
}

template <class T>
Value pointer(T* address) {
    return box(core.void_pointer_type, address);
}
Value int32(int32_t value) { return box(core.int32_type, value); }
Value float32(float value) { return box(core.float32_type, value); }
Value float64(double value) { return box(core.float64_type, value); }

struct Mixed {
    double weight;
    int32_t count;
    float scale;
};
Mixed doubled(Mixed m) { return {m.weight * 2, m.count * 2, m.scale * 2}; }

int64_t weighted_sum(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, int8_t g) {
    return a + b + c + d + e + f + int64_t{100} * g;
}

Value same_object(Value object) { return object; }

TEST(Foreign, ScalarsTravelInRegisters) {
    Value ldexpf = make_tuple({"ldexpf"_sym, make_string("libm")});
    EXPECT_EQ(unbox<float>(ccall(ldexpf, core.float32_type, {float32(1.5F), int32(-1)})), 0.75F);
    EXPECT_EQ(unbox<int64_t>(ccall("strlen"_sym, core.int64_type, {pointer("four")})), 4);
}

TEST(Foreign, ManyArgumentsGoOnTheStack) {
    Value one = box_int(1);
    Value result =
        ccall(pointer(weighted_sum), core.int64_type, {one, one, one, one, one, one, box(core.int8_type, int8_t{-2})});
    EXPECT_EQ(unbox<int64_t>(result), -194);
}

TEST(Foreign, StructsArePassedAndReturnedByValue) {
    Value mixed = make_tuple({float64(1.5), int32(2), float32(4)});
    EXPECT_TRUE(egal(ccall(pointer(doubled), type_of(mixed), {mixed}), make_tuple({float64(3), int32(4), float32(8)})));
}

TEST(Foreign, VariadicFunctions) {
    char text[32];
    Value size = box_int(sizeof(text));
    ccall("snprintf"_sym, core.int32_type, {pointer(text), size, pointer("%d %.1f"), int32(-3), float64(2.5)}, 3);
    EXPECT_STREQ(text, "-3 2.5");
    ccall("snprintf"_sym, core.int32_type,
          {pointer(text), size, pointer("%d%d%d%d %.1f"), int32(1), int32(2), int32(3), int32(4), float64(2.5)}, 3);
    EXPECT_STREQ(text, "1234 2.5");
}

TEST(Foreign, AnyIsTheObjectItself) {
    Value object = float64(1);
    EXPECT_EQ(ccall(pointer(same_object), core.any_type, {object}, -1, make_svec({core.any_type})), object);
}

TEST(Foreign, FaultsAreErrors) {
    EXPECT_NE(catching([] { find_foreign_symbol("no_such_function", ""); }), nullptr);
    EXPECT_NE(catching([] { find_foreign_symbol("sin", "libno_such_library"); }), nullptr);
    EXPECT_NE(catching([] { ccall("abs"_sym, core.int32_type, {float64(1)}, -1, make_svec({core.int32_type})); }),
              nullptr);
}

TEST(Foreign, CallbacksTakeReferencesAndAreShared) {
    Value reference = apply_type(core.ref_name->wrapper, {core.int32_type});
    Value compare = cfunction(BuiltinId::SubInt, core.int32_type, {reference, reference});
    int32_t numbers[] = {3, -1, 2};
    ccall("qsort"_sym, core.nothing_type, {pointer(numbers), box_int(3), box_int(sizeof(int32_t)), compare});
    EXPECT_EQ(std::vector(numbers, numbers + 3), (std::vector{-1, 2, 3}));
    EXPECT_TRUE(egal(cfunction(BuiltinId::SubInt, core.int32_type, {reference, reference}), compare));
}

TEST(Foreign, ExceptionsCrossCallbacks) {
    Value thrower = cfunction(BuiltinId::Throw, core.nothing_type, {core.int64_type});
    Value thrown = catching([&] { ccall(thrower, core.nothing_type, {box_int(7)}); });
    ASSERT_NE(thrown, nullptr);
    EXPECT_EQ(unbox<int64_t>(thrown), 7);
}

}  // namespace
}  // namespace juliet
