// Takes samples of the threads that run Julia code, each time that one has used so much processor time.
//
// A thread of its own sends SIGPROF to each thread that is due, and later collects what the handler wrote. The handler
// is installed only while a sampler exists.
#pragma once

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <functional>
#include <map>
#include <thread>

#include "profiling/interrupted_stack.h"

namespace juliet::profiling {

struct Sample {
    std::vector<SampledFrame> frames;
    int32_t thread;  // as `threadid` gives it
    uintptr_t task;
    uint64_t time;  // in nanoseconds
};

// At most one exists at a time.
class Sampler {
public:
    // `deliver` runs on the sampler's thread, and must not touch the heap. Throws `std::system_error` on failure.
    Sampler(std::chrono::nanoseconds interval, std::function<void(const Sample&)> deliver);
    ~Sampler();
    Sampler(const Sampler&) = delete;
    Sampler& operator=(const Sampler&) = delete;

    struct Mailbox;

private:
    struct Thread {
        std::chrono::nanoseconds sampled_up_to;  // on its own clock
        Mailbox* mailbox = nullptr;
    };

    void run();
    void find_threads(bool is_first_time);
    bool sample_if_due(pid_t id, Thread& thread);  // false if the thread has ended
    void collect(Mailbox& mailbox);
    void retire(Thread& thread);

    const std::chrono::nanoseconds interval_;
    const std::function<void(const Sample&)> deliver_;
    std::map<pid_t, Thread> threads_;
    struct sigaction earlier_action_{};
    std::mutex mutex_;
    std::condition_variable stopping_;
    bool is_stopping_ = false;
    std::thread worker_;
};

}  // namespace juliet::profiling
