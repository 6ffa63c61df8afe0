# `@.`, which puts a dot on every call, operator and assignment of an expression.

const UPDATING_OPERATORS = (:+=, :-=, :*=, :/=, ://=, :\=, :^=, :÷=, :%=, :<<=, :>>=, :>>>=, :|=, :&=, :⊻=)

is_dotted(name) = name isa Symbol && name !== :.. && startswith(String(name), '.')
dotted(name::Symbol) = is_dotted(name) ? name : Symbol(:., name)

is_signature(ex) = isexpr(ex, :call) || (isexpr(ex, :where) || isexpr(ex, :(::))) && is_signature(ex.args[1])

# The header of a `let` or `for` binds names, so only its values get dots.
function dot_values(header)
    isexpr(header, :block) && return Expr(:block, map(dot_values, header.args)...)
    return isexpr(header, :(=)) ? Expr(:(=), header.args[1], __dot__(header.args[2])) : header
end

__dot__(@nospecialize(x)) = x

function __dot__(ex::Expr)
    head, first_part = ex.head, get(ex.args, 1, nothing)
    head === :$ && return first_part
    (head === :let || head === :for) && return Expr(head, dot_values(first_part), __dot__(ex.args[2]))
    if (head === :(=) || head === :function || head === :macro) && is_signature(first_part)
        return Expr(head, first_part, __dot__(ex.args[2]))
    end
    parts = Any[__dot__(part) for part in ex.args]
    if head === :call
        isexpr(first_part, :$) && return Expr(:call, parts...)
        (first_part === :(:) || is_dotted(first_part)) && return Expr(:call, parts...)
        first_part === :^ && return Expr(:call, :.^, parts[2:end]...)
        return Expr(:., parts[1], Expr(:tuple, parts[2:end]...))
    elseif head === :comparison
        return Expr(head, Any[iseven(i) && part isa Symbol ? dotted(part) : part for (i, part) in enumerate(parts)]...)
    elseif head === :<: || head === :>:
        return Expr(:call, dotted(head), parts...)
    elseif head === :(=) || head === :&& || head === :|| || head in UPDATING_OPERATORS
        return Expr(dotted(head), parts...)
    end
    return Expr(head, parts...)
end

"`@. ex` broadcasts every call, operator and assignment in `ex`, except calls marked with `\$`."
macro __dot__(ex)
    return esc(__dot__(ex))
end
