// Compiling legalized code with LLVM's WebAssembly target, and linking it with the runtime.
#include "jitlayers/llvm/wasm.h"

#include <lld/Common/Driver.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/Wasm.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "codegen/llvm/pipeline.h"
#include "codegen/llvm/translate.h"
#include "jitlayers/llvm/memory_files.h"

LLD_HAS_DRIVER(wasm)

#include <memory>

namespace juliet::llvm_backend {
namespace {

machine::Type machine_type(llvm::wasm::ValType type) {
    switch (type) {
        case llvm::wasm::ValType::I64: return machine::Type::I64;
        case llvm::wasm::ValType::F32: return machine::Type::F32;
        case llvm::wasm::ValType::F64: return machine::Type::F64;
        default: return machine::Type::I32;
    }
}

std::unique_ptr<llvm::TargetMachine> make_target() {
    LLVMInitializeWebAssemblyTargetInfo();
    LLVMInitializeWebAssemblyTarget();
    LLVMInitializeWebAssemblyTargetMC();
    LLVMInitializeWebAssemblyAsmPrinter();
    const llvm::Triple triple("wasm32-unknown-wasip1");
    std::string error;
    return std::unique_ptr<llvm::TargetMachine>(
        llvm::TargetRegistry::lookupTarget(triple, error)
            ->createTargetMachine(triple, "generic", "+simd128", {}, llvm::Reloc::Static));
}

// Nothing here walks the stack or scans registers.
void remove_native_needs(llvm::Function& function) {
    function.removeFnAttr("frame-pointer");
    function.setUWTableKind(llvm::UWTableKind::None);
    if (!function.isDeclaration()) function.setVisibility(llvm::GlobalValue::HiddenVisibility);
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
        const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fake_use) instruction.eraseFromParent();
    }
}

llvm::SmallVector<char, 0> compile(const machine::WasmProgram& program, std::string& error) {
    const std::unique_ptr<llvm::TargetMachine> target = make_target();
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = translate(context, *target, program.module, {});
    llvm::StripDebugInfo(*module);
    llvm::raw_string_ostream problems(error);
    if (llvm::verifyModule(*module, &problems)) return {};
    optimize(*module, *target);
    for (llvm::Function& function : *module) remove_native_needs(function);
    llvm::Constant* data = llvm::ConstantDataArray::get(context, program.data);
    module->insertGlobalVariable(
        new llvm::GlobalVariable(data->getType(), true, llvm::GlobalValue::ExternalLinkage, data, program.data_name));

    llvm::SmallVector<char, 0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    target->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
    passes.run(*module);
    return bytes;
}

class LlvmWasmBackend final : public machine::WasmBackend {
public:
    machine::WasmRuntime read_runtime(const std::string& file) override {
        auto binary = llvm::object::ObjectFile::createObjectFile(file);
        if (!binary) return {"cannot read " + file + ": " + llvm::toString(binary.takeError()), {}};
        const auto* object = llvm::dyn_cast<llvm::object::WasmObjectFile>(binary->getBinary());
        if (object == nullptr) return {file + " is not WebAssembly", {}};
        machine::WasmRuntime runtime;
        for (const llvm::object::SymbolRef& each : object->symbols()) {
            const llvm::object::WasmSymbol& symbol = object->getWasmSymbol(each);
            if (!symbol.isTypeFunction() || !symbol.isDefined() || symbol.isBindingLocal()) continue;
            machine::WasmSignature& signature = runtime.functions[symbol.Info.Name.str()];
            const auto& results = symbol.Signature->Returns;
            signature.result = results.empty() ? machine::Type::Void : machine_type(results[0]);
            for (const llvm::wasm::ValType type : symbol.Signature->Params)
                signature.parameters.push_back(machine_type(type));
        }
        return runtime;
    }

    machine::LinkedLibrary build(const machine::WasmProgram& program) override {
        machine::LinkedLibrary result;
        const MemoryFile object(compile(program, result.error));
        if (!result.error.empty()) return result;
        OutputPipe output;
        std::vector<std::string> words = {"wasm-ld",
                                          "--no-entry",
                                          "--strip-all",
                                          "--compress-relocations",
                                          "--stack-first",
                                          "-zstack-size=" + std::to_string(program.stack_bytes),
                                          "--global-base=" + std::to_string(program.first_free_address),
                                          "--fatal-warnings",
                                          object.path(),
                                          program.runtime_file,
                                          "-o",
                                          output.path()};
        for (const std::string& name : program.exports) words.push_back("--export=" + name);
        std::vector<const char*> arguments;
        for (const std::string& word : words) arguments.push_back(word.c_str());
        std::string messages;
        llvm::raw_string_ostream stream(messages);
        if (lld::lldMain(arguments, stream, stream, {{lld::Wasm, &lld::wasm::link}}).retCode != 0)
            result.error = messages;
        result.bytes = output.finish();
        return result;
    }
};

}  // namespace

machine::WasmBackend& wasm_backend() {
    static LlvmWasmBackend backend;
    return backend;
}

}  // namespace juliet::llvm_backend
