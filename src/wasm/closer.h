// The state of `close_world`. Each instruction that is reached connects places of a `TypeFlow`. One whose effect
// depends on the kinds of its operands is a *site*, which runs again whenever those grow.
#pragma once

#include <functional>
#include <set>

#include "wasm/closed_world.h"

namespace juliet::wasm {

using Place = TypeFlow::Place;
using Places = std::span<const Place>;
using Choices = std::vector<gc::Vector<Value>>;

// Visits nothing, and gives false, if there are more than `limit`.
bool for_each_combination(const Choices& choices, size_t limit, const std::function<void(Values)>& visit);

// How often one parametric type occurs inside itself. Recursion that wraps values would make types without end.
size_t self_nesting(Value type);

struct Site {
    Body* body;
    ssa::BlockId block;
    ssa::ValueId id;
    std::vector<Place> operands;
    std::set<std::vector<Value>> done{};  // the combinations that it has handled
    Body::Obstacle obstacle{};            // as of its last run

    [[nodiscard]] const ssa::Instruction& instruction() const { return body->function[id]; }
    [[nodiscard]] Place result() const { return body->values[id]; }
    [[nodiscard]] Value constant(size_t i) const { return body->function.constant(body->function.operand(id, i)); }
    bool is_new(Values combination) { return done.emplace(combination.begin(), combination.end()).second; }
};

class Closer {
public:
    explicit Closer(const machine::WasmRuntime& runtime);
    ClosedWorld run(std::span<CodeInstance* const> roots);

private:
    // ---- closed_world.cpp
    void blame_widest_site();
    void include(Body& body);
    void reach_edge(Body& body, ssa::BlockId from, ssa::BlockId to);
    void reach_block(Body& body, ssa::BlockId block);
    void reach_instruction(Body& body, ssa::BlockId block, ssa::ValueId id);
    Place place_of(Body& body, ssa::ValueId id);
    void run_site(Site& site);
    void branch(Site& site);
    Place exception_field(const char* type, size_t index);

    // ---- call_flow.cpp
    void invoke(Site& site, CodeInstance* code, Places arguments, bool is_required);
    void call(Site& site, Places arguments);
    bool gather(Site& site, Values head, Places rest);
    void call_exactly(Site& site, Values kinds);
    const CallTarget* target_of(Values kinds);
    bool reads_one_field(Site& site, Values kinds, const CodeInstance* code);

    // ---- builtin_flow.cpp
    void builtin(Site& site);
    void make_tuples(Site& site, Places elements, Place result);
    void make_structs(Site& site);
    void access_fields(Site& site, Value name, std::optional<Place> stored);
    void access_elements(Site& site, std::optional<Place> stored);
    void answer(Site& site);

    Bodies bodies_;
    TypeFlow flow_;
    ClosedWorld world_;
    Place thrown_;
    std::deque<Site> sites_;
    std::deque<std::pair<Body*, ssa::BlockId>> blocks_to_scan_;
    std::unordered_map<Value, std::optional<size_t>> targets_;  // by signature, an index in `world_.calls`
    std::set<std::vector<Value>> answered_;
    gc::Vector<Value> kept_;
};

}  // namespace juliet::wasm
