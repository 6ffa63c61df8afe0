# Defining an abstract interpreter, and asking it.

"""
    AbstractInterpreter

A subtype must define `inference_cache`. It may define `InferenceParams`, `method_table`,
`transform_optresult_for_cache` and `transform_result_for_cache`. Nothing that it infers is ever run.
"""
abstract type AbstractInterpreter end

"""
    InferenceParams(; max_methods = 3, max_union_splitting = 4, max_tuple_splat = 32, inline_cost_threshold = 100,
                    evaluate_calls = true)
    InferenceParams(interpreter)

How far inference goes. Extend the second form to choose for an interpreter.
"""
struct InferenceParams
    max_methods::Int
    max_union_splitting::Int
    max_tuple_splat::Int
    inline_cost_threshold::Int
    evaluate_calls::Bool

    function InferenceParams(; max_methods::Integer = 3, max_union_splitting::Integer = 4,
                             max_tuple_splat::Integer = 32, inline_cost_threshold::Integer = 100,
                             evaluate_calls::Bool = true)
        return new(limited(:max_methods, max_methods, 1:1000), limited(:max_union_splitting, max_union_splitting, 1:1000),
                   limited(:max_tuple_splat, max_tuple_splat, 0:1000),
                   limited(:inline_cost_threshold, inline_cost_threshold, 0:100_000), evaluate_calls)
    end
end

limited(name::Symbol, value::Integer, range::UnitRange{Int}) =
    value in range ? Int(value) : throw(ArgumentError("$name must be in $range, not $value"))

InferenceParams(@nospecialize(_::AbstractInterpreter)) = InferenceParams()

"`InferenceCache()` holds the results of one interpreter. They last until a definition or an assumption outdates them."
mutable struct InferenceCache
    _entries::Any
    # What the entries were inferred with.
    _parameters::InferenceParams
    _overlay::SimpleVector
    const _assumptions::Dict{GlobalRef,Any}

    InferenceCache() = new(nothing, InferenceParams(), Core.svec(), Dict{GlobalRef,Any}())
end

Base.show(io::IO, ::InferenceCache) = print(io, "InferenceCache()")

"`empty!(cache)` forgets all results, but no assumption."
Base.empty!(cache::InferenceCache) = (cache._entries = nothing; cache)

"`inference_cache(interpreter)` must give the same `InferenceCache` each time."
function inference_cache end

"`method_table(interpreter)` is `nothing`, or a table from `@MethodTable` whose methods hide the ordinary ones."
method_table(@nospecialize(_::AbstractInterpreter)) = nothing

"""
    transform_optresult_for_cache(interpreter, result, ir::IRCode) -> IRCode

Called with the code of each result that is optimised, before its inlining cost is taken. Give back `ir`, or what
`substitute` made of it.
"""
transform_optresult_for_cache(@nospecialize(_::AbstractInterpreter), ::InferenceResult, ir::IRCode) = ir

"""
    transform_result_for_cache(interpreter, result, inferred)

Called last for each result, with a `Const`, an `IRCode` or `nothing`. What it returns becomes `result.inferred`. Code
is inlined into callers only if it is returned as it came.
"""
transform_result_for_cache(@nospecialize(_::AbstractInterpreter), ::InferenceResult, @nospecialize(inferred)) = inferred

"`Interpreter(; method_table = nothing, parameters...)`: an interpreter without hooks. See `InferenceParams`."
struct Interpreter <: AbstractInterpreter
    _cache::InferenceCache
    _parameters::InferenceParams
    _table::Union{OverlayTable,Nothing}

    Interpreter(; method_table::Union{OverlayTable,Nothing} = nothing, parameters...) =
        new(InferenceCache(), InferenceParams(; parameters...), method_table)
end

inference_cache(interpreter::Interpreter) = interpreter._cache
InferenceParams(interpreter::Interpreter) = interpreter._parameters
method_table(interpreter::Interpreter) = interpreter._table

function run_optimized_hook(@nospecialize(interpreter::AbstractInterpreter), code::CodeInstance, compact::SimpleVector)
    ir = transform_optresult_for_cache(interpreter, InferenceResult(code), IRCode(code, compact))
    ir isa IRCode || throw(TypeError(:transform_optresult_for_cache, IRCode, ir))
    ir._code === code || throw(ArgumentError("transform_optresult_for_cache returned the code of another result"))
    return ir._compact
end

function run_cached_hook(@nospecialize(interpreter::AbstractInterpreter), code::CodeInstance, @nospecialize(stored))
    given = cached_form(code, stored)
    returned = transform_result_for_cache(interpreter, InferenceResult(code), given)
    return returned === given ? stored : Core.Box(returned)
end

# What the runtime calls for a hook, or `nothing` while only the default method applies.
function hook_for(@nospecialize(interpreter::AbstractInterpreter), @nospecialize(hook), @nospecialize(run))
    applying = Base.methods_matching(Tuple{typeof(hook),typeof(interpreter),Any,Any})
    all(method -> method.module === Compiler, applying) && return nothing
    return (code, stored) -> run(interpreter, code, stored)
end

# The interpreter as `optimizer/custom_interpreter.cpp` reads it.
function settings_of(@nospecialize(interpreter::AbstractInterpreter))
    cache = inference_cache(interpreter)::InferenceCache
    parameters = InferenceParams(interpreter)::InferenceParams
    table = method_table(interpreter)::Union{OverlayTable,Nothing}
    overlay = table === nothing ? Core.svec() : table._methods
    is_new = cache._entries === nothing || cache._parameters !== parameters || cache._overlay !== overlay
    if is_new
        cache._entries = ccall(:juliet_inference_cache, Any, ())
        cache._parameters, cache._overlay = parameters, overlay
    end
    settings = Core.svec(cache._entries, overlay,
                         hook_for(interpreter, transform_optresult_for_cache, run_optimized_hook),
                         hook_for(interpreter, transform_result_for_cache, run_cached_hook),
                         parameters.max_methods, parameters.max_union_splitting, parameters.max_tuple_splat,
                         parameters.inline_cost_threshold, parameters.evaluate_calls)
    is_new && foreach(entry -> apply_assumption(settings, entry.first, entry.second), cache._assumptions)
    return settings
end

apply_assumption(settings::SimpleVector, name::GlobalRef, @nospecialize(known)) =
    ccall(:juliet_assume_global, Cvoid, (Any, Any, Any, Any), settings, name.mod, name.name,
          known isa Const ? Core.Box(known.val) : known)

function closed(@nospecialize(type::Type))
    Base.has_free_typevars(type) && throw(ArgumentError("$type has free type variables"))
    return type
end

function call_signature(@nospecialize(signature::Type))
    signature <: Tuple{Any,Vararg{Any}} && signature !== Union{} ||
        throw(ArgumentError("expected the tuple type of a callee and its arguments, not $signature"))
    return closed(signature)
end

infer_matching(@nospecialize(interpreter::AbstractInterpreter), @nospecialize(signature::Type), @nospecialize(method)) =
    results_in(ccall(:juliet_infer, Any, (Any, Any, Any), settings_of(interpreter), call_signature(signature),
                     method)::SimpleVector)

"""
    infer(interpreter, f, types) -> Vector{InferenceResult}
    infer(interpreter, signature::Type{<:Tuple}) -> Vector{InferenceResult}
    infer(interpreter, method::Method, signature = method.sig) -> Vector{InferenceResult}

Infer each method that may match a call, or just `method`, and all that it calls. A method that cannot be inferred, such
as a generated one for abstract types, has no result.
"""
infer(@nospecialize(interpreter::AbstractInterpreter), @nospecialize(f), @nospecialize(types)) =
    infer_matching(interpreter, Base.signature_type(f, types), nothing)
infer(@nospecialize(interpreter::AbstractInterpreter), @nospecialize(signature::Type)) =
    infer_matching(interpreter, signature, nothing)
infer(@nospecialize(interpreter::AbstractInterpreter), method::Method, @nospecialize(signature = method.sig)) =
    infer_matching(interpreter, signature, method)

"`return_type([interpreter,] f, types)` is the type that inference finds for such a call."
return_type(@nospecialize(interpreter::AbstractInterpreter), @nospecialize(f), @nospecialize(types)) =
    ccall(:juliet_infer_call_type, Any, (Any, Any), settings_of(interpreter), closed(Base.signature_type(f, types)))
return_type(f, types::Type) = (@inline; Core.Compiler.return_type(f, types))
return_type(@nospecialize(f), @nospecialize(types::Tuple)) = Base.infer_return_type(f, types)
return_type(signature::Type{<:Tuple}) = (@inline; Core.Compiler.return_type(signature))

"""
    results(interpreter) -> Vector{InferenceResult}

The results in its cache that still hold, one for each method and signature, in no order.
"""
results(@nospecialize(interpreter::AbstractInterpreter)) =
    results_in(ccall(:juliet_inference_results, Any, (Any,), settings_of(interpreter))::SimpleVector)

"""
    assume!(interpreter, name::GlobalRef, known::Union{Type,Const})

Have the interpreter take it that a global which is no constant holds values of that type, or that one value. Results
that read the global are dropped.
"""
function assume!(@nospecialize(interpreter::AbstractInterpreter), name::GlobalRef, @nospecialize(known::Union{Type,Const}))
    apply_assumption(settings_of(interpreter), name, known isa Const ? known : closed(known))
    (inference_cache(interpreter)::InferenceCache)._assumptions[name] = known
    return nothing
end
