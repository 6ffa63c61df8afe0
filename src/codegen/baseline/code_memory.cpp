// Code is packed into large regions. Each has a single unwind entry, since libgcc searches the entries one by one.
// The entry describes a complete frame, which is enough: only calls unwind.
#include "codegen/baseline/code_memory.h"

#include <sys/mman.h>
#include <unwind.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "codegen/baseline/allocation.h"

extern "C" void __register_frame(void* entries);  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace juliet::baseline {
namespace {

constexpr size_t kRegionSize = size_t{32} << 20;
constexpr size_t kSmallestRegionSize = size_t{64} << 10;  // when addresses are scarce
constexpr size_t kUnwindEntrySpace = 128;                 // at the start of each region
constexpr size_t kCodeAlignment = 16;

_Unwind_Reason_Code personality(int /*version*/, _Unwind_Action actions, _Unwind_Exception_Class /*kind*/,
                                _Unwind_Exception* exception, _Unwind_Context* context) {
    const auto* next = reinterpret_cast<const uint8_t*>(_Unwind_GetIP(context));
    if (std::memcmp(next, kHandlerMark, sizeof(kHandlerMark)) != 0 || (actions & _UA_FORCE_UNWIND) != 0) {
        return _URC_CONTINUE_UNWIND;
    }
    if ((actions & _UA_SEARCH_PHASE) != 0) return _URC_HANDLER_FOUND;
    int32_t distance = 0;
    std::memcpy(&distance, next + sizeof(kHandlerMark), sizeof(distance));
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(0), reinterpret_cast<_Unwind_Word>(exception));
    _Unwind_SetIP(context, reinterpret_cast<_Unwind_Ptr>(next + sizeof(kHandlerMark) + sizeof(distance) + distance));
    return _URC_INSTALL_CONTEXT;
}

// Writes a CIE and an FDE in the format of `.eh_frame`, to memory that is zero.
void write_unwind_entry(uint8_t* start, const uint8_t* code, size_t code_size) {
    constexpr uint8_t kDefineFrameAddress = 0x0C;
    constexpr uint8_t kSavedAtOffset = 0x80;
    constexpr uint8_t kRbp = 6;  // as DWARF numbers it; rbx and r12 to r15 keep their numbers
    constexpr uint8_t kReturnAddress = 16;
    constexpr uint8_t kMinusEight = 0x78;
    constexpr uint32_t kCieSize = 48;
    constexpr uint32_t kFdeSize = 32;

    uint8_t* next = start;
    const auto put = [&]<class... Fields>(Fields... fields) {
        ((std::memcpy(next, static_cast<const void*>(&fields), sizeof(Fields)), next += sizeof(Fields)), ...);
    };
    const auto put_bytes = [&](auto... bytes) { put(static_cast<uint8_t>(bytes)...); };
    put(kCieSize - 4, uint32_t{0});
    put_bytes(1, 'z', 'P', 0, 1, kMinusEight, kReturnAddress, 1 + sizeof(void*), 0);
    put(reinterpret_cast<uintptr_t>(&personality));
    put_bytes(kDefineFrameAddress, kRbp, 16, kSavedAtOffset | kReturnAddress, 1, kSavedAtOffset | kRbp, 2);
    uint8_t words_below = 3;
    for (const Register saved : kSavedRegisters) put_bytes(kSavedAtOffset | saved, words_below++);

    next = start + kCieSize;
    put(kFdeSize - 4, kCieSize + 4, reinterpret_cast<uintptr_t>(code), code_size);
}

std::mutex region_mutex;
uint8_t* region_cursor = nullptr;
size_t region_room = 0;

bool open_region(size_t code_size) {
    size_t size = 0;
    void* memory = MAP_FAILED;
    for (size_t wanted = kRegionSize; memory == MAP_FAILED && wanted >= kSmallestRegionSize; wanted /= 8) {
        size = std::max(wanted, code_size + kUnwindEntrySpace);
        memory =
            mmap(nullptr, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    if (memory == MAP_FAILED) return false;
    madvise(memory, size, MADV_NOHUGEPAGE);  // clearing one would take longer than most compilations
    auto* start = static_cast<uint8_t*>(memory);
    region_cursor = start + kUnwindEntrySpace;
    region_room = size - kUnwindEntrySpace;
    write_unwind_entry(start, region_cursor, region_room);
    __register_frame(start);
    return true;
}

}  // namespace

uint8_t* install_code(std::span<const uint8_t> code) {
    // The personality routine reads a few bytes past the last call.
    const size_t size = (code.size() + sizeof(kHandlerMark) + kCodeAlignment - 1) & ~(kCodeAlignment - 1);
    const std::scoped_lock guard(region_mutex);
    if (size > region_room && !open_region(size)) return nullptr;
    uint8_t* address = region_cursor;
    region_cursor += size;
    region_room -= size;
    std::memcpy(address, code.data(), code.size());
    return address;
}

}  // namespace juliet::baseline
