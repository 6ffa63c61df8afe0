// Floating-point operations and conversions. Rare ones, and those that the processor lacks, call helper functions.
#include <bit>
#include <cmath>
#include <limits>

#include "codegen/baseline/emitter.h"

namespace juliet::baseline {

using namespace x86::regs;

namespace {

InstId by_type(Type type, InstId single, InstId wide) { return type == Type::F32 ? single : wide; }

template <class Float>
Float multiply_add(Float a, Float b, Float c) {
    return std::fma(a, b, c);
}

template <class Float>
const void* rounding_helper(Op op) {
    using Helper = Float (*)(Float);
    constexpr Helper kHelpers[] = {[](Float x) { return std::ceil(x); }, [](Float x) { return std::floor(x); },
                                   [](Float x) { return std::trunc(x); }, [](Float x) { return std::rint(x); }};
    return reinterpret_cast<void*>(kHelpers[static_cast<int>(op) - static_cast<int>(Op::FCeil)]);
}

template <class Integer, class Float>
Integer saturate(Float number) {
    using Limits = std::numeric_limits<Integer>;
    if (std::isnan(number)) return 0;
    if (number <= static_cast<Float>(Limits::min())) return Limits::min();
    return number >= static_cast<Float>(Limits::max()) ? Limits::max() : static_cast<Integer>(number);
}

template <class Float, class... Integers>
const void* saturating_helper(uint32_t size) {
    const void* const helpers[] = {reinterpret_cast<void*>(saturate<Integers, Float>)...};
    return helpers[std::countr_zero(size)];
}

template <class Float>
const void* saturating_helper(bool is_signed, uint32_t size) {
    return is_signed ? saturating_helper<Float, int8_t, int16_t, int32_t, int64_t>(size)
                     : saturating_helper<Float, uint8_t, uint16_t, uint32_t, uint64_t>(size);
}

float half_to_float(uint64_t bits) { return std::bit_cast<_Float16>(static_cast<uint16_t>(bits)); }

template <class Float>
uint16_t float_to_half(Float number) {
    return std::bit_cast<uint16_t>(static_cast<_Float16>(number));
}

}  // namespace

void Emitter::emit_float_arithmetic(ValueId result) {
    constexpr InstId kSingle[] = {Inst::kIdAddss, Inst::kIdSubss, Inst::kIdMulss, Inst::kIdDivss};
    constexpr InstId kDouble[] = {Inst::kIdAddsd, Inst::kIdSubsd, Inst::kIdMulsd, Inst::kIdDivsd};
    const Instruction& instruction = at(result);
    const int index = static_cast<int>(instruction.op) - static_cast<int>(Op::FAdd);
    const Xmm to = result_vector(result, instruction.b);
    load(to, instruction.a);
    as_.emit(by_type(instruction.type, kSingle[index], kDouble[index]), to, float_operand(instruction.b));
    define(result, to);
}

void Emitter::emit_float_extreme(ValueId result) {
    const Instruction& instruction = at(result);
    const Type type = instruction.type;
    const bool is_minimum = instruction.op == Op::FMin;
    const InstId compare = by_type(type, Inst::kIdUcomiss, Inst::kIdUcomisd);
    const Label differ = as_.newLabel();
    const Label done = as_.newLabel();
    load(xmm15, instruction.a);
    const Xmm right = in_register(instruction.b, xmm14);
    as_.emit(compare, xmm15, xmm15);
    as_.short_().jp(done);
    as_.emit(compare, xmm15, right);
    as_.short_().jp(differ);
    as_.short_().jne(differ);
    as_.emit(is_minimum ? Inst::kIdOrps : Inst::kIdAndps, xmm15, right);  // settles the sign of zero
    as_.short_().jmp(done);
    as_.bind(differ);  // these instructions give the right operand if it is a NaN
    as_.emit(is_minimum ? by_type(type, Inst::kIdMinss, Inst::kIdMinsd) : by_type(type, Inst::kIdMaxss, Inst::kIdMaxsd),
             xmm15, right);
    as_.bind(done);
    define(result, xmm15);
}

void Emitter::emit_sign_change(ValueId result) {
    const Instruction& instruction = at(result);
    const uint64_t sign = uint64_t{1} << (8 * size(result) - 1);
    as_.mov(rax, instruction.op == Op::FAbs ? sign - 1 : sign);
    as_.movq(xmm14, rax);
    if (instruction.op == Op::FCopySign) {
        load(xmm15, instruction.b);
        as_.andps(xmm15, xmm14);
        as_.movq(rcx, xmm15);
        as_.andnps(xmm14, in_register(instruction.a, xmm15));
        as_.movq(xmm15, rcx);
        as_.orps(xmm15, xmm14);
        return define(result, xmm15);
    }
    const Xmm to = result_vector(result);
    load(to, instruction.a);
    as_.emit(instruction.op == Op::FAbs ? Inst::kIdAndps : Inst::kIdXorps, to, xmm14);
    define(result, to);
}

void Emitter::emit_multiply_add(ValueId result) {
    const Instruction& instruction = at(result);
    if (analysis_.calls_helper(instruction)) {
        const void* helper = instruction.type == Type::F32 ? reinterpret_cast<void*>(multiply_add<float>)
                                                           : reinterpret_cast<void*>(multiply_add<double>);
        return call_helper(result, helper, {instruction.a, instruction.b, instruction.c});
    }
    const Xmm to = result_vector(result, instruction.a, instruction.b);
    load(to, instruction.c);
    const Xmm left = in_register(instruction.a, xmm14);
    as_.emit(by_type(instruction.type, Inst::kIdVfmadd231ss, Inst::kIdVfmadd231sd), to, left,
             float_operand(instruction.b));
    define(result, to);
}

void Emitter::emit_float_unary(ValueId result) {
    const Instruction& instruction = at(result);
    const Op op = instruction.op;
    if (analysis_.calls_helper(instruction)) {
        const void* helper = instruction.type == Type::F32 ? rounding_helper<float>(op) : rounding_helper<double>(op);
        return call_helper(result, helper, {instruction.a});
    }
    // Working in place keeps the instruction from waiting for the register's old contents.
    const Xmm to = result_vector(result);
    load(to, instruction.a);
    if (op == Op::FSqrt) {
        as_.emit(by_type(instruction.type, Inst::kIdSqrtss, Inst::kIdSqrtsd), to, to);
    } else {
        constexpr x86::RoundImm kModes[] = {x86::RoundImm::kUp, x86::RoundImm::kDown, x86::RoundImm::kTrunc,
                                            x86::RoundImm::kNearest};
        const x86::RoundImm mode =
            kModes[static_cast<int>(op) - static_cast<int>(Op::FCeil)] | x86::RoundImm::kSuppress;
        as_.emit(by_type(instruction.type, Inst::kIdRoundss, Inst::kIdRoundsd), to, to, static_cast<int>(mode));
    }
    define(result, to);
}

void Emitter::emit_integer_to_float(ValueId result) {
    const Instruction& instruction = at(result);
    const bool is_signed = instruction.op == Op::SignedToFloat;
    const InstId convert = by_type(instruction.type, Inst::kIdCvtsi2ss, Inst::kIdCvtsi2sd);
    const Xmm to = result_vector(result);
    load_extended(rax, instruction.a, is_signed);
    as_.xorps(to, to);
    as_.emit(convert, to, rax);
    if (!is_signed && size(instruction.a) == 8) {
        // Above the signed range, convert half of it, with the lost bit kept for rounding.
        const Label done = as_.newLabel();
        as_.test(rax, rax);
        as_.short_().jns(done);
        as_.mov(ecx, eax);
        as_.and_(ecx, 1);
        as_.shr(rax, 1);
        as_.or_(rax, rcx);
        as_.emit(convert, to, rax);
        as_.emit(by_type(instruction.type, Inst::kIdAddss, Inst::kIdAddsd), to, to);
        as_.bind(done);
    }
    define(result, to);
}

void Emitter::emit_float_to_integer(ValueId result) {
    const Instruction& instruction = at(result);
    const Type from = at(instruction.a).type;
    if (analysis_.calls_helper(instruction)) {
        const bool is_signed = instruction.op == Op::FloatToSigned;
        const void* helper = from == Type::F32 ? saturating_helper<float>(is_signed, size(result))
                                               : saturating_helper<double>(is_signed, size(result));
        return call_helper(result, helper, {instruction.a});
    }
    const Label done = as_.newLabel();
    const Xmm number = in_register(instruction.a, xmm15);
    as_.emit(by_type(from, Inst::kIdCvttss2si, Inst::kIdCvttsd2si), rax, number);
    as_.cmp(rax, 1);  // overflows only for the least integer, which also stands for all that is out of range
    as_.short_().jno(done);
    as_.xor_(ecx, ecx);
    as_.xorps(xmm14, xmm14);
    as_.lea(rdx, x86::ptr(rax, -1));
    as_.emit(by_type(from, Inst::kIdUcomiss, Inst::kIdUcomisd), number, xmm14);
    as_.cmova(rax, rdx);
    as_.cmovp(rax, rcx);
    as_.bind(done);
    define(result, rax);
}

void Emitter::emit_float_conversion(ValueId result) {
    const Instruction& instruction = at(result);
    if (instruction.op == Op::HalfToFloat) {
        call_helper(result, reinterpret_cast<void*>(half_to_float), {instruction.a});
    } else if (instruction.op == Op::FloatToHalf) {
        const void* helper = at(instruction.a).type == Type::F32 ? reinterpret_cast<void*>(float_to_half<float>)
                                                                 : reinterpret_cast<void*>(float_to_half<double>);
        call_helper(result, helper, {instruction.a});
    } else if (!is_float(instruction.type)) {
        const Gp to = result_register(result);
        as_.movq(to, in_register(instruction.a, xmm15));
        define(result, to);
    } else if (const Xmm to = result_vector(result); instruction.op == Op::Bitcast) {
        as_.movq(to, in_register(instruction.a, rax));
        define(result, to);
    } else {
        load(to, instruction.a);
        as_.emit(by_type(instruction.type, Inst::kIdCvtsd2ss, Inst::kIdCvtss2sd), to, to);
        define(result, to);
    }
}

CondCode Emitter::compare_floats(const Instruction& comparison) {
    const Type type = at(comparison.a).type;
    if (comparison.op == Op::FLt || comparison.op == Op::FLe) {
        // "Above" is the sense in which a NaN compares false.
        const Xmm right = in_register(comparison.b, xmm15);
        as_.emit(by_type(type, Inst::kIdUcomiss, Inst::kIdUcomisd), right, float_operand(comparison.a));
        return comparison.op == Op::FLt ? CondCode::kA : CondCode::kAE;
    }
    load(xmm15, comparison.a);
    as_.emit(by_type(type, Inst::kIdCmpss, Inst::kIdCmpsd), xmm15, float_operand(comparison.b),
             static_cast<int>(x86::CmpImm::kEQ));
    as_.movd(eax, xmm15);
    as_.test(eax, eax);
    return comparison.op == Op::FEq ? CondCode::kNZ : CondCode::kZ;
}

}  // namespace juliet::baseline
