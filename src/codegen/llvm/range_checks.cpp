#include "codegen/llvm/range_checks.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace juliet::llvm_backend {
namespace {

using llvm::BasicBlock;
using llvm::ICmpInst;
using llvm::Loop;
using llvm::SCEV;
using llvm::Value;

constexpr size_t kLargestLoop = 200;  // in instructions
constexpr unsigned kShortTripCount = 8;
constexpr uint64_t kSafeFactor = uint64_t{1} << 31;  // two of these cannot overflow

// An operand of a branch's condition that must be `outcome` for the loop to go on.
struct Check {
    llvm::Use* use;
    bool outcome;
    ICmpInst::Predicate holds;  // between the index and the limit
    const llvm::SCEVAddRecExpr* index;
    const SCEV* limit;
    const SCEV* last_iteration;  // in which it can run, from 0
};

// The branch that ends `block`, if it leaves the loop only in a rare case.
llvm::BranchInst* failing_branch(const Loop& loop, BasicBlock* block) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    uint64_t weights[2] = {};
    if (branch == nullptr || !llvm::extractBranchWeights(*branch, weights[0], weights[1])) return nullptr;
    const unsigned rare = weights[0] < weights[1] ? 0 : 1;
    return weights[rare] * 100 < weights[1 - rare] && !loop.contains(branch->getSuccessor(rare)) ? branch : nullptr;
}

class Hoisting {
public:
    Hoisting(const LoopFacts& facts, Loop& loop)
        : facts_(facts), evolution_(facts.evolution), loop_(loop), expander_(facts.evolution, "range") {}

    bool run() {
        for (BasicBlock* block : loop_.blocks()) {
            if (llvm::BranchInst* branch = failing_branch(loop_, block)) {
                find_checks(branch->getOperandUse(0), loop_.contains(branch->getSuccessor(0)), last_iteration(block));
            }
        }
        if (checks_.empty()) return false;
        llvm::IRBuilder<> ir(entry());
        Value* all_pass = ir.getTrue();
        // The operands of a check that never runs may be poison.
        for (const Check& check : checks_) all_pass = ir.CreateAnd(all_pass, ir.CreateFreeze(always_passes(ir, check)));
        expander_.clear();
        add_checked_copy(all_pass);
        for (const Check& check : checks_) check.use->set(ir.getInt1(check.outcome));
        evolution_.forgetTopmostLoop(&loop_);
        evolution_.forgetBlockAndLoopDispositions();
        return true;
    }

private:
    [[nodiscard]] llvm::Instruction* entry() const { return loop_.getLoopPreheader()->getTerminator(); }

    // Null if no ordinary exit bounds the loop.
    const SCEV* last_iteration(const BasicBlock* block) {
        for (BasicBlock* exiting : llvm::reverse(loop_.blocks())) {
            if (!loop_.isLoopExiting(exiting) || failing_branch(loop_, exiting) != nullptr) continue;
            const SCEV* count = evolution_.getExitCount(&loop_, exiting);
            if (llvm::isa<llvm::SCEVCouldNotCompute>(count) || !count->getType()->isIntegerTy(64)) continue;
            const bool leaves_first = facts_.dominators.dominates(exiting, block);
            return leaves_first ? evolution_.getMinusSCEV(count, evolution_.getOne(count->getType())) : count;
        }
        return nullptr;
    }

    void find_checks(llvm::Use& use, bool outcome, const SCEV* last) {
        using namespace llvm::PatternMatch;
        auto* condition = llvm::dyn_cast<llvm::Instruction>(use.get());
        if (last == nullptr || condition == nullptr || !loop_.contains(condition)) return;
        if (condition->hasOneUse() && (outcome ? match(condition, m_LogicalAnd()) : match(condition, m_LogicalOr()))) {
            const bool is_third = llvm::isa<llvm::SelectInst>(condition) && !outcome;
            find_checks(condition->getOperandUse(0), outcome, last);
            return find_checks(condition->getOperandUse(is_third ? 2 : 1), outcome, last);
        }
        const auto* comparison = llvm::dyn_cast<ICmpInst>(condition);
        if (comparison == nullptr || comparison->isEquality() || !comparison->getOperand(0)->getType()->isIntegerTy(64))
            return;
        ICmpInst::Predicate holds = outcome ? comparison->getPredicate() : comparison->getInversePredicate();
        const SCEV* index = evolution_.getSCEV(comparison->getOperand(0));
        const SCEV* limit = evolution_.getSCEV(comparison->getOperand(1));
        if (!evolution_.isLoopInvariant(limit, &loop_)) {
            std::swap(index, limit);
            holds = ICmpInst::getSwappedPredicate(holds);
        }
        const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(index);
        if (walk == nullptr || walk->getLoop() != &loop_ || !walk->isAffine()) return;
        for (const SCEV* part : {walk->getStart(), walk->getStepRecurrence(evolution_), limit, last}) {
            if (!evolution_.isLoopInvariant(part, &loop_) || !expander_.isSafeToExpandAt(part, entry())) return;
        }
        checks_.push_back({&use, outcome, holds, walk, limit, last});
    }

    // The index travels less than once around the integers, so it has not wrapped if it ends up on the right side.
    Value* always_passes(llvm::IRBuilder<>& ir, const Check& check) {
        const auto expand = [&](const SCEV* part) { return expander_.expandCodeFor(part, part->getType(), entry()); };
        Value* first = expand(check.index->getStart());
        Value* step = expand(check.index->getStepRecurrence(evolution_));
        Value* steps = expand(check.last_iteration);
        Value* limit = expand(check.limit);
        Value* last = ir.CreateAdd(first, ir.CreateMul(step, steps));
        Value* descends = ir.CreateIsNeg(step);
        const auto in_order = ICmpInst::isSigned(check.holds) ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE;
        Value* low = ir.CreateSelect(descends, last, first);
        Value* high = ir.CreateSelect(descends, first, last);
        const bool is_upper_limit = ICmpInst::isLT(check.holds) || ICmpInst::isLE(check.holds);
        Value* passes = ir.CreateAnd(ir.CreateICmp(in_order, low, high),
                                     ir.CreateICmp(check.holds, is_upper_limit ? high : low, limit));
        Value* stride = ir.CreateSelect(descends, ir.CreateNeg(step), step);
        if (llvm::PatternMatch::match(stride, llvm::PatternMatch::m_One())) return passes;
        return ir.CreateAnd(passes, ir.CreateICmpULT(ir.CreateOr(stride, steps), ir.getInt64(kSafeFactor)));
    }

    void add_checked_copy(Value* all_pass) {
        llvm::formLCSSA(loop_, facts_.dominators, &facts_.loops, &evolution_);
        BasicBlock* choice = loop_.getLoopPreheader();
        BasicBlock* unchecked = llvm::SplitBlock(choice, entry(), &facts_.dominators, &facts_.loops);
        llvm::ValueToValueMapTy copies;
        llvm::SmallVector<BasicBlock*, 16> blocks;
        Loop* checked = llvm::cloneLoopWithPreheader(unchecked, choice, &loop_, copies, ".checked", &facts_.loops,
                                                     &facts_.dominators, blocks);
        llvm::remapInstructionsInBlocks(blocks, copies);
        llvm::ReplaceInstWithInst(choice->getTerminator(),
                                  llvm::BranchInst::Create(unchecked, checked->getLoopPreheader(), all_pass));
        llvm::SmallVector<Loop::Edge, 8> exits;
        loop_.getExitEdges(exits);
        for (const auto& [inside, outside] : exits) {
            for (llvm::PHINode& phi : outside->phis()) {
                Value* original = phi.getIncomingValueForBlock(inside);
                Value* copy = copies.lookup(original);
                phi.addIncoming(copy != nullptr ? copy : original, llvm::cast<BasicBlock>(copies[inside]));
                evolution_.forgetValue(&phi);
            }
        }
        llvm::addStringMetadataToLoop(checked, "llvm.loop.isvectorized", 1);
        llvm::addStringMetadataToLoop(checked, "llvm.loop.unroll.disable");
        facts_.dominators.recalculate(facts_.function);
    }

    const LoopFacts& facts_;
    llvm::ScalarEvolution& evolution_;
    Loop& loop_;
    llvm::SCEVExpander expander_;
    std::vector<Check> checks_;
};

bool is_worth_copying(const LoopFacts& facts, const Loop& loop) {
    if (!loop.isInnermost() || loop.getLoopPreheader() == nullptr || !loop.isSafeToClone()) return false;
    const unsigned most = facts.evolution.getSmallConstantMaxTripCount(&loop);
    size_t size = 0;
    for (const BasicBlock* block : loop.blocks()) size += block->size();
    return size <= kLargestLoop && (most == 0 || most > kShortTripCount);
}

}  // namespace

bool hoist_range_checks(const LoopFacts& facts) {
    bool changed = false;
    for (Loop* loop : facts.loops.getLoopsInPreorder()) {
        changed = (is_worth_copying(facts, *loop) && Hoisting(facts, *loop).run()) || changed;
    }
    return changed;
}

}  // namespace juliet::llvm_backend
