// The threads that run tasks, their queues, stealing and sleeping.
//
// A sticky task goes to the pinned queue of its thread. Any other goes to the queue of the thread that readies it, from
// which the rest of the pool steal; if that thread belongs to another pool, it goes to the pool's shared queue.
#pragma once

#include "threading/fibers.h"
#include "threading/run_queue.h"

namespace juliet::threading {

constexpr size_t kCacheLine = 64;

// What a thread leaves to be done on the stack that it jumps to.
struct Departure {
    TaskState* stack = nullptr;
    Task* suspended = nullptr;
    Fiber* finished = nullptr;
    Task* to_run = nullptr;  // by a new fiber
};

// It lies in scanned memory, and is never freed.
struct Worker {
    int32_t id = 0;  // from 1, with the interactive threads first
    PoolId pool = PoolId::Default;
    uint32_t turn = 0;  // which queue is served first
    uint32_t shortcuts_taken = 0;
    Fiber* spare_fibers[8] = {};  // so that a tree of tasks seldom takes the lock of all stacks
    size_t spare_fiber_count = 0;
    Departure departure;
    struct {
        const DataType* body_type = nullptr;
        World world = 0;
        Value instance = nullptr;
    } last_loop;  // saves looking up the body of a parallel loop that runs again and again
    std::atomic<TaskState*> running = nullptr;

    char padding[kCacheLine] = {};
    RunQueue pinned;
    RunQueue stealable;
    std::atomic<uint32_t> is_asleep = 0;  // a futex; whoever clears it wakes the thread
    std::atomic<uint32_t> naps = 0;
    char more_padding[kCacheLine] = {};
};

// Never inlined, since a task may go on in another thread. A thread that the pool did not start becomes a worker too.
Worker& this_worker();
Worker* main_worker();  // null until it is needed
Worker* worker_with_id(int32_t id);
int32_t worker_count();
uint32_t pool_size(PoolId pool);

// Puts a task that is `Queued` where a thread will find it. This is no safepoint.
void enqueue(Task* task);
// Takes back a task that this thread has queued, so as to run it at once.
bool withdraw(Worker& worker, const Task* task);

Task* find_work(Worker& worker);  // without stealing; null if there is none
Task* steal_work(Worker& worker);
Task* wait_for_work(Worker& worker);
void wake_from_signal_handler(Worker& worker);

// For the runtime's own threads, which block signals and never keep the process from ending.
void start_thread(void* (*body)(void*), void* argument);

}  // namespace juliet::threading
