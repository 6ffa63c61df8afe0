#include "codegen/llvm/remainders.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace juliet::llvm_backend {
namespace {

using llvm::Instruction;
using llvm::Value;

// A test for divisibility by a constant needs no remainder at all.
bool is_cheap_already(const Instruction& remainder) {
    return llvm::isa<llvm::Constant>(remainder.getOperand(1)) &&
           llvm::all_of(remainder.users(), [](const llvm::User* user) { return llvm::isa<llvm::ICmpInst>(user); }) &&
           remainder.hasOneUse();
}

// The first value of the dividend, if it grows by one in each iteration and never wraps.
const llvm::SCEV* first_dividend(const LoopFacts& facts, const llvm::Loop& loop, const Instruction& remainder) {
    if (remainder.getOpcode() != Instruction::URem || !remainder.getType()->isIntegerTy() ||
        !loop.isLoopInvariant(remainder.getOperand(1)) || is_cheap_already(remainder) ||
        !facts.dominators.dominates(remainder.getParent(), loop.getLoopLatch())) {
        return nullptr;
    }
    const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(facts.evolution.getSCEV(remainder.getOperand(0)));
    const bool counts = counter != nullptr && counter->getLoop() == &loop && counter->hasNoUnsignedWrap() &&
                        counter->getStepRecurrence(facts.evolution)->isOne();
    return counts ? counter->getStart() : nullptr;
}

void replace_with_counter(const llvm::Loop& loop, Instruction& remainder, Value* first) {
    llvm::Type* type = remainder.getType();
    Value* one = llvm::ConstantInt::get(type, 1);
    llvm::IRBuilder<> builder(loop.getLoopPredecessor()->getTerminator());
    // The loop may yet throw for a zero before it divides.
    Value* divisor =
        builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, builder.CreateFreeze(remainder.getOperand(1)), one);
    Value* start = builder.CreateURem(first, divisor);
    Value* last = builder.CreateSub(divisor, one);

    builder.SetInsertPoint(loop.getHeader(), loop.getHeader()->begin());
    llvm::PHINode* counter = builder.CreatePHI(type, 2);
    builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
    Value* next = builder.CreateSelect(builder.CreateICmpEQ(counter, last), llvm::ConstantInt::get(type, 0),
                                       builder.CreateAdd(counter, one));
    for (llvm::BasicBlock* from : llvm::predecessors(loop.getHeader()))
        counter->addIncoming(loop.contains(from) ? next : start, from);
    remainder.replaceAllUsesWith(counter);
}

}  // namespace

bool count_remainders(const LoopFacts& facts) {
    bool has_changed = false;
    for (const llvm::Loop* loop : facts.loops.getLoopsInPreorder()) {
        if (!loop->isInnermost() || loop->getLoopPredecessor() == nullptr || loop->getLoopLatch() == nullptr) continue;
        Instruction* before_loop = loop->getLoopPredecessor()->getTerminator();
        if (!llvm::isa<llvm::BranchInst>(before_loop)) continue;
        llvm::SCEVExpander expander(facts.evolution, "remainder");
        llvm::SmallVector<std::pair<Instruction*, const llvm::SCEV*>, 2> found;
        for (llvm::BasicBlock* block : loop->blocks()) {
            for (Instruction& each : *block) {
                const llvm::SCEV* first = first_dividend(facts, *loop, each);
                if (first != nullptr && expander.isSafeToExpandAt(first, before_loop)) found.emplace_back(&each, first);
            }
        }
        for (const auto& [remainder, first] : found)
            replace_with_counter(*loop, *remainder, expander.expandCodeFor(first, remainder->getType(), before_loop));
        has_changed |= !found.empty();
    }
    return has_changed;
}

}  // namespace juliet::llvm_backend
