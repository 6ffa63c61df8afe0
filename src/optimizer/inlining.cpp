// Copies a callee's compact IR into its caller, folding on the way and leaving out what folded branches cut off.
#include "inference/abstract_interpreter.h"
#include "ir/ssa_compact.h"
#include "optimizer/emitter.h"

namespace juliet {
namespace {

using namespace ssa;

class Inliner {
public:
    Inliner(Emitter& emitter, const CodeInstance* callee, BoundsChecks checks)
        : emitter_(emitter),
          function_(emitter.function()),
          callee_(callee->inferred),
          checks_(checks),
          values_(callee_.value_count(), kNone),
          blocks_(callee_.blocks().size(), kNone),
          exits_(callee_.blocks().size(), kNone) {}

    void bind_arguments(ValueIds operands, bool takes_rest) {
        for (ValueId i = 0; i < callee_.argument_count(); ++i) {
            Value type = callee_.instruction(i).type;
            const bool is_rest = takes_rest && i + 1 == callee_.argument_count();
            values_[i] = is_rest ? emitter_.builtin(BuiltinId::Tuple, operands.subspan(i), type, kRemovable)
                                 : emitter_.narrow(operands[i], type);
        }
    }

    ValueId copy_body(Value result_type) {
        const LocationId call_location = emitter_.location();
        first_location_ = static_cast<LocationId>(function_.locations.size());
        for (LocationId id = 0; id < callee_.location_count(); ++id) {
            Location location = callee_.location(id);
            location.inlined_at = location.inlined_at == kNone ? call_location : location.inlined_at + first_location_;
            function_.locations.push_back(location);
        }
        outer_handler_ = function_.blocks[emitter_.current()].handler;
        first_slot_ = static_cast<uint32_t>(function_.slot_types.size());
        for (uint32_t slot = 0; slot < callee_.slot_count(); ++slot) {
            function_.slot_types.push_back(callee_.slot_type(slot));
        }
        for (const CompactFunction::PackedBlock& block : callee_.blocks()) {
            if (block.handler != kNone) block_for(block.handler);
        }
        for (BlockId b = 0; b < blocks_.size(); ++b) {
            // In an irreducible loop, the edge that keeps a block alive may be one that is yet to come.
            if (b > 0 && blocks_[b] == kNone && !is_loop_header(b)) continue;
            if (b > 0) emitter_.enter(block_for(b));
            copy_block(b);
        }
        for (const OpenPhi open : open_phis_) set_operands(function_, open.copy, incoming(open.block, open.original));
        emitter_.set_location(call_location);
        if (results_.empty()) emitter_.enter(add_block(function_, outer_handler_));
        return emitter_.meet(results_, result_type);
    }

private:
    struct OpenPhi {
        BlockId block;
        ValueId original;
        ValueId copy;
    };

    [[nodiscard]] bool is_loop_header(BlockId b) const {
        for (const BlockId predecessor : callee_.predecessors(callee_.blocks()[b])) {
            if (predecessor >= b) return true;
        }
        return false;
    }

    BlockId block_for(BlockId b) {
        if (blocks_[b] != kNone) return blocks_[b];
        const BlockId own = callee_.blocks()[b].handler;
        const BlockId handler = own != kNone ? block_for(own) : outer_handler_;
        return blocks_[b] = add_block(function_, handler);
    }

    ValueId value_for(ValueId id) {
        if (values_[id] != kNone) return values_[id];
        const Instruction original = callee_.instruction(id);
        if (original.op != Op::Constant) return emitter_.undef();
        return values_[id] = emitter_.constant(original.object);
    }

    // The operands of a phi for the edges that were copied.
    ValueList incoming(BlockId b, ValueId phi) {
        const std::span<const BlockId> originals = callee_.predecessors(callee_.blocks()[b]);
        ValueList operands;
        for (const BlockId predecessor : function_.blocks[blocks_[b]].predecessors) {
            size_t i = 0;
            while (exits_[originals[i]] != predecessor) ++i;
            operands.push_back(value_for(callee_.operands(phi)[i]));
        }
        return operands;
    }

    void copy_block(BlockId b) {
        const CompactFunction::PackedBlock& block = callee_.blocks()[b];
        ValueList operands;
        for (ValueId id = block.first; id < block.end; ++id) {
            Instruction original = callee_.instruction(id);
            if (original.op == Op::LoadSlot || original.op == Op::StoreSlot) original.index += first_slot_;
            if (original.location != kNone) emitter_.set_location(first_location_ + original.location);
            if (original.op == Op::Phi && is_loop_header(b)) {
                values_[id] = emitter_.open_phi(original.type);
                open_phis_.push_back({b, id, values_[id]});
            } else if (original.op == Op::Phi) {
                values_[id] = emitter_.emit(original, incoming(b, id));
            } else if (original.op == Op::BoundsCheck && checks_ != BoundsChecks::Inherited) {
                values_[id] = emitter_.constant(box_bool(checks_ == BoundsChecks::On));
            } else {
                operands.clear();
                for (const ValueId operand : callee_.operands(id)) operands.push_back(value_for(operand));
                if (is_terminator(original.op)) return copy_terminator(b, original.op, operands);
                values_[id] = emitter_.emit(original, operands);
            }
        }
    }

    void leave_protection() {
        const BlockId outside = add_block(function_, outer_handler_);
        emitter_.jump(outside);
        emitter_.enter(outside);
    }

    void copy_terminator(BlockId b, Op op, ValueIds operands) {
        if (op == Op::Unreachable) return emitter_.unreachable();
        exits_[b] = emitter_.current();
        if (op == Op::Return) {
            if (callee_.blocks()[b].handler != kNone) leave_protection();
            return emitter_.arrive(results_, operands[0]);
        }
        const auto& successors = callee_.blocks()[b].successors;
        Value known = op == Op::Jump ? core.true_value : function_.constant(operands[0]);
        if (known != nullptr) return emitter_.jump(block_for(successors[known == core.true_value ? 0 : 1]));
        const BlockId if_true = block_for(successors[0]);
        emitter_.branch(operands[0], if_true, block_for(successors[1]));
    }

    Emitter& emitter_;
    Function& function_;
    const CompactFunction callee_;
    const BoundsChecks checks_;
    LocationId first_location_ = 0;
    uint32_t first_slot_ = 0;
    BlockId outer_handler_ = kNone;
    SmallVector<ValueId, 48> values_;
    SmallVector<BlockId, 12> blocks_;
    SmallVector<BlockId, 12> exits_;  // where the copy of each block ends
    SmallVector<OpenPhi, 4> open_phis_;
    Emitter::Arrivals results_;
};

}  // namespace

ValueId inline_call(Emitter& emitter, const CodeInstance* callee, ValueIds operands, BoundsChecks checks) {
    Inliner inliner(emitter, callee, checks);
    inliner.bind_arguments(operands, callee->instance->source->has(kVarargs));
    return inliner.copy_body(callee->return_type);
}

}  // namespace juliet
