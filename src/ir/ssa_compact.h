// Typed SSA on the heap: an svec of a blob of tables, and then the objects that those name by index.
// Values are numbered densely: arguments, other floating values, and then the instructions block by block.
#pragma once

#include "ir/ssa.h"

namespace juliet::ssa {

// The blocks must be sorted. Instructions that are in no block, and unused locations, are left out.
SimpleVector* compact(const Function& function);

// Reads the compact form in place.
class CompactFunction {
public:
    struct PackedInstruction {
        Op op;
        uint8_t flags;
        BuiltinId builtin;
        uint32_t index, first_operand, operand_count, location, type, object;
    };
    struct PackedBlock {
        ValueId first, end;
        uint32_t first_predecessor, predecessor_count;
        BlockId successors[2];
        BlockId handler;
    };
    struct PackedLocation {
        uint32_t code, origin, statement;
        LocationId inlined_at;
    };
    struct Header {
        uint32_t values, ids, blocks, locations, slots, arguments, return_type, instance;
    };

    explicit CompactFunction(Value compacted);

    [[nodiscard]] uint32_t argument_count() const { return header_->arguments; }
    [[nodiscard]] uint32_t value_count() const { return header_->values; }
    [[nodiscard]] uint32_t location_count() const { return header_->locations; }
    [[nodiscard]] uint32_t slot_count() const { return header_->slots; }
    [[nodiscard]] Value slot_type(uint32_t slot) const { return object(ids_[header_->ids - header_->slots + slot]); }
    [[nodiscard]] std::span<const PackedBlock> blocks() const { return {blocks_, header_->blocks}; }
    [[nodiscard]] std::span<const BlockId> predecessors(const PackedBlock& block) const {
        return {ids_ + block.first_predecessor, block.predecessor_count};
    }
    [[nodiscard]] std::span<const ValueId> operands(ValueId id) const {
        return {ids_ + values_[id].first_operand, values_[id].operand_count};
    }
    [[nodiscard]] Instruction instruction(ValueId id) const {
        const PackedInstruction& packed = values_[id];
        return {packed.op,       packed.flags,         packed.builtin,
                packed.index,    packed.first_operand, packed.operand_count,
                packed.location, object(packed.type),  object(packed.object)};
    }
    [[nodiscard]] Location location(LocationId id) const {
        const PackedLocation& packed = locations_[id];
        return {static_cast<CodeInfo*>(object(packed.code)), object(packed.origin), packed.statement,
                packed.inlined_at};
    }

    [[nodiscard]] Function expand() const;

private:
    [[nodiscard]] Value object(uint32_t index) const { return index == 0 ? nullptr : objects_->at(index); }

    const SimpleVector* objects_;
    const Header* header_;
    const PackedInstruction* values_;
    const uint32_t* ids_;  // operands, predecessors, and last the types of the slots
    const PackedBlock* blocks_;
    const PackedLocation* locations_;
};

}  // namespace juliet::ssa
