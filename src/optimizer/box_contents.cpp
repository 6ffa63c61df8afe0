// Finds all that a function's code stores in the boxes whose types inference has guessed (`inference/typed_boxes.h`).
#include <algorithm>
#include <utility>

#include "inference/frame.h"
#include "optimizer/escapes.h"
#include "optimizer/finish.h"
#include "optimizer/passes.h"

namespace juliet {
namespace {

using namespace ssa;

// Follows the values that may be, or hold, a box that one statement made.
class BoxTracker {
public:
    BoxTracker(const Function& function, uint32_t statement)
        : function_(function),
          statement_(statement),
          holds_box_(function.values.size()),
          slot_holds_box_(function.slot_types.size()) {}

    // `Any` if other code can reach the box.
    Value stored_type() {
        while (std::exchange(changed_, false) && stored_ != core.any_type) {
            for (const Block& block : function_.blocks) {
                for (const ValueId id : block.instructions) visit(block, id);
            }
        }
        return stored_;
    }

private:
    [[nodiscard]] bool makes_box(const Instruction& instruction) const {
        if (instruction.op != Op::New || instruction.type != core.box_type) return false;
        const Location& location = function_.locations[instruction.location];
        return location.inlined_at == kNone && location.statement == statement_;
    }

    void mark(std::vector<bool>& marks, uint32_t index) {
        changed_ = changed_ || !marks[index];
        marks[index] = true;
    }

    void note_store(ValueId value) {
        stored_ = holds_box_[value] ? core.any_type : join_types(stored_, function_[value].type);
    }

    void visit(const Block& block, ValueId id) {
        const Instruction& instruction = function_[id];
        const ValueIds operands = function_.operands(id);
        if (makes_box(instruction)) {
            if (!operands.empty()) note_store(operands[0]);
            return mark(holds_box_, id);
        }
        if (instruction.op == Op::LoadSlot && slot_holds_box_[instruction.index]) return mark(holds_box_, id);
        if (std::ranges::none_of(operands, [&](ValueId operand) { return holds_box_[operand]; })) return;
        switch (instruction.op) {
            case Op::New:
                if (static_cast<DataType*>(instruction.type)->name->is_mutable) break;
                [[fallthrough]];
            case Op::Phi:
            case Op::Pi: return mark(holds_box_, id);
            case Op::StoreSlot: return mark(slot_holds_box_, instruction.index);
            case Op::GetField:
                if (function_[operands[0]].type != core.box_type && may_hold_objects(instruction.type)) {
                    mark(holds_box_, id);
                }
                return;
            case Op::SetField: return note_store(operands[1]);
            case Op::Builtin:
                if (instruction.calls(BuiltinId::IsDefined) || instruction.calls(BuiltinId::KeepAlive)) return;
                break;
            default: break;
        }
        // Nothing reads the box after an exception has left the function.
        if (instruction.type != core.bottom || block.handler != kNone) stored_ = core.any_type;
    }

    const Function& function_;
    const uint32_t statement_;
    std::vector<bool> holds_box_;
    std::vector<bool> slot_holds_box_;
    Value stored_ = core.bottom;
    bool changed_ = true;
};

}  // namespace

ScannedList<Value> OptimizingInterpreter::contents_of_boxes(const Frame& frame) {
    Function function = construct_ssa(frame);
    fold_constants(function);
    remove_dead_code(function);
    ScannedList<Value> contents;
    for (const BoxGuess& guess : frame.box_guesses) {
        contents.push_back(BoxTracker(function, guess.statement).stored_type());
    }
    return contents;
}

}  // namespace juliet
