// How large and how deeply nested code may be. docs/limits.md states these to users.
#pragma once

#include <cstddef>
#include <string>

namespace juliet {

constexpr size_t kDeepestSyntax = 20'000;
constexpr size_t kDeepestMacroCalls = 2'000;
// A subtree counts wherever it occurs, so a tree that shares its parts cannot take exponential time.
constexpr size_t kMostSyntaxNodes = 10'000'000;

// Lowering repeats some syntax, such as defaults and declared types, which doubles the work where it is nested.
constexpr size_t most_lowered_nodes(size_t syntax_size) { return 4'000'000 + 256 * syntax_size; }

inline std::string too_deep_message() {
    return "expression is nested more than " + std::to_string(kDeepestSyntax) + " levels deep";
}

// One more level for as long as it lives.
class Nesting {
public:
    explicit Nesting(size_t& depth) : depth_(depth) { ++depth; }
    ~Nesting() { --depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

private:
    size_t& depth_;
};

}  // namespace juliet
