// Integer operations. Those on 128 bits work in rdx:rax, between homes in the frame.
#include <algorithm>
#include <bit>

#include "codegen/baseline/emitter.h"

namespace juliet::baseline {

using namespace x86::regs;

namespace {

InstId arithmetic_instruction(Op op) {
    switch (op) {
        case Op::Add: return Inst::kIdAdd;
        case Op::Sub: return Inst::kIdSub;
        case Op::Mul: return Inst::kIdImul;
        case Op::And: return Inst::kIdAnd;
        case Op::Or: return Inst::kIdOr;
        default: return Inst::kIdXor;
    }
}

InstId shift_instruction(Op op) {
    if (op == Op::Shl) return Inst::kIdShl;
    return op == Op::LShr ? Inst::kIdShr : Inst::kIdSar;
}

template <class Word>
uint64_t count_ones(uint64_t bits) {
    return std::popcount(static_cast<Word>(bits));
}

}  // namespace

void Emitter::emit_arithmetic(ValueId result) {
    const Instruction& instruction = at(result);
    const uint32_t bytes = std::max(size(result), 4U);
    ValueId left = instruction.a;
    ValueId right = instruction.b;
    if (instruction.op != Op::Sub && (analysis_.is_remade(left) || is_in(right, result_register(result).id()))) {
        std::swap(left, right);
    }
    const Gp to = result_register(result, right);
    const Operand operand = any_operand(right, bytes, rcx);
    if (operand.isImm() && instruction.op == Op::Mul) {
        as_.emit(Inst::kIdImul, sized(to, bytes), register_or_memory(left, bytes, to), operand);
    } else {
        load(to, left);
        as_.emit(arithmetic_instruction(instruction.op), sized(to, bytes), operand);
    }
    define(result, to);
}

void Emitter::emit_wide_arithmetic(ValueId result) {
    const Instruction& instruction = at(result);
    if (instruction.op == Op::Mul) {
        load_wide(instruction.a);
        as_.emit(Inst::kIdImul, rdx, half_of(instruction.b, 0, rcx));
        as_.emit(Inst::kIdMov, rcx, half_of(instruction.b, 1, rcx));
        as_.imul(rcx, rax);
        as_.add(rcx, rdx);
        as_.emit(Inst::kIdMul, rdx, rax, half_of(instruction.b, 0, rdx));
        as_.add(rdx, rcx);
        return define_wide(result);
    }
    const InstId low = arithmetic_instruction(instruction.op);
    InstId high = low;
    if (instruction.op == Op::Add) high = Inst::kIdAdc;
    if (instruction.op == Op::Sub) high = Inst::kIdSbb;
    load_wide(instruction.a);
    as_.emit(low, rax, half_of(instruction.b, 0, rcx));
    as_.emit(high, rdx, half_of(instruction.b, 1, rcx));
    define_wide(result);
}

void Emitter::emit_shift(ValueId result) {
    const Instruction& shift = at(result);
    const Gp to = result_register(result);
    int64_t count = 0;
    const bool is_fixed = is_known(shift.b, count);
    if (!is_fixed) load(rcx, shift.b);
    if (shift.op == Op::Shl) {
        load(to, shift.a);
    } else {
        load_extended(to, shift.a, shift.op == Op::AShr);
    }
    as_.emit(shift_instruction(shift.op), to, is_fixed ? Operand(asmjit::imm(count & 63)) : Operand(cl));
    define(result, to);
}

void Emitter::emit_wide_shift(ValueId result) {
    const Instruction& shift = at(result);
    // Bits move from `leading` into `trailing`.
    const Gp leading = shift.op == Op::Shl ? rax : rdx;
    const Gp trailing = shift.op == Op::Shl ? rdx : rax;
    const Label done = as_.newLabel();
    as_.emit(Inst::kIdMov, rcx, half_of(shift.b, 0, rcx));
    load_wide(shift.a);
    as_.emit(shift.op == Op::Shl ? Inst::kIdShld : Inst::kIdShrd, trailing, leading, cl);
    as_.emit(shift_instruction(shift.op), leading, cl);
    as_.test(cl, 64);
    as_.short_().jz(done);
    as_.mov(trailing, leading);
    if (shift.op == Op::AShr) {
        as_.sar(leading, 63);
    } else {
        as_.xor_(leading, leading);
    }
    as_.bind(done);
    define_wide(result);
}

void Emitter::emit_division(ValueId result) {
    const Instruction& division = at(result);
    const bool is_signed = division.op == Op::SDiv || division.op == Op::SRem;
    const bool is_quotient = division.op == Op::SDiv || division.op == Op::UDiv;
    load_extended(rax, division.a, is_signed);
    int64_t divisor = 0;
    if (is_known(division.b, divisor) && divisor > 1 && fits_32_bits(divisor) &&
        std::has_single_bit(static_cast<uint64_t>(divisor))) {
        // A negative dividend is first raised by `divisor - 1`, so that shifting rounds toward zero.
        if (is_signed) {
            as_.cqo(rdx, rax);
            as_.and_(edx, divisor - 1);
            as_.add(rax, rdx);
        }
        if (is_quotient) {
            as_.emit(is_signed ? Inst::kIdSar : Inst::kIdShr, rax, std::countr_zero(static_cast<uint64_t>(divisor)));
        } else {
            as_.and_(eax, divisor - 1);
            if (is_signed) as_.sub(rax, rdx);
        }
        return define(result, rax);
    }
    load_extended(rcx, division.b, is_signed);
    if (is_signed) {
        as_.cqo(rdx, rax);
    } else {
        as_.xor_(edx, edx);
    }
    const uint32_t bytes = std::max(size(result), 4U);
    as_.emit(is_signed ? Inst::kIdIdiv : Inst::kIdDiv, sized(rdx, bytes), sized(rax, bytes), sized(rcx, bytes));
    define(result, is_quotient ? rax : rdx);
}

void Emitter::emit_bit_operation(ValueId result) {
    const Instruction& instruction = at(result);
    const int width = 8 * static_cast<int>(size(result));
    if (analysis_.calls_helper(instruction)) {
        constexpr uint64_t (*kHelpers[])(uint64_t) = {count_ones<uint8_t>, count_ones<uint16_t>, count_ones<uint32_t>,
                                                      count_ones<uint64_t>};
        return call_helper(result, reinterpret_cast<void*>(kHelpers[std::countr_zero(size(result))]), {instruction.a});
    }
    load_extended(rax, instruction.a, false);
    if (instruction.op == Op::ByteSwap) {
        as_.bswap(rax);
        if (width < 64) as_.shr(rax, 64 - width);
    } else if (instruction.op == Op::CountOnes) {
        as_.popcnt(rax, rax);
    } else if (instruction.op == Op::TrailingZeros) {
        as_.mov(ecx, width);
        as_.bsf(rax, rax);
        as_.cmovz(eax, ecx);
    } else {
        as_.mov(ecx, -1);
        as_.bsr(rax, rax);
        as_.cmovz(eax, ecx);
        as_.neg(eax);
        as_.add(eax, width - 1);
    }
    define(result, rax);
}

void Emitter::emit_resize(ValueId result) {
    const Instruction& instruction = at(result);
    const bool is_signed = instruction.op == Op::SignExtend;
    const Gp to = result_register(result);
    if (instruction.op == Op::Truncate) {
        as_.emit(Inst::kIdMov, to, half_of(instruction.a, 0, to));
    } else {
        load_extended(to, instruction.a, is_signed);
    }
    if (instruction.type != Type::I128) return define(result, to);
    if (is_signed) {
        as_.cqo(rdx, rax);
    } else {
        as_.xor_(edx, edx);
    }
    define_wide(result);
}

CondCode Emitter::compare_integers(const Instruction& comparison) {
    constexpr CondCode kCodes[] = {CondCode::kE,  CondCode::kNE, CondCode::kL,
                                   CondCode::kLE, CondCode::kB,  CondCode::kBE};
    const CondCode holds = kCodes[static_cast<int>(comparison.op) - static_cast<int>(Op::Eq)];
    const bool is_swapped = at(comparison.a).op == Op::Constant;
    const ValueId left = is_swapped ? comparison.b : comparison.a;
    const uint32_t bytes = size(left);
    const Operand right = any_operand(is_swapped ? comparison.a : comparison.b, bytes, rcx);
    as_.emit(Inst::kIdCmp,
             right.isMem() ? Operand(sized(in_register(left, rax), bytes)) : register_or_memory(left, bytes, rax),
             right);
    return is_swapped ? x86::reverseCond(holds) : holds;
}

CondCode Emitter::compare_wide(const Instruction& comparison) {
    // Subtracting tells only whether one is less, so `a <= b` becomes `!(b < a)`.
    const bool is_swapped = comparison.op == Op::SLe || comparison.op == Op::ULe;
    const ValueId right = is_swapped ? comparison.a : comparison.b;
    load_wide(is_swapped ? comparison.b : comparison.a);
    as_.emit(Inst::kIdSub, rax, half_of(right, 0, rcx));
    as_.emit(Inst::kIdSbb, rdx, half_of(right, 1, rcx));
    switch (comparison.op) {
        case Op::SLt: return CondCode::kL;
        case Op::SLe: return CondCode::kGE;
        case Op::ULt: return CondCode::kB;
        case Op::ULe: return CondCode::kAE;
        default: as_.or_(rax, rdx); return comparison.op == Op::Eq ? CondCode::kE : CondCode::kNE;
    }
}

CondCode Emitter::test_overflow(const Instruction& test) {
    const uint32_t bytes = size(test.a);
    load(rax, test.a);
    const Operand right = register_or_memory(test.b, bytes, rcx);
    if (test.op == Op::SMulOverflows || test.op == Op::UMulOverflows) {
        const InstId multiply = test.op == Op::SMulOverflows ? Inst::kIdImul : Inst::kIdMul;
        if (bytes == 1) {
            as_.emit(multiply, ax, right);
        } else {
            as_.emit(multiply, sized(rdx, bytes), sized(rax, bytes), right);
        }
    } else {
        as_.emit(test.op == Op::SSubOverflows ? Inst::kIdSub : Inst::kIdAdd, sized(rax, bytes), right);
    }
    return test.op == Op::UAddOverflows ? CondCode::kC : CondCode::kO;
}

}  // namespace juliet::baseline
