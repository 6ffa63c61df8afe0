# How the tools tell a user's code from the library's, and how they spell calls and places.
module Presentation

using ..Compiler: Const, InferenceResult, widenconst

export is_library, is_library_file, own_lines, constant_in, type_text, call_text, result_text, place_text, method_place,
    is_keyword_body, is_keyword_sorter, is_top_level, known_arguments, call_types_expression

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

function keyword_texts(@nospecialize(known))
    type = widenconst(known)
    type isa DataType && type <: NamedTuple && isconcretetype(type) || return String["..."]
    return String["$(fieldname(type, i))::$(type_text(fieldtype(type, i)))" for i in 1:fieldcount(type)]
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

call_types(@nospecialize(call...)) = Tuple{Any[Core.Typeof(part) for part in call]...}
keyword_call_types(@nospecialize(call...); keywords...) =
    isempty(keywords) ? call_types(call...) : call_types(Core.kwcall, values(keywords), call...)

"An expression that evaluates the parts of the call `ex`, but not the call, and gives its signature."
function call_types_expression(@nospecialize(ex))
    if Meta.isexpr(ex, :do)
        ex = Expr(:call, ex.args[1].args[1], ex.args[2], ex.args[1].args[2:end]...)
    elseif Meta.isexpr(ex, :., 2) && Meta.isexpr(ex.args[2], :tuple)
        ex = Expr(:call, broadcast, ex.args[1], ex.args[2].args...)
    elseif Meta.isexpr(ex, :call) && ex.args[1] isa Symbol && startswith(String(ex.args[1]), '.') && ex.args[1] !== :..
        ex = Expr(:call, broadcast, Symbol(chop(String(ex.args[1]); head = 1, tail = 0)), ex.args[2:end]...)
    end
    f, positional, keywords = Base.destructure_call(ex)
    return Base.call_expression(isempty(keywords) ? call_types : keyword_call_types, Any[f, positional...], keywords)
end

end
