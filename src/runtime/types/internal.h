// What the files of the type system share with each other and with nobody else.
#pragma once

#include "runtime/errors.h"
#include "runtime/types.h"

namespace juliet::types {

// An equal type may be a different object with a different hash: a tuple type or a `Type{T}` that holds a union, a
// `UnionAll` or a `Vararg`. Every other `DataType` without free variables is equal only to itself.
constexpr auto kLoose = static_cast<TypeFlag>(kFirstPrivateTypeFlag);
constexpr auto kSupertypePending = static_cast<TypeFlag>(kFirstPrivateTypeFlag << 1);
constexpr auto kLayoutUnderWay = static_cast<TypeFlag>(kFirstPrivateTypeFlag << 2);

// A list of values that stays on the stack while it is short.
class ValueList {
public:
    ValueList() = default;
    ValueList(const ValueList&) = delete;
    ValueList& operator=(const ValueList&) = delete;

    void push(Value value) {
        if (size_ == capacity_) grow();
        data_[size_++] = value;
    }
    void truncate(size_t size) { size_ = size; }
    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] Value& operator[](size_t i) const { return data_[i]; }
    [[nodiscard]] Value* begin() const { return data_; }
    [[nodiscard]] Value* end() const { return data_ + size_; }
    [[nodiscard]] Values values() const { return {data_, size_}; }

private:
    void grow();

    static constexpr size_t kInlineCapacity = 10;
    Value inline_[kInlineCapacity];
    gc::Vector<Value> spilled_;
    Value* data_ = inline_;
    size_t size_ = 0;
    size_t capacity_ = kInlineCapacity;
};

// ---- Structure

inline bool is_type_or_var(const Object* value) { return is_type(value) || is<TypeVar>(value); }
inline bool is_unique(Value type) {
    return is<DataType>(type) && (static_cast<DataType*>(type)->flags & (kLoose | kHasFreeTypeVars)) == 0;
}
inline DataType* as_tuple_type(Value type) { return as_instance_of(type, core.tuple_name); }
inline DataType* primary_type(const TypeName* name) { return static_cast<DataType*>(unwrap_union_all(name->wrapper)); }

// `T` of `Type{T}`, or null.
inline Value type_parameter_of(Value type) {
    const DataType* data = as_instance_of(type, core.type_name);
    return data != nullptr ? data->parameter(0) : nullptr;
}

// `type` or the supertype of it that has this name, or null.
inline DataType* ancestor_named(DataType* type, const TypeName* name) {
    while (type->name != name) {
        if (type == core.any_type) return nullptr;
        type = type->super;
    }
    return type;
}

// A tuple type as its fixed elements and its `Vararg`, if it has one.
struct TupleShape {
    explicit TupleShape(const DataType* tuple) : fixed(tuple->parameters->values()) {
        if (!fixed.empty() && is<Vararg>(fixed.back())) {
            tail = static_cast<Vararg*>(fixed.back());
            fixed = fixed.first(fixed.size() - 1);
        }
    }
    [[nodiscard]] Value element(size_t i) const {  // null beyond the end
        if (i < fixed.size()) return fixed[i];
        return tail != nullptr ? vararg_element(tail) : nullptr;
    }
    [[nodiscard]] Value count() const { return tail != nullptr ? tail->count : nullptr; }

    Values fixed;
    Vararg* tail = nullptr;
};

void append_union_members(Value type, ValueList& members);

// How a variable occurs in a type. Of the members of a union only one counts, and a `Vararg` counts twice.
struct Occurrences {
    uint32_t covariant = 0;
    bool invariant = false;
    bool in_bounds = false;  // of another variable

    // The diagonal rule: such a variable ranges over concrete types only.
    [[nodiscard]] bool is_diagonal() const { return covariant > 1 && !invariant; }
};
Occurrences occurrences(const TypeVar* var, Value type);

bool same_but_for_names(Value a, Value b);  // of bound variables
uint64_t equality_hash(Value parameter);    // the same for parameters that are equal

// ---- Instances

// What becomes of a type that cannot exist, such as one whose parameter is out of bounds.
enum class OnInvalid : uint8_t { Throw, ReturnNull };

Value instantiate(TypeName* name, Values parameters, OnInvalid on_invalid);
Value instantiate_tuple(Values elements, OnInvalid on_invalid);
Value substitute(Value type, Values vars, Values replacements, OnInvalid on_invalid);
// A type that cannot exist has no values, so it gives `Union{}`.
Value substitute_or_bottom(Value type, Values vars, Values replacements);
Value replace_type_name(Value type, const TypeName* from, TypeName* to);  // null if the result cannot exist

bool is_valid_parameter(Value parameter);
Value normalize_parameter(Value parameter);
// Checks the parameters for `vars`, of which the later may have the earlier in their bounds.
bool check_bounds(std::string_view type_name, Values vars, Values parameters, OnInvalid on_invalid);

DataType* allocate_data_type(TypeName* name, SimpleVector* parameters, DataType* super);
// Gives supertypes and layouts to the instances that were waiting for a definition to go on.
void resume_waiting_instances(DataType* completed);
bool try_compute_layout(DataType* type);  // false if it depends on an incomplete definition

}  // namespace juliet::types
