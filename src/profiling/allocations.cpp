// `--track-allocation`: each allocation goes to the innermost line on the stack that is in a tracked file. The code is
// not changed, so it allocates just what it does otherwise.
#include <unordered_map>

#include "gc/collector.h"
#include "gc/observer.h"
#include "ir/lowered.h"
#include "jitlayers/tiers.h"
#include "optimizer/compile.h"
#include "runtime/line_counters.h"
#include "runtime/method_table.h"
#include "runtime/native.h"
#include "runtime/stack_walk.h"

namespace juliet::profiling {
namespace {

// What a frame means for the search for a line.
struct Owner {
    uint64_t* bytes = nullptr;
    bool is_top_level = false;  // such code is not tracked, and whatever evaluates it is not to blame

    [[nodiscard]] bool ends_search() const { return bytes != nullptr || is_top_level; }
};

class Tracker {
public:
    explicit Tracker(const char* prefix) : files_{prefix} {}

    void charge(const TaskState* task, size_t bytes) {
        const std::lock_guard lock(mutex_);
        Owner owner;
        walk_stack(
            task, __builtin_frame_address(0),
            [&](const InterpretedFrame& frame) {
                gc::Vector<SourceFrame> frames;
                describe_statement(frame.code, frame.statement, frame.instance, frames);
                return !(owner = owner_among(frames)).ends_search();
            },
            [&](uintptr_t address) { return !(owner = owner_at(address)).ends_search(); });
        if (owner.bytes != nullptr) *owner.bytes += bytes;
    }

    void clear() {
        const std::lock_guard lock(mutex_);
        for (auto& [place, bytes] : lines_) bytes = 0;
    }

    // Has all the lines of the methods that were called or compiled.
    LineTotals totals() {
        std::unique_lock lock(mutex_);
        LineTotals lines = lines_;
        lock.unlock();
        const std::lock_guard guard(world_lock);
        for_each_method([&](const Method* method) {
            if (method->specializations == nullptr || !files_.has(method->file)) return;
            lines.try_emplace({method->file, method->line});
            for (const SourceLocation& location : method->source->locations->as_span<SourceLocation>()) {
                auto* file = static_cast<Symbol*>(method->source->constants->at(location.file));
                if (files_.has(file)) lines.try_emplace({file, location.line});
            }
        });
        return lines;
    }

private:
    Owner owner_among(const gc::Vector<SourceFrame>& frames) {
        Owner owner;
        for (const SourceFrame& frame : frames) {
            if (frame.function == top_level_name_) return {.is_top_level = true};
            if (!files_.has(frame.file)) continue;
            if (owner.bytes == nullptr) owner.bytes = &lines_[{frame.file, frame.line}];
            if (frame.function != expansion_name_) break;
        }
        return owner;
    }

    Owner owner_at(uintptr_t address) {
        if (const auto known = by_address_.find(address); known != by_address_.end()) return known->second;
        gc::Vector<SourceFrame> frames;
        if (engine.is_generated_code(address)) engine.describe_address(address, frames);
        return by_address_[address] = owner_among(frames);
    }

    const FileSelection files_;
    // Made now, since making a symbol allocates.
    const Symbol* const top_level_name_ = "top-level scope"_sym;
    const Symbol* const expansion_name_ = "macro expansion"_sym;
    std::mutex mutex_;  // held only around operations that neither allocate objects nor poll
    LineTotals lines_;
    std::unordered_map<uintptr_t, Owner> by_address_;
};

Tracker* tracker = nullptr;
std::atomic<bool> is_tracking = true;

void observe(size_t bytes) {
    const TaskState* task = current_task();
    if (is_tracking && !jit::CompilingScope::is_active(task) && !is_inferring(task)) tracker->charge(task, bytes);
}

}  // namespace

// Comes before other threads start.
JULIET_NATIVE(void, juliet_start_tracking_allocations, (const char* prefix)) {
    tracker = new Tracker(prefix);
    gc::collect(gc::Collection::Minor);
    gc::allocation_observer = observe;
    jit::set_measuring(true);
}

JULIET_NATIVE(void, juliet_clear_allocated_bytes, ()) {
    if (tracker != nullptr) tracker->clear();
}

JULIET_NATIVE(Value, juliet_finish_tracking_allocations, ()) {
    is_tracking = false;
    jit::set_measuring(false);
    return as_triples(tracker->totals());
}

}  // namespace juliet::profiling
