// How the Julia types in a foreign signature appear to C.
#pragma once

#include <ffi.h>

#include <vector>

#include "runtime/value.h"

namespace juliet::foreign {

enum class Passing : uint8_t {
    Nothing,    // has no bytes: `void`, or an argument that is left out
    Reference,  // the address of a boxed object
    Ref,        // `Ref{T}`: a pointer to a `T`
    Signed,     // of 1, 2, 4 or 8 bytes
    Unsigned,   // the same, for every other primitive type that is no float
    Float,
    Aggregate,  // a struct, or a primitive type of another size, by value
};

Passing passing_of(Value type);

// A scalar widened to the 8 bytes of a register.
uint64_t scalar_bits(Passing passing, Value value);

// What libffi needs to make or take calls of one signature.
struct CallDescriptor {
    ffi_cif interface;
    std::vector<ffi_type*> arguments;  // without those passed as `Passing::Nothing`
};

// `fixed_count` is negative unless the function is variadic. The descriptor and the types last for ever.
CallDescriptor& call_descriptor(Value result_type, Values argument_types, int64_t fixed_count);

}  // namespace juliet::foreign
