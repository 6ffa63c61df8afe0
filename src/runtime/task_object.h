// The Julia object of a task. `src/threading` gives it its behaviour.
#pragma once

#include "runtime/task.h"

namespace juliet {

struct Task;

// Tasks in the order in which they began to wait, linked through `Task::next`. It lies inside a heap object.
struct WaitList {
    Value first;  // a task or `nothing`
    Value last;
    std::atomic<uint64_t> guard;  // a spin lock that is never held across a safepoint
};

enum class Outcome : uint8_t { Unfinished, Done, Failed };

// Only a task makes itself `Parked`, and whoever changes that to `Queued` has the sole right to resume it. So of
// several events that a task waits for, exactly one wakes it.
enum class RunState : uint8_t { Running, Parked, Queued };

enum class PoolId : uint8_t { Interactive, Default, Foreign };

struct Task : Object {
    TaskState* native;  // from when it starts until it ends
    Value code;
    Value result;  // until it ends: what its next resumption returns or throws
    Value storage;
    Value scope;         // in which it starts
    Value exceptions;    // once it has failed, its exception stack as a simple vector
    Value instance;      // for a part of a parallel loop, the specialization that `code(part)` runs
    Value random_state;  // a `Base.RandomState`, or `nothing` until it is seeded
    Value next;
    WaitList waiters;
    const void* suspended_frame;  // where its backtrace starts, while it is suspended
    World world;
    std::atomic<int32_t> thread;  // the id of the thread that it is pinned to or last ran on; 0 for none
    int32_t part;
    std::atomic<Outcome> outcome;
    bool is_sticky;
    bool result_is_exception;
    PoolId pool;
    std::atomic<bool> is_started;
    std::atomic<RunState> run_state;  // a new task is `Parked`
    std::atomic<bool> is_on_stack;    // a thread has yet to leave its stack
    std::atomic<bool> is_listed;      // in a `WaitList`
};

}  // namespace juliet
