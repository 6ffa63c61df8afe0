// What optimised code owes the collector. It is added last, so that it stands in the way of no other pass.
#pragma once

namespace llvm {
class DominatorTree;
class Function;
class LoopInfo;
class Module;
class ScalarEvolution;
}  // namespace llvm

namespace juliet::llvm_backend {

struct LoopFacts {
    llvm::Function& function;
    llvm::LoopInfo& loops;
    llvm::DominatorTree& dominators;
    llvm::ScalarEvolution& evolution;
};

// Takes the polls that have a handler out of short loops, which can then be vectorized. Says whether there were any.
bool remove_needless_polls(const LoopFacts& facts);

// Asks the unroller to put several iterations between two polls, in counted loops so small that a poll would show.
bool space_out_polls(const LoopFacts& facts);

// Puts a poll into each loop that is not provably short and has none.
void add_polls(const LoopFacts& facts);

// The collector sees a pointer into an object, but not one that address arithmetic has moved out of it for a while.
// So the pointer that an indexed access starts from stays live across the safepoints before the access, and so does
// the object that this pointer was loaded from.
void keep_owners_alive(const LoopFacts& facts);

void inline_helpers(llvm::Module& module);

}  // namespace juliet::llvm_backend
