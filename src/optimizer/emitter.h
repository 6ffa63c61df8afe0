// Appends instructions to a function, folding each. There is always a current block: after a terminator, emitting goes
// on in one that nothing reaches, which sorting later drops.
#pragma once

#include "inference/lattice.h"
#include "ir/ssa_edit.h"

namespace juliet {

class Emitter {
public:
    explicit Emitter(ssa::Function& function) : function_(function) {}

    [[nodiscard]] ssa::Function& function() const { return function_; }
    [[nodiscard]] Value type(ssa::ValueId id) const { return function_[id].type; }

    // New blocks get the handler of the one that was entered last.
    void enter(ssa::BlockId block) {
        current_ = block;
        handler_ = function_.blocks[block].handler;
    }
    ssa::BlockId current();
    ssa::BlockId new_block() { return ssa::add_block(function_, handler_); }

    [[nodiscard]] ssa::LocationId location() const { return location_; }
    void set_location(ssa::LocationId location) { location_ = location; }

    ssa::ValueId constant(Value value) { return ssa::add_constant(function_, value); }
    ssa::ValueId undef() { return ssa::add_undef(function_); }

    // An instruction of type `Union{}` ends the block. `operands` must not point into the function.
    ssa::ValueId emit(ssa::Instruction instruction, ssa::ValueIds operands = {});
    ssa::ValueId builtin(BuiltinId id, ssa::ValueIds operands, Value type, uint8_t flags = 0);
    ssa::ValueId field(ssa::ValueId tuple, size_t index, Lattice result);
    // Its operands are set later.
    ssa::ValueId open_phi(Value type);

    // `value`, known to have `type`; or a constant, if `known` is one.
    ssa::ValueId narrow(ssa::ValueId value, Value type);
    ssa::ValueId refine(ssa::ValueId value, Lattice known);

    void jump(ssa::BlockId target);
    void branch(ssa::ValueId condition, ssa::BlockId if_true, ssa::BlockId if_false);
    void give_back(ssa::ValueId result) { terminate(ssa::Op::Return, {&result, 1}); }
    void unreachable();

    // Where several paths end, each with a value.
    struct Arrival {
        ssa::BlockId block;
        ssa::ValueId value;
    };
    using Arrivals = SmallVector<Arrival, 4>;
    void arrive(Arrivals& arrivals, ssa::ValueId value);  // leaves the current block
    ssa::ValueId meet(const Arrivals& arrivals, Value type);

private:
    ssa::BlockId terminate(ssa::Op op, ssa::ValueIds operands);

    ssa::Function& function_;
    ssa::BlockId current_ = ssa::kNone;
    ssa::BlockId handler_ = ssa::kNone;
    ssa::LocationId location_ = ssa::kNone;
};

// What `BoundsCheck` becomes in inlined code.
enum class BoundsChecks : uint8_t { On, Off, Inherited };

// Emits the body of `callee` for a call with these operands, and gives its result.
ssa::ValueId inline_call(Emitter& emitter, const CodeInstance* callee, ssa::ValueIds operands, BoundsChecks checks);

struct Frame;
struct Plan;

// Emits a call of `frame` as inference planned it. `flags` are those of its statement.
ssa::ValueId emit_call(Emitter& emitter, const Frame& frame, const Plan& plan, ssa::ValueIds operands, uint8_t flags);

}  // namespace juliet
