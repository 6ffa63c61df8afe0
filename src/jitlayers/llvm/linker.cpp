// Linking with LLD, in this process. Its inputs and its output are files that exist only in memory.
#include "codegen/linker.h"

#include <dlfcn.h>
#include <link.h>
#include <lld/Common/Driver.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <zstd.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>

#include "jitlayers/llvm/memory_files.h"
#include "jitlayers/llvm/wasm.h"

LLD_HAS_DRIVER(elf)

namespace juliet::llvm_backend {
namespace {

constexpr int kCompressionLevel = 6;  // higher ones cost much time and gain little
constexpr const char* kLoaderName = "ld-linux-x86-64.so.2";

// The file from which this process has loaded a system library.
const char* loaded_library(const char* name) {
    void* handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    link_map* map = nullptr;
    return handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : name;
}

void read_symbols(machine::LinkedLibrary& library) {
    auto object = llvm::object::ObjectFile::createObjectFile({{library.bytes.data(), library.bytes.size()}, "image"});
    if (!object) {
        library.error = llvm::toString(object.takeError());
        return;
    }
    for (const llvm::object::SymbolRef& symbol : (*object)->symbols()) {
        library.offsets[llvm::cantFail(symbol.getName()).str()] = llvm::cantFail(symbol.getValue());
    }
}

machine::LinkedLibrary link_elf(std::vector<const char*> arguments, std::span<const std::vector<char>> objects,
                                const std::string& version_script) {
    std::deque<MemoryFile> inputs;
    const MemoryFile& exports = inputs.emplace_back(version_script);
    OutputPipe output;
    arguments.insert(arguments.begin(),
                     {"ld.lld", "-o", output.path(), "--eh-frame-hdr", "--strip-debug", "--as-needed", "-z",
                      "noexecstack", "-z", "defs", "--version-script", exports.path()});
    for (const std::vector<char>& object : objects) arguments.push_back(inputs.emplace_back(object).path());
    for (const char* name : {"libstdc++.so.6", "libgcc_s.so.1", "libm.so.6", "libc.so.6", kLoaderName}) {
        arguments.push_back(loaded_library(name));
    }

    machine::LinkedLibrary library;
    std::string messages;
    llvm::raw_string_ostream message_stream(messages);
    if (lld::lldMain(arguments, message_stream, message_stream, {{lld::Gnu, &lld::elf::link}}).retCode != 0) {
        library.error = messages.substr(0, messages.find('\n'));
        return library;
    }
    library.bytes = output.finish();
    read_symbols(library);
    return library;
}

// Nothing links against an executable, so it needs only what is loaded.
void strip_sections(std::vector<char>& bytes) {
    auto* header = reinterpret_cast<Elf64_Ehdr*>(bytes.data());
    size_t end = 0;
    for (const Elf64_Phdr& segment : std::span(reinterpret_cast<Elf64_Phdr*>(&bytes[header->e_phoff]), header->e_phnum))
        end = std::max(end, segment.p_offset + segment.p_filesz);
    header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
    bytes.resize(end);
}

// A variadic thunk passes on every argument register and the stack, so it need not know the signature.
std::vector<char> forwarders_object(std::span<const std::string> names) {
    const llvm::Triple triple(llvm::sys::getProcessTriple());
    std::string error;
    const std::unique_ptr<llvm::TargetMachine> target(
        llvm::TargetRegistry::lookupTarget(triple, error)->createTargetMachine(triple, "", "", {}, llvm::Reloc::PIC_));
    llvm::LLVMContext context;
    llvm::Module module("forwarders", context);
    module.setTargetTriple(triple);
    module.setDataLayout(target->createDataLayout());
    llvm::IRBuilder<> ir(context);
    const llvm::FunctionCallee find =
        module.getOrInsertFunction("juliet_exported_function", ir.getPtrTy(), ir.getInt64Ty());
    auto* type = llvm::FunctionType::get(ir.getVoidTy(), true);
    for (uint64_t index = 0; const std::string& name : names) {
        auto* function = llvm::cast<llvm::Function>(module.getOrInsertFunction(name, type).getCallee());
        function->addFnAttr("thunk");
        ir.SetInsertPoint(llvm::BasicBlock::Create(context, "", function));
        ir.CreateCall(type, ir.CreateCall(find, ir.getInt64(index++)))->setTailCallKind(llvm::CallInst::TCK_MustTail);
        ir.CreateRetVoid();
    }
    llvm::SmallVector<char, 0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    target->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
    passes.run(module);
    return {bytes.begin(), bytes.end()};
}

class LldLinker final : public machine::Linker {
public:
    machine::LinkedLibrary link_shared(std::span<const std::vector<char>> objects) override {
        return link_elf({"-shared"}, objects, "{ local: *; };");
    }

    machine::LinkedLibrary link_program(const machine::ProgramInputs& program) override {
        const std::string loader = std::string("/lib64/") + kLoaderName;
        std::vector<const char*> arguments = {"-pie", "--export-dynamic", "--dynamic-linker", loader.c_str()};
        if (program.is_library) arguments = {"-shared", "-z", "nodelete", "-soname", program.name.c_str()};
        for (const std::string& file : program.files) arguments.push_back(file.c_str());
        std::string script = "{ global: ";
        for (const std::string& name : program.exports) script += name + "; ";
        for (const std::string& name : program.forwarders) script += name + "; ";
        const MemoryFile forwarders(forwarders_object(program.forwarders));
        arguments.push_back(forwarders.path());
        machine::LinkedLibrary linked = link_elf(std::move(arguments), program.objects, script + "local: *; };");
        if (linked.error.empty() && !program.is_library) strip_sections(linked.bytes);
        return linked;
    }

    std::vector<char> compress(std::span<const std::byte> bytes) override {
        std::vector<char> frame(ZSTD_compressBound(bytes.size()));
        frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kCompressionLevel));
        return frame;
    }

    machine::WasmBackend& wasm_backend() override { return llvm_backend::wasm_backend(); }

    bool has_feature(const std::string& cpu, const std::string& feature) override {
        const llvm::Triple triple(llvm::sys::getProcessTriple());
        std::string error;
        const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
        const std::unique_ptr<llvm::MCSubtargetInfo> processor(target->createMCSubtargetInfo(triple, cpu, ""));
        for (const llvm::SubtargetFeatureKV& known : processor->getAllProcessorFeatures()) {
            if (feature == known.Key) return processor->hasFeature(known.Value);
        }
        return false;
    }
};

}  // namespace

extern "C" __attribute__((visibility("default"))) machine::Linker* juliet_llvm_linker() {
    static LldLinker linker;
    return &linker;
}

}  // namespace juliet::llvm_backend
