// Optimising translated code.
#pragma once

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace juliet::llvm_backend {

// Afterwards loops have their polls, and helpers are inlined and gone.
void optimize(llvm::Module& module, llvm::TargetMachine& target);

}  // namespace juliet::llvm_backend
