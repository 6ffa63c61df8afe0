# Abstract interpreters defined in Julia. The interface is Juliet's own, so the output is reasoned.
using Compiler: Compiler, AbstractInterpreter, Const, InferenceCache, InferenceParams, InferenceResult, Interpreter, IRCode,
    @MethodTable, @overlay, assume!, callees, infer, instructions, results, return_type, statements, substitute

inner(x) = 2x
outer(x) = inner(x) + 1
answer(x) = 42
kinds(ir) = [instruction.kind for instruction in instructions(ir)]
kinds(result::InferenceResult) = kinds(result.inferred)
own(interpreter) = sort!(filter(result -> result.method.module === Main, results(interpreter)); by = r -> r.method.name)
failure(f) = try f(); "no error" catch e; first(split(sprint(showerror, e), '\n')) end

println("# results")
plain = Interpreter()
root = only(infer(plain, outer, (Int,)))
infer(plain, answer, (String,))
for result in own(plain)
    println(result.method.name, " ", result.return_type, " ", result.effects, " ", result.inlining_cost, " ",
            result.inferred isa Const ? result.inferred.val : kinds(result))
end
println([callee.method.name for callee in callees(root)], " ", [s.type for s in statements(root) if s.kind === :call])

println("# the cache lasts until a definition outdates it")
println(only(infer(plain, outer, (Int,))) === root, " ", only(infer(Interpreter(), outer, (Int,))) === root)
inner(x::Int) = x / 2
println([result.method.name for result in own(plain)], " ", return_type(plain, outer, (Int,)))
empty!(Compiler.inference_cache(plain))
println(length(results(plain)))

println("# parameters")
pick(::Int) = 1
pick(::String) = 2
choose(list) = pick(list[1])
println(return_type(Interpreter(), choose, (Vector{Any},)), " ", return_type(Interpreter(max_methods = 1), choose, (Vector{Any},)))
println(:invoke in kinds(only(infer(Interpreter(), outer, (Float64,)))), " ",
        :invoke in kinds(only(infer(Interpreter(inline_cost_threshold = 0), outer, (Float64,)))))
println(failure(() -> InferenceParams(max_methods = 0)))

println("# an overlay table")
@MethodTable textual
@overlay textual inner(x::Float64) = "text"
@overlay textual Base.sin(x::Float64) = :sine
passes(x) = inner(x)
sine_of_one() = sin(1.0)
overlaid = Interpreter(method_table = textual)
println(return_type(overlaid, passes, (Float64,)), " ", return_type(overlaid, passes, (Float32,)), " ",
        return_type(overlaid, sine_of_one, ()))
@overlay textual inner(x::Float32) = nothing
println(return_type(overlaid, passes, (Float32,)))
struct Wrapper{T} end
padded(x, n = 1; by = 1) = 0
@overlay textual function padded(x::T, n = 1.0; by = "a") where {T<:Integer}
    return (x, n, by)
end
@overlay textual Wrapper{T}() where {T} = zero(T)
@overlay textual (::Wrapper)(x) = x
all_forms() = (padded(1), padded(1, 2; by = :b), padded("a"), Wrapper{Int8}())
println(return_type(overlaid, all_forms, ()), " ", return_type(overlaid, Wrapper{Int}(), (Char,)), " ",
        only(infer(overlaid, inner, (Float64,))).method.name)
println(passes(1.0), " ", sine_of_one() == sin(1.0), " ", Base.return_types(passes, (Float64,)), " ", length(methods(inner)))

println("# assumptions")
level = 1
read_level() = level
println(return_type(plain, read_level, ()))
assume!(plain, GlobalRef(Main, :level), String)
println(return_type(plain, read_level, ()), " ", Base.infer_return_type(read_level, ()))

println("# hooks")
struct Hooked <: AbstractInterpreter
    cache::InferenceCache
    optimized::Function
    cached::Function
end
Hooked(; optimized = (result, ir) -> ir, cached = (result, inferred) -> inferred) = Hooked(InferenceCache(), optimized, cached)
Compiler.inference_cache(hooked::Hooked) = hooked.cache
Compiler.transform_optresult_for_cache(hooked::Hooked, result::InferenceResult, ir::IRCode) = hooked.optimized(result, ir)
Compiler.transform_result_for_cache(hooked::Hooked, result::InferenceResult, inferred) = hooked.cached(result, inferred)

const counter = Ref(0)
@noinline tick() = counter[] += 1
after_tick() = 10 * tick()
function without_ticks(result, ir)
    ticks = [i => 7 for i in instructions(ir) if i.kind === :invoke && i.target.method.name === :tick]
    return isempty(ticks) ? ir : substitute(ir, ticks...)
end
changed = only(infer(Hooked(optimized = without_ticks), after_tick, ()))
println(only(instructions(changed.inferred)).operands[1].val, " ", changed.inlining_cost, " ", counter[])

order = Symbol[]
labelled = Hooked(cached = (result, inferred) -> result.method.module === Main ? (push!(order, result.method.name); "label") : inferred)
println(only(infer(labelled, outer, (UInt8,))).inferred, " ", order)
infer(labelled, outer, (UInt8,))
println(length(order))

println("# the native interpreter's cache is untouched")
@noinline fresh_callee(x) = x + 1
fresh_caller(x) = fresh_callee(x)
infer(Hooked(cached = (result, inferred) -> :poison), fresh_caller, (Int,))
has_native_code(f) = isdefined(only(infer(Interpreter(), f, (Int,)))._code.def, :cache)
println(has_native_code(fresh_callee), " ", has_native_code(fresh_caller))
println(sum(_ -> after_tick(), 1:20000), " ", sum(fresh_caller, 1:20000), " ", occursin("tick", string(code_typed(after_tick, ()))))
code_typed(fresh_caller, (Int,))
println(has_native_code(fresh_callee), " ", has_native_code(fresh_caller))

println("# errors in hooks")
ping(n) = n == 0 ? 0 : pong(n - 1)
pong(n) = ping(n) + 1
is_broken = Ref(true)
breaks(result, given) = is_broken[] && result.method.name === :pong ? error("broken hook") : given
for interpreter in (Hooked(optimized = breaks), Hooked(cached = breaks))
    is_broken[] = true
    println(failure(() -> infer(interpreter, ping, (Int,))), " ", length(own(interpreter)))
    is_broken[] = false
    println(only(infer(interpreter, ping, (Int,))).return_type, " ", length(own(interpreter)), " ", ping(5000))
end
println(failure(() -> infer(Hooked(optimized = (result, ir) -> 1), outer, (Int,))))
println(failure(() -> infer(Hooked(optimized = (result, ir) -> root.inferred), outer, (Int,))))
println(failure(() -> infer(Hooked(optimized = (result, ir) -> substitute(ir, instructions(ir)[1] => "a")), inner, (UInt,))))
println(failure(() -> infer(Hooked(cached = (result, inferred) -> foreach(statements, callees(result))), ping, (Int,))))

println("# a hook may infer, wait and collect")
busy = Hooked(cached = (result, inferred) -> (yield(); GC.gc(false); return_type(plain, answer, (Int,)); inferred))
println(fetch(@async return_type(busy, ping, (Int,))))
