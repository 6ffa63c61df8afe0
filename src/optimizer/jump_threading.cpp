// Splits a block that only branches on a phi of constants into one block for each outcome.
//
// This is what remains of `iterate`'s result, or of `a && b` as a value. Each of the block's phis is split too, which
// needs no further phis if every use lies behind just one of the two edges.
#include "optimizer/passes.h"

namespace juliet {
namespace {

using namespace ssa;

constexpr int kNeither = -1;

class Threading {
public:
    explicit Threading(Function& function) : function_(function), is_split_(function.blocks.size(), false) {}

    bool run() {
        bool found = false;
        for (BlockId b = 1; b < function_.blocks.size(); ++b) found = (is_split_[b] = decides_by_edge(b)) || found;
        if (!found) return false;
        homes_ = blocks_of_values(function_);
        dominators_ = immediate_dominators(function_);
        for_each_use([&](ValueId& phi, int side) { is_split_[homes_[phi]] = side != kNeither; });

        twins_.resize(function_.values.size(), kNone);
        SmallVector<BlockId, 8> chosen;
        for (BlockId b = 1; b < is_split_.size(); ++b) {
            if (!is_split_[b]) continue;
            chosen.push_back(b);
            for (const ValueId id : function_.blocks[b].instructions) twins_[id] = add_value(function_, function_[id]);
        }
        for_each_use([&](ValueId& phi, int side) { phi = side == 1 ? twins_[phi] : phi; });
        for (const BlockId b : chosen) split(b);
        if (!chosen.empty()) sort_blocks(function_);
        return !chosen.empty();
    }

private:
    [[nodiscard]] bool decides_by_edge(BlockId b) const {
        const Block& block = function_.blocks[b];
        const size_t count = block.instructions.size();
        if (block.successors.size() != 2 || count < 2 || function_[block.instructions[count - 2]].op != Op::Phi)
            return false;
        const ValueId condition = function_.operand(block.instructions.back(), 0);
        if (function_[condition].op != Op::Phi || !block.instructions.contains(condition)) return false;
        for (size_t i = 0; i < block.predecessors.size(); ++i) {
            if (block.predecessors[i] >= b || function_.constant(function_.operand(condition, i)) == nullptr)
                return false;
        }
        return true;
    }

    // Whether all paths to `block` take the edge from `from` to `to`.
    [[nodiscard]] bool is_behind_edge(BlockId from, BlockId to, BlockId block) const {
        if (to <= from || !dominates(dominators_, to, block)) return false;
        for (const BlockId other : function_.blocks[to].predecessors) {
            if (other != from && !dominates(dominators_, to, other)) return false;
        }
        return true;
    }

    // The successor of `home` through which a use in `block` is reached. A phi's use lies on the edge to `next`.
    [[nodiscard]] int side_of(BlockId home, BlockId block, BlockId next) const {
        for (int side = 0; side < 2; ++side) {
            const BlockId successor = function_.blocks[home].successors[side];
            if (block == home ? next == successor : is_behind_edge(home, successor, block)) return side;
        }
        return kNeither;
    }

    // Visits the uses of the phis of the blocks that are to be split, their branches aside.
    template <class Visit>
    void for_each_use(Visit visit) {
        for (BlockId b = 0; b < function_.blocks.size(); ++b) {
            const Block& block = function_.blocks[b];
            for (const ValueId id : block.instructions) {
                const bool is_phi = function_[id].op == Op::Phi;
                const std::span<ValueId> operands = function_.operands(id);
                for (size_t i = 0; i < operands.size(); ++i) {
                    const BlockId home = homes_[operands[i]];
                    if (home == kNone || !is_split_[home] || (home == b && !is_phi)) continue;
                    visit(operands[i], is_phi ? side_of(home, block.predecessors[i], b) : side_of(home, b, kNone));
                }
            }
        }
    }

    // `b` keeps the edges on which the condition holds, and a twin takes the others.
    void split(BlockId b) {
        const BlockId twin = add_block(function_, function_.blocks[b].handler);
        Block& block = function_.blocks[b];
        const ValueList outcomes(function_.operands(function_.operand(block.instructions.back(), 0)));
        const auto partition = [&](std::span<const uint32_t> items, Value outcome) {
            ValueList taken;
            for (size_t i = 0; i < items.size(); ++i) {
                if (function_.constant(outcomes[i]) == outcome) taken.push_back(items[i]);
            }
            return taken;
        };
        for (const ValueId id : block.instructions) {
            function_.blocks[twin].instructions.push_back(twins_[id]);
            if (function_[id].op == Op::Branch) {
                function_[id].op = function_[twins_[id]].op = Op::Jump;
                function_[id].operand_count = 0;
            } else {
                set_operands(function_, twins_[id], partition(function_.operands(id), core.false_value));
                set_operands(function_, id, partition(function_.operands(id), core.true_value));
            }
        }
        for (const BlockId predecessor : partition(block.predecessors, core.false_value)) {
            auto& successors = function_.blocks[predecessor].successors;
            successors[successors.index_of(b)] = twin;
            function_.blocks[twin].predecessors.push_back(predecessor);
        }
        block.predecessors.assign(partition(block.predecessors, core.true_value));
        auto& arrivals = function_.blocks[block.successors[1]].predecessors;
        arrivals[arrivals.index_of(b)] = twin;
        function_.blocks[twin].successors.push_back(block.successors[1]);
        block.successors.pop_back();
    }

    Function& function_;
    SmallVector<bool, 64> is_split_;
    std::vector<BlockId> homes_;
    std::vector<BlockId> dominators_;
    std::vector<ValueId> twins_;
};

}  // namespace

bool thread_jumps(Function& function) { return function.blocks.size() > 3 && Threading(function).run(); }

}  // namespace juliet
