// Stress tests of the scheduler's queues and of dispatch from many threads.
#include <gtest/gtest.h>

#include <thread>

#include "gc/collector.h"
#include "julia_source.h"
#include "runtime/object.h"
#include "threading/spinning.h"
#include "threading/thread_counts.h"
#include "threading/waiting.h"

namespace juliet::threading {
namespace {

constexpr int kThreads = 4;

// Runs `body(i)` on threads that may use the heap, while this one counts as stopped.
template <class Body>
void in_parallel(Body body) {
    const gc::BlockingRegion waiting;
    std::vector<std::jthread> threads;
    for (int i = 0; i < kThreads; ++i) {
        threads.emplace_back([&body, i] {
            adopt_thread()->world = latest_world();
            body(i);
            gc::detach_thread();
        });
    }
}

gc::Vector<Task*> numbered_tasks(int count) {
    gc::Vector<Task*> tasks;
    for (int i = 0; i < count; ++i) {
        tasks.push_back(make_detached_task(core.nothing));
        tasks.back()->part = i;
    }
    return tasks;
}

TEST(ThreadCounts, ReadsOneOrTwoNumbers) {
    EXPECT_EQ(parse_thread_counts("4"), (ThreadCounts{4, 1}));
    EXPECT_EQ(parse_thread_counts("1"), (ThreadCounts{1, 0}));
    EXPECT_EQ(parse_thread_counts("3,0"), (ThreadCounts{3, 0}));
    EXPECT_EQ(parse_thread_counts("2,auto"), (ThreadCounts{2, 1}));
    EXPECT_TRUE(parse_thread_counts("auto,2").has_value());
    for (const char* invalid : {"0", "-1", "x", "2,", ",1", "2,-1", "1,2,3", "2 ", "99999999999"}) {
        EXPECT_FALSE(parse_thread_counts(invalid).has_value()) << invalid;
    }
}

TEST(RunQueue, KeepsItsOrderThroughGrowthAndWithdrawal) {
    const gc::Vector<Task*> tasks = numbered_tasks(3000);
    RunQueue queue;
    for (Task* task : tasks) queue.push(task);
    EXPECT_TRUE(queue.withdraw(tasks[0]));
    EXPECT_TRUE(queue.withdraw(tasks[2995]));
    EXPECT_FALSE(queue.withdraw(tasks[2995]));
    for (Task* task : tasks) {
        if (task->part != 0 && task->part != 2995) ASSERT_EQ(queue.pop(), task);
    }
    EXPECT_EQ(queue.pop(), nullptr);
}

TEST(RunQueue, GivesEachTaskToExactlyOneThread) {
    constexpr int kEach = 20000;
    const gc::Vector<Task*> tasks = numbered_tasks(kThreads * kEach);
    RunQueue queues[kThreads];
    std::vector<std::atomic<int>> times_taken(tasks.size());
    in_parallel([&](int self) {
        for (int i = 0; i < kEach; ++i) {
            Task* task = tasks[self * kEach + i];
            queues[self].push(task);
            if (i % 3 == 0 && queues[self].withdraw(task)) ++times_taken[task->part];
            if (Task* stolen = i % 2 == 0 ? queues[(self + i / 2) % kThreads].pop() : nullptr)
                ++times_taken[stolen->part];
        }
        while (Task* task = queues[self].pop()) ++times_taken[task->part];
    });
    for (const std::atomic<int>& times : times_taken) ASSERT_EQ(times, 1);
}

TEST(WaitList, WakesATaskOnceWhenNotifiersAndInterruptsRace) {
    const gc::Vector<Task*> tasks = numbered_tasks(2000);
    Task* owner = make_detached_task(core.nothing);
    for (Task* task : tasks) enlist(owner, owner->waiters, task);
    std::vector<std::atomic<int>> times_woken(tasks.size());
    in_parallel([&](int self) {
        if (self % 2 == 0) {
            while (Task* task = claim_first(owner, owner->waiters, {core.nothing})) ++times_woken[task->part];
            return;
        }
        for (Task* task : tasks) {
            if (!claim(task, {core.nothing, true})) continue;
            ++times_woken[task->part];
            unlist(owner, owner->waiters, task);
        }
    });
    for (const std::atomic<int>& times : times_woken) ASSERT_EQ(times, 1);
    EXPECT_EQ(owner->waiters.first, core.nothing);
    EXPECT_EQ(owner->waiters.last, core.nothing);
}

TEST(DispatchCache, GivesEachThreadItsOwnMethodWhileItGrowsAndIsCollected) {
    Value tag = run_julia("tag(::Val{N}) where {N} = N; tag");
    Value make = run_julia("Val");
    Value shared_cache = run_julia("Core.Box()");
    std::atomic<int> wrong = 0;
    in_parallel([&](int self) {
        for (int64_t i = 0; i < 3000; ++i) {
            const int64_t number = (i * (2 * self + 1)) % 500;
            const Value call[] = {tag, apply({make, box_int(number)})};
            Value result = apply_cached(current_task(), call, *bytes_at<DispatchEntry*>(shared_cache), shared_cache);
            if (unbox<int64_t>(result) != number) ++wrong;
            if (i % 1000 == 0) gc::collect(gc::Collection::Minor);
        }
    });
    EXPECT_EQ(wrong, 0);
}

TEST(DispatchCache, NeverGoesBackToAnOlderDefinition) {
    constexpr int64_t kVersions = 200;
    Value version = run_julia("version(::Int) = 0; version");
    std::atomic<int> regressions = 0;
    in_parallel([&](int self) {
        for (int64_t seen = 0; seen < kVersions;) {
            if (self == 0) run_julia("version(::Int) = " + std::to_string(seen + 1));
            const auto now = unbox<int64_t>(apply_latest({version, box_int(seen)}));
            if (now < seen + (self == 0 ? 1 : 0)) ++regressions;
            seen = now;
            check_stack();
            std::this_thread::yield();
        }
    });
    EXPECT_EQ(regressions, 0);
}

}  // namespace
}  // namespace juliet::threading
