# How the tools tell a user's code from the library's, and how they spell calls and places.
module Presentation

using ..Compiler: Const, InferenceResult, statements, widenconst

export is_library, is_library_file, own_lines, constant_in, type_text, call_text, result_text, place_text, method_place,
    is_keyword_body, is_keyword_sorter, is_top_level, known_arguments, keywords_given, without_keyword_wrappers

function is_library(mod::Module)
    while mod !== Base && mod !== Core && parentmodule(mod) !== mod
        mod in Base.standard_libraries() && return true
        mod = parentmodule(mod)
    end
    return mod === Base || mod === Core || mod in Base.standard_libraries()
end

is_library_file(@nospecialize(file)) =
    !(file isa Symbol) || any(folder -> startswith(String(file), folder), ("base/", "core/", "stdlib/"))

own_lines(lines::Vector{LineNumberNode}) = LineNumberNode[line for line in lines if !is_library_file(line.file)]

"The value of a `Const`, or `nothing`."
constant_in(@nospecialize(known)) = known isa Const ? known.val : nothing

"A checked top-level statement is wrapped in a function whose name starts with this."
const TOP_LEVEL_PREFIX = "#top-level#"
is_top_level(method::Method) = startswith(String(method.name), TOP_LEVEL_PREFIX)

# A method with keywords is three: one without them, one of `Core.kwcall` that sorts them, and a hidden body.
is_keyword_body(method::Method) = method.argument_names[1] === Symbol("#body#")
is_keyword_sorter(method::Method) = method.argument_names[1] === Symbol("#kwcall#")

function type_text(@nospecialize(known))
    type = known isa Core.TypeofVararg ? known : widenconst(known)
    return sprint(show, type; context = :compact => true)
end

function callee_text(@nospecialize(known))
    value, type = constant_in(known), widenconst(known)
    value isa Type && return sprint(show, value; context = :compact => true)
    body = Base.unwrap_unionall(type)
    is_named = body isa DataType && body <: Function && startswith(String(body.name.name), '#')
    is_named |= value isa Core.Builtin
    is_named || return "(::$(type_text(known)))"
    name = String(value isa Function ? nameof(value) : body.name.singletonname)
    return startswith(name, '#') ? "(anonymous function)" : name
end

# The names of the named tuple that holds a call's keywords, if they are known.
function keywords_given(@nospecialize(known))
    type = Base.unwrap_unionall(widenconst(known))
    names = type isa DataType && type.name === Base.typename(NamedTuple) ? type.parameters[1] : ()
    return names isa Tuple ? Symbol[names...] : Symbol[]
end

function keyword_texts(@nospecialize(known))
    names = keywords_given(known)
    isempty(names) && return String["..."]
    return String["$name::$(type_text(fieldtype(widenconst(known), i)))" for (i, name) in enumerate(names)]
end

function call_text(arguments::Vector{Any}, keywords::Vector{String} = String[])
    if constant_in(arguments[1]) === Core.kwcall && length(arguments) >= 3
        return call_text(arguments[3:end], keyword_texts(arguments[2]))
    end
    positional = String["::" * type_text(arguments[i]) for i in 2:length(arguments)]
    return string(callee_text(arguments[1]), '(', join(positional, ", "), isempty(keywords) ? "" : "; ",
                  join(keywords, ", "), ')')
end

"The callee and the arguments of a signature, each as a type or a `Const`."
function known_arguments(@nospecialize(signature::Type))
    known = Any[]
    for parameter in (Base.unwrap_unionall(signature)::DataType).parameters
        type = Base.rewrap_unionall(parameter isa TypeVar ? parameter.ub : parameter, signature)
        is_type = type isa DataType && type.name === Base.typename(Type)
        push!(known, is_type ? Const(type.parameters[1]) : type isa DataType && isdefined(type, :instance) ? Const(type.instance) : type)
    end
    return known
end

function result_text(result::InferenceResult)
    method = result.method
    is_top_level(method) && return "top-level scope"
    types = known_arguments(result.signature)
    is_keyword_body(method) || return call_text(types)
    names = method.argument_names
    callee = something(findfirst(name -> name === Symbol("#self#") || name === Symbol("#constructed#"), Any[names...]), 1)
    return call_text(types[callee:end], String["$(names[i])::$(type_text(types[i]))" for i in 2:callee-1])
end

function place_text(line::LineNumberNode)
    file, folder = String(something(line.file, :none)), joinpath(pwd(), "")
    return string(chopprefix(file, folder), ':', line.line)
end

method_place(method::Method) = LineNumberNode(Int(method.line), method.file)

# The methods that only sort keywords or fill in their defaults are not worth a visit.
function without_keyword_wrappers(result::InferenceResult)
    method = result.method
    is_keyword_sorter(method) || length(method.keyword_names) > 0 || return result
    for statement in statements(result), callee in statement.callees
        is_keyword_body(callee.method) && callee.method.line == method.line && return callee
    end
    return result
end

end
