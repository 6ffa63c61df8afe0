// The native state of a running task, polling, and locks that cooperate with the collector.
#pragma once

#include <mutex>

#include "runtime/value.h"

namespace juliet {

struct MethodInstance;

// What a backtrace needs of a function that the interpreter is running. It lies on the machine stack, so its
// address orders it among native frames.
struct InterpretedFrame {
    InterpretedFrame* caller;
    MethodInstance* instance;
    CodeInfo* code;
    uint32_t statement;
};

// Generated code gets a pointer to this as its hidden first argument. It lies in scanned memory.
struct TaskState {
    gc::Stack stack;
    World world = 0;  // the world in which calls are dispatched and globals are read
    InterpretedFrame* frame = nullptr;
    Value object = nullptr;  // the Julia `Task`, once there is one
    Value scope = nullptr;   // of `ScopedValue`s
    // The exceptions that are being handled, oldest first, each followed by its backtrace.
    gc::Vector<Value> exceptions;
    uint32_t locks_held = 0;  // runtime locks; finalizers and interrupts wait until there are none
    uint32_t interrupts_deferred = 0;
    uint32_t finalizers_deferred = 0;  // by the library's locks, and while one runs
};

// Never inlined, so that no thread-local address is kept across a task switch.
TaskState* current_task();
void set_current_task(TaskState* task);

// Makes the calling thread's own stack a task.
TaskState* adopt_thread();

// The slow path of a poll: throws `StackOverflowError`, stops for the collector or, in Julia code, takes an interrupt.
void poll_slow(TaskState* task, uintptr_t stack_pointer, bool in_julia_code);

inline void poll(TaskState* task, bool in_julia_code, size_t frame_size = 0) {
    const uintptr_t stack_pointer = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - frame_size;
    if (stack_pointer < task->stack.limit.load(std::memory_order_relaxed)) [[unlikely]] {
        poll_slow(task, stack_pointer, in_julia_code);
    }
}

// Every recursive C++ routine calls this.
inline void check_stack() { poll(current_task(), false); }

// Runs a scope in another world.
class WorldScope {
public:
    WorldScope(TaskState* task, World world) : task_(task), saved_(task->world) { task->world = world; }
    ~WorldScope() { task_->world = saved_; }
    WorldScope(const WorldScope&) = delete;
    WorldScope& operator=(const WorldScope&) = delete;

private:
    TaskState* task_;
    World saved_;
};

// A recursive lock whose waiters count as stopped. No Julia code runs while one is held.
// Order: the compile queue, `world_lock`, the type cache, the symbol table.
class RuntimeLock {
public:
    void lock();
    void unlock();

private:
    std::recursive_mutex mutex_;
};

}  // namespace juliet
