# Whether a statement is sure to fail for the types of one result, and why.

struct Fault
    kind::Symbol
    arguments::Vector{Any}  # of the call that fails, if it is one
    name::Union{Symbol,Nothing}  # of the variable, field or keyword
    # The statements between the one that was asked about and the cause, which comes first.
    trail::Vector{Pair{InferenceResult,Int}}
end

Fault(kind::Symbol, arguments::Vector{Any}, name::Union{Symbol,Nothing}) =
    Fault(kind, arguments, name, Pair{InferenceResult,Int}[])

const FIELD_ACCESSORS = (getproperty, setproperty!, getfield, setfield!, modifyproperty!, swapproperty!, replaceproperty!)

struct FaultFinder
    program::Program
    causes::IdDict{InferenceResult,Union{Fault,Nothing}}
    probed::Base.IdSet{Any}  # the names and functions that the program asks about before it uses them
    stray_fields::Dict{Symbol,Bool}
end

FaultFinder(program::Program) =
    FaultFinder(program, IdDict{InferenceResult,Union{Fault,Nothing}}(), Base.IdSet{Any}(), Dict{Symbol,Bool}())

function note_probes!(finder::FaultFinder, all::Vector{Statement})
    for statement in all
        callee, arguments = callee_of(statement), statement.arguments
        if callee === hasmethod || callee === applicable
            length(arguments) >= 2 && arguments[2] isa Const && push!(finder.probed, constant_in(arguments[2]))
        elseif callee === isdefined || callee === isdefinedglobal || callee === hasproperty || callee === hasfield ||
               (callee === in && any(other -> callee_of(other) === fieldnames || callee_of(other) === propertynames, all))
            foreach(known -> constant_in(known) isa Symbol && push!(finder.probed, constant_in(known)), arguments)
        end
    end
end

function is_undefined(finder::FaultFinder, mod::Module, name::Symbol)
    program = finder.program
    (isdefinedglobal(mod, name) || program.is_open || name in program.unsure_names || name in finder.probed) && return false
    return Base.binding_owner(mod, name) === nothing
end

may_have_field(@nospecialize(type), name::Symbol) =
    any(member -> !(member isa DataType || member isa UnionAll) || isabstracttype(member) ||
                  (member <: NamedTuple && !isconcretetype(member)) || hasfield(member, name), Base.uniontypes(type))

receiver_type(@nospecialize(known)) = known isa Const ? typeof(known.val) : known

function field_fault(finder::FaultFinder, statement::Statement)
    arguments = statement.arguments
    name, owner = constant_in(arguments[3]), constant_in(arguments[2])
    name isa Symbol && !(name in finder.probed) || return nothing
    if owner isa Module
        is_missing = callee_of(statement) === getproperty && is_undefined(finder, owner, name)
        return is_missing ? Fault(:undefined_name, Any[], Symbol(nameof(owner), '.', name)) : nothing
    end
    type = receiver_type(arguments[2])
    is_missing = statement.type === Union{} ? !may_have_field(type, name) :
                 !isconcretetype(type) && (type === Any || !(Module <: type)) &&
                 get!(() -> is_stray_field(finder.program, name), finder.stray_fields, name)
    return is_missing ? Fault(:missing_field, arguments, name) : nothing
end

function is_open(finder::FaultFinder, @nospecialize(f))
    program = finder.program
    (program.is_open || f in finder.probed) && return true
    return (f isa Function || Base.unwrap_unionall(f) isa DataType) && nameof(f) in program.open_functions
end

# What the library calls a first argument that is a function.
const FUNCTION_PARAMETERS = (:f, :op, :keep, :predicate, :default)

# `map("text", list)` can return, for an empty list. It is a fault if the library goes on to call what cannot be called.
function uncallable_argument(statement::Statement)
    length(statement.callees) == 1 && statement.dispatch === :static && length(statement.arguments) >= 3 || return nothing
    method, type = statement.callees[1].method, widenconst(statement.arguments[2])
    method.nargs >= 3 && method.argument_names[2] in FUNCTION_PARAMETERS && is_library(method.module) || return nothing
    isconcretetype(type) && !(type <: Function) && isempty(Base.methods_matching(Tuple{type,Vararg{Any}})) || return nothing
    pending, seen = copy(statement.callees), Base.IdSet{InferenceResult}()
    while !isempty(pending)
        result = popfirst!(pending)
        result in seen && continue
        push!(seen, result)
        for step in statements(result)
            step.dispatch === :none && widenconst(step.arguments[1]) === type && return Fault(:no_method, step.arguments, nothing)
            append!(pending, step.callees)
        end
    end
    return nothing
end

function fault_of(finder::FaultFinder, statement::Statement)
    type, name, arguments = statement.type, statement.name, statement.arguments
    type === nothing && return nothing
    if statement.kind === :global
        name = name::GlobalRef
        return type === Any && is_undefined(finder, name.mod, name.name) ? Fault(:undefined_name, Any[], name.name) : nothing
    elseif statement.kind === :local
        is_unassigned = type === Union{} && name isa Symbol && !startswith(String(name), '#')
        return is_unassigned ? Fault(:unassigned, Any[], name) : nothing
    end
    statement.kind === :call && !any(known -> known === Union{}, arguments) || return nothing
    callee = callee_of(statement)
    if length(arguments) >= 3 && any(accessor -> accessor === callee, FIELD_ACCESSORS)
        fault = field_fault(finder, statement)
        fault === nothing || return fault
    end
    if callee === Core.kwcall && length(arguments) >= 3 && !is_open(finder, subject_of(statement))
        keyword = refused_keyword(arguments)
        keyword === nothing || return Fault(:keyword_unknown, Any[], keyword)
    end
    type === Union{} || return finder.program.is_open ? nothing : uncallable_argument(statement)
    is_open(finder, subject_of(statement)) && return nothing
    statement.dispatch === :none && return Fault(:no_method, arguments, nothing)
    callee === Core.throw_methoderror && return Fault(:no_method, arguments[2:end], nothing)
    # The call throws whichever method it takes. That is a fault only if none of them throws on purpose.
    doomed = filter(result -> result.return_type === Union{}, statement.callees)
    isempty(doomed) && return nothing
    return all(result -> cause_of(finder, result) !== nothing, doomed) ? cause_of(finder, doomed[1]) : nothing
end

# The complaints of the methods that sort keywords, which are about their caller.
function keyword_fault(result::InferenceResult, statement::Statement)
    callee, arguments = callee_of(statement), statement.arguments
    callee === UndefKeywordError && return Fault(:keyword_missing, Any[], constant_in(arguments[2]))
    if callee === TypeError && constant_in(arguments[2]) === Symbol("keyword argument")
        return Fault(:keyword_type, arguments[4:5], constant_in(arguments[3]))
    end
    callee === Base.kwerr || callee === Core._apply_iterate && constant_in(arguments[3]) === Base.kwerr || return nothing
    given = widenconst(result.arguments[2])
    isconcretetype(given) || return nothing
    index = findfirst(name -> !(name in result.method.keyword_names), Any[fieldnames(given)...])
    return index === nothing ? nothing : Fault(:keyword_unknown, Any[], fieldname(given, index))
end

# Why a result never returns, if that is a fault.
function cause_of(finder::FaultFinder, result::InferenceResult)
    haskey(finder.causes, result) && return finder.causes[result]
    finder.causes[result] = nothing
    all = statements(result)
    for (index, statement) in enumerate(all)
        fault = is_keyword_wrapper(result.method) ? keyword_fault(result, statement) : nothing
        fault === nothing || return finder.causes[result] = fault
        statement.type === Union{} && guard_at(all, index) == UNGUARDED || continue
        fault = fault_of(finder, statement)
        (fault === nothing || is_artefact(all, index, fault)) && continue
        trail = push!(copy(fault.trail), result => index)
        return finder.causes[result] = Fault(fault.kind, fault.arguments, fault.name, trail)
    end
    return nothing
end

undefined_message(name::Symbol) = "undefined name `$name`"

function message_of(fault::Fault, failing_call::Vector{Any})
    kind, name, arguments = fault.kind, fault.name, fault.arguments
    kind === :undefined_name && return undefined_message(name)
    kind === :unassigned && return "local variable `$name` is read before it is assigned"
    if kind === :missing_field
        type = receiver_type(arguments[2])
        return type === Any ? "no type has a field `$name`" : "type $(type_text(type)) has no field `$name`"
    elseif kind === :no_method
        constant_in(arguments[1]) === Core._apply_iterate &&
            return "no method matching $(chop(call_text(arguments[3:end])))...)"
        return "no method matching " * call_text(arguments)
    end
    call = call_text(failing_call)
    kind === :keyword_missing && return "keyword `$name` is missing in $call"
    kind === :keyword_unknown && return "unsupported keyword `$name` in $call"
    return "keyword `$name` must be a $(constant_in(arguments[1])) in $call"
end

function reported_kind(fault::Fault)
    fault.kind === :unassigned && return :undefined_name
    if fault.kind === :no_method && constant_in(fault.arguments[1]) === Core.kwcall
        plain = signature_of(fault.arguments[3:end])
        return plain !== Union{} && !isempty(Base.methods_matching(plain)) ? :keyword : :no_method
    end
    return startswith(String(fault.kind), "keyword") ? :keyword : fault.kind
end
