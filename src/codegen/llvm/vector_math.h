// Tells the vectorizer of libmvec, glibc's elementary functions on vectors.
#pragma once

#include <string>

namespace llvm {
class CallBase;
class TargetMachine;
}  // namespace llvm

namespace juliet::llvm_backend {

// `call` is of libm's function `name`, all of whose arguments have the type of its result.
void offer_vector_forms(llvm::CallBase& call, const std::string& name, const llvm::TargetMachine& target);

}  // namespace juliet::llvm_backend
