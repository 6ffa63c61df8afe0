// Compact IR as the `Compiler` library shows it, and the one change that a hook can make to it.
#include "ir/ssa_compact.h"
#include "optimizer/passes.h"
#include "runtime/ast.h"
#include "runtime/native.h"
#include "runtime/types.h"

namespace juliet {
namespace {

using namespace ssa;

Function expanded(Value compacted) { return CompactFunction(expect<SimpleVector>(compacted, "IRCode")).expand(); }

Symbol* kind_of(Op op) {
    switch (op) {
        case Op::Call: return "call"_sym;
        case Op::Invoke: return "invoke"_sym;
        case Op::Builtin: return "builtin"_sym;
        case Op::New: return "new"_sym;
        case Op::GetField: return "getfield"_sym;
        case Op::SetField: return "setfield"_sym;
        case Op::Phi: return "phi"_sym;
        case Op::Branch: return "branch"_sym;
        case Op::Return: return "return"_sym;
        default: return "other"_sym;
    }
}

Value target_of(const Instruction& instruction) {
    if (instruction.op == Op::Builtin) return builtin_function(instruction.builtin);
    if (instruction.op == Op::GetField || instruction.op == Op::SetField) return box_int(instruction.index + 1);
    return instruction.op == Op::Invoke ? instruction.object : core.nothing;
}

bool allocates(const Instruction& instruction) {
    if (instruction.has(kOnStack)) return false;
    if (instruction.op == Op::New) return static_cast<DataType*>(instruction.type)->name->is_mutable;
    return instruction.op == Op::Builtin && builtin_info(instruction.builtin).purity == Purity::Fresh;
}

// A constant in a `Box`, or an svec of an id and a type.
SimpleVector* operands_of(const Function& function, ValueId id) {
    gc::Vector<Value> operands;
    for (const ValueId operand : function.operands(id)) {
        Value constant = function.constant(operand);
        operands.push_back(constant != nullptr ? make_struct(core.box_type, {constant})
                                               : make_svec({box_int(operand), function[operand].type}));
    }
    return make_svec(operands);
}

// Innermost first, through macros and inlined calls.
SimpleVector* lines_of(const Function& function, LocationId id) {
    gc::Vector<SourceFrame> frames;
    for (; id != kNone; id = function.locations[id].inlined_at) {
        const Location& location = function.locations[id];
        describe_statement(location.code, location.statement, location.origin, frames);
    }
    gc::Vector<Value> lines;
    for (const SourceFrame& frame : frames) lines.push_back(make_line_number(frame.line, frame.file));
    return make_svec(lines);
}

std::vector<bool> blocks_in_loops(const Function& function) {
    std::vector<bool> all(function.blocks.size());
    for (BlockId header = 0; header < function.blocks.size(); ++header) {
        const std::vector<bool> loop = loop_blocks(function, header);
        for (BlockId b = 0; b < loop.size(); ++b) all[b] = all[b] || loop[b];
    }
    return all;
}

}  // namespace

JULIET_NATIVE(Value, juliet_ir_text, (Value compacted)) { return make_string(print(expanded(compacted))); }

// For each instruction: its id, kind, target, operands and type, whether it is in a loop, is on the way to a throw and
// allocates, and its lines.
JULIET_NATIVE(Value, juliet_ir_instructions, (Value compacted)) {
    const Function function = expanded(compacted);
    Function placed = function;
    allocate_on_stack(placed, false);
    const std::vector<bool> loops = blocks_in_loops(function);
    gc::Vector<Value> rows;
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        for (const ValueId id : function.blocks[b].instructions) {
            const Instruction& instruction = function[id];
            Value type = instruction.type != nullptr ? instruction.type : core.nothing_type;
            rows.push_back(
                make_svec({box_int(id), kind_of(instruction.op), target_of(instruction), operands_of(function, id),
                           type, box_bool(loops[b]), box_bool(is_cold(function, function.blocks[b])),
                           box_bool(allocates(placed[id])), lines_of(function, instruction.location)}));
        }
    }
    return make_svec(rows);
}

// `replacements` alternates ids and constants, which the caller has checked.
JULIET_NATIVE(Value, juliet_ir_substitute, (Value compacted, Value replacements)) {
    Function function = expanded(compacted);
    const auto* list = expect<SimpleVector>(replacements, "substitute");
    for (size_t i = 0; i + 1 < list->size(); i += 2) {
        replace_value(function, static_cast<ValueId>(unbox<int64_t>(list->at(i))),
                      add_constant(function, list->at(i + 1)));
    }
    fold_constants(function);
    optimize(function);
    return compact(function);
}

}  // namespace juliet
