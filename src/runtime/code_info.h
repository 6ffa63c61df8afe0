// The heap object that holds lowered code. `ir/lowered.h` gives its arrays their meaning.
#pragma once

#include "runtime/value.h"

namespace juliet {

enum CodeFlag : uint32_t {
    kInlineHint = 1,
    kNoInlineHint = 2,
    kPropagatesInbounds = 4,
    kFoldable = 8,  // promised to be pure and to terminate
    kHasLoops = 16,
    kTopLevel = 32,
    kVarargs = 64,  // the last argument is a tuple of the rest
};

struct CodeInfo : Object {
    String* statements;
    String* operands;
    String* locations;
    SimpleVector* constants;
    SimpleVector* slot_names;  // the callee and the arguments come first
    Module* module;
    Symbol* name;  // as stack traces show it
    Symbol* file;
    Value bytecode;          // belongs to the interpreter; null until the first run
    uint64_t unspecialized;  // bit i: argument i, the callee being 0, is `@nospecialize`
    int32_t line;
    uint32_t argument_count;  // with the callee; 0 for top-level code
    uint32_t flags;

    [[nodiscard]] bool has(CodeFlag flag) const { return (flags & flag) != 0; }
};

// Appends the frames for a statement, innermost first; more than one inside a macro's expansion.
struct SourceFrame;
void describe_statement(const CodeInfo* code, uint32_t statement, Value origin, gc::Vector<SourceFrame>& frames);

// Statement i has location i. Further locations, the places where macros were called, follow those.
struct SourceLocation {
    static constexpr uint32_t kNoParent = ~uint32_t{0};
    uint32_t file;  // index of a symbol in `constants`
    int32_t line;
    uint32_t expanded_at = kNoParent;
};

}  // namespace juliet
