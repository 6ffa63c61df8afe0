// Machine-level code: what a `Builder` records and a `Backend` translates. It is plain data that knows nothing of
// Julia or of the heap, so it can be handed to another thread.
//
// A function is one list of instructions, in which a `Label` opens each block and a terminator closes it. The first
// block is the entry, and nothing jumps to it. A value is the index of its instruction, which comes before its uses in
// the list and dominates them. There are no phis: what changes or merges lives in variables. Blocks may be unreachable.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace juliet::machine {

// `Ref` refers to a collected object and `Ptr` is any other address. Both take 8 bytes in memory on every target.
// A truth value is an `I8` that is 0 or 1. `I128` is never a parameter or a result of a function.
enum class Type : uint8_t { Void, I8, I16, I32, I64, I128, F32, F64, Ref, Ptr };

constexpr uint32_t size_of(Type type) {
    constexpr uint32_t kSizes[] = {0, 1, 2, 4, 8, 16, 4, 8, 8, 8};
    return kSizes[static_cast<size_t>(type)];
}
constexpr bool is_integer(Type type) { return type >= Type::I8 && type <= Type::I128; }
constexpr bool is_float(Type type) { return type == Type::F32 || type == Type::F64; }
constexpr bool is_address(Type type) { return type == Type::Ref || type == Type::Ptr; }

// Indices into the tables of a function or, for symbols, of a module.
using ValueId = uint32_t;
using BlockId = uint32_t;
using VariableId = uint32_t;
using SlotId = uint32_t;
using SymbolId = uint32_t;
constexpr uint32_t kNone = ~uint32_t{0};

// X(name, how many of the operands a, b and c are values). Those marked * also take or give `I128`.
#define JULIET_MACHINE_OPS(X)                                                                                      \
    X(Label, 0)         /* opens block a */                                                                        \
    X(Parameter, 0)     /* parameter a; all come first, in order, right after the entry's label */                 \
    X(Constant, 0)      /* * the bits in `immediate`, sign-extended to the type; an address is only ever null */   \
    X(SymbolAddress, 0) /* of symbol a */                                                                          \
    X(SlotAddress, 0)   /* of frame slot a */                                                                      \
    X(StackPointer, 0)  /* as an `I64` */                                                                          \
    X(Get, 0)           /* * what variable a holds now: any bits if it was never set */                            \
    X(Set, 1)           /* * variable b = a */                                                                     \
    X(Add, 2)           /* * wraps */                                                                              \
    X(Sub, 2)           /* * */                                                                                    \
    X(Mul, 2)           /* * */                                                                                    \
    X(SDiv, 2)          /* never by zero, nor the least integer by -1; the same for the next three */              \
    X(UDiv, 2)                                                                                                     \
    X(SRem, 2)                                                                                                     \
    X(URem, 2)                                                                                                     \
    X(And, 2)  /* * */                                                                                             \
    X(Or, 2)   /* * */                                                                                             \
    X(Xor, 2)  /* * */                                                                                             \
    X(Shl, 2)  /* * b has the type of a; if it is not below the width, the result is never looked at */            \
    X(LShr, 2) /* * */                                                                                             \
    X(AShr, 2) /* * */                                                                                             \
    X(ByteSwap, 1)                                                                                                 \
    X(CountOnes, 1)                                                                                                \
    X(LeadingZeros, 1) /* the width for 0; the same for the next */                                                \
    X(TrailingZeros, 1)                                                                                            \
    X(SAddOverflows, 2) /* gives a truth value, as do all down to FLe */                                           \
    X(UAddOverflows, 2)                                                                                            \
    X(SSubOverflows, 2)                                                                                            \
    X(SMulOverflows, 2)                                                                                            \
    X(UMulOverflows, 2)                                                                                            \
    X(Eq, 2)  /* * of two integers or two addresses, as are the next five */                                       \
    X(Ne, 2)  /* * */                                                                                              \
    X(SLt, 2) /* * */                                                                                              \
    X(SLe, 2) /* * */                                                                                              \
    X(ULt, 2) /* * */                                                                                              \
    X(ULe, 2) /* * */                                                                                              \
    X(FEq, 2)                                                                                                      \
    X(FNe, 2) /* the only one that holds for a NaN */                                                              \
    X(FLt, 2)                                                                                                      \
    X(FLe, 2)                                                                                                      \
    X(FAdd, 2)                                                                                                     \
    X(FSub, 2)                                                                                                     \
    X(FMul, 2)                                                                                                     \
    X(FDiv, 2)                                                                                                     \
    X(FMin, 2) /* a NaN wins, and -0.0 is below 0.0; the same for the next */                                      \
    X(FMax, 2)                                                                                                     \
    X(FCopySign, 2)                                                                                                \
    X(FMulAdd, 3) /* a * b + c, rounded once */                                                                    \
    X(FNeg, 1)                                                                                                     \
    X(FAbs, 1)                                                                                                     \
    X(FSqrt, 1)                                                                                                    \
    X(FCeil, 1)                                                                                                    \
    X(FFloor, 1)                                                                                                   \
    X(FTrunc, 1)                                                                                                   \
    X(FRint, 1)                                                                                                    \
    X(SignExtend, 1) /* * */                                                                                       \
    X(ZeroExtend, 1) /* * */                                                                                       \
    X(Truncate, 1)   /* * */                                                                                       \
    X(Bitcast, 1)    /* between types of one size, but never between a float and an address */                     \
    X(SignedToFloat, 1)                                                                                            \
    X(UnsignedToFloat, 1)                                                                                          \
    X(FloatToSigned, 1) /* saturates, and gives 0 for a NaN; the same for the next */                              \
    X(FloatToUnsigned, 1)                                                                                          \
    X(FloatToFloat, 1)                                                                                             \
    X(HalfToFloat, 1) /* from the bits of a binary16 in an `I16` to `F32` */                                       \
    X(FloatToHalf, 1) /* from `F32` or `F64` to such bits, rounded once */                                         \
    X(Select, 3)      /* * b if a, otherwise c */                                                                  \
    X(Offset, 2)      /* the `Ptr` at address a plus `immediate` times the `I64` b */                              \
    X(Load, 1)        /* * from address a plus `immediate`; b is the alias class; c is as `Parameter::readable` */ \
    X(Store, 2)       /* * b to address a plus `immediate`; c is the alias class */                                \
    X(Copy, 2)        /* `immediate` bytes to address a from address b; they are equal or do not overlap */        \
    X(Zero, 1)        /* `immediate` bytes at address a */                                                         \
    X(Fence, 0)       /* sequentially consistent */                                                                \
    X(KeepAlive, 1)   /* a is in a register or in the frame at least until here */                                 \
    X(Call, 0)        /* `calls[a]` */                                                                             \
    X(Jump, 0)        /* to block a; this and all below are terminators */                                         \
    X(Branch, 1)      /* to block b if a, otherwise to block c */                                                  \
    X(Return, 1)      /* a, which is `kNone` in a function without a result */                                     \
    X(Unreachable, 0)

enum class Op : uint8_t {
#define JULIET_DECLARE(name, values) name,
    JULIET_MACHINE_OPS(JULIET_DECLARE)
#undef JULIET_DECLARE
};

constexpr uint32_t value_operand_count(Op op) {
#define JULIET_DECLARE(name, values) values,
    constexpr uint8_t kCounts[] = {JULIET_MACHINE_OPS(JULIET_DECLARE)};
#undef JULIET_DECLARE
    return kCounts[static_cast<size_t>(op)];
}
constexpr bool is_terminator(Op op) { return op >= Op::Jump; }

// A backend that keeps memory accesses in order, on a processor that does, may ignore all of these.
enum Flag : uint16_t {
    kFastMath = 1,     // float operations: anything goes
    kReassociate = 2,  // float operations: may be reordered and fused
    kInBounds = 4,     // `Offset`: stays inside its object
    kUnaligned = 8,    // accesses are otherwise aligned to their size, up to 8 bytes
    kAtomic = 16,      // a load acquires and a store releases
    kVolatile = 32,    // the access happens exactly as written, but orders nothing
    kInvariant = 64,   // `Load`: the memory never changes
    kNonNull = 128,    // `Load`, `Call`: of an address
    kLength = 256,     // `Load`: gives an integer that is not negative
};

struct Instruction {
    Op op;
    Type type = Type::Void;  // of the result
    uint16_t flags = 0;
    uint32_t a = kNone;
    uint32_t b = kNone;
    uint32_t c = kNone;
    int64_t immediate = 0;
    uint32_t location = kNone;  // means nothing here; a backend reports it for the machine code
};

// Unless it is `kLeaf`, a call is a safepoint: it may unwind, and the collector may scan registers and frames.
enum CallFlag : uint16_t {
    kLeaf = 1,             // returns, and neither unwinds nor collects
    kNoWrites = 2,         // changes no memory that the caller can see
    kNoAccess = 4,         // the result depends on the arguments alone
    kNoReturn = 8,         // `Unreachable` follows
    kLoopPoll = 16,        // may be left out where `Function::loop_poll` makes up for it
    kHasVectorForms = 32,  // libmvec's versions of the function that `Symbol::c_name` names may stand in
};

// Every call follows the platform's C convention. Integers narrower than 32 bits are not extended, either way.
struct Call {
    SymbolId symbol = kNone;  // the callee, or else
    ValueId target = kNone;   // its address
    uint32_t first_argument = 0;
    uint32_t argument_count = 0;
    uint32_t fixed_arguments = kNone;  // of a variadic callee
    // Where to go on if the callee unwinds, after a call of `Module::end_unwinding`. All variables, and the values that
    // dominate the call, hold there. Plain jumps may lead to the same block.
    BlockId handler = kNone;
    uint32_t readable = 0;  // of the result, as `Parameter::readable`
    uint16_t flags = 0;
};

struct Parameter {
    Type type;
    uint32_t readable = 0;  // this many bytes may be read at the address at any time, unless it is null
    bool is_non_null = false;
    bool is_private = false;  // nothing else changes or needs the memory during the call, and the address is not kept
};

struct Block {
    bool is_cold = false;
};

struct FrameSlot {
    uint32_t size;
    uint32_t alignment;  // at most 16
};

// All functions keep a frame pointer, and none is left by a tail call.
struct Function {
    SymbolId symbol = kNone;
    Type result = Type::Void;
    std::vector<Parameter> parameters{};
    std::vector<Instruction> instructions{};
    std::vector<Block> blocks{};
    std::vector<Type> variables{};
    std::vector<FrameSlot> slots{};
    std::vector<Call> calls{};
    std::vector<ValueId> arguments{};
    // If set, a function of the module that takes this function's first parameter. A backend that leaves out
    // `kLoopPoll` calls must call it in each loop that it cannot prove to be short.
    SymbolId loop_poll = kNone;
    // Used only by this module, and best inlined once its callers are optimised.
    bool is_helper = false;

    [[nodiscard]] std::span<const ValueId> arguments_of(const Call& call) const {
        return std::span(arguments).subspan(call.first_argument, call.argument_count);
    }
};

enum class SymbolKind : uint8_t {
    Defined,   // a function of this module
    Function,  // one from elsewhere
    Data,      // from elsewhere
};

// Names are unique within a module, and two `Data` symbols never have the same address.
struct Symbol {
    std::string name;
    SymbolKind kind;
    uint32_t readable = 0;  // as `Parameter::readable`
    std::string c_name{};   // of a function of the C library
};

// Accesses overlap only if their classes are equal or one is an ancestor of the other. Class 0 is the root.
using AliasClass = uint32_t;
constexpr AliasClass kAnyMemory = 0;

struct Module {
    std::vector<Symbol> symbols;
    std::vector<Function> functions;
    std::vector<AliasClass> alias_parents = {kAnyMemory};  // a parent comes before its children
    SymbolId end_unwinding = kNone;  // set if any call has a handler; takes the `_Unwind_Exception*`
};

}  // namespace juliet::machine
