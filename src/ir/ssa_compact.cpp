// Packs typed SSA for the heap, and unpacks it.
#include "ir/ssa_compact.h"

#include <bit>

#include "ir/ssa_shelving.h"

namespace juliet::ssa {
namespace {

using Packed = CompactFunction;

// Numbers objects in order of first use.
class ObjectTable {
public:
    explicit ObjectTable(size_t most) : slots_(std::bit_ceil(2 * most + 2), 0) { objects_.push_back(nullptr); }

    uint32_t index_of(Value object) {
        if (object == nullptr) return 0;
        const size_t mask = slots_.size() - 1;
        size_t i = (reinterpret_cast<uintptr_t>(object) * 0x9e3779b97f4a7c15ULL >> 40) & mask;
        while (slots_[i] != 0 && objects_[slots_[i]] != object) i = (i + 1) & mask;
        if (slots_[i] == 0) {
            slots_[i] = static_cast<uint32_t>(objects_.size());
            objects_.push_back(object);
        }
        return slots_[i];
    }

    SimpleVector* finish(String* blob) {
        objects_[0] = blob;
        return make_svec(objects_);
    }

private:
    SmallVector<uint32_t, 256> slots_;
    SmallVector<Value, 128, gc::Allocator<Value>> objects_;
};

class Packer {
public:
    explicit Packer(const Function& function) : function_(function), numbers_(function.values.size(), kNone) {}

    SimpleVector* pack() {
        number_values();
        number_locations();
        ObjectTable table(2 * (order_.size() + location_order_.size()) + function_.slot_types.size() + 2);
        SmallVector<Packed::PackedInstruction, 32> values;
        values.reserve(order_.size());
        for (const ValueId id : order_) {
            const Instruction& from = function_[id];
            values.push_back({from.op, from.flags, from.builtin, from.index, static_cast<uint32_t>(ids_.size()),
                              from.operand_count, location_number(from.location), table.index_of(from.type),
                              table.index_of(from.object)});
            for (const ValueId operand : function_.operands(id)) ids_.push_back(numbers_[operand]);
        }
        SmallVector<Packed::PackedBlock, 16> blocks;
        for (const Block& block : function_.blocks) {
            const auto successor = [&](size_t i) { return i < block.successors.size() ? block.successors[i] : kNone; };
            blocks.push_back({numbers_[block.instructions[0]],
                              numbers_[block.instructions.back()] + 1,
                              static_cast<uint32_t>(ids_.size()),
                              static_cast<uint32_t>(block.predecessors.size()),
                              {successor(0), successor(1)},
                              block.handler});
            ids_.append(block.predecessors);
        }
        for (Value type : function_.slot_types) ids_.push_back(table.index_of(type));
        SmallVector<Packed::PackedLocation, 32> locations;
        for (const LocationId id : location_order_) {
            const Location& from = function_.locations[id];
            locations.push_back({table.index_of(from.code), table.index_of(from.origin), from.statement,
                                 location_number(from.inlined_at)});
        }
        const auto count = [](const auto& items) { return static_cast<uint32_t>(items.size()); };
        const Packed::Header header{count(values),
                                    count(ids_),
                                    count(blocks),
                                    count(locations),
                                    count(function_.slot_types),
                                    function_.argument_count,
                                    table.index_of(function_.return_type),
                                    table.index_of(function_.instance)};
        return table.finish(concatenate(std::span(&header, 1), std::span(values), std::span(ids_), std::span(blocks),
                                        std::span(locations)));
    }

private:
    template <class... Spans>
    static String* concatenate(Spans... parts) {
        String* blob = allocate_string((parts.size_bytes() + ...));
        char* end = blob->data();
        ((std::memcpy(end, parts.data(), parts.size_bytes()), end += parts.size_bytes()), ...);
        return blob;
    }

    void give_number(ValueId id) {
        numbers_[id] = static_cast<uint32_t>(order_.size());
        order_.push_back(id);
    }

    // Equal constants that are used close together share one value.
    void number_floating(ValueId id) {
        constexpr size_t kWindow = 24;
        const Instruction& value = function_[id];
        for (size_t i = order_.size(); i-- > function_.argument_count && order_.size() - i <= kWindow;) {
            if (function_[order_[i]].object != value.object) continue;
            numbers_[id] = static_cast<uint32_t>(i);
            return;
        }
        give_number(id);
    }

    void number_values() {
        for (ValueId id = 0; id < function_.argument_count; ++id) give_number(id);
        for (const Block& block : function_.blocks) {
            for (const ValueId id : block.instructions) {
                for (const ValueId operand : function_.operands(id)) {
                    if (numbers_[operand] == kNone && is_floating(function_[operand].op)) number_floating(operand);
                }
            }
        }
        for (const Block& block : function_.blocks) {
            for (const ValueId id : block.instructions) give_number(id);
        }
    }

    void number_locations() {
        location_numbers_.resize(function_.locations.size(), kNone);
        for (const ValueId id : order_) {
            for (LocationId at = function_[id].location; at != kNone && location_numbers_[at] == kNone;) {
                location_numbers_[at] = 0;
                at = function_.locations[at].inlined_at;
            }
        }
        for (LocationId id = 0; id < location_numbers_.size(); ++id) {
            if (location_numbers_[id] == kNone) continue;
            location_numbers_[id] = static_cast<uint32_t>(location_order_.size());
            location_order_.push_back(id);
        }
    }

    [[nodiscard]] uint32_t location_number(LocationId id) const { return id == kNone ? kNone : location_numbers_[id]; }

    const Function& function_;
    SmallVector<uint32_t, 128> numbers_;
    SmallVector<ValueId, 64> order_;
    SmallVector<uint32_t, 64> location_numbers_;
    SmallVector<LocationId, 32> location_order_;
    SmallVector<uint32_t, 128> ids_;
};

}  // namespace

SimpleVector* compact(const Function& function) { return Packer(function).pack(); }

CompactFunction::CompactFunction(Value compacted)
    : objects_(static_cast<SimpleVector*>(compacted)),
      header_(reinterpret_cast<const Header*>(unshelved_blob(static_cast<SimpleVector*>(compacted))->data())),
      values_(reinterpret_cast<const PackedInstruction*>(header_ + 1)),
      ids_(reinterpret_cast<const uint32_t*>(values_ + header_->values)),
      blocks_(reinterpret_cast<const PackedBlock*>(ids_ + header_->ids)),
      locations_(reinterpret_cast<const PackedLocation*>(blocks_ + header_->blocks)) {}

Function CompactFunction::expand() const {
    Function function;
    function.instance = static_cast<MethodInstance*>(object(header_->instance));
    function.return_type = object(header_->return_type);
    function.argument_count = header_->arguments;
    function.values.reserve(value_count());
    for (ValueId id = 0; id < value_count(); ++id) function.values.push_back(instruction(id));
    function.operand_pool.assign(ids_, ids_ + header_->ids);
    function.blocks.reserve(blocks().size());
    for (const PackedBlock& packed : blocks()) {
        Block& block = function.blocks.emplace_back();
        for (ValueId id = packed.first; id < packed.end; ++id) block.instructions.push_back(id);
        block.predecessors.append(predecessors(packed));
        for (const BlockId successor : packed.successors) {
            if (successor != kNone) block.successors.push_back(successor);
        }
        block.handler = packed.handler;
    }
    function.locations.reserve(location_count());
    for (LocationId id = 0; id < location_count(); ++id) function.locations.push_back(location(id));
    for (uint32_t i = header_->ids - header_->slots; i < header_->ids; ++i)
        function.slot_types.push_back(object(ids_[i]));
    return function;
}

}  // namespace juliet::ssa
