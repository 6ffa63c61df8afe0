#include "codegen/llvm/vector_math.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/VFABIDemangler.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace juliet::llvm_backend {
namespace {

// As in the x86-64 vector function ABI.
struct InstructionSet {
    const char* feature;
    const char* letter;
    unsigned bits;
};
constexpr InstructionSet kInstructionSets[] = {{"+sse2", "b", 128}, {"+avx2", "d", 256}, {"+avx512f", "e", 512}};

}  // namespace

void offer_vector_forms(llvm::CallBase& call, const std::string& name, const llvm::TargetMachine& target) {
    if (!target.getTargetTriple().isX86_64() || call.getCalledFunction() == nullptr) return;
    call.getCalledFunction()->removeFnAttr(llvm::Attribute::NoBuiltin);  // which would also rule out vector forms
    std::string variants;
    for (const InstructionSet& set : kInstructionSets) {
        if (!target.getMCSubtargetInfo()->checkFeatures(set.feature)) continue;
        const unsigned lanes = set.bits / call.getType()->getScalarSizeInBits();
        const std::string shape = "N" + std::to_string(lanes) + std::string(call.arg_size(), 'v') + "_";
        const std::string symbol = std::string("_ZGV") + set.letter + shape + name;
        llvm::Type* vector = llvm::FixedVectorType::get(call.getType(), lanes);
        const std::vector<llvm::Type*> parameters(call.arg_size(), vector);
        auto* form = llvm::cast<llvm::Function>(
            call.getModule()
                ->getOrInsertFunction(symbol, llvm::FunctionType::get(vector, parameters, false))
                .getCallee());
        form->setDoesNotAccessMemory();
        form->setDoesNotThrow();
        form->setWillReturn();
        if (!variants.empty()) variants += ",";
        variants += "_ZGV_LLVM_" + shape + call.getCalledFunction()->getName().str() + "(" + symbol + ")";
    }
    call.addFnAttr(llvm::Attribute::get(call.getContext(), llvm::VFABI::MappingsAttrName, variants));
}

}  // namespace juliet::llvm_backend
