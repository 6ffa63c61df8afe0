// Reading the number of threads from the command line and the environment.
#include "threading/thread_counts.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "threading/threading.h"

namespace juliet::threading {
namespace {

std::optional<ThreadCounts> configured;

std::optional<uint32_t> parse_count(std::string_view text, uint32_t least) {
    uint32_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc() || end != text.end() || count < least || count > kMostThreadsInPool) return std::nullopt;
    return count;
}

uint32_t usable_processors() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? std::max(CPU_COUNT(&allowed), 1) : 1;
}

}  // namespace

std::optional<ThreadCounts> parse_thread_counts(std::string_view text) {
    const size_t comma = text.find(',');
    const std::string_view first = text.substr(0, comma);
    const std::optional<uint32_t> workers = first == "auto" ? usable_processors() : parse_count(first, 1);
    std::optional<uint32_t> interactive = text == "1" ? 0 : 1;  // who asks for one thread gets just one
    if (comma != std::string_view::npos && text.substr(comma + 1) != "auto") {
        interactive = parse_count(text.substr(comma + 1), 0);
    }
    if (!workers || !interactive) return std::nullopt;
    return ThreadCounts{*workers, *interactive};
}

std::string configure_threads(const char* option) {
    const char* source = "--threads";
    for (const char* variable : {"JULIA_NUM_THREADS", "JULIA_THREADS"}) {
        if (option != nullptr && *option != '\0') break;
        source = variable;
        option = std::getenv(variable);
    }
    configured = ThreadCounts();
    if (option == nullptr || *option == '\0') return {};
    if (const std::optional<ThreadCounts> counts = parse_thread_counts(option)) {
        configured = counts;
        return {};
    }
    const std::string most = std::to_string(kMostThreadsInPool);
    return std::string("invalid value \"") + option + "\" for " + source +
           ": expected N or N,M, where N is auto or 1 to " + most + " threads and M is auto or 0 to " + most +
           " interactive threads";
}

ThreadCounts thread_counts() {
    if (!configured) configure_threads(nullptr);
    return configured.value_or(ThreadCounts());
}

}  // namespace juliet::threading
