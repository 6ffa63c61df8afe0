// From typed SSA to machine-level code: all that the other layers see of `codegen/ssa`.
// Lowering runs on the calling task and may run Julia code. Its `module` can then go to any backend on any thread.
#pragma once

#include "codegen/machine.h"
#include "ir/ssa.h"

namespace juliet::codegen {

enum class ReferentKind : uint8_t {
    Defined,      // a function of the module
    Object,       // `object`, which whoever links the code must keep alive
    Native,       // the `JULIET_NATIVE` function that has the symbol's name
    Builtin,      // the function of the builtin that is `object`
    EntrySlot,    // the entry slot of the code instance `object`, which needs no code yet
    Specialized,  // the specialized entry of the code instance `object`
    Foreign,      // what `find_foreign_symbol(object)` gives
    ForeignCell,  // a word that starts as zero, where generated code keeps `find_foreign_symbol(object)`
    Profile,      // what counting code of the code instance `object` reports with; its first 32 bits count calls down
};

// What a symbol of the module stands for.
struct Referent {
    ReferentKind kind;
    Value object = nullptr;
};

// The machine code for one code instance, or for the rest of one from a loop header on.
struct LoweredFunction {
    CodeInstance* code;
    uint32_t specialized;  // index in `Module::functions`
    uint32_t boxed;        // the same for its `BoxedEntry`; `machine::kNone` for the rest of a loop
    // What the locations of the specialized function mean: see `codegen/ssa/source_table.h`.
    SimpleVector* sources;
};

struct LoweredModule {
    machine::Module module;
    gc::Vector<Referent> referents;  // one for each symbol
    gc::Vector<LoweredFunction> functions;
};

enum class Linkage : uint8_t {
    ThroughSlot,  // the callee is compiled when it is first called, and may later get better code
    Direct,       // its final code is in another module
    Included,     // it is lowered into this module
};

// What differs between the tiers, the system image and executables.
class Policy {
public:
    virtual ~Policy() = default;

    // Asked at each call until the answer is `Included`. `is_cold` says that the call only leads to an error.
    virtual Linkage linkage_of(CodeInstance* callee, bool is_cold) = 0;

    // For a backend that inlines helpers and adds the polls of loops. Otherwise the code is as short as possible.
    bool is_optimizing = true;
    // Whether the code runs in this process, so that a foreign function that is already loaded can be called directly.
    bool runs_here = true;
    // Whether the code counts its calls and back edges, and reports to `juliet_warm_function` and `juliet_warm_loop`.
    bool counts_warmth = false;
    // Counting code calls `juliet_warm_loop` each time one frame has taken this many back edges. A power of two.
    int64_t back_edges_per_report = 1;
};

// The first of `LoweredModule::functions` are the roots, in order. A root may have a constant result.
LoweredModule lower_module(std::span<CodeInstance* const> roots, Policy& policy);

// The first function is what counting code of `code` goes on in when `juliet_warm_loop` returns it at `header`.
LoweredModule lower_continuation(CodeInstance* code, ssa::BlockId header, Policy& policy);

}  // namespace juliet::codegen
