// The functions of the C library that a program may call. Naming them here puts them in the prelinked runtime, and
// linking a program drops this list and those that it does not call.
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace juliet::wasm {
namespace {

// Giving `Function` picks C's own among the overloads.
template <class Function>
const void* entry(Function* function) {
    return reinterpret_cast<const void*>(function);
}

}  // namespace

#define JULIET_UNARY(name) entry<double(double)>(::name), entry(::name##f)
#define JULIET_BINARY(name) entry<double(double, double)>(::name), entry(::name##f)

void list_c_functions(void (*take)(const void* function)) {
    for (const void* function : {JULIET_UNARY(sin),
                                 JULIET_UNARY(cos),
                                 JULIET_UNARY(tan),
                                 JULIET_UNARY(asin),
                                 JULIET_UNARY(acos),
                                 JULIET_UNARY(atan),
                                 JULIET_UNARY(sinh),
                                 JULIET_UNARY(cosh),
                                 JULIET_UNARY(tanh),
                                 JULIET_UNARY(asinh),
                                 JULIET_UNARY(acosh),
                                 JULIET_UNARY(atanh),
                                 JULIET_UNARY(exp),
                                 JULIET_UNARY(exp2),
                                 JULIET_UNARY(exp10),
                                 JULIET_UNARY(expm1),
                                 JULIET_UNARY(log),
                                 JULIET_UNARY(log2),
                                 JULIET_UNARY(log10),
                                 JULIET_UNARY(log1p),
                                 JULIET_UNARY(cbrt),
                                 JULIET_UNARY(round),
                                 JULIET_BINARY(atan2),
                                 JULIET_BINARY(hypot),
                                 JULIET_BINARY(pow),
                                 JULIET_BINARY(fmod),
                                 JULIET_BINARY(remainder),
                                 JULIET_BINARY(fmin),
                                 JULIET_BINARY(fmax),
                                 entry<double(double, int)>(::ldexp),
                                 entry<double(double, double, double)>(::fma),
                                 entry(::fmaf),
                                 entry<void*(const void*, int, size_t)>(::memchr),
                                 entry(::memrchr),
                                 entry(::memcmp),
                                 entry(::memcpy),
                                 entry(::memmem),
                                 entry(::memmove),
                                 entry(::memset),
                                 entry(::strcmp),
                                 entry(::strlen),
                                 entry(::malloc),
                                 entry(::calloc),
                                 entry(::realloc),
                                 entry(::free),
                                 entry(::getentropy),
                                 entry(::getenv),
                                 entry(::setenv),
                                 entry(::unsetenv),
                                 entry(::strerror),
                                 entry(::usleep),
                                 entry(::read),
                                 entry(::write),
                                 entry(::_exit)})
        take(function);
}

}  // namespace juliet::wasm
