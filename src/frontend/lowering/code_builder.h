// Assembles lowered code: statements, labels, slots, constants and locations. It drops what cannot be reached.
#pragma once

#include <unordered_map>

#include "ir/lowered.h"
#include "runtime/builtins.h"

namespace juliet::lowering {

using lowered::Op;
using lowered::Operand;
using lowered::OperandKind;
using Operands = std::span<const Operand>;

enum class Label : uint32_t { None = lowered::kNoHandler };

class CodeBuilder {
public:
    // What the next statements get.
    SourceLocation location{};
    Label handler = Label::None;
    uint8_t flags = 0;

    Operand constant(Value value);
    Operand placeholder();  // a constant of its own, to be filled in later
    Operand nothing() { return constant(core.nothing); }
    [[nodiscard]] Value constant_value(Operand operand) const;  // null for other operands
    uint32_t add_slot(Symbol* name);
    static Operand slot(uint32_t index) { return {OperandKind::Slot, index}; }
    uint32_t keep_location();  // for `SourceLocation::expanded_at`

    Operand emit(Op op, uint32_t target, Operands operands);
    Operand emit(Op op, uint32_t target = 0, std::initializer_list<Operand> operands = {}) {
        return emit(op, target, Operands(operands.begin(), operands.size()));
    }
    Operand call(BuiltinId id, Operands arguments);
    Operand call(BuiltinId id, std::initializer_list<Operand> arguments) {
        return call(id, Operands(arguments.begin(), arguments.size()));
    }

    Label new_label();
    // The code after a label is reachable if something has jumped to it, or if `is_entry` says that something will.
    void place(Label label, bool is_entry = false);
    void jump(Label label);
    void jump_unless(Operand condition, Label label);
    [[nodiscard]] bool is_reachable() const { return is_reachable_; }

    CodeInfo* finish();  // sets the arrays and `kHasLoops`

private:
    struct LabelState {
        uint32_t statement = 0;
        bool is_used = false;
    };

    std::vector<lowered::Statement> statements_;
    std::vector<Operand> operands_;
    std::vector<SourceLocation> locations_;
    std::vector<SourceLocation> kept_locations_;
    std::vector<LabelState> labels_;
    gc::Vector<Value> constants_;
    gc::Vector<Value> slot_names_;
    std::unordered_map<Value, uint32_t> constant_indices_;
    bool is_reachable_ = true;
};

}  // namespace juliet::lowering
