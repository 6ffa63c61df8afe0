// Baseline code counts its calls and back edges. When a function is hot, it goes to the background thread with those
// of its callees that are warm. When one frame stays in its loops, the rest of that frame goes there too.
#include "jitlayers/tiers.h"

#include <algorithm>

#include "codegen/baseline/baseline.h"
#include "jitlayers/compile_queue.h"
#include "jitlayers/plugin_loader.h"
#include "optimizer/compile.h"
#include "runtime/native.h"
#include "support/errno_scope.h"
#include "support/fatal.h"

namespace juliet::jit {
namespace {

using codegen::Linkage;

constexpr uint32_t kLoopReportsBeforeOptimizing = 128;  // of all frames of a function together
constexpr int64_t kBackEdgesPerReport = 2048;
constexpr int64_t kBackEdgesBeforeContinuing = 256 * kBackEdgesPerReport;  // of one frame
constexpr int32_t kCallsPerReport = 1024;                                  // once a function is hot
constexpr double kMillisecondsHot = 2;
constexpr double kMillisecondsHotBeforeLoading = 8;
constexpr uint32_t kMissesBeforeAnotherContinuation = 64;
constexpr size_t kMostFunctionsInModule = 16;
constexpr size_t kMostInstructionsToOptimize = 60000;
constexpr size_t kStackForCompiling = size_t{32} << 10;

TierChoice tier_choice = TierChoice::Automatic;
int64_t hurried_back_edges = 0;
thread_local const TaskState* compiling_task = nullptr;

bool starts_optimized() { return is_plugin_installed() && tier_choice == TierChoice::Llvm; }

Linkage linkage_outside(const Profile& callee) {
    return callee.stage == Stage::Final ? Linkage::Direct : Linkage::ThroughSlot;
}

class BaselinePolicy final : public codegen::Policy {
public:
    BaselinePolicy() {
        is_optimizing = false;
        counts_warmth = tier_choice == TierChoice::Automatic && is_plugin_installed();
        back_edges_per_report = hurried_back_edges != 0 ? 1 : kBackEdgesPerReport;
    }

    Linkage linkage_of(CodeInstance* callee, bool /*is_cold*/) override { return linkage_outside(profile_of(callee)); }
};

class OptimizingPolicy final : public codegen::Policy {
public:
    Linkage linkage_of(CodeInstance* callee, bool is_cold) override {
        Profile& profile = profile_of(callee);
        if (is_cold || included_ == kMostFunctionsInModule || !claim(profile)) return linkage_outside(profile);
        ++included_;
        return Linkage::Included;
    }

private:
    static bool claim(Profile& profile) {
        if (starts_optimized()) return profile.stage == Stage::Uncompiled;
        const bool is_warm = profile.calls_left < kCallsBeforeOptimizing - kCallsBeforeOptimizing / 16 ||
                             profile.loop_reports > kLoopReportsBeforeOptimizing / 16;
        Stage expected = Stage::Baseline;
        return is_warm && profile.stage.compare_exchange_strong(expected, Stage::Queued);
    }

    size_t included_ = 1;
};

// Counting code may run with any amount of stack left, and goes on as it is where there is too little.
bool can_compile_here() {
    const TaskState* task = current_task();
    const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    return here > task->stack.overflow_limit + 4 * kStackForCompiling && task->locks_held == 0;
}

// A function that is hot only for a moment is not worth LLVM's time, let alone loading it.
bool stays_hot(Profile& profile) {
    static std::atomic<bool> has_optimized = false;
    const double time = now();
    if (profile.hot_since == 0) profile.hot_since = time;
    if (time - profile.hot_since < (has_optimized ? kMillisecondsHot : kMillisecondsHotBeforeLoading)) return false;
    has_optimized = true;
    return true;
}

void optimize_function(Profile& profile) {
    Stage stage = profile.stage;
    if (stage >= Stage::Queued || !profile.stage.compare_exchange_strong(stage, Stage::Queued)) return;
    const CompilingScope scope;
    const double started = now();
    OptimizingPolicy policy;
    Job job(codegen::lower_module({&profile.code, 1}, policy), Stage::Final, started);
    if (job.size() <= kMostInstructionsToOptimize) optimize_later(std::move(job));
}

// A function whose loop has run long may be called again, and should then start in its best code.
void optimize_for_next_call(Profile& profile) {
    MethodInstance* whole = profile.whole;
    const CompilingScope scope;
    CodeInstance* code = whole != nullptr ? infer_instance(whole, current_task()->world) : profile.code;
    if (code != nullptr && code->instance->method != nullptr && constant_result(code) == nullptr) {
        Profile& next = profile_of(code);
        next.last_wanted = std::max(next.last_wanted.load(), 1.0);
        optimize_function(next);
    }
}

void optimize_continuation(Profile& profile, uint32_t header) {
    auto* continuation = new Continuation{.header = header, .last_wanted = now(), .older = profile.continuations};
    if (!profile.continuations.compare_exchange_strong(continuation->older, continuation)) {
        delete continuation;
        return;
    }
    profile.missed_continuations = 0;
    const CompilingScope scope;
    const double started = now();
    OptimizingPolicy policy;
    Job job(codegen::lower_continuation(profile.code, header, policy), Stage::Final, started, continuation);
    if (job.size() > kMostInstructionsToOptimize) return;
    if (hurried_back_edges == 0) return optimize_later(std::move(job));
    if (const std::string error = optimize_now(std::move(job)); !error.empty()) fatal("%s", error.c_str());
}

void* continue_in_a_hurry(Profile& profile, uint32_t header, int64_t back_edges) {
    if (back_edges < hurried_back_edges) return nullptr;
    if (profile.continuations == nullptr && can_compile_here()) optimize_continuation(profile, header);
    const Continuation* only = profile.continuations;
    return only != nullptr && only->header == header ? only->entry.load(std::memory_order_acquire) : nullptr;
}

}  // namespace

CompilingScope::CompilingScope() : was_active_(is_active(current_task())) { compiling_task = current_task(); }

CompilingScope::~CompilingScope() {
    if (!was_active_) compiling_task = nullptr;
}

bool CompilingScope::is_active(const TaskState* task) { return compiling_task == task; }

void choose_tiers(TierChoice choice) { tier_choice = choice; }

void hurry_loops(int64_t back_edges) { hurried_back_edges = back_edges; }

EntrySlot& ensure_compiled(CodeInstance* code) {
    const ErrnoScope errno_scope;
    EntrySlot& slot = entry_slot_of(code);
    if (slot.specialized.load(std::memory_order_acquire) != nullptr && slot.boxed.load() != nullptr) return slot;
    poll(current_task(), false, kStackForCompiling);
    const CompilingScope scope;
    const double started = now();
    std::string error;
    bool is_optimized = false;
    if (starts_optimized()) {
        OptimizingPolicy policy;
        Job job(codegen::lower_module({&code, 1}, policy), Stage::Final, started);
        is_optimized = job.size() <= kMostInstructionsToOptimize;
        if (is_optimized) error = optimize_now(std::move(job));
    }
    if (!is_optimized) {
        BaselinePolicy policy;
        error = Job(codegen::lower_module({&code, 1}, policy), Stage::Baseline, started)
                    .run(baseline_backend(), "baseline");
    }
    if (!error.empty()) throw_error("cannot compile " + describe(code->instance->signature) + ": " + error);
    return slot;
}

JULIET_NATIVE(void*, juliet_compile_callee, (CodeInstance * code)) {
    return ensure_compiled(code).specialized.load(std::memory_order_acquire);
}

JULIET_NATIVE(void, juliet_warm_function, (Profile * profile)) {
    const ErrnoScope errno_scope;
    profile->calls_left = kCallsPerReport;
    profile->last_wanted = now();
    if (can_compile_here() && stays_hot(*profile)) optimize_function(*profile);
}

// Gives the code in which the calling frame should go on, or null. `back_edges` are those of that frame.
JULIET_NATIVE(void*, juliet_warm_loop, (Profile * profile, int64_t header, int64_t back_edges)) {
    const ErrnoScope errno_scope;
    if (hurried_back_edges != 0) return continue_in_a_hurry(*profile, static_cast<uint32_t>(header), back_edges);
    Continuation* newest = profile->continuations;
    const bool is_long_running = back_edges >= kBackEdgesBeforeContinuing;
    (is_long_running && newest != nullptr ? newest->last_wanted : profile->last_wanted) = now();
    for (Continuation* each = newest; each != nullptr; each = each->older) {
        if (each->header == header) return each->entry.load(std::memory_order_acquire);
    }
    if (!can_compile_here()) return nullptr;
    if (++profile->loop_reports < kLoopReportsBeforeOptimizing || !stays_hot(*profile)) return nullptr;
    if (is_long_running) {
        // A frame that keeps reporting from elsewhere has left the loop that the last continuation was made for.
        if (newest == nullptr ||
            (newest->entry != nullptr && ++profile->missed_continuations > kMissesBeforeAnotherContinuation)) {
            optimize_continuation(*profile, static_cast<uint32_t>(header));
            optimize_for_next_call(*profile);
        }
    }
    // A function that has run only once may never be called again.
    if (profile->calls_left < kCallsBeforeOptimizing - 1) {
        optimize_function(*profile);
    }
    return nullptr;
}

}  // namespace juliet::jit
