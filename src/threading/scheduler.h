// The life of a task: making it, parking and waking it, and switching between tasks.
#pragma once

#include "threading/pool.h"

namespace juliet::threading {

Task* make_task(Value code);           // sticky, with the caller's world and scope
Task* make_detached_task(Value code);  // sticky, in the latest world; an idle thread may call it
Task* task_of(TaskState* state);
bool is_only_task();  // whether no other has ever been made, and no other thread has come

// What a task is resumed with.
struct Wakeup {
    Value value;
    bool is_exception = false;

    Value deliver() const;  // returns the value, or throws it
};

// Lets `claim` succeed. The task must go on to `suspend`, and takes no interrupt in between.
inline void park(Task* task) { task->run_state.store(RunState::Parked, std::memory_order_release); }
// Whether the caller has won the right to `enqueue` the task, which was parked.
bool claim(Task* task, Wakeup wakeup);
bool try_wake(Task* task, Wakeup wakeup);
// Pins a sticky task that has no thread yet to this one.
void pin_if_sticky(Task* task);
// Queues a task whether or not it is parked. False if it is queued already.
bool schedule(Task* task);

// Runs other tasks, starting with `successor` if the caller has claimed one, until `task` is taken from a queue.
Wakeup suspend(Task* task, Task* successor = nullptr);

// Whether a task may pass those that are queued, to finish work that is under way. That keeps a tree of tasks from
// unfolding all at once. Now and then the answer is no, so that nothing starves.
bool may_take_shortcut(Worker& worker, const Task* task);

[[noreturn]] void serve_tasks(Worker& worker);  // the life of a pool's thread

}  // namespace juliet::threading
