// The baseline backend, on functions that are written with `Builder` and checked against C++.
#include "codegen/baseline/baseline.h"

#include <cxxabi.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <random>

#include "codegen/baseline/compile.h"
#include "codegen/builder.h"

namespace juliet::machine {
namespace {

using Wide = unsigned __int128;

void end_unwinding(void* exception) {
    abi::__cxa_begin_catch(exception);
    abi::__cxa_end_catch();
}

// A module of one function.
struct Program {
    Module module;
    std::vector<void*> addresses;
    Function function;
    Builder b;
    CompiledFunction compiled;

    Program(Type result, const std::vector<Type>& parameters) : function(declare(result, parameters)), b(function) {
        module.symbols.push_back({"tested", SymbolKind::Defined});
        addresses.push_back(nullptr);
        module.end_unwinding = symbol(end_unwinding);
    }
    static Function declare(Type result, const std::vector<Type>& parameters) {
        Function function;
        function.symbol = 0;
        function.result = result;
        for (const Type type : parameters) function.parameters.push_back({type});
        return function;
    }
    SymbolId symbol(auto* address) {
        module.symbols.push_back({"callee" + std::to_string(addresses.size()), SymbolKind::Function});
        addresses.push_back(reinterpret_cast<void*>(address));
        return addresses.size() - 1;
    }
    template <class Signature>
    Signature* finish(bool is_old_processor = false) {
        module.functions = {function};
        compiled =
            (is_old_processor ? baseline::compile(module, addresses, {}) : baseline_backend().load(module, addresses))
                .functions.at(0);
        return reinterpret_cast<Signature*>(compiled.address);
    }
};

constexpr ValueId kFirst = 1;
constexpr ValueId kSecond = 2;

template <class T>
constexpr Type type_for() {
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::F32 : Type::F64;
    return static_cast<Type>(static_cast<int>(Type::I8) + std::countr_zero(sizeof(T)));
}

template <class T>
std::vector<T> samples() {
    if constexpr (std::is_floating_point_v<T>) {
        return {0, -0.0, 1, -1.5, 2.5, 0.1, 300.7, -7e4, 3e9, 1e19, -1e30, INFINITY, NAN};
    } else {
        const T top = T{1} << (8 * sizeof(T) - 1);
        return {0, 1, 2, 7, 16, 70, T(-1), T(-9), top, T(top - 1), T(top + top / 3), T(0x123456789ABCDEF)};
    }
}

void clobber() {}

// Tries `op` with operands in registers, in the frame and as constants, with and without newer instructions.
// `expected` gives no value where the operation is not defined.
template <class T, class Expected>
void check(Op op, Expected expected) {
    using R = typename std::invoke_result_t<Expected, T, T>::value_type;
    const auto compile = [&](int variant, T known) {
        Program p(Type::Void, {Type::Ptr, Type::Ptr});
        ValueId left = p.b.load(type_for<T>(), kFirst, 0);
        ValueId right = p.b.load(type_for<T>(), kFirst, sizeof(T));
        for (int i = 0; variant == 1 && i < 8; ++i) {  // uses up the preserved registers
            const ValueId rival = p.b.load(Type::I64, kFirst, 0);
            p.b.call({.symbol = p.symbol(clobber)}, Type::Void, {});
            for (int use = 0; use < 4; ++use) p.b.keep_alive(rival);
        }
        int64_t bits = 0;
        std::memcpy(&bits, &known, std::min(sizeof(T), sizeof(bits)));
        if (variant >= 2) (variant == 2 ? right : left) = p.b.constant(type_for<T>(), bits);
        ValueId result = kNone;
        if (op == Op::FMulAdd) {
            result = p.b.multiply_add(left, right, left);
        } else if (op >= Op::SignExtend) {
            result = p.b.convert(op, type_for<R>(), left);
        } else {
            result = value_operand_count(op) == 1 ? p.b.unary(op, left) : p.b.binary(op, left, right);
        }
        p.b.store(kSecond, 0, result);
        p.b.return_value();
        return p.template finish<void(const T*, R*)>(variant % 2 == 1);
    };
    for (const T x : samples<T>()) {
        for (int variant = 0; variant < 4; ++variant) {
            if constexpr (sizeof(T) == 16) {
                if (variant >= 2 && x != static_cast<T>(static_cast<int64_t>(x))) continue;
            }
            auto* code = compile(variant, x);
            for (const T y : samples<T>()) {
                const T operands[8] = {variant == 2 ? y : x, variant == 2 ? x : y};
                const std::optional<R> wanted = expected(operands[0], operands[1]);
                if (!wanted) continue;
                R got{};
                code(operands, &got);
                if constexpr (std::is_floating_point_v<R>) {
                    if (std::isnan(got) && std::isnan(*wanted)) continue;
                }
                // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits must match, the sign of a zero too
                ASSERT_EQ(std::memcmp(&got, &*wanted, sizeof(R)), 0)
                    << "op " << static_cast<int>(op) << " size " << sizeof(T) << " variant " << variant << " of "
                    << static_cast<double>(operands[0]) << ", " << static_cast<double>(operands[1]);
            }
        }
    }
}

#define CHECK_IF(op, R, is_defined, expression)                                         \
    check<T>(Op::op, []([[maybe_unused]] T a, [[maybe_unused]] T b) {                   \
        return (is_defined) ? std::optional(static_cast<R>(expression)) : std::nullopt; \
    })
#define CHECK(op, R, expression) CHECK_IF(op, R, true, expression)

template <class T, class S>
void check_any_width() {
    CHECK(Add, T, a + b);
    CHECK(Sub, T, a - b);
    CHECK(Mul, T, Wide{a} * b);
    CHECK(And, T, a & b);
    CHECK(Or, T, a | b);
    CHECK(Xor, T, a ^ b);
    CHECK_IF(Shl, T, b < 8 * sizeof(T), a << b);
    CHECK_IF(LShr, T, b < 8 * sizeof(T), a >> b);
    CHECK_IF(AShr, T, b < 8 * sizeof(T), S(a) >> b);
    CHECK(Eq, bool, a == b);
    CHECK(Ne, bool, a != b);
    CHECK(SLt, bool, S(a) < S(b));
    CHECK(SLe, bool, S(a) <= S(b));
    CHECK(ULt, bool, a < b);
    CHECK(ULe, bool, a <= b);
    CHECK(Truncate, uint8_t, a);
    CHECK(ZeroExtend, Wide, a);
    CHECK(SignExtend, Wide, S(a));
}

template <class T>
void check_integers() {
    using S = std::make_signed_t<T>;
    check_any_width<T, S>();
    CHECK_IF(UDiv, T, b != 0, a / b);
    CHECK_IF(URem, T, b != 0, a % b);
    CHECK_IF(SDiv, T, b != 0 && S(b) != -1, S(a) / S(b));
    CHECK_IF(SRem, T, b != 0 && S(b) != -1, S(a) % S(b));
    CHECK(ByteSwap, T, __builtin_bswap64(a) >> (64 - 8 * sizeof(T)));
    CHECK(CountOnes, T, std::popcount(a));
    CHECK(LeadingZeros, T, std::countl_zero(a));
    CHECK(TrailingZeros, T, std::countr_zero(a));
    CHECK(SAddOverflows, bool, __builtin_add_overflow(S(a), S(b), reinterpret_cast<S*>(&a)));
    CHECK(SSubOverflows, bool, __builtin_sub_overflow(S(a), S(b), reinterpret_cast<S*>(&a)));
    CHECK(SMulOverflows, bool, __builtin_mul_overflow(S(a), S(b), reinterpret_cast<S*>(&a)));
    CHECK(UAddOverflows, bool, __builtin_add_overflow(a, b, &a));
    CHECK(UMulOverflows, bool, __builtin_mul_overflow(a, b, &a));
    CHECK(SignedToFloat, double, S(a));
    CHECK(UnsignedToFloat, double, a);
    CHECK(UnsignedToFloat, float, a);
}

template <class R>
R clamped(long double x) {
    return std::isnan(x) ? 0 : std::clamp<long double>(x, std::numeric_limits<R>::min(), std::numeric_limits<R>::max());
}

template <class T, class Other, class Bits>
void check_floats() {
    CHECK(FAdd, T, a + b);
    CHECK(FSub, T, a - b);
    CHECK(FMul, T, a * b);
    CHECK(FDiv, T, a / b);
    CHECK(FMin, T, std::isnan(a) || a < b || (a == b && std::signbit(a)) ? a : b);
    CHECK(FMax, T, std::isnan(a) || a > b || (a == b && std::signbit(b)) ? a : b);
    CHECK(FCopySign, T, std::copysign(a, b));
    CHECK(FMulAdd, T, std::fma(a, b, a));
    CHECK(FNeg, T, -a);
    CHECK(FAbs, T, std::abs(a));
    CHECK(FSqrt, T, std::sqrt(a));
    CHECK(FCeil, T, std::ceil(a));
    CHECK(FFloor, T, std::floor(a));
    CHECK(FTrunc, T, std::trunc(a));
    CHECK(FRint, T, std::rint(a));
    CHECK(FEq, bool, a == b);
    CHECK(FNe, bool, a != b);
    CHECK(FLt, bool, a < b);
    CHECK(FLe, bool, a <= b);
    CHECK(FloatToFloat, Other, a);
    CHECK(Bitcast, Bits, std::bit_cast<Bits>(a));
    CHECK(FloatToSigned, int64_t, clamped<int64_t>(a));
    CHECK(FloatToSigned, int32_t, clamped<int32_t>(a));
    CHECK(FloatToUnsigned, uint8_t, clamped<uint8_t>(a));
    CHECK(FloatToUnsigned, uint64_t, clamped<uint64_t>(a));
    CHECK(FloatToHalf, uint16_t, std::bit_cast<uint16_t>(static_cast<_Float16>(a)));
}

TEST(Baseline, Integers) {
    check_integers<uint8_t>();
    check_integers<uint16_t>();
    check_integers<uint32_t>();
    check_integers<uint64_t>();
    check_any_width<Wide, __int128>();
}

TEST(Baseline, Floats) {
    check_floats<float, double, uint32_t>();
    check_floats<double, float, uint64_t>();
    using T = uint16_t;
    CHECK(HalfToFloat, float, std::bit_cast<_Float16>(a));
}

TEST(Baseline, CopiesAndClearsExactly) {
    for (const int bytes : {1, 3, 8, 15, 24, 40, 128, 129, 1000}) {
        Program p(Type::Void, {Type::Ptr, Type::I64});
        p.b.copy(p.b.offset(kFirst, kSecond, 8), kFirst, bytes);
        p.b.zero(p.b.offset(kFirst, kSecond, 16), bytes);
        p.b.return_value();
        std::vector<uint8_t> memory(4000);
        for (size_t i = 0; i < memory.size(); ++i) memory[i] = 1 + i % 251;
        std::vector<uint8_t> expected = memory;
        std::memcpy(&expected[1200], expected.data(), bytes);
        std::memset(&expected[2400], 0, bytes);
        p.finish<void(void*, int64_t)>()(memory.data(), 150);
        EXPECT_EQ(memory, expected) << bytes;
    }
}

TEST(Baseline, PassesManyArgumentsToAVariadicFunction) {
    std::vector<Type> types = {Type::Ptr, Type::Ptr};
    types.resize(9, Type::I64);
    types.resize(19, Type::F64);
    Program p(Type::I32, types);
    std::vector<ValueId> arguments = {kSecond, kFirst};
    for (ValueId value = 19; value > 2; --value) arguments.push_back(value);
    p.b.return_value(p.b.call({.symbol = p.symbol(std::sprintf), .fixed_arguments = 2}, Type::I32, arguments));
    char text[100];
    p.finish<int(const char*, ...)>()("%g %g %g %g %g %g %g %g %g %g %ld%ld%ld%ld%ld%ld%ld", text, 1L, 2L, 3L, 4L, 5L,
                                      6L, 7L, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5);
    EXPECT_STREQ(text, "9.5 8.5 7.5 6.5 5.5 4.5 3.5 2.5 1.5 0.5 7654321");
}

uintptr_t last_return_address = 0;
uint64_t throw_if_odd(uint64_t number) {
    last_return_address = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
    if (number % 2 == 1) throw std::runtime_error("odd");
    return number / 2;
}

TEST(Baseline, UnwindsThroughACallWithoutAHandlerAndLocatesIt) {
    Program p(Type::I64, {Type::I64});
    p.b.set_location(7);
    const ValueId half = p.b.call({.symbol = p.symbol(throw_if_odd)}, Type::I64, {kFirst});
    p.b.set_location(8);
    p.b.return_value(p.b.binary(Op::Add, half, kFirst));
    auto* code = p.finish<uint64_t(uint64_t)>();
    EXPECT_EQ(code(10), 15U);
    EXPECT_THROW(code(3), std::runtime_error);
    uint32_t location = kNone;
    for (const CodeLocation& entry : p.compiled.locations) {
        if (entry.offset < last_return_address - reinterpret_cast<uintptr_t>(code)) location = entry.location;
    }
    EXPECT_EQ(location, 7U);
}

// A random graph of blocks over more variables than there are registers, and the same computation in C++.
class RandomProgram {
public:
    RandomProgram(uint64_t seed, size_t block_count) : random_(seed), variable_count_(2 + random_() % 30) {
        Builder& b = p_.b;
        for (size_t i = 0; i < variable_count_; ++i)
            b.set(b.new_variable(Type::I64), b.binary_with(Op::Add, kFirst, i));
        fuel_ = b.new_variable(Type::I64);
        b.set(fuel_, b.int64(kFuel));
        for (size_t i = 0; i < block_count; ++i) blocks_.push_back(b.new_block(random_() % 4 == 0));
        const BlockId exit = b.new_block();
        for (size_t i = 0; i < block_count; ++i) write_block(i, exit);
        b.begin(exit);
        ValueId sum = kFirst;
        for (size_t i = 0; i < variable_count_; i += 2)
            sum = b.binary(Op::Add, b.binary_with(Op::Mul, sum, 31), b.get(i));
        b.return_value(sum);
    }

    uint64_t run_compiled(uint64_t input) { return p_.finish<uint64_t(uint64_t)>()(input); }

    uint64_t run_model(uint64_t input) {
        std::vector<uint64_t> variables(variable_count_);
        for (size_t i = 0; i < variable_count_; ++i) variables[i] = input + i;
        size_t block = 0;
        for (int fuel = kFuel; fuel > 0; --fuel) block = models_[block](variables);
        for (size_t i = 0; i < variable_count_; i += 2) input = input * 31 + variables[i];
        return input;
    }

private:
    static constexpr int kFuel = 200;

    void write_block(size_t index, BlockId exit) {
        Builder& b = p_.b;
        const size_t x = random_() % variable_count_;
        const size_t y = random_() % variable_count_;
        const size_t z = random_() % variable_count_;
        const size_t kind = random_() % 4;
        const size_t targets[] = {random_() % blocks_.size(), (index + 1) % blocks_.size(), random_() % blocks_.size()};
        b.begin(blocks_[index]);
        const ValueId old_x = b.get(x);
        const ValueId as_float = b.convert(Op::UnsignedToFloat, Type::F64, b.resize(Type::I16, old_x));
        b.rarely(b.binary_with(Op::Eq, b.get(fuel_), 0), [&] { b.jump(exit); });
        b.set(fuel_, b.binary_with(Op::Sub, b.get(fuel_), 1));
        b.set(x, b.binary(Op::Sub, b.binary_with(Op::Mul, b.get(y), 0x9E3779B97F4A7C15), b.get(x)));
        if (kind == 0) {
            b.set_handler(blocks_[targets[2]]);
            b.set(y, b.call({.symbol = p_.symbol(throw_if_odd)}, Type::I64, {b.get(z)}));
            b.set_handler(kNone);
        }
        if (kind == 1) b.set(y, b.select(b.binary(Op::SLt, old_x, b.get(z)), b.get(x), b.get(z)));
        if (kind == 2) b.set(y, old_x);
        b.set(z,
              b.binary(Op::Xor, old_x, b.binary_with(Op::Shl, b.convert(Op::FloatToSigned, Type::I64, as_float), 9)));
        b.branch(b.negation(b.binary(Op::ULt, b.get(y), b.get(x))), blocks_[targets[0]], blocks_[targets[1]]);

        models_.emplace_back([=](std::vector<uint64_t>& v) {
            const uint64_t old = v[x];
            v[x] = v[y] * 0x9E3779B97F4A7C15 - v[x];
            if (kind == 0 && v[z] % 2 == 1) return targets[2];
            if (kind == 0) v[y] = v[z] / 2;
            if (kind == 1) v[y] = static_cast<int64_t>(old) < static_cast<int64_t>(v[z]) ? v[x] : v[z];
            if (kind == 2) v[y] = old;
            v[z] = old ^ ((old & 0xFFFF) << 9);
            return targets[v[y] < v[x] ? 1 : 0];
        });
    }

    std::mt19937_64 random_;
    size_t variable_count_;
    Program p_{Type::I64, {Type::I64}};
    VariableId fuel_;
    std::vector<BlockId> blocks_;
    std::vector<std::function<size_t(std::vector<uint64_t>&)>> models_;
};

TEST(Baseline, RandomControlFlowWithHandlersMatchesItsModel) {
    for (uint64_t seed = 0; seed < 500; ++seed) {
        RandomProgram program(seed, 1 + seed % 20);
        ASSERT_EQ(program.run_compiled(seed), program.run_model(seed)) << seed;
    }
}

TEST(Baseline, HugeFunction) {
    RandomProgram program(1, 20000);
    EXPECT_EQ(program.run_compiled(5), program.run_model(5));
}

}  // namespace
}  // namespace juliet::machine
