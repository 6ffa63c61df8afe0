// Foreign code need not keep frame pointers, so unlike other backtraces this one reads unwind tables. Little here is
// safe in a signal handler: a second fault ends the process at once, and an alarm does if the report waits for a lock.
#include "runtime/crash_report.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <csignal>
#include <cstdarg>
#include <cstdio>

#include "runtime/code_info.h"
#include "runtime/method.h"

namespace juliet {
namespace {

constexpr int kFatalSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
constexpr size_t kReportStackSize = size_t{128} << 10;
constexpr unsigned kSecondsForReport = 10;
constexpr size_t kMostForeignFrames = 16;
constexpr size_t kMostJuliaFrames = 64;

bool is_reporting_enabled = false;
std::atomic<int> reported_signal = 0;

__attribute__((format(printf, 1, 2))) void say(const char* format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    const int length = std::vsnprintf(line, sizeof(line), format, arguments);
    va_end(arguments);
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line, std::min<size_t>(length, sizeof(line) - 1));
}

class StackPrinter {
public:
    explicit StackPrinter(const TaskState* task) : interpreted_(task != nullptr ? task->frame : nullptr) {}

    void print() {
        const auto step = [](_Unwind_Context* context, void* printer) {
            return static_cast<StackPrinter*>(printer)->visit(context) ? _URC_NO_REASON : _URC_END_OF_STACK;
        };
        _Unwind_Backtrace(step, this);
        print_interpreted_below(UINTPTR_MAX);
    }

private:
    bool visit(_Unwind_Context* context) {
        int is_interrupted = 0;
        const uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);
        has_left_handler_ = has_left_handler_ || is_interrupted != 0;
        if (!has_left_handler_) return true;
        print_interpreted_below(_Unwind_GetCFA(context));
        const uintptr_t return_address = address + is_interrupted;
        if (engine.is_generated_code != nullptr && engine.is_generated_code(return_address)) {
            gc::Vector<SourceFrame> frames;
            engine.describe_address(return_address, frames);
            print_julia(frames);
        } else if (julia_count_ == 0 && foreign_count_++ < kMostForeignFrames) {
            print_foreign(return_address - 1);
        }
        return julia_count_ < kMostJuliaFrames;
    }

    static void print_foreign(uintptr_t address) {
        Dl_info own{};
        Dl_info info{};
        dladdr(reinterpret_cast<void*>(&report_crashes), &own);
        if (dladdr(reinterpret_cast<void*>(address), &info) == 0 || info.dli_fbase == own.dli_fbase) return;
        say("  %s in %s+0x%zx\n", info.dli_sname != nullptr ? info.dli_sname : "unnamed function", info.dli_fname,
            address - reinterpret_cast<uintptr_t>(info.dli_fbase));
    }

    void print_interpreted_below(uintptr_t limit) {
        while (interpreted_ != nullptr && reinterpret_cast<uintptr_t>(interpreted_) < limit &&
               julia_count_ < kMostJuliaFrames) {
            gc::Vector<SourceFrame> frames;
            describe_statement(interpreted_->code, interpreted_->statement, core.nothing, frames);
            print_julia(frames);
            interpreted_ = interpreted_->caller;
        }
    }

    void print_julia(const gc::Vector<SourceFrame>& frames) {
        for (const SourceFrame& frame : frames) {
            say(" [%zu] %s at %s:%ld%s\n", ++julia_count_, frame.function->c_str(), frame.file->c_str(), frame.line,
                frame.is_inlined ? " [inlined]" : "");
        }
    }

    const InterpretedFrame* interpreted_;
    size_t foreign_count_ = 0;
    size_t julia_count_ = 0;
    bool has_left_handler_ = false;
};

void die_of_reported_signal(int /*number*/) {
    const int number = reported_signal;
    std::signal(number, SIG_DFL);
    sigset_t unblocked;
    sigemptyset(&unblocked);
    sigaddset(&unblocked, number);
    pthread_sigmask(SIG_UNBLOCK, &unblocked, nullptr);
    std::raise(number);
}

// After a call of an address that holds no code, unwinding has to begin at the caller.
void undo_wild_call(const siginfo_t* info, ucontext_t* context) {
#ifdef __x86_64__
    greg_t* registers = context->uc_mcontext.gregs;
    if (info->si_signo != SIGSEGV || info->si_addr != reinterpret_cast<void*>(registers[REG_RIP])) return;
    registers[REG_RIP] = *reinterpret_cast<greg_t*>(registers[REG_RSP]) - 1;
    registers[REG_RSP] += sizeof(greg_t);
#endif
}

void on_crash(int number, siginfo_t* info, void* context) {
    // Of threads that crash together, one reports.
    if (int none = 0; !reported_signal.compare_exchange_strong(none, number)) {
        sleep(kSecondsForReport);
        die_of_reported_signal(number);
    }
    std::signal(SIGALRM, die_of_reported_signal);
    alarm(kSecondsForReport);
    say("\njuliet: fatal signal %d (%s)", number, sigdescr_np(number));
    if (info->si_code > 0 && (number == SIGSEGV || number == SIGBUS)) {
        say(" at address 0x%zx", reinterpret_cast<uintptr_t>(info->si_addr));
    }
    say("\nStacktrace:\n");
    undo_wild_call(info, static_cast<ucontext_t*>(context));
    StackPrinter(current_task()).print();
    die_of_reported_signal(number);
}

}  // namespace

void report_crashes() {
    is_reporting_enabled = true;
    add_stack_for_crash_report();
    struct sigaction action{};
    action.sa_sigaction = on_crash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : kFatalSignals) sigaddset(&action.sa_mask, number);
    for (const int number : kFatalSignals) sigaction(number, &action, nullptr);
}

void add_stack_for_crash_report() {
    if (!is_reporting_enabled) return;
    void* memory = mmap(nullptr, kReportStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const stack_t stack{.ss_sp = memory, .ss_flags = 0, .ss_size = kReportStackSize};
    if (memory != MAP_FAILED) sigaltstack(&stack, nullptr);
}

}  // namespace juliet
