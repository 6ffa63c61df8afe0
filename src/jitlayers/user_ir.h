// The plug-in's entry for LLVM IR that a program supplies through `llvmcall`.
#pragma once

#include <string>

namespace juliet::jit {

// Compiles the text of a module for ever, and gives the address of a function in it. Null if `error` was set.
constexpr const char* kUserIrEntryName = "juliet_llvm_user_ir";
using UserIrEntry = void* (*)(const char* text, const char* function, std::string& error);

}  // namespace juliet::jit
