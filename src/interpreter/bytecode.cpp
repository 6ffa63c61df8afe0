#include "interpreter/bytecode.h"

#include <algorithm>

#include "runtime/builtins.h"

namespace juliet::bytecode {
namespace {

using lowered::Op;
using lowered::Operand;
using lowered::OperandKind;
using lowered::Statement;

Opcode opcode_of(Op op) {
    switch (op) {
        case Op::Copy:
        case Op::Assign: return Opcode::Move;
        case Op::ReadSlot: return Opcode::ReadSlot;
        case Op::ClearSlot: return Opcode::Clear;
        case Op::IsSlotDefined: return Opcode::IsDefined;
        case Op::ReadGlobal: return Opcode::ReadGlobal;
        case Op::StaticParameter: return Opcode::StaticParameter;
        case Op::IsStaticParameterDefined: return Opcode::IsStaticParameterDefined;
        case Op::Call: return Opcode::Call;
        case Op::Goto: return Opcode::Jump;
        case Op::GotoIfNot: return Opcode::JumpIfNot;
        case Op::Return: return Opcode::Return;
        case Op::BoundsCheck: return Opcode::True;
        case Op::ExceptionDepth: return Opcode::ExceptionDepth;
        case Op::CaughtException: return Opcode::CaughtException;
        case Op::PopExceptions: return Opcode::PopExceptions;
        case Op::LatestWorld: return Opcode::LatestWorld;
        case Op::SimdLoop: return Opcode::Nothing;
    }
    return Opcode::Nothing;
}

class Compiler {
public:
    explicit Compiler(const CodeInfo* code)
        : code_(code),
          statements_(lowered::statements(code)),
          values_(statements_.size()),
          register_count_(code->slot_names->size()) {}

    SimpleVector* run() {
        find_uses();
        // A value that crosses blocks may be live anywhere, so it shares its register with none.
        for (SsaValue& value : values_) {
            if (value.crosses_blocks) value.home = register_count_++;
        }
        instructions_.reserve(statements_.size());
        for (uint32_t i = 0; i < statements_.size(); ++i) instructions_.push_back(translate(i));
        sources_[0] = register_count_;
        sources_[1] = most_arguments_;
        sources_[2] = has_handlers_ ? 1 : 0;
        return make_svec(
            {make_blob<Instruction>(instructions_), make_blob<Source>(sources_), allocate_svec(cache_count_)});
    }

private:
    struct SsaValue {
        uint32_t block = 0;
        uint32_t uses = 0;
        uint32_t home = 0;
        bool starts_block = false;
        bool crosses_blocks = false;
    };

    void find_uses() {
        for (const Statement& statement : statements_) {
            if (statement.op == Op::Goto || statement.op == Op::GotoIfNot)
                values_[statement.target].starts_block = true;
            if (statement.handler != lowered::kNoHandler)
                has_handlers_ = values_[statement.handler].starts_block = true;
        }
        uint32_t block = 0;
        for (SsaValue& value : values_) value.block = block += value.starts_block ? 1 : 0;
        for (uint32_t i = 0; i < statements_.size(); ++i) {
            for (const Operand operand : lowered::operands(code_, statements_[i])) {
                if (operand.kind != OperandKind::Ssa) continue;
                SsaValue& value = values_[operand.index];
                ++value.uses;
                value.crosses_blocks = value.crosses_blocks || value.block != values_[i].block;
            }
        }
    }

    Source use(Operand operand) {
        if (operand.kind == OperandKind::Constant) return (operand.index << 1) | 1;
        if (operand.kind == OperandKind::Slot) return operand.index << 1;
        SsaValue& value = values_[operand.index];
        if (--value.uses == 0 && !value.crosses_blocks && value.home >= code_->slot_names->size()) {
            free_registers_.push_back(value.home);
        }
        return value.home << 1;
    }

    [[nodiscard]] bool is_only_assigned(uint32_t index) const {
        if (index + 1 >= statements_.size() || values_[index].uses != 1 || values_[index].crosses_blocks) return false;
        const Statement& next = statements_[index + 1];
        if (next.op != Op::Assign) return false;
        const Operand assigned = lowered::operands(code_, next)[0];
        return assigned.kind == OperandKind::Ssa && assigned.index == index;
    }

    void place_result(uint32_t index, Instruction& instruction) {
        SsaValue& value = values_[index];
        if (is_only_assigned(index)) {
            value.home = statements_[index + 1].target;
            instruction.length = 2;
        } else if (!value.crosses_blocks) {
            if (free_registers_.empty()) free_registers_.push_back(register_count_++);
            value.home = free_registers_.back();
            if (value.uses != 0) free_registers_.pop_back();
        }
        instruction.destination = value.home;
    }

    void translate_call(std::span<const Operand> operands, Instruction& instruction) {
        const BuiltinId id = operands[0].kind == OperandKind::Constant
                                 ? builtin_id(code_->constants->at(operands[0].index))
                                 : BuiltinId::None;
        if (id != BuiltinId::None && builtin_info(id).accepts(operands.size() - 1)) {
            instruction.opcode = Opcode::CallBuiltin;
            instruction.target = static_cast<uint32_t>(id);
            operands = operands.subspan(1);
        } else {
            instruction.target = cache_count_;
            cache_count_ += kCacheWays;
        }
        instruction.source = sources_.size();
        instruction.source_count = operands.size();
        most_arguments_ = std::max(most_arguments_, instruction.source_count);
        for (const Operand operand : operands) sources_.push_back(use(operand));
    }

    Instruction translate(uint32_t index) {
        const Statement& statement = statements_[index];
        const std::span<const Operand> operands = lowered::operands(code_, statement);
        Instruction instruction{opcode_of(statement.op), 1, 0, 0, statement.target, 0, 0};
        if (statement.op == Op::Call) {
            translate_call(operands, instruction);
        } else if (!operands.empty()) {
            instruction.source = use(operands[0]);
        }
        if (statement.op == Op::Assign) {
            instruction.destination = statement.target;
        } else {
            place_result(index, instruction);
        }
        return instruction;
    }

    const CodeInfo* code_;
    std::span<const Statement> statements_;
    std::vector<SsaValue> values_;
    std::vector<Instruction> instructions_;
    std::vector<Source> sources_ = std::vector<Source>(sizeof(Header) / sizeof(Source));
    std::vector<uint32_t> free_registers_;
    uint32_t register_count_;
    uint32_t most_arguments_ = 0;
    uint32_t cache_count_ = 0;
    bool has_handlers_ = false;
};

}  // namespace

SimpleVector* Code::compile(CodeInfo* code) {
    SimpleVector* parts = Compiler(code).run();
    gc::store(code, code->bytecode, parts);
    return parts;
}

}  // namespace juliet::bytecode
