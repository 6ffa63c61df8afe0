// Which types of values can reach which places of a whole program: a graph of subset constraints, as in Andersen's
// points-to analysis, with a type in place of each object.
//
// The *kind of a value* is what dispatch sees of it: its concrete type, or `Type{T}` for a type `T`. `Any` stands for
// values of which nothing is known. Sets only grow, and each keeps its kinds in the order of their arrival.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "runtime/module.h"

namespace juliet::wasm {

Value kind_of(Value value);
DataType* concrete_type_of(Value kind);  // null for `Any`
Value type_named_by(Value kind);         // `T` for `Type{T}`, otherwise null
Value only_value_of(Value kind);         // of a singleton or a type, otherwise null

class TypeFlow {
public:
    enum class Place : uint32_t {};
    using Watcher = uint32_t;

    // A place that holds only subtypes of `bound`. If that is a union of kinds, the place holds them all.
    Place make_place(Value bound);
    Place field(DataType* type, size_t index);
    Place elements(Value element_type);  // of all memories with that element type
    Place vector_items();                // of all `SimpleVector`s
    Place global(Binding* binding);
    Place constant(Value value);  // what it refers to goes to the places of its fields

    void add(Place place, Value kind);
    void connect(Place from, Place to);
    [[nodiscard]] const gc::Vector<Value>& kinds(Place place) const { return node(place).kinds; }
    [[nodiscard]] bool is_fixed(Place place) const { return node(place).is_fixed; }

    void watch(Place place, Watcher watcher);
    void wake(Watcher watcher);
    // Passes on all that was added, and gives a watcher of a place that has grown.
    std::optional<Watcher> next_woken();

private:
    struct Node {
        Value bound = nullptr;
        bool is_fixed = false;
        size_t passed_on = 0;
        gc::Vector<Value> kinds{};
        std::unordered_set<Value> members{};
        std::vector<Place> successors{};
        std::vector<Watcher> watchers{};
    };

    Node& node(Place place) { return nodes_[static_cast<uint32_t>(place)]; }
    [[nodiscard]] const Node& node(Place place) const { return nodes_[static_cast<uint32_t>(place)]; }
    Place named_place(Value owner, size_t index, Value bound);
    void note_contents(Value root);

    std::deque<Node> nodes_;
    gc::Vector<Value> kept_;
    std::unordered_map<Value, Place> fixed_;
    std::map<std::pair<Value, size_t>, Place> named_;
    gc::Vector<Value> element_types_;
    std::unordered_set<uint64_t> edges_;
    std::unordered_set<Value> seen_objects_;
    std::deque<Place> grown_;
    std::deque<Watcher> woken_;
    std::vector<bool> is_woken_;
};

}  // namespace juliet::wasm
