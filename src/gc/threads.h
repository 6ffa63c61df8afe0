// The threads that use the heap, and stopping them all.
#pragma once

#include "gc/space.h"

namespace juliet::gc {

// A part of a long row of elements in the image, which has no cards.
struct WrittenElements {
    Value object;
    const char* begin;
    const char* end;
};

// Never freed: a thread that detaches leaves its state to the next one that attaches.
struct ThreadState {
    Mutator mutator;
    std::array<Block*, kUsedSizeClasses> blocks = {};  // from which the next runs come
    std::vector<Value> remembered;
    std::vector<WrittenElements> written_elements;
    std::vector<void*> host_variables;  // see `host_roots.h`; may hold nulls

    // These include what is still free in the runs.
    std::atomic<uint64_t> bytes_handed_out = 0;
    std::atomic<uint64_t> cells_handed_out = 0;
    size_t bytes_not_yet_charged = 0;

    std::atomic<Stack*> running_stack = nullptr;
    Stack* own_stack = nullptr;
    uint32_t blocked_depth = 0;
    std::atomic<bool> is_running = false;
    std::atomic<bool> is_attached = true;
    ThreadState* next = nullptr;
};

extern constinit thread_local ThreadState* this_thread;
ThreadState* first_thread();

// Runs `action` while every thread, this one too, is stopped with its registers on its stack.
// If another thread got there first, waits for it instead and returns false.
bool with_threads_stopped(void (*action)(void*), void* argument);

}  // namespace juliet::gc
