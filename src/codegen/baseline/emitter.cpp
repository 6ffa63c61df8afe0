// The frame, the order of blocks, control flow, and the choice of code for each operation.
#include "codegen/baseline/emitter.h"

namespace juliet::baseline {

using namespace x86::regs;

Emitter::Emitter(ModuleContext& context, const Function& function)
    : context_(context),
      as_(context.assembler),
      function_(function),
      analysis_(function, context.features),
      allocation_(allocate_homes(analysis_)),
      labels_(function.blocks.size()) {}

std::vector<CodeLocation> Emitter::emit_function() {
    std::vector<BlockId> order;
    order.reserve(analysis_.block_order.size());
    for (const bool is_cold : {false, true}) {
        for (const BlockId block : analysis_.block_order) {
            if (function_.blocks[block].is_cold == is_cold) order.push_back(block);
        }
    }
    for (const BlockId block : order) labels_[block] = as_.newLabel();

    start_ = as_.offset();
    emit_prologue();
    for (size_t i = 0; i < order.size(); ++i) {
        next_block_ = i + 1 < order.size() ? order[i + 1] : kNone;
        as_.bind(labels_[order[i]]);
        const BlockSpan& span = analysis_.blocks[order[i]];
        for (ValueId value = span.first + 1; value <= span.last; ++value) {
            if (!analysis_.needs_code(value)) continue;
            note_location(at(value).location);
            emit_instruction(value);
        }
    }
    emit_landing_pads();
    if (!pool_.empty()) {
        as_.align(asmjit::AlignMode::kData, sizeof(int64_t));
        as_.bind(pool_label_);
        as_.embed(pool_.data(), pool_.size() * sizeof(int64_t));
    }
    return std::move(locations_);
}

void Emitter::note_location(uint32_t location) {
    if (!locations_.empty() && locations_.back().location == location) return;
    const auto offset = static_cast<uint32_t>(as_.offset() - start_);
    if (!locations_.empty() && locations_.back().offset == offset) locations_.pop_back();
    locations_.push_back({offset, location});
}

void Emitter::emit_prologue() {
    as_.push(rbp);
    as_.mov(rbp, rsp);
    for (const Register saved : kSavedRegisters) as_.push(x86::gpq(saved));
    as_.sub(rsp, allocation_.frame_size - sizeof(kSavedRegisters) * sizeof(uint64_t));

    Move moves[kRegisterCount];
    size_t move_count = 0;
    // Parameters on the stack come last, since their homes may be the registers that others arrive in.
    for (const bool is_on_stack : {false, true}) {
        ArgumentPlaces places;
        for (uint32_t i = 0; i < function_.parameters.size(); ++i) {
            const Type type = function_.parameters[i].type;
            const Home from = places.next(type);
            const Home to = home_of(i + 1);
            if ((from.where == kInFrame) != is_on_stack) continue;
            if (is_on_stack) {
                move(to, {kInFrame, from.offset + 16}, type);
            } else if (to.where == kInFrame) {
                move(to, from, type);
            } else {
                moves[move_count++] = {to.where, from.where};
            }
        }
        if (!is_on_stack) move_at_once({moves, move_count});
    }
}

void Emitter::emit_return(ValueId result) {
    if (result != kNone) {
        if (is_float(at(result).type)) {
            load(xmm0, result);
        } else {
            load(rax, result);
        }
    }
    int32_t offset = 0;
    for (const Register saved : kSavedRegisters) {
        offset -= 8;
        if ((allocation_.used >> saved & 1) != 0) as_.mov(x86::gpq(saved), x86::ptr(rbp, offset));
    }
    as_.leave();
    as_.ret();
}

void Emitter::jump(BlockId target) {
    if (target != next_block_) as_.jmp(labels_[target]);
}

CondCode Emitter::compare(ValueId comparison) {
    const Instruction& instruction = at(comparison);
    if (instruction.op >= Op::FEq) return compare_floats(instruction);
    if (instruction.op < Op::Eq) return test_overflow(instruction);
    return at(instruction.a).type == Type::I128 ? compare_wide(instruction) : compare_integers(instruction);
}

CondCode Emitter::test_condition(ValueId user) {
    const Condition condition = analysis_.condition_of(user);
    CondCode holds = CondCode::kNE;
    if (condition.is_fused) {
        holds = compare(condition.value);
    } else {
        as_.emit(Inst::kIdTest, register_or_memory(condition.value, 1, rax), asmjit::imm(1));
    }
    return condition.is_negated ? x86::negateCond(holds) : holds;
}

void Emitter::emit_branch(ValueId branch) {
    const CondCode holds = test_condition(branch);
    const BlockId if_true = at(branch).b;
    const BlockId if_false = at(branch).c;
    if (if_true == next_block_ || (if_false != next_block_ && function_.blocks[if_false].is_cold)) {
        as_.j(x86::negateCond(holds), labels_[if_false]);
        jump(if_true);
    } else {
        as_.j(holds, labels_[if_true]);
        jump(if_false);
    }
}

void Emitter::emit_select(ValueId result) {
    const Instruction& select = at(result);
    const CondCode holds = test_condition(result);
    if (!is_float(select.type) && select.type != Type::I128) {
        const Gp to = result_register(result, select.b);
        load(to, select.c);
        as_.emit(Inst::cmovccFromCond(holds), to, register_or_memory(select.b, 8, rcx));
        return define(result, to);
    }
    const Label otherwise = as_.newLabel();
    const Label done = as_.newLabel();
    as_.short_().j(x86::negateCond(holds), otherwise);
    move(home_of(result), select.b);
    as_.short_().jmp(done);
    as_.bind(otherwise);
    move(home_of(result), select.c);
    as_.bind(done);
}

void Emitter::emit_instruction(ValueId value) {
    const Instruction& instruction = at(value);
    const bool is_wide = instruction.type == Type::I128;
    switch (instruction.op) {
        case Op::Label:
        case Op::Parameter:
        case Op::Constant:
        case Op::SymbolAddress:
        case Op::SlotAddress:
        case Op::StackPointer:
        case Op::KeepAlive: return;
        case Op::Get:
            return move(home_of(value), allocation_.homes[analysis_.range_of_variable(instruction.a)],
                        instruction.type);
        case Op::Set: return move(allocation_.homes[analysis_.range_of_variable(instruction.b)], instruction.a);
        case Op::Add:
        case Op::Sub:
        case Op::Mul:
        case Op::And:
        case Op::Or:
        case Op::Xor: return is_wide ? emit_wide_arithmetic(value) : emit_arithmetic(value);
        case Op::SDiv:
        case Op::UDiv:
        case Op::SRem:
        case Op::URem: return emit_division(value);
        case Op::Shl:
        case Op::LShr:
        case Op::AShr: return is_wide ? emit_wide_shift(value) : emit_shift(value);
        case Op::ByteSwap:
        case Op::CountOnes:
        case Op::LeadingZeros:
        case Op::TrailingZeros: return emit_bit_operation(value);
        case Op::SAddOverflows:
        case Op::UAddOverflows:
        case Op::SSubOverflows:
        case Op::SMulOverflows:
        case Op::UMulOverflows:
        case Op::Eq:
        case Op::Ne:
        case Op::SLt:
        case Op::SLe:
        case Op::ULt:
        case Op::ULe:
        case Op::FEq:
        case Op::FNe:
        case Op::FLt:
        case Op::FLe:
            as_.set(compare(value), al);
            as_.movzx(result_register(value).r32(), al);
            return define(value, result_register(value));
        case Op::FAdd:
        case Op::FSub:
        case Op::FMul:
        case Op::FDiv: return emit_float_arithmetic(value);
        case Op::FMin:
        case Op::FMax: return emit_float_extreme(value);
        case Op::FCopySign:
        case Op::FNeg:
        case Op::FAbs: return emit_sign_change(value);
        case Op::FMulAdd: return emit_multiply_add(value);
        case Op::FSqrt:
        case Op::FCeil:
        case Op::FFloor:
        case Op::FTrunc:
        case Op::FRint: return emit_float_unary(value);
        case Op::SignExtend:
        case Op::ZeroExtend:
        case Op::Truncate: return emit_resize(value);
        case Op::SignedToFloat:
        case Op::UnsignedToFloat: return emit_integer_to_float(value);
        case Op::FloatToSigned:
        case Op::FloatToUnsigned: return emit_float_to_integer(value);
        case Op::Bitcast:
        case Op::FloatToFloat:
        case Op::HalfToFloat:
        case Op::FloatToHalf: return emit_float_conversion(value);
        case Op::Select: return emit_select(value);
        case Op::Offset: return emit_offset(value);
        case Op::Load: return emit_load(value);
        case Op::Store: return emit_store(instruction);
        case Op::Copy:
        case Op::Zero: return emit_block_write(instruction);
        case Op::Fence: as_.lock().or_(x86::dword_ptr(rsp, -8), 0); return;
        case Op::Call: return emit_call(value);
        case Op::Jump: return jump(instruction.a);
        case Op::Branch: return emit_branch(value);
        case Op::Return: return emit_return(instruction.a);
        case Op::Unreachable: as_.ud2(); return;
    }
}

}  // namespace juliet::baseline
