// Assembling a module's functions into one position-independent piece, and installing it.
#include "codegen/baseline/baseline.h"

#include <cpuid.h>

#include <cerrno>

#include <cstdio>

#include "codegen/baseline/code_memory.h"
#include "codegen/baseline/compile.h"
#include "codegen/baseline/emitter.h"
#include "runtime/errors.h"
#include "support/fatal.h"

// AsmJit's static library is not position-independent, and names `stderr` directly. The linker sends it here.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" FILE* __real_stderr;
extern "C" {
FILE* __wrap_stderr = __real_stderr;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace juliet {
namespace baseline {
namespace {

class FatalErrors : public asmjit::ErrorHandler {
public:
    void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* /*origin*/) override {
        if (error == asmjit::kErrorOutOfMemory) throw_out_of_memory();
        fatal("the baseline backend cannot assemble: %s", message);
    }
};

class BaselineBackend : public Backend {
public:
    CompiledModule load(const machine::Module& module, std::span<void* const> addresses) override {
        static const Features features = host_features();
        return compile(module, addresses, features);
    }
};

bool system_saves_avx_state() {
    uint32_t low = 0;
    uint32_t high = 0;
    asm("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (low & 6) == 6;
}

}  // namespace

// One leaf is enough. AsmJit's own detection reads dozens, each of which traps in a virtual machine.
Features host_features() {
    uint32_t eax = 0;
    uint32_t ebx = 0;
    uint32_t ecx = 0;
    uint32_t edx = 0;
    __cpuid(1, eax, ebx, ecx, edx);
    return {.popcnt = (ecx & bit_POPCNT) != 0,
            .sse4_1 = (ecx & bit_SSE4_1) != 0,
            .fma = (ecx & bit_FMA) != 0 && (ecx & bit_OSXSAVE) != 0 && system_saves_avx_state()};
}

CompiledModule compile(const machine::Module& module, std::span<void* const> addresses, Features features) {
    FatalErrors errors;
    asmjit::CodeHolder code;
    code.init(asmjit::Environment::host());
    code.setErrorHandler(&errors);
    x86::Assembler assembler(&code);
    ModuleContext context{assembler, module, addresses, features, std::vector<Label>(module.symbols.size())};
    for (const Function& function : module.functions) context.entries[function.symbol] = assembler.newLabel();

    CompiledModule compiled;
    for (const Function& function : module.functions) {
        assembler.align(asmjit::AlignMode::kData, 16);
        assembler.bind(context.entries[function.symbol]);
        const size_t start = assembler.offset();
        CompiledFunction& result = compiled.functions.emplace_back();
        result.locations = Emitter(context, function).emit_function();
        result.size = static_cast<uint32_t>(assembler.offset() - start);
    }
    uint8_t* base = install_code({assembler.bufferData(), assembler.offset()});
    if (base == nullptr && errno == ENOMEM) throw_out_of_memory();
    if (base == nullptr) return {"there is no executable memory for compiled code", {}, {}};
    for (size_t i = 0; i < module.functions.size(); ++i) {
        compiled.functions[i].address = base + code.labelOffset(context.entries[module.functions[i].symbol]);
    }
    return compiled;
}

}  // namespace baseline

machine::Backend& baseline_backend() {
    static baseline::BaselineBackend backend;
    return backend;
}

}  // namespace juliet
