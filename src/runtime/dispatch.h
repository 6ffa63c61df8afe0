// What reflection and `invoke` share with dispatch.
#pragma once

#include "runtime/method.h"

namespace juliet {

// The types by which a call is dispatched: `Type{T}` for an argument that is a type `T`.
SimpleVector* dispatch_types(Values call);

// Puts the answer for calls of exactly these types into the cache, for the latest world.
void remember_dispatch(DataType* signature);

// What a call with the concrete signature `types` runs in the task's world; null if it is a `MethodError`.
extern "C" MethodInstance* jl_get_specialization1(Value types);

// The most specific of the methods that accept every call of `signature`; null if there is none, or several.
Method* covering_method(Value signature, World world);

// The methods that a call of `signature` may reach, most specific first.
gc::Vector<Method*> intersecting_methods(Value signature, World world);

}  // namespace juliet
