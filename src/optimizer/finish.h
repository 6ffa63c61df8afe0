// The step that ends the inference of a function: it optimises the code, and decides what is cached.
#pragma once

#include "inference/abstract_interpreter.h"
#include "ir/ssa.h"

namespace juliet {

class OptimizingInterpreter : public AbstractInterpreter {
public:
    using AbstractInterpreter::AbstractInterpreter;

    void finish(Frame& frame) override;
    ScannedList<Value> contents_of_boxes(const Frame& frame) final;

protected:
    // The two hooks. The first may change the optimised IR before its cost is taken. The second gives what is cached
    // as `inferred`, from the compact IR or null; the result is inlined only if that is left as it is.
    virtual void transform_optimized(const CodeInstance* /*code*/, ssa::Function& /*function*/) {}
    virtual Value transform_cached(const CodeInstance* /*code*/, Value inferred) { return inferred; }
};

// The one whose results are run.
OptimizingInterpreter& native_interpreter();

// A frame's lowered code, with the type of each call.
std::string print_types(const Frame& frame);

// `JULIET_DUMP` is a list of words, and `JULIET_DUMP_ONLY` the name of the one function to which it applies.
enum class Dump : uint8_t {
    Results,  // `results`: a line for each function that is inferred
    Types,    // `types`: its statements with their types
    Passes,   // `passes`: its IR after each pass
    Ir,       // `ir`: the IR that is handed to code generation
    Verify,   // `verify`: prints nothing, but checks the IR after each pass
};
bool is_dumped(Dump what, const MethodInstance* instance);

}  // namespace juliet
