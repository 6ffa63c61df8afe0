// Reads the part of `.eh_frame` and of the call-site tables that compilers use for ordinary functions, as the Linux
// Standard Base describes them. Anything else makes a frame `Role::Other`.
#include "jitlayers/frame_rules.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "codegen/baseline/code_memory.h"

namespace juliet::jit {
namespace {

struct Bases {
    void* text;
    void* data;
    uintptr_t function;
};

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const uint8_t* _Unwind_Find_FDE(uintptr_t address, Bases* bases);

using Role = FrameRule::Role;

constexpr uint8_t kOmitted = 0xFF;
constexpr uint64_t kFramePointer = 6;
constexpr uint64_t kStackPointer = 7;
constexpr int64_t kFrameAddressOffset = 16;  // from the frame pointer

struct Reader {
    const uint8_t* next;

    template <class T>
    T fixed() {
        T value;
        std::memcpy(&value, next, sizeof(T));
        next += sizeof(T);
        return value;
    }

    uint64_t leb128(bool is_signed = false) {
        uint64_t value = 0;
        for (int shift = 0;; shift += 7) {
            const auto byte = fixed<uint8_t>();
            value |= uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80)
                return is_signed && byte >= 0x40 && shift < 57 ? value | ~uint64_t{0} << (shift + 7) : value;
        }
    }

    uint64_t encoded(uint8_t encoding) {
        const auto place = reinterpret_cast<uintptr_t>(next);
        uint64_t value = 0;
        switch (encoding & 0x0F) {
            case 0x01: value = leb128(); break;
            case 0x03: value = fixed<uint32_t>(); break;
            case 0x0B: value = static_cast<int64_t>(fixed<int32_t>()); break;
            default: value = fixed<uint64_t>();
        }
        return value != 0 && (encoding & 0x70) == 0x10 ? place + value : value;
    }
};

// The state of the table of rules, at one address in a function.
class RuleMachine {
public:
    RuleMachine(uint64_t code_scale, int64_t data_scale, uint64_t offset)
        : code_scale_(code_scale), data_scale_(data_scale), wanted_(offset) {}

    bool run(Reader program, const uint8_t* end) {
        while (program.next < end && position_ <= wanted_) {
            if (!step(program)) return false;
        }
        return true;
    }

    [[nodiscard]] FrameRule result(Role role) const {
        FrameRule rule = row_.rule;
        rule.role = row_.base == kFramePointer && row_.base_offset == kFrameAddressOffset ? role : Role::Other;
        return rule;
    }

    [[nodiscard]] std::optional<FramelessRule> frameless_result() const {
        if (row_.base != kStackPointer) return std::nullopt;
        const bool is_saved = (row_.rule.saved >> kFramePointer & 1) != 0;
        return FramelessRule{row_.base_offset, is_saved ? row_.rule.offsets[kFramePointer] - kFrameAddressOffset : 0};
    }

private:
    struct Row {
        FrameRule rule;
        uint64_t base = 0;
        uint64_t base_offset = 0;
    };

    bool step(Reader& program) {
        const auto op = program.fixed<uint8_t>();
        const uint8_t operand = op & 0x3F;
        switch (op < 0x40 ? op : op & 0xC0) {
            case 0x00: break;
            case 0x40: position_ += operand * code_scale_; break;
            case 0x02: position_ += program.fixed<uint8_t>() * code_scale_; break;
            case 0x03: position_ += program.fixed<uint16_t>() * code_scale_; break;
            case 0x04: position_ += program.fixed<uint32_t>() * code_scale_; break;
            case 0x80:  // a register is saved
                if (operand >= row_.rule.offsets.size()) return false;
                row_.rule.saved |= 1U << operand;
                row_.rule.offsets[operand] =
                    static_cast<int32_t>(kFrameAddressOffset + data_scale_ * static_cast<int64_t>(program.leb128()));
                break;
            case 0xC0: row_.rule.saved &= ~(1U << (operand % 32)); break;
            case 0x0A:
                if (remembered_count_ == remembered_.size()) return false;
                remembered_[remembered_count_++] = row_;
                break;
            case 0x0B:
                if (remembered_count_ == 0) return false;
                row_ = remembered_[--remembered_count_];
                break;
            case 0x0C:
                row_.base = program.leb128();
                row_.base_offset = program.leb128();
                break;
            case 0x0D: row_.base = program.leb128(); break;
            case 0x0E: row_.base_offset = program.leb128(); break;
            case 0x2E: program.leb128(); break;  // the size of pushed arguments
            default: return false;
        }
        return true;
    }

    uint64_t code_scale_;
    int64_t data_scale_;
    uint64_t wanted_;
    uint64_t position_ = 0;
    Row row_;
    std::array<Row, 4> remembered_;
    size_t remembered_count_ = 0;
};

Role role_in_call_sites(Reader table, uint64_t offset) {
    if (table.fixed<uint8_t>() != kOmitted) return Role::Other;
    if (table.fixed<uint8_t>() != kOmitted) table.leb128();
    const auto encoding = table.fixed<uint8_t>();
    const uint64_t size = table.leb128();
    for (const uint8_t* end = table.next + size; table.next < end;) {
        const uint64_t start = table.encoded(encoding);
        const uint64_t length = table.encoded(encoding);
        const uint64_t landing_pad = table.encoded(encoding);
        const uint64_t action = table.leb128();
        if (offset - start >= length) continue;
        if (landing_pad == 0) return Role::Passive;
        return action == 0 ? Role::CleansUp : Role::Other;
    }
    return Role::Other;
}

const uint8_t* end_of_entry(const uint8_t* entry) { return entry + 4 + Reader{entry}.fixed<uint32_t>(); }

// What an entry says about one instruction.
struct Reading {
    RuleMachine machine;
    uint64_t offset;      // in the function
    uint64_t call_sites;  // the address of their table, or 0
};

std::optional<Reading> read_entry(const uint8_t* fde, uintptr_t instruction) {
    if (fde == nullptr) return {};
    const uint8_t* cie = fde + 4 - Reader{fde + 4}.fixed<uint32_t>();
    const std::string_view augmentation(reinterpret_cast<const char*>(cie + 9));
    if (!augmentation.starts_with('z') || augmentation.find_first_not_of("zPLR") != std::string_view::npos) return {};

    Reader common{cie + 10 + augmentation.size()};
    const uint64_t code_scale = common.leb128();
    const auto data_scale = static_cast<int64_t>(common.leb128(true));
    common.leb128();  // the column of the return address
    common.leb128();  // the size of what follows
    uint8_t address_encoding = 0;
    uint8_t table_encoding = kOmitted;
    for (const char letter : augmentation.substr(1)) {
        const auto encoding = common.fixed<uint8_t>();
        if (letter == 'P') common.encoded(encoding);
        if (letter == 'L') table_encoding = encoding;
        if (letter == 'R') address_encoding = encoding;
    }

    Reader own{fde + 8};
    const uint64_t offset = instruction - own.encoded(address_encoding);
    if (offset >= own.encoded(address_encoding & 0x0F)) return {};
    const uint64_t extra_size = own.leb128();
    const uint64_t table = table_encoding != kOmitted ? Reader{own.next}.encoded(table_encoding) : 0;
    own.next += extra_size;

    RuleMachine machine(code_scale, data_scale, offset);
    if (!machine.run(common, end_of_entry(cie)) || !machine.run(own, end_of_entry(fde))) return {};
    return Reading{machine, offset, table};
}

const uint8_t* find_entry(uintptr_t instruction) {
    Bases bases{};
    return _Unwind_Find_FDE(instruction, &bases);
}

// Searches the index in `.eh_frame_hdr`, in the one form that linkers write. `_Unwind_Find_FDE` would take a lock.
const uint8_t* find_entry_in_file(uintptr_t instruction) {
    struct IndexRow {
        int32_t function;
        int32_t entry;
    };
    constexpr uint8_t kForm[] = {1, 0x1B, 0x03, 0x3B};  // the version, and the encodings of the three parts
    dl_find_object file{};
    if (_dl_find_object(reinterpret_cast<void*>(instruction), &file) != 0) return nullptr;
    const auto* index = static_cast<const uint8_t*>(file.dlfo_eh_frame);
    if (index == nullptr || std::memcmp(index, kForm, sizeof(kForm)) != 0) return nullptr;
    const std::span rows(reinterpret_cast<const IndexRow*>(index + 12), Reader{index + 8}.fixed<uint32_t>());
    const auto wanted = static_cast<int32_t>(instruction - reinterpret_cast<uintptr_t>(index));
    const auto after = std::ranges::upper_bound(rows, wanted, {}, &IndexRow::function);
    return after != rows.begin() ? index + std::prev(after)->entry : nullptr;
}

}  // namespace

std::optional<FramelessRule> frameless_rule(uintptr_t instruction) {
    const std::optional<Reading> reading = read_entry(find_entry(instruction), instruction);
    return reading ? reading->machine.frameless_result() : std::nullopt;
}

std::optional<FramelessRule> frameless_rule_in_file(uintptr_t instruction) {
    const std::optional<Reading> reading = read_entry(find_entry_in_file(instruction), instruction);
    return reading ? reading->machine.frameless_result() : std::nullopt;
}

FrameRule frame_rule(uintptr_t return_address) {
    const std::optional<Reading> reading = read_entry(find_entry(return_address - 1), return_address - 1);
    if (!reading) return {};
    const auto& [machine, offset, table] = *reading;
    if (table != 0) return machine.result(role_in_call_sites({reinterpret_cast<const uint8_t*>(table)}, offset));
    const bool is_marked = std::memcmp(reinterpret_cast<const void*>(return_address), baseline::kHandlerMark,
                                       sizeof(baseline::kHandlerMark)) == 0;
    return machine.result(is_marked ? Role::Other : Role::Passive);
}

}  // namespace juliet::jit
