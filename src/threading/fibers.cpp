// Stacks are cut from slabs of address space that cost memory only where they are touched. They get smaller as more
// are in use at once, because each one also costs page tables in proportion to its size.
#include "threading/fibers.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "gc/collector.h"
#include "runtime/object.h"
#include "threading/sanitizers.h"

namespace juliet::threading {
namespace {

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = 1024 * kKiB;
constexpr size_t kGuardSize = 4 * kKiB;
// A guard page splits a mapping, and a process may have about 65,000 of them.
constexpr size_t kMostGuardPages = 10000;
constexpr size_t kMostWarmStacks = 1024;  // free ones beyond these give their memory back
constexpr size_t kStacksBeforeSweep = 256;
constexpr size_t kTypicalFootprint = 64 * kKiB;  // with its share of page tables

struct SizeClass {
    size_t stack_size;
    size_t reserve;  // below the limit, for foreign calls and for throwing the overflow
    size_t stacks_per_slab;
    size_t most_stacks;
    size_t share_of_limit;  // of a limited address space, it takes at most one part in this many
};

constexpr SizeClass kSizeClasses[] = {
    {64 * kMiB, 256 * kKiB, 4, 64, 16},
    {8 * kMiB, 256 * kKiB, 16, 4096, 16},
    {512 * kKiB, 64 * kKiB, 128, 1 << 20, 16},
    {96 * kKiB, 32 * kKiB, 256, SIZE_MAX, 1},
};
constexpr uint32_t kSizeClassCount = std::size(kSizeClasses);

struct Stack {
    uintptr_t bottom;
    std::atomic<Task*>* tenant;
    uint32_t size_class;
    uint32_t header_offset;  // varies, so that the busy ends of stacks do not compete for one set of the cache

    [[nodiscard]] Fiber* header() const { return reinterpret_cast<Fiber*>(bottom + header_offset); }
};

struct Stacks {
    std::mutex mutex;
    std::vector<Stack> all;
    std::vector<Stack> free[kSizeClassCount];
    size_t mapped[kSizeClassCount] = {};
    size_t taken_since_sweep = 0;
};

Stacks& stacks() {
    static Stacks& instance = *new Stacks;  // outlives other threads at exit
    return instance;
}

std::atomic<size_t> free_counts[kSizeClassCount];
std::atomic<Value> boxed_finalizer = nullptr;

// A finalizer: the task is blocked, and nothing can reach it any more. Its frames are never unwound.
void reclaim_stack(Value object) {
    auto* task = static_cast<Task*>(object);
    RunState parked = RunState::Parked;
    if (task->native == nullptr || task->is_on_stack) return;
    if (!task->run_state.compare_exchange_strong(parked, RunState::Queued)) return;  // another finalizer woke it
    forget_stack(*task->native);
    release_fiber(fiber_of(std::exchange(task->native, nullptr)));
}

// Leaves it to the collector to find which tasks are abandoned. Doing so for every task would slow each one down.
void watch_tenants(Stacks& known) {
    size_t watched = 0;
    for (const Stack& stack : known.all) {
        Task* task = stack.tenant->exchange(nullptr);
        if (task == nullptr) continue;
        gc::add_finalizer({task, boxed_finalizer});
        ++watched;
    }
    gc::note_external_allocation(watched * kTypicalFootprint);
    known.taken_since_sweep = 0;
}

bool add_slab(Stacks& known, uint32_t index) {
    const SizeClass& size_class = kSizeClasses[index];
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    const size_t most =
        std::min<size_t>(size_class.most_stacks, limit.rlim_cur / size_class.share_of_limit / size_class.stack_size);
    const size_t count = std::min(size_class.stacks_per_slab, most - std::min(most, known.mapped[index]));
    if (count == 0) return false;
    void* slab = mmap(nullptr, count * size_class.stack_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (slab == MAP_FAILED) return false;
    madvise(slab, count * size_class.stack_size, MADV_NOHUGEPAGE);

    auto* tenants = new (gc::allocate_scanned(count * sizeof(Task*))) std::atomic<Task*>[count]();
    for (size_t i = 0; i < count; ++i) {
        char* bottom = static_cast<char*>(slab) + i * size_class.stack_size;
        if (known.all.size() < kMostGuardPages) mprotect(bottom, kGuardSize, PROT_NONE);
        const size_t above = 256 * (1 + (index == 0 ? known.all.size() % 8 : 0));
        static_assert(sizeof(Fiber) <= 256);
        known.all.push_back({reinterpret_cast<uintptr_t>(bottom), &tenants[i], index,
                             static_cast<uint32_t>(size_class.stack_size - above)});
        known.free[index].push_back(known.all.back());
    }
    known.mapped[index] += count;
    return true;
}

Fiber* make_fiber(const Stack& stack) {
    auto* fiber = new (stack.header()) Fiber();
    fiber->bottom = stack.bottom;
    fiber->tenant = stack.tenant;
    fiber->size_class = stack.size_class;
    fiber->state.stack.top = reinterpret_cast<uintptr_t>(fiber + 1);
    fiber->state.stack.overflow_limit = stack.bottom + kSizeClasses[stack.size_class].reserve;
    fiber->state.stack.limit = fiber->state.stack.overflow_limit;
    return fiber;
}

}  // namespace

void prepare_fibers() {
    Value finalizer = box(core.void_pointer_type, &reclaim_stack);
    gc::pin(finalizer);
    boxed_finalizer = finalizer;
}

Fiber* acquire_fiber() {
    Stacks& known = stacks();
    std::unique_lock guard(known.mutex);
    // This does not wait until no stack is free: more would be mapped each time, until the next collection.
    if (++known.taken_since_sweep > known.all.size() / 2 && known.all.size() >= kStacksBeforeSweep)
        watch_tenants(known);
    for (uint32_t index = 0; index < kSizeClassCount; ++index) {
        std::vector<Stack>& free = known.free[index];
        // A class that has given way to the next one is full.
        const bool is_full = index + 1 < kSizeClassCount && known.mapped[index + 1] > 0;
        if (free.empty() && (is_full || !add_slab(known, index))) continue;
        const Stack stack = free.back();
        free.pop_back();
        free_counts[index].store(free.size(), std::memory_order_relaxed);
        guard.unlock();
        return make_fiber(stack);
    }
    return nullptr;
}

void release_fiber(Fiber* fiber) {
    const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(fiber) - fiber->bottom);
    const Stack stack{fiber->bottom, fiber->tenant, fiber->size_class, offset};
    fiber->state.object = nullptr;
    fiber->state.exceptions = gc::Vector<Value>();
    if (free_counts[stack.size_class].load(std::memory_order_relaxed) >= kMostWarmStacks) {
        madvise(reinterpret_cast<void*>(stack.bottom + kGuardSize),
                kSizeClasses[stack.size_class].stack_size - kGuardSize, MADV_DONTNEED);
    }
    Stacks& known = stacks();
    const std::lock_guard guard(known.mutex);
    known.free[stack.size_class].push_back(stack);
    free_counts[stack.size_class].store(known.free[stack.size_class].size(), std::memory_order_relaxed);
}

bool has_larger_fiber_than(const Fiber& fiber) {
    return std::any_of(free_counts, free_counts + fiber.size_class, [](const auto& count) { return count > 0; });
}

gc::Vector<Task*> tasks_on_fibers() {
    Stacks& known = stacks();
    const std::lock_guard guard(known.mutex);
    gc::Vector<Task*> tasks;
    for (const Stack& stack : known.all) {
        if (Value task = stack.header()->state.object) tasks.push_back(static_cast<Task*>(task));
    }
    return tasks;
}

}  // namespace juliet::threading
