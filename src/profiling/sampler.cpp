// The kernel's own timers of processor time fire only on its tick, which may be as seldom as every 10 ms.
#include "profiling/sampler.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <system_error>

#include "support/errno_scope.h"
#include "threading/pool.h"

namespace juliet::profiling {

using std::chrono::nanoseconds;

// Never freed: a handler may begin after its request was withdrawn.
struct Sampler::Mailbox {
    enum class State : uint8_t { Empty, Requested, Writing, Filled };

    std::atomic<State> state = State::Empty;
    int32_t thread;
    uintptr_t task;
    uint64_t time;
    InterruptedStack stack;
};

namespace {

using Mailbox = Sampler::Mailbox;
using State = Mailbox::State;

constexpr const char* kThreadFolder = "/proc/self/task";
constexpr nanoseconds kTimeBetweenSearches = std::chrono::milliseconds(5);
constexpr int kMostSamplesOwed = 4;

std::vector<Mailbox*>& spare_mailboxes() {
    static auto* const spare = new std::vector<Mailbox*>;
    return *spare;
}

Mailbox* take_mailbox() {
    if (spare_mailboxes().empty()) return new Mailbox;
    Mailbox* mailbox = spare_mailboxes().back();
    spare_mailboxes().pop_back();
    return mailbox;
}

std::optional<nanoseconds> read_clock(clockid_t clock) {
    timespec time{};
    if (clock_gettime(clock, &time) != 0) return std::nullopt;
    return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

// Linux names a thread's clock of processor time after the thread.
std::optional<nanoseconds> processor_time(pid_t thread) { return read_clock(~thread * 8 + 6); }

// A signal would cut short the sleep of a thread that is not.
bool is_runnable(pid_t thread) {
    const int file =
        open((std::string(kThreadFolder) + "/" + std::to_string(thread) + "/stat").c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    char text[64];
    const std::string_view start(text, std::max<ssize_t>(read(file, text, sizeof(text)), 0));
    close(file);
    return start.substr(start.rfind(')') + 1).starts_with(" R");
}

int32_t id_of_thread_running(const TaskState* task) {
    for (int32_t id = threading::worker_count(); id > 1; --id) {
        if (threading::worker_with_id(id)->running.load() == task) return id;
    }
    return 1;
}

void take_sample(int /*signal*/, siginfo_t* request, void* context) {
    const ErrnoScope errno_scope;
    if (request->si_code != SI_QUEUE || request->si_pid != getpid()) return;
    auto* mailbox = static_cast<Mailbox*>(request->si_value.sival_ptr);
    if (State expected = State::Requested; !mailbox->state.compare_exchange_strong(expected, State::Writing)) return;
    const TaskState* task = current_task();
    if (task == nullptr || !mailbox->stack.read(task, *static_cast<ucontext_t*>(context))) {
        mailbox->state = State::Empty;
        return;
    }
    mailbox->thread = id_of_thread_running(task);
    mailbox->task = task->object != nullptr ? reinterpret_cast<uintptr_t>(task->object) : task->stack.top;
    mailbox->time = read_clock(CLOCK_MONOTONIC).value_or(nanoseconds(1)).count();
    mailbox->state = State::Filled;
}

void request_sample(pid_t thread, Mailbox* mailbox) {
    siginfo_t request{};
    request.si_signo = SIGPROF;
    request.si_code = SI_QUEUE;
    request.si_pid = getpid();
    request.si_value.sival_ptr = mailbox;
    mailbox->state = State::Requested;
    syscall(SYS_rt_tgsigqueueinfo, getpid(), thread, SIGPROF, &request);
}

}  // namespace

Sampler::Sampler(nanoseconds interval, std::function<void(const Sample&)> deliver)
    : interval_(interval), deliver_(std::move(deliver)) {
    find_threads(true);
    if (threads_.empty()) throw std::system_error(errno, std::generic_category(), kThreadFolder);
    const std::lock_guard lock(mutex_);  // holds the thread back until there is a handler
    worker_ = std::thread([this] { run(); });
    struct sigaction action{};
    action.sa_sigaction = take_sample;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(SIGPROF, &action, &earlier_action_);
}

Sampler::~Sampler() {
    std::unique_lock lock(mutex_);
    is_stopping_ = true;
    lock.unlock();
    stopping_.notify_one();
    worker_.join();
    std::signal(SIGPROF, SIG_IGN);  // drops the signals that are on their way
    sigaction(SIGPROF, &earlier_action_, nullptr);
    for (auto& [id, thread] : threads_) retire(thread);
}

void Sampler::run() {
    sigset_t all_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, nullptr);
    pthread_setname_np(pthread_self(), "juliet-profile");
    using Clock = std::chrono::steady_clock;
    Clock::time_point next = Clock::now() + interval_;
    Clock::time_point searched = Clock::now();
    for (std::unique_lock lock(mutex_); !stopping_.wait_until(lock, next, [&] { return is_stopping_; });) {
        const Clock::time_point now = Clock::now();
        next = std::max(next + interval_, now + interval_ / 2);
        if (now - searched >= kTimeBetweenSearches) {
            find_threads(false);
            searched = now;
        }
        for (auto each = threads_.begin(); each != threads_.end();) {
            each = sample_if_due(each->first, each->second) ? std::next(each) : threads_.erase(each);
        }
    }
}

void Sampler::find_threads(bool is_first_time) {
    DIR* folder = opendir(kThreadFolder);
    if (folder == nullptr) return;
    while (const dirent* entry = readdir(folder)) {
        const auto id = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
        if (id == 0 || threads_.contains(id)) continue;
        threads_[id] = {is_first_time ? processor_time(id).value_or(nanoseconds(0)) : nanoseconds(0)};
    }
    closedir(folder);
}

bool Sampler::sample_if_due(pid_t id, Thread& thread) {
    const std::optional<nanoseconds> used = processor_time(id);
    if (!used) {
        retire(thread);
        return false;
    }
    if (thread.mailbox != nullptr) collect(*thread.mailbox);
    if (thread.mailbox != nullptr && thread.mailbox->state != State::Empty) return true;
    if (*used - thread.sampled_up_to < interval_ || !is_runnable(id)) return true;
    thread.sampled_up_to = std::max(thread.sampled_up_to + interval_, *used - kMostSamplesOwed * interval_);
    if (thread.mailbox == nullptr) thread.mailbox = take_mailbox();
    request_sample(id, thread.mailbox);
    return true;
}

void Sampler::collect(Mailbox& mailbox) {
    if (mailbox.state != State::Filled) return;
    deliver_({mailbox.stack.frames(), mailbox.thread, mailbox.task, mailbox.time});
    mailbox.state = State::Empty;
}

void Sampler::retire(Thread& thread) {
    if (thread.mailbox == nullptr) return;
    State requested = State::Requested;
    thread.mailbox->state.compare_exchange_strong(requested, State::Empty);
    while (thread.mailbox->state == State::Writing) std::this_thread::yield();
    collect(*thread.mailbox);
    spare_mailboxes().push_back(thread.mailbox);
}

}  // namespace juliet::profiling
