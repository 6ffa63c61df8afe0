#include "image/processor.h"

#include "jitlayers/plugin_loader.h"

// clang-format off
#define JULIET_FEATURES(X) \
    X("sse3") X("ssse3") X("sse4.1") X("sse4.2") X("popcnt") X("avx") X("avx2") X("bmi") X("bmi2") X("fma") \
    X("avx512f") X("avx512vl") X("avx512bw") X("avx512dq") X("avx512cd") X("avx512vbmi") X("avx512vbmi2") \
    X("avx512ifma") X("avx512vnni") X("avx512bitalg") X("avx512vpopcntdq") X("gfni") X("sse4a") X("fma4") X("xop")
// clang-format on

namespace juliet {

// The compiler's start-up code has already asked the processor, which is slow in a virtual machine.
uint64_t processor_features() {
    uint64_t bits = 0;
#define JULIET_ADD(name) bits = bits << 1 | (__builtin_cpu_supports(name) ? 1 : 0);
    JULIET_FEATURES(JULIET_ADD)
#undef JULIET_ADD
    return bits;
}

uint64_t processor_features(const std::string& cpu) {
    uint64_t bits = 0;
#define JULIET_ADD(name) bits = bits << 1 | (jit::plugin_linker()->has_feature(cpu, name) ? 1 : 0);
    JULIET_FEATURES(JULIET_ADD)
#undef JULIET_ADD
    return bits;
}

}  // namespace juliet
