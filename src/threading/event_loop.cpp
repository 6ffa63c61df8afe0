// Only the loop's thread touches libuv's handles. Others list the watches that they have made or ended, and signal it.
#include "threading/event_loop.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <ctime>
#include <mutex>
#include <utility>

#include "gc/collector.h"
#include "runtime/errors.h"
#include "runtime/native.h"
#include "support/fatal.h"
#include "threading/scheduler.h"

namespace juliet::threading {

// It lies in scanned memory.
struct Watch {
    Task* task = nullptr;  // null once it has fired or ended
    uint64_t deadline = 0;
    int descriptor = -1;
    int duplicate = -1;  // libuv allows one handle for a descriptor, which must not be closed under it
    bool for_writing = false;
    bool has_handle = false;
    int counter = -1;  // an eventfd, if this watch is a signal that foreign code sends
    union {
        uv_handle_t handle;
        uv_timer_t timer;
        uv_poll_t poll;
        uv_async_t signal;
    };
};

namespace {

constexpr uint64_t kNanosecondsPerMillisecond = 1'000'000;
constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;

struct EventLoop {
    uv_loop_t loop{};
    uv_async_t signal{};
    std::mutex mutex;  // of all below, and of `Watch::task`; never held across a safepoint
    std::vector<Watch*> made;
    std::vector<Watch*> ended;
    std::vector<Watch*> of_descriptors;
};

EventLoop* events = nullptr;
std::once_flag loop_is_started;
std::atomic<bool> has_loop = false;
std::atomic<size_t> pending_watches = 0;

void wake_task(Watch* watch) {
    if (watch->task == nullptr) return;
    try_wake(std::exchange(watch->task, nullptr), {core.nothing});
    --pending_watches;
}

// Lets go of the file, so that the task can close it for good, but keeps the descriptor's number until `take_changes`.
void stop_polling(Watch* watch) {
    if (watch->duplicate < 0 || !watch->has_handle) return;
    uv_poll_stop(&watch->poll);
    dup3(uv_backend_fd(&events->loop), watch->duplicate, O_CLOEXEC);
}

void fire(void* data) {
    auto* watch = static_cast<Watch*>(data);
    stop_polling(watch);
    const gc::RunningRegion running;
    const std::lock_guard guard(events->mutex);
    wake_task(watch);
}

void start_handle(Watch* watch) {
    if (watch->counter >= 0) {
        watch->has_handle = uv_async_init(&events->loop, &watch->signal, [](uv_async_t* signal) {
                                eventfd_write(static_cast<Watch*>(signal->data)->counter, 1);
                            }) == 0;
        wake_task(watch);
    } else if (watch->descriptor < 0) {
        uv_timer_init(&events->loop, &watch->timer);
        watch->has_handle = true;
        const uint64_t due = (watch->deadline - 1) / kNanosecondsPerMillisecond + 1;
        const uint64_t delay = due - std::min(due, uv_now(&events->loop));
        uv_timer_start(&watch->timer, [](uv_timer_t* timer) { fire(timer->data); }, delay, 0);
    } else {
        // libuv makes the file non-blocking, which would surprise other processes that share it.
        const int flags = fcntl(watch->duplicate, F_GETFL);
        watch->has_handle = uv_poll_init(&events->loop, &watch->poll, watch->duplicate) == 0;
        if (!watch->has_handle) return wake_task(watch);  // the task's next attempt finds out why
        if ((flags & O_NONBLOCK) == 0) fcntl(watch->duplicate, F_SETFL, flags);
        uv_poll_start(&watch->poll, watch->for_writing ? UV_WRITABLE : UV_READABLE,
                      [](uv_poll_t* poll, int /*status*/, int /*events*/) { fire(poll->data); });
    }
    watch->handle.data = watch;
}

void take_changes(uv_async_t* /*signal*/) {
    const gc::RunningRegion running;
    const std::lock_guard guard(events->mutex);
    uv_update_time(&events->loop);
    for (Watch* watch : events->made) start_handle(watch);
    for (Watch* watch : events->ended) {
        if (watch->counter >= 0) close(watch->counter);
        // Closing a handle takes its descriptor's number out of the poll set, so the number must not be reused before.
        const int duplicate = watch->duplicate;
        if (watch->has_handle) {
            uv_close(&watch->handle, [](uv_handle_t* handle) {
                const gc::RunningRegion freeing;
                gc::free_scanned(handle->data);
            });
        } else {
            gc::free_scanned(watch);
        }
        if (duplicate >= 0) close(duplicate);
    }
    events->made.clear();
    events->ended.clear();
}

void start_loop() {
    events = new EventLoop;
    int error = uv_loop_init(&events->loop);
    if (error == 0) error = uv_async_init(&events->loop, &events->signal, take_changes);
    if (error != 0) fatal("cannot start the event loop: %s", uv_strerror(error));
    const auto body = [](void* /*argument*/) -> void* {
        adopt_thread();
        gc::step_outside();
        uv_run(&events->loop, UV_RUN_DEFAULT);
        return nullptr;
    };
    start_thread(body, nullptr);
    has_loop = true;
}

Watch* submit(const Watch& request) {
    std::call_once(loop_is_started, start_loop);
    auto* watch = new (gc::allocate_scanned(sizeof(Watch))) Watch(request);
    ++pending_watches;
    {
        const std::lock_guard guard(events->mutex);
        events->made.push_back(watch);
        if (watch->descriptor >= 0) events->of_descriptors.push_back(watch);
    }
    uv_async_send(&events->signal);
    return watch;
}

void await(Task* task, Watch* watch) {
    const Wakeup wakeup = suspend(task);
    end_watch(watch);
    wakeup.deliver();
}

}  // namespace

Watch* watch_clock(Task* task, uint64_t deadline) {
    Watch request{};
    request.task = task;
    request.deadline = deadline;
    return submit(request);
}

Watch* watch_descriptor(Task* task, int descriptor, bool for_writing) {
    Watch request{};
    request.task = task;
    request.descriptor = descriptor;
    request.duplicate = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
    request.for_writing = for_writing;
    if (request.duplicate >= 0) return submit(request);
    return watch_clock(task, uv_hrtime() + kNanosecondsPerMillisecond);  // out of descriptors: the task tries again
}

void end_watch(Watch* watch) {
    std::unique_lock guard(events->mutex);
    const bool is_pending = std::exchange(watch->task, nullptr) != nullptr;
    const bool has_descriptor = watch->descriptor >= 0;
    const bool has_file = has_descriptor || watch->counter >= 0;
    if (is_pending) --pending_watches;
    if (has_descriptor) std::erase(events->of_descriptors, watch);
    events->ended.push_back(watch);
    guard.unlock();
    if (is_pending || has_file) uv_async_send(&events->signal);  // a timer that has fired can wait
}

bool has_pending_watches() { return pending_watches.load() != 0; }

JULIET_NATIVE(void, juliet_sleep_until, (uint64_t deadline)) {
    TaskState* state = current_task();
    if (!is_only_task()) {
        Task* task = task_of(state);
        park(task);
        return await(task, watch_clock(task, deadline));
    }
    const timespec until{static_cast<time_t>(deadline / kNanosecondsPerSecond),
                         static_cast<long>(deadline % kNanosecondsPerSecond)};
    for (int status = EINTR; status == EINTR; poll(state, true)) {
        const gc::BlockingRegion blocked;
        status = clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr);
    }
}

// Returns when reading or writing may make progress, or after `juliet_wake_descriptor`. It can return sooner.
JULIET_NATIVE(void, juliet_await_descriptor, (int descriptor, bool for_writing)) {
    pollfd request{descriptor, static_cast<short>(for_writing ? POLLOUT : POLLIN), 0};
    if (descriptor < 0) return;
    if (is_only_task()) {
        for (int status = -1; status < 0; poll(current_task(), true)) {
            const gc::BlockingRegion blocked;
            status = ::poll(&request, 1, -1) < 0 && errno == EINTR ? -1 : 0;
        }
    } else if (::poll(&request, 1, 0) <= 0) {
        Task* task = task_of(current_task());
        park(task);
        await(task, watch_descriptor(task, descriptor, for_writing));
    }
}

// Gives a handle for `uv_async_send`, which then adds to the eventfd `counter`. Closing the handle closes that too.
JULIET_NATIVE(uv_async_t*, juliet_signal_open, (int counter)) {
    Watch request{};
    Task* task = request.task = task_of(current_task());
    request.counter = counter;
    park(task);
    Watch* watch = submit(request);
    if (const Wakeup wakeup = suspend(task); wakeup.is_exception) {
        end_watch(watch);
        wakeup.deliver();
    }
    const std::lock_guard until_started(events->mutex);
    return &watch->signal;
}

JULIET_NATIVE(void, juliet_signal_close, (uv_async_t * signal)) { end_watch(static_cast<Watch*>(signal->data)); }

JULIET_NATIVE(void, juliet_wake_descriptor, (int descriptor)) {
    if (!has_loop) return;
    const std::lock_guard guard(events->mutex);
    for (Watch* watch : events->of_descriptors) {
        if (watch->descriptor == descriptor) wake_task(watch);
    }
}

}  // namespace juliet::threading
