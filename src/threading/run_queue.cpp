// A ring under a spin lock. A lock-free deque would not let a waiter withdraw the task that it waits for.
#include "threading/run_queue.h"

#include <algorithm>
#include <utility>

#include "threading/spinning.h"

namespace juliet::threading {
namespace {

constexpr size_t kSmallestRing = 64;
constexpr size_t kLargestIdleRing = 1024;  // every collection scans the ring
constexpr size_t kWithdrawalReach = 16;

}  // namespace

void RunQueue::push(Task* task) {
    const SpinGuard guard(guard_);
    const size_t size = size_.load(std::memory_order_relaxed);
    if (size == ring_.size()) {
        gc::Vector<Task*> larger(std::max(kSmallestRing, 2 * size));
        for (size_t i = 0; i < size; ++i) larger[i] = at(i);
        ring_ = std::move(larger);
        start_ = 0;
    }
    at(size) = task;
    size_.store(size + 1);
}

Task* RunQueue::take(size_t position) {
    const size_t size = size_.load(std::memory_order_relaxed) - 1;
    Task* task = std::exchange(at(position), nullptr);
    if (position == 0) {
        ++start_;
        progress_.store(progress() + 1, std::memory_order_relaxed);
    } else {
        for (; position < size; ++position) std::swap(at(position), at(position + 1));
    }
    size_.store(size, std::memory_order_relaxed);
    if (size == 0 && ring_.size() > kLargestIdleRing) ring_ = gc::Vector<Task*>();
    return task;
}

Task* RunQueue::pop() {
    if (size() == 0) return nullptr;
    const SpinGuard guard(guard_);
    return size() == 0 ? nullptr : take(0);
}

bool RunQueue::withdraw(const Task* task) {
    if (size() == 0) return false;
    const SpinGuard guard(guard_);
    const size_t count = size();
    for (size_t back = 1; back <= std::min(count, kWithdrawalReach); ++back) {
        if (at(count - back) == task) return take(count - back) != nullptr;
    }
    return count > 0 && at(0) == task && take(0) != nullptr;
}

}  // namespace juliet::threading
