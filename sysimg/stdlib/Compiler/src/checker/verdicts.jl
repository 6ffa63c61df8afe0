# Which faults are reported.
#
# Inference also follows calls that never happen: a member of a union that cannot occur, or a branch that the data rules
# out. So a statement is reported only if it fails for all the types with which it was inferred. If it fails only for
# some, the blame moves to the call that passes them, provided that this call can never return.

mutable struct Verdict
    passes::Bool
    node::Union{Node,Nothing}  # the best one in which it fails
    fault::Union{Fault,Nothing}
end

const Verdicts = IdDict{Tuple{Method,Int},Verdict}

is_absence(@nospecialize(known)) = known isa Const && (known.val === nothing || known.val === missing)

function names_absence(@nospecialize(type))
    type isa Union && return names_absence(type.a) || names_absence(type.b)
    type isa UnionAll && return names_absence(type.body)
    return type === Nothing || type === Missing || (type isa DataType && any(names_absence, type.parameters))
end

# Lowering makes statements that fail for a case which the source does not spell out: it reads an unassigned variable to
# throw for an empty box, converts the members of a union that are not of a declared type, and calls `f(x)` for
# `f(x; keywords...)` in case there are none.
function is_artefact(all::Vector{Statement}, index::Int, fault::Fault)
    statement = all[index]
    nearby = all[max(1, index - 5):min(end, index + 5)]
    if statement.kind === :local
        return any(other -> callee_of(other) === isdefined && widenconst(other.arguments[2]) === Core.Box, nearby)
    end
    if callee_of(statement) === convert
        test = findprev(other -> other.kind === :call, all, index - 1)
        test !== nothing && callee_of(all[test]) === isa && !(all[test].type isa Const) && return true
    end
    passes_keywords(other) = other !== statement && other.lines == statement.lines &&
                             any(known -> constant_in(known) === Core.kwcall, other.arguments)
    return fault.kind === :keyword_missing && constant_in(statement.arguments[1]) !== Core.kwcall && any(passes_keywords, nearby)
end

function is_reportable(node::Node, index::Int, fault::Fault)
    is_artefact(node.statements, index, fault) && return false
    node.guard <= CAUGHT && guard_at(node.statements, index) == UNGUARDED || return false
    # `attempt(() -> f("x"))` is as deliberate as a `try` around the call itself.
    method, parent = node.result.method, node.parent
    if node.guard == CAUGHT && is_anonymous(method)
        (method.nargs == 1 || (node.site != 0 && guard_at(parent.statements, node.site) != UNGUARDED)) && return false
    end
    # An argument is often `nothing` when the data never leads to its use.
    any(is_absence, fault.arguments) && names_absence(node.result.signature) || return true
    return node.is_certain && node.result.return_type === Union{}
end

function judge!(verdicts::Verdicts, finder::FaultFinder, node::Node, counts_passes::Bool)
    method = node.result.method
    for (index, statement) in enumerate(node.statements)
        statement.type !== nothing && statement.kind in (:call, :global, :local) || continue
        fault = fault_of(finder, statement)
        verdict = get!(() -> Verdict(false, nothing, nothing), verdicts, (method, index))
        if fault === nothing
            verdict.passes |= counts_passes
        elseif is_reportable(node, index, fault) && (verdict.node === nothing || (node.is_certain && !verdict.node.is_certain))
            verdict.node, verdict.fault = node, fault
        end
    end
end

is_guilty(verdict::Verdict) = verdict.node !== nothing && !verdict.passes

function finding_for(graph::CallGraph, fault::Fault, call::Vector{Any}, callers::Vector{Link})
    chain = Link[]
    for (i, (result, index)) in enumerate(fault.trail)
        step = statements(result)[index]
        i == 1 && (call = step.arguments)
        is_outermost = i == length(fault.trail) || is_own(graph, fault.trail[i+1].first.method.module)
        is_own(graph, result.method.module) || i == 1 || is_outermost || continue
        i > 1 && is_keyword_wrapper(result.method) && is_keyword_body(fault.trail[i-1].first.method) && continue
        add_links!(chain, result, places_of(step))
    end
    place = something(findfirst(link -> !is_library_file(link.place.file), callers), 1)
    append!(chain, callers)
    return Finding(reported_kind(fault), message_of(fault, call), callers[place].place, chain)
end

function finder_for(graph::CallGraph)
    finder = FaultFinder(graph.program)
    foreach(node -> is_keyword_sorter(node.result.method) || note_probes!(finder, node.statements), graph.own)
    return finder
end

function faults_in(graph::CallGraph)
    finder, verdicts, findings = finder_for(graph), Verdicts(), Finding[]
    foreach(node -> judge!(verdicts, finder, node, true), graph.own)
    foreach(node -> judge!(verdicts, finder, node, false), graph.declared)
    for ((_, index), verdict) in verdicts
        is_guilty(verdict) || continue
        node, fault = verdict.node::Node, verdict.fault::Fault
        is_reported(step) = (deeper = get(verdicts, (step.first.method, step.second), nothing); deeper !== nothing && is_guilty(deeper))
        any(is_reported, fault.trail) && continue
        statement = node.statements[index]
        callers = add_callers!(add_links!(Link[], node.result, places_of(statement)), node)
        push!(findings, finding_for(graph, fault, statement.arguments, callers))
    end
    return findings
end

# The fault of the call that `@check` was given, unless that lies in a statement of the user's.
function faults_of_entry(graph::CallGraph, @nospecialize(signature::Type), roots::Vector{InferenceResult},
                         place::Union{LineNumberNode,Nothing})
    arguments = known_arguments(signature)
    is_builtin = constant_in(arguments[1]) isa Core.Builtin
    if isempty(roots) && !is_builtin && isempty(Base.methods_matching(signature))
        fault = Fault(:no_method, arguments, nothing)
    else
        fault = length(roots) == 1 && roots[1].return_type === Union{} ? cause_of(finder_for(graph), roots[1]) : nothing
        (fault === nothing || any(step -> is_own(graph, step.first.method.module), fault.trail)) && return Finding[]
    end
    caller = place !== nothing ? Link("top-level scope", place) :
             Link(call_text(arguments), isempty(roots) ? LineNumberNode(0) : method_place(roots[1].method))
    return Finding[finding_for(graph, fault, arguments, Link[caller])]
end
