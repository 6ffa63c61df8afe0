// Failing at once on an impossible state. Nothing that a Julia program does may lead here.
#pragma once

namespace juliet {

[[noreturn]] __attribute__((format(printf, 1, 2))) void fatal(const char* format, ...);

}  // namespace juliet

#ifdef JULIET_ASSERTIONS
#define JULIET_ASSERT(condition) \
    ((condition) ? void() : ::juliet::fatal("%s:%d: assertion failed: %s", __FILE__, __LINE__, #condition))
#else
#define JULIET_ASSERT(condition) (static_cast<void>(sizeof(!(condition))))
#endif
