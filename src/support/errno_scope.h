// Julia code reads `errno` some steps after a `ccall`. Compiling, collecting or finding a symbol may come between.
#pragma once

#include <cerrno>

namespace juliet {

// Leaves `errno` as it found it.
class ErrnoScope {
public:
    ErrnoScope() : saved_(errno) {}
    ~ErrnoScope() { errno = saved_; }
    ErrnoScope(const ErrnoScope&) = delete;
    ErrnoScope& operator=(const ErrnoScope&) = delete;

private:
    int saved_;
};

}  // namespace juliet
