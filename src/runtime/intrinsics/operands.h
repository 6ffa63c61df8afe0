// Checking the operands of intrinsics, and reading them as integers of any width up to 128 bits.
#pragma once

#include "runtime/builtins.h"

namespace juliet::intrinsics {

using UInt128 = unsigned __int128;

// Throws an `ErrorException` that starts with the intrinsic's name.
[[noreturn]] void fail(BuiltinId id, std::string_view problem);

inline size_t size_of(const DataType* type) { return type->layout->size; }

// The primitive type that all `operands` have.
inline DataType* operand_type(BuiltinId id, Values operands) {
    DataType* type = type_of(operands[0]);
    for (Value other : operands.subspan(1)) {
        if (type_of(other) != type) [[unlikely]]
            fail(id, "types of a and b must match");
    }
    if (!type->name->is_primitive) [[unlikely]]
        fail(id, "value is not a primitive type");
    return type;
}

// The first argument of a conversion.
DataType* result_type(BuiltinId id, Value argument);

// Integers of `bits` bits, held in the low bits of a `Word`.
template <class Word, class SignedWord>
struct IntegerFormat {
    using Unsigned = Word;
    using Signed = SignedWord;
    static constexpr unsigned kWordBits = sizeof(Word) * 8;

    DataType* type;
    unsigned bits;

    Word truncate(Word word) const { return word << (kWordBits - bits) >> (kWordBits - bits); }
    Signed sign_extend(Word word) const {
        return static_cast<Signed>(word << (kWordBits - bits)) >> (kWordBits - bits);
    }
    Word sign_bit() const { return Word{1} << (bits - 1); }

    Word load(Value value) const {
        Word word = 0;
        std::memcpy(&word, bytes_at(value), bits / 8);
        return word;
    }
    Signed load_signed(Value value) const { return sign_extend(load(value)); }

    Value box(Word word) const { return box_bits(type, &word); }
};

using NarrowFormat = IntegerFormat<uint64_t, int64_t>;
using WideFormat = IntegerFormat<UInt128, __int128>;

inline WideFormat wide_format(DataType* type) { return {type, static_cast<unsigned>(size_of(type) * 8)}; }

// Integers of more than 128 bits have no format. These take operands whose types are checked.
inline bool is_long(const DataType* type) { return size_of(type) > sizeof(UInt128); }
Value long_operation(BuiltinId id, Values operands);
size_t long_shift_count(Value count);  // saturates
Value long_resized(DataType* to, Value value, bool is_signed);
Value long_to_float(BuiltinId id, DataType* to, Value value);
Value long_from_float(DataType* to, double number, bool is_signed);

// Calls `operation` with the format of `operands`. For 64 bits the width is a constant, so the masks fold away.
template <class Operation>
Value with_integer_format(BuiltinId id, Values operands, Operation operation) {
    DataType* type = operand_type(id, operands);
    if (size_of(type) == 8) [[likely]]
        return operation(NarrowFormat{type, 64});
    return is_long(type) ? long_operation(id, operands) : operation(wide_format(type));
}

// Calls `operation` with a zero of the floating-point type that is as large as `type`.
template <class Operation>
auto with_float_format(BuiltinId id, const DataType* type, Operation operation) {
    switch (size_of(type)) {
        case 8: return operation(double{});
        case 4: return operation(float{});
        case 2: return operation(_Float16{});
        default: fail(id, "floating-point numbers have 16, 32 or 64 bits");
    }
}

}  // namespace juliet::intrinsics
