// Allocation, the write barrier and roots: all that the rest of the runtime needs from the collector.
//
// Stacks and registers are scanned conservatively, so a `Value` in a local variable is safe. One in memory from
// `malloc` is not: use `gc::Vector`, `gc::Allocator` or `gc::add_roots`.
#pragma once

#include <atomic>
#include <vector>

#include "gc/object.h"

namespace juliet::gc {

// Cells of 16, 24, ... bytes up to this size, the type word included, are allocated inline by generated code.
constexpr size_t kMaxInlineCell = 256;
constexpr size_t kSizeClassCount = 64;

constexpr size_t cell_size(size_t payload) { return payload < 8 ? 16 : (payload + 15) & ~size_t{7}; }
constexpr size_t inline_size_class(size_t cell) { return cell / 8 - 2; }

// Free cells in a row, all zero. Allocation takes the one at `cursor` if `cursor < end`.
struct FreeRun {
    char* cursor = nullptr;
    char* end = nullptr;
};

// The part of a thread's state that generated code touches.
struct Mutator {
    FreeRun runs[kSizeClassCount];
};

// What the collector knows of a task: the stack that it runs on.
struct Stack {
    // Code polls by comparing its stack pointer with this. It is `overflow_limit`, or the highest address while the
    // thread has a request to answer.
    std::atomic<uintptr_t> limit = 0;
    Mutator* mutator = nullptr;  // of the thread that runs this stack; changes only across a task switch
    uintptr_t overflow_limit = 0;
    uintptr_t top = 0;            // the highest address
    uintptr_t saved_pointer = 0;  // the lowest address in use while the stack is not running
};

// Makes the calling thread one that may allocate, running on `stack`, whose `top` is set.
void attach_thread(Stack& stack);

// The fields are zero. May collect, and throws through `Client::out_of_memory`.
Value allocate(size_t payload, const Object* type);
// The same for an object without references, whose fields may hold anything.
Value allocate_uninitialized(size_t payload, const Object* type);

// Records that the `bytes` at `slot`, inside the watched object `parent`, may refer to young objects.
void remember(const Object* parent, const void* slot, size_t bytes);

// Follows every store of a reference, unless nothing was allocated or polled since `parent` was allocated.
inline void write_barrier(const Object* parent, const void* slot, const Object* child) {
    const uintptr_t flags = shared_type_word(parent);
    if ((flags & kWatchedBit) == 0 || child == nullptr) return;
    if ((flags & ~shared_type_word(child) & (kOldBit | kImageBit)) != 0) [[unlikely]] {
        remember(parent, slot, sizeof(Value));
    }
}

inline void write_barrier_range(const Object* parent, const void* slot, size_t bytes) {
    if ((shared_type_word(parent) & kWatchedBit) != 0) remember(parent, slot, bytes);
}

// Stores with release order, so that readers without a lock see an initialised child.
template <class T, class U>
void store(const Object* parent, T*& field, U child) {
    T* const value = child;
    __atomic_store_n(&field, value, __ATOMIC_RELEASE);
    write_barrier(parent, &field, value);
}

// Answers a request to stop for a collection, if there is one, and resets `stack.limit`.
void safepoint(Stack& stack);

// While one exists the thread counts as stopped, and must not touch the heap.
class BlockingRegion {
public:
    BlockingRegion();
    ~BlockingRegion();
    BlockingRegion(const BlockingRegion&) = delete;
    BlockingRegion& operator=(const BlockingRegion&) = delete;

private:
    void* registers_[8] = {};
};

// The `count` references at `first` are roots for ever.
void add_roots(Value* first, size_t count);
// Keeps `object` alive for ever, as code that names it does.
void pin(Value object);

// Stays the same for the life of a mutable object, in a system image too.
uint64_t identity_hash(const Object* object);

// Memory outside the heap that is scanned conservatively until it is freed.
void* allocate_scanned(size_t bytes);
void free_scanned(void* memory);

template <class T>
struct Allocator {
    using value_type = T;
    Allocator() = default;
    template <class U>
    Allocator(const Allocator<U>& /*other*/) {}  // NOLINT(google-explicit-constructor)
    T* allocate(size_t count) { return static_cast<T*>(allocate_scanned(count * sizeof(T))); }
    void deallocate(T* memory, size_t /*count*/) { free_scanned(static_cast<void*>(memory)); }
    bool operator==(const Allocator&) const = default;
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;

}  // namespace juliet::gc
