// What the baseline backend learns about a function before it writes code: which instructions fold into their users
// or are dead, and over which stretch of the list each value and variable is live.
#pragma once

#include "codegen/machine.h"

namespace juliet::baseline {

using namespace machine;

// The instructions beyond the first x86-64 processors' that code may use. Helper functions stand in for the others.
struct Features {
    bool popcnt = false;
    bool sse4_1 = false;
    bool fma = false;
};

// base + (index << shift) + displacement
struct Address {
    ValueId base;
    ValueId index = kNone;
    uint32_t shift = 0;
    int64_t displacement = 0;
};

// What a branch or a selection tests. If `is_fused`, `value` is a comparison that is evaluated on the spot.
struct Condition {
    ValueId value;
    bool is_fused = false;
    bool is_negated = false;
};

// A value or a variable needs a home from the instruction `start` to the instruction `end`, which reads it before it
// writes its own result. A range has no holes.
struct LiveRange {
    uint32_t start = kNone;
    uint32_t end = 0;
    float weight = 0;  // how often it is read or written, by estimate

    [[nodiscard]] bool is_empty() const { return start == kNone; }
    void cover(uint32_t position) {
        start = position < start ? position : start;
        end = position > end ? position : end;
    }
};

struct BlockSpan {
    uint32_t first = kNone;  // the label
    uint32_t last = kNone;   // the terminator
    float frequency = 0;
    bool is_reachable = false;
};

struct CallSite {
    ValueId position;
    float frequency;
};

class Analysis {
public:
    Analysis(const Function& function, Features features);

    const Function& function;
    const Features features;
    std::vector<BlockSpan> blocks;
    std::vector<BlockId> block_order;  // the reachable ones, as they lie in the list
    std::vector<LiveRange> ranges;     // one for each instruction, then one for each variable
    std::vector<CallSite> call_sites;  // that control comes back from, in order

    [[nodiscard]] const Instruction& at(ValueId value) const { return function.instructions[value]; }
    [[nodiscard]] bool needs_code(ValueId value) const { return facts_[value].needs_code; }
    // The value that has the same bits as `value`, once the conversions that take no code are seen through.
    [[nodiscard]] ValueId source_of(ValueId value) const { return facts_[value].source; }
    // The index of the range in whose home `value` lies.
    [[nodiscard]] uint32_t range_of(ValueId value) const { return facts_[source_of(value)].range; }
    [[nodiscard]] uint32_t range_of_variable(VariableId variable) const { return facts_.size() + variable; }
    [[nodiscard]] Type type_of_range(uint32_t range) const {
        return range < facts_.size() ? at(range).type : function.variables[range - facts_.size()];
    }

    // Constants and addresses that are known have no home: each user makes its own.
    [[nodiscard]] bool is_remade(ValueId value) const {
        const Op op = at(source_of(value)).op;
        return op >= Op::Constant && op <= Op::StackPointer;
    }
    [[nodiscard]] bool calls_helper(const Instruction& instruction) const;
    [[nodiscard]] Address address_of(ValueId value, int64_t displacement) const;
    [[nodiscard]] Condition condition_of(ValueId user) const;

private:
    // Lists that are threaded through `links_`.
    using List = uint32_t;
    struct Link {
        uint32_t item;
        List next;
    };
    struct Facts {
        ValueId source;
        uint32_t range;
        BlockId block;
        uint32_t use_count = 0;
        List using_blocks = kNone;  // other than its own
        bool needs_code = false;
    };
    struct Edges {
        List predecessors = kNone;
        List protected_blocks = kNone;  // whose calls have this block as their handler
        uint32_t live_in = kNone;       // the last range that was found to be live on entry
        uint32_t defines = kNone;       // the last range that was found to be written here
    };

    void prepend(List& list, uint32_t item);
    void find_blocks();
    void find_edges();
    void find_uses();
    void use_operands(ValueId user);
    void use(ValueId value, ValueId user);
    void find_variable_range(VariableId variable);
    void make_live_in(uint32_t range, BlockId block);
    void spread_backward(uint32_t range);
    void share_homes(VariableId variable);

    std::vector<Facts> facts_;
    std::vector<Edges> edges_;
    std::vector<List> accesses_;  // of each variable, in order
    std::vector<Link> links_;
    std::vector<BlockId> pending_;
    size_t steps_left_;
};

}  // namespace juliet::baseline
