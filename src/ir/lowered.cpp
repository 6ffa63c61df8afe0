// Lowered code as text, one statement a line.
#include "ir/lowered.h"

#include "runtime/errors.h"

namespace juliet::lowered {
namespace {

std::string slot_name(const CodeInfo* code, uint32_t slot) {
    const auto* name = as<Symbol>(code->slot_names->at(slot));
    return (name != nullptr ? std::string(name->view()) : "") + "@" + std::to_string(slot);
}

std::string operand_list(const CodeInfo* code, std::span<const Operand> list) {
    std::string text;
    for (const Operand operand : list) {
        if (!text.empty()) text += ", ";
        switch (operand.kind) {
            case OperandKind::Slot: text += slot_name(code, operand.index); break;
            case OperandKind::Ssa: text += "%" + std::to_string(operand.index); break;
            case OperandKind::Constant: text += describe(code->constants->at(operand.index)); break;
        }
    }
    return text;
}

std::string statement_text(const CodeInfo* code, const Statement& statement) {
    const std::span<const Operand> list = operands(code, statement);
    const std::string target = std::to_string(statement.target);
    switch (statement.op) {
        case Op::Copy: return operand_list(code, list);
        case Op::ReadSlot: return "read " + slot_name(code, statement.target);
        case Op::Assign: return slot_name(code, statement.target) + " = " + operand_list(code, list);
        case Op::ClearSlot: return "clear " + slot_name(code, statement.target);
        case Op::IsSlotDefined: return "isdefined " + slot_name(code, statement.target);
        case Op::ReadGlobal: return describe(code->constants->at(statement.target));
        case Op::StaticParameter: return "static parameter " + target;
        case Op::IsStaticParameterDefined: return "isdefined static parameter " + target;
        case Op::Call: return operand_list(code, list.first(1)) + "(" + operand_list(code, list.subspan(1)) + ")";
        case Op::Goto: return "goto " + target;
        case Op::GotoIfNot: return "goto " + target + " if not " + operand_list(code, list);
        case Op::Return: return "return " + operand_list(code, list);
        case Op::BoundsCheck: return "boundscheck";
        case Op::ExceptionDepth: return "exception depth";
        case Op::CaughtException: return "caught exception";
        case Op::PopExceptions: return "pop exceptions to " + operand_list(code, list);
        case Op::LatestWorld: return "latest world";
        case Op::SimdLoop: return "simd loop";
    }
    return "";
}

}  // namespace

std::string print(const CodeInfo* code) {
    std::string text;
    size_t index = 0;
    for (const Statement& statement : statements(code)) {
        text += std::to_string(index++) + ": " + statement_text(code, statement);
        if (statement.handler != kNoHandler) text += "  [handler " + std::to_string(statement.handler) + "]";
        text += "\n";
    }
    return text;
}

}  // namespace juliet::lowered
