// Checks typed SSA whose blocks are sorted:
// - each block is phis, other instructions and one terminator, and has the successors that its terminator needs;
// - edges are recorded at both ends, a phi has an operand for each, and the entry and handlers have none coming in;
// - each instruction is in one block, has a type, and is dominated by its operands;
// - conditions are Bools, and fields are read from and written to concrete types.
#include "ir/ssa_edit.h"
#include "runtime/types.h"

namespace juliet::ssa {
namespace {

class Verifier {
public:
    explicit Verifier(const Function& function)
        : function_(function), blocks_(function.values.size(), kNone), positions_(function.values.size()) {}

    std::string run() {
        for (BlockId b = 0; b < function_.blocks.size(); ++b) check_shape(b);
        if (!problem_.empty()) return problem_;
        dominators_ = immediate_dominators(function_);
        for (BlockId b = 0; b < function_.blocks.size(); ++b) {
            for (const ValueId id : function_.blocks[b].instructions) check_instruction(b, id);
        }
        return problem_;
    }

private:
    void require(bool holds, const char* what, const char* kind, uint32_t number) {
        if (!holds && problem_.empty()) problem_ = kind + std::to_string(number) + " " + what;
    }

    void check_shape(BlockId b) {
        const Block& block = function_.blocks[b];
        require(!block.instructions.empty(), "is empty", "b", b);
        if (block.instructions.empty()) return;
        bool past_phis = false;
        for (uint32_t i = 0; i < block.instructions.size(); ++i) {
            const ValueId id = block.instructions[i];
            const Op op = function_[id].op;
            require(blocks_[id] == kNone && !is_floating(op), "cannot be here", "%", id);
            require(is_terminator(op) == (i + 1 == block.instructions.size()), "misplaces the terminator", "%", id);
            require(op != Op::Phi || !past_phis, "is a late phi", "%", id);
            past_phis = past_phis || (op != Op::Phi && op != Op::Pi);
            blocks_[id] = b;
            positions_[id] = i;
        }
        const Op last = terminator_of(function_, block).op;
        const size_t exits = last == Op::Branch ? 2 : last == Op::Jump ? 1 : 0;
        require(block.successors.size() == exits, "has the wrong number of successors", "b", b);
        require(block.successors.size() < 2 || block.successors[0] != block.successors[1], "repeats an edge", "b", b);
        for (const BlockId successor : block.successors) {
            require(successor != 0 && function_.blocks[successor].predecessors.contains(b), "has a loose edge", "b", b);
        }
        for (const BlockId predecessor : block.predecessors) {
            require(function_.blocks[predecessor].successors.contains(b), "has a false predecessor", "b", b);
        }
        require(block.handler == kNone || function_.blocks[block.handler].predecessors.empty(),
                "has a handler that is jumped to", "b", b);
    }

    void check_instruction(BlockId b, ValueId id) {
        const Instruction& instruction = function_[id];
        const Block& block = function_.blocks[b];
        const bool is_phi = instruction.op == Op::Phi;
        require(instruction.type != nullptr && is_type(instruction.type), "has no type", "%", id);
        require(!is_phi || instruction.operand_count == block.predecessors.size(), "does not match its edges", "%", id);
        for (size_t i = 0; i < instruction.operand_count && problem_.empty(); ++i) {
            const ValueId operand = function_.operand(id, i);
            require(operand < function_.values.size(), "has an invalid operand", "%", id);
            if (!problem_.empty() || is_floating(function_[operand].op)) continue;
            const BlockId use = is_phi ? block.predecessors[i] : b;
            const bool is_available = blocks_[operand] == use
                                          ? is_phi || positions_[operand] < positions_[id]
                                          : blocks_[operand] != kNone && dominates(dominators_, blocks_[operand], use);
            require(is_available, "is not dominated by an operand", "%", id);
        }
        if (instruction.operand_count == 0 || !problem_.empty()) return;
        Value first = function_[function_.operand(id, 0)].type;
        if (first == core.bottom) return;
        if (instruction.op == Op::Branch) require(first == core.bool_type, "branches on no Bool", "%", id);
        if (instruction.op == Op::GetField || instruction.op == Op::SetField) {
            require(is_concrete(first), "accesses a field of no concrete type", "%", id);
        }
    }

    const Function& function_;
    std::vector<BlockId> blocks_;
    std::vector<uint32_t> positions_;
    std::vector<BlockId> dominators_;
    std::string problem_;
};

}  // namespace

std::string verify(const Function& function) { return Verifier(function).run(); }

}  // namespace juliet::ssa
