// The plug-in's entry, and linking its object files into the process with ORC.
#include <dlfcn.h>
#include <llvm/ExecutionEngine/JITLink/JITLinkMemoryManager.h>
#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>

#include "codegen/llvm/compiler.h"

namespace juliet::llvm_backend {
namespace {

namespace orc = llvm::orc;
using machine::CompiledModule;

void* library_for(const std::string& symbol) {
    return symbol.starts_with("_ZGV") ? dlopen("libmvec.so.1", RTLD_LAZY | RTLD_LOCAL) : RTLD_DEFAULT;
}

class LlvmBackend final : public machine::OptimizingBackend {
public:
    LlvmBackend(const machine::PluginOptions& options, std::unique_ptr<Compiler> compiler)
        : dump_ir_(options.dump_ir),
          dump_assembly_(options.dump_assembly),
          compiler_(std::move(compiler)),
          session_(llvm::cantFail(orc::SelfExecutorProcessControl::Create())),
          memory_(llvm::cantFail(llvm::jitlink::InProcessMemoryManager::Create())),
          linker_(session_, *memory_) {
        linker_.addPlugin(llvm::cantFail(orc::EHFrameRegistrationPlugin::Create(session_)));
    }

    CompiledModule load(const machine::Module& module, std::span<void* const> addresses) override {
        const std::lock_guard lock(mutex_);
        if (dump_ir_) llvm::errs() << compiler_->print(module, machine::Listing::Optimized);
        if (dump_assembly_) llvm::errs() << compiler_->print(module, machine::Listing::AttAssembly);
        ObjectCode code = compiler_->compile(module);
        if (code.module.error.empty()) {
            if (llvm::Error error = link(module, addresses, code)) code.module.error = llvm::toString(std::move(error));
        }
        code.module.object_file = {};
        return std::move(code.module);
    }

    CompiledModule emit_object(const machine::Module& module, const machine::ObjectOptions& options) override {
        CompiledModule failure;
        const std::unique_ptr<Compiler> compiler = Compiler::create(options, failure.error);
        return compiler != nullptr ? compiler->compile(module).module : failure;
    }

    std::string print(const machine::Module& module, machine::Listing form, bool has_locations) override {
        const std::lock_guard lock(mutex_);
        return compiler_->print(module, form, has_locations);
    }

private:
    // Each module gets a library of its own, so its names need be unique only within it.
    llvm::Error link(const machine::Module& module, std::span<void* const> addresses, ObjectCode& code) {
        llvm::StringMap<void*> given;
        for (size_t i = 0; i < addresses.size(); ++i) given[module.symbols[i].name] = addresses[i];
        orc::SymbolMap imports;
        for (const std::string& name : code.undefined) {
            // LLVM itself adds calls of the C library and of the compiler's support library.
            void* address = given.contains(name) ? given[name] : dlsym(library_for(name), name.c_str());
            if (address == nullptr) continue;
            imports[session_.intern(name)] = {orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
        }
        orc::JITDylib& library = session_.createBareJITDylib(std::to_string(++module_count_));
        if (llvm::Error error = library.define(orc::absoluteSymbols(std::move(imports)))) return error;
        const std::vector<char>& bytes = code.module.object_file;
        auto object = llvm::MemoryBuffer::getMemBufferCopy({bytes.data(), bytes.size()});
        if (llvm::Error error = linker_.add(library, std::move(object))) return error;

        const auto order = orc::makeJITDylibSearchOrder({&library}, orc::JITDylibLookupFlags::MatchAllSymbols);
        for (size_t i = 0; i < module.functions.size(); ++i) {
            if (code.module.functions[i].size == 0) continue;
            auto found = session_.lookup(order, session_.intern(module.symbols[module.functions[i].symbol].name));
            if (!found) return found.takeError();
            code.module.functions[i].address = found->getAddress().toPtr<void*>();
        }
        return llvm::Error::success();
    }

    const bool dump_ir_;
    const bool dump_assembly_;
    std::mutex mutex_;
    std::unique_ptr<Compiler> compiler_;
    orc::ExecutionSession session_;
    std::unique_ptr<llvm::jitlink::InProcessMemoryManager> memory_;
    orc::ObjectLinkingLayer linker_;
    uint64_t module_count_ = 0;
};

}  // namespace

extern "C" __attribute__((visibility("default"))) uint64_t juliet_plugin_build() { return machine::kPluginBuild; }

// The backend is never destroyed: its code may run until the process ends.
extern "C" __attribute__((visibility("default"))) machine::OptimizingBackend* juliet_llvm_backend(
    const machine::PluginOptions& options, std::string& error) {
    // LLVM's own uses of `malloc` fail as `new` does, which the runtime handles.
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) {
        while (const std::new_handler handler = std::get_new_handler()) handler();
        std::abort();
    });
    error = initialize(options.arguments);
    if (!error.empty()) return nullptr;
    std::unique_ptr<Compiler> compiler = Compiler::create({.cpu = options.cpu != nullptr ? options.cpu : ""}, error);
    return compiler != nullptr ? new LlvmBackend(options, std::move(compiler)) : nullptr;
}

}  // namespace juliet::llvm_backend
