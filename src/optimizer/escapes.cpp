// The rules of escape analysis, and the summaries that it keeps in the upper bits of `CodeInstance::effects`.
#include "optimizer/escapes.h"

#include <algorithm>

#include "inference/abstract_interpreter.h"
#include "ir/ssa_compact.h"

namespace juliet {
namespace {

using namespace ssa;
using Id = BuiltinId;

constexpr uint32_t kLargestStackObject = 256;
constexpr uint32_t kLargestUnboxedStruct = 1024;

// A summary has these bits for each of the first few arguments that can be followed. Zero says nothing.
enum SummaryBit : uint32_t { kStays = 1, kContentsStay = 2, kComesBack = 4, kMayBeThrown = 8 };
constexpr uint32_t kSummaryWidth = 4;
constexpr uint32_t kFirstSummaryBit = 8;
constexpr uint32_t kSummarizedArguments = 6;

constexpr ValueEscapes kLost{kRetained, kRetained};

bool is_mutable(Value type) { return is_concrete(type) && static_cast<DataType*>(type)->name->is_mutable; }

// Whether generated code holds such a value without putting it in a box of its own.
bool is_followed(Value type) {
    if (!is_concrete(type) || !may_hold_objects(type)) return false;
    if (is_mutable(type)) return true;
    const Storage storage = storage_of(type);
    return storage.kind == FieldKind::Inline && storage.size <= kLargestUnboxedStruct;
}

}  // namespace

bool may_hold_objects(Value type) {
    const auto* data = as<DataType>(type);
    if (data == nullptr) return type != core.bottom;
    return !data->has(kIsBits) && data->name != core.type_name && !is_kind(data) && data != core.string_type &&
           data != core.symbol_type;
}

bool makes_small_mutable(const Instruction& instruction) {
    if (instruction.op != Op::New || !is_mutable(instruction.type)) return false;
    const Layout* layout = static_cast<DataType*>(instruction.type)->layout;
    return layout->kind == LayoutKind::Fields && layout->size <= kLargestStackObject;
}

Escapes::Escapes(const Function& function) : function_(function) {
    facts_.resize(function.values.size() + function.slot_types.size(), ValueEscapes());
    bool has_loops = !function.slot_types.empty();
    for (changed_ = true; changed_; changed_ = changed_ && has_loops) {
        changed_ = false;
        for (auto b = static_cast<BlockId>(function.blocks.size()); b-- > 0;) {
            for (const BlockId successor : function.blocks[b].successors) has_loops = has_loops || successor <= b;
            has_loops = has_loops || function.blocks[b].handler <= b;
            visit_block(b);
        }
    }
}

void Escapes::add(ValueId id, ValueEscapes more) {
    ValueEscapes& facts = facts_[id];
    const ValueEscapes joined{static_cast<uint8_t>(facts.self | more.self),
                              static_cast<uint8_t>(facts.contents | more.contents | more.self),
                              std::min(facts.carried_from, more.carried_from)};
    changed_ = changed_ || joined.self != facts.self || joined.contents != facts.contents ||
               joined.carried_from != facts.carried_from;
    facts = joined;
}

void Escapes::retain_operands(ValueId id, size_t first) {
    for (const ValueId operand : function_.operands(id).subspan(first)) add(operand, kLost);
}

// `user` is the same value as `operand`, unless it has to box it.
void Escapes::pass_on(ValueId operand, ValueId user, Value user_type) {
    Value type = function_[operand].type;
    add(operand, type == user_type || is_mutable(type) || !is_concrete(type) ? facts_[user] : kLost);
}

void Escapes::visit_block(BlockId b) {
    const Block& block = function_.blocks[b];
    // In a block that throws, the first call may take copies, as long as nothing looks at the originals after it.
    // A handler could tell the two apart.
    size_t copying = block.instructions.size();
    for (size_t i = 0; is_cold(function_, block) && block.handler == kNone && i < copying; ++i) {
        const ValueId id = block.instructions[i];
        for (size_t j = 0; function_[id].op == Op::Call && j < function_[id].operand_count; ++j) {
            const Instruction& operand = function_[function_.operand(id, j)];
            if (operand.op != Op::Constant && may_hold_objects(operand.type)) copying = i;
        }
    }
    for (size_t i = block.instructions.size(); i-- > 0;) {
        const ValueId id = block.instructions[i];
        if (i < copying) {
            visit(b, id);
        } else {
            for (const ValueId operand : function_.operands(id))
                add(operand, i == copying ? ValueEscapes{kThrown} : kLost);
        }
    }
}

void Escapes::visit(BlockId b, ValueId id) {
    const Instruction& instruction = function_[id];
    const ValueEscapes own = facts_[id];
    switch (instruction.op) {
        case Op::Phi:
            for (const BlockId predecessor : function_.blocks[b].predecessors) {
                if (predecessor >= b) add(id, {.carried_from = b});
            }
            [[fallthrough]];
        case Op::Pi:
            for (const ValueId operand : function_.operands(id)) pass_on(operand, id, instruction.type);
            return;
        case Op::New: {
            const bool is_in_frame = is_mutable(instruction.type) ? makes_small_mutable(instruction) && is_local(id, b)
                                                                  : is_followed(instruction.type);
            const auto fields = static_cast<DataType*>(instruction.type)->layout->fields();
            for (size_t i = 0; i < instruction.operand_count; ++i) {
                const ValueId operand = function_.operand(id, i);
                Value type = function_[operand].type;
                const bool is_unboxed =
                    fields[i].kind != FieldKind::Reference || is_mutable(type) || !is_concrete(type);
                add(operand,
                    is_in_frame && is_unboxed ? ValueEscapes{own.contents, own.contents, own.carried_from} : kLost);
            }
            return;
        }
        case Op::GetField:
            if (may_hold_objects(instruction.type)) add(function_.operand(id, 0), {0, own.contents, own.carried_from});
            return;
        case Op::SetField: return retain_operands(id, 1);
        case Op::LoadSlot: return add(slot_node(instruction.index), own);
        case Op::StoreSlot:
            // A slot may keep a value through any loop in the `try`, at whose start it is first stored.
            add(slot_node(instruction.index), {.carried_from = b});
            return pass_on(function_.operand(id, 0), slot_node(instruction.index),
                           function_.slot_types[instruction.index]);
        case Op::Return: {
            const ValueId result = function_.operand(id, 0);
            const bool is_unboxed =
                function_[result].type == function_.return_type || is_mutable(function_[result].type);
            return add(result, is_unboxed ? ValueEscapes{kReturned} : kLost);
        }
        case Op::Builtin: return visit_builtin(id);
        case Op::Invoke: return visit_invoke(id, function_.blocks[b].handler != kNone);
        case Op::Branch: return;
        default: return retain_operands(id);
    }
}

// A builtin that fails puts its operands into the exception.
void Escapes::visit_builtin(ValueId id) {
    const Instruction& instruction = function_[id];
    const ValueEscapes own = facts_[id];
    if (instruction.operand_count == 0) return;
    const ValueId first = function_.operand(id, 0);
    Value first_type = function_[first].type;
    const bool is_unchecked = function_.constant(function_.operands(id).back()) == core.false_value;
    if (!is_followed(first_type) && !instruction.calls(Id::KeepAlive) && !instruction.calls(Id::IfElse)) {
        return retain_operands(id);
    }
    switch (instruction.builtin) {
        case Id::KeepAlive:
        case Id::MemoryRefOffset:
        case Id::MemoryCopy:
        case Id::MemoryUnset: return;
        case Id::MemoryRefNew:
            if (!instruction.has(kNoThrow)) break;
            return add(first,
                       is_mutable(first_type) ? ValueEscapes{own.contents, own.contents, own.carried_from} : own);
        case Id::MemoryRefGet:
        case Id::MemoryRefSet:
        case Id::MemoryRefIsAssigned: return retain_operands(id, is_unchecked ? 1 : 0);
        case Id::Egal:
            if (is_mutable(first_type) && is_mutable(function_[function_.operand(id, 1)].type)) return;
            break;
        case Id::IsDefined:
        case Id::SizeOf:
            if (is_mutable(first_type) && instruction.has(kNoThrow)) return;
            break;
        case Id::Address:
            // As for `Ref{Cint}` in a `ccall`. The address is good only while the object is kept alive.
            if (is_mutable(first_type) && static_cast<DataType*>(first_type)->layout->pointer_count == 0) return;
            break;
        case Id::IfElse:
            if (!instruction.has(kNoThrow) || !is_concrete(instruction.type)) break;
            for (const ValueId operand : function_.operands(id).subspan(1)) pass_on(operand, id, instruction.type);
            return;
        default: break;
    }
    retain_operands(id);
}

void Escapes::visit_invoke(ValueId id, bool is_protected) {
    const auto* callee = static_cast<CodeInstance*>(function_[id].object);
    uint32_t summary = callee->effects >> kFirstSummaryBit;
    if (summary == 0) return retain_operands(id);
    const CompactFunction code(callee->inferred);
    const size_t fixed = code.argument_count() - (callee->instance->source->has(kVarargs) ? 1 : 0);
    const ValueEscapes own = facts_[id];
    const Escape thrown = is_protected ? kRetained : kThrown;
    for (ValueId i = 0; i < fixed; ++i) {
        ValueEscapes facts = kLost;
        if (is_followed(code.instruction(i).type)) {
            const uint8_t common =
                ((summary & kMayBeThrown) != 0 ? thrown : 0) | ((summary & kComesBack) != 0 ? own.contents : 0);
            facts = {static_cast<uint8_t>(common | ((summary & kStays) != 0 ? 0 : kRetained)),
                     static_cast<uint8_t>(common | ((summary & kContentsStay) != 0 ? 0 : kRetained)),
                     (summary & kComesBack) != 0 ? own.carried_from : kNone};
            summary >>= kSummaryWidth;
        }
        add(function_.operand(id, i), facts);
    }
    retain_operands(id, fixed);
}

uint32_t Escapes::argument_summary() const {
    uint32_t summary = 0;
    uint32_t position = 0;
    for (ValueId i = 0; i < function_.argument_count && position < kSummarizedArguments; ++i) {
        if (!is_followed(function_[i].type)) continue;
        const ValueEscapes facts = facts_[i];
        const uint32_t bits = ((facts.self & kRetained) == 0 ? kStays : 0U) |
                              ((facts.contents & kRetained) == 0 ? kContentsStay : 0U) |
                              ((facts.contents & kReturned) != 0 ? kComesBack : 0U) |
                              ((facts.contents & kThrown) != 0 ? kMayBeThrown : 0U);
        summary |= bits << (kFirstSummaryBit + kSummaryWidth * position++);
    }
    return summary;
}

bool Escapes::returns_fresh() const {
    for (const Block& block : function_.blocks) {
        for (const ValueId id : block.instructions) {
            const Instruction& instruction = function_[id];
            const bool is_fresh = makes_small_mutable(instruction) ||
                                  (instruction.op == Op::Invoke &&
                                   has_flag(static_cast<CodeInstance*>(instruction.object), kReturnsFresh));
            if (is_fresh && (facts_[id].self & ~kThrown) == kReturned) return true;
        }
    }
    return false;
}

// A function that calls itself starts from the best summary, which then only gets worse.
void summarize_escapes(const Function& function, CodeInstance* code) {
    constexpr uint32_t kBestSummary = 0x111111 * (kStays | kContentsStay) << kFirstSummaryBit;
    const uint32_t effects = code->effects;
    for (uint32_t assumed = kBestSummary;;) {
        code->effects = effects | assumed;
        const Escapes escapes(function);
        const uint32_t found = escapes.argument_summary();
        if (found == assumed || !has_flag(code, kRecursive)) {
            code->effects = effects | found;
            if (escapes.returns_fresh()) code->flags |= kReturnsFresh;
            return;
        }
        assumed = found;
    }
}

}  // namespace juliet
