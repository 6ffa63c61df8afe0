// Showing the LLVM IR of a specialization, for `code_llvm`. Nothing that is made here runs.
#include "codegen/ssa/lower.h"
#include "jitlayers/plugin_loader.h"
#include "jitlayers/tiers.h"
#include "optimizer/compile.h"
#include "runtime/native.h"

namespace juliet::jit {
namespace {

class AlonePolicy final : public codegen::Policy {
public:
    codegen::Linkage linkage_of(CodeInstance* /*callee*/, bool /*is_cold*/) override {
        return codegen::Linkage::ThroughSlot;
    }
};

}  // namespace

// Gives `svec(text of the module, name of the specialized function)`, or `nothing` if there is no code to show.
JULIET_NATIVE(Value, juliet_llvm_text, (Value signature, bool optimized)) {
    machine::OptimizingBackend* backend = optimizing_backend();
    if (backend == nullptr) throw_error(plugin_error());
    const World world = current_task()->world;
    MethodInstance* instance = find_specialization(signature, world);
    const CompilingScope scope;
    CodeInstance* code = instance != nullptr ? infer_instance(instance, world) : nullptr;
    if (code == nullptr) return core.nothing;
    AlonePolicy policy;
    const codegen::LoweredModule lowered = codegen::lower_module({&code, 1}, policy);
    const machine::Module& module = lowered.module;
    const Value parts[] = {make_string(backend->print(module, optimized)),
                           make_string(module.symbols[module.functions[lowered.functions[0].specialized].symbol].name)};
    return make_svec(parts);
}

}  // namespace juliet::jit
