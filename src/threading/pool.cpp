// A thread without work searches for a short while and then sleeps. Readying a task wakes a sleeper only if nobody
// is searching, and a searcher that finds work wakes the next one if there is more: so a busy program makes few
// system calls, and no task waits while a thread of its pool sleeps.
#include "threading/pool.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>

#include "gc/pacing.h"
#include "runtime/crash_report.h"
#include "runtime/interrupts.h"
#include "support/fatal.h"
#include "threading/event_loop.h"
#include "threading/scheduler.h"
#include "threading/thread_counts.h"
#include "threading/watchdog.h"

namespace juliet::threading {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kSearchTime = std::chrono::microseconds(100);
// A thread that readies a task often blocks next, and then runs that task itself with its caches warm.
constexpr auto kStealingDelay = std::chrono::microseconds(3);
constexpr timespec kDeadlockCheckInterval = {.tv_sec = 0, .tv_nsec = 250'000'000};
constexpr size_t kThreadStackSize = size_t{512} << 10;  // tasks have their own
constexpr size_t kMostWorkers = size_t{1} << 15;

struct Pool {
    RunQueue shared;
    std::span<Worker*> members;
    std::once_flag is_started;
    alignas(kCacheLine) std::atomic<uint32_t> searchers = 0;
    std::atomic<uint32_t> sleepers = 0;
};

// Indexed by `PoolId`. The foreign pool has no members: its threads run only their own sticky tasks.
Pool* pools = nullptr;
std::once_flag pools_are_made;
std::mutex foreign_mutex;
Worker* workers[kMostWorkers];
std::atomic<int32_t> known_workers = 0;
thread_local Worker* thread_worker = nullptr;

Pool& pool_of(PoolId id) { return pools[static_cast<size_t>(id)]; }

Worker* add_worker(PoolId pool) {
    const int32_t index = known_workers.load();
    if (index == kMostWorkers) fatal("more than %zu threads have used tasks", kMostWorkers);
    auto* worker = workers[index] = new (gc::allocate_scanned(sizeof(Worker))) Worker();
    worker->id = index + 1;
    worker->pool = pool;
    known_workers.store(index + 1);
    return worker;
}

void make_pools() {
    const ThreadCounts counts = thread_counts();
    pools = new Pool[3];
    for (uint32_t i = 0; i < counts.interactive; ++i) add_worker(PoolId::Interactive);
    for (uint32_t i = 0; i < counts.workers; ++i) add_worker(PoolId::Default);
    pool_of(PoolId::Interactive).members = {workers, counts.interactive};
    pool_of(PoolId::Default).members = {workers + counts.interactive, counts.workers};
}

void start_pool(Pool& pool) {
    std::call_once(pool.is_started, [&] {
        for (Worker* worker : pool.members) {
            if (worker == workers[0]) continue;
            const auto body = [](void* argument) -> void* {
                thread_worker = static_cast<Worker*>(argument);
                add_stack_for_crash_report();
                thread_worker->running = adopt_thread();
                serve_tasks(*thread_worker);
            };
            worker->naps = 1;
            start_thread(body, worker);
        }
    });
}

// A thread that this returns true for counts as searching again.
bool cancel_sleep(Worker& worker) {
    if (worker.is_asleep.load() == 0 || worker.is_asleep.exchange(0) == 0) return false;
    ++pool_of(worker.pool).searchers;
    --pool_of(worker.pool).sleepers;
    return true;
}

bool wake(Worker& worker) {
    if (!cancel_sleep(worker)) return false;
    syscall(SYS_futex, &worker.is_asleep, FUTEX_WAKE_PRIVATE, 1);
    return true;
}

void ensure_searcher(Pool& pool) {
    if (pool.searchers.load() != 0 || pool.sleepers.load() == 0) return;
    // The main thread comes last, so that it stays free for its sticky tasks.
    for (size_t i = pool.members.size(); i > 0 && !wake(*pool.members[i - 1]);) --i;
}

bool has_loose_work(const Pool& pool) {
    if (pool.shared.size() != 0) return true;
    for (const Worker* member : pool.members) {
        if (member->stealable.size() != 0) return true;
    }
    return false;
}

bool is_called_upon(const Worker& worker) {
    return worker.pinned.size() != 0 || pool_of(worker.pool).shared.size() != 0 ||
           (worker.id == 1 && interrupt_can_wake_main_task());
}

// Looks without touching the heap. Gives the queue to try, or null after `kSearchTime`.
RunQueue* search(Worker& worker) {
    const std::span<Worker*> members = pool_of(worker.pool).members;
    RunQueue* watched = nullptr;
    uint64_t watched_progress = 0;
    size_t next_member = worker.id;
    const Clock::time_point start = Clock::now();
    Clock::time_point next_look = start;
    for (Clock::time_point now = start; now - start < kSearchTime; now = Clock::now()) {
        if (is_called_upon(worker)) return &worker.pinned;
        if (now >= next_look) {
            if (watched != nullptr && watched->size() != 0 && watched->progress() == watched_progress) return watched;
            watched = nullptr;
            for (size_t i = 0; i < members.size(); ++i) {
                RunQueue& queue = members[next_member++ % members.size()]->stealable;
                const size_t size = queue.size();
                if (size > 1) return &queue;
                if (size == 0 || watched != nullptr) continue;
                watched = &queue;
                watched_progress = queue.progress();
            }
            ++next_member;
            next_look = now + kStealingDelay;
        }
        sched_yield();
    }
    return nullptr;
}

// Changes whenever a thread has woken. Empty if one is awake, or something from outside may yet wake one.
std::optional<uint64_t> stillness() {
    if (expects_foreign_threads || has_pending_watches()) return std::nullopt;
    uint64_t naps = 0;
    for (const Worker* worker : std::span(workers, known_workers.load())) {
        if (worker->is_asleep.load() == 0 && worker->naps.load() != 0) return std::nullopt;
        naps += worker->naps.load();
    }
    return naps;
}

// Gives false if the thread woke because all tasks are blocked for ever.
bool sleep(Worker& worker) {
    Pool& pool = pool_of(worker.pool);
    ++worker.naps;
    ++pool.sleepers;
    worker.is_asleep.store(1);
    --pool.searchers;
    if (is_called_upon(worker) || has_loose_work(pool)) cancel_sleep(worker);
    std::optional<uint64_t> earlier;
    while (worker.is_asleep.load() != 0) {
        const bool is_main = worker.id == 1;
        const bool timed_out = syscall(SYS_futex, &worker.is_asleep, FUTEX_WAIT_PRIVATE, 1,
                                       is_main ? &kDeadlockCheckInterval : nullptr) != 0 &&
                               errno == ETIMEDOUT;
        if (!timed_out) continue;
        const std::optional<uint64_t> now = stillness();
        if (now && now == earlier) return !cancel_sleep(worker);
        earlier = now;
    }
    return true;
}

}  // namespace

__attribute__((noinline)) Worker& this_worker() {
    if (thread_worker != nullptr) [[likely]] {
        return *thread_worker;
    }
    std::call_once(pools_are_made, make_pools);
    const std::lock_guard guard(foreign_mutex);
    thread_worker = current_task() == main_task() ? workers[0] : add_worker(PoolId::Foreign);
    thread_worker->running = current_task();
    return *thread_worker;
}

Worker* main_worker() { return worker_with_id(1); }
Worker* worker_with_id(int32_t id) { return id >= 1 && id <= known_workers.load() ? workers[id - 1] : nullptr; }
int32_t worker_count() { return known_workers.load(); }

uint32_t pool_size(PoolId pool) {
    std::call_once(pools_are_made, make_pools);
    return pool_of(pool).members.size();
}

void enqueue(Task* task) {
    Worker* target = task->is_sticky ? worker_with_id(task->thread.load(std::memory_order_relaxed)) : nullptr;
    if (target == nullptr) {
        Pool& pool = pool_of(pool_of(task->pool).members.empty() ? PoolId::Default : task->pool);
        if (pool.members.size() > 1) {
            const bool is_member = thread_worker != nullptr && &pool_of(thread_worker->pool) == &pool;
            (is_member ? thread_worker->stealable : pool.shared).push(task);
            start_pool(pool);
            return ensure_searcher(pool);
        }
        target = pool.members.front();  // where all tasks then keep their order
    }
    target->pinned.push(task);
    if (target == thread_worker && target->is_asleep.load(std::memory_order_relaxed) == 0) return;
    start_pool(pool_of(target->pool));
    wake(*target);
}

bool withdraw(Worker& worker, const Task* task) {
    return (pool_of(worker.pool).members.size() > 1 ? worker.stealable : worker.pinned).withdraw(task);
}

Task* find_work(Worker& worker) {
    RunQueue* const queues[] = {&worker.pinned, &worker.stealable, &pool_of(worker.pool).shared};
    for (size_t i = 0; i < std::size(queues); ++i) {
        RunQueue* queue = queues[worker.turn];
        worker.turn = (worker.turn + 1) % std::size(queues);
        if (Task* task = queue->pop()) return task;
    }
    return nullptr;
}

Task* steal_work(Worker& worker) {
    const std::span<Worker*> members = pool_of(worker.pool).members;
    for (size_t i = 0; i < members.size(); ++i) {
        if (Task* task = members[(worker.id + i) % members.size()]->stealable.pop()) return task;
    }
    return nullptr;
}

Task* wait_for_work(Worker& worker) {
    if (Task* task = find_work(worker)) return task;
    Pool& pool = pool_of(worker.pool);
    ++pool.searchers;
    Task* task = nullptr;
    while (task == nullptr) {
        RunQueue* promising = nullptr;
        {
            const gc::BlockingRegion idle;
            while ((promising = search(worker)) == nullptr && sleep(worker)) {
            }
        }
        if (promising == nullptr) report_deadlock();
        if (worker.id == 1) interrupt_main_task();
        task = find_work(worker);
        if (task == nullptr && promising != nullptr) task = promising->pop();
    }
    --pool.searchers;
    if (has_loose_work(pool)) ensure_searcher(pool);
    return task;
}

void wake_from_signal_handler(Worker& worker) { wake(worker); }

void start_thread(void* (*body)(void*), void* argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kThreadStackSize);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
    sigaddset(&blocked, SIGINT);
    pthread_attr_setsigmask_np(&attributes, &blocked);
    pthread_t thread{};
    int error = pthread_create(&thread, &attributes, body, argument);
    if (error == EAGAIN && gc::spend_reserve()) error = pthread_create(&thread, &attributes, body, argument);
    if (error != 0) fatal("cannot start a thread: %s", std::strerror(error));
    pthread_attr_destroy(&attributes);
}

}  // namespace juliet::threading
