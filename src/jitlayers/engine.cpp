// The way out of the interpreter: a function that has been called often enough is compiled, and so is the rest of one
// whose loops have run long enough. `tiers.cpp` takes over from there.
#include "jitlayers/engine.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "interpreter/interpreter.h"
#include "interpreter/top_level.h"
#include "jitlayers/code_map.h"
#include "jitlayers/interpreted_modules.h"
#include "jitlayers/job.h"
#include "jitlayers/overflow.h"
#include "jitlayers/plugin_loader.h"
#include "jitlayers/tiers.h"
#include "optimizer/compile.h"
#include "runtime/native.h"
#include "runtime/overflow.h"
#include "support/errno_scope.h"

namespace juliet {
namespace {

using jit::CompilingScope;

constexpr uint32_t kWarmthBeforeCompiling = 80;
constexpr uint32_t kBackEdgesBeforeCompiling = 500;

uint32_t warmth_to_compile = kWarmthBeforeCompiling;

bool is_compiling(const TaskState* task) { return CompilingScope::is_active(task) || is_inferring(task); }

Value return_constant(TaskState* /*task*/, const Value* /*arguments*/, uint32_t /*count*/, CodeInstance* code) {
    return constant_result(code);
}

// Null if the instance has to be interpreted.
CodeInstance* compile(TaskState* task, MethodInstance* instance) {
    const ErrnoScope errno_scope;
    const CompilingScope scope;
    CodeInstance* code = infer_instance(instance, task->world);
    if (code == nullptr) return nullptr;
    if (constant_result(code) != nullptr) {
        jit::entry_slot_of(code).boxed.store(return_constant, std::memory_order_release);
    } else {
        jit::ensure_compiled(code);
    }
    return code;
}

Value enter(TaskState* task, CodeInstance* code, Values call) {
    const BoxedEntry entry = entry_slots[code->entry].boxed.load(std::memory_order_acquire);
    return entry(task, call.data(), static_cast<uint32_t>(call.size()), code);
}

Value run_or_compile(TaskState* task, MethodInstance* instance, Values call) {
    const bool is_due = ++instance->warmth > warmth_to_compile || jit::is_measuring();
    if (is_due && instance->method != nullptr && !is_compiling(task)) {
        instance->warmth = 0;  // if this code becomes invalid, the next has to be earned again
        CodeInstance* code = jit::is_interpreted_module(instance->method->module) ? nullptr : compile(task, instance);
        if (code != nullptr) return enter(task, code, call);
    }
    return interpret(task, instance, call);
}

LoopOutcome replace_frame(TaskState* task, LiveFrame frame, uint32_t header) {
    if (is_compiling(task) || jit::is_interpreted_module(frame.code()->module)) return {nullptr, header};
    const LoopContinuation rest = continue_loop(frame, header);
    CodeInstance* code = rest.instance != nullptr ? compile(task, rest.instance) : nullptr;
    if (code == nullptr) return {nullptr, header};
    if (frame.instance()->method != nullptr) jit::profile_of(code).whole = frame.instance();
    return finish_loop(frame, enter(task, code, rest.call));
}

// The plug-in is loaded at once if there are settings for it, so that bad ones stop the program before it starts.
bool check_plugin(const EngineOptions& options) {
    const char* arguments = std::getenv("JULIA_LLVM_ARGS");
    const bool is_forced = options.tier == TierChoice::Llvm;
    if (!is_forced && options.cpu_target == nullptr && (arguments == nullptr || *arguments == '\0')) return true;
    if (!jit::is_plugin_installed()) {
        if (is_forced) std::fputs("WARNING: the LLVM plug-in is not installed, so the baseline tier is used\n", stderr);
        return true;
    }
    if (jit::optimizing_backend() != nullptr) return true;
    std::fprintf(stderr, "ERROR: %s\n", jit::plugin_error().c_str());
    return false;
}

// `JULIET_HURRY=A,B` lets short tests reach on-stack replacement, at the same points in every run: code leaves the
// interpreter after A calls or back edges, and a frame leaves the baseline tier after B back edges.
bool follow_hurry_setting() {
    const char* setting = std::getenv("JULIET_HURRY");
    if (setting == nullptr) return true;
    char* end = nullptr;
    const int64_t interpreted = std::strtoll(setting, &end, 10);
    const int64_t baseline = *end == ',' ? std::strtoll(end + 1, &end, 10) : 0;
    if (*end != '\0' || interpreted < 1 || interpreted > INT32_MAX || baseline < 1) {
        std::fprintf(stderr, "ERROR: JULIET_HURRY: expected two positive numbers, such as 3,10, not \"%s\"\n", setting);
        return false;
    }
    warmth_to_compile = hot_loop_interval = static_cast<uint32_t>(interpreted);
    jit::hurry_loops(baseline);
    return true;
}

}  // namespace

// Ordinarily code is compiled only once it is warm. A forced tier, as when an image is made, takes the hint.
JULIET_NATIVE(void, juliet_precompile, (Value signature)) {
    TaskState* task = current_task();
    if (warmth_to_compile != 0 || is_compiling(task)) return;
    if (MethodInstance* instance = find_specialization(signature, task->world)) compile(task, instance);
}

void install_engine() {
    unlink_passive_frames = jit::shorten_overflowed_stack;
    engine.run = interpret;
    engine.evaluate = evaluate;
    engine.lower_generated = lower_generated;
    engine.return_type = infer_return_type;
    engine.is_generated_code = jit::is_generated_code;
    engine.describe_address = jit::describe_address;
}

bool start_compiling(const EngineOptions& options) {
    if (options.trace_compile != nullptr && !jit::trace_compilation(options.trace_compile)) {
        std::fprintf(stderr, "ERROR: --trace-compile: cannot write to %s: %s\n", options.trace_compile,
                     std::strerror(errno));
        return false;
    }
    jit::set_plugin_cpu(options.cpu_target);
    if (!check_plugin(options)) return false;
    // Without LLVM, code is still interpreted until it is warm.
    const bool ends_at_baseline = options.tier == TierChoice::Automatic && !options.uses_llvm;
    jit::choose_tiers(ends_at_baseline ? TierChoice::Baseline : options.tier);
    engine.run = run_or_compile;
    if (options.tier == TierChoice::Interpret) {
        warmth_to_compile = UINT32_MAX;  // only a measurement of allocations compiles anything
        return true;
    }
    const bool is_forced = options.tier != TierChoice::Automatic;
    warmth_to_compile = is_forced ? 0 : kWarmthBeforeCompiling;
    hot_loop_interval = is_forced ? 1 : kBackEdgesBeforeCompiling;
    enter_hot_loop = replace_frame;
    return is_forced || follow_hurry_setting();
}

}  // namespace juliet
