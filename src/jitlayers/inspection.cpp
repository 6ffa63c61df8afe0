// Showing what the compiler makes and does, for `InteractiveUtils`.
#include <cstdio>
#include <set>

#include "codegen/ssa/lower.h"
#include "codegen/ssa/source_table.h"
#include "jitlayers/job.h"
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

// For each location, `svec(name, file, line, name, file, line, ...)`, innermost first.
Value describe_locations(const SimpleVector* sources) {
    gc::Vector<Value> locations;
    for (uint32_t id = 0; id < codegen::location_count(sources); ++id) {
        gc::Vector<SourceFrame> frames;
        codegen::describe_location(sources, id, frames);
        gc::Vector<Value> items;
        for (const SourceFrame& each : frames)
            items.insert(items.end(), {each.function, each.file, box_int(each.line)});
        locations.push_back(make_svec(items));
    }
    return make_svec(locations);
}

struct DispatchTrace {
    std::mutex mutex;
    size_t depth = 0;
    decltype(engine.run) run = nullptr;
    std::set<const MethodInstance*> seen;
};

DispatchTrace& dispatch_trace() {
    static auto* const trace = new DispatchTrace;
    return *trace;
}

Value trace_and_run(TaskState* task, MethodInstance* instance, Values call) {
    DispatchTrace& trace = dispatch_trace();
    if (instance->method != nullptr && !CompilingScope::is_active(task) && !is_inferring(task)) {
        std::unique_lock lock(trace.mutex);
        const bool is_new = trace.seen.insert(instance).second;
        lock.unlock();
        if (is_new) std::fprintf(stderr, "precompile(%s)\n", describe(instance->signature).c_str());
    }
    return trace.run(task, instance, call);
}

}  // namespace

// Gives `svec(text of the module, name of the specialized function, its locations)`, or `nothing` if no one method
// takes all calls of the signature. Nothing that is made here runs.
JULIET_NATIVE(Value, juliet_listing, (Value signature, machine::Listing form, bool has_locations)) {
    machine::OptimizingBackend* backend = optimizing_backend();
    if (backend == nullptr) throw_error(plugin_error());
    const World world = current_task()->world;
    const MethodMatches found = find_methods(signature, world, kNoMatchLimit);
    if (found.matches.size() != 1 || found.ambiguous) return core.nothing;
    const MethodMatch& match = found.matches[0];
    const CompilingScope scope;
    CodeInstance* code =
        infer_instance(specialize_for_dispatch(match.method, match.signature, match.static_parameters), world);
    if (code == nullptr) return core.nothing;
    AlonePolicy policy;
    const codegen::LoweredModule lowered = codegen::lower_module({&code, 1}, policy);
    const machine::Module& module = lowered.module;
    const codegen::LoweredFunction& function = lowered.functions[0];
    return make_svec({make_string(backend->print(module, form, has_locations)),
                      make_string(module.symbols[module.functions[function.specialized].symbol].name),
                      describe_locations(function.sources)});
}

JULIET_NATIVE(void, juliet_trace_compile, (bool begins)) { trace_compilation_for_now(begins); }

// Lists the dynamic calls that find no native code.
JULIET_NATIVE(void, juliet_trace_dispatch, (bool begins)) {
    DispatchTrace& trace = dispatch_trace();
    const std::lock_guard lock(trace.mutex);
    if (trace.run == nullptr) trace.run = engine.run;
    trace.depth += begins ? 1 : -1;
    engine.run = trace.depth != 0 ? trace_and_run : trace.run;
}

}  // namespace juliet::jit
