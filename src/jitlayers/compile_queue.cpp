#include "jitlayers/compile_queue.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <optional>
#include <utility>

#include "jitlayers/plugin_loader.h"
#include "runtime/out_of_memory.h"

namespace juliet::jit {
namespace {

constexpr size_t kStackBytes = size_t{16} << 20;
// LLVM cannot recover from a failed allocation, so it is not loaded or run without this much room.
constexpr size_t kRoomToLoad = size_t{256} << 20;
constexpr size_t kRoomToCompile = size_t{48} << 20;
constexpr const char* kNoRoom = "out of memory";

using Outcome = std::optional<std::string>;

class CompileQueue {
public:
    static CompileQueue& instance() {
        static auto* const queue = new CompileQueue;
        return *queue;
    }

    // `outcome`, if not null, is waited for.
    void submit(Job job, Outcome* outcome) {
        if (gettid() == getpid()) {
            static thread_local const ExitGuard guard;
        }
        std::unique_lock lock(mutex_);
        if (has_given_up_) {
            if (outcome != nullptr) *outcome = kNoRoom;
            return;
        }
        if (!has_thread_ && !(has_thread_ = start_thread())) {
            if (outcome != nullptr) *outcome = "cannot start the compiler's thread";
            return;
        }
        requests_.insert(outcome != nullptr ? requests_.begin() : requests_.end(), {std::move(job), outcome});
        changed_.notify_all();
        if (outcome != nullptr) changed_.wait(lock, [&] { return outcome->has_value(); });
    }

private:
    // The main thread's own destructors run before every exit handler, even those that LLVM registers during a job.
    struct ExitGuard {
        ~ExitGuard() { stop_before_destructors(); }
    };

    struct Request {
        Job job;
        Outcome* outcome;
    };

    static bool start_thread() {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, kStackBytes);
        pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
        sigset_t all_signals;
        sigfillset(&all_signals);
        pthread_attr_setsigmask_np(&attributes, &all_signals);
        pthread_t thread{};
        const int status = pthread_create(&thread, &attributes, [](void*) -> void* { instance().serve(); }, nullptr);
        pthread_attr_destroy(&attributes);
        return status == 0;
    }

    // `juliet` itself ends without running destructors. A host that calls `exit` runs LLVM's, so there the job at hand
    // must end first.
    static void stop_before_destructors() {
        CompileQueue& queue = instance();
        std::unique_lock lock(queue.mutex_);
        queue.is_stopped_ = true;
        queue.changed_.wait(lock, [&] { return !queue.is_busy_; });
    }

    // Jobs that are waited for lie at the front.
    Request take_most_urgent() {
        const auto wanted = [](const Request& each) { return each.job.last_wanted(); };
        const auto chosen =
            requests_.front().outcome != nullptr ? requests_.begin() : std::ranges::max_element(requests_, {}, wanted);
        Request request = std::move(*chosen);
        requests_.erase(chosen);
        return request;
    }

    // Memory has run out in the middle of a job. Whatever is not optimised yet stays so.
    [[noreturn]] static void give_up() {
        CompileQueue& queue = instance();
        {
            const std::lock_guard lock(queue.mutex_);
            queue.has_given_up_ = true;
            queue.is_busy_ = false;
            if (queue.awaited_ != nullptr) *queue.awaited_ = kNoRoom;
            for (const Request& request : queue.requests_) {
                if (request.outcome != nullptr) *request.outcome = kNoRoom;
            }
            queue.changed_.notify_all();
        }
        for (;;) pause();
    }

    [[noreturn]] void serve() {
        pthread_setname_np(pthread_self(), "juliet-llvm");
        std::unique_lock lock(mutex_);
        for (;;) {
            changed_.wait(lock, [&] { return !requests_.empty() && (!is_stopped_ || requests_.front().outcome); });
            Request request = take_most_urgent();
            is_busy_ = true;
            awaited_ = request.outcome;
            lock.unlock();
            give_up_thread = give_up;
            std::string error = run(request.job);
            give_up_thread = nullptr;
            lock.lock();
            is_busy_ = false;
            if (request.outcome != nullptr) {
                *request.outcome = std::move(error);
            } else if (!error.empty() && error != kNoRoom && !std::exchange(has_warned_, true)) {
                std::fprintf(stderr, "WARNING: hot code stays unoptimised: %s\n", error.c_str());
            }
            changed_.notify_all();
        }
    }

    static std::string run(Job& job) {
        static bool has_run = false;
        if (!has_address_space(has_run ? kRoomToCompile : kRoomToLoad)) return kNoRoom;
        has_run = true;
        machine::Backend* backend = optimizing_backend();
        // Exit handlers run last to first, and LLVM has just registered its own.
        [[maybe_unused]] static const int registered = std::atexit(stop_before_destructors);
        return backend != nullptr ? job.run(*backend, "llvm") : plugin_error();
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Request> requests_;
    Outcome* awaited_ = nullptr;  // of the job at hand
    bool has_thread_ = false;
    bool has_given_up_ = false;
    bool has_warned_ = false;
    bool is_busy_ = false;
    bool is_stopped_ = false;
};

}  // namespace

void optimize_later(Job job) { CompileQueue::instance().submit(std::move(job), nullptr); }

std::string optimize_now(Job job) {
    Outcome outcome;
    const gc::BlockingRegion waiting;
    CompileQueue::instance().submit(std::move(job), &outcome);
    return outcome.value_or("");
}

}  // namespace juliet::jit
