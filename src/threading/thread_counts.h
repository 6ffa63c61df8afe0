// How many threads each pool has.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace juliet::threading {

constexpr uint32_t kMostThreadsInPool = 1024;

struct ThreadCounts {
    uint32_t workers = 1;  // in the default pool
    uint32_t interactive = 1;

    bool operator==(const ThreadCounts&) const = default;
};

std::optional<ThreadCounts> parse_thread_counts(std::string_view text);  // "N" or "N,M"
ThreadCounts thread_counts();

}  // namespace juliet::threading
