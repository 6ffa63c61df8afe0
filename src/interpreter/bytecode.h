// Register bytecode. Instruction i does the work of lowered statement i, so jumps, handlers and locations carry over.
//
// Registers are the slots, then the SSA values; values that live within one block share registers, which keeps the
// frames of long functions small. In the heap it is `svec(instructions, sources, call caches)`.
#pragma once

#include "ir/lowered.h"

namespace juliet::bytecode {

// A register, or a constant if the low bit is set.
using Source = uint32_t;

enum class Opcode : uint8_t {
    Move,
    ReadSlot,
    Clear,
    IsDefined,
    ReadGlobal,
    StaticParameter,
    IsStaticParameterDefined,
    Call,         // `target` is the index of its cache
    CallBuiltin,  // `target` is a `BuiltinId` that accepts this many arguments; the sources leave out the callee
    Jump,
    JumpIfNot,
    Return,
    True,
    ExceptionDepth,
    CaughtException,
    PopExceptions,
    LatestWorld,
    Nothing,
};

struct Instruction {
    Opcode opcode;
    uint8_t length;  // 2 if it also does the assignment that follows it
    uint16_t unused;
    uint32_t destination;
    uint32_t target;
    uint32_t source;  // the only source, or the index of the first of a call's
    uint32_t source_count;
};

// Stands in front of the sources.
struct Header {
    uint32_t register_count;
    uint32_t most_arguments;
    uint32_t has_handlers;
};

// A call remembers the last two kinds of arguments that it saw, the newer first.
constexpr size_t kCacheWays = 2;

class Code {
public:
    // Compiles on first use.
    explicit Code(CodeInfo* code)
        : parts_(static_cast<SimpleVector*>(__atomic_load_n(&code->bytecode, __ATOMIC_ACQUIRE))) {
        if (parts_ == nullptr) [[unlikely]]
            parts_ = compile(code);
    }

    [[nodiscard]] const Instruction* instructions() const {
        return bytes_at<Instruction>(parts_->at(0), sizeof(String));
    }
    [[nodiscard]] const Header& header() const { return *bytes_at<Header>(parts_->at(1), sizeof(String)); }
    [[nodiscard]] const Source* sources() const { return bytes_at<Source>(parts_->at(1), sizeof(String)); }
    [[nodiscard]] SimpleVector* caches() const { return static_cast<SimpleVector*>(parts_->at(2)); }

private:
    static SimpleVector* compile(CodeInfo* code);

    SimpleVector* parts_;
};

}  // namespace juliet::bytecode
