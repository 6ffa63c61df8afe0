# Overlay method tables, in `Base.Experimental`. Only an abstract interpreter that names a table sees its methods.

mutable struct OverlayTable
    const _name::Symbol
    _methods::Core.SimpleVector  # replaced, never changed, so that a cache can tell
end

Base.show(io::IO, table::OverlayTable) = print(io, "overlay table ", table._name, " with ", length(table._methods),
                                               length(table._methods) == 1 ? " method" : " methods")

"`Base.Experimental.@MethodTable name` defines a constant that holds a new, empty overlay table."
macro MethodTable(name::Symbol)
    return esc(:(const $name = $OverlayTable($(QuoteNode(name)), $(Core.svec)())))
end

# A method for a table is first defined as an ordinary one of this type, which has no instances, and is then copied.
abstract type Overlaid{Tag,Callee} end

function marked_callee(@nospecialize(callee), tag::Symbol)
    marker(type) = Expr(:curly, GlobalRef(@__MODULE__, :Overlaid), QuoteNode(tag), type)
    Meta.isexpr(callee, :(::)) && return Expr(:(::), callee.args[1:end-1]..., marker(callee.args[end]))
    return Expr(:(::), marker(Meta.isexpr(callee, :curly) ? Expr(:curly, Type, callee) : Expr(:call, Core.Typeof, callee)))
end

function callee_name(@nospecialize(callee))
    callee isa QuoteNode && return callee_name(callee.value)
    callee isa GlobalRef && return callee.name
    callee isa Expr && return callee_name(callee.args[callee.head === :curly ? 1 : end])
    return Symbol(callee)
end

function adopt_methods!(table::OverlayTable, tag::Symbol, name::Symbol)
    is_marked(type) = type isa DataType && type.name === Base.typename(Overlaid) && type.parameters[1] === tag
    methods = Any[table._methods...]
    for marked in ccall(:juliet_all_methods, Any, ())::Core.SimpleVector
        any(is_marked, Base.unwrap_unionall((marked::Method).sig).parameters) || continue
        method = ccall(:juliet_overlay_method, Any, (Any, Any, Any), marked, Base.typename(Overlaid),
                       marked.name === :Overlaid ? name : marked.name)::Method
        push!(filter!(old -> old.sig != method.sig, methods), method)
        Base.delete_method(marked)
    end
    table._methods = Core.svec(methods...)
    return nothing
end

"`Base.Experimental.@overlay table f(x) = ...` adds a method of `f` to an overlay table, and not to `f` itself."
macro overlay(table, definition)
    definition = macroexpand(__module__, definition)
    call = Meta.isexpr(definition, (:function, :(=)), 2) ? definition.args[1] : nothing
    while Meta.isexpr(call, (:where, :(::)))
        call = call.args[1]
    end
    Meta.isexpr(call, :call) || error("@overlay requires a method definition")
    tag, name = gensym(:overlay), callee_name(call.args[1])
    call.args[1] = marked_callee(call.args[1], tag)
    return esc(Expr(:block, Expr(:(::), table, OverlayTable), definition,
                    Expr(:call, adopt_methods!, table, QuoteNode(tag), QuoteNode(name))))
end
