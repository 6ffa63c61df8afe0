# What the macros that ask about a call, such as `@code_typed` and `@check`, make of their arguments.

argument_types(arguments...) = Tuple{map(Core.Typeof, arguments)...}

# The call that an array literal stands for. Any other expression stays as it is.
function literal_as_call(@nospecialize(ex))
    isexpr(ex, (:vect, :hcat, :vcat, :typed_hcat, :typed_vcat)) || return ex
    is_typed = ex.head in (:typed_hcat, :typed_vcat)
    rows = [isexpr(row, :row) ? row.args : Any[row] for row in ex.args[1+is_typed:end]]
    any(row -> isexpr(row, :row), ex.args) || return Expr(:call, getglobal(Base, ex.head), ex.args...)
    leading = is_typed ? (Base.typed_hvcat, ex.args[1]) : (hvcat,)
    return Expr(:call, leading..., Tuple(map(length, rows)), Iterators.flatten(rows)...)
end

is_broadcast(@nospecialize(ex)) = (isexpr(ex, :., 2) && isexpr(ex.args[2], :tuple)) ||
    (isexpr(ex, :call) && ex.args[1] isa Symbol && ex.args[1] !== :.. && startswith(String(ex.args[1]), '.'))

# A fused broadcast is shown as a function of the values that go into it.
function broadcast_as_call(@nospecialize(ex))
    parameters, values = Symbol[], Any[]
    function abstracted(@nospecialize(part))
        is_broadcast(part) || (push!(values, part); return last(push!(parameters, gensym())))
        part.head === :call && return Expr(:call, part.args[1], map(abstracted, part.args[2:end])...)
        return Expr(:., part.args[1], Expr(:tuple, map(abstracted, part.args[2].args)...))
    end
    body = abstracted(ex)
    return Expr(:call, Expr(:->, Expr(:tuple, parameters...), body), values...)
end

function as_plain_call(@nospecialize(ex))
    is_broadcast(ex) && return broadcast_as_call(ex)
    isexpr(ex, :do) || return literal_as_call(ex)
    call = ex.args[1]::Expr
    return Expr(:call, call.args[1], ex.args[2], call.args[2:end]...)
end

# The expression `query(f, types; options...)` for a macro's arguments: options, and then a call, whose parts are evaluated.
function query_expression(query::Function, arguments::Tuple)
    isempty(arguments) && throw(ArgumentError("expected a call"))
    f, positional, keywords = destructure_call(as_plain_call(last(arguments)))
    if !isempty(keywords)
        f, positional = Core.kwcall, Any[Expr(:tuple, Expr(:parameters, keywords...)), f, positional...]
    end
    options = map(front(arguments)) do option
        isexpr(option, :(=), 2) || throw(ArgumentError("expected an option such as `name = value`, got `$option`"))
        Expr(:kw, option.args...)
    end
    return esc(Expr(:call, query, f, Expr(:call, argument_types, positional...), options...))
end
