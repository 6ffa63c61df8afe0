#include "image/executable.h"

#include <cstdio>
#include <utility>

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

std::string write_program(const std::string& path, const char* cpu_target, bool is_library) {
    if (jit::optimizing_backend() == nullptr) return jit::plugin_error();
    const std::string cpu = chosen_processor(cpu_target);
    machine::ProgramInputs inputs{.is_library = is_library, .files = {library_folder() + "/runtime.o"}};
    if (is_library) {
        for (const jit::CCallable& callable : jit::c_callables()) inputs.forwarders.push_back(callable.name);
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
