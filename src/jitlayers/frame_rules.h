// What the unwind tables say about the frame that a return address leads back to.
#pragma once

#include <array>
#include <cstdint>

namespace juliet::jit {

struct FrameRule {
    enum class Role : uint8_t {
        Passive,   // an exception passes through it
        CleansUp,  // it runs destructors, and lets the exception go on
        Other,     // it may catch, or is not a plain frame with a frame pointer
    };

    Role role = Role::Other;
    uint32_t saved = 0;                    // a bit for each of the caller's registers that it keeps, by DWARF's numbers
    std::array<int32_t, 32> offsets = {};  // of those, from the frame pointer
};

FrameRule frame_rule(uintptr_t return_address);

}  // namespace juliet::jit
