# What inference found for a method and for each of its statements.

"""
    InferenceResult

What an interpreter knows of one method for some arguments. Its properties are `method`, `signature`, `arguments`,
`return_type`, `effects`, `inlining_cost` and `inferred`, which is a `Const`, an `IRCode`, `nothing`, or what
`transform_result_for_cache` gave.
"""
struct InferenceResult
    _code::CodeInstance
end

const RESULT_PROPERTIES = (:method, :signature, :arguments, :return_type, :effects, :inlining_cost, :inferred)
Base.propertynames(::InferenceResult, private::Bool = false) = RESULT_PROPERTIES

@inline function Base.getproperty(result::InferenceResult, name::Symbol)
    code = getfield(result, :_code)
    name === :method && return code.def.def::Method
    name === :signature && return code.def.specTypes
    name === :arguments && return known_values(ccall(:juliet_result_arguments, Any, (Any,), code)::SimpleVector)
    name === :return_type && return code.rettype
    name === :effects && return Effects(code.effects)
    name === :inlining_cost && return Int(code.inlining_cost)
    name === :inferred && return cached_form(code, isdefined(code, :inferred) ? code.inferred : nothing)
    return getfield(result, name)
end

# The runtime hands over a constant, and what a hook has cached, in a `Box`.
known_value(@nospecialize(element)) = element isa Core.Box ? Const(element.contents) : element
known_values(elements::SimpleVector) = Any[known_value(elements[i]) for i in 1:length(elements)]

function cached_form(code::CodeInstance, @nospecialize(stored))
    stored isa Core.Box && return stored.contents
    stored isa SimpleVector && return IRCode(code, stored)
    value = ccall(:juliet_result_value, Any, (Any,), code)::SimpleVector
    return value[2]::Bool ? known_value(value[1]) : nothing
end

results_in(codes::SimpleVector, from::Int = 1) =
    InferenceResult[InferenceResult(codes[i]::CodeInstance) for i in from:length(codes)]
lines_in(lines::SimpleVector) = LineNumberNode[lines[i]::LineNumberNode for i in 1:length(lines)]

function Base.show(io::IO, result::InferenceResult)
    print(io, "InferenceResult(", result.method.name, '(')
    join(io, (sprint(show, argument) for argument in result.arguments[2:end]), ", ")
    print(io, ") => ", result.return_type, ')')
end

"`callees(result)` lists the results of the calls in its method, once for each call."
callees(result::InferenceResult) = results_in(ccall(:juliet_result_callees, Any, (Any,), result._code)::SimpleVector)

"""
    Statement

One step of a method before optimisation. Wherever a type is given, a `Const` stands instead if the value is known.

- `kind`: `:call`, `:global` and `:local` (which read a variable), `:assignment` (of a local), `:branch`, `:return`,
  `:catch_end` or `:other`
- `name`: a `GlobalRef` to the module that owns a global, the `Symbol` of a local, or `nothing`
- `arguments`: the types of its operands; for a call, the callee's first
- `type`: that of its result, `Union{}` if it always throws, or `nothing` if it never runs
- `dispatch`: for a call that runs, `:builtin`, `:static`, `:dynamic`, or `:none` if no method matches; else `nothing`
- `callees`: the results of the methods that were inferred for it
- `handler`: the index of the statement at which its `catch` or `finally` starts, or 0
- `lines`: where it is, innermost first; there are several inside the expansion of a macro
"""
struct Statement
    kind::Symbol
    name::Union{GlobalRef,Symbol,Nothing}
    arguments::Vector{Any}
    type::Any
    dispatch::Union{Symbol,Nothing}
    callees::Vector{InferenceResult}
    handler::Int
    lines::Vector{LineNumberNode}

    function Statement(row::SimpleVector)
        call = row[5]::SimpleVector
        return new(row[1]::Symbol, row[2]::Union{GlobalRef,Symbol,Nothing}, known_values(row[3]::SimpleVector),
                   known_value(row[4]), length(call) == 0 ? nothing : call[1]::Symbol, results_in(call, 2),
                   row[6]::Int, lines_in(row[7]::SimpleVector))
    end
end

"`statements(result)` lists the `Statement`s of its method, with the types that inference found."
function statements(result::InferenceResult)
    rows = ccall(:juliet_result_statements, Any, (Any,), result._code)::SimpleVector
    return Statement[Statement(rows[i]::SimpleVector) for i in 1:length(rows)]
end
