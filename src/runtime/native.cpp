#include "runtime/native.h"

#include <span>

// The linker defines these around the section.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" __attribute__((visibility("hidden"))) const juliet::NativeEntry __start_juliet_natives[];
extern "C" __attribute__((visibility("hidden"))) const juliet::NativeEntry __stop_juliet_natives[];
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace juliet {

void* find_native(std::string_view name) {
    for (const NativeEntry& entry : std::span(__start_juliet_natives, __stop_juliet_natives)) {
        if (entry.name == name) return entry.address;
    }
    return nullptr;
}

}  // namespace juliet
