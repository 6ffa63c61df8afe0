#include "codegen/llvm/safepoints.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "codegen/llvm/translate.h"

namespace juliet::llvm_backend {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Loop;
using llvm::Value;

constexpr unsigned kShortTripCount = 1024;
constexpr size_t kSmallLoopSize = 24;  // in instructions
constexpr unsigned kIterationsBetweenPolls = 4;

bool is_poll(const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && call->getAttributes().hasFnAttr(kLoopPollAttribute);
}

bool is_safepoint(const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && !call->doesNotThrow() && !call->doesNotReturn();
}

bool runs_each_time(const LoopFacts& facts, const Loop& loop, const BasicBlock* block) {
    llvm::SmallVector<BasicBlock*, 4> latches;
    loop.getLoopLatches(latches);
    return llvm::all_of(latches, [&](const BasicBlock* latch) { return facts.dominators.dominates(block, latch); });
}

// An innermost loop is short if it has few iterations, or if each touches new memory, of which there is only so much.
bool is_short(const LoopFacts& facts, const Loop& loop) {
    if (!loop.isInnermost()) return false;
    llvm::ScalarEvolution& evolution = facts.evolution;
    const unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
    if (most != 0 && most <= kShortTripCount) return true;
    const bool is_vectorized = llvm::getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized");
    const bool is_counted = !llvm::isa<llvm::SCEVCouldNotCompute>(evolution.getSymbolicMaxBackedgeTakenCount(&loop));
    for (BasicBlock* block : loop.blocks()) {
        if (!runs_each_time(facts, loop, block)) continue;
        for (Instruction& instruction : *block) {
            Value* address = llvm::getLoadStorePointerOperand(&instruction);
            if (address == nullptr) continue;
            // The vectorizer makes wide accesses of consecutive ones, in a form that scalar evolution may not follow.
            if (is_vectorized && llvm::getLoadStoreType(&instruction)->isVectorTy() && !loop.isLoopInvariant(address))
                return true;
            const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(address));
            if (walk == nullptr || walk->getLoop() != &loop || !walk->isAffine()) continue;
            if (is_counted || evolution.isKnownNonZero(walk->getStepRecurrence(evolution))) return true;
        }
    }
    return false;
}

// The poll before a call serves a loop as well as one of its own.
bool has_poll(const LoopFacts& facts, const Loop& loop) {
    const llvm::StringRef poll = facts.function.getFnAttribute(kLoopPollAttribute).getValueAsString();
    const auto calls_poll = [&](const Instruction& each) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&each);
        return call != nullptr && call->getCalledFunction() != nullptr && call->getCalledFunction()->getName() == poll;
    };
    return llvm::any_of(loop.blocks(), [&](BasicBlock* block) {
        return llvm::any_of(*block, calls_poll) && runs_each_time(facts, loop, block);
    });
}

void insert_poll(llvm::Function* poll, BasicBlock* block) {
    llvm::IRBuilder<> ir(block, block->getFirstInsertionPt());
    const auto has_line = [](const Instruction& each) {
        return each.getDebugLoc() && each.getDebugLoc().getLine() != 0;
    };
    if (const auto located = llvm::find_if(*block, has_line); located != block->end()) {
        ir.SetCurrentDebugLocation(located->getDebugLoc());
    }
    ir.CreateCall(poll, {block->getParent()->getArg(0)})
        ->addFnAttr(llvm::Attribute::get(block->getContext(), kLoopPollAttribute));
}

void use_before(Instruction* place, Value* value) {
    llvm::IRBuilder<>(place).CreateIntrinsic(llvm::Intrinsic::fake_use, {}, {value});
}

// The code generator hoists a fake use of an invariant value out of its loop. It leaves an empty `asm` in place.
void anchor_uses_in_loops(const LoopFacts& facts) {
    if (facts.function.getParent()->getTargetTriple().isWasm()) return;
    for (BasicBlock& block : facts.function) {
        if (facts.loops.getLoopFor(&block) == nullptr) continue;
        for (Instruction& each : llvm::make_early_inc_range(block)) {
            const auto* use = llvm::dyn_cast<llvm::IntrinsicInst>(&each);
            if (use == nullptr || use->getIntrinsicID() != llvm::Intrinsic::fake_use) continue;
            Value* value = use->getArgOperand(0);
            if (!value->getType()->isPointerTy() || llvm::isa<llvm::Constant>(value)) continue;
            auto* type = llvm::FunctionType::get(use->getType(), {value->getType()}, false);
            llvm::IRBuilder<>(&each).CreateCall(llvm::InlineAsm::get(type, "", "r", true), {value})->setDoesNotThrow();
            each.eraseFromParent();
        }
    }
}

// `first` dominates `last`. Only a stretch within one block is known to have none.
bool may_have_safepoint_between(const Instruction* first, const Instruction* last) {
    for (const Instruction* each = last; each != first; each = each->getPrevNode()) {
        if (each->getPrevNode() == nullptr || is_safepoint(*each)) return true;
    }
    return false;
}

// Whether a step on the way to the address of `access`, which may lie outside the object, may outlast a safepoint.
bool may_stray_across_safepoint(Instruction& access) {
    Instruction* first = nullptr;
    unsigned steps = 0;
    Value* address = llvm::getLoadStorePointerOperand(&access);
    for (; auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(address); address = step->getPointerOperand()) {
        first = step;
        ++steps;
    }
    return steps > 1 && may_have_safepoint_between(first, &access);
}

// The object that `base` was loaded from, or null. Memory outside the heap may be freed when that object dies.
Value* holder_of(Value* base) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(base);
    Value* holder = load != nullptr ? llvm::getUnderlyingObject(load->getPointerOperand()) : nullptr;
    return holder != nullptr && !llvm::isa<llvm::Constant, llvm::AllocaInst>(holder) ? holder : nullptr;
}

// Null if the access is at a fixed offset, or not to the heap.
Value* indexed_base(const LoopFacts& facts, Instruction& access) {
    Value* address = llvm::getLoadStorePointerOperand(&access);
    if (address == nullptr || !llvm::isa<Instruction>(address)) return nullptr;
    const llvm::SCEV* expression = facts.evolution.getSCEV(address);
    const auto* base = llvm::dyn_cast<llvm::SCEVUnknown>(facts.evolution.getPointerBase(expression));
    if (base == nullptr || llvm::isa<llvm::Constant, llvm::AllocaInst>(base->getValue())) return nullptr;
    return llvm::isa<llvm::SCEVConstant>(facts.evolution.removePointerBase(expression)) ? nullptr : base->getValue();
}

}  // namespace

bool remove_needless_polls(const LoopFacts& facts) {
    std::vector<Instruction*> needless;
    for (const Loop* loop : facts.loops.getLoopsInPreorder()) {
        if (!has_poll(facts, *loop) || !is_short(facts, *loop)) continue;
        for (BasicBlock* block : loop->blocks()) {
            for (Instruction& each : *block) {
                if (is_poll(each)) needless.push_back(&each);
            }
        }
    }
    for (Instruction* poll : needless) {
        if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(poll)) poll = llvm::changeToCall(invoke);
        poll->eraseFromParent();
    }
    if (!needless.empty()) llvm::removeUnreachableBlocks(facts.function);
    return !needless.empty();
}

bool space_out_polls(const LoopFacts& facts) {
    bool has_marked = false;
    for (Loop* loop : facts.loops.getLoopsInPreorder()) {
        if (!loop->isInnermost() || !facts.evolution.hasLoopInvariantBackedgeTakenCount(loop) || is_short(facts, *loop))
            continue;
        size_t size = 0;
        for (const BasicBlock* block : loop->blocks())
            size += llvm::any_of(*block, is_safepoint) ? kSmallLoopSize : block->size();
        if (size >= kSmallLoopSize) continue;
        llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", kIterationsBetweenPolls);
        has_marked = true;
    }
    return has_marked;
}

void add_polls(const LoopFacts& facts) {
    llvm::Function& function = facts.function;
    if (!function.hasFnAttribute(kLoopPollAttribute)) return;
    llvm::Function* poll =
        function.getParent()->getFunction(function.getFnAttribute(kLoopPollAttribute).getValueAsString());
    const auto outermost_first = facts.loops.getLoopsInPreorder();
    for (const Loop* loop : llvm::reverse(outermost_first)) {
        if (!is_short(facts, *loop) && !has_poll(facts, *loop)) insert_poll(poll, loop->getHeader());
    }
    // A cycle with several entries is not among the loops.
    llvm::SmallVector<std::pair<const BasicBlock*, const BasicBlock*>, 8> back_edges;
    llvm::FindFunctionBackedges(function, back_edges);
    for (const auto& [from, to] : back_edges) {
        if (!facts.dominators.dominates(to, from) && llvm::none_of(*to, is_poll)) {
            insert_poll(poll, const_cast<BasicBlock*>(to));
        }
    }
}

void keep_owners_alive(const LoopFacts& facts) {
    // A use anywhere in a loop makes a value live in all of it. One beside a poll or a call costs least.
    llvm::DenseMap<const Loop*, Instruction*> safepoints;
    std::vector<Instruction*> accesses;
    bool has_safepoints = false;
    for (BasicBlock& block : facts.function) {
        if (!facts.dominators.isReachableFromEntry(&block)) continue;
        for (Instruction& each : block) {
            if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(each)) accesses.push_back(&each);
            if (!is_safepoint(each)) continue;
            has_safepoints = true;
            for (const Loop* loop = facts.loops.getLoopFor(&block); loop != nullptr; loop = loop->getParentLoop()) {
                safepoints.try_emplace(loop, &each);
            }
        }
    }
    if (!has_safepoints) return;

    llvm::DenseSet<std::pair<const Loop*, Value*>> kept;
    for (Instruction* access : accesses) {
        Value* base = indexed_base(facts, *access);
        if (base == nullptr) continue;
        Value* holder = holder_of(base);
        const Loop* outermost = nullptr;
        const Loop* loop = facts.loops.getLoopFor(access->getParent());
        for (; loop != nullptr && loop->isLoopInvariant(base); loop = loop->getParentLoop()) outermost = loop;
        if (outermost == nullptr) {
            if (may_stray_across_safepoint(*access)) use_before(access->getNextNode(), base);
            if (holder != nullptr && may_have_safepoint_between(llvm::cast<Instruction>(base), access))
                use_before(access->getNextNode(), holder);
        } else if (kept.insert({outermost, base}).second) {
            Instruction* place = safepoints.lookup(outermost);
            if (place == nullptr) {
                place = facts.dominators.getNode(outermost->getHeader())->getIDom()->getBlock()->getTerminator();
            }
            if (!facts.dominators.dominates(base, place)) continue;
            use_before(place, base);
            if (holder != nullptr) use_before(place, holder);
        }
    }
    anchor_uses_in_loops(facts);
}

void inline_helpers(llvm::Module& module) {
    for (llvm::Function& helper : llvm::make_early_inc_range(module)) {
        if (!helper.hasFnAttribute(kHelperAttribute)) continue;
        for (llvm::User* user : llvm::make_early_inc_range(helper.users())) {
            llvm::InlineFunctionInfo info;
            llvm::InlineFunction(*llvm::cast<llvm::CallBase>(user), info);
        }
        if (helper.use_empty()) helper.eraseFromParent();
    }
}

}  // namespace juliet::llvm_backend
