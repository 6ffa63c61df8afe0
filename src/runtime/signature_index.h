// Finds, among many signatures, the few that may intersect another, in time that does not depend on their number.
//
// The type of an argument is a path in a tree: `Any`, the names of its supertypes, its own name and, if it is
// concrete, the type itself. Two types can share a value only if the path of one begins with that of the other. A
// signature is filed under the path of one of its arguments, whichever has the fewest neighbours.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/value.h"

namespace juliet {

// The types in a signature, or none if it is no tuple type.
Values signature_types(Value signature);

class SignatureIndex {
public:
    // Signatures are numbered from 0 in the order in which they are added.
    void add(Values types);
    [[nodiscard]] size_t size() const { return size_; }

    // In ascending order.
    [[nodiscard]] std::vector<uint32_t> candidates(Values types) const;

private:
    struct Node {
        std::vector<uint32_t> here;
        std::vector<uint32_t> below;
    };

    [[nodiscard]] size_t neighbours(std::span<const uint64_t> path) const;

    std::unordered_map<uint64_t, Node> nodes_;  // by a hash of position and path; a collision only adds candidates
    uint32_t size_ = 0;
};

}  // namespace juliet
