// Typed SSA: what the optimiser transforms and code generation reads. Values and blocks are indices into tables.
//
// In a function that the optimiser hands out:
// - Block 0 is the entry and has no predecessors. All blocks are reachable and in reverse postorder, so an edge to the
//   same or an earlier block is a back edge, and a value comes before its uses other than phis.
// - A block is its phis, then other instructions, then one terminator. Constants, `Undef` and arguments are in no
// block.
// - What throws in a block goes to the block's `handler`. A handler has no predecessors and no phis. For dominance, the
//   edge to it leaves from the start of the protected block; variables that it reads come through frame slots.
// - `type` is a Julia type without free variables. It is `Union{}` for what never returns, and then `Unreachable`
//   follows. An operand's type may be narrower or wider than its user needs: the value is known to fit, so the
//   representation changes without a check. Disjoint types mean that the code never runs.
// - A phi's type may be an open union: a `Union` object that is not simplified, of some primitive types and then `Any`.
//   It means `Any`, and asks that values of those types stay unboxed.
#pragma once

#include <string>

#include "runtime/builtins.h"
#include "runtime/code_info.h"
#include "runtime/method.h"
#include "support/small_vector.h"

namespace juliet::ssa {

using ValueId = uint32_t;
using BlockId = uint32_t;
using LocationId = uint32_t;
constexpr uint32_t kNone = ~uint32_t{0};

// X(name): operands -> result. `index` and `object` are the instruction's fields of those names.
#define JULIET_SSA_OPS(X)                                                                                            \
    X(Constant)        /* -> `object` */                                                                             \
    X(Undef)           /* -> a value of any type that is moved but never inspected: an unassigned variable */        \
    X(Argument)        /* -> argument `index`, the callee being 0. Varargs arrive as one tuple. */                   \
    X(Phi)             /* one for each predecessor, in their order */                                                \
    X(Pi)              /* x -> x, known to have the narrower `type` here */                                          \
    X(Builtin)         /* the arguments of `builtin`, of any types, in a number that it accepts */                   \
    X(Call)            /* callee, arguments: dynamic dispatch */                                                     \
    X(Invoke)          /* callee, arguments (varargs spread): calls the `CodeInstance` that is `object` */           \
    X(New)             /* the first fields, which fit -> an instance of the concrete struct or tuple `type` */       \
    X(GetField)        /* x of concrete type -> its field `index`, from 0; throws if undefined, unless `kNoThrow` */ \
    X(SetField)        /* x of concrete mutable type, a value that fits field `index` -> nothing. Never atomic. */   \
    X(LoadGlobal)      /* -> `value` of the `Binding` that is `object`; throws if it is null, unless `kNoThrow` */   \
    X(StoreGlobal)     /* a value that fits that binding -> nothing */                                               \
    X(LoadSlot)        /* -> frame slot `index` */                                                                   \
    X(StoreSlot)       /* a value for frame slot `index`, maybe `Undef` -> nothing */                                \
    X(CheckDefined)    /* a Bool -> nothing; if false, throws `UndefVarError(object, :local)` */                     \
    X(StaticParameter) /* an undetermined one: throws `UndefVarError(object, :static_parameter)` */                  \
    X(AsCondition)     /* x -> x as a Bool, or throws `TypeError(:if, "", Bool, x)` */                               \
    X(BoundsCheck)     /* -> true, unless inlining replaces it */                                                    \
    X(ExceptionDepth)  /* -> an Int: `exception_depth` */                                                            \
    X(CaughtException) /* -> `current_exception` */                                                                  \
    X(PopExceptions)   /* a depth -> nothing */                                                                      \
    X(WorldIsLatest)   /* -> a Bool: whether the task's world is the latest */                                       \
    X(SimdLoop)        /* -> nothing: the innermost loop around this is `@simd` */                                   \
    X(Jump)            /* to successor 0 */                                                                          \
    X(Branch)          /* a Bool: to successor 0 if true, otherwise to successor 1, which is another block */        \
    X(Return)          /* the result */                                                                              \
    X(Unreachable)

enum class Op : uint8_t {
#define JULIET_DECLARE(name) name,
    JULIET_SSA_OPS(JULIET_DECLARE)
#undef JULIET_DECLARE
};

constexpr bool is_floating(Op op) { return op <= Op::Argument; }
constexpr bool is_terminator(Op op) { return op >= Op::Jump; }

enum Flag : uint8_t {
    kNoThrow = 1,     // its checks are known to pass. A call may still overflow the stack or run out of memory.
    kEffectFree = 2,  // changes nothing, and terminates. With `kNoThrow`, it is deleted if unused.
    // A `New` or a `memorynew` that is dead on return and before it runs again. Unless a memory has a constant size
    // of up to `kLargestStackMemory`, its elements lie in the frame only if they fit in `kStackBufferBytes`, and
    // otherwise in a buffer on the heap that the frame reuses. A `Call` first copies such objects to the heap.
    kOnStack = 4,
    kRemovable = kNoThrow | kEffectFree,
};

constexpr size_t kLargestStackMemory = 1024;
constexpr size_t kStackBufferBytes = 512;

struct Instruction {
    Op op = Op::Undef;
    uint8_t flags = 0;
    BuiltinId builtin = BuiltinId::None;
    uint32_t index = 0;
    uint32_t first_operand = 0;
    uint32_t operand_count = 0;
    LocationId location = kNone;
    Value type = nullptr;
    Value object = nullptr;

    [[nodiscard]] bool has(Flag flag) const { return (flags & flag) == flag; }
    [[nodiscard]] bool calls(BuiltinId id) const { return builtin == id; }
};

struct Block {
    SmallVector<ValueId, 10> instructions;
    SmallVector<BlockId, 2> predecessors;
    SmallVector<BlockId, 2> successors;
    BlockId handler = kNone;
};

// The first three are the arguments of `describe_statement`.
struct Location {
    CodeInfo* code;
    Value origin;
    uint32_t statement;
    LocationId inlined_at;  // an earlier location, or `kNone`
};

struct Function {
    MethodInstance* instance = nullptr;
    Value return_type = nullptr;
    uint32_t argument_count = 0;  // value i is argument i, for i below this
    gc::Vector<Instruction> values;
    std::vector<ValueId> operand_pool;
    std::vector<Block> blocks;
    gc::Vector<Location> locations;
    gc::Vector<Value> slot_types;

    Instruction& operator[](ValueId id) { return values[id]; }
    const Instruction& operator[](ValueId id) const { return values[id]; }

    [[nodiscard]] std::span<ValueId> operands(ValueId id) {
        return {operand_pool.data() + values[id].first_operand, values[id].operand_count};
    }
    [[nodiscard]] std::span<const ValueId> operands(ValueId id) const {
        return {operand_pool.data() + values[id].first_operand, values[id].operand_count};
    }
    [[nodiscard]] ValueId operand(ValueId id, size_t i) const { return operand_pool[values[id].first_operand + i]; }
    // Null unless the value is a constant.
    [[nodiscard]] Value constant(ValueId id) const {
        return values[id].op == Op::Constant ? values[id].object : nullptr;
    }
};

std::string print(const Function& function);

// What is wrong with `function`, or an empty string.
std::string verify(const Function& function);

}  // namespace juliet::ssa
