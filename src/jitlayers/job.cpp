#include "jitlayers/job.h"

#include <cstdio>
#include <ctime>

#include "codegen/builder.h"
#include "jitlayers/code_map.h"
#include "jitlayers/plugin_loader.h"
#include "runtime/foreign_library.h"
#include "runtime/native.h"

namespace juliet::jit {
namespace {

using codegen::ReferentKind;

constexpr double kMillisecondsToOutliveFrame = 50;  // a frame that has been silent this long has probably returned

FILE* chosen_trace_file = nullptr;
std::atomic<int> passing_traces = 0;

FILE* trace_file() { return chosen_trace_file == nullptr && passing_traces > 0 ? stderr : chosen_trace_file; }

void* address_of(const codegen::Referent& referent, const machine::Symbol& symbol) {
    auto* code = static_cast<CodeInstance*>(referent.object);
    switch (referent.kind) {
        case ReferentKind::Defined: break;
        case ReferentKind::Object: return referent.object;
        case ReferentKind::Native: return find_native(symbol.name);
        case ReferentKind::Builtin: return reinterpret_cast<void*>(builtin_info(builtin_id(referent.object)).function);
        case ReferentKind::EntrySlot: return &entry_slot_of(code);
        case ReferentKind::Specialized: return entry_slot_of(code).specialized.load();
        case ReferentKind::Foreign: return find_foreign_symbol(referent.object);
        case ReferentKind::ForeignCell: return new void*(nullptr);  // lives as long as the code
        case ReferentKind::Profile: return &profile_of(code);
    }
    return nullptr;
}

}  // namespace

double now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

bool trace_compilation(const char* destination) {
    chosen_trace_file = std::string_view(destination) == "stderr" ? stderr : std::fopen(destination, "we");
    return chosen_trace_file != nullptr;
}

void trace_compilation_for_now(bool begins) { passing_traces += begins ? 1 : -1; }

Job::Job(codegen::LoweredModule lowered, Stage stage, double started, Continuation* continuation)
    : module_(std::move(lowered.module)), stage_(stage), continuation_(continuation) {
    gc::Vector<Value> objects;
    for (size_t i = 0; i < lowered.referents.size(); ++i) {
        addresses_.push_back(address_of(lowered.referents[i], module_.symbols[i]));
        if (lowered.referents[i].object != nullptr) objects.push_back(lowered.referents[i].object);
    }
    for (const auto& [code, specialized, boxed, sources] : lowered.functions) {
        objects.push_back(sources);
        targets_.push_back({&profile_of(code), &entry_slot_of(code), specialized, boxed, sources,
                            trace_file() != nullptr ? describe(code->instance->signature) : ""});
    }
    gc::pin(make_svec(objects));
    if (wants_dump("machine")) std::fputs(machine::print(module_).c_str(), stderr);
    milliseconds_ = now() - started;
}

size_t Job::size() const {
    size_t total = 0;
    for (const machine::Function& function : module_.functions) total += function.instructions.size();
    return total;
}

double Job::last_wanted() const {
    if (continuation_ == nullptr) return targets_[0].profile->last_wanted;
    const double time = continuation_->last_wanted;
    return now() - time < kMillisecondsToOutliveFrame ? time : 0;
}

// Two threads may compile one instance at once, and the worse code may finish last.
void Job::publish(const Target& target, const machine::CompiledModule& compiled) const {
    void* specialized = compiled.functions[target.specialized].address;
    if (target.boxed == machine::kNone) {
        continuation_->entry.store(specialized, std::memory_order_release);
        return;
    }
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    if (stage_ != Stage::Final && target.slot->specialized.load() != nullptr) return;
    target.slot->specialized.store(specialized, std::memory_order_release);
    target.slot->boxed.store(reinterpret_cast<BoxedEntry>(compiled.functions[target.boxed].address),
                             std::memory_order_release);
    if (target.profile->stage < stage_) target.profile->stage = stage_;
}

std::string Job::run(machine::Backend& backend, const char* tier) {
    const double started = now();
    const machine::CompiledModule compiled = backend.load(module_, addresses_);
    if (!compiled.error.empty()) return compiled.error;
    for (size_t i = 0; i < compiled.functions.size(); ++i) {
        announce_to_profilers(compiled.functions[i], module_.symbols[module_.functions[i].symbol].name + " " + tier);
    }
    for (const Target& target : targets_) register_code(compiled.functions[target.specialized], target.sources, tier);
    for (const Target& target : targets_) publish(target, compiled);

    FILE* trace = trace_file();
    if (trace == nullptr || targets_[0].signature.empty()) return "";
    double milliseconds = milliseconds_ + now() - started;  // of the whole module, so it stands by the first function
    for (const Target& target : targets_) {
        std::fprintf(trace, "#= %-8s %7.2f ms =# precompile(%s)%s\n", tier, milliseconds, target.signature.c_str(),
                     target.boxed == machine::kNone ? " # from a loop" : "");
        milliseconds = 0;
    }
    std::fflush(trace);
    return "";
}

}  // namespace juliet::jit
