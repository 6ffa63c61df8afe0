// From a method instance to optimised typed SSA: what the later layers need of inference and the optimiser.
// These run on the calling task and may run Julia code, so no runtime lock may be held. They are re-entrant.
#pragma once

#include "interpreter/interpreter.h"
#include "ir/ssa.h"

namespace juliet {

// The code instance that is valid in `world`, cached or new, linked into `instance` and with its back edges in place.
// Top-level code is compiled only as a loop's continuation.
// Null if the code is huge, or if there is none because a generator throws; the interpreter then takes over.
CodeInstance* infer_instance(MethodInstance* instance, World world);

// Whether the Julia code that `task` runs was started by inference, for a generator or a constant call. Such code
// should be interpreted: compiling it could need the very inference that is waiting for it.
bool is_inferring(const TaskState* task);

// The result, if `code` always returns it and does nothing else. Such an instance has no IR and needs no code, and no
// `Invoke` names it. Otherwise null.
Value constant_result(const CodeInstance* code);

// The IR of an instance without a constant result, ready for code generation. Every `Invoke` in it names a code
// instance that is valid wherever `code` is, and of which this may be asked in turn.
ssa::Function optimized_ir(CodeInstance* code);

// The type of each of the IR's arguments. It depends only on the instance, as does the ABI with `return_type`.
gc::Vector<Value> argument_types(const MethodInstance* instance);
// Whether the last of those is a tuple of the rest of a call. Ask this, not the method: continuations have none.
bool takes_varargs(const MethodInstance* instance);

// `Core._return_type`, for `ExecutionEngine::return_type`.
Value infer_return_type(Value signature, World world);

// ---- On-stack replacement of interpreted code

// The rest of an interpreted frame from a loop header on, as an ordinary method instance (cached by header and types)
// that takes the live values. Infer and compile it like any other, and call its boxed entry with `call`.
struct LoopContinuation {
    MethodInstance* instance = nullptr;
    gc::Vector<Value> call;
};

LoopContinuation continue_loop(LiveFrame frame, uint32_t header);

// Takes what that call returned. Top-level code goes back to the interpreter when it leaves the outermost loop or finds
// that the world has changed; this then updates `frame`.
LoopOutcome finish_loop(LiveFrame frame, Value result);

// ---- On-stack replacement of baseline code

// The values, constants aside, that `function` may still use after the phis of `header`; those phis are among them.
std::vector<ssa::ValueId> live_values(const ssa::Function& function, ssa::BlockId header);

// The rest of `function` from after the phis of `header`. Its arguments are `live_values`, then the contents of all
// frame slots. It keeps many variables in frame slots of its own, for the backend to promote.
ssa::Function continuation_of(const ssa::Function& function, ssa::BlockId header);

}  // namespace juliet
