// Where each live range lies: in one register or one place in the frame, for all its life.
//
// All functions have one frame shape, so that one unwind entry describes them:
//
//     rbp + 8     the return address
//     rbp         the caller's rbp
//     rbp - 8...  `kSavedRegisters`, whether or not the function uses them
//     ...         slots, homes, and the registers that are set aside around calls
//     rsp         the arguments that calls pass on the stack
#pragma once

#include "codegen/baseline/analysis.h"

namespace juliet::baseline {

// General registers by their number in the instruction set, followed by the vector registers.
// rax, rcx, rdx, xmm14 and xmm15 are never homes: the code of any instruction may overwrite them.
using Register = uint8_t;
using RegisterSet = uint32_t;
constexpr Register kFirstVectorRegister = 16;
constexpr Register kRegisterCount = 32;
constexpr Register kInFrame = kRegisterCount;
constexpr Register kSavedRegisters[] = {3, 12, 13, 14, 15};  // rbx and r12 to r15

struct Home {
    Register where = kInFrame;
    int32_t offset = 0;  // from rbp; 0 for a range that is empty

    bool operator==(const Home&) const = default;
};

struct Allocation {
    std::vector<Home> homes;             // of each range
    std::vector<int32_t> slot_offsets;   // from rbp
    std::vector<RegisterSet> set_aside;  // for each call site, the live registers that the callee may overwrite
    int32_t aside_offsets[kRegisterCount] = {};
    RegisterSet used = 0;
    uint32_t frame_size = 0;  // from rbp down to rsp
};

// Gives out the places of arguments in the order of the System V convention.
class ArgumentPlaces {
public:
    Home next(Type type);  // an offset counts from the first argument on the stack
    [[nodiscard]] uint32_t vector_count() const { return vectors_; }
    [[nodiscard]] uint32_t stack_size() const { return stack_size_; }

private:
    uint32_t integers_ = 0;
    uint32_t vectors_ = 0;
    uint32_t stack_size_ = 0;
};

Allocation allocate_homes(const Analysis& analysis);

}  // namespace juliet::baseline
