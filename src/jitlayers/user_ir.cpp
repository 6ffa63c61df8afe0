// Passing the LLVM IR of an `llvmcall` to the plug-in.
#include "jitlayers/user_ir.h"

#include "jitlayers/plugin_loader.h"
#include "runtime/errors.h"
#include "runtime/native.h"

namespace juliet::jit {

JULIET_NATIVE(void*, juliet_compile_user_ir, (const char* text, const char* function)) {
    void* entry = plugin_symbol(kUserIrEntryName);
    if (entry == nullptr) throw_error("llvmcall: " + plugin_error());
    std::string error;
    void* address = reinterpret_cast<UserIrEntry>(entry)(text, function, error);
    if (address == nullptr) throw_error("llvmcall: " + error);
    return address;
}

}  // namespace juliet::jit
