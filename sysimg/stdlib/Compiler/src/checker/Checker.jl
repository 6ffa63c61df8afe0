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
include("slips.jl")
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

check(io::IO, @nospecialize(signature::Type); performance::Bool = false) = check_call(io, signature, nothing, performance)

# `place` is where the call is written, if it is.
function check_call(io::IO, @nospecialize(signature::Type), place::Union{LineNumberNode,Nothing}, performance::Bool)
    graph = CallGraph(Interpreter(), Program())
    roots = infer(graph.interpreter, signature)
    foreach(root -> reach!(graph, root, nothing, 0, UNGUARDED, true), roots)
    follow_calls!(graph)
    follow_closures!(graph)
    findings = append!(faults_of_entry(graph, signature, roots, place), faults_in(graph))
    performance && append!(findings, slow_spots(graph, graph.interpreter))
    return print_findings(io, findings)
end

struct CheckAt <: Function
    place::LineNumberNode
end

(at::CheckAt)(@nospecialize(f), @nospecialize(types); performance::Bool = false) =
    check_call(stdout, Base.signature_type(f, types), at.place, performance)

"`@check [performance = true] f(x)` prints what is sure to fail in the call, which is not run. See `Compiler.check`."
macro check(arguments...)
    ex = isempty(arguments) ? nothing : last(arguments)
    if isexpr(ex, :., 2) && ex.args[2] isa QuoteNode
        # A signature would lose the field's name.
        reader = Expr(:->, :object, Expr(:block, __source__, Expr(:., :object, ex.args[2])))
        arguments = (Base.front(arguments)..., Expr(:call, reader, ex.args[1]))
    end
    return Base.query_expression(CheckAt(__source__), arguments)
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
    foreach(note -> println(stderr, note), unique(program.notes))
    report = invokelatest(print_findings, stdout, findings)
    isempty(report) || println(summary(report))
    return any(is_error, report) ? 1 : 0
end

end
