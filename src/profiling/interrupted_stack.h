// Reading the stack of a thread that a signal has interrupted at any instruction.
#pragma once

#include <ucontext.h>

#include <array>
#include <vector>

#include "runtime/method.h"

namespace juliet::profiling {

// It refers only to objects that live for ever: symbols, and the instances of methods.
struct SampledFrame {
    enum class Kind : uint8_t {
        Interrupted,  // `where` is the address of the next instruction
        Returning,    // `where` is a return address
        Interpreted,  // `where` is a statement of the instance `object`
        TopLevel,     // `where` is a line of the file `object`
        Compiling,
        Collecting,
    };

    Kind kind;
    uintptr_t where = 0;
    Value object = nullptr;

    auto operator<=>(const SampledFrame&) const = default;
};

class InterruptedStack {
public:
    // For the signal handler: it takes no lock, allocates nothing, and reads only the part of the stack that is in use.
    // False if the thread was between two stacks.
    bool read(const TaskState* task, const ucontext_t& context);

    // Innermost first, without the runtime's own frames between those of Julia code. Not for a signal handler.
    [[nodiscard]] std::vector<SampledFrame> frames() const;

private:
    static constexpr size_t kMostFrames = 8192;

    struct Registers {
        uintptr_t instruction;
        uintptr_t stack;
        uintptr_t frame;
    };

    bool add(SampledFrame frame);
    bool add(const InterpretedFrame& frame);
    void leave_frames_without_pointer(Registers& registers, uintptr_t top);
    [[nodiscard]] uintptr_t skipped_caller() const;

    size_t count_;
    std::array<uintptr_t, 2> top_words_;
    bool has_left_first_frame_;
    bool is_compiling_;
    bool is_collecting_;
    std::array<SampledFrame, kMostFrames> frames_;
};

}  // namespace juliet::profiling
