// Ending the process.
#include <unistd.h>

#include <cstdio>

#include "runtime/native.h"

namespace juliet {

// Static destructors do not run: another thread may still be compiling with what they would destroy.
JULIET_NATIVE(void, juliet_exit, (int status)) {
    std::fflush(nullptr);
    _exit(status);
}

}  // namespace juliet
