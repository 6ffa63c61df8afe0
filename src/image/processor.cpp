// The processor's features, as an image records them.
#include "image/image_file.h"

namespace juliet {

// The compiler's start-up code has already asked the processor, which is slow in a virtual machine.
uint64_t processor_features() {
    const bool features[] = {
#define JULIET_HAS(name) __builtin_cpu_supports(name)
        JULIET_HAS("sse3"),       JULIET_HAS("ssse3"),        JULIET_HAS("sse4.1"),
        JULIET_HAS("sse4.2"),     JULIET_HAS("popcnt"),       JULIET_HAS("avx"),
        JULIET_HAS("avx2"),       JULIET_HAS("bmi"),          JULIET_HAS("bmi2"),
        JULIET_HAS("fma"),        JULIET_HAS("avx512f"),      JULIET_HAS("avx512vl"),
        JULIET_HAS("avx512bw"),   JULIET_HAS("avx512dq"),     JULIET_HAS("avx512cd"),
        JULIET_HAS("avx512vbmi"), JULIET_HAS("avx512vbmi2"),  JULIET_HAS("avx512ifma"),
        JULIET_HAS("avx512vnni"), JULIET_HAS("avx512bitalg"), JULIET_HAS("avx512vpopcntdq"),
        JULIET_HAS("gfni"),       JULIET_HAS("sse4a"),        JULIET_HAS("fma4"),
        JULIET_HAS("xop"),
#undef JULIET_HAS
    };
    uint64_t bits = 0;
    for (size_t i = 0; i < std::size(features); ++i) bits |= uint64_t{features[i]} << i;
    return bits;
}

}  // namespace juliet
