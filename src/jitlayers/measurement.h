// While a program measures its allocations, all that it calls is compiled first, since the interpreter boxes every
// value. What the compiler allocates meanwhile is left out of the measurement.
#pragma once

#include <cstdint>

namespace juliet::jit {

void set_measuring(bool begins);  // measurements may nest
bool is_measuring();

// Lasts while the compiler works.
class UnmeasuredScope {
public:
    explicit UnmeasuredScope(bool is_outermost);
    ~UnmeasuredScope();
    UnmeasuredScope(const UnmeasuredScope&) = delete;
    UnmeasuredScope& operator=(const UnmeasuredScope&) = delete;

private:
    bool is_counting_;
    uint64_t bytes_ = 0;
    uint64_t objects_ = 0;
};

}  // namespace juliet::jit
