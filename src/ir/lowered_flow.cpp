// Finds the blocks, loops and live slots of lowered code.
#include "ir/lowered_flow.h"

#include <algorithm>

namespace juliet::lowered {
namespace {

void set_bit(uint64_t* words, uint32_t bit) { words[bit / 64] |= uint64_t{1} << (bit % 64); }
bool has_bit(const uint64_t* words, uint32_t bit) { return (words[bit / 64] >> (bit % 64) & 1) != 0; }

}  // namespace

FlowGraph::FlowGraph(const CodeInfo* code)
    : slot_count_(static_cast<uint32_t>(code->slot_names->size())), words_(slot_count_ / 64 + 1) {
    find_blocks(statements(code));
    bits_.resize(size_t{words_} * (1 + 2 * size()), 0);
    scan_blocks(code);
    if (size() == 1 && blocks_[0].jump == kNoBlock) return;
    solve_liveness();
    find_loops();
}

std::span<const DistantUse> FlowGraph::distant_uses(uint32_t statement) const {
    const auto [first, last] = std::equal_range(distant_uses_.begin(), distant_uses_.end(), DistantUse{statement, 0},
                                                [](DistantUse a, DistantUse b) { return a.statement < b.statement; });
    return {first, last};
}

void FlowGraph::find_blocks(std::span<const Statement> code) {
    const auto count = static_cast<uint32_t>(code.size());
    block_of_.resize(count + 1, 0);  // at first, whether a block starts there
    for (uint32_t i = 0; i < count; ++i) {
        const Statement& statement = code[i];
        if (has_jump_target(statement.op)) block_of_[statement.target] = 1;
        if (has_jump_target(statement.op) || statement.op == Op::Return) block_of_[i + 1] = 1;
        if (statement.handler != kNoHandler) block_of_[statement.handler] = 1;
        if (i == 0 || statement.handler != code[i - 1].handler) block_of_[i] = 1;
    }
    for (uint32_t i = 0; i < count; ++i) {
        if (block_of_[i] != 0) blocks_.push_back({.first = i, .end = i});
        blocks_.back().end = i + 1;
        block_of_[i] = size() - 1;
    }
    for (uint32_t b = 0; b < size(); ++b) {
        FlowBlock& block = blocks_[b];
        const Statement& last = code[block.end - 1];
        if (has_jump_target(last.op)) block.jump = block_of_[last.target];
        if (last.op != Op::Goto && last.op != Op::Return && b + 1 < size()) block.next = b + 1;
        if (last.handler != kNoHandler) block.handler = block_of_[last.handler];
    }
}

// Leaves in each block's two rows the slots that it reads before writing, and those that it writes.
void FlowGraph::scan_blocks(const CodeInfo* code) {
    const std::span<const Statement> all = statements(code);
    for (uint32_t b = 0; b < size(); ++b) {
        uint64_t* read = row(1 + b);
        uint64_t* written = row(1 + size() + b);
        for (uint32_t i = blocks_[b].first; i < blocks_[b].end; ++i) {
            const Statement& statement = all[i];
            for (const Operand operand : operands(code, statement)) {
                if (operand.kind == OperandKind::Slot && !has_bit(written, operand.index)) set_bit(read, operand.index);
                if (operand.kind == OperandKind::Ssa && block_of_[operand.index] != b) {
                    distant_uses_.push_back({operand.index, b});
                }
            }
            if (inspects_slot(statement.op) && !has_bit(written, statement.target)) set_bit(read, statement.target);
            if (writes_slot(statement.op)) set_bit(written, statement.target);
        }
        for (uint32_t w = 0; w < words_; ++w) row(0)[w] |= written[w];
    }
    std::sort(distant_uses_.begin(), distant_uses_.end(), [](DistantUse a, DistantUse b) {
        return a.statement != b.statement ? a.statement < b.statement : a.block < b.block;
    });
}

void FlowGraph::solve_liveness() {
    bool goes_back = false;
    for (bool changed = true; changed; changed = changed && goes_back) {
        changed = false;
        for (uint32_t b = size(); b-- > 0;) {
            const FlowBlock& block = blocks_[b];
            goes_back = goes_back || block.jump <= b || block.handler <= b;
            for (uint32_t w = 0; w < words_; ++w) {
                const auto live_at = [&](uint32_t other) { return other == kNoBlock ? 0 : row(1 + other)[w]; };
                const uint64_t after = (live_at(block.next) | live_at(block.jump)) & ~row(1 + size() + b)[w];
                const uint64_t live = live_at(b) | after | live_at(block.handler);
                changed = changed || live != live_at(b);
                row(1 + b)[w] = live;
            }
        }
    }
}

void FlowGraph::find_loops() {
    SmallVector<uint32_t, 32> earliest_source(size(), kNoBlock);
    SmallVector<uint32_t, 32> latest_source(size(), 0);
    for (uint32_t b = 0; b < size(); ++b) {
        for (const uint32_t target : {blocks_[b].next, blocks_[b].jump, blocks_[b].handler}) {
            if (target == kNoBlock) continue;
            earliest_source[target] = std::min(earliest_source[target], b);
            latest_source[target] = b;
        }
        if (blocks_[b].jump <= b) blocks_[blocks_[b].jump].loop_end = b;
    }
    // Earlier headers come first, so each reads rows that still describe single blocks.
    for (uint32_t header = 0; header < size(); ++header) {
        const uint32_t last = blocks_[header].loop_end;
        if (last == kNoBlock) continue;
        bool one_entry = true;
        for (uint32_t b = header + 1; b <= last; ++b) {
            one_entry = one_entry && earliest_source[b] >= header && latest_source[b] <= last;
            for (uint32_t w = 0; w < words_; ++w) row(1 + size() + header)[w] |= row(1 + size() + b)[w];
        }
        blocks_[header].has_one_entry = one_entry;
    }
}

}  // namespace juliet::lowered
