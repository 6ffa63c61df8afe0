// A shipped program keeps what it seldom needs compressed, in parcels. These fields may hold a parcel's ticket, a boxed
// `Int`, in place of their object, and must be read through `unpacked`:
//
//     TypeName::methods, TypeName::constructors, the items of core.method_tables, Module::bindings, Binding::dependents
//
// All that can be reached from the result is in memory, up to the next such field.
#pragma once

#include "runtime/value.h"

namespace juliet {

// A ticket is its object's offset in the snapshot. `image` sets this, which never stops for the collector.
inline Value (*open_parcel)(uint32_t ticket) = nullptr;

// The instances of parametric types start out here, sorted by hash, and enter their `TypeName`'s set when needed.
struct PackedType {
    uint32_t hash;
    uint32_t ticket;
};

inline std::span<const PackedType> packed_types;

template <class T>
T* unpacked(T* field) {
    if (field == nullptr || !is_int(field)) [[likely]]
        return field;
    return static_cast<T*>(open_parcel(unbox<uint32_t>(field)));
}

}  // namespace juliet
