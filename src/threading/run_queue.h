// A first-in, first-out queue of the tasks that are ready to run, for any number of threads. It keeps them alive.
#pragma once

#include "runtime/task_object.h"

namespace juliet::threading {

class RunQueue {
public:
    // A thread that pushes and then looks for sleepers, and one that announces its sleep and then reads `size`,
    // cannot miss each other: both accesses are sequentially consistent.
    void push(Task* task);
    Task* pop();  // null if it is empty

    // Takes `task` out if it is the oldest or among the newest few.
    bool withdraw(const Task* task);

    [[nodiscard]] size_t size() const { return size_.load(); }
    // Changes whenever the oldest task does.
    [[nodiscard]] uint64_t progress() const { return progress_.load(std::memory_order_relaxed); }

private:
    Task*& at(size_t position) { return ring_[(start_ + position) & (ring_.size() - 1)]; }
    Task* take(size_t position);

    std::atomic<uint64_t> guard_ = 0;
    std::atomic<size_t> size_ = 0;
    std::atomic<uint64_t> progress_ = 0;
    size_t start_ = 0;
    gc::Vector<Task*> ring_;  // its size is 0 or a power of two; unused places are null
};

}  // namespace juliet::threading
