// The state of inferring one function, which is also the optimiser's input.
//
// A block is interpreted again whenever something that it read has changed, and each visit overwrites the facts of its
// statements. So at the fixed point they describe the last visit, along the edges that it took.
#pragma once

#include "inference/abstract_interpreter.h"
#include "inference/arena.h"
#include "inference/typed_boxes.h"
#include "ir/lowered_flow.h"
#include "runtime/builtins.h"

namespace juliet {

constexpr uint32_t kNoSlot = ~uint32_t{0};

// One way in which a call may go.
struct CallCase {
    Value signature;       // taken if the arguments have these types and no earlier case was
    CodeInstance* source;  // what to inline, maybe inferred for constant arguments; may be null
    CodeInstance* target;  // what to call otherwise; null if that needs dynamic dispatch
    Lattice result;
    Effects effects;
    // For a method that only calls a builtin, in place of `source`: see `Forwarder`.
    uint32_t plan = 0;  // of that call, among the caller's `plans`
    MethodInstance* forwarder = nullptr;
    SimpleVector* forwarded = nullptr;
    CodeInstance* analysed = nullptr;  // where `result` comes from, for tools; may be null
};

enum class PlanKind : uint8_t {
    Dynamic,
    Builtin,      // `builtin`
    Methods,      // `count` of the caller's `cases` from `first`, then dynamic dispatch unless `is_exhaustive`
    InvokeCase,   // the builtin `invoke`, which takes the case at `first`
    Splat,        // `count` of the caller's `plans` from `first`: the steps for each collection, and last the call
    TupleStep,    // in a splat, the fields of `result`, a tuple or a named tuple
    SvecStep,     // in a splat, the elements of `result`, a constant svec
    IterateStep,  // in a splat, the next `count` plans are calls of `iterate`, of which the last gives `nothing`
    LoadGlobal,   // `binding` is the owner of a variable
    StoreGlobal,
};

// What inference found for a statement, and how the optimiser may implement a call.
struct Plan {
    Lattice result;
    Effects effects = effect::kUnknown;
    PlanKind kind = PlanKind::Dynamic;
    BuiltinId builtin = BuiltinId::None;
    bool is_exhaustive = false;
    uint8_t guess_count = 0;  // of the caller's `cases` from `first_guess`, which are tried before all else
    uint32_t first_guess = 0;
    uint32_t first = 0;
    uint32_t count = 0;
    Binding* binding = nullptr;
};

struct StatementFacts {
    Plan plan;
    uint32_t time;        // of the frame's clock when it last ran
    uint32_t alias;       // the slot that held the same value then, or `kNoSlot`
    bool is_provisional;  // its plan rests on a frame that was not finished
};

struct BlockFacts {
    uint32_t visits;
    bool is_reached;
    bool goes_next;
    bool jumps;
};

// A slot's type, and whether it may be unassigned. Zero bits are the state of a block that is not reached yet.
class SlotState {
public:
    SlotState(Lattice type, bool maybe_unassigned)
        : bits_(reinterpret_cast<uintptr_t>(type.encoded()) | (maybe_unassigned ? 1 : 0)) {}
    static SlotState unassigned() { return {Lattice::bottom(), true}; }

    [[nodiscard]] Lattice type() const { return Lattice::decode(reinterpret_cast<Value>(bits_ & ~uintptr_t{1})); }
    [[nodiscard]] bool maybe_unassigned() const { return (bits_ & 1) != 0; }
    [[nodiscard]] bool is_set() const { return bits_ != 0; }
    bool operator==(const SlotState&) const = default;

private:
    uintptr_t bits_;
};

// A method such as `getproperty(x, name) = getfield(x, name)`, which is inferred and inlined without a frame.
// Its code is reads of constants and bounds checks, then a call, then a return. The call's operands are arguments,
// bounds checks, or the constants that a method lookup has found for them.
struct Forwarder {
    explicit Forwarder(const CodeInfo* code)
        : statement(static_cast<uint32_t>(lowered::statements(code).size() - 2)),
          operands(lowered::operands(code, lowered::statements(code)[statement])) {}

    uint32_t statement;
    std::span<const lowered::Operand> operands;
};

// What makes calls: a frame, or a query from outside.
struct Caller {
    Frame* frame = nullptr;        // itself, if it is one
    ScannedList<Value, 16> edges;  // the code instances and bindings on which its result depends
    WorldRange valid;
    ScannedList<CallCase, 8> cases;
    ScannedList<Plan, 8> plans;
};

// A block that used the result of an unfinished frame.
struct Reader {
    Frame* frame;
    uint32_t block;
    bool operator==(const Reader&) const = default;
};

struct Frame : Caller {
    Frame(MethodInstance* instance, CodeInfo* code, ScannedArena& arena);

    [[nodiscard]] SlotState* entry_state(uint32_t block) const {
        return entry_states + size_t{block} * graph.slot_count();
    }
    [[nodiscard]] Lattices operand_types_of(const lowered::Statement& statement) const {
        return {operand_types + statement.first_operand, statement.operand_count};
    }
    void start_over();  // forgets all facts but the result, and enqueues the entry
    void enqueue(uint32_t block) {
        queued[block / 64] |= uint64_t{1} << (block % 64);
        has_work = true;
    }

    MethodInstance* instance;
    CodeInfo* code;
    lowered::FlowGraph graph;
    CodeInstance* code_instance = nullptr;
    ScannedList<Lattice> arguments;
    bool has_constant_arguments = false;  // `arguments` say more than the instance's signature
    // Grows along a chain of library calls with abstract arguments, which soon tell little and reach far. Otherwise 0.
    uint32_t vagueness = 0;
    bool must_be_callable = false;  // its IR will be compiled, whatever its signature

    bool makes_boxes = false;
    ScannedList<BoxGuess, 2> box_guesses;

    StatementFacts* facts;
    Lattice* operand_types;  // parallel to the code's operands
    BlockFacts* blocks;
    SlotState* entry_states;  // only those of live slots are set

    Lattice result = Lattice::bottom();
    uint32_t result_changes = 0;

    // While a block is interpreted.
    SlotState* state;
    uint32_t* assigned_at;  // for each slot, by `clock`
    uint32_t clock = 0;
    uint32_t block_started_at = 0;
    uint32_t current_block = 0;
    bool has_conditional_slots = false;
    bool read_unfinished = false;
    uint64_t* queued;
    bool has_work = false;

    // Its place among the unfinished frames, as in Tarjan's search for strongly connected components.
    Frame* parent = nullptr;
    uint32_t depth = 0;
    uint32_t index = 0;
    uint32_t lowest_reached = 0;
    bool is_running = false;
    SmallVector<Reader, 2> readers;
    ScannedArena::Mark arena_mark;
};

}  // namespace juliet
