// The basic blocks, loops and slot liveness of lowered code. Blocks are numbered in the order of their statements.
#pragma once

#include "ir/lowered.h"
#include "support/small_vector.h"

namespace juliet::lowered {

constexpr uint32_t kNoBlock = ~uint32_t{0};

// A row of bits, one for each slot.
class SlotSet {
public:
    SlotSet(const uint64_t* words, uint32_t word_count) : words_(words), word_count_(word_count) {}

    [[nodiscard]] bool contains(uint32_t slot) const { return (words_[slot / 64] >> (slot % 64) & 1) != 0; }

    template <class Visit>
    void for_each(Visit visit) const {
        for (uint32_t i = 0; i < word_count_; ++i) {
            for (uint64_t word = words_[i]; word != 0; word &= word - 1) visit(i * 64 + __builtin_ctzll(word));
        }
    }

private:
    const uint64_t* words_;
    uint32_t word_count_;
};

struct FlowBlock {
    uint32_t first;
    uint32_t end;
    uint32_t next = kNoBlock;  // by falling through
    uint32_t jump = kNoBlock;  // by `Goto` or `GotoIfNot`
    uint32_t handler = kNoBlock;
    uint32_t loop_end = kNoBlock;  // of a loop header: the last block that jumps back to it
    bool has_one_entry = false;    // of a loop header: nothing else in its loop is reached from outside
};

// A use of an SSA value outside the block that defines it.
struct DistantUse {
    uint32_t statement;
    uint32_t block;
};

class FlowGraph {
public:
    explicit FlowGraph(const CodeInfo* code);

    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(blocks_.size()); }
    [[nodiscard]] const FlowBlock& operator[](uint32_t block) const { return blocks_[block]; }
    [[nodiscard]] uint32_t block_of(uint32_t statement) const { return size() == 1 ? 0 : block_of_[statement]; }
    [[nodiscard]] uint32_t slot_count() const { return slot_count_; }

    // The slots that are assigned or cleared anywhere.
    [[nodiscard]] SlotSet assigned() const { return {row(0), words_}; }
    // Not available if there is only one block.
    [[nodiscard]] SlotSet live_in(uint32_t block) const { return {row(1 + block), words_}; }
    // The slots that are assigned or cleared between a loop header and its `loop_end`.
    [[nodiscard]] SlotSet assigned_in_loop(uint32_t header) const { return {row(1 + size() + header), words_}; }

    [[nodiscard]] std::span<const DistantUse> distant_uses() const { return distant_uses_; }  // sorted by statement
    [[nodiscard]] std::span<const DistantUse> distant_uses(uint32_t statement) const;

private:
    [[nodiscard]] uint64_t* row(size_t index) const { return const_cast<uint64_t*>(bits_.data()) + index * words_; }
    void find_blocks(std::span<const Statement> code);
    void scan_blocks(const CodeInfo* code);
    void solve_liveness();
    void find_loops();

    uint32_t slot_count_;
    uint32_t words_;
    SmallVector<FlowBlock, 6> blocks_;
    SmallVector<uint32_t, 32> block_of_;
    SmallVector<uint64_t, 13> bits_;
    SmallVector<DistantUse, 4> distant_uses_;
};

inline bool has_jump_target(Op op) { return op == Op::Goto || op == Op::GotoIfNot; }
inline bool writes_slot(Op op) { return op == Op::Assign || op == Op::ClearSlot; }
inline bool inspects_slot(Op op) { return op == Op::ReadSlot || op == Op::IsSlotDefined; }

}  // namespace juliet::lowered
