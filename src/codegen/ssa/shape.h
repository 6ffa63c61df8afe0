// How generated code holds a value of a given type. A shape depends on the type alone, so calling conventions can.
#pragma once

#include <unordered_map>

#include "codegen/machine.h"
#include "runtime/types.h"

namespace juliet::codegen {

using machine::kNone;
using machine::Op;
using machine::Type;
using machine::ValueId;

enum class Form : uint8_t {
    Singleton,  // the type has one value, `instance`, so nothing is held
    Scalars,    // an immutable value, split into its `leaves`
    Bytes,      // an immutable value too large or irregular for that: the address of bytes that do not change
    Union,      // which of `members` it is, as an `I8`, and the leaves of each member
    Boxed,      // a reference
};

struct Leaf {
    uint32_t offset;
    Type type;
    bool is_truth_value = false;
};

struct Shape {
    Form form = Form::Boxed;
    Value type = nullptr;
    DataType* concrete = nullptr;  // the type of every value of this shape, if they all have the same
    Value instance = nullptr;
    std::vector<Leaf> leaves;           // of `Scalars`, in the order of their offsets; one reference for `Boxed`
    std::vector<const Shape*> members;  // of a `Union`, in the order of selector bytes; none is `Bytes` or `Union`
    uint32_t size = 0;                  // of the fields; for a `Union`, the most that a member's leaves cover
    uint32_t alignment = 8;

    [[nodiscard]] bool is_primitive() const { return form == Form::Scalars && concrete->name->is_primitive; }
    // The last member of an open union is `Any`. It holds whatever came in a box, even if another member has its type.
    [[nodiscard]] bool is_open_union() const { return form == Form::Union && members.back()->type == core.any_type; }
    [[nodiscard]] bool is_unboxed_struct() const { return form == Form::Scalars || form == Form::Bytes; }
};

class Shapes {
public:
    const Shape& of(Value type);

private:
    void describe_concrete(Shape& shape, DataType* type);
    bool add_leaves(std::vector<Leaf>& leaves, DataType* type, uint32_t offset);
    void describe_union(Shape& shape);

    std::unordered_map<Value, Shape> shapes_;
    gc::Vector<Value> types_;  // keeps the keys alive
};

}  // namespace juliet::codegen
