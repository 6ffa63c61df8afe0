// What inference knows of a value. An element is one heap reference, so it is cached and compared as it is:
//
//   a type        any instance of it. A singleton type or `Type{T}` is thereby a constant.
//   a `Vararg`    any number of such values, as the last argument of a call
//   a tagged svec a partial value, a conditional, a template, or a constant that would be mistaken for another form
//   anything else that constant
#pragma once

#include <string>

#include "runtime/types.h"
#include "support/small_vector.h"

namespace juliet {

// A short list that the collector sees if the list itself is on the stack or in scanned memory.
template <class T, uint32_t N = 8>
using ScannedList = SmallVector<T, N, gc::Allocator<T>>;

class Lattice;
using Lattices = std::span<const Lattice>;

class Lattice {
public:
    Lattice() = default;  // nothing yet: not an element

    static Lattice decode(Value encoded) { return Lattice(encoded); }
    static Lattice of(Value type) { return Lattice(type); }
    static Lattice any() { return Lattice(core.any_type); }
    static Lattice bottom() { return Lattice(core.bottom); }
    static Lattice boolean() { return Lattice(core.bool_type); }
    static Lattice boolean(bool value) { return Lattice(box_bool(value)); }
    static Lattice nothing() { return Lattice(core.nothing_type); }
    static Lattice exactly(Value value);
    static Lattice rest(Value element_type) { return Lattice(make_vararg(element_type, nullptr)); }
    // An immutable struct or a tuple of which more is known of some fields than `type` says. Also a box
    // whose contents have a guessed type: see `typed_boxes.h`.
    static Lattice partial(DataType* type, Lattices fields);
    static Lattice tuple(Lattices elements);
    // A Bool that tells which of two things holds for a slot; in a function's result, for an argument.
    static Lattice conditional(uint32_t slot, Lattice if_true, Lattice if_false);
    // A type variable or a type that is `value` but for the identity of its free variables, which are made afresh at
    // run time. Binding them all gives a constant.
    static Lattice type_template(Value value);

    [[nodiscard]] Value encoded() const { return encoded_; }
    [[nodiscard]] bool is_set() const { return encoded_ != nullptr; }
    [[nodiscard]] bool is_bottom() const { return encoded_ == core.bottom; }
    [[nodiscard]] bool is_any() const { return encoded_ == core.any_type; }
    [[nodiscard]] bool is_just_type() const { return is_type(encoded_); }
    [[nodiscard]] bool is_rest() const { return is<Vararg>(encoded_); }
    [[nodiscard]] bool is_partial() const { return has_tag(Tag::Partial); }
    [[nodiscard]] bool is_conditional() const { return has_tag(Tag::Conditional); }
    [[nodiscard]] bool is_template() const { return has_tag(Tag::Template); }

    // The Julia type. For the rest of a call, its `Vararg`.
    [[nodiscard]] Value type() const {
        if (is_just_type() || is_rest()) return encoded_;
        return is<SimpleVector>(encoded_) ? parts()->at(1) : type_of(encoded_);
    }
    [[nodiscard]] Lattice widened() const { return Lattice(type()); }
    [[nodiscard]] Lattice unconditional() const { return is_conditional() ? boolean() : *this; }

    // Null unless the value is known.
    [[nodiscard]] Value constant() const {
        if (auto* type = as<DataType>(encoded_)) return only_instance(type);
        if (is<SimpleVector>(encoded_)) return has_tag(Tag::Constant) ? parts()->at(2) : nullptr;
        return is_just_type() || is_rest() ? nullptr : encoded_;
    }
    [[nodiscard]] Value constant_or_template() const { return is_template() ? parts()->at(2) : constant(); }

    [[nodiscard]] Lattices fields() const {
        return {reinterpret_cast<const Lattice*>(parts()->begin()) + 2, parts()->size() - 2};
    }
    [[nodiscard]] uint32_t slot() const { return static_cast<uint32_t>(unbox<int64_t>(parts()->at(2))); }
    [[nodiscard]] Lattice when(bool outcome) const { return Lattice(parts()->at(outcome ? 3 : 4)); }

    bool operator==(Lattice other) const {
        return encoded_ == other.encoded_ || (is_set() && other.is_set() && egal(encoded_, other.encoded_));
    }

    // The value of a singleton type or a `Type{T}`, or null.
    static Value only_instance(const DataType* type) {
        if (type->instance != nullptr) return type->instance;
        const bool names_type = type->name == core.type_name && !type->has(kHasFreeTypeVars);
        return names_type && is_type(type->parameter(0)) ? type->parameter(0) : nullptr;
    }

private:
    enum class Tag : int64_t { Constant, Partial, Conditional, Template };  // then the type, then the details

    explicit Lattice(Value encoded) : encoded_(encoded) {}
    static Lattice tagged(Tag tag, Value type, Values details);
    [[nodiscard]] SimpleVector* parts() const { return static_cast<SimpleVector*>(encoded_); }
    [[nodiscard]] bool has_tag(Tag tag) const {
        return is<SimpleVector>(encoded_) && unbox<Tag>(parts()->at(0)) == tag;
    }

    Value encoded_ = nullptr;
};

inline Values encoded(Lattices elements) { return {reinterpret_cast<const Value*>(elements.data()), elements.size()}; }

// `is_subtype`, quick in the common cases.
inline bool fits(Value type, Value bound) {
    if (type == bound || bound == core.any_type || type == core.bottom) return true;
    if (is_concrete(type) && is_concrete(bound) && !is_kind(bound)) return false;
    return is_subtype(type, bound);
}
bool overlaps(Value a, Value b);

// Whether all that `a` allows, `b` does too.
bool is_within(Lattice a, Lattice b);
// An upper bound of both, kept simple: unions stay small, and repeated joining soon stops changing.
Lattice join(Lattice a, Lattice b);
Value join_types(Value a, Value b);
// What remains of `value` if it is, or is not, an instance of `type`.
Lattice meet(Lattice value, Value type);
Lattice subtract(Lattice value, Value type);

// `part`, taken from inside the `UnionAll`s of `whole`, as a type without free variables.
Value close_type(Value part, Value whole);
// `Type{<:bound}`.
Value subtypes_of(Value bound);

// What a value that is a type may be: `bound` itself if `exact`, otherwise any subtype of it.
struct DenotedType {
    Value bound;
    bool exact;
};
DenotedType denoted_type(Lattice value);

// The number of nodes in a type, counting no further than `limit`.
uint32_t type_size(Value type, uint32_t limit);

std::string describe(Lattice element);

}  // namespace juliet
