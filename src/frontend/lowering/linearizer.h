// Turns the resolved and analyzed tree of one function into lowered code.
#pragma once

#include <optional>
#include <unordered_set>

#include "frontend/lowering/code_builder.h"
#include "frontend/lowering/tree.h"

namespace juliet::lowering {

class Linearizer {
public:
    Linearizer(Tree& tree, Lambda* lambda) : tree_(tree), lambda_(lambda) {}
    CodeInfo* run();

private:
    // What becomes of the value of an expression.
    struct Destination {
        enum Use : uint8_t { Discard, Store, Return } use;
        uint32_t slot = 0;
    };
    static constexpr Destination kDiscard{Destination::Discard, 0};

    // A jump out of regions: to `label`, or out of the function with `result`.
    struct Departure {
        size_t depth;  // how many regions are around its target
        Label label;
        Operand result;
    };

    // A stretch of code that takes some work to leave, or that cannot be jumped into.
    struct Region {
        enum Type : uint8_t { Plain, Handler, Preserve, Finally } type;
        const Node* body;
        std::vector<Operand> operands = {};  // the depth of the exception stack, or the objects to keep alive
        // The cleanup of a `Finally` is emitted once. `state` says how to go on after it: 0 for straight on, -1 to
        // throw again, and i + 1 for `departures[i]`.
        Label cleanup = Label::None;
        uint32_t state = 0;
        uint32_t result = 0;
        std::vector<Departure> departures = {};
    };

    struct NamedLabel {
        Label label;
        const Node* region;  // the body of the innermost region around it, or null
        const Node* owner;   // the construct that has that body
    };

    // linearize.cpp
    uint32_t scratch_slot();
    void compile(const Node* node, Destination destination);
    void deliver(Operand result, Destination destination);
    Operand value(const Node* node);
    Operand stable(Operand operand);
    Operand call(const Node* node);
    template <class Last>
    void sequence(const Node* node, Last last);
    void move_to(const LineNumberNode* line, const SourceLocation& block_start);
    void branch(const Node* condition, Label if_false);
    void conditional(const Node* node, Destination destination);
    void loop(const Node* node);
    void change_flags(const Node* node);

    // line_counting.cpp
    using Place = std::pair<uint32_t, int32_t>;  // the file and the line of a `SourceLocation`
    void count_statement(const Node* line, const Node* next);
    void count_line();

    // regions.cpp
    void find_labels(const Node* node, const Node* region, const Node* owner);
    uint32_t spill(Operand operand);
    void in_region(Region region, Destination destination);
    void depart(Departure departure);
    void jump_to_label(const Node* node);
    void try_catch(const Node* node, Destination destination);
    void try_finally(const Node* node, Destination destination);
    void preserve(const Node* node, Destination destination);

    // variables.cpp
    void enter_function();
    void enter_scope(const Scope* scope);
    uint32_t slot_of(const Variable* variable);
    Operand storage(const Variable* variable);  // its value, or its box
    Operand read(const Node* node);
    void write(const Variable* variable, Operand value);
    Operand is_defined(const Node* target);
    uint32_t static_parameter_index(const Variable* parameter) const;

    // definitions.cpp
    Operand read_core(Symbol* name);
    Value closure_type(Closure* closure);
    Operand make_closure(Closure* closure);
    Operand function(const Node* node);
    void define_method(Lambda* method, Operand function);
    void latest_world();

    Tree& tree_;
    Lambda* lambda_;
    CodeBuilder code_;
    std::unordered_map<const Variable*, uint32_t> slots_;
    // Temporaries, the captures of a global method, and in a signature the static parameters around it.
    std::unordered_map<const Variable*, Operand> values_;
    std::vector<bool> is_reassigned_;  // by slot
    std::vector<Region> regions_;
    std::unordered_map<uint32_t, Departure> exits_;
    std::unordered_map<Value, NamedLabel> labels_;
    // A jump to a label may skip the code that computes a value, so what is needed beyond a label waits in a slot.
    std::unordered_set<const Node*> holds_label_;
    std::unordered_map<const Variable*, size_t> labels_before_;  // the `Bind` of each temporary
    std::unordered_map<const Variable*, uint32_t> spilled_;
    std::unordered_map<const Node*, uint32_t> preserved_;  // by the child of a `Preserve`
    std::vector<uint8_t> saved_flags_;
    Operand callee_type_{};
    uint32_t loop_depth_ = 0;
    std::vector<Place> counted_lines_;  // the latest of each open block, while lines are counted
    std::optional<uint32_t> first_counter_;
};

}  // namespace juliet::lowering
