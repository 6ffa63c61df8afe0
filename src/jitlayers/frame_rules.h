// What the unwind tables say about the frame that a return address leads back to.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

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

// How to leave a function at an instruction where it has no frame pointer of its own.
struct FramelessRule {
    uint64_t size;                 // from the stack pointer to the caller's, just below which the return address lies
    int64_t frame_pointer_offset;  // of the caller's frame pointer, from its stack pointer; 0 if that was not saved
};

// There is none if the function has a frame pointer there, or no table that can be read.
std::optional<FramelessRule> frameless_rule(uintptr_t instruction);
// The same for the code of the program and its shared libraries alone. Safe in a signal handler.
std::optional<FramelessRule> frameless_rule_in_file(uintptr_t instruction);

}  // namespace juliet::jit
