// The executable memory of baseline code, and how exceptions unwind it.
#pragma once

#include <cstdint>
#include <span>

namespace juliet::baseline {

// A call that has a handler is followed by a no-op made of these bytes and a 32-bit distance, from the end of the
// no-op to the landing pad. The pad is entered with the `_Unwind_Exception*` in rax. So no table is needed.
constexpr uint8_t kHandlerMark[] = {0x0F, 0x1F, 0x80};

// Copies position-independent code to where it can run for ever. Null if there is no memory for it.
uint8_t* install_code(std::span<const uint8_t> code);

}  // namespace juliet::baseline
