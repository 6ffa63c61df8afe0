# The lowered code of a method, and its types.

using Base: query_expression, shows_locations
import Compiler
using Compiler: Const, InferenceResult, Statement

export code_warntype, @code_lowered, @code_typed, @code_warntype

# A type that is not concrete stands out: by its colour, or without colour in capitals.
function print_warned(io::IO, @nospecialize(known))
    is_exact = !(known isa Type) || known === Union{} || (Base.isdispatchtuple(Tuple{known}) && known !== Core.Box)
    text = known isa Const ? "::Core.Const($(repr(known.val; context = io)))" : "::" * repr(known; context = io)
    is_exact && return printstyled(io, text; color = :cyan)
    get(io, :color, false) || return print(io, uppercase(text))
    is_cheap = known isa Union && all(isconcretetype, Base.uniontypes(known))
    return printstyled(io, text; color = is_cheap ? :yellow : :light_red, bold = true)
end

function print_variables(io::IO, heading::String, variables::Vector{Pair{Symbol,Any}})
    isempty(variables) || println(io, heading)
    for (name, known) in variables
        print(io, "  ", name)
        print_warned(io, known)
        println(io)
    end
end

# Each named variable, with the union of all that is assigned to it.
function locals_in(all::Vector{Statement})
    locals = Pair{Symbol,Any}[]
    for statement in all
        name = statement.name
        statement.kind === :assignment && !isempty(statement.arguments) && !startswith(string(name), '#') || continue
        type, index = Compiler.widenconst(statement.arguments[1]), findfirst(pair -> pair.first === name, locals)
        index === nothing ? push!(locals, name => type) : (locals[index] = name => Union{locals[index].second,type})
    end
    return locals
end

function print_warntype(io::IO, result::InferenceResult)
    method, all = result.method, Compiler.statements(result)
    println(io, "MethodInstance for ", Compiler.Presentation.result_text(result), "\n  from ", method)
    print_variables(io, "Arguments", Pair{Symbol,Any}[name => known for (name, known) in zip(method.argument_names, result.arguments)])
    print_variables(io, "Locals", locals_in(all))
    print(io, "Body")
    print_warned(io, result.return_type)
    println(io)
    text = first(found[1]::String for found in Base.describe_code(result.signature, :lowered) if found[3] === method)
    for (line, statement) in zip(eachline(IOBuffer(text)), all)
        print(io, line)
        statement.type === nothing ? print(io, "  (never runs)") :
            statement.kind in (:call, :local, :global) && print_warned(io, statement.type)
        println(io)
    end
    println(io)
end

"""
`code_warntype([io,] f, types)` prints the lowered code of each matching method, with the types of its variables and calls.
Those that are not concrete are red or yellow, or without colour in capitals. `optimize = true` prints the optimised code.
"""
code_warntype(@nospecialize(f), @nospecialize(types = Base.default_tt(f)); options...) =
    code_warntype(stdout, f, types; options...)

function code_warntype(io::IO, @nospecialize(f), @nospecialize(types = Base.default_tt(f)); optimize::Bool = false,
                       debuginfo::Symbol = :default)
    shows_locations(debuginfo)
    optimize && return foreach(found -> println(io, found.first), code_typed(f, types))
    for result in Compiler.infer(Compiler.Interpreter(), f, types)
        print_warntype(io, Compiler.Presentation.without_keyword_wrappers(result))
    end
    return nothing
end

single(found::Vector) = length(found) == 1 ? found[1] : found
lowered_call(@nospecialize(f), @nospecialize(types); options...) = single(code_lowered(f, types; options...))
typed_call(@nospecialize(f), @nospecialize(types); options...) = single(code_typed(f, types; options...))

"`@code_lowered call` is the lowered code of the method that the call would run."
macro code_lowered(arguments...)
    return query_expression(lowered_call, arguments)
end

"`@code_typed [optimize = false] call` is the code that the call would run, paired with the type of its result."
macro code_typed(arguments...)
    return query_expression(typed_call, arguments)
end

"`@code_warntype call` prints the types that inference finds inside the method that the call would run."
macro code_warntype(arguments...)
    return query_expression(code_warntype, arguments)
end
