// Frame pointers give most of a stack. They miss the caller of a function that has not made its frame, and C libraries
// make none at all, so the innermost frames are left by the unwind tables. This file assumes x86-64.
#include "profiling/interrupted_stack.h"

#include <algorithm>
#include <functional>

#include "gc/observer.h"
#include "jitlayers/code_map.h"
#include "jitlayers/frame_rules.h"
#include "jitlayers/tiers.h"
#include "runtime/code_info.h"
#include "runtime/stack_walk.h"

namespace juliet::profiling {
namespace {

using Kind = SampledFrame::Kind;

constexpr uintptr_t kWord = sizeof(uintptr_t);
constexpr uintptr_t kRedZone = 128;  // below the stack pointer; a signal leaves it as it is
constexpr uint8_t kPushFramePointer = 0x55;
constexpr uint8_t kReturn = 0xC3;

__attribute__((no_sanitize("address"))) uintptr_t word_at(uintptr_t address) {
    return *reinterpret_cast<const uintptr_t*>(address);
}

bool is_julia_code(const SampledFrame& frame) {
    if (frame.kind == Kind::Interrupted) return jit::is_generated_code(frame.where + 1);
    return frame.kind != Kind::Returning || jit::is_generated_code(frame.where);
}

}  // namespace

bool InterruptedStack::add(SampledFrame frame) {
    if (count_ == kMostFrames) return false;
    frames_[count_++] = frame;
    return true;
}

// Top-level code may be collected before the sample is read, so its place is looked up here.
bool InterruptedStack::add(const InterpretedFrame& frame) {
    if (frame.instance->method != nullptr) return add({Kind::Interpreted, frame.statement, frame.instance});
    const auto locations = frame.code->locations->as_span<SourceLocation>();
    SourceLocation location = locations[frame.statement];
    while (location.expanded_at != SourceLocation::kNoParent) location = locations[location.expanded_at];
    return add({Kind::TopLevel, static_cast<uintptr_t>(location.line), frame.code->constants->at(location.file)});
}

void InterruptedStack::leave_frames_without_pointer(Registers& registers, uintptr_t top) {
    const uintptr_t lowest = registers.stack - kRedZone;
    for (uintptr_t address = registers.instruction;; address = registers.instruction - 1) {
        const std::optional<jit::FramelessRule> rule = jit::frameless_rule_in_file(address);
        if (!rule || rule->size < kWord || rule->size > top - registers.stack) return;
        registers.stack += rule->size;
        const uintptr_t saved_at = registers.stack + rule->frame_pointer_offset;
        if (rule->frame_pointer_offset < 0 && saved_at >= lowest) registers.frame = word_at(saved_at);
        registers.instruction = word_at(registers.stack - kWord);
        if (!add({Kind::Returning, registers.instruction})) return;
    }
}

bool InterruptedStack::read(const TaskState* task, const ucontext_t& context) {
    const auto read_register = [&](int number) { return static_cast<uintptr_t>(context.uc_mcontext.gregs[number]); };
    Registers registers{read_register(REG_RIP), read_register(REG_RSP), read_register(REG_RBP)};
    const uintptr_t lowest = registers.stack;
    const uintptr_t top = task->stack.top;
    if (lowest < task->stack.overflow_limit || lowest > top - sizeof(top_words_)) return false;

    count_ = 0;
    top_words_ = {word_at(lowest), word_at(lowest + kWord)};
    is_compiling_ = jit::CompilingScope::is_active(task);
    is_collecting_ = gc::is_collecting();
    add({Kind::Interrupted, registers.instruction});
    leave_frames_without_pointer(registers, top);
    has_left_first_frame_ = count_ > 1;

    const auto* frame = reinterpret_cast<const void*>(registers.frame);
    walk_stack(
        task, is_plausible_frame(frame, registers.stack, task) ? frame : nullptr,
        [&](const InterpretedFrame& each) { return is_plausible_frame(&each, lowest, task) && add(each); },
        [&](uintptr_t address) { return add({Kind::Returning, address}); });
    return true;
}

// The tables of code that was compiled in this process are behind a lock, so the handler could not read them.
uintptr_t InterruptedStack::skipped_caller() const {
    const uintptr_t address = frames_[0].where;
    if (has_left_first_frame_) return 0;
    if (const std::optional<jit::FramelessRule> rule = jit::frameless_rule(address)) {
        return rule->size == kWord ? top_words_[0] : rule->size == 2 * kWord ? top_words_[1] : 0;
    }
    // Baseline code has one rule for all its instructions.
    if (!is_julia_code(frames_[0])) return 0;
    const uint8_t opcode = *reinterpret_cast<const uint8_t*>(address);
    return opcode == kPushFramePointer || opcode == kReturn ? top_words_[0] : 0;
}

std::vector<SampledFrame> InterruptedStack::frames() const {
    std::vector<SampledFrame> result(frames_.begin(), frames_.begin() + count_);
    if (const uintptr_t caller = skipped_caller()) result.insert(result.begin() + 1, {Kind::Returning, caller});
    const auto first_of_julia = std::ranges::find_if(result, is_julia_code);
    const auto native_count = first_of_julia - result.begin();
    result.erase(std::remove_if(first_of_julia, result.end(), std::not_fn(is_julia_code)), result.end());
    if (native_count > 0 && (is_collecting_ || is_compiling_)) {
        result.erase(result.begin() + 1, result.begin() + native_count);
        result[0] = {is_collecting_ ? Kind::Collecting : Kind::Compiling};
    }
    return result;
}

}  // namespace juliet::profiling
