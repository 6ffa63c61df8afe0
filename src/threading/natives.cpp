// Tasks and threads, as the library sees them.
#include "runtime/dispatch.h"
#include "runtime/errors.h"
#include "runtime/finalizers.h"
#include "runtime/method.h"
#include "runtime/native.h"
#include "runtime/types.h"
#include "threading/waiting.h"

namespace juliet::threading {
namespace {

// Counts the parallel loops that are under way.
class RunningLoop {
public:
    RunningLoop() : is_alone(count_++ == 0) {}
    ~RunningLoop() { --count_; }
    RunningLoop(const RunningLoop&) = delete;
    RunningLoop& operator=(const RunningLoop&) = delete;

    const bool is_alone;

private:
    static inline std::atomic<uint32_t> count_ = 0;
};

void expect_runnable(bool is_runnable) {
    if (!is_runnable) throw_error("schedule: Task not runnable");
}

bool is_finished(const Task* task) { return task->outcome.load(std::memory_order_acquire) != Outcome::Unfinished; }

// A task may have scheduled itself already.
Task* parked_current_task() {
    Task* task = task_of(current_task());
    RunState running = RunState::Running;
    task->run_state.compare_exchange_strong(running, RunState::Parked);
    return task;
}

void spawn(Task* task, PoolId pool) {
    task->is_sticky = false;
    task->pool = pool == PoolId::Default || pool_size(pool) > 0 ? pool : PoolId::Default;
    task->run_state.store(RunState::Queued, std::memory_order_relaxed);
    enqueue(task);
}

// A method instance, or `nothing` if the call is a `MethodError`.
Value specialize_loop_body(DataType* body_type) {
    const World world = current_task()->world;
    if (const auto& last = this_worker().last_loop; last.body_type == body_type && last.world == world) {
        return last.instance;
    }
    const Value argument_types[] = {body_type, core.int64_type};
    Value instance = jl_get_specialization1(make_tuple_type(argument_types));
    this_worker().last_loop = {body_type, world, instance != nullptr ? instance : core.nothing};
    return this_worker().last_loop.instance;
}

}  // namespace

JULIET_NATIVE(Value, juliet_task_new, (Value code)) { return make_task(code); }
JULIET_NATIVE(Value, juliet_current_task, ()) { return task_of(current_task()); }
JULIET_NATIVE(bool, juliet_is_only_task, ()) { return is_only_task(); }
JULIET_NATIVE(Outcome, juliet_task_outcome, (Task * task)) { return task->outcome.load(std::memory_order_acquire); }

JULIET_NATIVE(bool, juliet_task_is_started, (Task * task)) { return task->is_started; }

JULIET_NATIVE(void, juliet_task_spawn, (Task * task, PoolId pool)) { spawn(task, pool); }

JULIET_NATIVE(void, juliet_task_schedule, (Task * task)) {
    expect_runnable(!is_finished(task) && !task->is_listed && schedule(task));
}

// An exception also reaches a task that waits for something else, or is queued.
JULIET_NATIVE(void, juliet_task_schedule_with, (Task * task, Value value, bool is_exception)) {
    expect_runnable(!is_finished(task));
    expect_runnable(is_exception || (!task->is_listed && task->run_state != RunState::Queued));
    pin_if_sticky(task);
    if (try_wake(task, {value, is_exception})) return;
    gc::store(task, task->result, value);
    task->result_is_exception = is_exception;
    schedule(task);
}

JULIET_NATIVE(Value, juliet_task_wait, ()) { return suspend(parked_current_task()).deliver(); }

JULIET_NATIVE(Value, juliet_task_yield, ()) {
    TaskState* state = current_task();
    run_due_finalizers(state);
    if (is_only_task()) return core.nothing;
    Task* task = task_of(state);
    // Choosing first keeps another thread from taking this task when it could simply go on.
    Task* successor = find_work(this_worker());
    if (successor == nullptr) successor = steal_work(this_worker());
    if (successor == nullptr) return core.nothing;
    schedule(task);
    return suspend(task, successor).deliver();
}

// Runs `target` at once. The current task is queued if `comes_back`, and otherwise waits to be scheduled.
JULIET_NATIVE(Value, juliet_task_switch, (Task * target, Value value, bool is_exception, bool comes_back)) {
    Task* task = task_of(current_task());
    if (target == task) return Wakeup{value, is_exception}.deliver();
    pin_if_sticky(target);
    Worker& worker = this_worker();
    if (target->is_sticky && target->thread != worker.id)
        throw_error("cannot switch to task running on another thread");
    if (is_finished(target) || target->is_listed || !claim(target, {value, is_exception})) {
        throw_core("ConcurrencyViolationError"_sym, {make_string("yield: Task not runnable")});
    }
    if (comes_back) schedule(task);
    return suspend(parked_current_task(), target).deliver();
}

JULIET_NATIVE(int32_t, juliet_thread_id, ()) { return this_worker().id; }
JULIET_NATIVE(uint32_t, juliet_pool_size, (PoolId pool)) { return pool_size(pool); }

JULIET_NATIVE(int32_t, juliet_thread_count, ()) {
    this_worker();
    return worker_count();
}

// Calls `body(i)` in a task of its own for each thread `i` of the default pool, and waits for them all. With
// `is_static`, each task is pinned to its thread. Gives the tasks if one has failed, and otherwise `nothing`.
JULIET_NATIVE(Value, jl_threading_run, (Value body, bool is_static)) {
    const RunningLoop loop;
    if (is_static && !loop.is_alone) throw_error("`@threads :static` cannot be used concurrently or nested");
    Value instance = specialize_loop_body(type_of(body));
    const uint32_t count = pool_size(PoolId::Default);
    SimpleVector* tasks = allocate_svec(count);
    for (uint32_t i = 0; i < count; ++i) {
        Task* task = make_task(body);
        task->instance = instance;
        task->part = static_cast<int32_t>(i + 1);
        tasks->set(i, task);
    }

    for (Value each : tasks->values()) {
        auto* task = static_cast<Task*>(each);
        if (!is_static) {
            spawn(task, PoolId::Default);
            continue;
        }
        task->pool = PoolId::Default;
        task->thread = static_cast<int32_t>(pool_size(PoolId::Interactive)) + task->part;
        schedule(task);
    }
    bool has_failed = false;
    for (size_t i = count; i-- > 0;) {  // the last to start is likely to end last, so one wake-up will do
        auto* task = static_cast<Task*>(tasks->at(i));
        join(task);
        has_failed = has_failed || task->outcome == Outcome::Failed;
    }
    return has_failed ? tasks : core.nothing;
}

}  // namespace juliet::threading
