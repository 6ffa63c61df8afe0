// The collector and finalizers, as the library sees them.
#include "gc/collector.h"
#include "runtime/builtins.h"
#include "runtime/errors.h"
#include "runtime/finalizers.h"
#include "runtime/method.h"
#include "runtime/module.h"
#include "runtime/native.h"
#include "runtime/out_of_memory.h"
#include "support/errno_scope.h"

namespace juliet {
namespace {

// Finalizers may register further ones for ever, so the process ends after this many rounds.
constexpr int kFinalizerRoundsAtExit = 8;

class InFinalizer {
public:
    explicit InFinalizer(TaskState* task) : task_(task) {
        ++task->finalizers_deferred;
        ++task->interrupts_deferred;
    }
    ~InFinalizer() {
        --task_->finalizers_deferred;
        --task_->interrupts_deferred;
    }
    InFinalizer(const InFinalizer&) = delete;
    InFinalizer& operator=(const InFinalizer&) = delete;

private:
    TaskState* task_;
};

void run_finalizer(TaskState* task, gc::Finalizer finalizer) {
    const InFinalizer scope(task);
    if (type_of(finalizer.function) == core.void_pointer_type) {
        unbox<void (*)(Value)>(finalizer.function)(finalizer.object);
        return;
    }
    Value exception = catching([&] { apply_latest({finalizer.function, finalizer.object}); });
    if (exception == nullptr) return;
    Value report = core.base_module != nullptr ? find_global(core.base_module, "report_finalizer_error"_sym) : nullptr;
    if (report != nullptr) catching([&] { apply_latest({report, exception}); });
}

bool run_finalizers_of(const Object* object) {
    const gc::Vector<gc::Finalizer> taken = gc::take_finalizers(object);
    for (const gc::Finalizer finalizer : taken) run_finalizer(current_task(), finalizer);
    return !taken.empty();
}

// Callers leave dead references in the part of the stack that the collector's own frames are about to cover.
__attribute__((noinline)) void clear_unused_stack() {
    char unused[2048];
    explicit_bzero(unused, sizeof(unused));
}

}  // namespace

void start_collector() {
    prepare_out_of_memory_error();
    gc::start({throw_out_of_memory, &core.nothing});
}

void run_due_finalizers(TaskState* task) {
    if (!gc::has_due_finalizers() || task->locks_held > 0 || task->finalizers_deferred > 0) return;
    for (gc::Finalizer finalizer{}; gc::take_due_finalizer(finalizer);) run_finalizer(task, finalizer);
}

void run_finalizers_before_allocating() {
    if (!gc::has_due_finalizers()) [[likely]]
        return;
    // A finalizer that overflows the stack is lost.
    constexpr size_t kStackForFinalizers = size_t{32} << 10;
    TaskState* task = current_task();
    const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (here < task->stack.overflow_limit + kStackForFinalizers) return;
    const ErrnoScope errno_scope;
    run_due_finalizers(task);
}

Value builtins::Finalizer(TaskState* task, Values arguments) {
    if (!type_of(arguments[1])->name->is_mutable) {
        throw_error("objects of type " + describe(type_of(arguments[1])) +
                    " cannot be finalized because they are not mutable");
    }
    gc::add_finalizer({arguments[1], arguments[0]});
    run_due_finalizers(task);
    return core.nothing;
}

JULIET_NATIVE(void, juliet_add_finalizer, (Value object, Value function)) {
    const Value arguments[] = {function, object};
    builtins::Finalizer(current_task(), arguments);
}

JULIET_NATIVE(void, juliet_finalize, (Value object)) { run_finalizers_of(object); }

JULIET_NATIVE(void, juliet_finalize_all, ()) {
    for (int round = 0; round < kFinalizerRoundsAtExit && run_finalizers_of(nullptr); ++round) {
    }
}

// Calls nest. The result is false for one that enables what nothing has deferred.
JULIET_NATIVE(bool, juliet_gc_enable_finalizers, (bool enabled)) {
    TaskState* task = current_task();
    if (!enabled) {
        ++task->finalizers_deferred;
        return true;
    }
    if (task->finalizers_deferred == 0) return false;
    --task->finalizers_deferred;
    run_due_finalizers(task);
    return true;
}

JULIET_NATIVE(void, juliet_gc_run_finalizers, ()) { run_due_finalizers(current_task()); }

JULIET_NATIVE(void, juliet_gc_collect, (bool full)) {
    clear_unused_stack();
    gc::collect(full ? gc::Collection::Full : gc::Collection::Minor);
    run_due_finalizers(current_task());
}

JULIET_NATIVE(bool, juliet_gc_enable, (bool enabled)) { return gc::set_enabled(enabled); }
JULIET_NATIVE(void, juliet_gc_enable_logging, (bool enabled)) { gc::set_logging(enabled); }
JULIET_NATIVE(bool, juliet_gc_is_logging, ()) { return gc::is_logging(); }
JULIET_NATIVE(void, juliet_gc_note_external, (size_t bytes)) { gc::note_external_allocation(bytes); }

JULIET_NATIVE(uint64_t, juliet_gc_marker_count, ()) { return gc::marker_count(); }
JULIET_NATIVE(uint64_t, juliet_gc_allocated_bytes, ()) { return gc::statistics().allocated_bytes; }
JULIET_NATIVE(uint64_t, juliet_gc_allocation_count, ()) { return gc::statistics().allocation_count; }
JULIET_NATIVE(uint64_t, juliet_gc_live_bytes, ()) { return gc::statistics().live_bytes; }
JULIET_NATIVE(uint64_t, juliet_gc_mapped_bytes, ()) { return gc::statistics().mapped_bytes; }
JULIET_NATIVE(uint64_t, juliet_gc_time_ns, ()) { return gc::statistics().pause_nanoseconds; }
JULIET_NATIVE(uint64_t, juliet_gc_longest_pause_ns, ()) { return gc::statistics().longest_pause_nanoseconds; }

JULIET_NATIVE(uint64_t, juliet_gc_collection_count, (bool only_full)) {
    const gc::Statistics statistics = gc::statistics();
    return only_full ? statistics.full_collections : statistics.collections;
}

}  // namespace juliet
