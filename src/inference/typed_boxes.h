// Types for the variables that a closure reassigns, which live in boxes.
//
// The function that makes a box guesses a type for it. The box is then a partial value, and every call that is given it
// is inferred for that value and inlined. The guess holds, by induction over the run, if the resulting code shows all
// that happens to the box, and stores only values of that type. Otherwise it is widened or dropped.
#pragma once

#include "inference/lattice.h"

namespace juliet {

struct BoxGuess {
    uint32_t statement;  // that makes the box
    Value type;
};

// What is inferred from such arguments is true only where it is inlined into the function that made the box.
bool holds_typed_box(Lattices arguments);

}  // namespace juliet
