#include "image/executable.h"

#include <cstdio>
#include <utility>

#include "codegen/builder.h"
#include "image/executable_pruning.h"
#include "image/image_file.h"
#include "image/packed_blocks.h"
#include "image/processor.h"
#include "jitlayers/ahead_of_time.h"
#include "jitlayers/c_callables.h"
#include "jitlayers/plugin_loader.h"
#include "jitlayers/reachability.h"
#include "jitlayers/saved_code.h"
#include "jitlayers/tiers.h"
#include "runtime/paths.h"

namespace juliet {
namespace {

// Nearly every x86-64 processor since 2015, and the first level with the fused multiply-add that `muladd` needs.
constexpr const char* kCommonProcessor = "x86-64-v3";

Value call_base(const char* name) { return apply_latest({find_global(core.base_module, intern(name))}); }

std::string chosen_processor(const char* cpu_target) {
    if (cpu_target != nullptr) return cpu_target;
    return (processor_features(kCommonProcessor) & ~processor_features()) == 0 ? kCommonProcessor : "native";
}

// Each exported function asks the runtime, which starts on first use, for the function pointer to pass its call to.
machine::Module exported_functions() {
    using machine::Type;
    machine::Module module;
    module.symbols.push_back({"juliet_exported_function", machine::SymbolKind::Function});
    for (const jit::CCallable& callable : jit::c_callables()) {
        machine::Function function{.symbol = static_cast<machine::SymbolId>(module.symbols.size()),
                                   .result = callable.result};
        module.symbols.push_back({callable.name, machine::SymbolKind::Defined});
        std::vector<machine::ValueId> arguments;
        for (const Type type : callable.parameters) {
            arguments.push_back(machine::Builder::parameter(function.parameters.size()));
            function.parameters.push_back({type});
        }
        machine::Builder b(function);
        const auto index = static_cast<int64_t>(module.functions.size());
        const machine::ValueId target = b.call({.symbol = 0}, Type::Ptr, {b.int64(index)});
        const machine::ValueId result = b.call({.target = target}, callable.result, arguments);
        b.return_value(callable.result == Type::Void ? machine::kNone : result);
        module.functions.push_back(std::move(function));
    }
    return module;
}

std::string write_program(const std::string& path, const char* cpu_target, bool is_library) {
    machine::OptimizingBackend* backend = jit::optimizing_backend();
    if (backend == nullptr) return jit::plugin_error();
    const std::string cpu = chosen_processor(cpu_target);
    machine::ProgramInputs inputs{.is_library = is_library, .files = {library_folder() + "/runtime.o"}};
    if (is_library) {
        const machine::Module exports = exported_functions();
        machine::CompiledModule compiled = backend->emit_object(exports, {.cpu = cpu});
        if (!compiled.error.empty()) return compiled.error;
        inputs.objects.push_back(std::move(compiled.object_file));
        for (const machine::Function& each : exports.functions)
            inputs.exports.push_back(exports.symbols[each.symbol].name);
        inputs.name = path.substr(path.rfind('/') + 1);
    } else {
        inputs.files.push_back(library_folder() + "/start.o");
        inputs.exports.emplace_back("jl_*");
    }

    const auto* roots = static_cast<Array*>(call_base(is_library ? "_library_roots" : "_executable_roots"));
    const jit::CompilingScope scope;
    const jit::ReachedCode reached = jit::reach_from(roots->values());
    gc::store(jit::saved_parts(), jit::saved_parts()->items, core.empty_vector);
    jit::saved_parts()->count = 0;
    jit::SharedObject code = jit::compile_program(reached.instances, cpu, std::move(inputs));
    if (!code.error.empty()) return code.error;

    ImageContents contents;
    contents.shared_object = std::move(code.bytes);
    contents.processor_features = cpu == "native" ? processor_features() : processor_features(cpu);
    contents.is_executable = true;
    contents.snapshot = take_snapshot(prune_heap(reached.instances, reached.calls));
    pack_blocks(contents.snapshot, *jit::plugin_linker());
    std::string error = write_image_file(path, contents);
    for (const std::string& library : reached.libraries) {
        if (error.empty()) std::fprintf(stderr, "note: %s may load %s when it runs\n", path.c_str(), library.c_str());
    }
    return error;
}

}  // namespace

std::string write_executable(const std::string& path, const char* cpu_target) {
    return write_program(path, cpu_target, false);
}

std::string write_library(const std::string& path, const char* cpu_target) {
    const size_t stem = path.ends_with(".so") ? path.size() - 3 : path.size();
    const std::string header_path = path.substr(0, stem) + ".h";
    const std::string header(static_cast<String*>(call_base("_c_header"))->view());
    if (std::string error = write_program(path, cpu_target, true); !error.empty()) return error;
    const std::string error = replace_file(header_path, header);
    return error.empty() ? "" : header_path + ": " + error;
}

}  // namespace juliet
