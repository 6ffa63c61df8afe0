// A summary of a signature that rules out nearly all methods of a large table without any subtyping.
//
// Each type name stands for one of 64 bits. For each of the first arguments, a method has the bits of the names that
// it declares, and a query has those of its type's name and all its supertypes. If they share no bit, no value has
// both types. `Type{T}` uses a second set of bits for the names of `T`. All bits set means "unknown".
#pragma once

#include "runtime/value.h"

namespace juliet {

struct SignatureFilter {
    static constexpr size_t kArguments = 4;

    uint64_t names[kArguments];
    uint32_t least_arguments;
    uint32_t most_arguments;

    static SignatureFilter of_method(Value signature);
    static SignatureFilter of_query(Value signature);

    [[nodiscard]] bool may_meet(const SignatureFilter& other) const {
        for (size_t i = 0; i < kArguments; ++i) {
            if ((names[i] & other.names[i]) == 0) return false;
        }
        return least_arguments <= other.most_arguments && other.least_arguments <= most_arguments;
    }
};

}  // namespace juliet
