# Finds the statements of a program that are sure to fail, without running it.
module Checker

using Base: isexpr
using ..Compiler: Const, IRCode, InferenceResult, Instruction, Interpreter, Statement, assume!, callees, infer,
    instructions, statements, widenconst
using ..Presentation

include("findings.jl")
include("syntax.jl")
include("loading.jl")
include("top_level.jl")
include("call_graph.jl")
include("faults.jl")
include("verdicts.jl")
include("performance.jl")

"""
    check([io,] f, types; performance = false) -> Report
    check([io,] signature::Type{<:Tuple}; performance = false) -> Report

Print what is sure to fail in such a call, which is not run, and with `performance` also dynamic dispatch and allocations
in loops. The report is a vector of findings, each with a `kind`, a `message`, a `file`, a `line` and a `chain`.
"""
check(io::IO, @nospecialize(f), @nospecialize(types); options...) = check(io, Base.signature_type(f, types); options...)
check(@nospecialize(f), @nospecialize(types); options...) = check(stdout, f, types; options...)
check(@nospecialize(signature::Type); options...) = check(stdout, signature; options...)

function check(io::IO, @nospecialize(signature::Type); performance::Bool = false)
    graph = CallGraph(Interpreter(), Program())
    roots = infer(graph.interpreter, signature)
    foreach(root -> reach!(graph, root, nothing, 0, UNGUARDED, true), roots)
    follow_calls!(graph)
    findings = append!(faults_of_entry(graph, signature, roots), faults_in(graph))
    performance && append!(findings, slow_spots(graph, graph.interpreter))
    return print_findings(io, findings)
end

"`@check [performance = true] f(x)` prints what is sure to fail in the call, which is not run. See `Compiler.check`."
macro check(arguments...)
    isempty(arguments) && error("@check needs a call")
    options = Any[Expr(:kw, option.args...) for option in arguments[1:end-1] if isexpr(option, :(=), 2)]
    length(options) == length(arguments) - 1 || error("@check takes options such as `performance = true`, then a call")
    return esc(Expr(:call, check, call_types_expression(arguments[end]), options...))
end

function findings_of(program::Program, performance::Bool)
    wrap_steps!(program)
    graph = CallGraph(Interpreter(), program)
    for root in infer_steps!(program, graph.interpreter)
        reach!(graph, root, nothing, 0, UNGUARDED, true)
    end
    follow_calls!(graph)
    reach_remaining_methods!(graph)
    findings = append!(program.findings, faults_in(graph))
    return performance ? append!(findings, slow_spots(graph, interpreter_knowing_constants(program))) : findings
end

# `juliet --check`: loads the definitions of `text` into `mod`, prints the findings, and returns the exit status.
function check_program(mod::Module, text::String, file::String, performance::Bool)
    program = Program()
    # Macros and generators do run, and may print.
    findings = redirect_stdio(stdin = devnull, stdout = devnull, stderr = devnull) do
        push!(program.modules, mod)
        load_text!(program, mod, text, file)
        invokelatest(findings_of, program, performance)
    end
    foreach(note -> println(stderr, note), program.notes)
    report = invokelatest(print_findings, stdout, findings)
    isempty(report) || println(summary(report))
    return any(is_error, report) ? 1 : 0
end

end
