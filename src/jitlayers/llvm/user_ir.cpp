// Compiling the LLVM IR of an `llvmcall`, apart from all generated code.
#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

namespace juliet::llvm_backend {
namespace {

namespace orc = llvm::orc;

llvm::Expected<orc::ThreadSafeModule> parse(const char* text) {
    auto context = std::make_unique<llvm::LLVMContext>();
    llvm::SMDiagnostic diagnostic;
    std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, diagnostic, *context);
    std::string problems;
    llvm::raw_string_ostream stream(problems);
    if (module == nullptr) diagnostic.print(nullptr, stream, false);
    if (module == nullptr || llvm::verifyModule(*module, &stream)) return llvm::createStringError(problems);
    return orc::ThreadSafeModule(std::move(module), std::move(context));
}

llvm::Expected<orc::ExecutorAddr> compile(const char* text, const char* function) {
    static std::mutex mutex;
    static orc::LLJIT* jit = nullptr;  // never destroyed: its code may run until the process ends
    static uint64_t module_count = 0;
    const std::lock_guard lock(mutex);
    if (jit == nullptr) {
        auto created = orc::LLJITBuilder().create();
        if (!created) return created.takeError();
        jit = created->release();
    }
    auto module = parse(text);
    if (!module) return module.takeError();
    auto library = jit->createJITDylib(std::to_string(++module_count));
    if (!library) return library.takeError();
    if (llvm::Error error = jit->addIRModule(*library, std::move(*module))) return error;
    return jit->lookup(*library, function);
}

}  // namespace

// A `jit::UserIrEntry`.
extern "C" __attribute__((visibility("default"))) void* juliet_llvm_user_ir(const char* text, const char* function,
                                                                            std::string& error) {
    auto address = compile(text, function);
    if (address) return address->toPtr<void*>();
    error = llvm::toString(address.takeError());
    return nullptr;
}

}  // namespace juliet::llvm_backend
