// What inference can see of a program's calls before it runs.
#pragma once

#include <string>

#include "runtime/method.h"

namespace juliet::jit {

// The code that a call of exactly these types runs in the latest world; null if no method does, or none has source.
CodeInstance* code_for_call(Value signature);

// Whether dispatch can see an argument as having just this type: a concrete one, or `Type{T}`.
bool is_exact_type(Value type);
// The exact members of a union, and those of `known` that its other members cover.
gc::Vector<Value> exact_subtypes(Value type, Values known);

// Adds to `calls` the exact signatures that a call of type `signature` may have and that some method accepts, given
// that each argument has one of the `known` dispatch types. Returns false, adding nothing, if there are over `limit`.
bool add_exact_calls(Value signature, Values known, size_t limit, gc::Vector<Value>& calls);

// Whether a method belongs to the program or its packages, and not to the library in the default image.
bool is_user_method(const Method* method);

struct ReachedCode {
    gc::Vector<CodeInstance*> instances;
    gc::Vector<Value> calls;             // the exact signatures by which it may be entered dynamically
    std::vector<std::string> libraries;  // that its foreign calls name, other than those that every program has
};

// What is worth compiling ahead of time for calls of these types: their callees outside of error paths, the likely
// targets of their dynamic calls, and the user's methods that have been compiled already.
ReachedCode reach_from(Values signatures);

}  // namespace juliet::jit
