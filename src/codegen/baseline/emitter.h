// Writing the machine code of one function, one instruction at a time.
//
// The bits of a register above an integer's width hold anything. A result may share its home with an operand, so
// each instruction reads all that it needs before it writes. Loading an operand never changes the processor's flags.
#pragma once

#define ASMJIT_STATIC
#include <asmjit/x86.h>

#include "codegen/backend.h"
#include "codegen/baseline/allocation.h"

namespace juliet::baseline {

namespace x86 = asmjit::x86;
namespace Inst = x86::Inst;  // NOLINT(readability-identifier-naming)
using asmjit::InstId;
using asmjit::Label;
using asmjit::Operand;
using x86::CondCode;
using x86::Gp;
using x86::Mem;
using x86::Xmm;

// What the functions of a module share.
struct ModuleContext {
    x86::Assembler& assembler;
    const Module& module;
    std::span<void* const> addresses;
    Features features;
    std::vector<Label> entries;  // for each symbol that the module defines
};

class Emitter {
public:
    Emitter(ModuleContext& context, const Function& function);

    std::vector<CodeLocation> emit_function();

private:
    struct Move {
        Register to;
        Register from;
    };
    struct LandingPad {
        size_t mark_end;
        ValueId call;
    };

    [[nodiscard]] const Instruction& at(ValueId value) const { return analysis_.at(value); }
    [[nodiscard]] uint32_t size(ValueId value) const { return size_of(at(value).type); }
    static bool fits_32_bits(int64_t number) { return number == static_cast<int32_t>(number); }
    static Gp sized(const Gp& reg, uint32_t size);
    static Mem sized(Mem memory, uint32_t size) {
        memory.setSize(size);
        return memory;
    }

    // ---- operands.cpp
    [[nodiscard]] Home home_of(ValueId value) const { return allocation_.homes[analysis_.range_of(value)]; }
    [[nodiscard]] bool is_in(ValueId value, Register where) const;
    bool is_known(ValueId value, int64_t& bits) const;
    void load(const Gp& to, ValueId value);
    void load(const Xmm& to, ValueId value);
    void load_extended(const Gp& to, ValueId value, bool is_signed);
    Gp in_register(ValueId value, const Gp& scratch);
    Xmm in_register(ValueId value, const Xmm& scratch);
    Operand register_or_memory(ValueId value, uint32_t size, const Gp& scratch);
    Operand any_operand(ValueId value, uint32_t size, const Gp& scratch);
    Operand float_operand(ValueId value);
    Operand half_of(ValueId wide, int half, const Gp& scratch);
    Mem memory_at(ValueId address, int64_t displacement);  // may use rcx and rdx
    // Where to compute `result`: in its home, unless that is in the frame or holds one of the operands.
    [[nodiscard]] Gp result_register(ValueId result, ValueId operand = kNone) const;
    [[nodiscard]] Xmm result_vector(ValueId result, ValueId operand = kNone, ValueId other = kNone) const;
    void define(ValueId result, const Gp& from);
    void define(ValueId result, const Xmm& from);
    void define_wide(ValueId result);  // from rdx:rax
    void load_wide(ValueId value);     // into rdx:rax
    void move(Home to, Home from, Type type);
    void move(Home to, ValueId value);
    void move_at_once(std::span<Move> moves);

    // ---- emitter.cpp
    void note_location(uint32_t location);
    void emit_prologue();
    void emit_instruction(ValueId value);
    void emit_return(ValueId result);
    void emit_branch(ValueId branch);
    void emit_select(ValueId result);
    void jump(BlockId target);
    CondCode test_condition(ValueId user);
    CondCode compare(ValueId comparison);

    // ---- calls.cpp
    void emit_call(ValueId result);
    void call_helper(ValueId result, const void* helper, std::initializer_list<ValueId> arguments);
    void call_symbol(SymbolId symbol);
    uint32_t pass_arguments(std::span<const ValueId> arguments, ValueId target);
    void take_result(ValueId result);
    void transfer_set_aside(ValueId call, bool is_restoring);
    void emit_landing_pads();

    // ---- memory.cpp
    void emit_offset(ValueId result);
    void emit_load(ValueId result);
    void emit_store(const Instruction& store);
    void emit_block_write(const Instruction& instruction);

    // ---- integers.cpp
    void emit_arithmetic(ValueId result);
    void emit_wide_arithmetic(ValueId result);
    void emit_shift(ValueId result);
    void emit_wide_shift(ValueId result);
    void emit_division(ValueId result);
    void emit_bit_operation(ValueId result);
    void emit_resize(ValueId result);
    CondCode compare_integers(const Instruction& comparison);
    CondCode compare_wide(const Instruction& comparison);
    CondCode test_overflow(const Instruction& test);

    // ---- floats.cpp
    void emit_float_arithmetic(ValueId result);
    void emit_float_extreme(ValueId result);
    void emit_sign_change(ValueId result);
    void emit_multiply_add(ValueId result);
    void emit_float_unary(ValueId result);
    void emit_integer_to_float(ValueId result);
    void emit_float_to_integer(ValueId result);
    void emit_float_conversion(ValueId result);
    CondCode compare_floats(const Instruction& comparison);

    ModuleContext& context_;
    x86::Assembler& as_;
    const Function& function_;
    const Analysis analysis_;
    const Allocation allocation_;
    std::vector<Label> labels_;  // of the blocks
    BlockId next_block_ = kNone;
    size_t start_ = 0;
    std::vector<CodeLocation> locations_;
    std::vector<LandingPad> landing_pads_;
    Label pool_label_;
    std::vector<int64_t> pool_;  // the bits of float constants
};

}  // namespace juliet::baseline
