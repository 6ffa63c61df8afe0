// Lowered code: a flat list of statements over slots (variables) and SSA values (the results of statements).
//
// An SSA value's statement dominates its uses. Everything that the operations below do not cover is a call of a
// builtin: `new`, `ccall`, assigning a global, and defining types, methods and constants.
// Handlers are static: each statement names the statement at which execution goes on if it throws. So `try` costs
// nothing to enter or leave, and `finally` is a copy of its body, or a jump to it, on every way out.
#pragma once

#include <string>

#include "runtime/code_info.h"

namespace juliet::lowered {

enum class OperandKind : uint32_t {
    Slot,  // only where the slot is certainly assigned; it is read when the statement runs
    Ssa,   // the index of a statement
    Constant,
};

struct Operand {
    OperandKind kind : 2;
    uint32_t index : 30;
};

enum class Op : uint8_t {
    Copy,                      // -> operand 0
    ReadSlot,                  // -> slot `target`; throws `UndefVarError` if it is unassigned
    Assign,                    // slot `target` = operand 0
    ClearSlot,                 // makes slot `target` unassigned again
    IsSlotDefined,             // -> whether slot `target` is assigned
    ReadGlobal,                // -> the value of the `Binding` that is constant `target`
    StaticParameter,           // -> static parameter `target`, from 0; throws if it is not determined
    IsStaticParameterDefined,  // -> a Bool
    Call,                      // -> operand 0 called with the others
    Goto,                      // to statement `target`
    GotoIfNot,                 // to statement `target` if operand 0 is false; throws unless it is a Bool
    Return,                    // operand 0
    BoundsCheck,               // -> true, or false where the code is inlined into an `@inbounds` call
    ExceptionDepth,            // -> an Int: the depth of the exception stack, taken before a `try`
    CaughtException,           // -> the exception on top of that stack
    PopExceptions,             // back to the depth in operand 0, on each way out of a `catch` but a throw
    LatestWorld,               // top-level code goes on in the latest world
    SimdLoop,                  // the innermost loop around this statement is `@simd`
};

enum StatementFlag : uint8_t {
    kInbounds = 1,      // inside `@inbounds`
    kInlineCall = 2,    // `@inline` at the call site
    kNoInlineCall = 4,  // `@noinline` at the call site
};

constexpr uint32_t kNoHandler = ~uint32_t{0};

struct Statement {
    Op op;
    uint8_t flags = 0;
    uint16_t unused = 0;
    uint32_t target = 0;
    uint32_t first_operand = 0;
    uint32_t operand_count = 0;
    uint32_t handler = kNoHandler;  // reached only by exceptions
};

inline std::span<const Statement> statements(const CodeInfo* code) { return code->statements->as_span<Statement>(); }

inline std::span<const Operand> operands(const CodeInfo* code, const Statement& statement) {
    return code->operands->as_span<Operand>().subspan(statement.first_operand, statement.operand_count);
}

std::string print(const CodeInfo* code);

}  // namespace juliet::lowered
