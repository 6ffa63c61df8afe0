// Typed SSA as text, for people and for tests.
#include "ir/ssa.h"

namespace juliet::ssa {
namespace {

constexpr const char* kOpNames[] = {
#define JULIET_DECLARE(name) #name,
    JULIET_SSA_OPS(JULIET_DECLARE)
#undef JULIET_DECLARE
};

std::string block_name(BlockId block) { return "b" + std::to_string(block); }

std::string value_name(const Function& function, ValueId id) {
    constexpr size_t kLongestConstant = 80;
    if (function[id].op == Op::Undef) return "undef";
    if (function[id].op != Op::Constant) return "%" + std::to_string(id);
    const std::string text = describe(function[id].object);
    return text.size() <= kLongestConstant ? text : text.substr(0, kLongestConstant) + "...";
}

// What an instruction names besides its operands.
std::string detail_of(const Instruction& instruction) {
    switch (instruction.op) {
        case Op::GetField:
        case Op::SetField:
        case Op::LoadSlot:
        case Op::StoreSlot: return "[" + std::to_string(instruction.index) + "]";
        case Op::LoadGlobal:
        case Op::StoreGlobal: return "[" + std::string(static_cast<Binding*>(instruction.object)->name->view()) + "]";
        case Op::CheckDefined:
        case Op::StaticParameter: return "[" + describe(instruction.object) + "]";
        default: return instruction.has(kOnStack) ? "[stack]" : "";
    }
}

std::string place_of(const Function& function, LocationId id) {
    if (id == kNone) return "";
    gc::Vector<SourceFrame> frames;
    const Location& location = function.locations[id];
    describe_statement(location.code, location.statement, location.origin, frames);
    return "  # " + std::string(frames.back().function->view()) + ":" + std::to_string(frames.back().line);
}

std::string print_instruction(const Function& function, const Block& block, ValueId id) {
    const Instruction& instruction = function[id];
    const bool has_result = !is_terminator(instruction.op) && instruction.type != core.nothing_type;
    std::string text = has_result ? "  %" + std::to_string(id) + " = " : "  ";
    text += instruction.op == Op::Builtin ? builtin_info(instruction.builtin).name
                                          : kOpNames[static_cast<size_t>(instruction.op)];
    text += detail_of(instruction);
    const char* separator = " ";
    for (size_t i = 0; i < instruction.operand_count; ++i, separator = ", ") {
        text += separator;
        if (instruction.op == Op::Phi && i < block.predecessors.size())
            text += block_name(block.predecessors[i]) + ": ";
        text += value_name(function, function.operand(id, i));
    }
    for (size_t i = 0; is_terminator(instruction.op) && i < block.successors.size(); ++i, separator = ", ") {
        text += separator + block_name(block.successors[i]);
    }
    if (has_result) text += " :: " + describe(instruction.type);
    const bool may_throw = !is_terminator(instruction.op) && !instruction.has(kNoThrow);
    return text + (may_throw ? place_of(function, instruction.location) : "") + "\n";
}

}  // namespace

std::string print(const Function& function) {
    const Method* method = function.instance != nullptr ? function.instance->method : nullptr;
    std::string text = std::string(method != nullptr ? method->name->view() : "top-level") + "(";
    for (ValueId id = 0; id < function.argument_count; ++id) {
        text += (id > 0 ? ", %" : "%") + std::to_string(id) + "::" + describe(function[id].type);
    }
    text += ") :: " + describe(function.return_type) + "\n";
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        const Block& block = function.blocks[b];
        text += block_name(b) + ":" + (block.handler != kNone ? " catch " + block_name(block.handler) : "") + "\n";
        for (const ValueId id : block.instructions) text += print_instruction(function, block, id);
    }
    return text;
}

}  // namespace juliet::ssa
