// A backtrace is `svec(records, instance, code, instance, code, ...)`: a record for each frame, innermost first, and
// two objects for each frame that was interpreted. Nothing is looked up until it is shown.
//
// Capturing follows frame pointers: reading unwind tables would cost as much again as the throw.
#include "runtime/code_info.h"
#include "runtime/interrupts.h"
#include "runtime/method.h"
#include "runtime/stack_walk.h"

namespace juliet {
namespace {

// A record is a return address in generated code, or this bit and the number of a statement.
constexpr uint64_t kInterpreted = uint64_t{1} << 63;
constexpr size_t kMostFrames = 20000;

// Recursion through `catch` blocks keeps a backtrace for each level, which must not take quadratic memory.
size_t most_frames(const TaskState* task) {
    constexpr size_t kMostWholeBacktraces = 100;
    constexpr size_t kMostFramesOfFurtherOnes = 16;
    return task->exceptions.size() / 2 < kMostWholeBacktraces ? kMostFrames : kMostFramesOfFurtherOnes;
}

}  // namespace

Value capture_backtrace(TaskState* task) {
    Value backtrace = capture_backtrace(task, __builtin_frame_address(0));
    asm volatile("" ::: "memory");  // a tail call would give up the frame
    return backtrace;
}

Value capture_backtrace(TaskState* task, const void* innermost) {
    std::vector<uint64_t> records;
    records.reserve(32);
    size_t interpreted_count = 0;
    const size_t limit = most_frames(task);
    walk_stack(
        task, innermost,
        [&](const InterpretedFrame& frame) {
            records.push_back(kInterpreted | frame.statement);
            ++interpreted_count;
            return records.size() < limit;
        },
        [&](uintptr_t address) {
            if (engine.is_generated_code != nullptr && engine.is_generated_code(address)) records.push_back(address);
            return records.size() < limit;
        });

    SimpleVector* backtrace = allocate_svec(1 + 2 * interpreted_count);
    backtrace->set(0, make_blob<uint64_t>(records));
    const InterpretedFrame* interpreted = task->frame;
    for (size_t i = 1; i < backtrace->size(); i += 2, interpreted = interpreted->caller) {
        backtrace->set(i, interpreted->instance);
        backtrace->set(i + 1, interpreted->code);
    }
    return backtrace;
}

gc::Vector<SourceFrame> backtrace_frames(Value backtrace) {
    const auto* parts = static_cast<SimpleVector*>(backtrace);
    gc::Vector<SourceFrame> frames;
    size_t next_object = 1;
    for (const uint64_t record : static_cast<String*>(parts->at(0))->as_span<uint64_t>()) {
        if ((record & kInterpreted) == 0) {
            engine.describe_address(record, frames);
            continue;
        }
        auto* instance = static_cast<MethodInstance*>(parts->at(next_object++));
        const auto* code = static_cast<CodeInfo*>(parts->at(next_object++));
        describe_statement(code, static_cast<uint32_t>(record), instance->method ? instance : core.nothing, frames);
    }
    return frames;
}

void describe_statement(const CodeInfo* code, uint32_t statement, Value origin, gc::Vector<SourceFrame>& frames) {
    const auto locations = code->locations->as_span<SourceLocation>();
    for (uint32_t index = statement; index != SourceLocation::kNoParent; index = locations[index].expanded_at) {
        const SourceLocation& location = locations[index];
        auto* file = static_cast<Symbol*>(code->constants->at(location.file));
        if (location.expanded_at == SourceLocation::kNoParent) {
            frames.push_back({code->name, file, location.line, false, origin});
        } else {
            frames.push_back({"macro expansion"_sym, file, location.line, true, core.nothing});
        }
    }
}

}  // namespace juliet
