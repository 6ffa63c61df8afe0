// What a computation is known not to do. Each bit is a guarantee, so the effects of a sequence are their `&`.
// Stack overflow, running out of memory and interrupts count against none of them.
#pragma once

#include <cstdint>

namespace juliet {

using Effects = uint8_t;

namespace effect {

constexpr Effects kConsistent = 1;  // `===` arguments give a `===` result
constexpr Effects kEffectFree = 2;  // changes nothing that can be observed
constexpr Effects kNoThrow = 4;
constexpr Effects kTerminates = 8;

constexpr Effects kUnknown = 0;
constexpr Effects kTotal = kConsistent | kEffectFree | kNoThrow | kTerminates;
constexpr Effects kFoldable = kTotal & ~kNoThrow;      // may be evaluated at compile time
constexpr Effects kRemovable = kTotal & ~kConsistent;  // may be deleted if its result is unused
constexpr Effects kReads = kEffectFree | kTerminates;

}  // namespace effect

constexpr bool guarantees(Effects effects, Effects wanted) { return (effects & wanted) == wanted; }
constexpr Effects with_if(Effects effects, Effects more, bool holds) { return holds ? effects | more : effects; }

}  // namespace juliet
