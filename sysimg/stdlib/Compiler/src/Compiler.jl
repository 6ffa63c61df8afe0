# The compiler's inference, open to Julia code. A name that is neither exported nor public is internal, as is a field
# whose name starts with an underscore.

"`Compiler` runs type inference with your own parameters, methods, hooks and cache, and has two tools built on that."
module Compiler

using Core: Const, CodeInstance, SimpleVector
using Base: Effects
using Base.Experimental: OverlayTable, @MethodTable, @overlay
using Core.Compiler: widenconst, is_consistent, is_effect_free, is_nothrow, is_terminates, is_foldable,
    is_removable_if_unused

export @check, @descend
public AbstractInterpreter, Interpreter, InferenceCache, InferenceParams, inference_cache, method_table,
    transform_optresult_for_cache, transform_result_for_cache, infer, return_type, results, assume!,
    InferenceResult, callees, statements, Statement, IRCode, instructions, Instruction, SSAValue, substitute,
    Const, widenconst, Effects, is_consistent, is_effect_free, is_nothrow, is_terminates, is_foldable,
    is_removable_if_unused, @MethodTable, @overlay, check, descend

include("results.jl")
include("ir.jl")
include("interpreters.jl")

# The tools use only the public names above.
include("Presentation.jl")
include("checker/Checker.jl")
include("Descend.jl")

using .Checker: check, @check
using .Descend: descend, @descend

end
