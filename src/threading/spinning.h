// Waiting for what another thread will do within a few instructions.
#pragma once

#include <sched.h>

#include <atomic>
#include <cstdint>

namespace juliet::threading {

// Soon gives the processor away, since the other thread may be waiting for it.
class Backoff {
public:
    void pause() {
        constexpr int kBusyRounds = 32;
        if (rounds_ == kBusyRounds) {
            sched_yield();
            return;
        }
        ++rounds_;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }

private:
    int rounds_ = 0;
};

// Holds the lock `word`. There must be no safepoint in its scope, since those who wait cannot stop for a collection.
class SpinGuard {
public:
    explicit SpinGuard(std::atomic<uint64_t>& word) : word_(word) {
        for (Backoff backoff; word.exchange(1, std::memory_order_acquire) != 0;) {
            while (word.load(std::memory_order_relaxed) != 0) backoff.pause();
        }
    }
    ~SpinGuard() { word_.store(0, std::memory_order_release); }
    SpinGuard(const SpinGuard&) = delete;
    SpinGuard& operator=(const SpinGuard&) = delete;

private:
    std::atomic<uint64_t>& word_;
};

}  // namespace juliet::threading
