// Backward dataflow over sets that are mostly small. Values and then variables are numbered in one range.
#include "wasm/live_addresses.h"

#include <map>
#include <set>
#include <utility>

namespace juliet::wasm {
namespace {

using machine::kNone;
using machine::Op;

class Liveness {
public:
    Liveness(const machine::Function& function, const std::vector<bool>& is_safepoint)
        : function_(function),
          is_safepoint_(is_safepoint),
          first_variable_(function.instructions.size()),
          at_start_(function.blocks.size()) {}

    std::map<machine::ValueId, LiveAddresses> run() {
        do {
            has_changed_ = false;
            for (auto id = static_cast<machine::ValueId>(function_.instructions.size()); id-- > 0;) step_back(id);
        } while (has_changed_);
        return std::move(result_);
    }

private:
    void use(machine::ValueId id) {
        if (id == kNone) return;
        const machine::Instruction& source = function_.instructions[id];
        const bool is_task = source.op == Op::Parameter && source.a == 0;
        const bool is_fixed =
            source.op == Op::Constant || source.op == Op::SymbolAddress || source.op == Op::SlotAddress;
        if (machine::is_address(source.type) && !is_fixed && !is_task) live_.insert(id);
    }

    void may_go_to(machine::BlockId block) {
        if (block != kNone) live_.insert(at_start_[block].begin(), at_start_[block].end());
    }

    void record(machine::ValueId call) {
        LiveAddresses& addresses = result_[call] = {};
        for (const uint32_t each : live_)
            each < first_variable_ ? addresses.values.push_back(each)
                                   : addresses.variables.push_back(each - first_variable_);
    }

    void step_back(machine::ValueId id) {
        const machine::Instruction& instruction = function_.instructions[id];
        if (machine::is_terminator(instruction.op)) live_.clear();
        live_.erase(id);
        switch (instruction.op) {
            case Op::Label:
                has_changed_ |= at_start_[instruction.a] != live_;
                at_start_[instruction.a] = live_;
                break;
            case Op::Jump: may_go_to(instruction.a); break;
            case Op::Branch:
                may_go_to(instruction.b);
                may_go_to(instruction.c);
                break;
            case Op::Get:
                if (machine::is_address(instruction.type)) live_.insert(first_variable_ + instruction.a);
                break;
            case Op::Set: live_.erase(first_variable_ + instruction.b); break;
            case Op::Call:
                may_go_to(function_.calls[instruction.a].handler);
                if (is_safepoint_[id]) record(id);
                for (const machine::ValueId each : function_.arguments_of(function_.calls[instruction.a])) use(each);
                break;
            default: break;
        }
        const machine::ValueId operands[] = {instruction.a, instruction.b, instruction.c};
        for (uint32_t i = 0; i < machine::value_operand_count(instruction.op); ++i) use(operands[i]);
    }

    const machine::Function& function_;
    const std::vector<bool>& is_safepoint_;
    uint32_t first_variable_;
    std::vector<std::set<uint32_t>> at_start_;
    std::set<uint32_t> live_;
    bool has_changed_ = false;
    std::map<machine::ValueId, LiveAddresses> result_;
};

}  // namespace

std::map<machine::ValueId, LiveAddresses> live_addresses(const machine::Function& function,
                                                         const std::vector<bool>& is_safepoint) {
    return Liveness(function, is_safepoint).run();
}

}  // namespace juliet::wasm
