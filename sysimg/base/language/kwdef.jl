# `@kwdef`: keyword constructors for structs whose fields have defaults.

export @kwdef

# Takes the defaults out of the fields in `block`, and adds a keyword parameter for each field.
function extract_field_defaults!(block::Expr, parameters::Vector{Any}, names::Vector{Any})
    for (i, item) in enumerate(block.args)
        if isexpr(item, :block)
            extract_field_defaults!(item, parameters, names)
        else
            block.args[i] = extract_field_default!(item, parameters, names)
        end
    end
end

function extract_field_default!(@nospecialize(item), parameters::Vector{Any}, names::Vector{Any})
    isexpr(item, (:const, :atomic), 1) &&
        return Expr(item.head, extract_field_default!(item.args[1], parameters, names))
    field = isexpr(item, :(=), 2) ? item.args[1] : item
    name = field_name(field)
    name === nothing && return item
    push!(names, name)
    push!(parameters, field === item ? name : Expr(:kw, name, item.args[2]))
    return field
end

function field_name(@nospecialize(field))
    field isa Symbol && return field
    isexpr(field, :escape, 1) && return field_name(field.args[1]) === nothing ? nothing :
        Expr(:escape, field_name(field.args[1]))
    return isexpr(field, (:(::), :const, :atomic)) ? field_name(field.args[1]) : nothing
end

type_variable_name(@nospecialize(variable)) =
    isexpr(variable, (:<:, :>:)) ? variable.args[1] : isexpr(variable, :comparison) ? variable.args[3] : variable

"`@kwdef struct ... end` lets fields have defaults, and adds a constructor that takes the fields as keywords."
macro kwdef(definition)
    definition = macroexpand(__module__, definition)
    isexpr(definition, :struct) || error("Invalid usage of @kwdef")
    header = definition.args[2]
    isexpr(header, :<:) && (header = header.args[1])
    parameters, names = Any[], Any[]
    extract_field_defaults!(definition.args[3], parameters, names)
    constructors = Any[]
    constructor(callee) = Expr(:call, callee, Expr(:parameters, parameters...))
    body(callee) = Expr(:block, __source__, Expr(:call, callee, names...))
    if !isempty(names)
        name = isexpr(header, :curly) ? header.args[1] : header
        push!(constructors, Expr(:function, constructor(name), body(name)))
        if isexpr(header, :curly)
            variables = header.args[2:end]
            applied = Expr(:curly, name, map(type_variable_name, variables)...)
            push!(constructors, Expr(:function, Expr(:where, constructor(applied), variables...), body(applied)))
        end
    end
    return esc(Expr(:block, Expr(:macrocall, GlobalRef(Core, Symbol("@__doc__")), __source__, definition),
                    constructors..., nothing))
end
