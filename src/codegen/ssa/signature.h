// The specialized calling convention, in C's scalars and pointers.
//
// The task comes first, then the address for the result if it needs one, then the arguments: nothing for a singleton,
// the leaves of a small struct, the address of a larger one, and otherwise a reference. A result of one leaf or a
// reference is returned as such. A union's selector is returned, and its member's leaves are written to the address.
#pragma once

#include "codegen/ssa/emitter.h"

namespace juliet::codegen {

class Signature {
public:
    Signature(Unit& unit, Values argument_types, Value return_type);
    Signature(Unit& unit, const CodeInstance* code);

    [[nodiscard]] machine::Function declare() const;  // a function with these parameters and this result

    // In the callee.
    std::vector<Datum> receive(Emitter& emitter) const;
    void return_value(Emitter& emitter, const Datum& value) const;

    // In the caller. `arguments` has varargs spread. The caller's own result can be passed on untouched if the
    // return types are the same.
    struct Passed {
        SmallVector<ValueId, 12> values;
        ValueId result_address = kNone;
    };
    Passed pass(Emitter& emitter, Data arguments, bool forwards_result = false) const;
    Datum call(Emitter& emitter, machine::Call callee, const Passed& passed) const;
    void call_and_return(Emitter& emitter, machine::Call callee, const Passed& passed) const;

    std::vector<const Shape*> arguments;
    const Shape* result;
    bool has_varargs = false;

private:
    [[nodiscard]] bool returns_in_memory() const;
    [[nodiscard]] Type result_type() const;
};

// The signature of the rest of `function`, compiled for `code`, from a loop header where `live` are live.
Signature continuation_signature(Unit& unit, const ssa::Function& function, std::span<const ssa::ValueId> live,
                                 const CodeInstance* code);

// A `BoxedEntry` that calls the specialized function `callee`.
machine::Function lower_boxed_entry(Unit& unit, const Signature& signature, SymbolId callee);
machine::Function lower_constant_function(Unit& unit, const Signature& signature, Value result);

}  // namespace juliet::codegen
