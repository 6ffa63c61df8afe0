// Control of the collector: settings, statistics, finalizers, and what schedulers and hosts need of it.
#pragma once

#include "gc/heap.h"

namespace juliet::gc {

// What the collector needs from the runtime.
struct Client {
    void (*out_of_memory)() = nullptr;    // throws
    const Value* cleared_weak = nullptr;  // where to find what a weak reference holds once its target is gone
};

// Nothing is collected before this is called, so the first objects need not be able to describe themselves.
void start(const Client& client);

// ---- Settings

bool set_enabled(bool enabled);  // returns the earlier setting
// Collects about every `allocations` allocations, and verifies the heap and the barriers. 0 turns it off.
void set_stress(uint64_t allocations);
void set_heap_size_hint(size_t bytes);  // full collections come more often as the heap nears this size
void set_marker_count(size_t threads);  // the collecting thread included; by default one for each processor, up to 8
size_t marker_count();

// ---- Collecting

enum class Collection : uint8_t { Minor, Full };
void collect(Collection kind);  // does nothing while the collector is disabled

// Counts memory that only a finalizer will free towards the next collection.
void note_external_allocation(size_t bytes);

struct Statistics {
    uint64_t allocated_bytes = 0;  // since the start, by all threads
    uint64_t allocation_count = 0;
    uint64_t live_bytes = 0;  // that survived the last collection
    uint64_t mapped_bytes = 0;
    uint64_t collections = 0;
    uint64_t full_collections = 0;
    uint64_t pause_nanoseconds = 0;  // in total
    uint64_t longest_pause_nanoseconds = 0;
};
Statistics statistics();
void set_logging(bool enabled);  // of each collection, on standard error
bool is_logging();

// ---- Finalizers. The collector only queues them: see `runtime/finalizers.h`.

struct Finalizer {
    Value object;
    Value function;
};
void add_finalizer(Finalizer finalizer);
bool has_due_finalizers();
bool take_due_finalizer(Finalizer& finalizer);  // the one that was added last comes first
// Takes those of `object`, or all if that is null, whether they are due or not.
Vector<Finalizer> take_finalizers(const Object* object);

// ---- Tasks and threads
//
// The stack with which a thread was attached and the stack on which it runs are roots. Any other stack is scanned,
// from `saved_pointer` to `top`, when its task is reached: the first word of an object of `LayoutKind::Task` is
// null or points to its `Stack`. Native state that lies inside that range is therefore no root of its own.

// Call just before jumping to `next`. `leaving` is the task that is being suspended, or null. Before the thread
// next polls or allocates, the stack that it left needs a `saved_pointer` below its saved registers. A `Stack`
// that has run must stay writable memory, since a request to stop may reach it late.
void switch_stack(Value leaving, Stack& next);

void detach_thread();

// A host's thread is outside between its calls: it counts as stopped, and its stack is not scanned.
void step_outside();

// Lets a thread that is outside or in a `BlockingRegion` use the heap, as a callback must. Otherwise does nothing.
class RunningRegion {
public:
    RunningRegion();
    ~RunningRegion();
    RunningRegion(const RunningRegion&) = delete;
    RunningRegion& operator=(const RunningRegion&) = delete;

private:
    uint32_t blocked_depth_;
    uintptr_t saved_pointer_;
};

}  // namespace juliet::gc
