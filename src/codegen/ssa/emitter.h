// Julia values in machine-level code: holding, boxing, testing and storing them. It knows nothing of typed SSA.
// `emitter.cpp` has the conversions, `type_tests.cpp` the tests, and `objects.cpp` all that touches the heap.
#pragma once

#include <optional>

#include "codegen/builder.h"
#include "codegen/ssa/unit.h"

namespace juliet::codegen {

using machine::Access;
using machine::BlockId;
using Parts = SmallVector<ValueId, 4>;

// A Julia value as the code has it at some point. Any shape may be backed by a constant or a box in place of its own
// form, and `Scalars` by an address too. With none of these and no parts it is undefined: moved but never looked at.
struct Datum {
    const Shape* shape = nullptr;
    Value constant = nullptr;
    ValueId box = kNone;
    ValueId address = kNone;
    Parts parts{};  // the leaves; for a union, the selector and then the leaves of each member

    [[nodiscard]] bool is_undefined() const {
        return constant == nullptr && box == kNone && address == kNone && parts.empty();
    }
    [[nodiscard]] bool is_split_union() const { return shape->form == Form::Union && !parts.empty(); }
    [[nodiscard]] bool has_type(const DataType* type) const { return shape->concrete == type; }
};

using Data = std::span<const Datum>;

// Where values of one shape from several paths meet: a variable for each part, or a frame slot for `Bytes`.
struct Place {
    const Shape* shape = nullptr;
    uint32_t first = kNone;
};

// Where a field or an element lies.
struct Cell {
    Value type;  // as declared
    FieldKind kind;
    ValueId base;
    int64_t offset;
    Access access;
    ValueId selector = kNone;  // the address of a union's selector byte
    ValueId parent = kNone;    // the object, if a store needs a barrier
    bool is_constant = false;  // the bytes stay as they are while anything refers to them
};

class Emitter {
public:
    // The first parameter of `function` is the task.
    Emitter(Unit& unit, machine::Function& function) : unit(unit), b(function) {}

    Unit& unit;
    machine::Builder b;
    bool makes_memory = false;  // so the header of a `Memory` may be written in this very function

    static ValueId task() { return machine::Builder::parameter(0); }

    // ---- Making and converting values

    Datum constant(Value value);
    Datum undefined(Value type) { return {.shape = &unit.shape(type)}; }
    Datum boxed(Value type, ValueId reference);
    Datum scalar(Value type, ValueId value) { return {.shape = &unit.shape(type), .parts = {value}}; }
    Datum truth(ValueId condition) { return scalar(core.bool_type, condition); }
    Datum integer(ValueId value) { return scalar(core.int64_type, value); }
    ValueId reference_to(Value object) { return b.symbol_address(unit.object_symbol(object), Type::Ref); }

    // The same value, known to be of `type`. Undefined if it cannot be.
    Datum narrow(const Datum& datum, Value type);
    ValueId box(const Datum& datum);
    Parts leaves(const Datum& datum);  // of `Scalars`
    ValueId only_leaf(const Datum& datum) { return leaves(datum)[0]; }
    ValueId address_of(const Datum& datum);  // of `Scalars` or `Bytes`
    Datum member(const Datum& split_union, size_t index);

    // Branches on the member that a split union holds, and runs `body(member)` in each branch.
    template <class Body>
    void for_each_member(const Datum& split_union, Body body) {
        const size_t count = split_union.shape->members.size();
        choose(
            count, [&](size_t i) { return is_selected(split_union.parts[0], i); },
            [&](size_t i) { body(member(split_union, i)); });
    }

    // Runs `body(i)` for the first `i` for which `test(i)` holds. The last is not tested.
    template <class Test, class Body>
    void choose(size_t count, Test test, Body body) {
        const BlockId done = b.new_block();
        for (size_t i = 0; i + 1 < count; ++i) {
            b.when(test(i), [&] {
                body(i);
                b.jump(done);
            });
        }
        body(count - 1);
        b.begin(done);
    }

    Place new_place(const Shape& shape);
    void assign(Place place, const Datum& datum);
    Datum read(Place place);  // does not change with later assignments

    // ---- Tests

    ValueId is_selected(ValueId selector, size_t index) {
        return b.binary_with(Op::Eq, selector, static_cast<int64_t>(index));
    }
    ValueId is_null(ValueId address) { return b.binary_with(Op::Eq, address, 0); }
    ValueId type_of(const Datum& datum);
    ValueId isa(const Datum& datum, Value type);
    ValueId egal(const Datum& left, const Datum& right);

    // ---- Objects

    Datum construct(DataType* type, Data fields, bool on_stack = false);
    Datum get_field(const Datum& object, size_t index, bool check_defined);
    void set_field(const Datum& object, size_t index, const Datum& value);
    ValueId is_field_defined(const Datum& object, size_t index);
    Cell field_cell(const Datum& object, size_t index);

    // Whether `load` and `store` can handle a cell of this type and kind.
    bool can_access(Value type, FieldKind kind);
    Datum load(const Cell& cell, bool check_defined);
    void store(const Cell& cell, const Datum& value);
    ValueId is_defined(const Cell& cell);
    Parts load_leaves(const Shape& shape, ValueId base, int64_t offset, Access access);
    void store_leaves(const Shape& shape, const Parts& parts, ValueId base, int64_t offset, Access access);

    ValueId allocate(DataType* type, size_t payload);
    ValueId stack_object(DataType* type, size_t payload);  // its fields are not cleared
    ValueId temporary(uint32_t size, uint32_t alignment = 8) { return b.slot_address(b.new_slot(size, alignment)); }
    void write_barrier(ValueId parent, ValueId slot, ValueId child);
    void range_barrier(ValueId parent, ValueId slot, ValueId bytes);
    void poll(uint16_t flags = 0);
    void write_helper(Helper helper,
                      std::span<const ValueId> arguments);  // its body, and its return if it has a result

    // ---- Calls of the runtime

    ValueId call(Runtime id, std::initializer_list<ValueId> arguments, uint32_t readable = 0);
    void fail_if(ValueId condition, Runtime thrower) {
        b.rarely(condition, [&] { call(thrower, {}); });
    }
    ValueId box_all(Data values);  // into an array that lasts until the next such call
    Datum call_builtin(BuiltinId id, Data arguments);
    Datum call_builtin(BuiltinId id, ValueId array, ValueId count);

private:
    ValueId box_struct(const Datum& datum);
    ValueId box_union(const Datum& datum);
    ValueId constant_leaf(Value object, const Leaf& leaf);
    void assign_member(Place place, size_t index, const Datum& datum);
    void assign_union(Place place, const Datum& datum);
    ValueId isa_boxed(const Datum& datum, Value type);
    ValueId egal_structs(const Datum& left, const Datum& right);
    Datum load_union(const Cell& cell);
    void store_union(const Cell& cell, const Datum& value);
    Datum field_of_parts(const Datum& object, size_t index, bool check_defined);
    void store_fields(const Datum& object, Data fields);
    [[nodiscard]] bool uses_helpers() const;
    ValueId call_helper(Helper helper, std::initializer_list<ValueId> arguments, uint16_t flags, uint32_t readable = 0);
    ValueId bump_allocate(ValueId type, ValueId size_class, ValueId payload);

    machine::SlotId argument_array_ = kNone;
};

machine::Function lower_helper(Unit& unit, Helper helper);

}  // namespace juliet::codegen
