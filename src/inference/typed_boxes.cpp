#include "inference/typed_boxes.h"

#include <algorithm>

#include "inference/session.h"
#include "inference/speculation.h"

namespace juliet {
namespace {

constexpr int kMostAttempts = 4;

bool is_worth_knowing(Value type) {
    if (const auto* both = as<UnionType>(type)) return is_worth_knowing(both->a) && is_worth_knowing(both->b);
    return is_concrete(type);
}

// For each box that `frame` makes, the concrete types that it stores there itself.
ScannedList<BoxGuess, 2> first_guesses(const Frame& frame) {
    ScannedList<BoxGuess, 2> guesses;
    SmallVector<uint32_t, 2> slots;
    const std::span<const lowered::Statement> statements = lowered::statements(frame.code);
    const auto note_store = [](BoxGuess& guess, Lattice value) {
        if (is_worth_knowing(value.type())) guess.type = join_types(guess.type, value.type());
    };
    for (uint32_t i = 0; i + 1 < statements.size(); ++i) {
        const Plan& plan = frame.facts[i].plan;
        const Lattices types = frame.operand_types_of(statements[i]);
        if (plan.builtin == BuiltinId::New && plan.result.encoded() == core.box_type &&
            statements[i + 1].op == lowered::Op::Assign) {
            guesses.push_back({i, core.bottom});
            slots.push_back(statements[i + 1].target);
            if (types.size() == 3) note_store(guesses.back(), types[2]);
        } else if (plan.builtin == BuiltinId::SetField && types.size() == 4 && types[1].encoded() == core.box_type) {
            const lowered::Operand box = lowered::operands(frame.code, statements[i])[1];
            const size_t known = box.kind == lowered::OperandKind::Slot ? slots.index_of(box.index) : slots.size();
            if (known < slots.size()) note_store(guesses[known], types[3]);
        }
    }
    for (size_t i = guesses.size(); i-- > 0;) {
        if (!is_worth_knowing(guesses[i].type)) guesses.erase_at(i);
    }
    return guesses;
}

// Makes each guess cover what was `found` in its box. False if none had to change.
bool widen_guesses(ScannedList<BoxGuess, 2>& guesses, Values found) {
    bool changed = false;
    for (size_t i = guesses.size(); i-- > 0;) {
        if (fits(found[i], guesses[i].type)) continue;
        changed = true;
        guesses[i].type = join_types(guesses[i].type, found[i]);
        if (!is_worth_knowing(guesses[i].type)) guesses.erase_at(i);
    }
    return changed;
}

}  // namespace

bool holds_typed_box(Lattices arguments) {
    return std::ranges::any_of(arguments, [](Lattice each) {
        return each.is_partial() && (each.type() == core.box_type || holds_typed_box(each.fields()));
    });
}

ScannedList<Value> AbstractInterpreter::contents_of_boxes(const Frame& frame) {
    return ScannedList<Value>(frame.box_guesses.size(), core.any_type);
}

// Guesses are tried only outside cycles, so that no other frame's result can rest on a wrong one.
void Session::type_boxes(Frame& frame) {
    const auto stands_alone = [&] {
        return frames_.back() == &frame && frame.lowest_reached == frame.index && frame.readers.empty();
    };
    if (!frame.makes_boxes || is_library_module(frame.code->module) || !stands_alone()) return;
    frame.box_guesses = first_guesses(frame);
    for (int attempt = 1; !frame.box_guesses.empty(); ++attempt) {
        frame.start_over();
        frame.result = Lattice::bottom();
        run(frame);
        const bool may_go_on = stands_alone();
        if (may_go_on && !widen_guesses(frame.box_guesses, interpreter_.contents_of_boxes(frame))) return;
        if (!may_go_on || attempt == kMostAttempts) frame.box_guesses.clear();
        if (!frame.box_guesses.empty()) continue;
        frame.start_over();
        // Other frames have seen the result so far, so for them it may only grow.
        frame.result = may_go_on ? Lattice::bottom() : frame.result.widened();
        for (const Reader reader : frame.readers) reader.frame->enqueue(reader.block);
        run(frame);
    }
}

}  // namespace juliet
