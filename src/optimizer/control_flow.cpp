// Simplifies the graph of blocks: bypasses empty blocks and merges chains.
#include "optimizer/folding.h"
#include "optimizer/passes.h"

namespace juliet {
namespace {

using namespace ssa;

template <class Visit>
void for_each_phi(const Function& function, const Block& block, Visit visit) {
    for (const ValueId id : block.instructions) {
        if (function[id].op == Op::Phi) visit(id);
        if (function[id].op != Op::Phi && function[id].op != Op::Pi) return;
    }
}

// Sends the edge from `from` to `skipped` straight on to `target`, a successor of `skipped` whose phis take nothing
// that is defined there. False if that would repeat an edge with other values.
bool redirect(Function& function, BlockId from, BlockId skipped, BlockId target) {
    Block& source = function.blocks[from];
    Block& destination = function.blocks[target];
    const size_t model = destination.predecessors.index_of(skipped);
    const size_t existing = destination.predecessors.index_of(from);
    if (existing < destination.predecessors.size()) {
        bool agrees = true;
        for_each_phi(function, destination, [&](ValueId phi) {
            agrees = agrees && is_same_value(function, function.operand(phi, model), function.operand(phi, existing));
        });
        if (!agrees) return false;
        // A `Pi` that held on one edge need not hold on both.
        for_each_phi(function, destination, [&](ValueId phi) {
            function.operands(phi)[existing] = strip_pis(function, function.operand(phi, existing));
        });
        source.successors.erase_at(source.successors.index_of(skipped));
        function[source.instructions.back()].op = Op::Jump;
        function[source.instructions.back()].operand_count = 0;
    } else {
        for_each_phi(function, destination, [&](ValueId phi) {
            ValueList operands(function.operands(phi));
            operands.push_back(operands[model]);
            set_operands(function, phi, operands);
        });
        source.successors[source.successors.index_of(skipped)] = target;
        destination.predecessors.push_back(from);
    }
    remove_predecessor(function, skipped, from);
    return true;
}

bool bypass_if_empty(Function& function, BlockId b) {
    const Block& block = function.blocks[b];
    if (block.instructions.size() != 1 || block.successors.size() != 1) return false;
    // A back edge keeps its block, which polls and has the loop's location.
    const BlockId target = block.successors[0];
    if (target <= b) return false;
    bool changed = false;
    for (size_t i = block.predecessors.size(); i-- > 0;) {
        changed = (block.predecessors[i] < b && redirect(function, block.predecessors[i], b, target)) || changed;
    }
    return changed;
}

// Takes over the blocks that only this one leads to.
bool absorb_successors(Function& function, BlockId b) {
    Block& block = function.blocks[b];
    bool changed = false;
    while (block.successors.size() == 1) {
        const BlockId absorbed = block.successors[0];
        Block& next = function.blocks[absorbed];
        if (absorbed == b || next.predecessors.size() != 1 || next.handler != block.handler) break;
        for_each_phi(function, next, [&](ValueId phi) { function[phi].op = Op::Pi; });
        block.instructions.pop_back();
        block.instructions.append(next.instructions);
        block.successors = next.successors;
        for (const BlockId successor : block.successors) {
            auto& predecessors = function.blocks[successor].predecessors;
            predecessors[predecessors.index_of(absorbed)] = b;
        }
        next = Block();
        changed = true;
    }
    return changed;
}

}  // namespace

bool simplify_control_flow(Function& function) {
    if (function.blocks.size() == 1) return false;
    bool redirected = false;
    for (auto b = static_cast<BlockId>(function.blocks.size()); b-- > 1;) {
        redirected = bypass_if_empty(function, b) || redirected;
    }
    if (redirected) sort_blocks(function);
    bool merged = false;
    for (BlockId b = 0; b < function.blocks.size(); ++b) merged = absorb_successors(function, b) || merged;
    if (merged) sort_blocks(function);
    return redirected;
}

}  // namespace juliet
