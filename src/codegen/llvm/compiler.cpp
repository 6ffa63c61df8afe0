#include "codegen/llvm/compiler.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/SymbolSize.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

#include <map>

#include "codegen/llvm/pipeline.h"
#include "codegen/llvm/translate.h"

namespace juliet::llvm_backend {
namespace {

std::string host_features() {
    std::map<std::string, bool> sorted;
    for (const auto& feature : llvm::sys::getHostCPUFeatures()) sorted[feature.first().str()] = feature.second;
    llvm::SubtargetFeatures features;
    for (const auto& [name, is_present] : sorted) features.AddFeature(name, is_present);
    return features.getString();
}

llvm::SmallVector<char, 0> generate(llvm::Module& module, llvm::TargetMachine& target, llvm::CodeGenFileType kind) {
    llvm::SmallVector<char, 0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    target.addPassesToEmitFile(passes, stream, nullptr, kind);
    passes.run(module);
    return bytes;
}

// All functions lie in one section, so a symbol's value and a row's address are offsets in that.
void read_object(const machine::Module& source, ObjectCode& code) {
    const std::vector<char>& bytes = code.module.object_file;
    const auto object = llvm::cantFail(
        llvm::object::ObjectFile::createObjectFile({llvm::StringRef(bytes.data(), bytes.size()), "juliet"}));
    llvm::StringMap<machine::CompiledFunction*> by_name;
    code.module.functions.resize(source.functions.size());
    for (size_t i = 0; i < source.functions.size(); ++i) {
        by_name[source.symbols[source.functions[i].symbol].name] = &code.module.functions[i];
    }
    std::map<uint64_t, machine::CompiledFunction*> by_start;
    for (const auto& [symbol, size] : llvm::object::computeSymbolSizes(*object)) {
        const llvm::StringRef name = llvm::cantFail(symbol.getName());
        if ((llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0) {
            code.undefined.push_back(name.str());
        } else if (machine::CompiledFunction* function = by_name.lookup(name)) {
            function->size = static_cast<uint32_t>(size);
            by_start[llvm::cantFail(symbol.getValue())] = function;
        }
    }

    const auto debug = llvm::DWARFContext::create(*object);
    for (const auto& unit : debug->compile_units()) {
        const llvm::DWARFDebugLine::LineTable* table = debug->getLineTableForUnit(unit.get());
        if (table == nullptr) continue;
        for (const llvm::DWARFDebugLine::Row& row : table->Rows) {
            const auto after = by_start.upper_bound(row.Address.Address);
            if (row.EndSequence || after == by_start.begin()) continue;
            const auto [start, function] = *std::prev(after);
            const machine::CodeLocation entry{static_cast<uint32_t>(row.Address.Address - start), row.Line - 1};
            if (function->locations.empty() || function->locations.back().location != entry.location) {
                function->locations.push_back(entry);
            }
        }
    }
}

}  // namespace

std::string initialize(const char* arguments) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::BumpPtrAllocator storage;
    llvm::StringSaver saver(storage);
    llvm::SmallVector<const char*, 8> words = {"JULIA_LLVM_ARGS"};
    llvm::cl::TokenizeGNUCommandLine(arguments != nullptr ? arguments : "", saver, words);
    std::string error;
    llvm::raw_string_ostream stream(error);
    if (llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data(), "", &stream)) return "";
    return error.empty() ? "JULIA_LLVM_ARGS has an option that LLVM does not accept"
                         : error.substr(0, error.find('\n'));
}

Compiler::Compiler(machine::ObjectOptions options, llvm::TargetMachine* target)
    : options_(std::move(options)), target_(target) {}

Compiler::~Compiler() = default;

std::unique_ptr<Compiler> Compiler::create(const machine::ObjectOptions& options, std::string& error) {
    const llvm::Triple triple(options.triple.empty() ? llvm::sys::getProcessTriple() : options.triple);
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (target == nullptr) return nullptr;
    const bool is_host = options.triple.empty() && (options.cpu.empty() || options.cpu == "native");
    const std::string cpu = is_host ? llvm::sys::getHostCPUName().str() : options.cpu;
    const std::unique_ptr<llvm::MCSubtargetInfo> processors(target->createMCSubtargetInfo(triple, "", ""));
    if (!cpu.empty() && !processors->isCPUStringValid(cpu)) {
        error = "unknown processor '" + cpu + "'";
        return nullptr;
    }
    llvm::TargetOptions settings;
    settings.TrapUnreachable = true;  // keeps each return address inside its function
    settings.AllowFPOpFusion = llvm::FPOpFusion::Standard;
    llvm::SubtargetFeatures features(is_host ? host_features() : "");
    // On many processors these instructions are slower than the loads and stores that they replace.
    if (triple.isX86()) features.addFeaturesVector({"+prefer-no-gather", "+prefer-no-scatter"});
    return std::unique_ptr<Compiler>(new Compiler(
        options, target->createTargetMachine(triple, cpu, features.getString(), settings, llvm::Reloc::PIC_,
                                             llvm::CodeModel::Small, llvm::CodeGenOptLevel::Default)));
}

std::string Compiler::print(const machine::Module& module, machine::Listing form, bool has_locations) {
    using machine::Listing;
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> translated = translate(context, *target_, module, options_);
    if (form != Listing::Translated) optimize(*translated, *target_);
    if (!has_locations) llvm::StripDebugInfo(*translated);
    if (form == Listing::IntelAssembly || form == Listing::AttAssembly) {
        target_->Options.MCOptions.OutputAsmVariant = form == Listing::IntelAssembly ? 1 : 0;
        const auto text = generate(*translated, *target_, llvm::CodeGenFileType::AssemblyFile);
        return {text.begin(), text.end()};
    }
    std::string text;
    llvm::raw_string_ostream stream(text);
    translated->print(stream, nullptr);
    return text;
}

ObjectCode Compiler::compile(const machine::Module& module) {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> translated = translate(context, *target_, module, options_);
    ObjectCode code;
    // Invalid IR would crash a later pass.
    llvm::raw_string_ostream problems(code.module.error);
    if (llvm::verifyModule(*translated, &problems)) return code;
    optimize(*translated, *target_);
    const auto bytes = generate(*translated, *target_, llvm::CodeGenFileType::ObjectFile);
    code.module.object_file.assign(bytes.begin(), bytes.end());
    read_object(module, code);
    return code;
}

}  // namespace juliet::llvm_backend
