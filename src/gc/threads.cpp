// A thread sets `is_running` and then reads `stop_requested`; the collector sets `stop_requested` and then reads
// `is_running`. All four accesses are sequentially consistent, so at least one of the two sees the other.
#include "gc/threads.h"

#include <sched.h>
#include <unistd.h>

#include <utility>

#include "gc/collector.h"
#include "gc/host_roots.h"
#include "gc/observer.h"
#include "gc/roots.h"

namespace juliet::gc {

constinit thread_local ThreadState* this_thread = nullptr;

namespace {

constexpr int kYieldsBeforeSleeping = 200;
constexpr useconds_t kSleepMicroseconds = 50;

std::atomic<ThreadState*> threads = nullptr;
std::atomic<int32_t> stop_requested = 0;

void start_running(ThreadState& thread) {
    thread.is_running.store(true);
    while (stop_requested.load() != 0) {
        thread.is_running.store(false);
        stop_requested.wait(1);
        thread.is_running.store(true);
    }
}

void stop_running(ThreadState& thread, uintptr_t stack_pointer) {
    thread.running_stack.load(std::memory_order_relaxed)->saved_pointer = stack_pointer;
    thread.is_running.store(false, std::memory_order_release);
}

ThreadState* claim_thread_state() {
    for (ThreadState* thread = first_thread(); thread != nullptr; thread = thread->next) {
        if (!thread->is_attached.exchange(true)) return thread;
    }
    auto* thread = new ThreadState();
    thread->next = threads.load();
    while (!threads.compare_exchange_weak(thread->next, thread)) {
    }
    return thread;
}

// The request is repeated because the thread may switch stacks, or reset the limit for another reason.
bool ask_to_stop(ThreadState& thread) {
    if (!thread.is_running.load()) return true;
    if (Stack* stack = thread.running_stack.load(std::memory_order_acquire)) stack->limit.store(UINTPTR_MAX);
    return false;
}

void wait_for_other_threads() {
    for (int round = 0;; ++round) {
        bool all_stopped = true;
        for (ThreadState* thread = first_thread(); thread != nullptr; thread = thread->next) {
            all_stopped = ask_to_stop(*thread) && all_stopped;
        }
        if (all_stopped) return;
        if (round < kYieldsBeforeSleeping) {
            sched_yield();
        } else {
            usleep(kSleepMicroseconds);
        }
    }
}

// `frame` belongs to a function that has saved all its caller's registers just below it.
__attribute__((noinline, no_sanitize("address"))) void block(std::span<void*> registers, void* const* frame) {
    ThreadState* thread = this_thread;
    if (thread == nullptr || thread->blocked_depth++ > 0) return;
    void* const volatile* saved = frame - registers.size();
    for (size_t i = 0; i < registers.size(); ++i) registers[i] = saved[i];
    stop_running(*thread, reinterpret_cast<uintptr_t>(frame));
}

}  // namespace

ThreadState* first_thread() { return threads.load(); }

void attach_thread(Stack& stack) {
    ThreadState* thread = claim_thread_state();
    start_running(*thread);
    stack.mutator = &thread->mutator;
    thread->blocked_depth = 0;
    thread->own_stack = &stack;
    thread->running_stack.store(&stack, std::memory_order_release);
    this_thread = thread;
}

void detach_thread() {
    ThreadState* thread = std::exchange(this_thread, nullptr);
    start_running(*thread);
    return_scanned_cache();
    thread->host_variables.clear();
    thread->own_stack = nullptr;
    thread->running_stack.store(nullptr);
    thread->is_running.store(false);
    thread->is_attached.store(false);
}

void switch_stack(Value leaving, Stack& next) {
    if (leaving != nullptr) write_barrier_range(leaving, leaving, 0);
    next.mutator = &this_thread->mutator;
    this_thread->running_stack.store(&next, std::memory_order_release);
}

void safepoint(Stack& stack) {
    stack.limit.store(stack.overflow_limit);
    if (stop_requested.load() != 0) const BlockingRegion stopped;
}

__attribute__((noinline, no_sanitize("address"))) BlockingRegion::BlockingRegion() {
    __builtin_unwind_init();
    block(registers_, static_cast<void* const*>(__builtin_frame_address(0)));
    asm volatile("" ::: "memory");  // a tail call would give up the frame
}

BlockingRegion::~BlockingRegion() {
    ThreadState* thread = this_thread;
    if (thread != nullptr && --thread->blocked_depth == 0) start_running(*thread);
}

std::vector<void*>& host_variables() { return this_thread->host_variables; }

bool is_running() { return this_thread != nullptr && this_thread->blocked_depth == 0; }

void step_outside() {
    this_thread->blocked_depth = 1;
    stop_running(*this_thread, this_thread->running_stack.load(std::memory_order_relaxed)->top);
}

RunningRegion::RunningRegion() : blocked_depth_(std::exchange(this_thread->blocked_depth, 0)) {
    if (blocked_depth_ > 0) start_running(*this_thread);
    saved_pointer_ = this_thread->running_stack.load(std::memory_order_relaxed)->saved_pointer;
}

RunningRegion::~RunningRegion() {
    this_thread->blocked_depth = blocked_depth_;
    if (blocked_depth_ > 0) stop_running(*this_thread, saved_pointer_);
}

bool is_collecting() { return stop_requested.load() != 0; }

bool with_threads_stopped(void (*action)(void*), void* argument) {
    const BlockingRegion stopped;
    int32_t idle = 0;
    if (!stop_requested.compare_exchange_strong(idle, 1)) return false;
    wait_for_other_threads();
    action(argument);
    stop_requested.store(0);
    stop_requested.notify_all();
    return true;
}

}  // namespace juliet::gc
