// Escape analysis: what may become of the objects that each value refers to.
//
// Facts flow backwards, from a use to its operands, and across calls through a summary of each callee's arguments.
// A value has one set of facts for the object itself and one for all that its fields held when it was made. Whatever is
// stored later counts as retained, so no heap object ever refers to the stack.
#pragma once

#include "ir/ssa_edit.h"

namespace juliet {

enum Escape : uint8_t {
    kRetained = 1,  // may be used after the function has returned
    kReturned = 2,
    kThrown = 4,  // is passed to a call on the way to a throw, which can be given a copy
};

struct ValueEscapes {
    uint8_t self = 0;
    uint8_t contents = 0;
    ssa::BlockId carried_from = ssa::kNone;  // the outermost loop header whose phis it reaches
};

class Escapes {
public:
    explicit Escapes(const ssa::Function& function);

    [[nodiscard]] const ValueEscapes& operator[](ssa::ValueId id) const { return facts_[id]; }

    // Whether what `id` makes in `block` is dead when the function returns, and before `id` runs again.
    [[nodiscard]] bool is_local(ssa::ValueId id, ssa::BlockId block) const {
        return (facts_[id].self & ~kThrown) == 0 && facts_[id].carried_from > block;
    }

    [[nodiscard]] uint32_t argument_summary() const;
    [[nodiscard]] bool returns_fresh() const;

private:
    void visit_block(ssa::BlockId b);
    void visit(ssa::BlockId b, ssa::ValueId id);
    void visit_builtin(ssa::ValueId id);
    void visit_invoke(ssa::ValueId id, bool is_protected);
    void add(ssa::ValueId id, ValueEscapes more);
    void retain_operands(ssa::ValueId id, size_t first = 0);
    void pass_on(ssa::ValueId operand, ssa::ValueId user, Value user_type);
    // The facts of the frame slots follow those of the values.
    [[nodiscard]] ssa::ValueId slot_node(uint32_t slot) const { return function_.values.size() + slot; }

    const ssa::Function& function_;
    SmallVector<ValueEscapes, 128> facts_;
    bool changed_ = false;
};

// Records in `code`, whose IR is `function`, the fate of its arguments and whether it returns a new object.
void summarize_escapes(const ssa::Function& function, CodeInstance* code);

// Whether a value of this type can refer to a mutable object.
bool may_hold_objects(Value type);
// Whether a `New` makes a mutable object that could lie in a frame.
bool makes_small_mutable(const ssa::Instruction& instruction);

}  // namespace juliet
